//! How many things a text pins down: quantities, dates, times, versions, paths and identifiers.

use std::collections::HashSet;

use super::substance::Wording;
use crate::text::{Document, Kind, Phrases, Token, Tokens, Zone, is_identifier, is_stop_word, number_at};

static NUMBERED: Phrases =
    Phrases::new("step|option|item|point|phase|part|section|tip|reason|rule|stage|chapter|figure|table");
static MONTHS: Phrases = Phrases::new(
    "january|february|march|april|may|june|july|august|september|october|november|december|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec",
);
static WEEKDAYS: Phrases = Phrases::new("monday|tuesday|wednesday|thursday|friday|saturday|sunday");

/// Where a run of tokens with no space between them ends, less its closing punctuation.
fn run_end(tokens: &[Token<'_>], start: usize) -> usize {
    let joins = |token: &Token<'_>| {
        token.is_glued() && (token.is_wordlike() || token.is("/|-|:|.|%|\\|_") || token.kind == Kind::Command)
    };
    let mut end = start + 1 + tokens[start + 1..].iter().take(32).take_while(|token| joins(token)).count();
    while end > start + 1 && tokens[end - 1].is(".|:|-") {
        end -= 1;
    }
    end
}

/// The end of the marker that starts at `start`, if one does.
fn marker_at(tokens: &[Token<'_>], start: usize) -> Option<usize> {
    let token = &tokens[start];
    let end = run_end(tokens, start);
    let run = &tokens[start..end];
    if let Some((_, after)) = number_at(tokens, start) {
        let end = end.max(after);
        let counts = tokens
            .get(end)
            .is_some_and(|next| (next.is_word() && !is_stop_word(next)) || next.is_currency() || next.is("°|×|am"));
        if token.is_word() {
            return (counts && !token.is("one")).then_some(end + 1);
        }
        if start > 0 && NUMBERED.has(&tokens[start - 1]) {
            return None;
        }
        let is_year = token.raw.len() == 4 && token.raw.starts_with(['1', '2']);
        let is_part = tokens.is_at(end, "of") && tokens.get(end + 1).is_some_and(Token::is_number);
        let is_named = start > 0
            && (MONTHS.has(&tokens[start - 1]) || tokens[start - 1].is("version|port|error|code|status|http|line|#"));
        let stands_alone = run.len() > 1 || is_year || is_part || is_named || token.text().contains('.');
        return if run.len() == 1 && counts { Some(end + 1) } else { stands_alone.then_some(end) };
    }
    if token.is_currency() {
        return tokens.get(start + 1).filter(|next| next.is_number()).map(|_| run_end(tokens, start + 1));
    }
    let is_path = run.iter().filter(|token| token.is("/") || token.kind == Kind::Command).count() >= 2;
    let is_code = token.is_word()
        && token.raw.len() > 1
        && !token.raw.contains(char::is_lowercase)
        && run.iter().any(Token::is_number);
    let is_span = token.zone == Zone::Code && token.is_word() && tokens.is_before(start, "`");
    let is_marker = token.kind == Kind::Serial
        || is_path
        || is_code
        || is_span
        || (token.is_word() && (run.iter().any(is_identifier) || WEEKDAYS.has(token)));
    is_marker.then_some(end)
}

pub(super) fn score(document: &Document<'_>, wording: &Wording) -> f64 {
    let tokens = document.tokens.as_slice();
    let mut markers = HashSet::new();
    let mut at = 0;
    while at < tokens.len() {
        let end = marker_at(tokens, at);
        markers.extend(end.map(|end| document.written(&tokens[at..end]).to_lowercase()));
        at = end.unwrap_or(at + 1);
    }
    (markers.len() as f64 / wording.words.max(1) as f64 * (wording.distinct.max(2) as f64).log2()).min(1.0)
}
