//! A text, read once.

use std::ops::Range;

use super::lexer::Lexer;
use super::markdown::{self, Role};
use super::{Gap, Phrases, Token, Tokens, Zone};

static ABBREVIATIONS: Phrases = Phrases::new(
    "mr|mrs|ms|dr|prof|st|jr|sr|vs|e.g|i.e|cf|fig|figs|eq|approx|ca|inc|ltd|al|vol|ref|refs|dept|est|conf|prob|u.s|u.k,
     jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec|mon|tue|tues|wed|thu|thur|thurs|fri",
);

/// Words after which a line break is only a wrap.
static UNFINISHED: Phrases =
    Phrases::new("a|an|the|of|to|in|on|at|by|for|with|from|and|or|but|is|are|was|were|that|than|as|not|about|per");

pub(crate) struct Document<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    blocks: Vec<(Role, Range<usize>)>,
    /// The block and the tokens of each sentence outside code blocks.
    sentences: Vec<(usize, Range<usize>)>,
}

/// A sentence, or a heading, list item or cell that is shorter than one.
#[derive(Clone, Copy)]
pub(crate) struct Sentence<'d> {
    pub tokens: &'d [Token<'d>],
    pub role: Role,
}

impl Sentence<'_> {
    pub fn is_question(&self) -> bool {
        self.tokens.before(self.tokens.len(), 2).has("?")
    }
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Self {
        let outline = markdown::outline(source);
        let mut lexer = Lexer::new(source, outline.marks);
        let mut blocks = Vec::with_capacity(outline.blocks.len());
        let mut sentences = Vec::new();
        for (role, range) in outline.blocks {
            let first = lexer.tokens.len();
            lexer.read(range, role == Role::Code);
            let tokens = &lexer.tokens[first..];
            let mut start = 0;
            for end in 1..=tokens.len() {
                if role != Role::Code && (end == tokens.len() || starts_sentence(tokens, end)) {
                    sentences.push((blocks.len(), first + start..first + end));
                    start = end;
                }
            }
            blocks.push((role, first..lexer.tokens.len()));
        }
        Self { source, tokens: lexer.tokens, blocks, sentences }
    }

    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = Sentence<'_>> + Clone {
        self.sentences
            .iter()
            .map(|(block, range)| Sentence { tokens: &self.tokens[range.clone()], role: self.blocks[*block].0 })
    }

    /// Each block outside code, in order.
    pub fn blocks(&self) -> impl Iterator<Item = (Role, &[Token<'a>])> {
        self.blocks
            .iter()
            .filter(|(role, _)| *role != Role::Code)
            .map(|(role, range)| (*role, &self.tokens[range.clone()]))
    }

    /// The tokens of each code block, without its fence.
    pub fn code_blocks(&self) -> impl Iterator<Item = &[Token<'a>]> {
        let blocks = self.blocks.iter().filter(|(role, range)| *role == Role::Code && !range.is_empty());
        blocks.map(|(_, range)| &self.tokens[range.clone()])
    }

    /// The source that `tokens` were read from.
    pub fn written(&self, tokens: &[Token<'_>]) -> &'a str {
        self.source.get(tokens.span()).unwrap_or_default()
    }
}

fn starts_sentence(tokens: &[Token<'_>], at: usize) -> bool {
    let (last, next) = (&tokens[at - 1], &tokens[at]);
    if last.is("。|！|？") {
        return true;
    }
    if next.is_glued() || (last.zone != Zone::Prose && next.zone == last.zone) {
        return false;
    }
    let is_lower = next.raw.starts_with(char::is_lowercase);
    let stop = at - 1 - usize::from(at > 1 && !last.is_word() && last.is("\"|'|)|]"));
    let before = stop.checked_sub(1).map(|word| &tokens[word]);
    let has_stopped = match tokens[stop].text() {
        "." => !before.is_some_and(|word| {
            // "5 ms." ends a sentence where "Ms. Lee" does not.
            let is_unit = stop > 1 && tokens[stop - 2].is_number() && word.is("ms|st");
            (ABBREVIATIONS.has(word) && !is_unit && next.gap != Gap::Line)
                || (is_lower
                    && ((word.raw.len() == 1 && word.is_word()) || word.is("etc|a.m|p.m|lbs|lb|oz|ft|min|hr|hrs|sq")))
                || (word.is("no") && next.is_number())
        }),
        "!" => !(before.is_some_and(Token::is_number) && (is_lower || !next.is_wordlike())),
        "?" => true,
        _ => false,
    };
    let is_wrapped = is_lower || last.is(",") || (last.is(":") && next.is_number()) || UNFINISHED.has(last);
    has_stopped || (next.gap == Gap::Line && !is_wrapped)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(text: &str) -> Vec<&str> {
        let document = Document::parse(text);
        document.sentences().map(|sentence| document.written(sentence.tokens)).collect()
    }

    #[test]
    fn abbreviations_and_wrapped_lines_end_nothing() {
        assert_eq!(
            sentences("Dr. Lee measured\nthe lag at 5 ms. It fell."),
            ["Dr. Lee measured\nthe lag at 5 ms.", "It fell."]
        );
    }

    #[test]
    fn items_and_headings_are_units_and_code_is_not() {
        assert_eq!(sentences("# Plan\n\n1. Dump\n2. Load\n\n```\nrm it. now\n```"), ["Plan", "Dump", "Load"]);
    }

    #[test]
    fn markup_is_hidden_but_products_are_not() {
        let document = Document::parse("> *very* [sure](http://a.b)\n> of 2*3*4");
        let texts: Vec<&str> = document.tokens.iter().map(Token::text).collect();
        assert_eq!(texts, ["very", "sure", "of", "2", "*", "3", "*", "4"]);
    }
}
