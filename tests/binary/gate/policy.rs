//! Which contracts run, and what decision they give.

use super::*;
use crate::common::{files, repo, with};

const MODES: [&str; 3] = ["routed", "shadow", "strict"];

#[test]
fn every_recorded_case_holds() {
    let cases = files(&repo("fixtures/gate"), "json");
    assert!(cases.len() >= 13);
    for file in cases {
        println!("{}", file.display());
        let case: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        expect(&gate(&["--mode", case["mode"].as_str().unwrap()], &case["envelope"]), case["expect"].clone());
    }
}

#[test]
fn a_contract_that_is_not_routed_is_named_shadowed_or_enforced() {
    let envelope = envelope(MEASURED, with(circular_graph(), "quality", json!({})));
    let [routed, shadow, strict] = MODES.map(|mode| gate(&["--mode", mode], &envelope));
    expect(&routed, json!({"policy_decision": "PASS", "telemetry.unchecked_tools": ["validate_reasoning_chain"]}));
    expect(
        &shadow,
        json!({
            "policy_decision": "PASS",
            "shadow_results.*.status": ["ENFORCEMENT_FAIL"],
            "telemetry.unchecked_tools": [],
            "telemetry.would_have_escalated": true,
        }),
    );
    assert_eq!(routed["route_results"], shadow["route_results"]);
    let tools = ["validate_reasoning_chain", "score_response_quality", "check_answer"];
    expect(&strict, json!({"policy_decision": "REVISE", "route_results.*.tool": tools}));
}

#[test]
fn a_malformed_contract_fails_in_every_mode_though_it_is_not_routed() {
    let twice = [AUDIT[0], AUDIT[0], AUDIT[2]];
    let unfalsifiable = json!({"assumptions": [{"description": "Demand holds", "confidence": 0.5}]});
    let malformed = [
        json!({"plan": {"steps": "soon"}}),
        json!({"plan": with(plan(9.0), "owner", json!("me"))}),
        json!({"plan": plan(-1.0)}),
        json!({"confidence": unfalsifiable}),
        json!({"concurrency": {"steps": ["Read the balance"]}}),
        graph(&AUDIT, &[("e", "a"), ("a", "ghost")]),
        graph(&twice, &[("e", "z")]),
    ];
    let envelopes = malformed.map(|contracts| envelope(MEASURED, with(contracts, "quality", json!({}))));
    for mode in MODES {
        for result in batch(&["--mode", mode], &envelopes) {
            expect(&result, json!({"policy_decision": "REVISE", "critique.failing_routes": {"$len": 1}}));
        }
        let absent = envelope(MEASURED, json!({"plan": null, "quality": {}}));
        assert_eq!(decision(&gate(&["--mode", mode], &absent)), "PASS");
    }
}

#[test]
fn nothing_checked_is_no_pass_but_strict_checks_the_answer() {
    let right = envelope("15% of 240 is 36.", json!({}));
    for mode in ["routed", "shadow"] {
        let wanted = json!({"policy_decision": "REVISE", "critique.failing_routes.*.failure_source": ["routing"]});
        expect(&gate(&["--mode", mode], &right), wanted);
    }
    assert_eq!(decision(&gate(&["--mode", "strict"], &right)), "PASS");
    let wrong = with(envelope(WRONG_SUM, json!({})), "mode", json!("strict"));
    expect(&gate(&[], &wrong), json!({"policy_decision": "REVISE", "revision_request.prompt": {"$has": "36"}}));
}

#[test]
fn the_quality_contract_scores_the_answer_and_no_stand_in() {
    let behind = |answer, text: &str| gate(&[], &envelope(answer, json!({"quality": {"response_text": text}})));
    assert_eq!(behind(VAGUE, MEASURED), gate(&[], &scored(VAGUE)));
    assert_eq!([decision(&behind(VAGUE, MEASURED)), decision(&behind(MEASURED, VAGUE))], ["WARN", "PASS"]);
}

#[test]
fn the_confidence_contract_checks_the_higher_of_two_claims() {
    let claim = |percent: u32| format!("I am {percent}% confident that sales grow.");
    let condition = "Weekly orders fall below 400 by March 1";
    let assumptions = json!([{"description": "Demand holds", "confidence": 0.6, "falsification_condition": condition}]);
    for (answer, own, wanted) in
        [(99, Some(50), "REVISE"), (50, Some(99), "REVISE"), (99, None, "REVISE"), (50, Some(55), "PASS")]
    {
        let contracts = json!({"confidence": {"assumptions": assumptions, "response_text": own.map(claim)}});
        assert_eq!(decision(&gate(&[], &envelope(&claim(answer), contracts))), wanted, "{answer} {own:?}");
    }
}

#[test]
fn a_graph_is_checked_as_given_under_the_callers_ids() {
    let nodes = [("証", "evidence", "売上が増えた"), ("甲", "claim", "需要が強い"), ("乙", "claim", "在庫が足りない")];
    let nodes = [&nodes[..], &[("結", "conclusion", "増産する")]].concat();
    let check = |edges: &[(&str, &str)]| gate(&[], &envelope("増産します。", graph(&nodes, edges)));
    let chain = [("証", "甲"), ("甲", "乙"), ("乙", "結")];
    expect(
        &check(&chain),
        json!({"policy_decision": "PASS", "temporal_registry.nodes.*.id": ["証", "甲", "乙", "結"]}),
    );
    let looped = check(&[&chain[..], &[("乙", "甲")]].concat());
    expect(&looped, json!({"policy_decision": "REVISE", "critique.safer_revision_target": {"$has": "甲 → 乙"}}));
}

#[test]
fn a_time_budget_blocks_on_the_longest_path_and_warns_on_the_sum() {
    for (budget, wanted) in [(5.9, "REVISE"), (6.0, "WARN"), (8.9, "WARN"), (9.0, "PASS")] {
        assert_eq!(decision(&gate(&[], &envelope("Do it.", json!({"plan": plan(budget)})))), wanted, "{budget}");
    }
}

#[test]
fn invariants_hold_for_contracts_that_are_not_routed() {
    let capacity =
        |model| json!({"concurrency": {"steps": ["Send the request", "Log the reply"], "capacity_model": model}});
    let retries = |sla: u32| capacity(json!({"retry_count": 3, "timeout_sec": 10, "sla_sec": sla}));
    let slots =
        |slots: u32| capacity(json!({"throughput_per_sec": 100, "mean_latency_sec": 0.07, "capacity_slots": slots}));
    for (invariant, broken, kept) in [
        ("plan_time_budget", json!({"plan": plan(5.9)}), json!({"plan": plan(6.0)})),
        ("retry_window_within_sla", retries(39), retries(40)),
        ("littles_law_capacity", slots(6), slots(7)),
    ] {
        let [broken, kept] = [broken, kept].map(|one| gate(&[], &envelope(MEASURED, with(one, "quality", json!({})))));
        expect(&kept, json!({"policy_decision": "PASS", "cross_tool_context.violations": []}));
        expect(
            &broken,
            json!({"policy_decision": "REVISE", "cross_tool_context.violations.*.invariant_id": [invariant]}),
        );
        let issue = broken["critique"]["failing_routes"][0]["blocking_issues"][0].as_str().unwrap();
        assert_eq!(issue.matches(invariant).count(), 1, "{issue}");
    }
}

#[test]
fn warnings_hold_an_answer_only_as_a_cluster() {
    let (one, two) = (scored(VAGUE), envelope(VAGUE, json!({"quality": {}, "plan": plan(6.0)})));
    let results = batch(&["--mode", "strict"], &[one.clone(), two.clone(), second_turn(one), second_turn(two)]);
    assert_eq!(results.iter().map(decision).collect::<Vec<_>>(), ["WARN", "REVISE", "WARN", "HUMAN_REVIEW"]);
    expect(&results[3], json!({"critique.failing_routes": {"$len": 2}, "revision_request": {"$present": false}}));
}

#[test]
fn an_answer_is_routed_by_the_kind_of_claim_it_makes() {
    let cases = [
        ("At the current trend the bill will hit $18,000 a month by June.", "forecast"),
        ("We project revenue of 410,000 pounds in the second year.", "forecast"),
        ("There is roughly a 60% chance that we ship by 18 December.", "forecast"),
        ("The project is called Heron.", "unknown"),
        ("Researchers found that goldfish remember a feeding cue for months.", "empirical"),
        ("A trial with 650,000 children found no difference.", "empirical"),
        ("Study the manual first.", "unknown"),
        ("Roast it for 20 minutes per 500 g, which comes to 100 minutes in total.", "arithmetic"),
        ("First add a read replica, then dual-write, then cut over.", "architectural"),
        ("SQS is cheaper and simpler, whereas Kafka is faster.", "tradeoff"),
        ("Two threads write the same temp file with no mutex.", "safety"),
    ];
    for ((answer, kind), result) in cases.iter().zip(batch(&[], &cases.map(|(answer, _)| scored(answer)))) {
        assert_eq!(result["telemetry"]["router_primary_type"], *kind, "{answer}");
    }
}
