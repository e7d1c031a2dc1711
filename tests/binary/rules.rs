//! Rules that the recorded cases leave out, each from both sides.

use serde_json::{Value, json};

use crate::common::{Reply, call, items, with};

fn drift(count: usize, sensitivity: f64) -> Reply {
    let sequence: Vec<_> = [10, 12, 9, 11].into_iter().cycle().take(count).collect();
    call("detect_drift", json!({"sequence": sequence, "drift_sensitivity": sensitivity}))
}

#[test]
fn drift_refuses_a_negative_sensitivity() {
    assert_eq!(drift(12, -0.01).fault_paths(), ["/drift_sensitivity"]);
    assert_eq!(drift(12, 0.0).status(), "PASS");
}

#[test]
fn drift_says_when_it_could_not_have_found_any() {
    assert!(drift(12, 3.0).warns("no alarm is possible"));
    assert_eq!(drift(12, 2.99).warnings(), [""; 0]);
    assert!(drift(7, 0.5).warns("too few"));
    assert_eq!(drift(8, 0.5).warnings(), [""; 0]);
}

#[test]
fn a_long_plan_is_judged_like_a_short_one() {
    const STEPS: usize = 12_000;
    let step = |n: usize| {
        let before: Vec<_> = n.checked_sub(1).iter().map(|n| format!("s{n}")).collect();
        json!({"id": format!("s{n}"), "description": "A step", "dependencies": before, "resources": ["db"]})
    };
    let mut plan = json!({"steps": (0..STEPS).map(step).collect::<Vec<_>>()});
    let chain = call("check_plan_validity", plan.clone());
    assert_eq!(chain.result()["is_valid"], true);
    assert_eq!(items(&chain.result()["critical_path"]).len(), STEPS);

    plan["steps"][0]["dependencies"] = json!([format!("s{}", STEPS - 1)]);
    assert_eq!(call("check_plan_validity", plan).mechanisms(), ["cycle_detection"]);
}

fn quality(text: &str) -> Reply {
    call("score_response_quality", json!({"response_text": text}))
}

fn structure(reply: &Reply) -> f64 {
    reply.result()["structure_score"].as_f64().unwrap()
}

#[test]
fn a_list_earns_structure_only_when_the_text_holds_it() {
    let text = json!({"response_text": "The garden gate is painted green. Its hinges are brass."});
    let bare = structure(&call("score_response_quality", text.clone()));
    for field in ["claims", "evidence"] {
        let listing = |item: &str| call("score_response_quality", with(text.clone(), field, json!([item])));
        assert!(structure(&listing("The hinges are brass")) > bare + 0.3, "{field}");
        assert_eq!(structure(&listing(" ")), bare, "{field}");
        let absent = listing("Quarterly revenue doubled");
        assert_eq!(structure(&absent), bare, "{field}");
        assert!(absent.warns("Quarterly revenue doubled"), "{}", absent.text);
    }
}

#[test]
fn plain_reasoning_earns_structure() {
    let score = |text| structure(&quality(text));
    let bare = score("The queue is long. The workers are slow.");
    assert!(score("The queue is long because the workers are slow.") > bare + 0.3);
    assert!(score("The workers are slow, so the queue is long.") > bare + 0.3);
    assert!(score("The queue is long. I recommend more workers.") > bare + 0.3);
    assert_eq!(score("The queue is so long. The workers are so slow."), bare);
}

#[test]
fn only_a_real_protection_silences_a_race_in_prose() {
    for (protection, is_race) in [
        ("", true),
        ("There is no transaction.", true),
        ("We removed the mutex.", true),
        ("Both steps run in one serializable transaction.", false),
        ("A mutex guards both steps.", false),
    ] {
        let text = format!("Each worker reads the balance and then writes the new balance. {protection}");
        // The library names a warning's rule, and the wire does not.
        let report = ct_mcp::call("score_response_quality", json!({"response_text": text})).unwrap();
        assert_eq!(report.verdict(), ct_mcp::Verdict::Pass);
        let warned = report.findings().iter().any(|finding| finding.rule() == "concurrency_pattern");
        assert_eq!(warned, is_race, "{protection}: {}", report.json());
    }
}

#[test]
fn file_names_and_code_are_not_entities() {
    assert!(quality("We should adopt Quantaflux.js for the front end.").warns("Quantaflux.js"));
    assert!(!quality("The entry point is in Program.cs, near the top.").warns("Program.cs"));
    assert!(!quality("We should open `Quantaflux.js` for the front end.").warns("Quantaflux.js"));
}

#[test]
fn a_gap_of_exactly_the_limit_is_allowed() {
    for (ceiling, claim, status) in [
        (0.75, "90", "PASS"),
        (0.7, "85", "PASS"),
        (0.75, "90.1", "ENFORCEMENT_FAIL"),
        (0.749, "90", "ENFORCEMENT_FAIL"),
    ] {
        let assumption = json!({
            "description": "The replica keeps up",
            "confidence": ceiling,
            "falsification_condition": "Lag exceeds 500 ms",
        });
        let arguments = json!({"assumptions": [assumption], "response_text": format!("I am {claim}% confident.")});
        assert_eq!(call("validate_confidence", arguments).status(), status, "{claim}% against {ceiling}");
    }
}

fn capacity(model: Value) -> Reply {
    call("detect_concurrency_patterns", json!({"steps": ["Read the price", "Reply"], "capacity_model": model}))
}

#[test]
fn the_slots_must_hold_the_load() {
    // In floating point, 100 × 0.07 is just over 7.
    let load = |slots| capacity(json!({"throughput_per_sec": 100, "mean_latency_sec": 0.07, "capacity_slots": slots}));
    assert_eq!(load(7).status(), "PASS");
    assert_eq!(load(6).mechanisms(), ["concurrency_pattern"]);
}

#[test]
fn the_first_try_and_the_retries_must_fit_the_sla() {
    let budget = |retries| capacity(json!({"retry_count": retries, "timeout_sec": 0.1, "sla_sec": 0.3}));
    assert_eq!(budget(2).status(), "PASS");
    assert_eq!(budget(3).mechanisms(), ["concurrency_pattern"]);
}

#[test]
fn a_capacity_model_that_cannot_be_checked_is_not_passed_in_silence() {
    assert!(capacity(json!({"throughput_per_sec": 100})).warns("capacity_model"));
    assert_eq!(capacity(json!({"capacity_slots": -1})).fault_paths(), ["/capacity_model/capacity_slots"]);
}
