//! What the prose beside a table or list says about its figures.

use super::grid::Grid;
use crate::expr::amount::Amount;
use crate::expr::value::Value;
use crate::expr::wording::{closes_gap, figures};
use crate::text::{Document, Phrases, Token, Tokens, is_stop_word};

/// A list that is introduced so does not hold everything.
static SELECTION: Phrases = Phrases::new(
    "main|biggest|largest|top|major|some|notabl*|highlight+|among|selected|partial|excerpt, such as, a few, most expensive|popular",
);

static ADDITIONS: Phrases =
    Phrases::new("add*|also|already|another|extra+|more|new|still|further|remaining|other|too|upgrade+|plus");

/// The text just before and just after a grid.
pub(super) struct Notes<'d> {
    before: &'d [Token<'d>],
    after: &'d [Token<'d>],
    /// A longer stretch that ends with `before`.
    earlier: &'d [Token<'d>],
}

impl<'d> Notes<'d> {
    pub fn of(document: &'d Document<'_>, grid: &Grid<'_>) -> Self {
        const REACH: usize = 30;
        let tokens = document.tokens.as_slice();
        let index = |byte: usize| tokens.partition_point(|token| token.span().start < byte);
        let first = (0..grid.rows.len()).map(|row| grid.span(row)).find(|span| !span.is_empty()).unwrap_or_default();
        let last = grid.rows.len().checked_sub(1).map(|row| grid.span(row)).unwrap_or_default();
        let earlier = tokens.before(index(first.start), 16 * REACH);
        Self { earlier, before: earlier.before(earlier.len(), REACH), after: tokens.after(index(last.end), REACH) }
    }

    pub fn mention(&self, remarks: &Phrases) -> bool {
        remarks.any(self.before) || remarks.any(self.after)
    }

    /// Whether the rows are introduced as a few of many.
    pub fn select(&self) -> bool {
        let lead = &self.before[..self.before.len().saturating_sub(1)];
        lead.rsplit(|token| token.is(".|!|?")).next().is_some_and(|sentence| SELECTION.any(sentence))
    }

    /// Whether the text after the grid gives a count: "That's for two adults."
    pub fn count(&self) -> bool {
        figures(self.after).iter().any(Amount::is_count)
    }

    /// Whether the rows may be added to a sum from before.
    pub fn continue_a_sum(&self) -> bool {
        self.earlier.iter().any(Token::is_number) || self.mention(&ADDITIONS)
    }

    /// Whether the text after the grid takes up the row with this `label`, and so may give it terms of its own.
    pub fn discuss(&self, label: &[Token<'_>]) -> bool {
        let is_name = |word: &&Token<'_>| word.is_word() && word.text().len() > 2 && !is_stop_word(word);
        label.iter().take(8).filter(is_name).any(|name| self.after.iter().any(|word| word.text() == name.text()))
    }

    /// Whether a figure in the text turns one of the `readings` into `claim`.
    pub fn explain(&self, claim: &Amount, readings: &[Value]) -> bool {
        [self.before, self.after].into_iter().flat_map(figures).any(|other| closes_gap(&other, claim, readings))
    }
}
