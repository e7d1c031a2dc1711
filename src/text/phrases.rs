//! Lists of words and phrases, matched against whole tokens.
//!
//! Phrases are separated by commas, and a phrase is a row of slots separated by spaces:
//!
//! | Slot | Matches |
//! |---|---|
//! | `lock` | that word, in any letter case |
//! | `lock+` | it or a regular inflection: locks, locked, locking |
//! | `idempot*` | any word that starts so |
//! | `row\|table` | either |
//! | `?the` | that word or nothing (not in the first slot) |
//! | `#` | any number |
//! | `_` | any word or number (not in the first slot) |
//!
//! A hyphen may join two slots, so `two phase` also matches "two-phase".

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Token, Tokens};

#[derive(Clone, Copy)]
enum Word {
    Exact(&'static str),
    Inflected(&'static str),
    Prefix(&'static str),
    Number,
    Any,
}

struct Slot {
    words: Vec<Word>,
    is_optional: bool,
}

#[derive(Default)]
struct Index {
    /// The first word of each phrase and its other slots, by that word's first two bytes.
    starts: FxHashMap<[u8; 2], Vec<(Word, usize)>>,
    tails: Vec<Vec<Slot>>,
}

/// Building the index takes microseconds and happens on first use, so start-up pays nothing.
pub(crate) struct Phrases {
    source: &'static str,
    index: OnceLock<Index>,
}

const NUMBER_KEY: [u8; 2] = [0, 0];

fn key(text: &str) -> [u8; 2] {
    let mut bytes = text.bytes();
    [bytes.next().unwrap_or(1), bytes.next().unwrap_or(0)]
}

/// Whether `form` is `base` or one of its regular inflections.
fn inflects(base: &str, form: &str) -> bool {
    let Some((root, last)) = base.split_at_checked(base.len().saturating_sub(1)) else { return form == base };
    let Some(ending) = form.strip_prefix(root) else { return false };
    match ending.strip_prefix(last) {
        Some("" | "s" | "ed" | "ing") => true,
        Some("es") => matches!(last, "s" | "x" | "h" | "z" | "o"),
        Some("d") => last == "e",
        Some(doubled) => matches!(doubled.strip_prefix(last), Some("ed" | "ing")),
        None => matches!((last, ending), ("e", "ing") | ("y", "ies" | "ied")),
    }
}

impl Word {
    fn parse(text: &'static str) -> Self {
        match (text, text.strip_suffix('+'), text.strip_suffix('*')) {
            ("#", ..) => Self::Number,
            ("_", ..) => Self::Any,
            (_, Some(base), _) if !base.is_empty() => Self::Inflected(base),
            (.., Some(start)) if !start.is_empty() => Self::Prefix(start),
            _ => Self::Exact(text),
        }
    }

    fn matches(self, token: &Token<'_>) -> bool {
        match self {
            Self::Exact(word) => token.text() == word,
            Self::Inflected(base) => inflects(base, token.text()),
            Self::Prefix(start) => token.text().starts_with(start),
            Self::Number => token.is_number(),
            Self::Any => token.is_wordlike(),
        }
    }
}

impl Index {
    fn build(source: &'static str) -> Self {
        let slot = |text: &'static str| {
            let optional = text.strip_prefix('?').filter(|rest| !rest.is_empty());
            Slot {
                words: optional.unwrap_or(text).split('|').map(Word::parse).collect(),
                is_optional: optional.is_some(),
            }
        };
        let mut index = Self::default();
        for phrase in source.split(',') {
            let mut slots = phrase.split_ascii_whitespace().map(slot);
            for word in slots.next().map(|first| first.words).unwrap_or_default() {
                let key = match word {
                    Word::Exact(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => NUMBER_KEY,
                    Word::Exact(text) | Word::Inflected(text) | Word::Prefix(text) => key(text),
                    Word::Number | Word::Any => NUMBER_KEY,
                };
                index.starts.entry(key).or_default().push((word, index.tails.len()));
            }
            index.tails.push(slots.collect());
        }
        index
    }
}

/// Where `slots` end when they match from `at`.
fn follow(slots: &[Slot], tokens: &[Token<'_>], at: usize) -> Option<usize> {
    let Some((slot, rest)) = slots.split_first() else { return Some(at) };
    let fits = |at: &usize| tokens.get(*at).is_some_and(|token| slot.words.iter().any(|word| word.matches(token)));
    let next = Some(at).filter(fits).or_else(|| Some(at + 1).filter(|next| tokens.is_glued_at(at, "-") && fits(next)));
    next.and_then(|next| follow(rest, tokens, next + 1))
        .or_else(|| slot.is_optional.then(|| follow(rest, tokens, at))?)
}

impl Phrases {
    pub const fn new(source: &'static str) -> Self {
        Self { source, index: OnceLock::new() }
    }

    /// The end of the longest phrase that starts at `start`.
    pub fn at(&self, tokens: &[Token<'_>], start: usize) -> Option<usize> {
        let index = self.index.get_or_init(|| Index::build(self.source));
        let token = tokens.get(start)?;
        let starts = index.starts.get(&if token.is_number() { NUMBER_KEY } else { key(token.text()) })?;
        let fitting = starts.iter().filter(|(word, _)| word.matches(token));
        fitting.filter_map(|(_, tail)| follow(&index.tails[*tail], tokens, start + 1)).max()
    }

    pub fn starts_at(&self, tokens: &[Token<'_>], start: usize) -> bool {
        self.at(tokens, start).is_some()
    }

    /// Whether this token is a phrase by itself.
    pub fn has(&self, token: &Token<'_>) -> bool {
        self.starts_at(std::slice::from_ref(token), 0)
    }

    /// The start of the longest phrase that ends just before `end`.
    pub fn ending_at(&self, tokens: &[Token<'_>], end: usize) -> Option<usize> {
        const LONGEST: usize = 8;
        let head = tokens.get(..end)?;
        (end.saturating_sub(LONGEST)..end).find(|&start| self.at(head, start) == Some(end))
    }

    /// Every phrase in `tokens`, left to right and without overlap.
    pub fn find_all(&self, tokens: &[Token<'_>]) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = (from..tokens.len()).find_map(|start| Some(start..self.at(tokens, start)?))?;
            from = found.end;
            Some(found)
        })
    }

    pub fn find(&self, tokens: &[Token<'_>]) -> Option<Range<usize>> {
        self.find_all(tokens).next()
    }

    pub fn any(&self, tokens: &[Token<'_>]) -> bool {
        self.find(tokens).is_some()
    }

    /// Whether a phrase occurs that its clause does not negate.
    pub fn affirmed(&self, tokens: &[Token<'_>]) -> bool {
        self.find_all(tokens).any(|found| !super::is_negated(tokens, found.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokenize;

    #[test]
    fn whole_words_in_any_inflection() {
        static LIST: Phrases = Phrases::new("lock+|retry+|commit+|save+, two phase ?_ commit");
        for text in ["Locked", "retries", "committing", "saving", "a two-phase commit"] {
            assert!(LIST.any(&tokenize(text)), "{text}");
        }
        for text in ["clock", "locker", "savvy", "two phase"] {
            assert!(!LIST.any(&tokenize(text)), "{text}");
        }
    }
}
