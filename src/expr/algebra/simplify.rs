//! Simplifies a formula by single rewrites.

use super::printer::Printer;
use super::reader::{Side, chains};
use super::rewrites::{Change, DISTRIBUTE, FACTOR, RULES, Rule};
use super::term::Term;
use crate::input::limits::ALGEBRA_SYMBOLS;
use crate::text::{Document, tokenize};

const MOST_STEPS: usize = 50;
/// A step that would make a formula larger than this is not taken.
const LARGEST: usize = 8 * ALGEBRA_SYMBOLS;

#[derive(Clone)]
pub(crate) struct Rewrite {
    pub transformation: &'static str,
    pub description: String,
    pub from: String,
    pub to: String,
}

pub(crate) struct Derivation {
    pub steps: Vec<Rewrite>,
}

/// The innermost, leftmost place where `rule` applies.
fn apply(rule: &Rule, term: &Term, is_in_fraction: bool) -> Option<Change> {
    // Multiplying out the top or bottom of a fraction would hide what cancels.
    let shields = matches!(term, Term::Quotient(..)) && rule.name == DISTRIBUTE.name;
    let inside = term.children().into_iter().enumerate().find_map(|(index, child)| {
        let change = apply(rule, child, shields)?;
        Some(Change { term: term.with_child(index, &change.term), ..change })
    });
    inside.or_else(|| (!is_in_fraction).then(|| (rule.rewrite)(term))?)
}

fn applicable(term: &Term) -> impl Iterator<Item = (&'static Rule, Change)> {
    let changes = RULES.iter().filter_map(|rule| Some((rule, apply(rule, term, false)?)));
    changes.filter(|(_, change)| change.term.size() <= LARGEST)
}

fn steps(mut term: Term) -> Vec<(&'static Rule, Change)> {
    let mut steps: Vec<(&Rule, Change)> = Vec::new();
    while steps.len() < MOST_STEPS {
        let Some((rule, change)) = applicable(&term).next() else { break };
        let is_stuck = change.term == term;
        term = change.term.clone();
        steps.push((rule, change));
        if is_stuck {
            break;
        }
    }
    steps
}

pub(super) fn simplified(term: Term) -> Term {
    steps(term.clone()).pop().map_or(term, |(_, change)| change.term)
}

fn described(rule: &Rule, change: &Change, printer: Printer) -> String {
    let conditions: Vec<String> = change.not_zero.iter().map(|term| format!("{} ≠ 0", printer.print(term))).collect();
    match conditions.is_empty() {
        true => format!("{}.", rule.about),
        false => format!("{}, provided that {}.", rule.about, conditions.join(" and ")),
    }
}

impl Derivation {
    /// `None` unless the text holds one formula or equation that can be read.
    pub fn of(formula: &str) -> Option<Self> {
        let [sides] = <[_; 1]>::try_from(chains(&tokenize(formula), true)).ok()?;
        let printer = Side::printer(&sides);
        let mut terms: Vec<Term> = sides.iter().map(|side| side.readings.first().cloned()).collect::<Option<_>>()?;
        let (mut all, mut from) = (Vec::new(), formula.trim().to_owned());
        for side in 0..terms.len() {
            let mut taken = steps(terms[side].clone());
            if terms.len() == 1 && taken.iter().all(|(rule, _)| rule.name != DISTRIBUTE.name) {
                let last = taken.last().map_or(&terms[side], |(_, change)| &change.term);
                taken.extend((FACTOR.rewrite)(last).map(|change| (&FACTOR, change)));
            }
            for (rule, change) in taken.into_iter().take(MOST_STEPS - all.len()) {
                let description = described(rule, &change, printer);
                terms[side] = change.term;
                let to = terms.iter().map(|term| printer.print(term)).collect::<Vec<_>>().join(" = ");
                let from = std::mem::replace(&mut from, to.clone());
                all.push(Rewrite { transformation: rule.name, description, from, to });
            }
            if all.len() == MOST_STEPS {
                break;
            }
        }
        Some(Self { steps: all })
    }
}

/// Where a derivation could go from its last side.
pub(crate) struct NextStep {
    pub expression: String,
    /// The name and description of each rewrite that applies, best first.
    pub rewrites: Vec<(&'static str, String)>,
}

pub(crate) fn next_step(document: &Document<'_>) -> Option<NextStep> {
    let sentences = document.sentences().rev().filter(|sentence| sentence.tokens.iter().any(|token| token.is("=")));
    let sides = sentences
        .flat_map(|sentence| chains(sentence.tokens, false).into_iter().rev())
        .find(|sides| sides.len() > 1)?;
    let (term, printer) = (sides.last()?.readings.first()?, Side::printer(&sides));
    let rewrites = applicable(term).map(|(rule, change)| (rule.name, described(rule, &change, printer))).collect();
    Some(NextStep { expression: printer.print(term), rewrites }).filter(|next| !next.rewrites.is_empty())
}
