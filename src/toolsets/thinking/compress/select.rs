//! Chooses the best sentences that fit, with those that they lean on.

use super::units::Unit;
use super::{Compress, Compressed};
use crate::text::Phrases;

static PRONOUNS: Phrases = Phrases::new("he|she|it|they|this|that|these|those|his|her|its|their|it's|they're|that's");
static CONNECTIVES: Phrases = Phrases::new(
    "therefore|thus|hence|consequently|so|however|but|yet|nevertheless|instead|otherwise, as a result, because of this|that, for this|that reason",
);
/// How far back one sentence can pull others in.
const LONGEST_CHAIN: usize = 10;
/// The most that parts two sentences.
const GAP_CHARS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Coref,
    Causal,
}

impl Link {
    /// How a sentence leans on the one before it.
    pub fn of(unit: &Unit<'_>, request: &Compress) -> Option<Self> {
        let opens = |words: &Phrases, switch: Option<bool>| {
            switch != Some(false) && !unit.is_code && words.starts_at(unit.tokens, 0)
        };
        opens(&PRONOUNS, request.enforce_coref)
            .then_some(Self::Coref)
            .or(opens(&CONNECTIVES, request.enforce_causal).then_some(Self::Causal))
    }
}

/// Indices from the best score down. Of equals, the earlier is first.
pub(super) fn ranked(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    order
}

/// The start of `text`, cut at a space where there is one, within `room` characters.
fn cut(text: &str, room: usize) -> String {
    let head = &text[..text.char_indices().nth(room - 1).map_or(text.len(), |(at, _)| at)];
    let word_end = head.rfind(char::is_whitespace).filter(|at| *at > head.len() / 2);
    format!("{}…", head[..word_end.unwrap_or(head.len())].trim_end())
}

/// Keeps the `most` best, within `room` characters.
pub(super) fn keep(
    units: &[Unit<'_>],
    scores: &[f64],
    request: &Compress,
    (most, room): (usize, usize),
    result: &mut Compressed,
) {
    let mut order = ranked(scores);
    order.retain(|index| !units[*index].text.is_empty());
    order.truncate(most);
    result.fillers_removed = units.iter().filter(|unit| unit.text.is_empty()).map(|unit| unit.fillers).sum();
    if let Some(best) = order.first().map(|best| &units[*best]).filter(|best| best.text.chars().count() > room) {
        (result.compressed, result.kept_sentences, result.truncated) = (cut(&best.text, room), 1, true);
        return;
    }
    let (mut is_kept, mut left) = (vec![false; units.len()], room.saturating_add(GAP_CHARS));
    let mut take = |index: usize| {
        let rest = left.checked_sub(units[index].text.chars().count() + GAP_CHARS).filter(|_| !is_kept[index]);
        rest.map(|rest| (left, is_kept[index]) = (rest, true)).is_some()
    };
    // With no ceiling, the chosen come first, so that only a sentence that would have gone counts as pulled in.
    let chosen: Vec<usize> = order.iter().copied().filter(|index| room == usize::MAX && take(*index)).collect();
    for index in order {
        let mut at = if take(index) || !chosen.is_empty() { index } else { 0 };
        for _ in 0..LONGEST_CHAIN {
            let before = (at.saturating_sub(LONGEST_CHAIN)..at).rfind(|before| !units[*before].text.is_empty());
            let Some((link, before)) = Link::of(&units[at], request).zip(before).filter(|(_, before)| take(*before))
            else {
                break;
            };
            *(if link == Link::Coref { &mut result.coref_kept } else { &mut result.causal_kept }) += 1;
            at = before;
        }
    }
    let mut gap = "";
    result.kept_sentences = 0;
    for (unit, is_kept) in units.iter().zip(is_kept) {
        if is_kept {
            result.compressed.extend([if result.kept_sentences == 0 { "" } else { gap }, &unit.text]);
            (result.kept_sentences, result.fillers_removed, gap) =
                (result.kept_sentences + 1, result.fillers_removed + unit.fillers, "");
        }
        gap = std::cmp::max_by_key(gap, unit.gap, |gap| (gap.matches('\n').count(), gap.len()));
    }
}
