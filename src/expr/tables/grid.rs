//! A table as rows of cells, each with the amount that it holds.

use std::ops::Range;

use crate::expr::amount::{APPROXIMATELY, Amount};
use crate::expr::value::Value;
use crate::text::{Document, Role, Token, Tokens};

#[derive(Default)]
pub(crate) struct Cell<'d> {
    pub tokens: &'d [Token<'d>],
    /// The cell's one figure. A range or a sentence has none.
    pub amount: Option<Amount>,
    /// What the figure should be, once it has been found wrong.
    pub(super) corrected: Option<Value>,
}

/// Row 0 is the header.
#[derive(Default)]
pub(crate) struct Grid<'d> {
    pub rows: Vec<Vec<Cell<'d>>>,
}

impl<'d> Cell<'d> {
    pub(super) fn new(tokens: &'d [Token<'d>]) -> Self {
        let is_bracketed = tokens.is_at(0, "(") && tokens.is_before(tokens.len(), ")");
        let start = APPROXIMATELY.at(tokens, 0).unwrap_or(usize::from(is_bracketed || tokens.is_at(0, "▲|▼|↑|↓")));
        let is_alone = |amount: &Amount| {
            let rest = &tokens[amount.tokens.end..];
            let label = rest.split(|token| token.is("(")).next().unwrap_or_default();
            label.len() <= 3
                && label.iter().all(|token| token.is_word() && !token.is("to|or") || token.is(")|*|×|/|✓|°"))
        };
        let mut amount =
            Amount::at(tokens, start).filter(|amount| is_alone(amount) && !tokens[amount.tokens.start].is_word());
        if let Some(amount) = amount.as_mut().filter(|_| is_bracketed || tokens.is_at(0, "▼|↓")) {
            amount.number = -crate::math::ExactExt::magnitude(&amount.number);
        }
        Self { tokens, amount, corrected: None }
    }

    /// Empty, or a dash or "free" that counts as nothing.
    pub(super) fn is_blank(&self) -> bool {
        self.amount.is_none() && self.tokens.iter().all(|token| token.is("-|–|—|free|included|none|n|/|a"))
    }
}

impl<'d> Grid<'d> {
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    pub fn tokens(&self, row: usize, column: usize) -> &'d [Token<'d>] {
        self.rows[row].get(column).map_or(&[], |cell| cell.tokens)
    }

    pub fn amount(&self, row: usize, column: usize) -> Option<&Amount> {
        self.rows.get(row)?.get(column)?.amount.as_ref()
    }

    /// The first cell of a row that has words and no figure.
    pub(super) fn label(&self, row: usize) -> &'d [Token<'d>] {
        self.rows[row]
            .iter()
            .find(|cell| cell.amount.is_none() && !cell.tokens.is_empty())
            .map_or(&[], |cell| cell.tokens)
    }

    pub(super) fn span(&self, row: usize) -> Range<usize> {
        let mut spans = self.rows[row].iter().filter(|cell| !cell.tokens.is_empty()).map(|cell| cell.tokens.span());
        let first = spans.next().unwrap_or_default();
        spans.fold(first, |all, span| all.start.min(span.start)..all.end.max(span.end))
    }
}

pub(crate) fn grids<'d>(document: &'d Document<'_>) -> impl Iterator<Item = Grid<'d>> {
    let mut cells = document
        .blocks()
        .filter_map(
            |(role, tokens)| if let Role::Cell { row, column } = role { Some((row, column, tokens)) } else { None },
        )
        .peekable();
    std::iter::from_fn(move || {
        let mut grid = Grid::default();
        while let Some((_, column, tokens)) =
            cells.next_if(|(row, column, _)| grid.rows.is_empty() || (*row, *column) != (0, 0))
        {
            if column == 0 {
                grid.rows.push(Vec::new());
            }
            grid.rows.last_mut()?.push(Cell::new(tokens));
        }
        Some(grid).filter(|grid| !grid.rows.is_empty())
    })
}
