//! Words that can go without any loss of meaning.

use super::units::Unit;
use crate::text::{Phrases, Tokens, Zone};

static ANYWHERE: Phrases = Phrases::new(
    "basically|essentially|um|uh|umm|hmm|hmmm|erm, to be honest, at the end of the day, as a matter of fact, needless to say",
);
/// These are filler only at the start of a sentence.
static OPENERS: Phrases = Phrases::new(
    "it is|was worth noting|mentioning that, it's worth noting|mentioning that, it should be noted that, it is important to note that, please note that",
);
/// And these only before a comma.
static ASIDES: Phrases = Phrases::new(
    "well|okay|ok|alright|anyway|actually|honestly|frankly|obviously|right, you know, i mean, of course, as you know, as you can see",
);
static WHOLE_SENTENCES: Phrases = Phrases::new(
    "let me think|see ?about ?this|that|it ?for ?a ?moment|second|carefully, let's see, great|good|interesting question, that's a great|good question, that is a great|good question,
     ok|okay|alright|well|sure|right|anyway, i hope this|that helps, hope this|that helps, moving on, bear with me",
);

/// Cuts the fillers out of its text, and counts them.
pub(super) fn remove(unit: &mut Unit<'_>) {
    let tokens = unit.tokens;
    let mut cuts = Vec::new();
    let mut at = 0;
    while at < tokens.len() && !unit.is_code {
        let is_first = cuts.last().map_or(at == 0, |(first, end)| *first == 0 && *end == at);
        let aside = ASIDES.at(tokens, at).filter(|end| {
            tokens.is_at(*end, ",") && (is_first || tokens.is_before(at, ",") && !tokens[at].is("right|well|ok|okay"))
        });
        let whole = WHOLE_SENTENCES
            .at(tokens, at)
            .filter(|end| is_first && tokens[*end..].iter().all(|token| !token.is_wordlike()))
            .map(|_| tokens.len());
        let found = whole
            .or(aside)
            .or(OPENERS.at(tokens, at).filter(|_| is_first))
            .or(ANYWHERE.at(tokens, at).filter(|_| !tokens.is_before(at, "\"|'|-") && tokens[at].raw != "UM"));
        let Some(end) = found.filter(|_| tokens[at].zone == Zone::Prose) else {
            at += 1;
            continue;
        };
        let end = end + usize::from(tokens.is_at(end, ","));
        match cuts.last_mut() {
            Some((_, last)) if *last == at => *last = end,
            _ => cuts.push((at, end)),
        }
        (unit.fillers, at) = (unit.fillers + 1, end);
    }
    if cuts.is_empty() {
        return;
    }
    let is_all_filler = cuts[0].0 == 0 && tokens[cuts[0].1..].iter().all(|token| !token.is_wordlike());
    let (mut text, mut done) = (String::new(), 0);
    for (first, end) in cuts.into_iter().filter(|_| !is_all_filler) {
        // An aside takes both of its commas with it.
        let is_inside = first > 0 && tokens[first - 1].is(",") && tokens[end - 1].is(",");
        let span = tokens[first - usize::from(is_inside)..end].span();
        let (start, stop) = ((span.start - unit.start).max(done), span.end - unit.start);
        let before = &unit.text[done..start];
        text += if first == 0 { before } else { before.trim_end() };
        done = stop;
        if first == 0 {
            let rest = unit.text[stop..].trim_start();
            let initial =
                rest.chars().next().filter(|_| tokens.get(end).is_some_and(|next| !crate::text::is_identifier(next)));
            text.extend(initial.into_iter().flat_map(char::to_uppercase));
            done = unit.text.len() - rest.len() + initial.map_or(0, char::len_utf8);
        }
    }
    unit.text = if is_all_filler { String::new() } else { text + &unit.text[done..] }.into();
}
