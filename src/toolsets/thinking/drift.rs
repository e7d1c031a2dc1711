//! The shape of the caller's confidence over a branch.

use schemars::JsonSchema;
use serde::Serialize;

use super::session::Step;
use crate::math::round;

const FEWEST: usize = 3;
/// A move this large is a drop or a recovery, and one twice as large must be resolved.
const MARKED: f64 = 0.15;
const GRAVE: f64 = 0.3;
const UNRESOLVED_SCORE: f64 = 0.4;
/// The share of moves that makes a trend.
const MOSTLY: f64 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Pattern {
    VShaped,
    Cliff,
    StableOverconfident,
    Stable,
    Declining,
    Improving,
    Oscillating,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Drift {
    drift_score: f64,
    pub unresolved: bool,
    min_confidence: f64,
    min_step: usize,
    /// From any earlier peak.
    max_drop: f64,
    /// The last confidence less the lowest.
    recovery: f64,
    has_revision_after_drop: bool,
    pattern: Pattern,
    explanation: &'static str,
    suggestion: Option<String>,
}

impl Drift {
    /// Steady high confidence may be deserved, so it only warns.
    pub fn holds_up_completion(&self) -> bool {
        self.unresolved && self.pattern != Pattern::StableOverconfident
    }
}

impl Pattern {
    fn explanation(self) -> &'static str {
        match self {
            Self::VShaped => "Confidence dropped and came back.",
            Self::Cliff => "Confidence fell sharply at the last step.",
            Self::StableOverconfident => "Confidence was high at every step, and never moved.",
            Self::Stable => "Confidence shows no marked pattern.",
            Self::Declining => "Confidence fell step by step.",
            Self::Improving => "Confidence rose step by step.",
            Self::Oscillating => "Confidence went up and down.",
        }
    }
}

/// Without a float's noise, so that 0.9 - 0.75 reaches 0.15.
fn gap(from: f64, to: f64) -> f64 {
    round(from - to, 9)
}

/// Steps without a confidence are left out. `None` with too few.
pub(super) fn of<'s>(steps: impl Iterator<Item = &'s Step> + Clone) -> Option<Drift> {
    let rated: Vec<(&Step, f64)> = steps.clone().filter_map(|step| Some((step, step.confidence?))).collect();
    let values: Vec<f64> = rated.iter().map(|(_, value)| *value).collect();
    let (&last, _) = values.split_last().filter(|_| values.len() >= FEWEST)?;
    let low_at = (0..values.len()).min_by(|&a, &b| values[a].total_cmp(&values[b]))?;
    let (low_step, low) = rated[low_at];
    let peak = |until: usize| values[..=until].iter().copied().fold(0.0, f64::max);
    let max_drop = (0..values.len()).map(|at| gap(peak(at), values[at])).fold(0.0, f64::max);
    let (recovery, range) = (gap(last, low), gap(peak(values.len() - 1), low));
    let moves: Vec<f64> = values.windows(2).map(|pair| gap(pair[1], pair[0])).collect();
    let (last_move, earlier) = moves.split_last()?;
    let usual_move = earlier.iter().map(|step| step.abs()).sum::<f64>() / earlier.len() as f64;
    let share = |sign: f64| moves.iter().filter(|step| **step * sign > 0.0).count() as f64 / moves.len() as f64;
    let mut directions: Vec<bool> = moves.iter().filter(|step| **step != 0.0).map(|step| *step > 0.0).collect();
    directions.dedup();
    let is_revised = steps.into_iter().any(|step| step.revises.is_some() && step.number > low_step.number);

    let (pattern, is_open) = if low_at > 0 && max_drop >= MARKED && recovery >= MARKED {
        (Pattern::VShaped, max_drop >= GRAVE)
    } else if recovery == 0.0 && -last_move >= MARKED && gap(-last_move, 2.0 * usual_move) >= 0.0 {
        (Pattern::Cliff, -last_move >= GRAVE)
    } else if low >= 0.85 && range <= 0.05 {
        (Pattern::StableOverconfident, true)
    } else if range < 0.1 {
        (Pattern::Stable, false)
    } else if share(-1.0) >= MOSTLY {
        (Pattern::Declining, last < 0.5)
    } else if share(1.0) >= MOSTLY {
        (Pattern::Improving, false)
    } else {
        (if directions.len() >= 3 { Pattern::Oscillating } else { Pattern::Stable }, false)
    };
    let unresolved = is_open && (!is_revised || pattern == Pattern::StableOverconfident);
    let floor = if unresolved { UNRESOLVED_SCORE } else { 0.0 };
    let suggestion = unresolved.then(|| match pattern {
        Pattern::StableOverconfident => "Challenge the conclusion once before you rely on it.".to_owned(),
        _ => format!("Revise step {}, and say what settled the doubt.", low_step.number),
    });
    Some(Drift {
        drift_score: if pattern == Pattern::VShaped { max_drop } else { (max_drop / 2.0).max(floor) },
        unresolved,
        min_confidence: low,
        min_step: low_step.number,
        max_drop,
        recovery,
        has_revision_after_drop: is_revised,
        pattern,
        explanation: pattern.explanation(),
        suggestion,
    })
}
