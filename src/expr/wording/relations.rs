//! Two figures, and a third that is named for how they relate: a win rate, a difference, a profit, an area.

use super::prices::DEALS;
use super::{Passage, is_linking, is_near, is_year};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::text::{Phrases, Token, Tokens, is_stop_word};

static WHOLE: Phrases =
    Phrases::new("in|from|across|over|on|of ?the|their|his|her|its|our|your, out of ?the|their|our");
/// Each of these ends one way or the other. Saves in games and defects in batches are no share of them.
static TRIALS: Phrases = Phrases::new(
    "attempts|tries|trials|requests|runs|tests|builds|deployments|calls|visitors|visits|impressions|leads|orders|units|applicants|applications|students|users|customers",
);
static INCOME: Phrases = Phrases::new("earn+|revenue|income|sales|make|makes, take+|bring+ home|in");
static OUTGOING: Phrases = Phrases::new("spend+|spent|cost+|expenses|outgoings");
static LEFT: Phrases = Phrases::new("leave+|left|profit|surplus");
static DIFFERENCE: Phrases = Phrases::new("a difference of, the difference is");
/// What may be called so many feet by so many, and be a whole rectangle.
static RECTANGLES: Phrases = Phrases::new(
    "rectangle|rectangular|room|bedroom|kitchen|living|office|floor|garden|bed|plot|lawn|patio|deck|yard|field|wall|space|measure+",
);

/// Whether `words` say nothing beyond a link and the `names`.
fn only_names(words: &[Token<'_>], names: impl Fn(&Token<'_>) -> bool) -> bool {
    words.len() <= 12
        && words.iter().all(|word| names(word) || is_linking(word) || word.is("their|his|her|its|my|has|have|with"))
}

/// Whether a rate called `name` counts `things`: "win" and "winning" for "wins".
fn is_named_for(name: &Token<'_>, things: &str) -> bool {
    let stem = things.strip_suffix("ses").map_or(things.trim_end_matches('s'), |_| &things[..things.len() - 2]);
    stem.len() >= 3 && name.text().starts_with(stem)
}

/// "With 18 wins in 24 games, their win rate is 75%".
fn named_rate(passage: &Passage<'_>, [part, whole, rate]: &[Amount; 3], audit: &mut Audit) -> Option<()> {
    let things = passage.noun(part).filter(|_| rate.is_percent && part.is_count() && whole.is_count())?;
    let joint = passage.between(part, whole).get(1..)?;
    let link = passage.between(whole, rate).get(1..).filter(|_| !is_year(whole))?;
    let tail = passage.after(rate, 4);
    let name = if link.has("rate|percentage") { link } else { tail };
    let is_name = |word: &Token<'_>| is_named_for(word, things) || word.is("rate|percentage|through");
    let is_rate = name.has("rate|percentage") && name.iter().any(|word| is_named_for(word, things));
    if WHOLE.at(joint, 0) != Some(joint.len()) || !is_rate || !only_names(link, is_name) {
        return None;
    }
    // A draw may count as half a win, or not at all.
    let has_draws = passage.around(part).has("draw|draws|tie|ties");
    let counted = passage.after(whole, 1);
    let is_outcome = joint.has("out")
        || TRIALS.any(counted)
        || matches!(things, "wins" | "losses") && counted.has("games|matches|races|fights");
    let is_doubtful =
        has_draws || !is_outcome || part.value().exact > whole.value().exact || !only_names(tail, is_name);
    passage.judge_unless(audit, &[part, whole], rate, part.value().over(&whole.value()), is_doubtful);
    Some(())
}

/// "A costs $340 and B costs $275, a difference of $65", "You earn $4,200 and spend $3,100, leaving $1,100".
fn difference(passage: &Passage<'_>, [a, b, result]: &[Amount; 3], audit: &mut Audit) {
    let (joint, link) = (passage.between(a, b), passage.between(b, result));
    let is_alike = |amount: &Amount| amount.is_like(result) && amount.unit == result.unit && !is_year(amount);
    let share_period = [b.per, result.per].iter().all(|per| per.is_none() || *per == a.per);
    if !(is_alike(a) && is_alike(b) && share_period) || result.is_percent || joint.len() > 8 {
        return;
    }
    let label = link.after(0, 3).iter().position(|word| word.is(",|—|;|.")).unwrap_or(0);
    let is_gap = DIFFERENCE
        .ending_at(link, link.len())
        .is_some_and(|start| only_names(link.get(label..start).unwrap_or_default(), |_| false))
        && joint.has("and|while|versus|vs|against|compared");
    // "Marketing costs" are not all the costs, and "sales rose $10,000" is not the sales.
    let lead = passage.before(a, 3);
    let is_remainder = result.is_money()
        && INCOME.find_all(lead).last().is_some_and(|income| only_names(&lead[income.end..], |_| false))
        && joint.has("and")
        && OUTGOING.any(joint)
        && only_names(joint, |word| word.is("and") || OUTGOING.has(word))
        && LEFT.any(link)
        && only_names(link, |word| LEFT.has(word));
    if is_gap || is_remainder {
        let reading = a.value().minus(&b.value()).magnitude();
        let is_doubtful = !is_near(result, &reading)
            || DEALS.any(passage.tokens)
            || passage.tokens.has("gross")
            || passage.has_preamble(a)
            || !passage.ends_with(result, 0);
        passage.judge_unless(audit, &[a, b], result, [reading], is_doubtful);
    }
}

/// "The room is 12 ft by 15 ft, so the area is 180 square feet".
fn area(passage: &Passage<'_>, [a, b, result]: &[Amount; 3], audit: &mut Audit) -> Option<()> {
    let unit = b.unit.filter(|unit| unit.dimension == Dimension::Length && a.unit.is_none_or(|own| own == *unit))?;
    let [square, named] = passage.after(result, 2) else { return None };
    let is_area = square.is("square|sq") && Unit::of(named) == Some(unit);
    let is_rectangle = matches!(passage.between(a, b), [by] if by.is("by"));
    if is_area && is_rectangle && only_names(passage.between(b, result), |word| word.is("area|room|floor")) {
        let reading: Value = a.value().times(&b.value());
        let is_whole = passage.before(a, 12).iter().all(|word| is_stop_word(word) || RECTANGLES.has(word));
        let is_to_buy = passage.between(b, result).has("pay|paying|expect");
        let is_doubtful = !is_whole || is_to_buy || !is_near(result, &reading) || !passage.ends_with(result, 2);
        passage.judge_unless(audit, &[a, b], result, [reading], is_doubtful);
    }
    Some(())
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    for triple in passage.amounts.array_windows() {
        named_rate(passage, triple, audit);
    }
    // With a fourth figure, it is not plain which two are meant.
    if let Ok(triple) = passage.amounts.as_slice().try_into() {
        difference(passage, triple, audit);
        area(passage, triple, audit);
    }
}
