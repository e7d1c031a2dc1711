//! Differentiation.

use super::slips::Slip;
use super::term::{Term, product, sum};
use crate::expr::function::Function;

/// The variable of a derivative that names none.
fn variable(by: Option<char>, term: &Term) -> String {
    let names = term.names();
    let only = names.first().filter(|_| names.len() == 1).map(|name| (*name).to_owned());
    by.map(String::from).or(only).unwrap_or_else(|| "x".into())
}

fn varies(term: &Term, by: &str) -> bool {
    term.names().contains(by)
}

fn derivative(term: &Term, by: &str) -> Term {
    let of = |term: &Term| derivative(term, by);
    let apply = |function: Function, inner: &Term| Term::Apply(function, inner.clone().into());
    match term {
        _ if !varies(term, by) => 0.into(),
        Term::Number(_) | Term::Name(_) => 1.into(),
        Term::Negated(_) | Term::Sum(_) => term.map(|_, child| of(child)),
        Term::Product(factors) => {
            let varying = factors.iter().enumerate().filter(|(_, factor)| varies(factor, by));
            sum(varying.map(|(index, factor)| term.with_child(index, &of(factor))))
        }
        Term::Quotient(top, bottom) => {
            let (top, bottom) = ((**top).clone(), (**bottom).clone());
            sum([product([of(&top), bottom.clone()]), product([of(&bottom), top]).negated()])
                .over(bottom.raised(2.into()))
        }
        Term::Power(base, exponent) if !varies(exponent, by) => {
            product([(**exponent).clone(), (**base).clone().raised(sum([(**exponent).clone(), (-1).into()])), of(base)])
        }
        Term::Power(base, exponent) => {
            product([term.clone(), of(&product([(**exponent).clone(), apply(Function::Ln, base)]))])
        }
        Term::Apply(function, inner) => match function {
            Function::Sin => product([apply(Function::Cos, inner), of(inner)]),
            Function::Cos => product([apply(Function::Sin, inner), of(inner)]).negated(),
            Function::Tan => of(inner).over(apply(Function::Cos, inner).raised(2.into())),
            Function::Ln | Function::Log => of(inner).over((**inner).clone()),
            Function::Exp => product([term.clone(), of(inner)]),
            Function::Derivative(_) => apply(Function::Derivative(by.chars().next()), term),
        },
    }
}

impl Term {
    pub fn has_derivative(&self) -> bool {
        self.any(&|part| matches!(part, Self::Apply(Function::Derivative(_), _)))
    }

    /// With its derivatives worked out. One inside another is left, as each multiplies the size.
    pub fn differentiated(&self) -> Self {
        match self {
            Self::Apply(Function::Derivative(_), inner) if inner.has_derivative() => self.clone(),
            Self::Apply(Function::Derivative(by), inner) => derivative(inner, &variable(*by, inner)),
            _ => self.map(|_, child| child.differentiated()),
        }
    }

    /// The hardest rule that its derivative needs, which is the likeliest to have been missed.
    pub fn hardest_rule(&self) -> Option<Slip> {
        let is_variable = |term: &&Self| !term.names().is_empty();
        let is_product = |part: &Self| {
            matches!(part, Self::Product(_) | Self::Quotient(..))
                && part.children().into_iter().filter(is_variable).count() > 1
        };
        let is_nested = |part: &Self| {
            matches!(part, Self::Power(..) | Self::Apply(..))
                && !matches!(part, Self::Apply(Function::Derivative(_), _))
                && part.children().into_iter().filter(is_variable).any(|inner| !matches!(inner, Self::Name(_)))
        };
        let is_power = |part: &Self| matches!(part, Self::Power(base, _) if is_variable(&&**base));
        [
            (self.any(&is_product), Slip::ProductRule),
            (self.any(&is_nested), Slip::ChainRule),
            (self.any(&is_power), Slip::PowerRule),
        ]
        .into_iter()
        .find_map(|(applies, slip)| applies.then_some(slip))
    }
}
