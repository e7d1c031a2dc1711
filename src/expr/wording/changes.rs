//! A change and its size: "from 120 to 150, up 25%", "from 800 ms to 200 ms, 4× faster".

use super::{Passage, is_attempt, is_linking, is_year};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::math::ExactExt;
use crate::text::{Phrases, Token, Tokens, is_stop_word};

static CHANGE: Phrases = Phrases::new(
    "up|down|increase+|decrease+|rise+|rose|risen|fall+|fell|fallen|drop+|grow+|grew|grown|growth|jump+|gain+|decline+|cut+|reduce+|reduction|improve+|improvement,
     climb+|surge+|soar+|shrink+|shrank|plunge+|slip+|dip+|loss|save+|savings|speedup|faster|slower|higher|lower|more|less|fewer|cheaper|smaller|larger|bigger,
     change|difference|boost+|lift|uplift|hike|raise+|bump|off|discount|markup|quicker|shorter|longer|lighter|slash+|trim+, speed up",
);
static SPEED: Phrases = Phrases::new("faster|slower|speedup|quicker|improve+|improvement|better, speed up");
static POINTS: Phrases = Phrases::new("pp|ppt|pts|points|point, percentage point+");
static BASIS_POINTS: Phrases = Phrases::new("bps|bp, basis point+");
/// The figure is about something else than this one change.
static ELSEWHERE: Phrases = Phrases::new(
    "cagr|annual|annually|annualized|annualised|compound*|average|averaging|while|whereas|but|versus|vs|against|compared|target|goal|inflation|adjusted|real|than|despite|with|after|because",
);
static RESOURCES: Phrases = Phrases::new(
    "thread+|worker+|core+|cpu+|gpu+|node+|replica+|server+|instance+|shard+|partition+|pod+|connection+|layer+|epoch+|machine+",
);
/// Words about a change that name no measure.
static NEUTRAL: Phrases = Phrases::new(
    "year|month|quarter|week|day|yoy|mom|qoq|relative|absolute|net|percentage|point+|represent+|mark+|reflect+|show+|time+|fold|x|roughly|good|full|solid|healthy|modest|sharp|steep|huge|big|massive|whopping|impressive|significant|substantial",
);

/// Whether the word can describe a change without saying what else it is measured by.
pub(super) fn is_about_change(word: &Token<'_>) -> bool {
    [&CHANGE, &SPEED, &POINTS, &BASIS_POINTS, &NEUTRAL].iter().any(|words| words.has(word))
        || word.is("basis|than|last|previous|prior|before|earlier")
}

/// A year or a day of the month between the figures: "from $2M in 2022 to $3M in 2023".
fn is_time_mark(passage: &Passage<'_>, amount: &Amount) -> bool {
    is_year(amount) && passage.before(amount, 2).has("in|of|by|(|fy|during")
}

/// "Was $2.0M in 2023 and $2.6M in 2024, up 30%", where no word after the `size` says what it is measured against.
fn are_successive(passage: &Passage<'_>, a: &Amount, b: &Amount, size: &Amount) -> bool {
    let year = |amount: &Amount| {
        let mark = Amount::at(passage.tokens, amount.tokens.end + 1).filter(is_year)?;
        mark.number.to_i64().filter(|_| passage.tokens.is_at(amount.tokens.end, "in"))
    };
    let is_joined = matches!(passage.between(a, b), [_, _, and] if and.is("and"));
    // "Added 200" and "rose 4%" are changes themselves.
    let are_levels =
        passage.before(a, 1).has("was|were|of|reached|hit|had") && !a.is_percent && !CHANGE.any(passage.before(a, 4));
    let is_bare = passage.after(size, 4).iter().all(|word| CHANGE.has(word) || word.is("year|over|on|-|yoy"));
    is_joined
        && are_levels
        && is_bare
        && a.is_like(b)
        && year(a).zip(year(b)).is_some_and(|(first, second)| second == first + 1)
}

struct Change<'c> {
    from: &'c Amount,
    to: &'c Amount,
}

impl Change<'_> {
    /// The two ends in one unit. "From 2 to 3 million" shares its scale, and "from 800 to 200 ms" its unit.
    fn ends(&self) -> Option<(Value, Value)> {
        let Self { from, to } = self;
        if from.unit.is_some() && to.unit.is_some() {
            return from.is_like(to).then(|| (from.in_base_unit(), to.in_base_unit()));
        }
        let shares_scale = from.scale == 1 && to.scale > 1 && from.number < &to.number * crate::math::Exact::from(20);
        let is_bare = from.is_count() && to.is_percent;
        let start = if shares_scale || is_bare { from.bare().scaled(&to.factor()) } else { from.value() };
        (from.is_percent == to.is_percent || is_bare)
            .then(|| (start, to.value()))
            .filter(|_| from.per == to.per || from.per.is_none() || to.per.is_none())
    }

    /// Whether a size that follows is the effect of this change on something else: "from 10 to 20 nodes cut costs by 15%".
    fn names_other_measure(&self, passage: &Passage<'_>, lead: &[Token<'_>], tail: &[Token<'_>]) -> bool {
        let label =
            lead.iter().position(|word| !word.is_word() && !word.is("/|-") || CHANGE.has(word)).unwrap_or(lead.len());
        let subject = passage.tokens.before(self.to.tokens.end.max(self.from.tokens.end) + label, 32);
        let own_names = match self.to.unit.map(|unit| unit.dimension) {
            _ if self.to.is_money() => "cost|costs|price|bill|pay",
            Some(Dimension::Time) => "time|latency",
            Some(_) => "size",
            None => "",
        };
        let is_new = |word: &Token<'_>| {
            let is_measure = word.is("cost|costs|price|bill|pay|time|latency|size");
            if is_measure && !subject.has(word.text()) {
                return !word.is(own_names);
            }
            let is_plain = is_stop_word(word) || is_linking(word) || CHANGE.has(word) || NEUTRAL.has(word);
            word.is_word() && !is_plain && !subject.has(word.text())
        };
        let before_change = tail.iter().position(|word| CHANGE.has(word)).map_or(&[][..], |at| &tail[..at]);
        let periods = "year|quarter|month|week|day";
        let is_same_period = tail.is_at(0, "on") && tail.has(periods) && !subject.has(periods);
        let has_object = tail.before(tail.len().saturating_sub(1), 4).has("in|on|of") && !is_same_period;
        // More workers or memory make something faster; only a time or a rate is itself a speed.
        let is_resource = self.to.per.is_none()
            && !lead[..label].has("per|/|rps|qps|tps|fps|mbps|gbps|mph|ops|iops")
            && self.to.unit.map_or(passage.noun(self.to).is_some(), |unit| unit.dimension != Dimension::Time);
        let is_speed = [lead, tail].iter().any(|words| words.has("faster|slower|speedup|quicker"));
        let is_scaling =
            passage.after(self.to, 1).iter().any(|noun| RESOURCES.has(noun)) && (SPEED.any(lead) || SPEED.any(tail));
        let is_effect = passage.noun(self.to).is_some()
            && lead[..label].has("gave|gives|yields|yielded|brings|brought|delivers|delivered|produced");
        lead[label..].iter().chain(before_change).any(is_new)
            || has_object
            || is_effect
            || is_scaling
            || is_resource && is_speed
    }

    fn judge(&self, passage: &Passage<'_>, size: &Amount, lead: &[Token<'_>], audit: &mut Audit) {
        let Some((from, to)) = self.ends() else { return };
        let tail = passage.after(size, 4);
        let tail = tail.after(usize::from(tail.is_at(0, "-")), 4);
        let is_signed = passage.tokens[size.tokens.start].is("+|-|–");
        let is_bracketed = lead.is_before(lead.len(), "(")
            && passage.tokens.is_at(size.tokens.end + usize::from(size.is_multiple), ")");
        let is_change = is_signed
            || CHANGE.any(lead.before(lead.len(), 4))
            || CHANGE.any(tail)
            || (is_bracketed && (size.is_percent || size.is_multiple));
        let difference = to.minus(&from).magnitude();
        let is_points = POINTS.starts_at(tail, 0) && self.to.is_percent;
        let mut readings = Vec::new();
        if is_points || BASIS_POINTS.starts_at(tail, 0) {
            readings.push(
                difference.times(
                    &match (is_points, size.is_percent) {
                        (true, true) => 1,
                        (true, false) => 100,
                        _ => 10_000,
                    }
                    .into(),
                ),
            );
        } else if size.is_multiple {
            readings.extend(
                [to.over(&from), from.over(&to)]
                    .into_iter()
                    .flatten()
                    .filter(|times| times.exact >= crate::math::Exact::ONE || size.number < crate::math::Exact::ONE),
            );
            readings.extend(difference.over(&from).filter(|_| tail.has("increase|more|growth")));
        } else if size.is_percent {
            readings.extend(difference.over(&from.magnitude()));
            readings.extend(difference.over(&to).filter(|_| SPEED.any(tail) || SPEED.any(lead)));
            readings
                .extend((self.to.is_percent && !tail.has("relative") && !lead.has("relative")).then_some(difference));
        } else if size.is_like(self.to)
            && (is_signed || lead.before(lead.len(), 3).has("of|up|down|by|saving") || CHANGE.starts_at(tail, 0))
        {
            let is_converted = self.from.unit.is_some() && self.to.unit.is_some();
            readings.extend(
                difference.over(&size.unit.filter(|_| is_converted).map_or(crate::math::Exact::ONE, Unit::size).into()),
            );
        }
        if !is_change || readings.is_empty() {
            return;
        }
        let size = Amount { number: size.number.magnitude(), ..size.clone() };
        let names_other = size.tokens.start > self.to.tokens.start && self.names_other_measure(passage, lead, tail);
        let has_subject = size.tokens.start > self.to.tokens.start && lead.has("and")
            || lead.iter().filter(|word| word.is_word() && !is_stop_word(word) && !CHANGE.has(word)).count() > 3;
        let is_rate = size.per.is_some() && size.per != self.to.per
            || !size.is_percent && Unit::period_at(tail, 1).is_some_and(|(period, _)| Some(period) != self.to.per);
        let is_against_plan =
            tail.has("planned|expected|forecast|budgeted|projected|target|budget|plan|average|peak|organically");
        // A size far from the change is that of something else, unless it is the ratio of the ends.
        let is_other_size = !is_points
            && !readings.iter().any(|reading| is_attempt(&size, reading))
            && !to.over(&from).is_some_and(|ratio| size.shows(&size.express(&ratio)));
        // "From 75 mph to 65 mph saves 15%" of the fuel.
        let is_saved_elsewhere = lead.has("saves|save") && !self.to.is_money() && self.to.unit.is_none();
        let is_doubtful = is_other_size
            || is_saved_elsewhere
            || ELSEWHERE.any(lead)
            || ELSEWHERE.any(tail.after(0, 2)) && !tail.has("than")
            || names_other
            || has_subject
            || is_against_plan
            || is_rate;
        passage.judge_unless(audit, &[self.from, self.to], &size, readings, is_doubtful);
    }
}

/// "Sales hit $1.5M, up 25% from $1.2M".
fn size_between(passage: &Passage<'_>, amounts: &[&Amount], at: usize, audit: &mut Audit) {
    let &[to, size, from] = &amounts[at..at + 3] else { return };
    let (lead, link) = (passage.between(to, size), passage.between(size, from));
    let is_shaped = lead.len() <= 8
        && lead.has(",|(|—|–")
        && link.len() <= 4
        && link.is_before(link.len() - usize::from(from.is_approximate && !link.is_empty()), "from")
        && (CHANGE.any(lead) || CHANGE.any(link));
    if !is_shaped || !to.is_like(from) || is_year(from) || is_year(to) || !(size.is_percent || size.is_multiple) {
        return;
    }
    let tail = passage.after(from, 2);
    let is_dated = tail.has("last|previous|prior|earlier|year|before")
        || tail.len() == 1
        || tail.get(1).is_some_and(Token::is_capitalised);
    let is_same_thing = tail.is_empty()
        || !tail.has("to|ago") && is_dated
        || passage.noun(from).is_some() && passage.noun(from) == passage.noun(to);
    // In "180 signups across 3 regions, up 20% from 150" an earlier figure is the one that changed.
    let has_rival = at > 0 && amounts[at - 1].is_like(to) && !passage.between(amounts[at - 1], to).has(",|and|;");
    let is_comparable = (0.1..10.0).contains(&(to.in_base_unit().exact.float() / from.in_base_unit().exact.float()));
    let is_qualified = ELSEWHERE.any(passage.after(from, 8));
    if is_same_thing && !is_qualified && !has_rival && is_comparable {
        Change { from, to }.judge(passage, size, lead, audit);
    }
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    let amounts: Vec<&Amount> = passage.amounts.iter().filter(|amount| !is_time_mark(passage, amount)).collect();
    for (index, &[a, b]) in amounts.array_windows().enumerate() {
        let words = passage.between(a, b);
        let last =
            words.len().saturating_sub(usize::from(b.is_approximate || words.is_before(words.len(), "just|only")));
        let is_short = words.len() <= 8 && !words.has("and|but|;");
        let is_led =
            |amount: &Amount, cue: &str| passage.before(amount, 1 + usize::from(amount.is_approximate)).has(cue);
        let is_repriced = is_led(a, "was|originally") && words.is_before(last, "now");
        let is_forward =
            words.is_before(last, "→") || is_repriced || (is_led(a, "from") && words.is_before(last, "to"));
        let change = if is_short && is_forward
            || amounts.len() == 3 && index == 0 && are_successive(passage, a, b, amounts[2])
        {
            Change { from: a, to: b }
        } else if is_short && words.is_before(last, "from") && (is_led(a, "to") || words.has("up|down")) && a.is_like(b)
        {
            Change { from: b, to: a }
        } else {
            continue;
        };
        if is_year(a) && is_year(b) || passage.before(a, 3).has("range|ranges|ranging|ranged|anywhere|varies|vary") {
            continue;
        }
        // "Rose 25%, from 120 to 150".
        if let Some(size) = index.checked_sub(1).map(|before| amounts[before]) {
            let gap = passage.between(size, a);
            let is_attached = gap.len() <= 6
                && gap.iter().all(|word| {
                    CHANGE.has(word)
                        || POINTS.has(word)
                        || word.is("from|to|,|(|:|—|–|x|×|times|percentage|going|year|over|-|yoy")
                });
            // "A 25% drop in errors, from 200 to 150".
            let is_apposed = matches!(gap, [noun, of, measure @ .., comma, from]
                if CHANGE.has(noun) && of.is("in") && comma.is(",|(|:|—") && from.is("from|to")
                    && measure.len() <= 3 && measure.iter().all(Token::is_word)
                    && passage.noun(b).is_none_or(|noun| measure.has(noun)));
            if (is_attached || is_apposed) && !audit.has_judged(&size.span) && !passage.before(size, 1).has("to|from") {
                change.judge(passage, size, passage.before(size, 3), audit);
            }
        }
        let mut previous = b;
        for (offset, size) in amounts[index + 2..].iter().take(2).enumerate() {
            let lead = passage.between(previous, size);
            let starts_another = lead.has("from|;")
                || amounts.get(index + 3 + offset).is_some_and(|next| {
                    passage.between(size, next).has("→|from") && passage.between(size, next).len() <= 3
                });
            if lead.len() > 12 || starts_another || (offset > 0 && !lead.has("(|or")) {
                break;
            }
            change.judge(passage, size, lead, audit);
            previous = size;
        }
    }
    (0..amounts.len().saturating_sub(2)).for_each(|at| size_between(passage, &amounts, at, audit));
}
