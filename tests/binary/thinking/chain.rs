//! Confidence, branches, consistency, challenges and token budgets.

use serde_json::{Value, json};

use super::pad::{PEN_AND_PAD, Pad, assert_has, assert_says, each, text};
use crate::common::items;

fn long_thought() -> String {
    (1..=20).map(|day| format!("On day {day} the crew painted another wall. ")).collect()
}

/// Steps 1 and 2 on main, and a branch from step 1.
fn forked() -> (Pad, Value) {
    let mut pad = Pad::start();
    pad.step("The page is slow.");
    pad.step("The network is fine.");
    let fork = json!({
        "from_step": 1, "thought": "Look at the cache.", "branch_name": "cache",
        "hypothesis": "The cache is stale", "success_criteria": "a flush helps",
    });
    let id = pad.run("branch", fork)["branch"].take();
    (pad, id)
}

#[test]
fn only_the_callers_confidence_enters_the_mean() {
    let mut pad = Pad::start();
    let none = json!({"status": "continue", "chain_confidence": 0, "steps_with_confidence": 0});
    assert_has(&pad.verify("3 * 4 = 12"), none.clone());
    pad.run("step", json!({"thought": "3 * 4 = 13", "verify": true}));
    assert_has(&pad.run("override", json!({"failed_step": 2, "reason": "A quote"})), none);
}

#[test]
fn each_live_step_counts_once() {
    let mut pad = Pad::start();
    assert_has(&pad.steps(&[0.2, 0.8]), json!({"chain_confidence": 0.5, "steps_with_confidence": 2}));
    let revised = pad.run("revise", json!({"target_step": 1, "thought": "Now it is clear.", "confidence": 0.6}));
    assert_has(&revised, json!({"chain_confidence": 0.7, "steps_with_confidence": 2, "status": "review"}));
}

#[test]
fn a_missing_confidence_is_skipped_and_overconfidence_does_not_block() {
    let mut pad = Pad::start();
    pad.steps(&[0.9]);
    pad.step("No confidence is given here.");
    assert_has(&pad.steps(&[0.9]), json!({"confidence_drift": null}));
    pad.steps(&[0.9]);
    let done = pad.run("complete", json!({"summary": "Done"}));
    assert_has(&done, json!({"status": "complete", "final_summary": "Done", "total_steps": 4}));
    assert_eq!(done["confidence_drift"]["pattern"], "stable_overconfident");
}

#[test]
fn drift_is_named_by_its_shape() {
    for (confidences, pattern, unresolved) in [
        (&[0.9, 0.4, 0.9][..], "v_shaped", true),
        (&[0.8, 0.8, 0.4], "cliff", true),
        (&[0.6, 0.62, 0.6], "stable", false),
        (&[0.7, 0.6, 0.5, 0.4], "declining", true),
        (&[0.4, 0.5, 0.7], "improving", false),
        (&[0.5, 0.7, 0.6, 0.7, 0.6], "oscillating", false),
    ] {
        let mut pad = Pad::start();
        assert_has(&pad.steps(confidences)["confidence_drift"], json!({"pattern": pattern, "unresolved": unresolved}));
        assert_eq!(
            pad.run("complete", json!({}))["status"],
            if unresolved { "review" } else { "complete" },
            "{pattern}"
        );
    }
}

#[test]
fn reaching_the_threshold_promises_no_automatic_completion() {
    let mut pad = Pad::start();
    let result = pad.steps(&[0.99]);
    assert_has(&result, json!({"status": "threshold_reached", "auto_complete_warning": null}));
    assert_eq!(result["challenge_suggestion"]["suggested_type"], "all");
    assert_eq!(pad.tool("get_session", json!({"session_id": result["session_id"]}))["is_complete"], false);
}

#[test]
fn a_branch_can_be_continued_revised_and_completed() {
    let (mut pad, id) = forked();
    let step = pad.run("step", json!({"branch_id": id, "thought": "A flush helps, so it is confirmed."}));
    assert_has(&step, json!({"branch": id, "current_step": 3, "hypothesis_resolution": {"outcome": "confirmed"}}));
    assert_has(&step["merge_suggestion"], json!({"should_merge": true, "from_branch": id}));
    let revised = pad.run("revise", json!({"branch_id": id, "target_step": 3, "thought": "It is refuted after all."}));
    assert_has(&revised, json!({"current_step": 4, "hypothesis_resolution": {"outcome": "refuted"}}));
    assert_has(
        &pad.run("complete", json!({"branch_id": id})),
        json!({"branch": id, "status": "complete", "total_steps": 4}),
    );
    let branches = json!([{"id": "main"}, {"id": id, "name": "cache", "from_step": 1, "depth": 1}]);
    assert_has(&pad.run("navigate", json!({"view": "branches"}))["branches"], branches);
}

#[test]
fn a_step_is_addressed_by_branch_and_number() {
    let (mut pad, id) = forked();
    assert_eq!(pad.detail(2)["thought"], "The network is fine.");
    let own = pad.run("navigate", json!({"view": "step", "step_id": 2, "branch_id": id}));
    assert_eq!(own["step_detail"]["thought"], "Look at the cache.");
    let path = pad.run("navigate", json!({"view": "path", "step_id": 2, "branch_id": id}));
    assert_has(&path["path"], json!([{"step": 1, "branch": "main"}, {"step": 2, "branch": id}]));
}

#[test]
fn every_step_is_compared_with_live_steps_on_the_same_subject() {
    let second = |first: &str, second: &str| {
        let mut pad = Pad::start();
        pad.step(first);
        pad.step(second)["consistency_warning"].take()
    };
    for (one, other, kind) in [
        ("x = 5", "x = 7", "value_reassignment"),
        ("The job always runs.", "The job never runs.", "logical_conflict"),
        ("Revenue is increasing.", "Revenue is decreasing.", "sign_flip"),
    ] {
        assert_has(
            &second(one, other),
            json!({"contradictions": [{"type": kind, "original_step": 1, "conflicting_step": 2}]}),
        );
    }
    assert_eq!(second("Revenue is increasing.", "Costs are decreasing."), Value::Null);
    let mut pad = Pad::start();
    pad.step("x = 5");
    assert_has(&pad.run("revise", json!({"target_step": 1, "thought": "x = 7"})), json!({"consistency_warning": null}));
    assert_has(&pad.step("So x = 7."), json!({"consistency_warning": null}));
}

#[test]
fn challenges_follow_their_type_whole_words_and_outside_support() {
    let mut pad = Pad::start();
    pad.step("The room is quiet.");
    let nothing = pad.run("challenge", json!({}));
    assert_has(&nothing["challenge_result"], json!({"challenges_generated": 0, "overall_robustness": null}));
    let mut kinds = |claim: &str, kind: &str| {
        let result = pad.run("challenge", json!({"target_claim": claim, "challenge_type": kind}));
        each(&result["challenge_result"]["challenges"], "type")
    };
    assert_eq!(kinds("All 12 hosts are up.", "edge_case"), json!(["edge_case"]));
    assert_eq!(kinds("All 12 hosts are up.", "assumption_inversion"), json!(["assumption_inversion"]));
    assert_eq!(kinds("The error is small.", "assumption_inversion"), json!([]));

    pad.step("Therefore, if the disk is full then the write fails.");
    let premises = json!({"challenge_type": "premise_check"});
    let unsupported = pad.run("challenge", premises.clone());
    assert_has(&unsupported, json!({"status": "review", "challenge_result": {"overall_robustness": 0.5}}));
    pad.step("The monitor shows that the disk is full.");
    assert_eq!(pad.run("challenge", premises)["challenge_result"]["challenges_generated"], 0);
}

#[test]
fn a_thought_is_compressed_only_on_request_or_over_budget_and_after_verifying() {
    let (mut pad, long) = (Pad::start(), long_thought());
    assert_has(&pad.step(&long), json!({"compression": null}));
    assert_eq!(pad.detail(1)["thought"], long);
    assert_eq!(pad.run("step", json!({"thought": long, "compress": true}))["compression"]["applied"], true);
    assert!(text(&pad.detail(2)["thought"]).len() < long.len());
    let buried = json!({"thought": format!("{long}2 + 2 = 5. {long}"), "compress": true, "verify": true});
    assert_eq!(pad.run("step", buried)["status"], "verification_failed");
    let over = pad.run("step", json!({"thought": long, "token_budget": 100}));
    assert_has(
        &over,
        json!({"compression": {"applied": true}, "token_usage": {"auto_compressed": true, "budget": 100}}),
    );
    assert_eq!(pad.run("complete", json!({}))["compression_stats"]["steps_compressed"], 2);
}

#[test]
fn the_hard_limit_stays_with_the_session_and_lets_it_finish() {
    let mut pad = Pad::start();
    let first = pad.run("step", json!({"thought": long_thought(), "warn_at_tokens": 100, "hard_limit_tokens": 200}));
    assert_eq!(first["token_warning"]["threshold"], 100);
    assert_eq!(first["session_tokens"]["total"], first["tokens"]["total_tokens"]);
    assert_has(
        &pad.step("More."),
        json!({"status": "budget_exhausted", "current_step": 1, "budget_exhausted": {"limit": 200}}),
    );
    assert_eq!(items(&pad.run("navigate", json!({}))["history"]).len(), 1);
    assert_eq!(pad.run("complete", json!({}))["status"], "complete");
}

#[test]
fn a_thought_over_its_own_limit_needs_force() {
    let mut pad = Pad::start();
    assert_says(&pad.refused("step", json!({"thought": "x".repeat(41), "max_step_tokens": 10})), "force_large");
    assert_eq!(pad.run("step", json!({"thought": "x".repeat(40), "max_step_tokens": 10}))["current_step"], 1);
    let forced = json!({"thought": "x".repeat(41), "max_step_tokens": 10, "force_large": true});
    assert_eq!(pad.run("step", forced)["current_step"], 2);
}

#[test]
fn a_trapped_final_answer_is_sent_back() {
    let mut pad = Pad::start();
    let first = pad.run("step", json!({"question": PEN_AND_PAD, "thought": "Subtract."}));
    assert_has(&first["stepping_guidance"], json!({"current_steps": 1}));
    let reconsideration = json!({"trap_type": "additive_system", "suggested_revise": {"target_step": 1}});
    let trapped = pad.run("complete", json!({"final_answer": "30 cents"}));
    assert_has(&trapped, json!({"status": "review", "reconsideration": reconsideration}));
    assert_eq!(pad.run("complete", json!({"final_answer": "15 cents"}))["status"], "complete");
}
