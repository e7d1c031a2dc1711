//! Answers a problem that is one derivative, or one linear or quadratic equation.

use super::compare::{Point, are_equal};
use super::printer::Printer;
use super::reader::{Side, chains};
use super::simplify::simplified;
use super::term::{Term, product, sum};
use crate::math::{Exact, ExactExt, ratio, show};
use crate::text::Token;

/// The coefficients of x^2, x and 1, if `term` has no higher power.
fn quadratic(term: &Term, name: &str) -> Option<[Exact; 3]> {
    let at =
        |x: i64| term.at(&Point::from([(name, x.into())])).filter(|value| value.slack == 0.0).map(|value| value.exact);
    let (before, c, after) = (at(-1)?, at(0)?, at(1)?);
    let (a, b) = ((&after + &before) * ratio(1, 2) - &c, (after - before) * ratio(1, 2));
    let x = Term::Name(name.into());
    let fitted =
        sum([product([a.clone().into(), x.clone(), x.clone()]), product([b.clone().into(), x]), c.clone().into()]);
    are_equal(term, &fitted).then_some([a, b, c])
}

/// The variable of an equation that comes down to a linear one, and its value.
pub(super) fn linear_root(left: &Term, right: &Term) -> Option<(String, Exact)> {
    let difference = sum([left.clone(), right.clone().negated()]);
    let [name] = difference.names().into_iter().collect::<Vec<_>>()[..] else { return None };
    let [_, b, c] = quadratic(&difference, name).filter(|[a, ..]| a.is_zero())?;
    Some((name.to_owned(), (-c).over(&b)?))
}

fn roots([a, b, c]: [Exact; 3], name: &str, printer: Printer) -> Option<(String, &'static str)> {
    let exactly = |value: Exact| format!("{name} = {}", printer.print(&value.into()));
    if a.is_zero() {
        return Some((exactly((-c).over(&b)?), "linear_equation"));
    }
    let middle = -b / (&a * Exact::from(2));
    let spread = &middle * &middle - c / a;
    let text = match simplified(Term::from(spread.magnitude()).raised(ratio(1, 2).into())).number() {
        _ if spread < Exact::ZERO => "no real solution".to_owned(),
        _ if spread.is_zero() => exactly(middle),
        Some(root) => format!("{} or {}", exactly(&middle - &root), exactly(middle + root)),
        None => [-1.0, 1.0]
            .map(|sign| format!("{name} ≈ {}", show(middle.float() + sign * spread.float().sqrt())))
            .join(" or "),
    };
    Some((text, "quadratic_equation"))
}

/// The result and the method.
pub(crate) fn solve(tokens: &[Token<'_>]) -> Option<(String, &'static str)> {
    let has_formula =
        |sides: &Vec<Side>| sides[0].readings.first().is_some_and(|term| term.size() > 1) || sides.len() > 1;
    let [sides] = <[_; 1]>::try_from(chains(tokens, false).into_iter().filter(has_formula).collect::<Vec<_>>()).ok()?;
    let (left, printer) = (sides[0].readings.first()?, Side::printer(&sides));
    if left.has_derivative() {
        return Some((printer.print(&simplified(left.differentiated())), "derivative"));
    }
    let [_, right] = sides.as_slice() else { return None };
    let difference = sum([left.clone(), right.readings.first()?.clone().negated()]);
    let [name] = difference.names().into_iter().collect::<Vec<_>>()[..] else { return None };
    roots(quadratic(&difference, name)?, name, printer)
}
