//! Reads what a study asked for out of a model's text. What is not there is `None`, never a default.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i-u){source}")).expect("the pattern is a constant")
}

/// The first JSON object of the wanted shape, whether bare, fenced or among words.
pub fn json<T: DeserializeOwned>(text: &str) -> Option<T> {
    const TRIES: usize = 8;
    let parse = |(at, _)| serde_json::Deserializer::from_str(&text[at..]).into_iter::<serde_json::Value>().next()?.ok();
    let opens_line = |(at, _): &(usize, &str)| text.find('{') == Some(*at) || text[..*at].ends_with('\n');
    text.match_indices('{')
        .filter(opens_line)
        .take(TRIES)
        .filter_map(parse)
        .find_map(|value| serde_json::from_value(value).ok())
}

/// The last stated confidence, from 0 to 1.
pub fn confidence(text: &str) -> Option<f64> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"confidence(?: level| score)?(?: \([0-9a-z -]*\))?(?: is| of)?[\s:=*_]*(\d*\.?\d+)\s*(%|/\s*100\b|/\s*10\b)?",
        )
    });
    let found = STATED.captures_iter(text).last()?;
    let value: f64 = found[1].parse().ok()?;
    let scale = match found.get(2).map(|unit| unit.as_str()) {
        Some(unit) if unit.ends_with("10") => 10.0,
        None if value <= 1.0 && found[1].contains('.') => 1.0,
        _ => 100.0,
    };
    Some(value / scale).filter(|share| *share <= 1.0)
}

/// The number after the last "Answer:", or else the last number in the text.
pub fn final_number(text: &str) -> Option<f64> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"answer(?: is|[*_]*:)"));
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\B-)?\$?\d+(?:,\d{3})*(?:\.\d+)?"));
    let line = MARK.find_iter(text).last().and_then(|mark| text[mark.end()..].trim_start().lines().next());
    // "Answer: 12 × 3 = 36" ends with its answer.
    let marked = line.and_then(|line| NUMBER.find(line.rsplit('=').next()?));
    marked.or_else(|| NUMBER.find_iter(text).last())?.as_str().replace([',', '$'], "").parse().ok()
}

/// Whether the last verdict calls the scenario coherent.
pub fn accepts(text: &str) -> Option<bool> {
    static VERDICT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"verdict[\s:*_]*(?:is |it is |the scenario is )?(not |in)?coherent\b( or\b)?"));
    let found = VERDICT.captures_iter(text).filter(|found| found.get(2).is_none()).last()?;
    Some(found.get(1).is_none())
}

fn words(text: &str) -> Vec<String> {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '\'';
    text.to_lowercase()
        .replace('’', "'")
        .split(|letter| !is_part(letter))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether a clause of `text` has the words of `phrase`, with no negation just before them.
pub fn asserts(text: &str, phrase: &str) -> bool {
    const REACH: usize = 3;
    let phrase = words(phrase);
    let denies =
        |word: &String| matches!(word.as_str(), "no" | "not" | "never" | "without" | "nor") || word.ends_with("n't");
    !phrase.is_empty()
        && text.split(['.', ',', ';', ':', '!', '?', '\n']).map(words).any(|clause| {
            let mut starts = clause.windows(phrase.len()).enumerate().filter(|(_, window)| *window == phrase);
            starts.any(|(at, _)| !clause[at.saturating_sub(REACH)..at].iter().any(denies))
        })
}
