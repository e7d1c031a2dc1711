//! A formula as a tree that can be rewritten.

use std::collections::BTreeSet;

use crate::expr::function::Function;
use crate::expr::parser::Expr;
use crate::expr::symbols::Operator;
use crate::math::{Exact, ExactExt};

/// Build one with the functions below, which keep sums and products flat and numbers unsigned.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    Number(Exact),
    Name(String),
    Negated(Box<Self>),
    Sum(Vec<Self>),
    Product(Vec<Self>),
    Quotient(Box<Self>, Box<Self>),
    Power(Box<Self>, Box<Self>),
    Apply(Function, Box<Self>),
}

impl From<Exact> for Term {
    fn from(value: Exact) -> Self {
        if value < Exact::ZERO { Self::Number(-value).negated() } else { Self::Number(value) }
    }
}

impl From<i64> for Term {
    fn from(whole: i64) -> Self {
        Exact::from(whole).into()
    }
}

pub(super) fn sum(terms: impl IntoIterator<Item = Term>) -> Term {
    let mut flat: Vec<Term> = terms.into_iter().flat_map(Term::into_addends).collect();
    if flat.len() < 2 { flat.pop().unwrap_or(0.into()) } else { Term::Sum(flat) }
}

/// Signs move to the front, and then numbers.
pub(super) fn product(factors: impl IntoIterator<Item = Term>) -> Term {
    let (mut flat, mut signs) = (Vec::new(), 0);
    for mut factor in factors {
        while let Term::Negated(inner) = factor {
            (factor, signs) = (*inner, signs + 1);
        }
        match factor {
            Term::Product(inner) => flat.extend(inner),
            other => flat.push(other),
        }
    }
    flat.sort_by_key(|factor| !matches!(factor, Term::Number(_)));
    let unsigned = if flat.len() < 2 { flat.pop().unwrap_or(1.into()) } else { Term::Product(flat) };
    (0..signs).fold(unsigned, |term, _| term.negated())
}

impl Term {
    /// `None` for notation that has no place in algebra, such as a factorial.
    pub fn of(tree: &Expr<'_>) -> Option<Self> {
        Some(match tree {
            Expr::Figure(amount) => amount.number.clone().into(),
            Expr::Whole(whole) => (*whole).into(),
            Expr::Name(name) => Self::Name((*name).to_owned()),
            Expr::Negate(inner) => Self::of(inner)?.negated(),
            Expr::Apply(function, inner) => Self::Apply(*function, Self::of(inner)?.into()),
            Expr::Chain(first, rest) => rest.iter().try_fold(Self::of(first)?, |left, (operator, right)| {
                let right = Self::of(right)?;
                Some(match operator {
                    Operator::Add => sum([left, right]),
                    Operator::Subtract => sum([left, right.negated()]),
                    Operator::Multiply => product([left, right]),
                    Operator::Divide => left.over(right),
                    Operator::Power => left.raised(right),
                })
            })?,
            Expr::Pi | Expr::Factorial(_) | Expr::Choose(..) => return None,
        })
    }

    pub fn negated(self) -> Self {
        Self::Negated(self.into())
    }

    /// The negative, without a double sign.
    pub fn opposite(self) -> Self {
        if let Self::Negated(inner) = self { *inner } else { self.negated() }
    }

    /// A fraction in lowest terms is a number.
    pub fn over(self, divisor: Self) -> Self {
        let whole = |term: &Self| term.number().filter(Exact::is_int);
        let value = whole(&self).zip(whole(&divisor)).and_then(|(top, bottom)| {
            top.over(&bottom).filter(|value| !value.is_int() && Exact::from(value.denominator().clone()) == bottom)
        });
        value.map_or_else(|| Self::Quotient(self.into(), divisor.into()), Self::from)
    }

    pub fn raised(self, exponent: Self) -> Self {
        Self::Power(self.into(), exponent.into())
    }

    pub fn number(&self) -> Option<Exact> {
        match self {
            Self::Number(value) => Some(value.clone()),
            Self::Negated(inner) if matches!(**inner, Self::Number(_)) => inner.number().map(|value| -value),
            _ => None,
        }
    }

    pub fn is(&self, whole: i64) -> bool {
        self.number() == Some(whole.into())
    }

    pub fn into_addends(self) -> Vec<Self> {
        if let Self::Sum(terms) = self { terms } else { vec![self] }
    }

    /// The numerator, with any sign, and the denominator.
    pub fn fraction(&self) -> Option<(Self, Self)> {
        match self {
            Self::Quotient(top, bottom) => Some(((**top).clone(), (**bottom).clone())),
            Self::Number(value) if !value.is_int() => {
                Some((Self::Number(value.numerator().clone().into()), Self::Number(value.denominator().clone().into())))
            }
            Self::Negated(inner) => inner.fraction().map(|(top, bottom)| (top.opposite(), bottom)),
            _ => None,
        }
    }

    /// The base and exponent of anything: `x` is `x^1`.
    pub fn as_power(&self) -> (Self, Self) {
        match self {
            Self::Power(base, exponent) => ((**base).clone(), (**exponent).clone()),
            other => (other.clone(), 1.into()),
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Name(_) => Vec::new(),
            Self::Negated(inner) | Self::Apply(_, inner) => vec![inner],
            Self::Sum(terms) | Self::Product(terms) => terms.iter().collect(),
            Self::Quotient(first, second) | Self::Power(first, second) => vec![first, second],
        }
    }

    /// The same kind of term, with each child replaced by what `replace` makes of it and its index.
    pub fn map(&self, mut replace: impl FnMut(usize, &Self) -> Self) -> Self {
        match self {
            Self::Number(_) | Self::Name(_) => self.clone(),
            Self::Negated(inner) => replace(0, inner).negated(),
            Self::Apply(function, inner) => Self::Apply(*function, replace(0, inner).into()),
            Self::Sum(terms) => sum(terms.iter().enumerate().map(|(index, term)| replace(index, term))),
            Self::Product(terms) => product(terms.iter().enumerate().map(|(index, term)| replace(index, term))),
            Self::Quotient(top, bottom) => replace(0, top).over(replace(1, bottom)),
            Self::Power(base, exponent) => replace(0, base).raised(replace(1, exponent)),
        }
    }

    pub fn with_child(&self, index: usize, new: &Self) -> Self {
        self.map(|at, old| if at == index { new } else { old }.clone())
    }

    /// Whether this term or any part of it fits.
    pub fn any(&self, fits: &impl Fn(&Self) -> bool) -> bool {
        fits(self) || self.children().into_iter().any(|child| child.any(fits))
    }

    pub fn names(&self) -> BTreeSet<&str> {
        match self {
            Self::Name(name) => [name.as_str()].into(),
            _ => self.children().into_iter().flat_map(Self::names).collect(),
        }
    }

    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Self::size).sum::<usize>()
    }
}
