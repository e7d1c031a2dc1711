//! A change and its size: "from 120 to 150, up 25%", "from 800 ms to 200 ms, 4× faster".

use super::Passage;
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::units::Unit;
use crate::expr::value::Value;
use crate::math::ExactExt;
use crate::text::{Phrases, Token, Tokens};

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

/// A year or a day of the month between the figures: "from $2M in 2022 to $3M in 2023".
fn is_time_mark(passage: &Passage<'_>, amount: &Amount) -> bool {
    let is_year = amount.span.len() == 4
        && amount.is_count()
        && amount.number.to_i64().is_some_and(|year| (1900..2100).contains(&year));
    is_year && passage.before(amount, 2).has("in|of|by|(|fy|during")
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
        // "A 25% rise in cost" after a change in traffic is another measure.
        let names_other =
            tail.windows(2).any(|pair| pair[0].is("in|on|of")) && size.tokens.start > self.to.tokens.start;
        let has_subject = size.tokens.start > self.to.tokens.start && lead.has("and")
            || lead
                .iter()
                .filter(|word| word.is_word() && !crate::text::is_stop_word(word) && !CHANGE.has(word))
                .count()
                > 3;
        let is_rate = size.per.is_some() && size.per != self.to.per;
        let is_doubtful = ELSEWHERE.any(lead)
            || ELSEWHERE.any(tail.after(0, 2)) && !tail.has("than")
            || names_other
            || has_subject
            || is_rate;
        passage.judge_unless(audit, &[self.from, self.to], &size, readings, is_doubtful);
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
        let change = if is_short
            && (words.is_before(last, "→") || is_repriced || (is_led(a, "from") && words.is_before(last, "to")))
        {
            Change { from: a, to: b }
        } else if is_short && words.is_before(last, "from") && (is_led(a, "to") || words.has("up|down")) && a.is_like(b)
        {
            Change { from: b, to: a }
        } else {
            continue;
        };
        let is_span_of_years = [a, b]
            .iter()
            .all(|end| end.span.len() == 4 && end.is_count() && (1900.0..2100.0).contains(&end.number.float()));
        if is_span_of_years || passage.before(a, 3).has("range|ranges|ranging|ranged|anywhere|varies|vary") {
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
            if is_attached && !audit.has_judged(&size.span) && !passage.before(size, 1).has("to|from") {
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
}
