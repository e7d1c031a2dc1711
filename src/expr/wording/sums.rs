//! Sums in words: a total, an average, and compound growth.

use super::prices::DEALS;
use super::{Passage, is_link, is_year};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt, compound};
use crate::text::{Phrases, Token, Tokens};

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

static TOTAL_BEFORE: Phrases = Phrases::new(
    "for|making|giving a ?grand|combined total of, totaling|totalling, adding|adds|add up to, so|making the|your total ?is, which totals",
);
/// With these, the figures of a sentence are not simply the parts of its total.
static NOT_PARTS: Phrases = Phrases::new(
    "each|per|apiece|twice|both|times|×|x|or|from|to|than|instead|was|another|also|additional|extra|more|less|minus|add+|rest|remaining|other+|among|includ*|if|but",
);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aggregate {
    Mean,
    Sum,
    Median,
    Product,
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
        (None, None) if lead.is_at(0, "together|combined") && lead.len() <= 2 && is_link(link, 0) => Aggregate::Sum,
        _ => return,
    };
    let near = passage.tokens.after(first.tokens.start.saturating_sub(7), 7 + result.tokens.start - first.tokens.start);
    if passage.before(first, 16).has("dropping|drop|excluding|ignoring|discarding|removing|without")
        || near.has("weighted|geometric|harmonic|moving|squares|digits|reciprocals|trimmed|between|rolling")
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

/// "Rent is $1,200 and food is $400, for a total of $1,600".
fn itemised(passage: &Passage<'_>, audit: &mut Audit) -> Option<()> {
    /// How many tokens back an earlier part of the total may stand.
    const REACH: usize = 120;
    let (total, parts @ [first, .., last]) = passage.amounts.split_last()? else { return None };
    let link = passage.between(last, total);
    let cue =
        TOTAL_BEFORE.ending_at(link, link.len().saturating_sub(usize::from(total.is_approximate))).or_else(|| {
            let comma = link.iter().position(|token| token.is(",|—"))?;
            let is_named = passage.after(total, 3).has("total|altogether");
            (is_named && link[comma..].iter().all(super::is_linking)).then_some(comma)
        })?;
    let is_part = |part: &Amount| part.is_like(total) && part.unit == total.unit && part.per == total.per;
    let are_listed = parts.array_windows().all(|[a, b]| passage.between(a, b).has(",|and"));
    let counts_one_thing = passage.noun(total).map_or(parts.len() > 2, |noun| passage.noun(first) == Some(noun));
    let is_measured = !total.is_percent && (!total.is_count() || counts_one_thing && !parts.iter().any(is_year));
    if !(parts.iter().all(is_part) && are_listed && is_measured) {
        return None;
    }
    let sum = Value::sum(&parts.iter().map(Amount::value).collect::<Vec<_>>());
    let gap = sum.exact.distance(&total.value().exact);
    let tokens = passage.document.tokens.as_slice();
    let earlier = tokens.before(tokens.partition_point(|token| token.span().start < total.span.start), REACH);
    // The gap is a figure from before, or a part that is taken off or counted twice.
    let is_explained = earlier
        .iter()
        .filter_map(Token::decimal)
        .map(|figure| figure.exact())
        .any(|figure| figure == gap || figure * Exact::from(2) == gap);
    let is_near = (0.75..1.33).contains(&(total.value().exact.float() / sum.exact.float()));
    let items = &passage.tokens[..last.tokens.end + cue];
    let has_unpriced_part = link[..cue].has("and|plus|with")
        || passage.after(total, 4).has("with|after|including|once")
        || passage.is_accounted_for(total);
    let is_doubtful =
        is_explained || !is_near || has_unpriced_part || NOT_PARTS.any(items) || DEALS.any(passage.tokens);
    // A plain list of figures is judged as an aggregate, which needs fewer doubts.
    let is_plain_list = parts.array_windows().all(|[a, b]| passage.between(a, b).iter().all(|word| word.is(",|and")));
    if !is_plain_list {
        passage.judge_unless(audit, &[first, last], total, [sum], is_doubtful);
    }
    Some(())
}

/// "We sold 120 in January, 150 in February and 180 in March, an average of 150".
fn itemised_mean(passage: &Passage<'_>, audit: &mut Audit) -> Option<()> {
    static MEAN: Phrases = Phrases::new("an average of, averaging, the average is");
    let (mean, parts @ [first, _, .., last]) = passage.amounts.split_last()? else { return None };
    let link = passage.between(last, mean);
    let cue = MEAN.ending_at(link, link.len().saturating_sub(usize::from(mean.is_approximate)))?;
    let is_part = |part: &Amount| part.is_like(mean) && part.unit == mean.unit && !is_year(part);
    let is_item = |words: &[Token<'_>]| words.len() <= 5 && words.has(",|and") && words.has("in|on");
    let are_listed = parts.array_windows().all(|[a, b]| is_item(passage.between(a, b)));
    // A mean of shares is often weighted.
    if mean.is_percent || cue > 5 || !are_listed || !parts.iter().all(is_part) {
        return None;
    }
    let values: Vec<Value> = parts.iter().map(Amount::value).collect();
    let claimed = mean.value().exact;
    let is_within = values.iter().any(|part| part.exact < claimed) && values.iter().any(|part| part.exact > claimed);
    // "Against an average of 140" and "nationally the average is" bring in another one.
    let is_own =
        link[..cue].split(|word| word.is(",|—")).nth(1).is_some_and(|words| words.iter().all(super::is_linking));
    let is_doubtful = !is_within
        || !is_own
        || !passage
            .ends_with(mean, usize::from(passage.noun(mean).is_some() && passage.noun(mean) == passage.noun(first)));
    passage.judge_unless(audit, &[first, last], mean, Value::mean(&values), is_doubtful);
    Some(())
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
        OTHER_FLOWS.any(tokens) || passage.is_accounted_for(result) || tokens.has("depreciates|loses|declines|falls"),
    );
    Some(())
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    let amounts = passage.amounts.as_slice();
    growth(passage, audit);
    itemised(passage, audit);
    itemised_mean(passage, audit);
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
