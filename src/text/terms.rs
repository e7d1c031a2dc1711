//! The words that carry a text's meaning, reduced to their stems.

use rust_stemmers::{Algorithm, Stemmer};

use super::{Kind, Phrases, Token};

static STOP_WORDS: Phrases = Phrases::new(
    "a|an|the|this|that|these|those|each|every|any|some|all|both|such|other|another|same|own|no|not|nor,
     i|me|my|we|us|our|you|your|he|him|his|she|her|it|its|they|them|their|there|here|itself,
     i'm|i'll|i've|we're|we'll|we've|you're|you'll|it's|that's|there's|they're|don't|doesn't|isn't|won't|can't|let's,
     who|whom|whose|which|what|when|where|why|how|whether|if|then|than|so|as|and|or|but|because|while,
     of|to|in|on|at|by|for|with|from|into|onto|over|under|about|after|before|between|through|during|per|via|up|out|off,
     am|is|are|was|were|be|been|being|do|does|did|has|have|had|having,
     will|would|shall|should|can|could|may|might|must|also|just|very|too|only|more|most|still|again|now",
);

pub(crate) fn is_stop_word(token: &Token<'_>) -> bool {
    STOP_WORDS.has(token)
}

/// The stem of a lower-case word.
pub(crate) fn stem(word: &str) -> String {
    /// The stemmer's time grows faster than a word's length, and no real word is this long.
    const LONGEST: usize = 40;
    if word.len() > LONGEST { word.to_owned() } else { Stemmer::create(Algorithm::English).stem(word).into_owned() }
}

/// The words and numbers of `tokens`.
pub(crate) fn words<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = &'t str> + Clone {
    tokens.iter().filter(|token| token.is_wordlike()).map(Token::text)
}

/// The stems of the words that are not stop words, and the numbers.
pub(crate) fn terms(tokens: &[Token<'_>]) -> impl Iterator<Item = String> {
    tokens.iter().filter(|token| token.is_wordlike() && !is_stop_word(token)).map(|token| stem(token.text()))
}

/// The stems of a word's parts, so that `seat_count` and `seatCount` both give "seat" and "count".
pub(crate) fn name_parts(token: &Token<'_>) -> Vec<String> {
    let is_simple = token.raw.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    if is_simple || token.kind != Kind::Word {
        return vec![stem(token.text())];
    }
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in token.raw.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push('_');
        }
        after_lower = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    spaced.replace('’', "'").split(['_', '.']).filter(|part| !part.is_empty()).map(stem).collect()
}

/// Whether a word is a name from code: `pool_size`, `maxRetries`, `E1040`, `job.conf`.
pub(crate) fn is_identifier(token: &Token<'_>) -> bool {
    let bytes = token.raw.as_bytes();
    let is_camel = bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_dotted = token.raw.split_once('.').is_some_and(|(head, tail)| head.len() > 1 && tail.len() > 1);
    token.is_word() && (is_camel || is_dotted || bytes.iter().any(|byte| *byte == b'_' || byte.is_ascii_digit()))
}

pub(crate) const CHARS_PER_TOKEN: usize = 4;

/// A text's size in a model's tokens.
pub(crate) fn tokens_in(text: &str) -> usize {
    text.chars().count().div_ceil(CHARS_PER_TOKEN)
}
