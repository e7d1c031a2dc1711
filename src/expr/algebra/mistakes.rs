//! Every false equality in a text, each with a correction that has been checked.

use std::collections::BTreeMap;
use std::ops::Range;

use super::compare::{Comparison, Point, are_equal, compare};
use super::reader::{REWRITING, Side, chains};
use super::simplify::simplified;
use super::slips::{self, Slip};
use super::solve::linear_root;
use super::term::{Term, product, sum};
use super::{identity, solution};
use crate::expr::function::Function;
use crate::expr::{Figure, Mismatch, audit, is_excused};
use crate::finding::{SHOWN, excerpt, quote};
use crate::input::limits::EQUALITIES;
use crate::math::{Exact, ExactExt};
use crate::text::{Document, Gap, Phrases, Token, Tokens, clause_start};

static POSES_EQUATION: Phrases = Phrases::new(
    "solve+|equation+|set+|let|suppose+|assume+|if|when|whenever|where|given|find|require+|need+|want+|satisf*|condition|constraint|unless|try|test|check|recurrence, for which, such that",
);
static LIMITS_IT: Phrases = Phrases::new("when|whenever|if|iff|only|exactly|holds|implies|means|requires|has|at|for");
static SOLVING: Phrases = Phrases::new("solve+|equation+");
/// Its symbols may be no ordinary numbers, or its sides only close.
static OTHER_ALGEBRA: Phrases = Phrases::new(
    "characteristic|matrix|matrices|idempotent|nilpotent|rotation+|permutation+|quaternion+|approximat*, first|second ?- order, for small|large",
);
static HAS_NO_SOLUTION: Phrases = Phrases::new("inconsistent|impossible|contradict*, no ?real solution+");
static FOR_ALL: Phrases = Phrases::new("identity|always, for all|every|any");
static CONCLUDES: Phrases = Phrases::new("so|thus|hence|therefore|then|get|gives|have|obtain");
/// How many tokens before an equality can say what kind it is.
const NEARBY: usize = 24;

pub(crate) struct Mistake {
    pub slip: Slip,
    /// The bytes of the false equality.
    pub span: Range<usize>,
    pub description: String,
    /// A true equality to put in its place.
    pub corrected: Option<String>,
}

#[derive(Default)]
pub(crate) struct Review {
    /// Equalities and calculations that were found true or false.
    pub checked: usize,
    /// The first ones, in reading order.
    pub mistakes: Vec<Mistake>,
    /// How many there are in all.
    pub found: usize,
    /// Equalities past the limit, which were not compared.
    pub unread: usize,
}

struct Equality<'d> {
    tokens: &'d [Token<'d>],
    sides: &'d [Side],
}

/// What the text has said so far about its names.
#[derive(Default)]
struct Known {
    /// Formulas by the name of their derivative: `f'(x)` for `f(x) = …`.
    functions: BTreeMap<String, Term>,
    /// Every value that a name is given, anywhere in the text.
    values: Vec<(String, Exact)>,
    /// The byte at which it first speaks of solving.
    solves_from: Option<usize>,
    has_no_solution: bool,
}

/// Forms of `term` to offer as a correction, best first.
fn other_forms(term: &Term) -> Vec<Term> {
    let mut forms = vec![simplified(term.clone())];
    match term {
        Term::Quotient(top, bottom) if matches!(**top, Term::Sum(_)) => {
            forms.push(simplified(top.map(|_, part| part.clone().over((**bottom).clone()))));
        }
        Term::Sum(terms) => {
            if let [first, second] = terms.as_slice()
                && let Some(((a, b), (c, d))) = first.fraction().zip(second.fraction())
            {
                forms.push(simplified(sum([product([a, d.clone()]), product([c, b.clone()])]).over(product([b, d]))));
            }
        }
        _ => {}
    }
    forms.retain(|form| form != term);
    forms
}

impl Equality<'_> {
    fn range(&self) -> Range<usize> {
        self.sides[0].tokens.start..self.sides[1].tokens.end
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.range()].span()
    }

    fn written<'a>(&self, document: &Document<'a>, side: usize) -> &'a str {
        document.written(&self.tokens[self.sides[side].tokens.clone()])
    }

    fn before(&self) -> &[Token<'_>] {
        self.tokens.before(self.range().start, NEARBY)
    }

    fn lead(&self) -> &[Token<'_>] {
        let start = self.range().start;
        let from = start - usize::from(self.tokens.is_before(start, ":"));
        self.tokens.before(from, (from - clause_start(self.tokens, from)).min(6))
    }

    /// A corrected equality whose sides have been found equal.
    fn correction(&self, document: &Document<'_>, left: &Term, right: &Term) -> Option<String> {
        let forms = match self.sides[0].readings[0].has_derivative() || *left != self.sides[0].readings[0] {
            true => vec![simplified(left.clone())],
            false => other_forms(left),
        };
        let lefts = forms.into_iter().chain([right.clone().opposite()]).map(|form| (0, left, form));
        let rights = other_forms(right).into_iter().map(|form| (1, right, form));
        let (side, _, form) = lefts.chain(rights).find(|(_, term, form)| are_equal(term, form))?;
        Some(format!("{} = {}", self.written(document, side), Side::printer(self.sides).print(&form)))
    }

    fn is_posed(&self, known: &Known, left: &Term, right: &Term) -> bool {
        let is_solution = |point: &Point<'_>| left.at(point).zip(right.at(point)).is_some_and(|(a, b)| a.meets(&b));
        let latest: Point<'_> = known.values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        let each = known.values.iter().map(|(name, value)| Point::from([(name.as_str(), value.clone())]));
        // The working of an equation is a column of them, with no words before each.
        let (start, from) = (self.range().start, self.span().start);
        let is_working = known.solves_from.is_some_and(|at| at < from)
            && (start == 0 || self.tokens[start].gap == Gap::Line)
            && !REWRITING.any(self.before());
        POSES_EQUATION.any(self.lead())
            || is_working
            || (known.has_no_solution && self.is_numeric())
            || LIMITS_IT.starts_at(self.tokens, self.range().end)
            || each.chain([latest]).any(|point| is_solution(&point))
    }

    /// Whether the sides are equal, or the mistake. `None` where that cannot be told.
    fn judge(&self, document: &Document<'_>, known: &Known) -> Option<Result<(), Mistake>> {
        let [first, second] = self.sides else { return None };
        let with_function = |term: &Term| match term {
            Term::Name(name) => known.functions.get(name).unwrap_or(term).clone(),
            _ => term.clone(),
        };
        let (posed, written) = (with_function(first.readings.first()?), second.readings.first()?);
        let tolerance = if first.decimals.max(second.decimals) > 1 { 0.01 } else { 0.0 };
        let mut pairs = first.readings.iter().flat_map(|left| second.readings.iter().map(move |right| (left, right)));
        if pairs.any(|(left, right)| {
            matches!(
                compare(&with_function(left).differentiated(), &right.differentiated(), tolerance),
                Comparison::Equal
            )
        }) {
            return Some(Ok(()));
        }
        let (left, right) = (posed.differentiated(), written.differentiated());
        let Comparison::Differ(point, one, other) = compare(&left, &right, tolerance) else { return None };
        let is_claimed =
            second.is_rewrite || FOR_ALL.any(self.lead()) || FOR_ALL.starts_at(self.tokens, self.range().end);
        if is_excused(document, &self.span())
            || OTHER_ALGEBRA.any(self.before())
            || (!is_claimed && self.is_posed(known, &left, &right))
        {
            return None;
        }
        let slip = if posed.has_derivative() {
            // Setting a derivative to zero, or f'(x) to any number, poses an equation.
            let is_set = right.is(0)
                || (posed != first.readings[0]
                    && right.names().is_empty()
                    && !simplified(left.clone()).names().is_empty());
            let is_plain = (is_claimed || !is_set) && right.names().is_subset(&posed.names());
            let is_readable = posed.names().iter().all(|name| !name.contains('('))
                && (posed.names().len() == 1 || is_claimed || !posed.names().contains("y"));
            (is_plain && is_readable).then(|| posed.hardest_rule().unwrap_or(Slip::FalseIdentity))?
        } else {
            identity::mistake(&left, &right, is_claimed)?
        };
        // A slip tends to leave the sides equal at 0 or ±1. Any other root is what an equation was posed for.
        if slip == Slip::FalseIdentity
            && !is_claimed
            && !REWRITING.any(self.before())
            && linear_root(&left, &right).is_some_and(|(_, root)| !root.is_zero() && root.magnitude() != Exact::ONE)
        {
            return None;
        }
        let printer = Side::printer(self.sides);
        let values: Vec<String> = point.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let at = if values.is_empty() { String::new() } else { format!("at {}, ", values.join(", ")) };
        let description = format!(
            "{} is false: {at}the left side is {} and the right side is {}.",
            quote(&document.source[self.span()]),
            excerpt(&printer.value(&one)),
            excerpt(&printer.value(&other))
        );
        Some(Err(Mistake { slip, span: self.span(), description, corrected: self.correction(document, &left, &right) }))
    }

    fn is_numeric(&self) -> bool {
        self.sides
            .iter()
            .all(|side| side.readings.first().is_some_and(|term| term.names().is_empty() && !term.has_derivative()))
    }

    /// "So 1 = 2." Elsewhere two bare numbers are labels, as in "row 1 = 2".
    fn equates_two_numbers(&self) -> bool {
        let (range, tokens) = (self.range(), self.tokens);
        range.len() == 3
            && tokens[range.start + 1].is("=")
            && self.sides.iter().all(|side| side.decimals == 0)
            && (range.start == 0 || CONCLUDES.ending_at(tokens, range.start).is_some())
            && tokens[range.end..].iter().all(|token| token.is(".|!"))
    }
}

impl Known {
    fn learn_value(&mut self, sides: &[Side]) {
        if let [first, .., last] = sides
            && let (Some(Term::Name(name)), Some(value)) =
                (first.readings.first(), last.readings.first().and_then(Term::number))
            && self.values.len() < EQUALITIES
        {
            self.values.push((name.clone(), value));
        }
    }

    fn learn_function(&mut self, sides: &[Side]) {
        // A new definition ends the old one, even if it cannot be read.
        if let [first, _, ..] = sides
            && let Some(Term::Name(name)) = first.readings.first()
            && let Some((letter, by)) = name.split_once('(')
        {
            self.functions.remove(&format!("{letter}'({by}"));
        }
        if let [first, second, ..] = sides
            && let (Some(Term::Name(name)), Some(formula)) = (first.readings.first(), second.readings.first())
            && let [by] = formula.names().into_iter().collect::<Vec<_>>()[..]
            && let Some(letter) = name.get(..1).filter(|letter| name == letter || *name == format!("{letter}({by})"))
        {
            let derivative = Term::Apply(Function::Derivative(by.chars().next()), formula.clone().into());
            self.functions.insert(format!("{letter}'({by})"), derivative);
        }
    }
}

/// A wrong figure as a mistake, named if its calculation is among the `equalities`.
fn miscalculation(document: &Document<'_>, mismatch: &Mismatch, equalities: &[Equality<'_>]) -> Mistake {
    let (source, span) = (document.source, mismatch.written.clone());
    let right = match (&mismatch.claimed, &mismatch.computed) {
        (Figure::Number(claimed), Figure::Number(right)) => right.shown_against(claimed),
        (_, Figure::Number(right)) => right.to_string(),
        (_, Figure::Weekday(name)) => (*name).to_owned(),
    };
    let (calculation, wrong) = (quote(&source[span.clone()]), excerpt(&source[mismatch.span.clone()]));
    if mismatch.is_comparison {
        let description = format!("{calculation} is false: the left side is {right}.");
        return Mistake { slip: Slip::Arithmetic, span, description, corrected: None };
    }
    let own = equalities.iter().find(|equality| equality.is_numeric() && equality.span().end == mismatch.span.end);
    let sides = own.map(|equality| (equality, &equality.sides[0].readings[0], &equality.sides[1].readings[0]));
    // Units and percentages give a calculation another value than its bare numbers have.
    let sides = sides.filter(|(_, left, _)| {
        matches!((left.at(&Point::new()), &mismatch.computed), (Some(value), Figure::Number(right)) if value.meets(&right.clone().into()))
    });
    let exact = sides.and_then(|(equality, left, right)| equality.correction(document, left, right));
    let right = exact.as_ref().and_then(|exact| exact.rsplit(" = ").next()).unwrap_or(&right);
    let slip = sides.and_then(|(_, left, right)| slips::name(left, right)).unwrap_or(Slip::Arithmetic);
    Mistake {
        slip,
        description: format!("In {calculation}, {wrong} should be {right}."),
        corrected: exact.clone(),
        span,
    }
}

pub(crate) fn review(document: &Document<'_>) -> Review {
    let audit = audit(document);
    let has_formula = |tokens: &&[Token<'_>]| tokens.iter().any(|token| token.is("=|^|+|-|*|/|²|≡|derivative"));
    let sentences = document.sentences().map(|sentence| sentence.tokens).filter(has_formula);
    let chains: Vec<_> =
        sentences.flat_map(|tokens| chains(tokens, false).into_iter().map(move |sides| (tokens, sides))).collect();
    let mut known = Known {
        solves_from: SOLVING.find(&document.tokens).map(|found| document.tokens[found.start].span().start),
        has_no_solution: HAS_NO_SOLUTION.any(&document.tokens),
        ..Known::default()
    };
    chains.iter().for_each(|(_, sides)| known.learn_value(sides));

    let mut review = Review { checked: audit.checked, found: audit.further, ..Review::default() };
    let (mut numeric, mut compared) = (Vec::new(), 0);
    for (tokens, chain) in &chains {
        for sides in chain.windows(2).filter(|sides| sides.iter().all(|side| !side.readings.is_empty())) {
            let equality = Equality { tokens, sides };
            if equality.is_numeric() && !(chain.len() == 2 && equality.equates_two_numbers()) {
                numeric.push(equality);
            } else if compared == EQUALITIES {
                review.unread += 1;
            } else if audit.mismatches.iter().all(|mismatch| !equality.span().contains(&mismatch.span.start)) {
                compared += 1;
                let outcome = equality.judge(document, &known);
                review.checked += usize::from(outcome.is_some());
                review.mistakes.extend(outcome.and_then(Result::err));
            }
        }
        known.learn_function(chain);
    }
    let pairs = chains.windows(2).filter(|pair| std::ptr::eq(pair[0].0, pair[1].0));
    let answers =
        pairs.take(EQUALITIES).filter_map(|pair| solution::judge(document, pair[0].0, &pair[0].1, &pair[1].1));
    for outcome in answers {
        review.checked += 1;
        review.mistakes.extend(outcome.err());
    }
    review.mistakes.extend(audit.mismatches.iter().map(|mismatch| miscalculation(document, mismatch, &numeric)));
    review.mistakes.sort_by_key(|mistake| mistake.span.start);
    review.found += review.mistakes.len();
    review.mistakes.truncate(SHOWN);
    review
}
