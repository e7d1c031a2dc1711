//! The same quantity in two units, and an availability with its downtime.

use super::{Passage, is_link};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt};
use crate::text::{Phrases, Token, Tokens};

static AVAILABILITY: Phrases = Phrases::new("availability|available|uptime|sla|slo|nines|downtime, error budget");
static ALLOWANCE: Phrases = Phrases::new(
    "downtime|down|allow+|permit+|budget|outage+|unavailab*|mean+|translate+|equal+|=|≈|→|(|:|is|that's|leave+|correspond+|equivalent|offline",
);
static ACTUAL: Phrases = Phrases::new(
    "excluding|except|had|saw|used|spent|suffered|recorded|lost|lasted|exceed+|breach+|miss+|but|remaining|left|maintenance|window|respon*|within|were|was",
);

/// The same kind of thing, in two different units.
fn units(source: &Amount, claim: &Amount) -> Option<(&'static Unit, &'static Unit)> {
    let differ = |(from, to): &(&Unit, &Unit)| {
        from != to && from.dimension == to.dimension && from.dimension != Dimension::Money
    };
    source.unit.zip(claim.unit).filter(differ).filter(|_| source.per == claim.per)
}

/// How far a claim is from the standard conversion. The further, the likelier that it is another quantity.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Distance {
    Near,
    SlippedDigit,
    Far,
}

fn judge(
    passage: &Passage<'_>,
    source: &Amount,
    claim: &Amount,
    audit: &mut Audit,
    is_doubtful: impl Fn(Distance) -> bool,
) {
    let Some((from, to)) = units(source, claim) else { return };
    let readings: Vec<Value> = from.in_terms_of(to).iter().map(|factor| source.value().scaled(factor)).collect();
    // Between systems a figure is always rounded, often to a round number, and either may be the original.
    let is_rounded = from.is_imperial != to.is_imperial;
    let share = |reading: &Value| reading.exact.float().abs() * 0.01;
    let slack = |reading: &Value| {
        if is_rounded { share(reading).max((claim.significant_step() / 2.0).min(3.0 * share(reading))) } else { 0.0 }
    };
    let inherited = if source.number.is_int() { 0.0 } else { source.step.float() / 2.0 / source.number.float().abs() };
    let is_tidy = (&source.number * Exact::from(4)).is_int();
    let widen = |reading: &Value| Value {
        slack: reading.slack + slack(reading) + if is_tidy { 0.0 } else { inherited * reading.exact.float().abs() },
        exact: reading.exact.clone(),
    };
    let readings: Vec<Value> = readings.iter().map(widen).collect();
    let standard = readings.first().map_or(1.0, |reading| reading.exact.float());
    let factor = claim.value().exact.float() / standard;
    let is_near = (0.5..2.0).contains(&factor);
    let is_slipped_digit =
        [0.001, 0.01, 0.1, 10.0, 100.0, 1000.0].iter().any(|power| (factor / power - 1.0).abs() < 0.03);
    let distance = match (is_near, is_slipped_digit) {
        (true, _) => Distance::Near,
        (_, true) => Distance::SlippedDigit,
        _ => Distance::Far,
    };
    // "Above 8,000 feet (2,400 m)" converts the bound itself.
    let source = Amount { is_bound: false, ..source.clone() };
    passage.judge_unless(audit, &[&source], claim, readings, is_doubtful(distance));
}

/// Whether nothing qualifies what ends at this token, as "on Mars" or "compressed" would.
fn ends_clause(passage: &Passage<'_>, end: usize) -> bool {
    let next = passage.tokens.after(end + usize::from(passage.tokens.is_at(end, "long")), 2);
    next.is_empty() || next.is_at(0, ".|;|)|:") || next.is_at(0, ",") && next.is_at(1, "so")
}

/// "There are 86,400 seconds in a day", "One mile is 1.6 km".
fn definition(passage: &Passage<'_>, claim: &Amount, audit: &mut Audit) -> Option<()> {
    let (tokens, end) = (passage.tokens, claim.tokens.end);
    let start = claim.tokens.start - usize::from(claim.is_approximate && claim.tokens.start > 0);
    let (opening, one, end) = if tokens.is_at(end, "in") && tokens.before(start, 2).is_at(0, "there") {
        (start.checked_sub(2)?, end + 1, end + 3)
    } else {
        let one = start.checked_sub(3).filter(|_| tokens.is_before(start, "is|has|equals|contains"))?;
        (one, one, end)
    };
    // An ounce may be troy.
    let unit = Unit::of(tokens.get(one + 1)?).filter(|unit| tokens.is_at(one, "a|an|one") && !unit.is("ounce"))?;
    let source = Amount {
        tokens: one..one + 2,
        span: tokens[one..one + 2].span(),
        number: Exact::ONE,
        step: Exact::ONE,
        scale: 1,
        unit: Some(unit),
        is_approximate: false,
        looks_rounded: false,
        ..claim.clone()
    };
    let is_plain = passage.opens_clause(opening) && ends_clause(passage, end);
    judge(passage, &source, claim, audit, |distance| !is_plain || distance == Distance::Far);
    Some(())
}

fn conversion(passage: &Passage<'_>, [a, b]: &[Amount; 2], audit: &mut Audit) {
    let Some((_, to)) = units(a, b) else { return };
    let link = passage.between(a, b);
    // "12 feet in inches is".
    let names_unit = link.is_at(0, "to|in|into") && link.get(1).and_then(Unit::of) == Some(to);
    let link = link.after(2 * usize::from(names_unit), link.len());
    let is_counted_in = matches!(link, [word] if word.is("in")) && passage.before(a, 3).has("there");
    // "A 10 km race is 6.2 miles".
    let is_sized_thing = passage.before(a, 1).has("a|an")
        && passage.noun(a).is_some()
        && link.is_at(1, "is|equals")
        && link.len() == 2 + usize::from(b.is_approximate)
        && ends_clause(passage, b.tokens.end);
    if !(is_counted_in || is_sized_thing || is_link(link, usize::from(link.has("(|which|that's")) * 2)) {
        return;
    }
    let is_stated = link.has("=|≈|equals|equal|equivalent") || is_counted_in || names_unit;
    // "Every 2 days (4 hours)" and "the limit for 2 GB is 500 MB" name two different quantities.
    let is_described = passage
        .after(b, 1)
        .has("of|each|for|per|on|at|more|less|longer|shorter|over|under|late|early|before|after|away|faster|slower")
        && !passage.after(a, 1).has("of");
    let is_object = passage.before(a, 1).has("every|per|after|within")
        || (passage.before(a, 1).has("for|of|on|in|at") && link.is_at(0, "is|are|costs"));
    // "1 hour, or 50 minutes in a fan oven" is the figure for another case.
    let tail = passage.after(b, 2);
    let is_other_case = link.has("or|(")
        && tail.is_at(0, "if|when|unless|with|without|for|in|on|at")
        && !tail.is_at(1, "total|all|decimal|binary|metric|imperial");
    let is_choice = is_other_case || link.has("or") && passage.around(a).has("either|whichever|choose");
    let (source, claim) = if is_counted_in { (b, a) } else { (a, b) };
    let claim = Amount { is_approximate: claim.is_approximate || link.has("≈"), ..claim.clone() };
    judge(passage, source, &claim, audit, |distance| {
        let may_be_other = is_described || is_object || distance == Distance::Far && !is_stated;
        is_choice || distance != Distance::Near && may_be_other
    });
}

pub(in crate::expr) fn is_availability(amount: &Amount) -> bool {
    amount.is_percent && amount.number >= Exact::from(90) && amount.number < Exact::from(100)
}

/// The downtime that `availability` allows in `period`, in the unit of `claim`.
pub(in crate::expr) fn downtime(availability: &Amount, period: &Unit, claim: &Amount) -> Vec<Value> {
    let share = Exact::ONE - availability.value().exact;
    let Some(unit) = claim.unit.filter(|unit| unit.dimension == Dimension::Time) else { return Vec::new() };
    // February and leap years are not what anyone quotes.
    period
        .sizes()
        .take(if period.is("month") { 3 } else { 2 })
        .map(|size| (&share * size / unit.size()).into())
        .collect()
}

fn period_near(words: &[Token<'_>]) -> Option<&'static Unit> {
    let named = |at: usize| {
        Unit::period_at(words, at).map(|(period, _)| period).or(Unit::of(&words[at]).filter(|_| words[at].is("annual")))
    };
    (0..words.len()).find_map(named).filter(|period| period.dimension == Dimension::Time)
}

/// "You can be down for 8.76 hours a year at 99.9%".
fn downtime_first(passage: &Passage<'_>, [claim, level]: &[Amount; 2], audit: &mut Audit) -> Option<()> {
    let link = passage.between(claim, level);
    let joint = link.len().checked_sub(1 + usize::from(link.is_before(link.len(), "a|an")))?;
    let is_joined = link.len() <= 7 && link.is_at(joint, "at|under|for|with") && link.iter().all(Token::is_word);
    if !is_availability(level) || !is_joined || link.has("and|but|than|compared") {
        return None;
    }
    let readings = downtime(level, claim.per.or_else(|| period_near(link))?, claim);
    let lead = passage.before(claim, 12);
    let is_allowance = lead.has("can|allowed|allows|afford|get|budget|permitted|expect") && !ACTUAL.any(lead);
    let claim = Amount { is_bound: false, is_approximate: claim.is_approximate || claim.is_bound, ..claim.clone() };
    if !readings.is_empty() {
        passage.judge_unless(audit, &[level], &claim, readings, !is_allowance);
    }
    Some(())
}

fn availability(passage: &Passage<'_>, audit: &mut Audit) {
    let mut current: Option<&Amount> = None;
    let mut previous: Option<&Amount> = None;
    for amount in &passage.amounts {
        let lead = previous.map_or(&[][..], |previous| passage.between(previous, amount));
        previous = Some(amount);
        if amount.is_percent {
            current = Some(amount).filter(|amount| is_availability(amount));
        } else if let Some(level) = current.filter(|level| amount.tokens.start - level.tokens.end <= 32) {
            let period = amount
                .per
                .or_else(|| period_near(passage.after(amount, 6)))
                .or_else(|| period_near(lead).filter(|_| lead.len() <= 10));
            let readings = period.map(|period| downtime(level, period, amount)).unwrap_or_default();
            let words = passage.between(level, amount);
            if !readings.is_empty() && (ALLOWANCE.any(words) || ALLOWANCE.any(passage.after(amount, 3))) {
                // "At most 43 minutes" is exactly what an availability allows.
                let claim = Amount {
                    is_bound: false,
                    is_approximate: amount.is_approximate || amount.is_bound && !lead.has("most|up|more"),
                    ..amount.clone()
                };
                let level = Amount { is_bound: false, ..level.clone() };
                passage.judge_unless(
                    audit,
                    &[&level],
                    &claim,
                    readings,
                    ACTUAL.any(words) || words.has("each|both|combined|together"),
                );
            }
        }
    }
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    if passage.amounts.iter().any(is_availability)
        && (AVAILABILITY.any(passage.tokens)
            || passage.amounts.iter().any(|amount| amount.is_percent && amount.number > Exact::from(99)))
    {
        for pair in passage.amounts.array_windows() {
            downtime_first(passage, pair, audit);
        }
        availability(passage, audit);
    }
    passage.amounts.array_windows().for_each(|pair| conversion(passage, pair, audit));
    for amount in passage.amounts.iter().filter(|amount| amount.unit.is_some()) {
        definition(passage, amount, audit);
    }
}
