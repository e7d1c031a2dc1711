//! Cuts a text into what is kept or dropped whole: sentences, list items, table rows and code blocks.

use std::borrow::Cow;

use crate::text::{Document, Role, Token, Tokens};

pub(super) struct Unit<'d> {
    /// With its markup. Empty if it was all filler.
    pub text: Cow<'d, str>,
    /// Where `text` starts in the source.
    pub start: usize,
    pub tokens: &'d [Token<'d>],
    /// What parts it from the next: a space, a line break or a blank line.
    pub gap: &'static str,
    pub is_code: bool,
    pub fillers: usize,
}

pub(super) fn of<'d>(document: &'d Document<'d>) -> Vec<Unit<'d>> {
    let (source, tokens) = (document.source, document.tokens.as_slice());
    let sentences = document.sentences().filter(|sentence| !matches!(sentence.role, Role::Cell { column: 1.., .. }));
    let mut firsts: Vec<(usize, bool)> = sentences.map(|sentence| (sentence.tokens.span().start, false)).collect();
    firsts.extend(document.code_blocks().map(|block| (block.span().start, true)));
    firsts.sort_unstable();
    // A unit begins with the markup before its first word, and a code block with its fence.
    let cut = |&(first, is_code): &(usize, bool)| {
        let index = tokens.partition_point(|token| token.span().start < first);
        let from = index.checked_sub(1).map_or(0, |last| tokens[last].span().end).min(first);
        let between = &source[from..first];
        let fence = between.rfind("```").or(between.rfind("~~~")).filter(|_| is_code);
        let lead = &between[..fence.unwrap_or(between.len())];
        let start = lead.rfind('\n').or(lead.rfind([' ', '\t'])).map_or(lead.len(), |at| at + 1);
        (if index == 0 { 0 } else { from + start }, index, is_code)
    };
    let mut cuts: Vec<(usize, usize, bool)> = firsts.iter().map(cut).collect();
    if cuts.is_empty() && !source.trim().is_empty() {
        cuts.push((0, 0, false));
    }
    let ends = cuts.iter().skip(1).map(|(start, index, _)| (*start, *index)).chain([(source.len(), tokens.len())]);
    let unit = |(&(start, first, is_code), (end, last)): (&(usize, usize, bool), (usize, usize))| {
        let whole = &source[start..end];
        let text = whole.trim_end();
        let gap = ["", " ", "\n", "\n\n"]
            [usize::from(text.len() < whole.len()) + whole[text.len()..].matches('\n').count().min(2)];
        Unit { text: text.into(), start, tokens: &tokens[first..last], gap, is_code, fillers: 0 }
    };
    cuts.iter().zip(ends).map(unit).collect()
}
