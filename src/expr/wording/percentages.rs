//! Shares and discounts: "15% of 240 is 36", "42 of 56 (75%)", "20% off $80 is $64".

use super::operations::leads_to_result;
use super::{Passage, is_attempt, is_link, is_near};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::value::Value;
use crate::math::Exact;
use crate::text::{Phrases, Token, Tokens, is_stop_word};

static OF: Phrases = Phrases::new(
    "of ?the|a|an|all|your|our|their|his|her|my|those|these|that|its ?total|about|roughly ?of, out of ?the|a|all|your|our|their|his|her|my|its ?total ?of",
);
static TAKEN_OFF: Phrases =
    Phrases::new("off|discount+|markdown|reduction|reduce+|cut|coupon|less|minus|decrease+|drop, marked down");
static ADDED_ON: Phrases = Phrases::new(
    "tax|vat|gst|tip|gratuity|markup|surcharge|raise|increase+|fee|commission|plus|add+|uplift|deposit|marked, service charge, down payment",
);
static OVER_TIME: Phrases =
    Phrases::new("compound*|year*|month*|week*|day*|daily|quarter*|decade+|term|loan|after|over|life*");
static SAVING: Phrases = Phrases::new("save+|savings|off");
/// With these, more goes into the result than one price and one rate.
static FURTHER: Phrases = Phrases::new(
    "shipping|delivery|another|additional|extra|further|each|both|two|three|split|stacked|capped|maximum|minimum|first|above|over",
);
static RESULTING: Phrases = Phrases::new("to|is|be|at|for|pay|now|save+|of|costs|cost|you");

fn is_of(words: &[Token<'_>]) -> bool {
    OF.at(words, 0) == Some(words.len())
}

/// A share of people may be exact while its percentage is rounded, and the other way round.
fn share_of(rate: &Amount, whole: &Amount, is_survey: bool) -> Value {
    let mut share = rate.value();
    if is_survey {
        share.slack = share.slack.max(crate::math::ExactExt::float(&rate.step) / 200.0);
    }
    share.times(&whole.value())
}

/// `value`, which is in the unit of `from`, in the unit of `to`.
fn converted(value: Value, from: &Amount, to: &Amount) -> Vec<Value> {
    match from.unit.zip(to.unit).filter(|(from, to)| from.dimension == to.dimension) {
        Some((from, to)) => from.in_terms_of(to).iter().map(|factor| value.scaled(factor)).collect(),
        None => vec![value],
    }
}

fn quotient(part: &Amount, whole: &Amount) -> Option<Value> {
    if part.unit.is_some() && whole.unit.is_some() {
        return part.in_base_unit().over(&whole.in_base_unit());
    }
    // In "1.2 of 4.8 million" the scale belongs to both.
    let shares_scale = part.scale == 1 && whole.scale > 1 && part.number <= whole.number;
    if shares_scale { part.bare().over(&whole.bare()) } else { part.value().over(&whole.value()) }
}

/// "Passed, a pass rate of".
fn names_rate(words: &[Token<'_>]) -> bool {
    static RATE: Phrases = Phrases::new("a|an ?_ rate of ?about|roughly");
    static LEAD: Phrases = Phrases::new("for|giving|that's, which|that is|gives|makes");
    let Some(start) = RATE.ending_at(words, words.len()) else { return false };
    let start = LEAD.ending_at(words, start).unwrap_or(start);
    start <= 5 && words.is_before(start, ",|—|(|.") && !words.has("and|but|with")
}

/// "9 of 17 (44% from three)" is a share of something else.
fn is_subgroup(passage: &Passage<'_>, lead: &[Token<'_>], share: &Amount) -> bool {
    let tail = passage.after(share, 2);
    lead.has("(")
        && (tail.is_at(0, "from|were|are|on|in|for|among|of|by") && !passage.after(share, 3).has("total|all")
            || tail.is_at(1, "them|those|these|whom|which"))
}

fn shares(passage: &Passage<'_>, [a, b, c]: &[Amount; 3], audit: &mut Audit) {
    let (first, second) = (passage.between(a, b), passage.between(b, c));
    let is_slash = matches!(first, [slash] if slash.is("/"));
    // "Take 15% of 80 and you get 12".
    let is_taken =
        passage.before(a, 1).has("take|taking|calculate|find") && leads_to_result(second) && passage.noun(c).is_none();
    let ratio = |part: &Amount, whole: &Amount| quotient(part, whole).into_iter();
    match (a.is_percent, b.is_percent, c.is_percent) {
        // 15% of 240 is 36
        (true, false, false) if is_of(first) && (is_link(second, 2) || is_taken) => {
            let is_survey = b.is_count() && second.has("(|or|—|–");
            let is_unrelated = (c.is_money() != b.is_money() && !c.is_count() && !b.is_count())
                || c.per != b.per && c.per.is_some() && (b.per.is_some() || !is_near(c, &share_of(a, b, false)));
            let is_predicate = b.is_count() && (!c.is_count() || second.has("are|were|cost|pay|make|work|have"));
            let is_measure = c.unit.is_some() && !c.is_like(b);
            let share = share_of(a, b, is_survey);
            let rest = second.has("leaves|leaving").then(|| b.value().minus(&share));
            let readings = [share].into_iter().chain(rest).flat_map(|value| converted(value, b, c));
            passage.judge_unless(audit, &[a, b], c, readings, is_unrelated || is_predicate || is_measure);
        }
        // 36 is 15% of 240
        (false, true, false) if is_link(first, 2) && is_of(second) && a.is_like(c) => {
            passage.judge(audit, &[a, c], b, ratio(a, c))
        }
        // 42 of 56 (75%)
        (false, false, true)
            if (is_of(first) || is_slash || is_of(first.after(1, 4)) && first[0].is_word())
                && a.number <= b.value().exact =>
        {
            let is_bracketed = second.is_before(second.len() - usize::from(c.is_approximate), "(")
                && passage.tokens.is_at(c.tokens.end, ")");
            let is_plain = second.len() <= 12 && second.iter().all(|word| word.is_word() || word.is("(|-|~"));
            let is_rate = second.is_at(second.len().saturating_sub(2), ",")
                && second.has("a|an")
                && passage.after(c, 3).has("rate")
                || names_rate(second);
            if is_link(second, if second.has("or|that's|which|—|–") { 5 } else { 1 })
                || (is_bracketed && is_plain)
                || is_rate
            {
                let share = quotient(a, b);
                // "3 of 50 failed (94% pass)" gives the other side.
                let rest =
                    share.iter().filter(|_| !is_bracketed).map(|share| Value::from(1).minus(share)).collect::<Vec<_>>();
                let is_other_measure = passage.after(c, 2).has(
                    "more|less|higher|lower|faster|slower|increase|decrease|up|down|off|above|below|complete|full|done",
                ) || is_subgroup(passage, second, c)
                    || second.is_before(second.len(), "up|down")
                    || second.has("(") && passage.tokens.is_at(c.tokens.end, ",")
                    || passage.before(a, 1).has("chapter|step|week|day|set|page|part|phase|round|level|lesson");
                let readings: Vec<Value> = share.into_iter().chain(rest).collect();
                if is_slash && !is_other_measure && !passage.is_entangled(c) && second.has("(") {
                    let readings: Vec<Value> = readings.iter().map(|reading| c.express(reading)).collect();
                    audit.judge(c, &readings, a.span.start..c.span.end, || {
                        passage.tokens.is_before(a.tokens.start, "/|on|by")
                    });
                } else {
                    passage.judge_unless(audit, &[a, b], c, readings, is_other_measure);
                }
            }
        }
        // 75% (42 of 56)
        (true, false, false)
            if first.is_before(first.len(), "(")
                && first.len() <= 5
                && (is_of(second) || matches!(second, [slash] if slash.is("/"))) =>
        {
            let readings: Vec<Value> = ratio(b, c)
                .flat_map(|share| [Value::from(1).minus(&share), share])
                .map(|share| a.express(&share))
                .collect();
            let is_whole_remark = passage.tokens.after(c.tokens.end, 4).has(")");
            audit.judge(a, &readings, a.span.start..c.span.end, || {
                !is_whole_remark
                    || b.number > c.value().exact
                    || passage.is_entangled(a)
                    || passage.tokens.is_at(c.tokens.end, "/")
            });
        }
        // Of 200 tickets, 50 (25%)
        (false, false, true)
            if passage.before(a, 2).has("of")
                && first.is_before(first.len(), ",")
                && (second.len() <= 5 && second.is_before(second.len(), "(") && !second.has("and|,")
                    || second.has("or|which|that's") && is_link(second, 2)
                    || names_rate(second)) =>
        {
            let opens = passage.before(a, 4).len() <= 3;
            let rest = ratio(b, a).map(|share| Value::from(1).minus(&share)).filter(|rest| c.shows(&c.express(rest)));
            let is_remark = !passage.after(c, 1).is_empty() && second.len() > 1;
            let is_doubtful = !opens || b.number > a.value().exact || is_remark || is_subgroup(passage, second, c);
            passage.judge_unless(audit, &[a, b], c, ratio(b, a).chain(rest), is_doubtful);
        }
        _ => {}
    }
}

/// A rate taken off a price or added to it.
fn adjustment(passage: &Passage<'_>, [a, b, c]: &[Amount; 3], audit: &mut Audit) {
    let (rate, price) = match (a.is_percent, b.is_percent) {
        (true, false) => (a, b),
        (false, true) => (b, a),
        _ => return,
    };
    let (first, second) = (passage.between(a, b), passage.between(b, c));
    if !price.is_money() || !c.is_like(price) || first.len() > 8 || second.len() > 10 || rate.number < Exact::ZERO {
        return;
    }
    // In "up 12%, from $1,500 to $1,650" the rate is the result.
    if first.has("from") && audit.has_judged(&rate.span) {
        return;
    }
    let near = [passage.before(rate, 3), passage.after(rate, 4)];
    let is_off = near.iter().any(|words| TAKEN_OFF.any(words));
    let is_one_return = passage.after(rate, 1).has("return|interest")
        && first.has("on")
        && passage.amounts.len() == 3
        && !OVER_TIME.any(passage.around(a));
    let is_on = is_one_return || near.iter().any(|words| ADDED_ON.any(words));
    // "The jacket is $140, and with the 25% discount you pay $105" keeps to the jacket, if the result is near.
    let applies_rate = rate.tokens.start > price.tokens.start
        && (first.after(0, 3).has("with|after") || second.has("it"))
        && first.iter().all(|word| word.is(",|and|but|with|after|a|an|the|your"))
        && second
            .after(1, second.len())
            .iter()
            .all(|word| super::is_linking(word) || word.is("drops|falls|rises|down"))
        && passage.ends_with(c, 0)
        && is_near(c, &price.value())
        && (c.value().exact < price.value().exact) == is_off;
    let changes_subject = first.has("and|but|or|while") && !applies_rate
        || first.has(";") && !first.is_before(first.len(), "at|with|after");
    let last = second.iter().rev().find(|word| !crate::expr::amount::APPROXIMATELY.has(word) && !word.is("just|only"));
    let has_result = is_link(second, 3)
        || leads_to_result(second)
        || last.is_some_and(|word| RESULTING.has(word) && !second.has("and|but|from|was|instead|than|if|orders|while"));
    if is_off == is_on || !has_result || changes_subject {
        return;
    }
    let part = rate.value().times(&price.value());
    let whole = if is_off { price.value().minus(&part) } else { price.value().plus(&part) };
    // A fee or a tax may come out of the sum instead.
    let net = Some(price.value().minus(&part)).filter(|net| {
        near.iter().any(|words| words.has("fee|tax|commission|deposit|down")) && c.shows(&c.express(net))
    });
    let one = Value::from(1);
    // "$64 after 20% off, so it was $80" works backwards.
    let original = price.value().over(&if is_off { one.minus(&rate.value()) } else { one.plus(&rate.value()) });
    let is_backwards =
        passage.around(a).has("original|originally|before|was|pre|includes|including|included|inclusive|list");
    let is_saving = SAVING.any(second) && !passage.after(rate, 1).has("off")
        || passage.after(c, 2).has("off|savings|saving|discount");
    let readings = [Some(whole), Some(part), original.filter(|_| is_backwards), net].into_iter().flatten();
    let readings: Vec<Value> =
        readings.skip(usize::from(is_saving && is_off && second.has("save|saves|saving"))).collect();
    let is_described =
        passage.after(c, 1).iter().any(|word| word.is_word() && !is_stop_word(word)) && second.has("of|for|at");
    let is_shared = passage.after(c, 1).has("each|per|apiece") && !passage.after(price, 1).has("each|per|apiece");
    // What follows a price with tax may only name that tax again.
    let is_one_item = second.after(0, 3).has("only") && second.has(",");
    let has_extras = is_one_item
        || is_off && passage.after(c, 1).has("including|delivered|installed|shipped")
        || is_off && passage.after(c, 1).has("with|after") && !TAKEN_OFF.any(passage.after(c, 4))
        || passage.is_accounted_for(c);
    let has_more_rates = passage.amounts.len() > 8
        || passage.amounts.iter().filter(|other| other.is_percent && other.span.start < c.span.start).count() > 1
            && !passage.before(a, 2).has(":|.|;|and|,");
    let is_far = !readings.iter().any(|reading| is_attempt(c, reading));
    passage.judge_unless(
        audit,
        &[rate, price],
        c,
        readings,
        FURTHER.any(first)
            || FURTHER.any(second)
            || is_far
            || is_described
            || has_extras
            || has_more_rates
            || is_shared
            || c.per != price.per,
    );
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    for triple in passage.amounts.array_windows().filter(|triple| triple.iter().any(|amount| amount.is_percent)) {
        shares(passage, triple, audit);
        adjustment(passage, triple, audit);
    }
}
