//! Refusals of the inputs that evidence needs, and the digit tests.

use serde_json::{Value, json};

use super::{Random, actor};
use crate::common::{Client, Reply, call, example, with};

#[track_caller]
fn assert_refused(tool: &str, cases: &[(Value, &str)]) {
    let mut client = Client::start(&[], &[]);
    for (arguments, path) in cases {
        let reply = client.call(tool, arguments.clone());
        assert_eq!((reply.status(), reply.fault_paths()), ("INVALID_INPUT", vec![*path]), "{}", reply.text);
    }
}

#[test]
fn bad_actors_are_refused_at_their_place() {
    let beside = |other: Value| json!({"actors": [actor("A", "read x"), other]});
    let cases = [
        (json!({"actors": [actor("A", "read x")]}), "/actors"),
        (json!({"actors": (["A", "B", "C", "D", "E"].map(|name| actor(name, "read x")))}), "/actors"),
        (beside(actor("A", "write x")), "/actors/1/name"),
        (beside(actor("B", &["read x"; 13].join(", "))), "/actors/1/ops"),
        (beside(json!({"name": "B", "ops": []})), "/actors/1/ops"),
        (beside(actor("B", "delete x")), "/actors/1/ops/0/op"),
        (beside(actor("B", "read ")), "/actors/1/ops/0/resource"),
        (beside(actor("B", "lock x, unlock y")), "/actors/1/ops/1"),
        (with(beside(actor("B", "read x")), "isolation", json!("eventual")), "/isolation"),
    ];
    assert_refused("detect_concurrency_patterns", &cases);
}

#[test]
fn figures_out_of_range_are_refused_at_their_place() {
    for (tool, key, value, path) in [
        ("check_plan_validity", "time_budget_hours", json!(-1), "/time_budget_hours"),
        ("validate_confidence", "claimed_confidence", json!(-0.1), "/claimed_confidence"),
        ("validate_confidence", "claimed_confidence", json!(101), "/claimed_confidence"),
        ("detect_drift", "baseline_size", json!(1), "/baseline_size"),
        ("detect_drift", "baseline_size", json!(2.5), "/baseline_size"),
        ("detect_drift", "higher_is_better", json!("sometimes"), "/higher_is_better"),
        ("check_numeric_claims", "summary", json!({"mean": "high"}), "/summary/mean"),
    ] {
        assert_refused(tool, &[(with(example(tool), key, value), path)]);
    }
    assert_refused("detect_drift", &[(json!({"sequence": [1, 2, 3], "baseline_size": 3}), "/baseline_size")]);
    let mut plan = example("check_plan_validity");
    plan["steps"][1]["duration_hours"] = json!(-0.5);
    assert_refused("check_plan_validity", &[(plan, "/steps/1/duration_hours")]);
}

/// The reply for `count` whole numbers, each made from a uniform draw.
fn figures(count: usize, description: &str, make: impl Fn(f64) -> f64) -> Reply {
    let mut random = Random(4);
    let numbers: Vec<i64> = (0..count).map(|_| make(random.uniform()) as i64).collect();
    call("check_numeric_claims", json!({"numbers": numbers, "description": description}))
}

fn p_values(reply: &Reply) -> [Option<f64>; 2] {
    ["last_digit_p", "benford_p"].map(|key| reply.result()["fabrication"][key].as_f64())
}

fn log_uniform(draw: f64) -> f64 {
    10f64.powf(3.0 + 4.0 * draw)
}

#[test]
fn natural_digits_pass_both_tests() {
    let reply = figures(300, "Measured file sizes", log_uniform);
    assert!(p_values(&reply).iter().all(|p| p.is_some_and(|p| p > 0.001)), "{}", reply.text);
    assert!(!reply.warns("digits"), "{}", reply.text);
}

#[test]
fn each_digit_test_warns_of_its_own_oddity_and_does_not_block() {
    let sevens = figures(300, "Measured file sizes", |draw| (log_uniform(draw) / 10.0).floor() * 10.0 + 7.0);
    assert!(sevens.warns("last digits") && !sevens.warns("Benford"), "{}", sevens.text);
    let high = |draw: f64| (5.0 + 5.0 * (4.0 * draw).fract()) * 10f64.powf(3.0 + (4.0 * draw).floor());
    let fives_to_nines = figures(300, "Measured file sizes", high);
    assert!(fives_to_nines.warns("Benford") && !fives_to_nines.warns("last digits"), "{}", fives_to_nines.text);
    assert_eq!([sevens.status(), fives_to_nines.status()], ["PASS"; 2]);
}

#[test]
fn a_digit_test_runs_only_where_its_premise_holds() {
    for (reply, wanted) in [
        (figures(100, "Measured file sizes", log_uniform), [true, true]),
        (figures(99, "Measured file sizes", log_uniform), [false, false]),
        (figures(300, "Configured quotas", log_uniform), [false, false]),
        (figures(300, "Measured latencies", |draw| 200.0 + 600.0 * draw), [true, false]),
        (figures(300, "Measured latencies", |draw| 10.0 + 80.0 * draw), [false, false]),
    ] {
        assert_eq!(p_values(&reply).map(|p| p.is_some()), wanted, "{}", reply.text);
    }
}
