//! How varied a text's words are.

use std::collections::HashMap;

use crate::text::{Document, Role, words};

/// Below these shares of distinct trigrams, a text is repetitive, and then a loop.
const REPETITIVE: f64 = 0.5;
const LOOPING: f64 = 0.3;
const WORDS_TO_LOOP: usize = 20;

pub(super) struct Wording {
    pub words: usize,
    pub distinct: usize,
    pub substance: f64,
    pub is_loop: bool,
}

pub(super) fn measure(document: &Document<'_>) -> Wording {
    let mut numbers: HashMap<&str, u32> = HashMap::with_capacity(document.tokens.len().min(1024));
    let mut counts: Vec<f64> = Vec::new();
    for word in words(&document.tokens) {
        let number = *numbers.entry(word).or_insert(counts.len() as u32) as usize;
        counts.resize(counts.len().max(number + 1), 0.0);
        counts[number] += 1.0;
    }
    let total: f64 = counts.iter().sum();
    let entropy: f64 = counts.iter().map(|count| count / total * (total / count).log2()).sum();
    let evenness = if counts.len() < 2 { 0.0 } else { (entropy / (counts.len() as f64).log2()).min(1.0) };

    // Tables and code repeat themselves by nature.
    let prose = document.sentences().filter(|sentence| !matches!(sentence.role, Role::Cell { .. }));
    let sequence: Vec<u32> =
        prose.flat_map(|sentence| words(sentence.tokens)).filter_map(|word| numbers.get(word).copied()).collect();
    let mut trigrams: Vec<u128> =
        sequence.windows(3).map(|three| three.iter().fold(0, |key, word| key << 32 | u128::from(*word))).collect();
    let all = trigrams.len();
    trigrams.sort_unstable();
    trigrams.dedup();
    let variety = if all == 0 { 1.0 } else { trigrams.len() as f64 / all as f64 };
    Wording {
        words: total as usize,
        distinct: counts.len(),
        substance: if variety < REPETITIVE { evenness * variety } else { evenness },
        is_loop: sequence.len() >= WORDS_TO_LOOP && variety < LOOPING,
    }
}
