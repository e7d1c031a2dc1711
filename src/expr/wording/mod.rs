//! Calculations written in words: percentages, totals, conversions and dates.

mod changes;
mod context;
mod conversions;
mod dates;
mod frame;
mod gaps;
mod operations;
mod percentages;
mod prices;
mod rates;
mod relations;
mod sums;

use super::amount::{APPROXIMATELY, Amount};
use super::audit::Audit;
use super::excuses::is_excused;
use super::value::Value;
use crate::math::ExactExt;
use crate::text::{Document, Phrases, Role, Token, Tokens, is_stop_word};

pub(super) use conversions::{downtime, is_availability};
pub(super) use gaps::{closes_gap, figures};

/// Words that say "and that is": one of them must stand between a calculation and its result.
static LINKING: Phrases = Phrases::new(
    "is|are|was|were|be|that's|it's|=|≈|→|(|:|—|–|or|i.e|equals|equal|equivalent|comes|come|came|works|work|makes|make|making|gives|giving|totals|totaling|totalling,
     total|totaled|totalled|costs|cost|costing|amounts|adds|add|means|meaning|yields|pay|paying|runs|becomes|leaves|leaving|brings|bringing|represents|translates|earns|earn|run",
);
/// Words that may stand there too, without changing the sum.
static FILLING: Phrases = Phrases::new(
    "which|that|this|it|so|to|out|up|at|a|an|the|of|for|in|all|you|you'll|you'd|you're|we|we'll|we'd|us|your|our|will|would|only|just|exactly|now|then|same|as|-|)|.,
     grand|altogether|overall|combined|bill|price|final|still|some|expect",
);

/// One sentence, with the amounts in it that are no part of a formula.
struct Passage<'p> {
    document: &'p Document<'p>,
    tokens: &'p [Token<'p>],
    amounts: Vec<Amount>,
    /// The token at which results start: 0, or the second of two sentences that are read as one.
    results_from: usize,
}

fn amounts(tokens: &[Token<'_>]) -> Vec<Amount> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let token = &tokens[at];
        let is_pronoun = token.is_word() && token.is("one|a");
        let amount = if is_pronoun { None } else { Amount::at(tokens, at) };
        at = amount.as_ref().map_or(at + 1, |amount| amount.tokens.end);
        found.extend(amount);
    }
    found
}

impl<'p> Passage<'p> {
    fn between(&self, first: &Amount, second: &Amount) -> &'p [Token<'p>] {
        self.tokens.get(first.tokens.end..second.tokens.start).unwrap_or_default()
    }

    fn before(&self, amount: &Amount, count: usize) -> &'p [Token<'p>] {
        self.tokens.before(amount.tokens.start, count)
    }

    /// Up to `count` tokens after the amount, stopping at the next figure or clause.
    fn after(&self, amount: &Amount, count: usize) -> &'p [Token<'p>] {
        let rest = self.tokens.after(amount.tokens.end, count);
        rest.split(|token| token.is_number() || token.is(",|;|(|)|.|—")).next().unwrap_or_default()
    }

    /// What the amount counts: the "seats" of "12 seats".
    fn noun(&self, amount: &Amount) -> Option<&'p str> {
        let is_noun = |word: &&Token<'_>| word.is_word() && !is_stop_word(word) && !is_linking(word);
        self.after(amount, 1).first().filter(is_noun).map(Token::text)
    }

    /// The tokens around a calculation that starts at `first`. Bounded, because a sentence can be very long.
    fn around(&self, first: &Amount) -> &'p [Token<'p>] {
        self.tokens.after(first.tokens.start.saturating_sub(24), 72)
    }

    /// Whether a clause starts at this token, so that nothing before it is part of the calculation.
    fn opens_clause(&self, at: usize) -> bool {
        at == 0 || self.tokens.is_before(at, ":|;|(|—|so|since|because|as|that|then|thus")
    }

    /// Whether the amount is an operand, the end of a range, or part of a time or fraction.
    fn is_entangled(&self, amount: &Amount) -> bool {
        let (start, end) = (amount.tokens.start, amount.tokens.end);
        let is_figure = |at: usize| {
            self.tokens.get(at).is_some_and(|token| token.is_number() || token.is_currency() || token.is("(|)|%"))
        };
        let joins = |at: usize| {
            self.tokens.is_at(at, "+|*|×|x|/|÷|^|·")
                || self.tokens.is_glued_at(at, "-|–|:") && self.tokens.get(at + 1).is_some_and(Token::is_glued)
        };
        let follows = start > 1
            && (joins(start - 1) && (is_figure(start - 2) || !self.tokens.is_before(start, "x|:"))
                || self.tokens.is_before(start, "-") && is_figure(start - 2));
        follows || ((joins(end) || self.tokens.is_at(end, "-")) && is_figure(end + 1))
    }

    /// Judges `claim`, worked out from `inputs`, by `readings` in plain numbers.
    fn judge(&self, audit: &mut Audit, inputs: &[&Amount], claim: &Amount, readings: impl IntoIterator<Item = Value>) {
        self.judge_unless(audit, inputs, claim, readings, false);
    }

    fn judge_unless(
        &self,
        audit: &mut Audit,
        inputs: &[&Amount],
        claim: &Amount,
        readings: impl IntoIterator<Item = Value>,
        is_doubtful: bool,
    ) {
        if claim.tokens.start < self.results_from {
            return;
        }
        let all = || inputs.iter().copied().chain([claim]);
        let start = all().map(|amount| amount.span.start).min().unwrap_or(0);
        let end = all().map(|amount| self.tokens[amount.tokens.end - 1].span().end).max().unwrap_or(0);
        let readings: Vec<Value> = readings.into_iter().map(|reading| claim.express(&reading)).collect();
        // Across a full stop, a figure far from every reading is likely the result of something else.
        let is_stray = || {
            let is_close = |value: &Value| (0.75..1.33).contains(&(claim.number.float() / value.exact.float()));
            self.results_from > 0 && !readings.iter().any(is_close)
        };
        let is_last = inputs.iter().all(|input| input.span.start < claim.span.start);
        audit.judge(claim, &readings, start..end, || {
            is_doubtful
                || is_stray()
                || is_last && !self.is_unqualified(claim) && !self.has_purpose(claim)
                || self.is_explained(inputs, claim, &readings)
                || all().any(|amount| amount.is_bound || self.is_entangled(amount))
                || is_excused(self.document, &(start..end))
        });
    }
}

/// Whether the token can be part of a link.
fn is_linking(token: &Token<'_>) -> bool {
    LINKING.has(token) || FILLING.has(token) || APPROXIMATELY.has(token) || token.is(",|over|under|little|close")
}

fn is_year(amount: &Amount) -> bool {
    let is_in_range = amount.number.to_i64().is_some_and(|year| (1900..2100).contains(&year));
    amount.span.len() == 4 && amount.is_count() && is_in_range
}

/// Whether `claim` is close enough to `value` to be a try at it, and not some other quantity.
fn is_near(claim: &Amount, value: &Value) -> bool {
    (0.6..1.67).contains(&(claim.value().exact.float() / value.exact.float()))
}

/// Whether `claim` could be a slip in working out `value`: near it, or out by a power of ten.
fn is_attempt(claim: &Amount, value: &Value) -> bool {
    let power = (claim.value().exact.float() / value.exact.float()).log10();
    power.abs() < 0.29 || (power - power.round()).abs() < 0.01
}

/// Whether `words` are a label of up to `nouns` words and then a link: "seats, which comes to about".
fn is_link(words: &[Token<'_>], nouns: usize) -> bool {
    let label = words.iter().rposition(|token| !is_linking(token)).map_or(0, |at| at + 1);
    let is_noun = |token: &Token<'_>| {
        token.is("-|/")
            || (token.is_word()
                && !token.is("and|but|plus|with|without|after|before|if|while|not|than|instead|versus|vs|from|less"))
    };
    let content = words[..label].iter().filter(|token| token.is_word() && !is_stop_word(token)).count();
    words.len() <= 16 && content <= nouns && words[..label].iter().all(is_noun) && LINKING.any(&words[label..])
}

/// Whether the sentence only gives the result of the one before: "That comes to $180."
fn points_back(passage: &Passage<'_>) -> bool {
    let tokens = passage.tokens;
    match passage.amounts.as_slice() {
        [result] => {
            let lead = &tokens[..result.tokens.start];
            let rest = &tokens[result.tokens.end..];
            let is_running_total = lead.has("leaves|brings|makes");
            let is_plain = rest.len() <= 4 && !rest.has("than|over|under|above|below|of") && !is_running_total;
            tokens.is_at(0, "that|that's|this") && is_link(lead, 2) && is_plain
        }
        // "With a 15% discount, it comes to $1,020."
        [rate, result] => {
            tokens.is_at(0, "with|after") && rate.is_percent && passage.between(rate, result).has("it|that")
        }
        _ => false,
    }
}

/// Reads `passage` as the end of the sentence before it, which is `earlier`.
fn check_continued(earlier: &[Token<'_>], passage: &Passage<'_>, audit: &mut Audit) {
    let all = passage.document.tokens.as_slice();
    let index = |tokens: &[Token<'_>]| all.partition_point(|token| token.span().start < tokens.span().start);
    let start = index(earlier);
    if start + earlier.len() != index(passage.tokens) {
        return;
    }
    let tokens = all.after(start, earlier.len() + passage.tokens.len());
    let joined = Passage { document: passage.document, tokens, amounts: amounts(tokens), results_from: earlier.len() };
    // With more figures, "that" could point at any of them.
    if joined.amounts.iter().filter(|amount| !is_year(amount)).count() > 3 {
        return;
    }
    let skipped = audit.skipped;
    changes::check(&joined, audit);
    percentages::check(&joined, audit);
    prices::check(&joined, audit);
    rates::check(&joined, audit);
    relations::check(&joined, audit);
    // Each sentence has had its own count.
    audit.skipped = skipped;
}

pub(super) fn check(document: &Document<'_>, audit: &mut Audit) {
    let mut previous = None;
    for sentence in document.sentences().filter(|sentence| sentence.tokens.iter().any(Token::is_number)) {
        let passage = Passage { document, tokens: sentence.tokens, amounts: amounts(sentence.tokens), results_from: 0 };
        let earlier = previous.take();
        dates::check(&passage, audit);
        if passage.amounts.is_empty() || sentence.is_question() {
            continue;
        }
        changes::check(&passage, audit);
        percentages::check(&passage, audit);
        prices::check(&passage, audit);
        sums::check(&passage, audit);
        operations::check(&passage, audit);
        conversions::check(&passage, audit);
        rates::check(&passage, audit);
        relations::check(&passage, audit);
        if sentence.role == Role::Paragraph {
            if let Some(earlier) = earlier.filter(|_| points_back(&passage)) {
                check_continued(earlier, &passage, audit);
            }
            previous = Some(sentence.tokens);
        }
    }
}
