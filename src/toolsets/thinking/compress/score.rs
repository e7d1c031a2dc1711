//! How much each sentence is worth to the query.

use std::collections::BTreeSet;

use flate2::{Compress as Deflate, Compression, FlushCompress};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compress;
use super::select::Link;
use super::units::Unit;
use crate::text::{Phrases, is_stop_word, name_parts, tokenize, words};

static REASONING: Phrases =
    Phrases::new("therefore|because|thus|hence|since|consequently|conclude+|conclusion|implies|cause+|result+, due to");
static SIGNALS: Phrases = Phrases::new(
    "important|importantly|crucially|note|key|first|second|third|finally|warning, in summary|conclusion|short",
);
const FIRST: f64 = 0.3;
const LAST: f64 = 0.2;
const REASON: f64 = 1.5;
const SIGNAL: f64 = 1.3;
const SHORT: f64 = 0.5;
const SHORT_CHARS: usize = 20;
const LIKENESS: f64 = 0.5;
const REPEAT: f64 = 0.3;
const REPEAT_FROM: f64 = 0.8;
const LEANED_ON: f64 = 1.2;
/// Deflating costs more than all the rest, so only this many of the best sentences get it, and only their starts.
const DEFLATED: usize = 1_000;
const DEFLATED_BYTES: usize = 1_000;

/// For each unit, the sum over the query's terms in it of how rare they are among the units.
fn relevance(units: &[Unit<'_>], query: &str) -> Vec<f64> {
    let query = tokenize(query);
    let wanted: BTreeSet<String> =
        query.iter().filter(|token| token.is_wordlike() && !is_stop_word(token)).flat_map(name_parts).collect();
    let index: FxHashMap<&str, usize> = wanted.iter().map(String::as_str).zip(0..).collect();
    // Most words recur, and stemming is slow.
    let mut seen: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut units_with = vec![0_usize; wanted.len()];
    let mut found = Vec::with_capacity(units.len());
    for unit in units {
        let mut own = BTreeSet::new();
        for token in unit.tokens.iter().filter(|token| token.is_wordlike()) {
            let terms = || {
                name_parts(token).iter().filter_map(|part| index.get(part.trim_end_matches("'s")).copied()).collect()
            };
            own.extend(seen.entry(token.raw).or_insert_with(terms).iter().copied());
        }
        own.iter().for_each(|term| units_with[*term] += 1);
        found.push(own);
    }
    let rarity = |term: &usize| (units.len() as f64 / units_with[*term] as f64).ln_1p();
    found.iter().map(|own| own.iter().map(rarity).sum()).collect()
}

/// One less the normalised compression distance of each text from `query`.
fn likeness(query: &str) -> impl FnMut(&str) -> f64 {
    let start = |text: &str| text[..text.floor_char_boundary(DEFLATED_BYTES)].to_lowercase();
    let (mut deflate, mut output) =
        (Deflate::new(Compression::default(), false), Vec::with_capacity(8 * DEFLATED_BYTES));
    let mut size = move |text: &str| {
        deflate.reset();
        output.clear();
        deflate.compress_vec(text.as_bytes(), &mut output, FlushCompress::Finish).map_or(text.len(), |_| output.len())
            as f64
    };
    let query = start(query);
    let query_size = size(&query);
    move |text| {
        let text = start(text);
        let (own, both) = (size(&text), size(&format!("{text} {query}")));
        1.0 - ((both - own.min(query_size)) / own.max(query_size).max(1.0)).clamp(0.0, 1.0)
    }
}

pub(super) fn all(units: &[Unit<'_>], request: &Compress, repetitions: &mut usize) -> Vec<f64> {
    let mut scores = relevance(units, &request.query);
    for (index, (score, unit)) in scores.iter_mut().zip(units).enumerate() {
        let is_match = *score > 0.0;
        *score += if index == 0 {
            FIRST
        } else if index + 1 == units.len() {
            LAST
        } else {
            0.0
        };
        let boosts = request.boost_reasoning != Some(false);
        let factors = [
            (boosts && REASONING.any(unit.tokens), REASON),
            (boosts && SIGNALS.starts_at(unit.tokens, 0), SIGNAL),
            (unit.text.len() < SHORT_CHARS && !is_match, SHORT),
        ];
        // A floor, so that the factors also rank sentences that share no word with the query.
        *score = factors.iter().filter(|(applies, _)| *applies).fold(*score + 0.1, |score, (_, factor)| score * factor);
    }
    if request.use_ncd != Some(false) && !request.query.trim().is_empty() {
        let mut likeness = likeness(&request.query);
        for index in super::select::ranked(&scores).into_iter().take(DEFLATED) {
            scores[index] += LIKENESS * likeness(&units[index].text);
        }
    }
    let (mut before, mut texts) = (FxHashSet::default(), FxHashSet::default());
    for (index, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.text.is_empty()) {
        let own: FxHashSet<&str> = words(unit.tokens).collect();
        let shared = own.intersection(&before).count();
        let is_repeat = shared as f64 > REPEAT_FROM * (own.len() + before.len() - shared) as f64;
        if !texts.insert(unit.text.as_ref()) || is_repeat {
            (scores[index], *repetitions) = (scores[index] * REPEAT, *repetitions + 1);
        }
        if units.get(index + 1).is_some_and(|next| Link::of(next, request).is_some()) {
            scores[index] *= LEANED_ON;
        }
        before = own;
    }
    scores
}
