//! A rate, a span of time and what they make: "60 mph for 3 hours covers 180 miles", in any order.

use super::{Passage, is_link, is_linking, is_near};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt};
use crate::text::{Phrases, Tokens};

/// With these the rate is not steady, or the figure is not all that it makes.
static UNSTEADY: Phrases = Phrases::new(
    "but|then|plus|still|left|remain*|more|less|another|extra|additional|only|already|after|before|until|while|or|than|instead|stop+|break+|rest+|traffic|overhead,
     limit+|cap+|quota|max*|peak*|top|burst*|allow+|realistic*|practice|actual*|expect+|budget+|buffer+|spare|headroom|away|ahead|behind|back|round|return+|each|both,
     wind|headwind|tailwind|current|upstream|downstream|accelerat*|start+|build+|increas*|compress*|parallel|loses|leak*|net|unique|target|goal|toward+|off|first|last|next|rated|yet|although|though|despite",
);
static YIELDS: Phrases = Phrases::new(
    "cover+|travel+|go|goes|deliver+|produce+|process+|handle+|generate+|yield+|give+|make+|move+|pump+|use+|write+|total+|means|is|that's|equals, you|you'll|we get, add+ up, come+|work+ ?out to",
);
/// In the past tense a time is one that was measured, whatever the rate promised.
static TAKES: Phrases = Phrases::new("take|takes|last|lasts, finish|finishes|done|there in");
static AVERAGES: Phrases = Phrases::new("average+|speed|pace|rate|throughput|that's|is, come+|work+ ?out to");

/// What is counted: a unit, or a noun such as "pages".
#[derive(Clone, Copy)]
enum Measure<'p> {
    Unit(&'static Unit),
    Noun(&'p str),
}

impl<'p> Measure<'p> {
    fn of(passage: &Passage<'p>, amount: &Amount) -> Option<Self> {
        amount.unit.map(Self::Unit).or_else(|| passage.noun(amount).map(Self::Noun))
    }

    /// How many of `other` make one of this; nothing if they measure different things.
    fn in_terms_of(self, other: Self) -> Vec<Exact> {
        match (self, other) {
            (Self::Unit(mine), Self::Unit(theirs)) if mine.dimension == theirs.dimension => mine.in_terms_of(theirs),
            (Self::Noun(mine), Self::Noun(theirs)) if mine == theirs => vec![Exact::ONE],
            _ => Vec::new(),
        }
    }
}

/// What a rate counts, and over which period.
fn rate_of<'p>(passage: &Passage<'p>, amount: &Amount) -> Option<(Measure<'p>, &'static Unit)> {
    let measure = Measure::of(passage, amount)?;
    let abbreviated = |unit: &str| Unit::named(unit).map(Measure::Unit).zip(Unit::named("hour"));
    let rate = match measure {
        Measure::Noun("mph") => abbreviated("mile"),
        Measure::Noun("kph" | "kmh") => abbreviated("km"),
        Measure::Noun(_) => Some((measure, Unit::period_at(passage.tokens, amount.tokens.end + 1)?.0)),
        Measure::Unit(_) => Some((measure, amount.per?)),
    };
    rate.filter(|(_, period)| period.dimension == Dimension::Time)
}

/// Whether a rate per `period` may pause within `span`: weeks and years have days off.
pub(super) fn has_days_off(span: &Amount, period: &Unit) -> bool {
    span.unit.is_some_and(|unit| unit != period && ["week", "month", "year"].iter().any(|name| unit.is(name)))
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) -> Option<()> {
    let all @ [first, second, claim] = passage.amounts.as_slice() else { return None };
    if all.iter().any(|amount| amount.is_money() || amount.is_percent) {
        return None;
    }
    let (rate, (counted, period)) = all.iter().find_map(|amount| Some((amount, rate_of(passage, amount)?)))?;
    let others = || all.iter().filter(|amount| rate_of(passage, amount).is_none());
    let span = others().find(|amount| amount.unit.is_some_and(|unit| unit.dimension == Dimension::Time))?;
    let quantity = others().find(|amount| amount.span != span.span)?;
    let sizes = counted.in_terms_of(Measure::of(passage, quantity)?);
    let periods = span.unit?.in_terms_of(period);
    let factors = sizes.iter().flat_map(|size| periods.iter().map(move |count| Value::from(size * count)));

    let link = passage.between(second, claim);
    // Any other word may bring in another thing: "the box is 30 tablets", "a cruising speed of 55 mph".
    let label = usize::from(passage.noun(second).is_some());
    let label = Unit::period_at(link, label).map_or(label, |(_, end)| end);
    let is_plain = link.after(label, link.len()).iter().all(|word| {
        is_linking(word)
            || word.is("he|she|they|i|and|get|there|finish|finishes|done")
            || [&YIELDS, &TAKES, &AVERAGES].iter().any(|verbs| verbs.has(word))
    });
    let is_spanned = passage.before(span, 2).has("for|in|over") || passage.after(span, 1).has("at|of");
    let (is_linked, readings): (bool, Vec<Value>) = if claim.span == quantity.span {
        (
            is_spanned && YIELDS.any(link),
            factors.map(|factor| factor.times(&rate.value()).times(&span.value())).collect(),
        )
    } else {
        let (is_linked, divisor) = if claim.span == span.span {
            (TAKES.any(link), rate)
        } else {
            (is_spanned && (AVERAGES.any(link) || is_link(link, 1)), span)
        };
        (is_linked, factors.filter_map(|factor| quantity.value().over(&factor.times(&divisor.value()))).collect())
    };
    if !is_linked || link.len() > 10 || readings.is_empty() {
        return None;
    }
    // A time needed is rounded up as often as down, and an estimate of one is loose.
    let slack = if claim.span == span.span { claim.step.float() / 2.0 } else { 0.0 };
    let readings: Vec<Value> =
        readings.into_iter().map(|value| Value { slack: value.slack + slack, ..value }).collect();
    let is_over = claim.value().exact > readings[0].exact;
    // A time is padded, and so is the pace that is needed to finish.
    let is_padded = is_over
        && (claim.span == span.span && claim.is_approximate
            || claim.span == rate.span && passage.tokens.has("to|need|needs"));
    let has_days_off = has_days_off(span, period) && is_over != (claim.span == quantity.span);
    // "Rest and 2 miles" is another item.
    let is_next_item = link.has("and") && !link.has("you|you'll|it");
    let is_doubtful = !is_plain
        || is_padded
        || has_days_off
        || is_next_item
        || !is_near(claim, &readings[0])
        || UNSTEADY.any(passage.tokens)
        || passage.has_preamble(first)
        || !passage.ends_with(claim, usize::from(claim.unit.is_none()));
    passage.judge_unless(audit, &[first, second], claim, readings, is_doubtful);
    Some(())
}
