//! Figures that must not fall: percentiles, cumulative counts and tiers.

use schemars::JsonSchema;
use serde::Serialize;

use super::ranks::{PERCENTILE, Ranks, inversions};
use crate::finding::{Findings, Rule, joined};
use crate::math::show;
use crate::math::stats::steps;
use crate::text::{Phrases, Token, Tokens, is_stop_word};

pub(crate) const MONOTONICITY: Rule = Rule::new(
    "monotonicity_violation",
    "Blocks percentiles of one measure that fall as the rank rises. Warns when the ranks cannot be paired with the \
     values, or when cumulative or tiered values are out of order.",
);

static CUMULATIVE: Phrases = Phrases::new("cumulative*|accumulated|cdf, running total+|sum+|count+, year to date");
static ORDERED: Phrases = Phrases::new("tier+|rank+|sorted|ascending|descending|monoton*");
/// These take a place in a list of ranks, but may lie anywhere among them.
static UNRANKED: Phrases = Phrases::new("mean|average|avg|stddev|stdev|sd, standard deviation");

#[derive(Serialize, JsonSchema)]
pub(super) struct Monotonicity {
    is_monotonic: bool,
    direction: Direction,
    violations: Vec<Fall>,
}

#[derive(Serialize, JsonSchema, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Increasing,
    Decreasing,
    Neither,
}

#[derive(Serialize, JsonSchema)]
struct Fall {
    index: usize,
    value: f64,
    previous: f64,
}

/// The ranks that a description lists, in order; `None` stands for a mean or the like.
struct Listing {
    ranks: Vec<Option<f64>>,
    /// The ranks belong to different things, as in "max CPU, min memory".
    mixes_measures: bool,
}

fn listing(tokens: &[Token<'_>]) -> Listing {
    let reader = Ranks::of(tokens);
    let names_percentiles = PERCENTILE.any(tokens);
    let (mut ranks, mut bare, mut measures) = (Vec::new(), Vec::new(), Vec::new());
    let mut index = 0;
    while index < tokens.len() {
        let mut end = index + 1;
        if let Some(rank) = reader.at(tokens, index) {
            end = rank.tokens.end;
            let is_gloss =
                tokens.is_before(index, "(") && tokens.is_at(end, ")") && ranks.last() == Some(&Some(rank.value));
            ranks.extend((!is_gloss).then_some(Some(rank.value)));
            let is_measure =
                |at: usize| tokens[at].is_word() && !is_stop_word(&tokens[at]) && reader.at(tokens, at).is_none();
            measures.extend((end < tokens.len() && is_measure(end)).then(|| tokens[end].text()));
        } else if let Some(after) = UNRANKED.at(tokens, index) {
            end = after;
            ranks.push(None);
        } else if let Some(value) = tokens[index].decimal().map(|number| number.float()).filter(|value| *value <= 100.0)
        {
            // "p50/95/99" and "percentiles 50, 90 and 99" name their ranks with bare numbers.
            if tokens.is_before(index, "/") && !ranks.is_empty() {
                ranks.push(Some(value));
            } else if names_percentiles
                && (tokens.is_before(index, ",|and|/")
                    || tokens.is_at(end + usize::from(tokens.is_at(end, "%")), ",|and|/"))
            {
                bare.push(Some(value));
            }
        }
        index = end;
    }
    let mixes_measures = measures.len() == ranks.len() && measures.windows(2).all(|pair| pair[0] != pair[1]);
    Listing { mixes_measures: mixes_measures && !ranks.is_empty(), ranks: if ranks.is_empty() { bare } else { ranks } }
}

/// The values that are below that of a lower rank.
fn falls_by_rank(values: &[f64], ranks: &[Option<f64>], findings: &mut Findings) -> Vec<Fall> {
    let (places, ranked): (Vec<usize>, Vec<(f64, f64)>) = ranks
        .iter()
        .zip(values)
        .enumerate()
        .filter_map(|(index, (rank, value))| Some((index, ((*rank)?, *value))))
        .unzip();
    let found = inversions(&ranked);
    if !found.is_empty() {
        let name = |(rank, value): (f64, f64)| match rank {
            0.0 => format!("the minimum ({})", show(value)),
            100.0 => format!("the maximum ({})", show(value)),
            _ => format!("p{rank} ({})", show(value)),
        };
        let pairs =
            found.iter().map(|&(lower, higher)| format!("{} is below {}", name(ranked[higher]), name(ranked[lower])));
        findings.push(MONOTONICITY.block(
            format!("A higher percentile cannot be smaller, yet {}.", joined(pairs, "; ")),
            "Check the values against their labels, and take them all from one sample.",
        ));
    }
    found
        .iter()
        .map(|&(lower, higher)| Fall { index: places[higher], value: ranked[higher].1, previous: ranked[lower].1 })
        .collect()
}

pub(super) fn check(values: &[f64], description: &[Token<'_>], findings: &mut Findings) -> Option<Monotonicity> {
    let Listing { ranks, mixes_measures } = listing(description);
    let rank_count = ranks.iter().flatten().count();
    let is_paired = ranks.len() == values.len() && rank_count > 1 && !mixes_measures;
    let is_cumulative = CUMULATIVE.affirmed(description);
    let names_percentile =
        PERCENTILE.any(description) || ranks.iter().flatten().any(|rank| ![0.0, 50.0, 100.0].contains(rank));
    // One rank is the name of a measure, as in "p95 latency by day".
    let lists_ranks = !mixes_measures && (rank_count > 1 || (rank_count == 0 && names_percentile));
    if !(is_paired || lists_ranks || is_cumulative || names_percentile || ORDERED.affirmed(description)) {
        return None;
    }
    let direction = match (steps(values).any(|step| step > 0.0), steps(values).any(|step| step < 0.0)) {
        (_, false) => Direction::Increasing,
        (false, true) => Direction::Decreasing,
        (true, true) => Direction::Neither,
    };
    if is_paired {
        let falls = falls_by_rank(values, &ranks, findings);
        return Some(Monotonicity {
            is_monotonic: falls.is_empty(),
            direction,
            violations: findings.cap("violations", falls),
        });
    }
    let falls = (1..values.len()).filter(|&index| values[index] < values[index - 1]);
    let violations = findings
        .cap("violations", falls.map(|index| Fall { index, value: values[index], previous: values[index - 1] }));
    let is_odd = direction == Direction::Neither || is_cumulative;
    if let Some(Fall { index, value, previous }) = violations.first().filter(|_| is_odd) {
        let message = format!(
            "The description implies an order, but the values fall from {} to {} at index {index}.",
            show(*previous),
            show(*value)
        );
        findings.push(MONOTONICITY.warn(message, "Check that value."));
    } else if lists_ranks && rank_count > 1 {
        let message = format!(
            "The description lists {} ranks for {} values, so they could not be paired.",
            ranks.len(),
            values.len()
        );
        findings.push(MONOTONICITY.warn(message, "Name one rank for each value."));
    }
    Some(Monotonicity { is_monotonic: direction != Direction::Neither, direction, violations })
}
