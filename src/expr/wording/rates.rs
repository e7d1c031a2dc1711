//! A rate, a span of time and what they make: "60 mph for 3 hours covers 180 miles", in any order.

use super::{Passage, is_link, is_near};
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
     wind|headwind|tailwind|current|upstream|downstream|accelerat*|start+|build+|increas*|compress*|parallel|loses|leak*|net|unique|target|goal|toward+|off|first|last|next",
);
static YIELDS: Phrases = Phrases::new(
    "cover+|travel+|go|goes|deliver+|produce+|process+|handle+|generate+|yield+|get+|give+|make+|move+|pump+|use+|write+|total+|means|is|that's|equals, add+ up, come+|work+ ?out to",
);
static TAKES: Phrases = Phrases::new("take+|took|last+, finish+|done|there in");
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
    let is_loose = claim.span == span.span && claim.is_approximate && claim.value().exact > readings[0].exact;
    let tail = passage.after(claim, 3);
    // "30 tablets in the pack" is a stock, and "rest and 2 miles" another item.
    let is_stock = tail.has("in") && !tail.has("total|all");
    let is_next_item = link.has("and") && !link.has("you|you'll|it");
    let is_doubtful = is_loose
        || !is_near(claim, &readings[0])
        || UNSTEADY.any(passage.tokens)
        || is_next_item
        || is_stock
        || passage.is_qualified(claim);
    passage.judge_unless(audit, &[first, second], claim, readings, is_doubtful);
    Some(())
}
