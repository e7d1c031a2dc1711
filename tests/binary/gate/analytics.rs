//! What is learned from recorded runs: adaptive thresholds and the three analytics.

use super::*;

/// Sets the overall score of each stored run to an SQL expression.
fn set_scores(scratch: &Scratch, score: &str) {
    scratch.sql(&format!("UPDATE orchestrator_metrics SET metric_value = {score} WHERE metric_name = 'overall_score'"));
}

/// A run that is recorded as held, so that it adds no sample.
fn probe(scratch: &Scratch, flags: &[&str]) -> Value {
    gate(&scratch.flags(&[flags, &["--released", "false"]].concat()), &scored(VAGUE))
}

fn overrides(scratch: &Scratch, flags: &[&str]) -> Value {
    probe(scratch, flags)["calibration"]["adaptive_metric_overrides"].take()
}

#[test]
fn adaptation_is_opt_in_and_needs_30_recent_released_runs_of_its_own_kind() {
    let scratch = Scratch::new();
    batch(&scratch.flags(&[]), &vec![scored(MEASURED); 29]);
    for _ in 0..2 {
        assert_eq!(overrides(&scratch, &["--adaptive"]), json!([]));
    }
    gate(&scratch.flags(&[]), &scored(MEASURED));
    expect(&probe(&scratch, &[]), json!({"policy_decision": "WARN", "calibration.adaptive_metric_overrides": []}));
    expect(
        &probe(&scratch, &["--adaptive"]),
        json!({
            "policy_decision": "REVISE",
            "calibration.adaptive_metric_overrides":
                [{"metric_name": "overall_score", "baseline_threshold": 0.45, "adapted_threshold": 0.55, "sample_count": 30}],
            "calibration.metric_gate_failures.*.required_value": [0.55],
        }),
    );
    assert_eq!(overrides(&scratch, &["--adaptive", "--session-mode", "multi_turn"]), json!([]));
    scratch.age("id = 1", 8);
    assert_eq!(overrides(&scratch, &["--adaptive"]), json!([]));
}

#[test]
fn adaptation_follows_the_spread_within_a_tenth_of_the_baseline() {
    let scratch = Scratch::new();
    batch(&scratch.flags(&[]), &vec![scored(MEASURED); 30]);
    for (scores, wanted) in [("0.5 + run_id % 2 * 0.2", &[0.5][..]), ("0.1", &[0.35]), ("1", &[0.55]), ("0.45", &[])] {
        set_scores(&scratch, scores);
        expect(&overrides(&scratch, &["--adaptive"]), json!({"*.adapted_threshold": wanted}));
    }
}

#[test]
fn adaptation_moves_a_maximum_and_leaves_a_count() {
    let scratch = Scratch::new();
    let gates = json!({"check_plan_validity": {"max_resource_conflicts": 1}, "score_response_quality": {"max_hedge_density": 0.3}});
    let file =
        scratch.file("own.json", json!({"profile_id": "own", "selectors": {"model": "m"}, "metric_gates": gates}));
    batch(
        &scratch.flags(&["--mode", "strict"]),
        &vec![envelope(MEASURED, json!({"plan": plan(9.0), "quality": {}})); 30],
    );
    let moved = overrides(&scratch, &["--adaptive", "--profiles", &file]);
    expect(&moved, json!({"*.metric_name": ["hedge_density"], "0.comparator": "<=", "0.adapted_threshold": 0.2}));
}

#[test]
fn the_released_window_leaves_out_held_and_old_runs() {
    let scratch = Scratch::new();
    batch(&scratch.flags(&[]), &vec![scored(MEASURED); 3]);
    probe(&scratch, &[]);
    set_scores(&scratch, "run_id * 0.2");
    scratch.age("id = 1", 8);
    let window = |flags: &[&str]| scratch.reports(flags)[0]["released_window"][0].take();
    expect(
        &window(&["--metric", "overall_score"]),
        json!({
            "sample_count": 2, "mean_value": 0.5, "stddev_value": 0.1, "min_value": 0.4, "max_value": 0.6,
            "recommended_min_threshold": 0.4, "recommended_max_threshold": 0.6, "window_days": 7,
        }),
    );
    expect(&window(&["--metric", "overall_score", "--window-days", "9"]), json!({"sample_count": 3}));
    expect(&window(&["--metric", "gap"]), json!({"sample_count": 0, "mean_value": null, "min_value": null}));

    let table = scratch.analytics(&["--metric", "overall_score"]).stdout;
    let rows: Vec<String> = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["m, operational_claim, single_turn", "overall_score 2 0.5 0.1 0.4 0.6 0.4 0.6", "0 0 0 - -", "none"] {
        assert!(rows.iter().any(|own| own == row), "{row} is not in\n{table}");
    }
    assert_eq!(scratch.reports(&["--model", "other"]), json!([]));
}

#[test]
fn turn_salvage_skips_what_is_missing() {
    let scratch = Scratch::new();
    let chain = |id, flags: &[&str], turns: &[Value]| {
        batch(&scratch.flags(&[flags, &["--mode", "strict", "--turn-chain-id", id]].concat()), turns)
    };
    let salvage = || scratch.reports(&[])[0]["turn_salvage"].take();
    let (wrong, mended) = (scored(&format!("{VAGUE} {WRONG_SUM}")), second_turn(scored(MEASURED)));

    chain("never held", &[], &[scored(MEASURED), mended.clone()]);
    expect(&salvage(), json!({"paired_chain_count": 1, "salvage_rate": null, "mean_metric_delta": null}));

    let turns = chain("salvaged", &["--selected-metric", "overall_score"], &[wrong.clone(), mended]);
    let [before, after] =
        [0, 1].map(|turn| turns[turn]["route_results"][0]["result"]["overall_score"].as_f64().unwrap());
    assert!((after - before).abs() > 0.01);
    chain("lost", &[], &[wrong.clone(), second_turn(wrong.clone())]);
    chain("unanswered", &[], &[wrong]);
    expect(
        &salvage(),
        json!({
            "paired_chain_count": 3, "turn_1_released_count": 1, "turn_2_released_count": 2,
            "eligible_turn_1_failure_count": 2, "salvage_count": 1, "salvage_rate": 0.5, "mean_metric_delta": after - before,
        }),
    );
}

#[test]
fn a_tool_is_redundant_only_if_it_fires_and_never_alone() {
    let scratch = Scratch::new();
    let record = |answer, budget, runs| {
        let envelope = envelope(answer, json!({"quality": {}, "plan": plan(budget)}));
        batch(&scratch.flags(&["--mode", "strict"]), &vec![envelope; runs]);
        scratch.reports(&[])[0]["tool_redundancy"].take()
    };
    // Both warn of the first, and only the quality check of the second. `check_answer` is silent throughout.
    assert_eq!(record(VAGUE, 6.0, 9), json!([]));
    expect(
        &record(VAGUE, 9.0, 1),
        json!({
            "*.candidate_tool": ["check_plan_validity"],
            "0": {"anchor_tool": "score_response_quality", "paired_run_count": 10, "anchor_signal_count": 10, "candidate_signal_count": 9},
        }),
    );
    assert_eq!(record(MEASURED, 6.0, 1), json!([]));
}

#[test]
fn a_family_is_one_family_in_any_case() {
    let scratch = Scratch::new();
    for flags in [["--prompt-family", "Causal"], ["--prompt", "Why?"]] {
        gate(&scratch.flags(&flags), &scored(MEASURED));
    }
    expect(
        &scratch.reports(&["--prompt-family", "CAUSAL", "--metric", "overall_score"]),
        json!({"*.prompt_family": ["causal"], "0.released_window.0.sample_count": 2}),
    );
}
