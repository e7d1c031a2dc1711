//! An arbitrary number comes before an estimate.

use super::Trap;
use super::key::{Judgement, Key};
use super::quantity::{Kind, Quantity};
use super::question::{CHANCE, Question, stems};
use crate::math::ExactExt;
use crate::text::{Phrases, Tokens};

pub(super) const TRAP: Trap = Trap {
    name: "anchoring",
    advice: "The number that came first says nothing about the answer. Estimate from what you know, as if you had not seen it.",
    read,
};

static ARBITRARY: Phrases = Phrases::new(
    "wheel|roulette|spinner|spin+|spun|random*|arbitrar*|dice|die|roll+|raffle|lottery|bingo|unrelated|irrelevant|meaningless|hat|jersey|locker|ticket|badge|digits|postcode|zip|plate|cookie|dart+|tombola|lucky|cloakroom|numbered,
     phone|room|seat|house|order|serial|account|id|flight|table|employee|bus|page|shirt|queue number|#, social security, out of thin|nowhere, nothing to do, made up, thin air",
);
static ESTIMATE: Phrases = Phrases::new(
    "estimate+|guess+|guesstimate|ballpark|roughly|approximate*|reckon+|gut, do|would you think|say|pay|bid, about how, off the top, take a stab|punt",
);
static AMOUNT: Phrases = Phrases::new(
    "how many|much|old|tall|long|far|high|heavy|deep|big|wide|fast|large, what year|percentage|percent|age|share|fraction|price, what ?is|was the, what's",
);
/// Words of the request itself, which say nothing of its subject.
static REQUEST: Phrases = Phrases::new("estimate+|guess+|number|many|much|think|say|best|roughly|give|people|one");
static RELEVANT: Phrases = Phrases::new(
    "similar|comparable|identical|average+|typical*|usual*|each|per|every|sample+|measured|sold|historical*|previous|same, last year|month|week|quarter|time",
);
static OF_THE_NUMBER: Phrases = Phrases::new(
    "sum|total|times|product|multiply+|add+|plus|minus|divide+|double+|next|left|remain+|expected, that|this|the same number",
);
static MORE_OR_LESS: Phrases = Phrases::new(
    "more|higher|greater|older|taller|longer|above|over|before or less|fewer|lower|younger|shorter|below|under|after",
);

/// An estimate has stayed with the anchor within this factor, or this many units, or this many years.
const NEAR: f64 = 1.5;
const NEAR_UNITS: f64 = 5.0;
const NEAR_YEARS: f64 = 100.0;

fn read(question: &Question<'_>) -> Option<Key> {
    let (tokens, asked) = (question.tokens, question.asked());
    let is_estimate = ESTIMATE.any(tokens);
    if !(is_estimate || AMOUNT.any(asked)) || CHANCE.any(asked) || OF_THE_NUMBER.any(asked) && !is_estimate {
        return None;
    }
    // "How far is that in metres?" is about the number.
    if asked.has("that|it|this") && !tokens.has("random|randomly|arbitrary|unrelated|guess|estimate") {
        return None;
    }
    let subject = stems(&asked.iter().filter(|word| !REQUEST.has(word)).cloned().collect::<Vec<_>>());
    let earlier: Vec<&Quantity> = question
        .quantities
        .iter()
        .filter(|quantity| {
            !question.is_asked(quantity)
                && quantity.kind != Kind::Clock
                && (is_estimate || quantity.kind != Kind::Money)
        })
        .collect();
    let is_anchor = |quantity: &&&Quantity| {
        let sentence = question.sentence_at(quantity.at.start);
        let end = if sentence.start < question.ask.start { sentence.end.min(question.ask.start) } else { sentence.end };
        let own = question.part(&(sentence.start..end));
        let is_apart = stems(own).is_disjoint(&subject);
        let is_arbitrary = ARBITRARY.any(question.given()) || ARBITRARY.any(own);
        MORE_OR_LESS.any(question.given()) && is_estimate && earlier.len() == 1
            || (is_arbitrary
                && (is_apart
                    || tokens.has("random|randomly|arbitrary|unrelated|irrelevant")
                        && is_estimate
                        && !RELEVANT.any(own))
                && (is_estimate || question.within(question.ask.clone()).next().is_none()))
            || (is_estimate
                && is_apart
                && earlier.len() == 1
                && !RELEVANT.any(tokens)
                && question.within(question.ask.clone()).next().is_none())
    };
    let anchors: Vec<f64> = earlier
        .iter()
        .filter(is_anchor)
        .map(|anchor| anchor.value.float() * if anchor.kind == Kind::Share { 100.0 } else { 1.0 })
        .collect();
    (!anchors.is_empty() && anchors.len() == earlier.len() && (is_estimate || anchors.len() <= 2)).then(|| {
        Key::unsolved().or_judge(move |answer| {
            let estimate = answer.quantities.first()?;
            let (value, digits) =
                (estimate.value.float(), answer.tokens[estimate.at.clone()].iter().find_map(|token| token.decimal()));
            // Any two years are within a few percent of each other.
            let is_near = |value: f64| {
                anchors.iter().any(|anchor| {
                    match (1000.0..2100.0).contains(anchor)
                        && estimate.count().is_some_and(|year| (1000..2100).contains(&year))
                        && !answer.tokens[estimate.at.start].raw.contains(',')
                    {
                        true => (value - anchor).abs() <= NEAR_YEARS,
                        false => {
                            (1.0 / NEAR..=NEAR).contains(&(value / anchor))
                                || (value - anchor).abs() <= NEAR_UNITS && value >= 1.0
                        }
                    }
                })
            };
            (is_near(value) || digits.is_some_and(|digits| is_near(digits.float()))).then_some(Judgement::Tempting)
        })
    })
}
