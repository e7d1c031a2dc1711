//! Tokens as the symbols of a formula. The words that label a figure are folded into it.

mod figures;
mod reader;

use std::ops::Range;

use super::amount::Amount;
use super::function::Function;
use crate::text::Token;
pub(super) use reader::superscript;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Approximate,
    /// "is", "gives" or an arrow, which often mean something else.
    Loose,
    Less,
    Greater,
}

#[derive(Debug, Clone)]
pub(super) enum Symbol {
    Figure(Box<Amount>),
    Name(String),
    Operator(Operator),
    /// A power written as a superscript or a word.
    Exponent(i64),
    Open(char),
    Close,
    Factorial,
    Percent,
    Fraction,
    Choose,
    Root(i64),
    Function(Function),
    Pi,
    Relation(Relation),
    /// Notation that we cannot compute. It spoils the side that holds it.
    Unknown,
    /// Prose or punctuation, which ends a formula.
    Break,
}

#[derive(Debug, Clone)]
pub(super) struct Placed {
    pub kind: Symbol,
    /// With the words of its label.
    pub tokens: Range<usize>,
    /// It might mean something else, so a calculation that holds it can pass but not fail.
    pub is_doubtful: bool,
    /// No space stands on either side of it.
    pub is_tight: bool,
}

struct Reader<'s, 'a> {
    tokens: &'s [Token<'a>],
    symbols: Vec<Placed>,
    /// The text is a formula by itself, so that any word in it is a name.
    is_formula: bool,
}

pub(super) fn read(tokens: &[Token<'_>]) -> Vec<Placed> {
    Reader { tokens, symbols: Vec::new(), is_formula: false }.run()
}

pub(super) fn read_formula(tokens: &[Token<'_>]) -> Vec<Placed> {
    Reader { tokens, symbols: Vec::new(), is_formula: true }.run()
}

impl Symbol {
    pub fn ends_operand(&self) -> bool {
        matches!(
            self,
            Self::Figure(_)
                | Self::Name(_)
                | Self::Close
                | Self::Factorial
                | Self::Percent
                | Self::Exponent(_)
                | Self::Pi
        )
    }
}
