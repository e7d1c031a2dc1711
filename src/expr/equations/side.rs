//! One side of a relation.

use std::ops::Range;

use crate::expr::amount::Amount;
use crate::expr::eval::{Names, Reading, evaluate};
use crate::expr::parser::{Expr, parse};
use crate::expr::symbols::{Operator, Placed, Symbol};
use crate::expr::value::Value;
use crate::text::{Token, Tokens};

pub(super) struct Side<'s> {
    tokens: &'s [Token<'s>],
    pub symbols: &'s [Placed],
    /// The standard parse, then the one that binds fractions where that could differ.
    pub trees: Vec<Expr<'s>>,
    /// The side, if it is one figure with perhaps a sign or brackets.
    pub figure: Option<Amount>,
}

fn lone_figure(tree: &Expr<'_>) -> Option<Amount> {
    match tree {
        Expr::Figure(amount) => Some((*amount).clone()),
        Expr::Negate(inner) => lone_figure(inner).map(|amount| Amount { number: -amount.number, ..amount }),
        _ => None,
    }
}

impl<'s> Side<'s> {
    pub fn new(tokens: &'s [Token<'s>], symbols: &'s [Placed]) -> Self {
        // A trailing "x", as in "= 4x faster", is a label.
        let is_multiple = |last: &Placed| {
            tokens[last.tokens.start].is("x")
                && tokens.is_at(
                    last.tokens.end,
                    "faster|slower|speedup|more|larger|bigger|higher|cheaper|smaller|improvement|the|as",
                )
        };
        let symbols = if symbols.len() == 2 && is_multiple(&symbols[1]) { &symbols[..1] } else { symbols };
        let divides =
            symbols.len() > 3 && symbols.iter().any(|symbol| matches!(symbol.kind, Symbol::Operator(Operator::Divide)));
        let trees: Vec<Expr<'s>> = [false, true]
            .into_iter()
            .take(1 + usize::from(divides))
            .filter_map(|binds| parse(symbols, binds).ok())
            .collect();
        let mut figure = trees.first().and_then(lone_figure);
        if let Some((figure, sign)) =
            figure.as_mut().zip(symbols.iter().find(|symbol| matches!(symbol.kind, Symbol::Operator(_))))
        {
            figure.span.start = tokens[sign.tokens.start].span().start;
        }
        Self { tokens, symbols, trees, figure }
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self::new(self.tokens, &self.symbols[range])
    }

    pub fn values(&self, reading: Reading, names: &Names) -> impl Iterator<Item = Value> {
        self.trees.iter().filter_map(move |tree| evaluate(tree, reading, names).ok())
    }

    pub fn value(&self, names: &Names) -> Option<Value> {
        self.values(Reading::default(), names).next()
    }

    pub fn amounts(&self) -> impl Iterator<Item = &'s Amount> + Clone {
        self.symbols
            .iter()
            .filter_map(|symbol| if let Symbol::Figure(amount) = &symbol.kind { Some(&**amount) } else { None })
    }

    pub fn operators(&self) -> impl Iterator<Item = (Operator, &'s Placed)> + Clone {
        self.symbols.iter().filter_map(|symbol| {
            if let Symbol::Operator(operator) = symbol.kind { Some((operator, symbol)) } else { None }
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.symbols
            .iter()
            .filter_map(|symbol| if let Symbol::Name(name) = &symbol.kind { Some(name.as_str()) } else { None })
    }

    /// The name, if the side is nothing else.
    pub fn name(&self) -> Option<&'s str> {
        self.names().next().filter(|_| self.symbols.len() == 1)
    }

    pub fn token_range(&self) -> Range<usize> {
        self.symbols.first().map_or(0, |first| first.tokens.start)
            ..self.symbols.last().map_or(0, |last| last.tokens.end)
    }

    pub fn span(&self) -> Range<usize> {
        self.tokens[self.token_range()].span()
    }

    /// The first word that follows a figure: "boxes" in "3 boxes".
    pub fn noun_of(&self, amount: &Amount) -> Option<&'s str> {
        let after =
            self.tokens.after(amount.tokens.start, 4).iter().find(|token| token.span().start >= amount.span.end)?;
        let is_noun = after.is_word()
            && after.gap != crate::text::Gap::Line
            && !crate::text::is_stop_word(after)
            && !after.is("x|times|plus|minus|divided|equals");
        is_noun.then(|| after.text().trim_end_matches('s'))
    }
}
