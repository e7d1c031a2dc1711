//! The calculations in a text, whether or not it states their results.

use std::ops::Range;

use super::amount::Amount;
use super::eval::{Names, Reading, evaluate};
use super::parser::{Expr, parse};
use super::symbols::{self, Operator, Placed, Symbol};
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Document, Phrases, Token, Tokens};

static ASKS: Phrases = Phrases::new("calculate|compute|evaluate|find|what's|simplify, what is, value of, work out");
static RANGES: Phrases = Phrases::new(
    "page+|pp|line+|row+|chapter+|section+|step+|year+|age+|from|between|range+|version+|score+|won|lost|call|phone|open",
);
static OF_ONE: [(Phrases, i64, u64); 3] =
    [(Phrases::new("twice|double"), 2, 1), (Phrases::new("triple"), 3, 1), (Phrases::new("half of"), 1, 2)];
static OF_TWO: Phrases = Phrases::new("sum|product of, difference between|of");

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    Arithmetic,
    Root,
    Power,
    Factorial,
    Percentage,
    WordedSum,
}

pub(crate) struct Calculation {
    pub span: Range<usize>,
    pub value: Exact,
    pub method: Method,
}

/// Dates, ranges, scores and sizes, which are written like sums.
fn is_lookalike(tokens: &[Token<'_>], side: &[Placed], range: &Range<usize>) -> bool {
    let signs: Vec<&Placed> = side.iter().filter(|symbol| matches!(symbol.kind, Symbol::Operator(_))).collect();
    let is_plain = !signs.is_empty() && side.len() == 2 * signs.len() + 1;
    let all = |choices: &str| is_plain && signs.iter().all(|sign| tokens.is_at(sign.tokens.start, choices));
    let is_tight = signs.iter().all(|sign| sign.is_tight);
    let is_asked = tokens.is_at(range.end, "=|≈") || ASKS.ending_at(tokens, range.start).is_some();
    let amounts =
        || side.iter().filter_map(|symbol| if let Symbol::Figure(amount) = &symbol.kind { Some(amount) } else { None });
    let rises = amounts().is_sorted_by_key(|amount| amount.number.clone());
    let is_range = all("-|–") && (is_tight || rises || RANGES.any(tokens.before(range.start, 2)));
    let mixes_units = amounts()
        .zip(amounts().skip(1))
        .any(|(one, next)| one.unit.is_some() && next.unit.is_some() && one.unit != next.unit);
    let adds_percent = tokens[range.clone()].has("+|-")
        && amounts().any(|amount| amount.is_percent)
        && !tokens[range.clone()].has("of|*|×");
    let is_date = all("-|/") && is_tight && signs.len() > 1;
    is_date || mixes_units || adds_percent || (!is_asked && (is_range || (is_tight && all("/|x"))))
}

fn formula(tokens: &[Token<'_>], mut side: &[Placed]) -> Option<Calculation> {
    // A bracket that the sentence opened or closes is no part of it.
    let depth = |side: &[Placed]| -> i32 {
        side.iter()
            .map(|symbol| {
                i32::from(matches!(symbol.kind, Symbol::Open(_))) - i32::from(matches!(symbol.kind, Symbol::Close))
            })
            .sum()
    };
    match (depth(side), side) {
        (1, [Placed { kind: Symbol::Open(_), .. }, rest @ ..])
        | (-1, [rest @ .., Placed { kind: Symbol::Close, .. }]) => side = rest,
        _ => {}
    }
    let (first, last) = (side.first()?, side.last()?);
    let range = first.tokens.start..last.tokens.end;
    let has = |fits: fn(&Symbol) -> bool| side.iter().any(|symbol| fits(&symbol.kind));
    let mut span = tokens[range.clone()].span();
    let mut tree = parse(side, false).ok()?;
    // "5!" is most often an exclamation.
    let is_factorial = tokens.is_at(range.end, "factorial")
        || (tokens.is_glued_at(range.end, "!")
            && (range.start == 0 || ASKS.ending_at(tokens, range.start).is_some() || range.end + 1 < tokens.len()));
    let method = match &tree {
        Expr::Figure(_) if is_factorial => {
            (tree, span.end) = (Expr::Factorial(tree.into()), tokens[range.end].span().end);
            Method::Factorial
        }
        Expr::Figure(_) | Expr::Pi => return None,
        Expr::Negate(inner) if matches!(**inner, Expr::Figure(_)) => return None,
        _ if is_factorial || tokens.is_glued_at(range.end, "!") && range.end + 1 < tokens.len() => return None,
        _ if has(|symbol| matches!(symbol, Symbol::Factorial)) => Method::Factorial,
        _ if has(|symbol| matches!(symbol, Symbol::Root(_))) => Method::Root,
        _ if has(|symbol| matches!(symbol, Symbol::Exponent(_) | Symbol::Operator(Operator::Power))) => Method::Power,
        _ if has(|symbol| matches!(symbol, Symbol::Figure(amount) if amount.is_percent)) => Method::Percentage,
        _ => Method::Arithmetic,
    };
    let is_doubtful = side.iter().any(|symbol| symbol.is_doubtful) && !(method == Method::Root && side.len() == 2);
    if is_doubtful || is_lookalike(tokens, side, &range) {
        return None;
    }
    Some(Calculation { span, value: evaluate(&tree, Reading::default(), &Names::default()).ok()?.exact, method })
}

/// "Twice 7", "the sum of 3 and 4".
fn worded(tokens: &[Token<'_>], at: usize) -> Option<Calculation> {
    let (value, end) = if let Some(from) = OF_TWO.at(tokens, at) {
        let first = Amount::at(tokens, from).filter(|first| tokens.is_at(first.tokens.end, "and"))?;
        let second = Amount::at(tokens, first.tokens.end + 1).filter(|second| second.unit == first.unit)?;
        let (one, other) = (first.value().exact, second.value().exact);
        let value = match tokens[at].text() {
            "sum" => one + other,
            "product" => one * other,
            _ => one.distance(&other),
        };
        (value, second.tokens.end)
    } else {
        let (from, factor) =
            OF_ONE.iter().find_map(|(words, top, bottom)| Some((words.at(tokens, at)?, ratio(*top, *bottom))))?;
        let amount = Amount::at(tokens, from).filter(|_| !tokens[from].is_word())?;
        (amount.value().exact * factor, amount.tokens.end)
    };
    let goes_on = tokens.is_at(end, "+|-|*|×|/|÷|^|!|of|plus|minus|times|squared")
        || (tokens.is_at(end, "and") && Amount::at(tokens, end + 1).is_some());
    (!goes_on).then(|| Calculation { span: tokens[at..end].span(), value, method: Method::WordedSum })
}

/// Whole expressions only, in reading order.
pub(crate) fn calculations(document: &Document<'_>) -> Vec<Calculation> {
    let mut found = Vec::new();
    for tokens in
        document.sentences().map(|sentence| sentence.tokens).filter(|tokens| tokens.iter().any(Token::is_wordlike))
    {
        let symbols = symbols::read(tokens);
        let sides = symbols.split(|symbol| matches!(symbol.kind, Symbol::Break | Symbol::Relation(_)));
        found.extend(sides.filter_map(|side| formula(tokens, side)));
        found.extend((0..tokens.len()).filter_map(|at| worded(tokens, at)));
    }
    found.retain(|calculation| calculation.value.float().is_finite());
    found.sort_by_key(|calculation| calculation.span.start);
    found.dedup_by(|next, kept| next.span.start < kept.span.end);
    found
}
