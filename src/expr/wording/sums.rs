//! Sums in words: a count at a price, a rate over another period, an average, and compound growth.

use super::{Passage, is_link};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt, compound};
use crate::text::{Phrases, Token, Tokens};

/// Any of these may change a price for a reason that the figures do not show.
static DEALS: Phrases = Phrases::new(
    "discount+|save+|savings|free|upfront|prepaid|prepay+|off|promo*|deal|bundle+|tax|taxes|fee+|shipping|tip|including|excluding|cheaper|commit*|coupon|rebate|bonus|overtime|benefits,
     up front, in advance, billed|paid|pay|paying|bill ?for ?the annually|yearly|year, annual plan|billing|subscription|contract|pass|membership, if you",
);
static AGGREGATES: [(Phrases, Aggregate); 4] = [
    (Phrases::new("average+|mean"), Aggregate::Mean),
    (Phrases::new("sum+|total+, add+ ?up"), Aggregate::Sum),
    (Phrases::new("median"), Aggregate::Median),
    (Phrases::new("product, multiply+"), Aggregate::Product),
];
static GROWS: Phrases = Phrases::new(
    "grow+|grew|grown|become+|worth|reach+|yield+|compound*|balance|mature+|interest|earn+, end+ up, turn+ into, have",
);
static OTHER_FLOWS: Phrases = Phrases::new(
    "payment+|contribut*|add+|withdraw*|inflation|tax|taxes|fee+|loan|mortgage|repay*|amortiz*|annuity|today's|present|need+|discounted",
);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aggregate {
    Mean,
    Sum,
    Median,
    Product,
}

fn is_nouns(words: &[Token<'_>]) -> bool {
    words.len() <= 5
        && words
            .iter()
            .all(|word| word.is("-") || (word.is_word() && !word.is("and|or|but|to|from|than|plus|with|per|each")))
}

/// "12 seats at $15 each, $180 in total", "At $15 a seat, 12 seats cost $180".
fn count_at_price(passage: &Passage<'_>, [a, b, total]: &[Amount; 3], audit: &mut Audit) {
    let (first, second) = (passage.between(a, b), passage.between(b, total));
    let each = |words: &[Token<'_>]| {
        if words.is_at(0, "each|apiece") {
            1
        } else if words.is_at(0, "per|a|an|/") {
            2
        } else {
            0
        }
    };
    let cut = first.len().saturating_sub(1 + usize::from(b.is_approximate));
    let is_count_first = first.is_at(cut, "at|@|costing|for|of|weighing")
        && is_nouns(&first[..cut])
        && (each(second) > 0 || b.per.is_some() || first.is_at(cut, "@|at"));
    let rest = first.after(each(first), 8);
    let is_price_first = (each(first) > 0 || a.per.is_some())
        && matches!(rest, [word] | [_, word] if word.is("for|over|across|,") || word.is("the|your") && rest[0].is(",|for"));
    let (count, price, link) = match (is_count_first, is_price_first) {
        (true, _) => (a, b, second.after(each(second), 16)),
        (_, true) => (b, a, second),
        _ => return,
    };
    let is_linked = is_link(link, 2)
        || (link.len() <= 2 && link.is_at(0, ",|for") && passage.after(total, 3).has("total|altogether|all|overall"));
    if !is_linked
        || count.is_percent
        || count.is_money()
        || price.is_percent
        || !total.is_like(price)
        || (price.is_count() && !passage.after(price, 2).has("each|per") && price.per.is_none())
    {
        return;
    }
    let product = count.value().times(&price.value());
    let mut factors = match (count.unit, price.per, total.per) {
        (Some(span), Some(period), _) if span.dimension == period.dimension && count.per == total.per => {
            span.in_terms_of(period)
        }
        (None, Some(period), Some(other)) => other.in_terms_of(period),
        (Some(_), Some(_), _) | (_, None, Some(_)) => return,
        _ => vec![Exact::ONE],
    };
    if let Some((from, to)) = price.unit.zip(total.unit) {
        factors =
            factors.iter().flat_map(|factor| from.in_terms_of(to).into_iter().map(move |size| size * factor)).collect();
    }
    // "12 seats at $15, or $18 with support" offers another price.
    let is_other_price = passage.after(total, 1).has("each|per|apiece")
        || (link.has("or") && !passage.after(total, 3).has("total|altogether|all") && total.per == price.per);
    let is_doubtful = is_other_price
        || DEALS.affirmed(passage.tokens.after(a.tokens.start.saturating_sub(12), 48))
        || passage.before(a, 2).has("and|plus|+");
    passage.judge_unless(
        audit,
        &[count, price],
        total,
        factors.iter().map(|factor| product.scaled(factor)),
        is_doubtful,
    );
}

/// "$40 a month, or $480 a year".
fn other_period(passage: &Passage<'_>, [a, b]: &[Amount; 2], audit: &mut Audit) {
    let period = |amount: &Amount| {
        let after_noun = (1..3)
            .filter(|&words| is_nouns(passage.tokens.after(amount.tokens.end, words)))
            .find_map(|words| Unit::period_at(passage.tokens, amount.tokens.end + words));
        amount
            .per
            .map(|period| (period, amount.tokens.end))
            .or(after_noun)
            .filter(|(period, _)| period.dimension == Dimension::Time)
    };
    let Some(((from, end), (to, _))) = period(a).zip(period(b)) else { return };
    let link = passage.tokens.get(end..b.tokens.start).unwrap_or_default();
    if from == to || !a.is_like(b) || a.is_percent || !is_link(link, 0) {
        return;
    }
    let noun = |amount: &Amount| {
        passage.after(amount, 1).first().filter(|_| amount.per.is_none()).map(|word| word.text().to_owned())
    };
    let sizes = a.unit.zip(b.unit).map_or_else(|| vec![Exact::ONE], |(from, to)| from.in_terms_of(to));
    let factors = to.in_terms_of(from);
    let readings = factors.iter().flat_map(|factor| sizes.iter().map(move |size| a.value().scaled(&(factor * size))));
    let near = passage.tokens.after(a.tokens.start.saturating_sub(12), 48);
    // Limits and tariffs are set for each period apart: "100 requests a minute or 5,000 a day".
    let is_tariff = near.has(
        "limit|limits|limited|quota|cap|capped|allows|max|maximum|whichever|either|rent|rents|rental|parking|choose",
    ) && link.has("or");
    let is_hourly_price =
        a.is_money() && (from.is("hour") || from.is("day")) && link.has("or") && !b.is_approximate && !to.is("year");
    let is_other_thing = noun(a).zip(noun(b)).is_some_and(|(mine, theirs)| mine != theirs);
    passage.judge_unless(
        audit,
        &[a],
        b,
        readings,
        DEALS.affirmed(near) || is_tariff || is_hourly_price || is_other_thing,
    );
}

/// "The average of 4, 8 and 9 is 7", "4, 8 and 9 add up to 21".
fn aggregate(passage: &Passage<'_>, list: &[Amount], result: &Amount, audit: &mut Audit) {
    let (first, last) = (&list[0], &list[list.len() - 1]);
    let (lead, link) = (passage.before(first, 7), passage.between(last, result));
    let named = |words: &[Token<'_>]| {
        AGGREGATES
            .iter()
            .filter_map(|(names, kind)| Some((names.find_all(words).last()?.start, *kind)))
            .max_by_key(|(at, _)| *at)
    };
    let is_soft = link.len() <= 8 && !link.has("and|but|while|plus|than|from|against");
    let kind = match (named(link), named(lead)) {
        (Some((_, kind)), _) if is_soft => kind,
        (None, Some((at, kind))) if is_link(link, 1) && (lead[at..].has("of") || lead[at].text().ends_with("ing")) => {
            kind
        }
        _ => return,
    };
    let near = passage.tokens.after(first.tokens.start.saturating_sub(7), 7 + result.tokens.start - first.tokens.start);
    if near.has("weighted|geometric|harmonic|moving|squares|digits|reciprocals|trimmed|between|rolling")
        || !list.iter().all(|amount| amount.is_like(first) || amount.is_count() || first.is_count())
    {
        return;
    }
    let has_units = list.iter().chain([result]).all(|amount| amount.unit.is_some());
    let shares_suffix = |amount: &Amount| amount.is_count() && amount.scale == 1;
    let value = |amount: &Amount| match result.unit.filter(|_| has_units && kind != Aggregate::Product) {
        Some(unit) => amount.in_base_unit().scaled(&(Exact::ONE / unit.size())),
        None if shares_suffix(amount) => amount.bare().scaled(&last.factor()),
        None => amount.value(),
    };
    let mut values: Vec<Value> = list.iter().map(value).collect();
    values.sort_by(|a, b| a.exact.cmp(&b.exact));
    let reading = match kind {
        Aggregate::Sum => Some(Value::sum(&values)),
        Aggregate::Mean => Value::mean(&values),
        Aggregate::Median => Value::mean(&values[(values.len() - 1) / 2..=values.len() / 2]),
        Aggregate::Product => values
            .iter()
            .try_fold(Value::from(1), |product, value| Some(product.times(value)).filter(Value::is_bounded)),
    };
    let is_label = passage.before(first, 1).iter().any(|word| word.is("days|weeks|years|rows|items|steps|questions|lines|months|rooms|chapters|grades|ages|tests|phases|columns|levels|tiers"));
    let is_unlike =
        !(result.is_like(last) || result.is_count() || last.is_count() && !result.is_money() && !result.is_percent)
            || last.unit.is_some() && result.unit.is_some() && !has_units && last.unit != result.unit;
    passage.judge_unless(
        audit,
        &[first, last],
        result,
        reading,
        is_label || is_unlike || result.per != last.per && result.per.is_some() && kind == Aggregate::Sum,
    );
}

/// "$1,000 at 5% a year for 10 years grows to $1,628.89".
fn growth(passage: &Passage<'_>, audit: &mut Audit) -> Option<()> {
    let (tokens, [.., result]) = (passage.tokens, passage.amounts.get(..4)?) else { return None };
    let inputs = &passage.amounts[..3];
    let start = inputs.iter().find(|amount| amount.is_money() && amount.per.is_none())?;
    let rate = inputs.iter().find(|amount| amount.is_percent)?;
    let (span, unit) = inputs
        .iter()
        .find_map(|amount| Some((amount, amount.unit.filter(|unit| unit.dimension == Dimension::Time)?)))?;
    if !result.is_money() || result.per.is_some() || !GROWS.any(tokens) {
        return None;
    }
    let compounding = tokens.iter().position(|word| word.text().starts_with("compound"));
    let stated = compounding.and_then(|at| {
        tokens
            .after(at.saturating_sub(1), 3)
            .iter()
            .find(|word| word.text().ends_with("ly") || word.is("annual|semi|continuous"))
    });
    let period = rate.per.filter(|_| compounding != Some(rate.tokens.end)).or(Unit::named("year"))?;
    let periods = span.value().exact * unit.in_terms_of(period).first()?;
    let times: &[i64] = match stated.map(Token::text) {
        _ if tokens.has("simple") => &[],
        Some("annually" | "yearly" | "annual") => &[1],
        Some("monthly") if period.is("year") => &[12],
        Some("quarterly") if period.is("year") => &[4],
        Some("semiannually" | "semi") => &[2],
        _ => &[1, 2, 4, 12, 365, 1_000_000],
    };
    let (principal, rate_value) = (start.value().exact, rate.value().exact);
    let mut ends: Vec<Exact> = times
        .iter()
        .filter_map(|&times| {
            compound(&principal, &(&rate_value / Exact::from(times)), &(&periods * Exact::from(times)))
        })
        .collect();
    ends.extend(compounding.is_none().then(|| &principal * (Exact::ONE + &rate_value * &periods)));
    let is_interest = passage.before(result, 5).has("earn|earns|earned|interest|gain|gains|yields|by")
        || passage.after(result, 3).has("interest");
    let gains: Vec<Exact> = ends.iter().filter(|_| is_interest).map(|end| end - &principal).collect();
    // People round the growth factor to four places before they multiply.
    let slack = principal.float().abs() * 5e-5;
    let readings = ends.into_iter().chain(gains).map(|exact| Value { exact, slack });
    passage.judge_unless(
        audit,
        &[start, rate, span],
        result,
        readings,
        OTHER_FLOWS.any(tokens) || tokens.has("depreciates|loses|declines|falls"),
    );
    Some(())
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    let amounts = passage.amounts.as_slice();
    growth(passage, audit);
    amounts.array_windows().for_each(|triple| count_at_price(passage, triple, audit));
    amounts.array_windows().for_each(|pair| other_period(passage, pair, audit));
    let mut start = 0;
    for end in 1..amounts.len() {
        let words = passage.between(&amounts[end - 1], &amounts[end]);
        if words.is_empty() || !words.iter().all(|word| word.is(",|and|&")) {
            if end - start >= 2 {
                aggregate(passage, &amounts[start..end], &amounts[end], audit);
            }
            start = end;
        }
    }
}
