//! One operation, named by a verb or a noun: "subtract 275 from 1,000 to get 725", "half of 370 is 185".

use super::{Passage, is_link, is_linking, is_near, is_year};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::value::Value;
use crate::math::ratio;
use crate::text::{Phrases, Token, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Difference,
    Raise,
    Lower,
}

/// The verb, the word before the second operand, and what they do.
static VERBS: [(Phrases, &str, Operation); 7] = [
    (Phrases::new("add+"), "to|and", Operation::Add),
    (Phrases::new("subtract+|deduct+"), "from", Operation::Subtract),
    (Phrases::new("multiply+"), "by|and", Operation::Multiply),
    (Phrases::new("divide+"), "by", Operation::Divide),
    (Phrases::new("difference between"), "and", Operation::Difference),
    (Phrases::new("increase+|raise+|grow+"), "by", Operation::Raise),
    (Phrases::new("decrease+|reduce+|lower+|cut+|discount+"), "by", Operation::Lower),
];
static MULTIPLES: [(Phrases, i64, u64); 7] = [
    (Phrases::new("half of, halving"), 1, 2),
    (Phrases::new("a|one third of"), 1, 3),
    (Phrases::new("a|one quarter of"), 1, 4),
    (Phrases::new("two ?- thirds of"), 2, 3),
    (Phrases::new("three ?- quarters of"), 3, 4),
    (Phrases::new("twice|double|doubling"), 2, 1),
    (Phrases::new("triple|tripling"), 3, 1),
];
static RESULTS: Phrases = Phrases::new("get|gets|got|obtain|result|results|answer|gives|yields|leaves|makes|equals|is");

/// "To get", ", the result is", "and you get".
pub(super) fn leads_to_result(words: &[Token<'_>]) -> bool {
    let is_plain = |word: &Token<'_>| is_linking(word) && !word.is("or|(") || RESULTS.has(word) || word.is("and");
    words.len() <= 8 && words.iter().all(is_plain) && RESULTS.any(words)
}

/// Whether `result` may be in other terms than `operand`, or only the start of a longer phrase.
fn is_other_thing(passage: &Passage<'_>, operand: &Amount, result: &Amount) -> bool {
    let next = passage.tokens.get(result.tokens.end);
    let goes_on =
        next.is_some_and(|next| next.is("of|or|=|more|less|to|in|with|after") || next.is_word() && next.is_glued());
    let is_purpose = passage.tokens.is_at(result.tokens.end + 1, "pay|spend|cover|finance|go|save|invest");
    let has_other_noun = passage.noun(result).is_some_and(|noun| passage.noun(operand) != Some(noun));
    let has_other_terms = result.unit != operand.unit || result.per != operand.per || result.is_multiple;
    goes_on && !is_purpose || has_other_noun || has_other_terms
}

/// The operation on `a` and `b`, with its verb before both or, in the passive, between them.
fn operation(passage: &Passage<'_>, a: &Amount, b: &Amount) -> Option<Operation> {
    let (joint, words) = passage.between(a, b).split_last()?;
    let words = words.after(usize::from(passage.noun(a).is_some_and(|noun| !noun.ends_with("ed"))), 4);
    let lead = passage.before(a, 3);
    let lead = &lead[..lead.len() - usize::from(lead.is_before(lead.len(), "the|that"))];
    let is_named = |verb: &Phrases| match words {
        [] => verb.ending_at(lead, lead.len()).is_some(),
        [passive] => verb.has(passive) && passage.opens_clause(a.tokens.start),
        [is, passive] => {
            is.is("is") && verb.has(passive) && (a.tokens.start == 0 || lead.is_before(lead.len(), "if|when"))
        }
        _ => false,
    };
    VERBS.iter().find(|(verb, word, _)| joint.is(word) && is_named(verb)).map(|(.., operation)| *operation)
}

fn binary(passage: &Passage<'_>, [a, b, result]: &[Amount; 3], audit: &mut Audit) -> Option<()> {
    let operation = operation(passage, a, b)?;
    let link = passage.between(b, result);
    let link = link.after(usize::from(passage.noun(b).is_some() && passage.noun(b) == passage.noun(a)), 9);
    let is_relative = matches!(operation, Operation::Raise | Operation::Lower);
    if !leads_to_result(link) || a.is_percent || b.is_percent != is_relative || !result.is_like(a) {
        return None;
    }
    let (x, y) = (a.value(), b.value());
    let are_alike = a.is_like(b) && a.unit == b.unit && a.per == b.per;
    let reading = match operation {
        Operation::Add if are_alike => x.plus(&y),
        Operation::Subtract if are_alike => y.minus(&x),
        Operation::Difference if are_alike && !is_year(a) => x.minus(&y).magnitude(),
        Operation::Multiply if b.is_count() => x.times(&y),
        Operation::Divide if b.is_count() => x.over(&y)?,
        Operation::Raise => x.plus(&x.times(&y)),
        Operation::Lower => x.minus(&x.times(&y)),
        _ => return None,
    };
    let other_sign = (operation == Operation::Difference).then(|| reading.negated());
    let near = passage.around(a);
    let is_by_digit = (0..near.len()).any(|at| near[at].is("carry|borrow|digit|digits") && !near.is_at(at + 1, "on"));
    let is_inexact = is_by_digit
        || near.has("round|rounded|rounding|remainder|twice|repeatedly|each|every")
        || operation == Operation::Divide && link.has("leaves");
    // In "add 5 to 3 times 4" and "double it, then add 2 to 3" more than these two figures may go in.
    let is_later_step = passage.before(a, 3).has("and|then") && !link.has("get|gives");
    let is_doubtful = is_inexact || is_later_step || is_other_thing(passage, a, result);
    passage.judge_unless(audit, &[a, b], result, other_sign.into_iter().chain([reading]), is_doubtful);
    Some(())
}

fn multiple(passage: &Passage<'_>, [a, result]: &[Amount; 2], audit: &mut Audit) -> Option<()> {
    let link = passage.between(a, result);
    let link = link.after(usize::from(passage.noun(a).is_some()), link.len());
    let figure = a.tokens.start - usize::from(passage.tokens.is_before(a.tokens.start, "the|your|our|those|these"));
    if !leads_to_result(link) || !is_link(link, 0) || !result.is_like(a) || is_year(a) {
        return None;
    }
    let (start, factor) = MULTIPLES
        .iter()
        .find_map(|(words, top, bottom)| Some((words.ending_at(passage.tokens, figure)?, ratio(*top, *bottom))))?;
    let reading: Value = a.value().scaled(&factor);
    // "Half of the 60 guests are 21" gives their age.
    let is_predicate = figure < a.tokens.start && !is_near(result, &reading)
        || passage.noun(a).is_some() && (!link.has("is|equals|comes") || !is_near(result, &reading));
    let is_doubtful = !passage.opens_clause(start) || is_predicate || is_other_thing(passage, a, result);
    passage.judge_unless(audit, &[a], result, [reading], is_doubtful);
    Some(())
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    for triple in passage.amounts.array_windows() {
        binary(passage, triple, audit);
    }
    for pair in passage.amounts.array_windows() {
        multiple(passage, pair, audit);
    }
}
