//! The functions that algebra may apply.

use super::value::Value;
use crate::math::{Decimal, ExactExt};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    Sin,
    Cos,
    Tan,
    Ln,
    /// In a base that is not stated. It is computed as `Ln`.
    Log,
    Exp,
    /// By the variable, if one is named.
    Derivative(Option<char>),
}

const NAMES: [(&str, Function); 6] = [
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("ln", Function::Ln),
    ("log", Function::Log),
    ("exp", Function::Exp),
];

impl Function {
    pub fn named(word: &str) -> Option<Self> {
        NAMES.iter().find(|(name, _)| *name == word.trim_start_matches('\\')).map(|(_, function)| *function)
    }

    pub fn name(self) -> String {
        match self {
            Self::Derivative(by) => format!("d/d{}", by.unwrap_or('x')),
            _ => NAMES.iter().filter(|(_, function)| *function == self).map(|(name, _)| *name).collect(),
        }
    }

    /// `None` where it has no finite value. The slack covers the argument's, and the error of floats.
    pub fn apply(self, argument: &Value) -> Option<Value> {
        const FLOAT_ERROR: f64 = 1e-11;
        let at = argument.exact.float();
        let (value, slope) = match self {
            Self::Sin => (at.sin(), 1.0),
            Self::Cos => (at.cos(), 1.0),
            Self::Tan => (at.tan(), 1.0 + at.tan().powi(2)),
            Self::Ln | Self::Log => (at.ln(), 1.0 / at),
            Self::Exp => (at.exp(), at.exp()),
            Self::Derivative(_) => return None,
        };
        let slack = slope * (argument.slack + at.abs() * FLOAT_ERROR) + value.abs() * FLOAT_ERROR;
        let is_lost = !slack.is_finite() || (self == Self::Exp && value == 0.0);
        Some(Value { exact: Decimal::from_float(value).filter(|_| !is_lost)?.exact(), slack })
    }
}
