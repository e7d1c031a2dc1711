//! The weekday of a full date, and the days between two.

use std::ops::Range;

use jiff::civil::Date;

use super::Passage;
use crate::expr::audit::{Audit, Figure, Mismatch};
use crate::expr::excuses::is_excused;
use crate::expr::value::Value;
use crate::text::{Phrases, Token, Tokens, Zone};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// Britain and its colonies kept the Julian calendar until 1752.
const FIRST_YEAR: i16 = 1753;

static FALLS_ON: Phrases = Phrases::new(
    "( ?a, is|was|falls|fell|lands|landed ?on ?a, will be|fall|land ?on ?a, which|that is|was|falls ?on ?a, that's a",
);
static NOT_CALENDAR_DAYS: Phrases = Phrases::new(
    "business|working|work|trading|school|weekdays|excluding|holidays|vacation|leave|rain|rainy|sick|off|spent|worked|took|late|early|delay+",
);

/// The position of the name that `token` is, or abbreviates to three or four letters.
fn named(token: &Token<'_>, names: &[&str]) -> Option<usize> {
    let word = token.text();
    let fits = |name: &&str| {
        name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
            && (word.len() == name.len() || word.len() <= 4 || word == "thurs")
    };
    (word.len() >= 3 && token.is_capitalised()).then(|| names.iter().position(fits))?
}

/// The full date that starts at `at`, and its end. A date in digits counts only in ISO order.
fn date_at(tokens: &[Token<'_>], at: usize) -> Option<(Date, usize)> {
    let number = |at: usize| {
        tokens.get(at).filter(|token| token.is_number() && token.zone != Zone::Code)?.raw.parse::<i16>().ok()
    };
    let skip = |at: usize, choices: &str| at + usize::from(tokens.is_at(at, choices));
    let month = |at: usize| Some((named(tokens.get(at)?, &MONTHS)? as i16 + 1, skip(at + 1, ".")));
    let day = |at: usize| Some((number(at)?, skip(at + 1, "st|nd|rd|th")));
    let (year, month, day, end) = if let Some((month, next)) = month(at) {
        let (day, next) = day(next)?;
        (number(skip(next, ","))?, month, day, skip(next, ",") + 1)
    } else if tokens.is_glued_at(at + 1, "-") && tokens.is_glued_at(at + 3, "-") {
        (number(at)?, number(at + 2)?, number(at + 4)?, at + 5)
    } else {
        let (day, next) = day(at)?;
        let (month, next) = month(skip(next, "of"))?;
        (number(skip(next, ","))?, month, day, skip(next, ",") + 1)
    };
    Some((Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok().filter(|_| year >= FIRST_YEAR)?, end))
}

fn weekday(passage: &Passage<'_>, date: Date, place: &Range<usize>, audit: &mut Audit) {
    let tokens = passage.tokens;
    let lead = tokens.before(place.start, 3).iter().rev().take_while(|token| token.is(",|the|.|(")).count();
    let before = place.start.checked_sub(lead + 1);
    let link = place.end + usize::from(tokens.is_at(place.end, ","));
    let after = FALLS_ON.at(tokens, link).or(tokens.is_at(link, "a").then_some(link + 1));
    let Some((at, claimed)) =
        [before, after].into_iter().flatten().find_map(|at| Some((at, named(tokens.get(at)?, &WEEKDAYS)?)))
    else {
        return;
    };
    let (span, actual) = (tokens[at].span(), date.weekday().to_monday_zero_offset() as usize);
    let written = tokens[at.min(place.start)..place.end.max(at + 1)].span();
    // In "Monday to Friday, 3 March 2025" the weekday is not the date's.
    let is_span = at < place.start
        && tokens.is_before(at, "-|–|to|through|every")
        && at > 1
        && named(&tokens[at - 2], &WEEKDAYS).is_some();
    if claimed == actual {
        audit.pass(&span);
    } else if is_span || is_excused(passage.document, &written) {
        audit.skip();
    } else {
        audit.fail(Mismatch {
            span,
            written,
            claimed: Figure::Weekday(WEEKDAYS[claimed]),
            computed: Figure::Weekday(WEEKDAYS[actual]),
            is_comparison: false,
        });
    }
}

fn days_between(passage: &Passage<'_>, [(from, first), (to, second)]: &[(Date, Range<usize>); 2], audit: &mut Audit) {
    let tokens = passage.tokens;
    let is_days = |amount: &&crate::expr::Amount| {
        amount.per.is_none()
            && (amount.unit.is_some_and(|unit| unit.is("day")) || tokens.is_at(amount.tokens.end, "calendar"))
    };
    let mut counts = passage.amounts.iter().filter(is_days);
    let (Some(count), None) = (counts.next(), counts.next()) else { return };
    let link = &tokens[first.end..second.start];
    let is_between = (first.end..second.start).contains(&count.tokens.start);
    let is_span = if is_between {
        link.has("after|before|from|later|until|earlier")
    } else {
        link.len() <= 8 && link.has("to|and|until|through|till|–|-|→")
    };
    let Ok(days) = from.until(*to).map(|span| i64::from(span.get_days().abs())) else { return };
    if is_span {
        let readings: Vec<Value> = [days, days + 1, days - 1].map(Value::from).into();
        let written = tokens[first.start.min(count.tokens.start)..second.end.max(count.tokens.end)].span();
        // A count that follows must be said to be the span, not something within it.
        let tail = tokens.get(second.end..count.tokens.start).unwrap_or_default();
        let is_stated = tail.is_empty()
            || super::is_link(tail, 2)
            || tail.len() <= 4 && tail.has("spans|lasts|covers|span|period|there")
            || tail.has(",") && tail.iter().all(super::is_linking);
        let is_selection = tokens.has("only") && !passage.after(count, 2).has("passed|elapsed|separate|apart");
        let is_part = is_selection
            || passage.after(count, 1).has("of|in|with") && !tail.has("there|is")
            || tokens.has("weeks|months|years")
            || NOT_CALENDAR_DAYS.any(tokens);
        audit.judge(count, &readings, written.clone(), || {
            !is_stated || is_part || is_excused(passage.document, &written)
        });
    }
}

pub(super) fn check(passage: &Passage<'_>, audit: &mut Audit) {
    let tokens = passage.tokens;
    if !tokens.iter().any(|token| token.is_number() && token.raw.len() == 4) {
        return;
    }
    let mut dates = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let found = date_at(tokens, at);
        dates.extend(found.map(|(date, end)| (date, at..end)));
        at = found.map_or(at + 1, |(_, end)| end);
    }
    dates.iter().for_each(|(date, place)| weekday(passage, *date, place, audit));
    if let Ok(pair) = dates.as_slice().try_into() {
        days_between(passage, pair, audit);
    }
}
