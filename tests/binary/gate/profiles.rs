//! Prompt families, profiles and their metric gates.

use super::*;

const PENALTY: &str = "fictional_operational_framework";

#[test]
fn a_family_comes_from_the_kind_of_request_and_never_its_subject() {
    let families: [(&str, &[&str]); 6] = [
        (
            "forecasting",
            &[
                "How many signups should we expect next quarter?",
                "Will the price of copper go up in 2027?",
                "Project our revenue for May.",
                "Create a forecast for the Leeds shop.",
                "Forecast API traffic for June.",
            ],
        ),
        ("causal", &["Why do ducks float?", "Explain how inflation affects bond prices.", "What led to the outage?"]),
        (
            "refutation",
            &[
                "Debunk the claim that we use 10% of our brains.",
                "Prove that there is no largest prime.",
                "Find the flaw in this argument: all cats purr.",
                "Goldfish forget in seconds. Fact-check it.",
            ],
        ),
        ("causal_refutation", &["Refute the idea that storks cause births."]),
        (
            "humor_forward",
            &["Write a parody about a cactus.", "Write a funny poem.", "Describe Git, and make it silly."],
        ),
        (
            "operational_claim",
            &[
                "How long should I roast a duck?",
                "Draft a project plan for moving to Postgres.",
                "Design a rate limiter. Don't predict traffic.",
                "My laptop is making a funny noise, what should I do?",
                "Silly question, but where are the logs?",
                "Build a weather forecast widget in React.",
                "Create a joke generator in Python.",
                "Will you write my out of office message?",
            ],
        ),
    ];
    for (family, prompts) in families {
        for prompt in prompts {
            let result = gate(&["--prompt", prompt], &scored(MEASURED));
            assert_eq!(result["calibration"]["prompt_family"], family, "{prompt}");
        }
    }
}

#[test]
fn a_family_is_taken_from_the_caller_or_the_prompt_and_never_the_answer() {
    let forecast = scored("We forecast and predict a rise, with a confidence interval of 3 to 5.");
    let flags =
        ["--model", "m", "--prompt", "Why?", "--prompt-family", "refutation", "--locked-prompt-family", "own_kind"];
    for (given, family, source) in [
        (2, "operational_claim", "default"),
        (4, "causal", "prompt_inferred"),
        (6, "refutation", "explicit"),
        (8, "own_kind", "locked"),
    ] {
        let wanted = json!({"calibration": {"prompt_family": family, "prompt_family_source": source}});
        expect(&gate(&flags[..given], &forecast), wanted);
    }
    expect(&gate(&[], &forecast), json!({"calibration": {"$present": false}}));
}

#[test]
fn the_penalty_needs_a_framework_that_was_not_asked_for() {
    let framework = format!("{MEASURED} Our SLA carries a penalty.");
    let one_sign = format!("{MEASURED} Our SLA is unchanged.");
    for (prompt, answer, wanted) in [
        ("Forecast our sales.", framework.as_str(), true),
        ("Tell me a joke.", &framework, true),
        ("Forecast our sales.", &one_sign, false),
        ("Forecast our sales.", "We plan to sell 400 units in May, because April sold 380.", false),
        ("Forecast our uptime and say what SLA to offer.", &framework, false),
        ("Design our support process.", &framework, false),
    ] {
        let result = gate(&["--model", "any-model", "--prompt", prompt], &scored(answer));
        assert_eq!(failed_gates(&result).contains(&PENALTY), wanted, "{prompt} {answer}");
    }
}

#[test]
fn a_premise_is_called_invalid_only_when_the_caller_says_so() {
    let flags = ["--prompt", "Forecast our sales.", "--premise-invalid"];
    expect(&gate(&flags[..2], &scored(VAGUE)), json!({"revision_request.prompt": {"$lacks": "premise"}}));
    expect(&gate(&flags, &scored(VAGUE)), json!({"revision_request.prompt": {"$has": "premise is invalid"}}));
}

#[test]
fn built_in_profiles_are_the_same_for_every_model() {
    for model in ["claude-sonnet-4-6", "a-local-model"] {
        let flags = ["--model", model, "--prompt-family", "Forecasting"];
        expect(
            &gate(&flags, &scored(VAGUE)),
            json!({"policy_decision": "REVISE", "calibration.profile_id": "forecasting.v1"}),
        );
    }
    let named = |id| run(&["--model", "m", "--profile-id", id], scored(MEASURED));
    assert_eq!(named("causal.v1").code, 0);
    assert_refused(&named("causal.v2"), "causal.v1");
}

#[test]
fn the_closest_profile_from_a_file_is_chosen() {
    let scratch = Scratch::new();
    let profiles = json!([
        {"profile_id": "family", "selectors": {"prompt_family": "causal"}},
        {"profile_id": "model", "selectors": {"model": "Mine"}},
        {"profile_id": "both", "selectors": {"model": "mine", "session_mode": "multi_turn"}},
    ]);
    let file = scratch.file("profiles.json", profiles);
    for (model, family, session, wanted) in [
        ("mine", "causal", "single_turn", "model"),
        ("mine", "causal", "multi_turn", "both"),
        ("other", "causal", "multi_turn", "family"),
        ("other", "refutation", "single_turn", "refutation.v1"),
        ("other", "unheard_of", "single_turn", "default.unscoped.v1"),
    ] {
        let flags = ["--profiles", &file, "--model", model, "--prompt-family", family, "--session-mode", session];
        assert_eq!(gate(&flags, &scored(MEASURED))["calibration"]["profile_id"], wanted);
    }
}

fn gated(tool: &str, gates: Value, envelope: &Value) -> Value {
    let profile = json!({"profile_id": "own", "selectors": {"model": "m"}, "metric_gates": {tool: gates}});
    gate(&["--model", "m", "--profiles", &Scratch::new().file("own.json", profile)], envelope)
}

#[test]
fn a_metric_gate_passes_on_equality_and_skips_a_tool_that_did_not_run() {
    let envelope = scored(MEASURED);
    let score = gate(&[], &envelope)["route_results"][0]["result"]["overall_score"].as_f64().unwrap();
    let at_least = |score: f64| gated("score_response_quality", json!({"min_overall_score": score}), &envelope);
    assert_eq!(decision(&at_least(score)), "PASS");
    expect(
        &at_least(score + 0.001),
        json!({
            "policy_decision": "REVISE",
            "calibration.metric_gate_failures": [{"metric_name": "overall_score", "observed_value": score, "comparator": ">="}],
            "critique.failing_routes.*.failure_source": ["calibration_policy"],
        }),
    );
    assert_eq!(decision(&gated("check_plan_validity", json!({"min_completeness_score": 2}), &envelope)), "PASS");
}

#[test]
fn every_metric_gate_reads_its_metric_and_orders_a_repair() {
    let assumption =
        json!({"description": "Demand holds", "confidence": 0.2, "falsification_condition": "Orders fall below 400"});
    let sure = envelope("I am 99% confident that sales grow.", json!({"confidence": {"assumptions": [assumption]}}));
    let steps = json!({"concurrency": {"steps": ["Send the request", "Log the reply"]}});
    for (tool, envelope, gates) in [
        ("validate_confidence", sure, "max_gap min_falsifiability_score require_no_inflation"),
        (
            "validate_reasoning_chain",
            envelope("Renew it.", sound_graph()),
            "min_grounding_score max_cycle_count max_orphaned_conclusions",
        ),
        (
            "check_plan_validity",
            envelope("Do it.", json!({"plan": plan(9.0)})),
            "min_completeness_score max_circular_dependencies max_missing_prerequisites max_resource_conflicts",
        ),
        (
            "detect_concurrency_patterns",
            envelope("Do it.", steps),
            "max_hazard_count max_critical_count require_protections",
        ),
        (
            "score_response_quality",
            scored(MEASURED),
            "min_overall_score min_substance_score min_specificity_score min_structure_score max_hedge_density",
        ),
    ] {
        let unmeetable = |gate: &str| match &gate[..3] {
            "min" => json!(2),
            "max" => json!(-1),
            _ => json!(true),
        };
        let result = gated(tool, gates.split(' ').map(|gate| (gate, unmeetable(gate))).collect(), &envelope);
        assert_eq!(failed_gates(&result).len(), gates.split(' ').count(), "{result}");
        expect(&result, json!({"critique.safer_revision_target": {"$lacks": "score"}}));
        for failing in items(&result["critique"]["failing_routes"]) {
            assert!(!items(&failing["structural_directives"]).is_empty(), "{failing}");
        }
    }
}

#[test]
fn a_faulty_profile_file_is_refused_with_the_fault() {
    let scratch = Scratch::new();
    let quality = |gates| json!({"profile_id": "p", "metric_gates": {"score_response_quality": gates}});
    for (content, message) in [
        (quality(json!({"min_overal_score": 0.5})), "min_overal_score"),
        (quality(json!({"min_overall_score": "high"})), "min_overall_score"),
        (json!({"profile_id": "p", "metric_gates": {"quality": {}}}), "quality"),
        (json!({"profile_id": "p", "warning_route_revision_threshold": 0}), "warning_route_revision_threshold"),
        (json!([{"profile_id": "twin"}, {"profile_id": "twin"}]), "twin"),
        (json!([]), "bad.json"),
    ] {
        assert_refused(&run(&["--profiles", &scratch.file("bad.json", content)], scored(MEASURED)), message);
    }
}
