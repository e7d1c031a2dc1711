//! A count at a price, a bill split evenly, and a rate over another period.

use super::rates::has_days_off;
use super::{Passage, is_attempt, is_link, is_linking};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt};
use crate::text::{Phrases, Token, Tokens};

/// Any of these may change a price for a reason that the figures do not show.
pub(super) static DEALS: Phrases = Phrases::new(
    "discount+|save+|savings|free|upfront|prepaid|prepay+|off|promo*|deal|bundle+|tax|taxes|fee+|shipping|tip|including|excluding|cheaper|commit*|coupon|rebate|bonus|overtime|benefits|invest*|interest|apy|compound*|returns|fund|retirement,
     up front, in advance, billed|paid|pay|paying|bill ?for ?the annually|yearly|year, annual plan|billing|subscription|contract|pass|membership",
);
/// A year of these is not twelve months.
static PART_OF_A_YEAR: Phrases = Phrases::new(
    "contract|lease|term|terms|semester+|season|seasonal|academic|school|closed, #|six|eight|nine|ten|eleven month|months",
);

fn is_nouns(words: &[Token<'_>]) -> bool {
    words.len() <= 5
        && words
            .iter()
            .all(|word| word.is("-") || (word.is_word() && !word.is("and|or|but|to|from|than|plus|with|per|each")))
}

/// How many tokens say "each" or "per seat" at the start of `words`.
fn each(words: &[Token<'_>]) -> usize {
    if words.is_at(0, "each|apiece") { 1 } else { 2 * usize::from(words.is_at(0, "per|a|an|/")) }
}

/// "12 seats at $15 each".
fn is_priced(passage: &Passage<'_>, count: &Amount, price: &Amount) -> bool {
    let words = passage.between(count, price);
    let cut = words.len().saturating_sub(1 + usize::from(price.is_approximate));
    let is_unit_price = each(passage.after(price, 2)) > 0 || price.per.is_some() || words.is_at(cut, "@|at");
    let is_joined = words.is_at(cut, "at|@|costing|for|of|weighing")
        || words.is_at(cut, "with") && passage.after(price, 1).has("each");
    is_joined && is_nouns(&words[..cut]) && is_unit_price
}

fn judge_total(passage: &Passage<'_>, [count, price, total]: [&Amount; 3], is_doubtful: bool, audit: &mut Audit) {
    let is_per_item = passage.after(price, 2).has("each|per") || passage.before(price, 3).is_at(0, "each");
    let is_bare_price = price.is_count() && !is_per_item && price.per.is_none();
    if count.is_percent || count.is_money() || price.is_percent || !total.is_like(price) || is_bare_price {
        return;
    }
    let product = count.value().times(&price.value());
    let is_for_period =
        super::is_near(total, &product) && passage.ends_with(total, 0) && !passage.between(price, total).has("or");
    let mut factors = match (count.unit, price.per, total.per) {
        (Some(span), Some(period), _) if span.dimension == period.dimension && count.per == total.per => {
            span.in_terms_of(period)
        }
        (None, Some(period), Some(other)) => other.in_terms_of(period),
        // "14 licences at $120 each, $1,680 a year": the price is for that period, if the total is near.
        (None, None, Some(_)) if is_for_period => vec![Exact::ONE],
        (Some(_), Some(_), _) | (_, None, Some(_)) => return,
        _ => vec![Exact::ONE],
    };
    if let Some((from, to)) = price.unit.zip(total.unit) {
        factors =
            factors.iter().flat_map(|factor| from.in_terms_of(to).into_iter().map(move |size| size * factor)).collect();
    }
    let start = count.tokens.start.min(price.tokens.start);
    // "Saving $250 a month" is no discount, though over years or at a rate it earns interest.
    let is_put_aside = passage.before(price, 1).has("save|saving")
        && price.per.is_some()
        && passage.ends_with(total, 0)
        && !count.unit.is_some_and(|unit| unit.is("year"))
        && !passage.around(price).has("%");
    let is_deal = DEALS.affirmed(passage.tokens.after(if is_put_aside { start } else { start.saturating_sub(12) }, 48));
    let is_other_price = passage.after(total, 1).has("each|per|apiece");
    let readings: Vec<Value> = factors.iter().map(|factor| product.scaled(factor)).collect();
    let first = if count.tokens.start == start { count } else { price };
    let is_part_time = price.per.is_some_and(|period| !price.is_money() && has_days_off(count, period))
        && readings.first().is_some_and(|full| total.value().exact < full.exact);
    // Disks and servers give less together than apart.
    let is_yield = !price.is_money()
        && passage.between(price, total).has("gives|giving|yields|leaves|leaving")
        && readings.first().is_some_and(|full| total.value().exact < full.exact);
    let has_more = is_yield
        || passage.has_further_factor(first, total, &readings)
        || if total.tokens.start > start {
            !passage.stands_alone(first, total)
        } else {
            passage.is_accounted_for(total) || passage.has_terms(first)
        }
        || !readings.iter().any(|reading| is_attempt(total, reading));
    passage.judge_unless(
        audit,
        &[count, price],
        total,
        readings,
        is_doubtful || is_deal || is_other_price || has_more || is_part_time,
    );
}

/// "12 seats at $15 each, $180 in total", "At $15 a seat, 12 seats cost $180".
fn count_at_price(passage: &Passage<'_>, [a, b, total]: &[Amount; 3], audit: &mut Audit) {
    let (first, second) = (passage.between(a, b), passage.between(b, total));
    let is_count_first = is_priced(passage, a, b);
    let rest = first.after(each(first), 8);
    let is_price_first = (each(first) > 0 || a.per.is_some())
        && matches!(rest, [word] | [_, word] if word.is("for|over|across|,") || word.is("the|your") && rest[0].is(",|for"));
    let counts_contents = passage.noun(a).is_some() && passage.noun(a) == passage.noun(total);
    // "Each ticket costs $12, so 15 tickets cost $180".
    let is_one_then_many = matches!(passage.before(a, 3), [one, thing, verb]
        if one.is("each|one|a") && verb.is("costs|is|weighs|holds|contains|has")
            && passage.noun(b).is_some_and(|things| matches!(things.strip_prefix(thing.text()), Some("s" | "es"))))
        && first.len() <= 2 + usize::from(counts_contents)
        && first.has("so")
        && (counts_contents || passage.after(total, 1).iter().all(|word| word.is("in|total|altogether")));
    let (count, price, link) = match (is_count_first, is_price_first || is_one_then_many) {
        (true, _) => (a, b, second.after(each(second), 16)),
        (_, true) => (b, a, second),
        _ => return,
    };
    // "Net revenue" and "annual revenue" are something else.
    let names_total = matches!(link, [comma, article @ .., name, is]
        if comma.is(",") && name.is("revenue|payroll|subtotal") && is.is("is")
            && article.iter().all(|word| word.is("the|your|our|total")));
    let is_linked = is_link(link, 2)
        || names_total
        || is_one_then_many && matches!(link, [_, verb] if verb.is("hold|contain|have|weigh"))
        || (link.len() <= 2 && link.is_at(0, ",|for") && passage.after(total, 3).has("total|altogether|all|overall"));
    // "12 seats at $15, or $18 with support" offers another price.
    let is_offer = link.has("or") && !passage.after(total, 3).has("total|altogether|all") && total.per == price.per;
    let is_last_of_many = passage.before(a, 2).has("and|plus|+");
    // "Which leaves $320" and "bringing the total to $940" start from an earlier sum.
    let is_running_total = link.has("leaves|leaving")
        || link.has("brings|bringing")
            && (link.has("you|us") || !super::is_near(total, &count.value().times(&price.value())));
    if is_linked {
        let is_doubtful = is_offer || is_last_of_many || is_running_total;
        judge_total(passage, [count, price, total], is_doubtful, audit);
    }
}

/// "You pay $180 for 12 seats at $15 each", "Total: $520 (8 nights at $65)".
fn total_first(passage: &Passage<'_>, [total, count, price]: &[Amount; 3], audit: &mut Audit) {
    let (lead, link) = (passage.before(total, 5), passage.between(total, count));
    let is_joined = link.len() <= 5 && link.has("for|(|:|—") && link.iter().all(is_linking) && !link.has("or");
    if !is_joined || !total.is_money() || !is_priced(passage, count, price) {
        return;
    }
    let is_whole = link.has("(|total|altogether")
        || lead.has("total|pay|pays|paid|cost|costs|comes|came|spend|spent|bill|owe|earn|earns|earned");
    let is_part = lead.has("deposit|budget|extra|more|less|down|left|only|additional|another|balance|profit|refund");
    let rest = passage.tokens.after(price.tokens.end + each(passage.after(price, 2)), 2);
    let ends_there = rest.is_empty() || rest.is_at(0, ".|)|;") || rest.is_at(0, ",") && rest.is_at(1, "so|which");
    judge_total(passage, [count, price, total], !is_whole || is_part || !ends_there, audit);
}

/// "$220 split four ways is $55 each".
fn even_split(passage: &Passage<'_>, audit: &mut Audit) -> Option<()> {
    let [a, b, share] = passage.amounts.as_slice() else { return None };
    let (whole, count) = if a.is_money() { (a, b) } else { (b, a) };
    let is_split = passage.tokens[..share.tokens.start].has("split|splitting|divided|dividing|divide|shared");
    let counts_sharers =
        passage.before(count, 1).has("between|among|amongst|across|by") || passage.after(count, 1).has("ways");
    let is_each = passage.after(share, 1).has("each|apiece") || passage.after(share, 2).has("person|head");
    let are_alike = whole.is_money() && count.is_count() && share.is_like(whole) && share.per == whole.per;
    if !(is_split && counts_sharers && is_each && are_alike && is_link(passage.between(b, share), 1)) {
        return None;
    }
    // A share is rounded up, so that the bill is covered.
    let value = whole.value().over(&count.value())?;
    let reading = Value { slack: value.slack + share.step.float() / 2.0, ..value };
    let is_uneven = DEALS.any(passage.tokens) || passage.tokens.has("and|plus|after|with|unevenly|couples|others");
    passage.judge_unless(audit, &[whole, count], share, [reading], is_uneven);
    Some(())
}

/// Whether `yearly` reads as the cheaper plan of a price list, and not as twelve times `monthly`.
fn is_annual_plan(monthly: &Amount, yearly: &Amount, link: &[Token<'_>]) -> bool {
    let months = yearly.value().exact.float() / monthly.value().exact.float();
    let is_cheaper = monthly.is_money() && !yearly.is_approximate && (5.0..12.0).contains(&months);
    // A plan that saves only a few percent is rare, so a figure that close is more likely a slip.
    let is_alternative = matches!(link, [only] if only.is("or")) || months < 11.0 && link.len() <= 2 && link.has("or");
    // Two months free, or a price that ends in nines.
    let looks_set = (months - 10.0).abs() < 0.02 || yearly.number.float().floor() % 10.0 == 9.0;
    is_cheaper && (is_alternative || looks_set && link.len() <= 2 && link.has("or|("))
}

/// "$60 a week on takeout, that's", "At $6 a day, your coffee costs".
fn names_habit(passage: &Passage<'_>, rate: &Amount, link: &[Token<'_>]) -> bool {
    let is_spent_on = link.is_at(0, "on|for") && link.has("that's|which|comes|adds|works") && is_link(link, 2);
    let is_cost = passage.before(rate, 1).has("at") && link.is_at(0, ",") && link.is_at(1, "your|that|this|it");
    let names_one = link.has("costs|comes|adds") && !link.has("total|bill|budget") && is_link(link.after(1, 8), 2);
    rate.is_money() && (is_spent_on || is_cost && names_one)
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
    let Some(((from, end), (to, last))) = period(a).zip(period(b)) else { return };
    let link = passage.tokens.get(end..b.tokens.start).unwrap_or_default();
    if from == to || !a.is_like(b) || a.is_percent || !is_link(link, 0) && !names_habit(passage, a, link) {
        return;
    }
    let noun = |amount: &Amount| {
        passage.after(amount, 1).first().filter(|_| amount.per.is_none()).map(|word| word.text().to_owned())
    };
    let sizes = a.unit.zip(b.unit).map_or_else(|| vec![Exact::ONE], |(from, to)| from.in_terms_of(to));
    let factors = to.in_terms_of(from);
    let readings: Vec<Value> =
        factors.iter().flat_map(|factor| sizes.iter().map(move |size| a.value().scaled(&(factor * size)))).collect();
    let near = passage.tokens.after(a.tokens.start.saturating_sub(12), 48);
    // Limits and tariffs are set for each period apart: "100 requests a minute or 5,000 a day".
    let is_tariff = near.has(
        "limit|limits|limited|quota|cap|capped|allows|max|maximum|whichever|either|rent|rents|rental|parking|choose",
    ) && link.has("or");
    let is_hourly_price =
        a.is_money() && (from.is("hour") || from.is("day")) && link.has("or") && !b.is_approximate && !to.is("year");
    let is_short_year = (from.is("year") || to.is("year")) && PART_OF_A_YEAR.any(near);
    let is_other_thing = noun(a).zip(noun(b)).is_some_and(|(mine, theirs)| mine != theirs);
    let is_plan = from.is("month") && to.is("year") && is_annual_plan(a, b, link);
    // How many hours are worked is the writer's to assume.
    let is_part_time = a.is_money() && from.is("hour") && readings.iter().all(|full| b.value().exact < full.exact);
    let result = Amount { tokens: b.tokens.start..last, ..b.clone() };
    // "Saving $250 a month comes to" is no discount.
    let is_put_aside = passage.before(a, 1).has("save|saving") && !link.has("or") && !near.has("%");
    let is_priced_apart = DEALS.affirmed(if is_put_aside { passage.tokens.after(a.tokens.start, 36) } else { near })
        || is_tariff
        || is_hourly_price
        || is_plan;
    // Three days a week or ten months a year: any whole number of periods may be meant, if other text can say so.
    let periods = b.value().exact.over(&a.value().exact).filter(|_| a.unit == b.unit);
    let is_fewer = periods.is_some_and(|periods| periods.is_int() && factors.first().is_some_and(|all| periods < *all))
        && (passage.has_neighbours() || a.is_money() && from.is("day") && to.is("week"));
    let is_doubtful = is_priced_apart
        || is_fewer
        || passage.before(a, 6).has("each|both")
        || is_part_time
        || is_other_thing
        || is_short_year
        || !passage.stands_alone(a, &result)
        || passage.has_further_factor(a, b, &[&readings[..], &[a.value()]].concat());
    passage.judge_unless(audit, &[a], b, readings, is_doubtful);
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    for triple in passage.amounts.array_windows() {
        count_at_price(passage, triple, audit);
        total_first(passage, triple, audit);
    }
    even_split(passage, audit);
    passage.amounts.array_windows().for_each(|pair| other_period(passage, pair, audit));
}
