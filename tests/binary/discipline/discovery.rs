//! The headings, caps and arithmetic of `audit_discovery_claim`.

use serde_json::{Value, json};

use super::{AUDIT, Server, changed, expect, table};

fn holdout(changes: Value) -> Value {
    json!({"holdout": changed(json!({"effect": 0.4, "sample_size": 30, "independent": true}), changes)})
}

/// Arguments that are `reliable`, until they are changed.
fn discovery(changes: Value) -> Value {
    let reliable = json!({
        "claim": "Tuesday emails sell more",
        "candidates_considered": 5,
        "p_value": 0.001,
        "effect": 0.4,
        "sample_size": 50,
        "parameters": 5,
        "alternatives": [{"explanation": "Season", "status": "ruled_out", "how": "Equal lift in winter and summer"}],
        "replications": [{"effect": 0.2, "independent": true}],
        "method_available": true,
    });
    changed(changed(reliable, holdout(json!({}))), changes)
}

#[track_caller]
fn check(rows: Value) {
    let mut server = Server::new();
    table(rows, |changes| server.call(AUDIT, discovery(changes)));
}

/// Each row is `[changes, status]` for one heading.
#[track_caller]
fn heading(index: usize, rows: Value) {
    let row = |row: &Value| {
        let verdict = match row[1].as_str().unwrap() {
            "pass" => "reliable",
            "fail" => "unreliable",
            _ => "uncertain",
        };
        json!([row[0], {format!("checks.{index}.status"): row[1], "verdict": verdict}])
    };
    check(rows.as_array().unwrap().iter().map(row).collect());
}

#[test]
fn five_p_values_adjust_to_the_known_figures() {
    let all = [0.004, 0.011, 0.02, 0.03, 0.2];
    let wanted =
        [[0.02, 0.02, 0.02], [0.055, 0.044, 0.0275], [0.1, 0.06, 0.0333], [0.15, 0.06, 0.0375], [1.0, 0.2, 0.2]];
    let mut server = Server::new();
    for (own, wanted) in all.into_iter().zip(wanted) {
        let others = Vec::from_iter(all.into_iter().filter(|other| *other != own));
        let result = server.call(AUDIT, discovery(json!({"p_value": own, "p_values": others})));
        for (method, wanted) in ["bonferroni", "holm", "benjamini_hochberg"].into_iter().zip(wanted) {
            assert!((result["adjusted_p"][method].as_f64().unwrap() - wanted).abs() < 5e-5, "{method}: {result}");
        }
    }
}

#[test]
fn a_lone_hit_among_twenty_and_a_shrunken_accuracy_fail() {
    check(json!([
        [{"candidates_considered": 20, "p_value": 0.01},
            {"adjusted_p": {"bonferroni": 0.2, "holm": 0.2, "benjamini_hochberg": 0.2}, "checks.0.status": "fail",
                "false_hit_chance": {"$min": 0.64145, "$max": 0.64155}}],
        [{"effect": 0.8, "null_effect": 0.5, "holdout": {"effect": 0.62}},
            {"shrinkage": {"$exact": 0.6}, "checks.1.status": "fail", "verdict": "unreliable"}],
    ]));
}

#[test]
fn the_declared_correction_is_held_to_alpha() {
    let by = |name: &str, own: f64, others: &[f64]| json!({"correction": name, "p_value": own, "p_values": others});
    heading(
        0,
        json!([
            [{"p_value": 0.01}, "pass"],
            [{"p_value": 0.0101}, "fail"],
            [{"p_value": 0.02, "alpha": 0.1}, "pass"],
            [by("bonferroni", 0.011, &[0.004]), "fail"],
            [by("none", 0.011, &[0.004]), "pass"],
            [by("holm", 0.02, &[0.004, 0.011]), "fail"],
            [by("benjamini_hochberg", 0.02, &[0.004, 0.011]), "pass"],
            [{"p_value": null}, "unknown"],
        ]),
    );
}

#[test]
fn a_holdout_may_lose_a_quarter() {
    heading(
        1,
        json!([
            [holdout(json!({"effect": 0.3})), "pass"],
            [holdout(json!({"effect": 0.299})), "concern"],
            [holdout(json!({"effect": 0.2})), "concern"],
            [holdout(json!({"effect": 0.199})), "fail"],
            [holdout(json!({"effect": -0.4})), "fail"],
            [holdout(json!({"standard_error": 0.204})), "pass"],
            [holdout(json!({"standard_error": 0.205})), "concern"],
            [{"holdout": null}, "unknown"],
        ]),
    );
}

#[test]
fn an_effect_must_be_useful_and_have_enough_observations() {
    heading(
        2,
        json!([
            [{"sample_size": 50}, "pass"],
            [{"sample_size": 49}, "concern"],
            [{"sample_size": 25}, "concern"],
            [{"sample_size": 24}, "fail"],
            [{"min_useful_effect": 0.4}, "pass"],
            [changed(holdout(json!({"effect": 0.39})), json!({"min_useful_effect": 0.4})), "fail"],
            [{"parameters": null}, "unknown"],
        ]),
    );
    check(json!([[{"null_effect": 0.4}, {"checks.2.status": "fail", "shrinkage": null}]]));
}

#[test]
fn every_alternative_must_be_ruled_out_in_particular() {
    let one =
        |status: &str, how: &str| json!({"alternatives": [{"explanation": "Payday", "status": status, "how": how}]});
    let how = "The lift holds mid-month";
    heading(
        3,
        json!([
            [one("ruled_out", how), "pass"],
            [one("ruled_out", "Checked it carefully"), "concern"],
            [one("open", how), "concern"],
            [one("supported", how), "fail"],
            [{"alternatives": []}, "unknown"],
        ]),
    );
}

#[test]
fn independent_replications_must_keep_half_the_effect() {
    let found = |effects: &[f64]| {
        let all = effects.iter().map(|effect| json!({"effect": effect, "independent": true}));
        json!({"replications": Vec::from_iter(all)})
    };
    heading(
        4,
        json!([
            [found(&[0.2, 0.5]), "pass"],
            [found(&[0.199]), "concern"],
            [found(&[0.4, -0.1]), "concern"],
            [found(&[0.4, -0.1, 0.0]), "fail"],
            [{"replications": [{"effect": -1, "independent": false}]}, "concern"],
            [{"method_available": false}, "concern"],
            [{"replications": null}, "unknown"],
        ]),
    );
}

#[test]
fn two_caps_keep_a_claim_from_being_reliable() {
    let capped = json!({"verdict": "uncertain", "fired": ["holdout_insufficient"]});
    check(json!([
        [{}, {"verdict": "reliable", "fired": [], "missing": [], "observations_per_parameter": 10}],
        [{"holdout": null}, capped],
        [holdout(json!({"insufficient": true})), capped],
        [holdout(json!({"independent": false})), capped],
        [holdout(json!({"times_used": 2})), capped],
        [holdout(json!({"sample_size": 29})), capped],
        [{"candidates_considered": 6},
            {"verdict": "uncertain", "checks.0.status": "pass", "fired": ["uncorrected_comparisons"]}],
        [{"candidates_considered": 6, "correction": "holm"}, {"verdict": "reliable"}],
    ]));
}

#[test]
fn a_bare_claim_is_told_what_to_send() {
    let result = Server::new().call(AUDIT, json!({"claim": "It works", "candidates_considered": 1}));
    let missing = [
        "p_value",
        "effect",
        "holdout",
        "sample_size",
        "parameters",
        "alternatives",
        "replications",
        "method_available",
    ];
    expect(&result, json!({"verdict": "uncertain", "checks.*.status": {"$set": ["unknown"]}, "missing": missing}));
}

#[test]
fn extreme_figures_give_finite_results() {
    check(json!([
        [{"effect": 1e-300, "holdout": {"effect": -1e300}}, {"shrinkage": {"$min": 1e300}}],
        [{"candidates_considered": 1e15}, {"false_hit_chance": 1, "adjusted_p.holm": 1}],
    ]));
}
