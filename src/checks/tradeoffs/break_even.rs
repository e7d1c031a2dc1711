//! The least probability that, moved between two outcomes of one option, would cost the leader its lead.

use schemars::JsonSchema;
use serde::Serialize;

use super::Valued;
use crate::finding::{Findings, Rule, quote};
use crate::math::{Exact, ExactExt, ratio, show};

pub(super) const FRAGILE: Rule =
    Rule::new("fragile_choice", "Warns when moving under 0.05 of probability would tie the leader.");

#[derive(Serialize, JsonSchema)]
pub(super) struct BreakEven {
    option: String,
    from_outcome: usize,
    to_outcome: usize,
    probability_shift: f64,
}

/// The least shift within `option` that closes `gap`, with its two outcomes.
fn least_shift(option: &Valued<'_>, gap: &Exact, is_leader: bool) -> Option<(Exact, usize, usize)> {
    // Whatever outcome it leaves, probability does the most at the extreme one.
    let extreme = if is_leader { option.worst() } else { option.best() };
    let to = option.utilities.iter().position(|utility| utility == extreme)?;
    let shift = |from: usize| {
        let shift = if gap.is_zero() { Exact::ZERO } else { gap.over(&option.utilities[from].distance(extreme))? };
        (shift <= option.probabilities[from]).then_some((shift, from, to))
    };
    (0..option.utilities.len()).filter(|&from| from != to).filter_map(shift).min()
}

/// `ranked` has the leader first.
pub(super) fn find(ranked: &[Valued<'_>], findings: &mut Findings) -> Option<BreakEven> {
    let [leader, second, ..] = ranked else { return None };
    let shifts = ranked.iter().enumerate().filter_map(|(rank, option)| {
        let rival = if rank == 0 { second } else { option };
        Some((least_shift(option, &(&leader.expected - &rival.expected), rank == 0)?, option))
    });
    let ((shift, from_outcome, to_outcome), option) = shifts.min_by(|(a, _), (b, _)| a.0.cmp(&b.0))?;
    let name = &option.choice.name;
    if shift < ratio(5, 100) {
        let [from, to] = [from_outcome, to_outcome].map(|outcome| quote(&option.choice.outcomes[outcome].description));
        let message = format!(
            "The choice is fragile: in {}, moving {} of probability from {from} to {to} ties the lead.",
            quote(name),
            show(shift.float())
        );
        findings.push(FRAGILE.warn(message, "Firm up that probability before you decide."));
    }
    Some(BreakEven { option: name.clone(), from_outcome, to_outcome, probability_shift: shift.reported() })
}
