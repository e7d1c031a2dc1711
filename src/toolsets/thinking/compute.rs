//! `local_compute`: answers a thought that is one small problem.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{augment, traps, verify};
use crate::expr::{algebra, calculations};
use crate::math::{Decimal, Exact, ExactExt, round};
use crate::text::{Document, Phrases, Token, Tokens};

static GCD: Phrases = Phrases::new("gcd|gcf|hcf, greatest|highest common divisor|factor");
static LCM: Phrases = Phrases::new("lcm, least|lowest common multiple");
static CHOOSE: Phrases = Phrases::new("choose|combination+|ncr, c (");
static ARRANGE: Phrases = Phrases::new("permutation+|npr, p (");
/// Trial division up to the root of this takes a few milliseconds.
const LARGEST: u64 = 1_000_000_000_000;
const MOST_ITEMS: u64 = 500;

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub(super) struct Computed {
    solved: bool,
    /// A number where that loses nothing, else text.
    result: Option<Value>,
    method: Option<&'static str>,
}

fn whole_numbers(tokens: &[Token<'_>]) -> Option<Vec<u64>> {
    // In "gcd(12,180)" the comma parts two numbers.
    let is_list = tokens.has("(");
    let digits = tokens
        .iter()
        .filter(|token| token.is_number())
        .flat_map(|token| if is_list { token.raw } else { token.text() }.split(','));
    let numbers: Vec<u64> =
        digits.map(|digits| digits.parse().ok().filter(|number| *number <= LARGEST)).collect::<Option<_>>()?;
    Some(numbers).filter(|numbers| numbers.len() <= 20 && !tokens.has("-|+|*|/|^|×"))
}

fn of_whole_numbers(tokens: &[Token<'_>]) -> Option<(String, &'static str)> {
    let numbers = whole_numbers(tokens)?;
    let all = || numbers.iter().filter(|number| **number > 0).map(|number| UBig::from(*number));
    let falling = |from: u64, count: u64| (0..count).map(|step| UBig::from(from - step)).product::<UBig>();
    match numbers[..] {
        [_, _, ..] if GCD.any(tokens) => Some((all().reduce(|a, b| a.gcd(&b))?.to_string(), "gcd")),
        [_, _, ..] if LCM.any(tokens) && !numbers.contains(&0) => {
            Some((all().reduce(|a, b| &a * &b / a.gcd(&b))?.to_string(), "lcm"))
        }
        [number]
            if tokens.has("prime")
                && tokens.has("is|whether")
                && !tokens.has("next|largest|smallest|factor|factors|th|st|nd|rd") =>
        {
            let is_prime = number > 1 && (2..=number.isqrt()).all(|factor| number % factor != 0);
            Some((if is_prime { "yes" } else { "no" }.into(), "primality"))
        }
        [a, b] if a.max(b) <= MOST_ITEMS && !tokens.has("probability|chance") => {
            let (items, taken) = (a.max(b), a.min(b));
            let ordered = falling(items, taken);
            let chosen = CHOOSE.any(tokens).then(|| ((&ordered / falling(taken, taken)).to_string(), "combinations"));
            chosen.or_else(|| ARRANGE.any(tokens).then(|| (ordered.to_string(), "permutations")))
        }
        _ => None,
    }
}

fn logarithm(tokens: &[Token<'_>]) -> Option<(String, &'static str)> {
    let name = tokens.iter().find(|token| token.is("ln|lg|logarithm") || token.text().starts_with("log"))?;
    let numbers: Vec<f64> = tokens.iter().filter_map(Token::decimal).map(|number| number.float()).collect();
    let written = name.text().trim_start_matches("log").trim_start_matches('_').parse().ok();
    let (base, value) = match numbers[..] {
        _ if tokens.has("+|-|*|/|^|=") => return None,
        [value] if name.is("ln") || tokens.has("natural") => (std::f64::consts::E, value),
        [value] => (written.or(name.is("log|logarithm").then_some(10.0))?, value),
        [first, second] if tokens.has("base|_") => {
            let base_is_last =
                tokens.iter().position(|token| token.is("base")) > tokens.iter().position(Token::is_number);
            if base_is_last { (second, first) } else { (first, second) }
        }
        _ => return None,
    };
    let result: Exact = Decimal::from_float(round(value.ln() / base.ln(), 9))?.exact();
    (base > 0.0).then(|| (augment::written(&result), "logarithm"))
}

fn expression(document: &Document<'_>) -> Option<(String, &'static str)> {
    let [only] = <[_; 1]>::try_from(calculations(document)).ok()?;
    // Another number would be part of a problem that we have not read.
    let is_inside = |token: &Token<'_>| !token.is_number() || only.span.contains(&token.span().start);
    (document.tokens.iter().all(is_inside) && only.value.float().is_finite())
        .then(|| (augment::written(&only.value), only.method.into()))
}

pub(super) fn solve(document: &Document<'_>) -> Computed {
    const EXACT_DIGITS: usize = 15;
    let tokens = document.tokens.as_slice();
    let found = traps::solve(document.source)
        .or_else(|| of_whole_numbers(tokens))
        .or_else(|| logarithm(tokens))
        .or_else(|| expression(document))
        .or_else(|| algebra::solve(tokens))
        .or_else(|| {
            verify::syllogism(document).map(|is_valid| (if is_valid { "valid" } else { "invalid" }.into(), "syllogism"))
        });
    let (result, method) = found.unzip();
    let result = result.map(|text| {
        text.parse::<f64>().ok().filter(|_| text.len() <= EXACT_DIGITS).map_or_else(|| text.clone().into(), Value::from)
    });
    Computed { solved: result.is_some(), result, method }
}
