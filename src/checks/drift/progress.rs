//! Whether a series, or a run of attempts, is getting anywhere.

use schemars::JsonSchema;
use serde::Serialize;

use crate::checks::Call;
use crate::finding::{Findings, Rule};
use crate::math::stats::{mann_kendall, range, steps};
use crate::math::{Decimal, Exact, ExactExt};

pub(super) const NO_PROGRESS: Rule = Rule::new(
    "no_progress",
    "Warns of a declining Mann–Kendall trend (5% level), or when each of the last three steps is at most 5% of the range.",
);
pub(super) const WORSE_ATTEMPTS: Rule =
    Rule::new("worsening_attempts", "Warns when `context.iteration_history` shows more and more findings.");

/// The two-sided 5% point of the normal distribution.
const SIGNIFICANT_Z: f64 = 1.959_964;
/// So few values can never reach that point, so they need only be strictly monotone.
const TOO_FEW_TO_TEST: usize = 4;
/// The excess keeps a step of exactly 5% on the right side of float error.
const STALLED_STEP: f64 = 0.05 * (1.0 + 1e-9);

#[derive(Serialize, JsonSchema)]
pub(super) struct Progress {
    mean_delta: f64,
    is_improving: bool,
    is_stalling: bool,
    is_declining: bool,
}

pub(super) fn check(sequence: &[Decimal], values: &[f64], higher_is_better: bool, findings: &mut Findings) -> Progress {
    let (rises, falls) = if values.len() <= TOO_FEW_TO_TEST {
        (steps(values).all(|step| step > 0.0), steps(values).all(|step| step < 0.0))
    } else {
        let z = mann_kendall(values);
        (z > SIGNIFICANT_Z, z < -SIGNIFICANT_Z)
    };
    let (is_improving, is_declining) = if higher_is_better { (rises, falls) } else { (falls, rises) };
    let (low, high) = range(values);
    let is_stalling =
        values.len() > 3 && steps(values).rev().take(3).all(|step| step.abs() <= STALLED_STEP * (high - low));
    if is_stalling {
        let message = "The series has stalled: each of its last three steps is at most 5% of its range.";
        findings.push(NO_PROGRESS.warn(message, "If it should still be moving, change the approach."));
    }
    if is_declining {
        let message = format!("The series is getting worse: it trends {}.", if falls { "downward" } else { "upward" });
        findings.push(NO_PROGRESS.warn(message, "Find the cause before going on."));
    }
    let end = |value: Option<&Decimal>| value.map(Decimal::exact).unwrap_or_default();
    let mean_delta = (end(sequence.last()) - end(sequence.first())).over(&Exact::from(values.len() - 1));
    Progress { mean_delta: mean_delta.unwrap_or_default().rounded(4), is_improving, is_stalling, is_declining }
}

pub(super) fn check_attempts(call: &mut Call) {
    let counts: Vec<(usize, usize)> =
        call.context.history().map(|attempt| (attempt.warnings.len(), attempt.blocking_issues.len())).collect();
    let [.., (_, blocked_before), (_, blocked_last)] = counts.as_slice() else { return };
    let repair = "Go back to the best earlier attempt, and change one thing.";
    let rises = counts.windows(2).filter(|pair| pair[1].0 > pair[0].0).count();
    if 2 * rises >= counts.len() - 1 {
        let message = format!("Warnings rose in {rises} of the last {} revisions.", counts.len() - 1);
        call.findings.push(WORSE_ATTEMPTS.warn(message, repair));
    }
    if blocked_last > blocked_before {
        let message = format!("The last revision raised the blocking issues from {blocked_before} to {blocked_last}.");
        call.findings.push(WORSE_ATTEMPTS.warn(message, repair));
    }
}
