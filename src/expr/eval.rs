//! Evaluates a tree under one reading of its notation.

use std::collections::HashMap;

use super::amount::Amount;
use super::parser::{Expr, ExprError};
use super::symbols::Operator;
use super::units::Unit;
use super::value::Value;
use crate::math::{Exact, ExactExt, ratio};

/// The largest factorial that fits the limit on values.
const MAX_FACTORIAL: i64 = 500;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Percent {
    #[default]
    Hundredths,
    /// The sign is only a label: 20% + 30 = 50%.
    Label,
    /// $180 + 15% adds 15% of $180.
    OfPrevious,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Units {
    #[default]
    Ignored,
    Standard,
    /// Binary data sizes, and 30-day months.
    Other,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub percent: Percent,
    pub units: Units,
    /// "k" and "million" are only labels.
    pub ignores_scale: bool,
    /// Decimals may be rounded results of the step before.
    pub trusts_decimals: bool,
    /// Names have their true values, not those that the text gave them.
    pub is_corrected: bool,
}

/// What earlier calculations established.
#[derive(Default)]
pub(super) struct Names {
    /// Each name's value as written, and as it should be.
    pub values: HashMap<String, (Value, Value)>,
    /// Figures that were rounded results, which later steps may use at full precision.
    pub rounded: HashMap<u64, f64>,
}

impl Reading {
    /// What one of `amount`, as written, is worth.
    pub fn factor(self, amount: &Amount) -> Exact {
        let scale = if self.ignores_scale { 1 } else { amount.scale };
        let factor = ratio(scale, if amount.is_percent && self.percent != Percent::Label { 100 } else { 1 });
        let size = |unit: Option<&Unit>| {
            unit.map_or(Exact::ONE, |unit| if self.units == Units::Other { unit.other_size() } else { unit.size() })
        };
        if self.units == Units::Ignored { factor } else { factor * size(amount.unit) / size(amount.per) }
    }

    fn value(self, amount: &Amount, names: &Names) -> Value {
        let mut value = amount.bare();
        if self.trusts_decimals && !amount.number.is_int() {
            value.slack = value.slack.max(amount.step.float());
        }
        if !names.rounded.is_empty() {
            value.slack = value.slack.max(names.rounded.get(&amount.number.float().to_bits()).copied().unwrap_or(0.0));
        }
        let is_plain = amount.scale == 1 && !amount.is_percent && self.units == Units::Ignored;
        if is_plain { value } else { value.scaled(&self.factor(amount)) }
    }
}

fn factorial(value: &Value) -> Result<Exact, ExprError> {
    let count =
        value.exact.to_i64().filter(|count| (0..=MAX_FACTORIAL).contains(count)).ok_or(ExprError::OutOfRange)?;
    Ok((2..=count).map(dashu_int::IBig::from).product::<dashu_int::IBig>().into())
}

pub(super) fn evaluate(tree: &Expr<'_>, reading: Reading, names: &Names) -> Result<Value, ExprError> {
    let of = |tree: &Expr<'_>| evaluate(tree, reading, names);
    let is_percent = |tree: &Expr<'_>| matches!(tree, Expr::Figure(amount) if amount.is_percent);
    Ok(match tree {
        Expr::Figure(amount) => reading.value(amount, names),
        Expr::Whole(whole) => (*whole).into(),
        Expr::Name(name) => {
            let (written, corrected) =
                names.values.get(*name).ok_or_else(|| ExprError::UnknownName((*name).to_owned()))?;
            if reading.is_corrected { corrected.clone() } else { written.clone() }
        }
        // People use 3.14 for it.
        Expr::Pi => Value { exact: ratio(3_141_592_653_589_793, 1_000_000_000_000_000), slack: 0.0016 },
        Expr::Negate(inner) => of(inner)?.negated(),
        Expr::Factorial(inner) => factorial(&of(inner)?)?.into(),
        Expr::Apply(function, inner) => function.apply(&of(inner)?).ok_or(ExprError::OutOfRange)?,
        Expr::Choose(all, some) => {
            let (all, some) = (of(all)?, of(some)?);
            (factorial(&all)? / factorial(&some)? / factorial(&all.minus(&some))?).into()
        }
        Expr::Chain(first, rest) => {
            let mut total = of(first)?;
            for (operator, operand) in rest {
                let mut value = of(operand)?;
                let is_additive = matches!(operator, Operator::Add | Operator::Subtract);
                if reading.percent == Percent::OfPrevious
                    && is_additive
                    && is_percent(operand)
                    && !is_percent(first)
                    && total.exact != Exact::ONE
                {
                    value = value.times(&total);
                }
                total = match operator {
                    Operator::Add => total.plus(&value),
                    Operator::Subtract => total.minus(&value),
                    Operator::Multiply => total.times(&value),
                    Operator::Divide => total.over(&value).ok_or(ExprError::DivisionByZero)?,
                    Operator::Power => total.raised(&value).ok_or(ExprError::OutOfRange)?,
                };
                if !total.is_bounded() {
                    return Err(ExprError::OutOfRange);
                }
            }
            total
        }
    })
}
