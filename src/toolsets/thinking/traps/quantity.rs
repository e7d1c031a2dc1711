//! The quantities in a question or an answer, in digits or in words.

use std::ops::Range;

use crate::expr::{Amount, Dimension, Unit};
use crate::math::{Exact, ExactExt, ratio, show, ten_to};
use crate::text::{Phrases, Token, Tokens, is_stop_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Count,
    Money,
    /// A percentage, a fraction or "1 in 50".
    Share,
    /// It has a unit.
    Measure,
    /// A time of day, in minutes.
    Clock,
}

#[derive(Clone)]
pub(super) struct Quantity {
    pub at: Range<usize>,
    pub value: Exact,
    pub kind: Kind,
    pub unit: Option<&'static Unit>,
    /// The 50 of "1 in 50".
    pub whole: Option<Exact>,
    /// One unit of its last digit; 0 for a fraction.
    pub step: f64,
}

static EVEN: Phrases =
    Phrases::new("50|fifty 50|fifty, 50|fifty /|:|– 50|fifty, even odds|chance+|money, toss up, tossup");
static OUT_OF: Phrases = Phrases::new("in|per ?every|each, out of ?every|each|the, of every|each");
static MONEY: Phrases = Phrases::new("bucks|quid|rupees|yen|francs|kronor|kroner|pesos|rand|credits");

const ORDINALS: [(&str, u64); 24] = [
    ("third", 3),
    ("quarter", 4),
    ("fourth", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
    ("ninth", 9),
    ("tenth", 10),
    ("eleventh", 11),
    ("twelfth", 12),
    ("thirteenth", 13),
    ("fourteenth", 14),
    ("fifteenth", 15),
    ("sixteenth", 16),
    ("seventeenth", 17),
    ("eighteenth", 18),
    ("nineteenth", 19),
    ("twentieth", 20),
    ("thirtieth", 30),
    ("fortieth", 40),
    ("fiftieth", 50),
    ("hundredth", 100),
    ("thousandth", 1_000),
];

/// The ordinal at `at`, such as "third" or "twenty-seventh", and its end.
fn ordinal(tokens: &[Token<'_>], at: usize) -> Option<(u64, usize)> {
    let of = |at: usize| {
        let word = tokens.get(at)?.text();
        ORDINALS.iter().find(|(name, _)| *name == word.strip_suffix('s').unwrap_or(word)).map(|(_, value)| *value)
    };
    let tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    match tens.iter().position(|name| tokens.is_at(at, name)).filter(|_| tokens.is_glued_at(at + 1, "-")) {
        Some(tens) => {
            let small =
                ["first", "second"].iter().position(|name| tokens.is_at(at + 2, name)).map(|index| index as u64 + 1);
            Some((20 + 10 * tens as u64 + small.or_else(|| of(at + 2))?, at + 3))
        }
        None => Some((of(at)?, at + 1)),
    }
}

fn time_unit(tokens: &[Token<'_>], at: usize) -> Option<&'static Unit> {
    tokens.get(at).filter(|word| word.raw.len() > 2).and_then(Unit::of).filter(|unit| unit.dimension == Dimension::Time)
}

impl Quantity {
    fn new(at: Range<usize>, value: Exact, kind: Kind) -> Self {
        Self { at, value, kind, unit: None, whole: None, step: 0.0 }
    }

    fn measure(at: Range<usize>, value: Exact, unit: Option<&'static Unit>) -> Self {
        Self { unit, ..Self::new(at, value, Kind::Measure) }
    }

    fn clock(tokens: &[Token<'_>], at: usize) -> Option<Self> {
        if tokens.is_at(at, "noon|midday|midnight") {
            return Some(Self::new(at..at + 1, if tokens[at].is("midnight") { 0 } else { 720 }.into(), Kind::Clock));
        }
        let (hour, mut end) = crate::text::number_at(tokens, at)?;
        let mut minutes = hour.exact() * Exact::from(60);
        for size in [ratio(1, 1), ratio(1, 60)] {
            if let Some(part) = tokens
                .get(end + 1)
                .filter(|part| tokens.is_glued_at(end, ":") && part.is_glued() && part.raw.len() == 2)
            {
                (minutes, end) = (minutes + part.decimal()?.exact() * size, end + 2);
            }
        }
        let part_of_day = if tokens.is_at(end, "in") && tokens.is_at(end + 1, "the") { end + 2 } else { end + 1 };
        if tokens.is_at(part_of_day, "morning|afternoon|evening|night")
            && tokens.is_at(end, "in|at")
            && hour.float() <= 12.0
        {
            end = part_of_day;
        }
        let has_half = tokens.is_at(end, "am|pm|a.m|p.m|o'clock") || end == part_of_day;
        if has_half && !tokens[end].is("o'clock") {
            let turns = i64::from(tokens[end].is("pm|p.m|afternoon|evening|night")) - i64::from(hour.float() >= 12.0);
            minutes += Exact::from(720 * turns);
        }
        (has_half || tokens.is_glued_at(at + 1, ":") && end > at + 1)
            .then(|| Self::new(at..end + usize::from(has_half), minutes, Kind::Clock))
    }

    /// Those that have no digits to start them.
    fn worded(tokens: &[Token<'_>], at: usize) -> Option<Self> {
        if let Some(end) = EVEN.at(tokens, at) {
            return Some(Self::new(at..end, ratio(1, 2), Kind::Share));
        }
        if tokens[at].is("half|halfway") {
            let unit = time_unit(tokens, at + 2).filter(|_| tokens.is_at(at + 1, "a|an|-"));
            return Some(if unit.is_some() {
                Self::measure(at..at + 3, ratio(1, 2), unit)
            } else {
                Self::new(at..at + 1, ratio(1, 2), Kind::Share)
            });
        }
        if tokens[at].is("\\frac|\\dfrac") && tokens.is_at(at + 6, "}") {
            let (top, bottom) = (tokens[at + 2].decimal()?.exact(), tokens[at + 5].decimal()?.exact());
            return Some(Self::new(at..at + 7, top.over(&bottom)?, Kind::Share));
        }
        if tokens[at].is("a|an") {
            if let Some(unit) =
                time_unit(tokens, at + 1).filter(|_| tokens.is_before(at, "in|for|take|takes|took|within|need|needs"))
            {
                return Some(Self::measure(at..at + 2, Exact::ONE, Some(unit)));
            }
            if tokens.is_at(at + 1, "dollar|euro|buck|quid") {
                return Some(Self::new(at..at + 2, Exact::ONE, Kind::Money));
            }
            let (parts, end) = ordinal(tokens, at + 1)?;
            if let Some(unit) = time_unit(tokens, end + 2).filter(|_| tokens.is_at(end, "of")) {
                return Some(Self::measure(at..end + 3, ratio(1, parts), Some(unit)));
            }
            let is_share = tokens[at + 1].is("quarter")
                || tokens.get(end).is_none_or(|next| {
                    !next.is_wordlike() || is_stop_word(next) || next.is("full|chance") || next.raw.ends_with("ed")
                });
            return is_share.then(|| Self::new(at..end, ratio(1, parts), Kind::Share));
        }
        let (place, end) = ordinal(tokens, at)?;
        let is_full = tokens.is_at(end + usize::from(tokens.is_at(end, "-")), "full|covered|filled");
        match time_unit(tokens, end) {
            _ if is_full => Some(Self::new(at..end, ratio(1, place), Kind::Share)),
            Some(unit) => Some(Self::measure(at..end + 1, place.into(), Some(unit))),
            None => None,
        }
    }

    /// This number as the top of a fraction, if a bottom follows.
    fn as_share(&self, tokens: &[Token<'_>]) -> Option<Self> {
        let end = self.at.end;
        let word = end + usize::from(tokens.is_glued_at(end, "-"));
        let spelled = ordinal(tokens, word).or(tokens.is_at(word, "half").then_some((2, word + 1)));
        let (whole, end) = if let Some((parts, end)) = spelled {
            (Exact::from(parts), end)
        } else {
            let is_part = tokens.is_at(end, "of") && self.value > Exact::ONE;
            let has_noun = tokens.get(end).is_some_and(|next| next.is_word() && !is_stop_word(next));
            let is_slashed = tokens.is_at(end, "/");
            let from = OUT_OF
                .at(tokens, word + usize::from(has_noun))
                .map(|from| from + usize::from(tokens.is_glued_at(from, "-")))
                .or((is_slashed || is_part).then_some(end + 1))?;
            let round = [("hundred", 100), ("thousand", 1_000), ("million", 1_000_000)]
                .into_iter()
                .find(|(name, _)| tokens.is_at(from, name));
            let (whole, after) = round.map(|(_, size)| (size.into(), from + 1)).or_else(|| {
                let whole = Amount::at(tokens, from)
                    .filter(|whole| (is_slashed || whole.unit.is_none()) && !whole.is_percent && !whole.is_money())?;
                Some((whole.value().exact, whole.tokens.end))
            })?;
            // "A six in fifteen rolls" is no fraction.
            let is_sighting = tokens.is_before(self.at.start, "a|no|single")
                && tokens.get(after).is_some_and(|noun| noun.raw.ends_with('s'));
            (
                Some(whole).filter(|whole| is_slashed || (*whole > self.value && !is_sighting))?,
                after + usize::from(tokens.is_glued_at(after, "th|rd|nd|ths")),
            )
        };
        Some(Self {
            whole: Some(whole.clone()),
            ..Self::new(self.at.start..end, self.value.over(&whole)?, Kind::Share)
        })
    }

    fn figure(tokens: &[Token<'_>], at: usize) -> Option<Self> {
        let amount = Amount::at(tokens, at)?;
        let number = (at..amount.tokens.end).find(|&at| tokens[at].is_wordlike()).unwrap_or(at);
        let shown = tokens[number].decimal().map_or(Exact::ONE, |decimal| ten_to(-decimal.last_place()));
        let scale = amount.value().exact.over(&amount.number).unwrap_or(Exact::ONE);
        let mut own = Self {
            unit: amount.unit,
            step: (shown * scale).float(),
            ..Self::new(amount.tokens.clone(), amount.value().exact, Kind::Count)
        };
        let next = own.at.end;
        let is_hundredths = tokens.is_at(next, "per") && tokens.is_at(next + 1, "cent");
        let is_cents = tokens.is_glued_at(next, "p|c") || amount.unit.is_some_and(|unit| unit.is("cent"));
        own.kind = if amount.is_percent
            || tokens[number].kind == crate::text::Kind::Symbol
            || tokens[at].is("½|⅓|⅔|¼|¾|⅙|⅛")
        {
            Kind::Share
        } else if is_cents || amount.is_money() || MONEY.starts_at(tokens, next) || tokens.is_at(next, "grand") {
            let size =
                if is_cents { ratio(1, 100) } else { Exact::from(if tokens.is_at(next, "grand") { 1_000 } else { 1 }) };
            (own.step, own.value, own.unit) = (own.step * size.float(), own.value * size, None);
            Kind::Money
        } else if amount.unit.is_some() {
            Kind::Measure
        } else {
            Kind::Count
        };
        // "Per cent" is read as a price's period would be.
        if is_hundredths || tokens.is_before(next, "cent") && tokens.is_before(next - 1, "per") {
            return Some(Self {
                step: own.step / 100.0,
                ..Self::new(own.at, amount.number * ratio(1, 100), Kind::Share)
            });
        } else if own.kind != Kind::Count {
            return Some(own);
        }
        if let Some(unit) =
            time_unit(tokens, next + 1).filter(|_| tokens.is_at(next, "full|whole|entire|straight|consecutive"))
        {
            return Some(Self::measure(at..next + 2, own.value, Some(unit)));
        } else if own.value < Exact::ONE
            && !own.value.is_zero()
            && tokens.before(at, 3).has("probability|chance|rate|prevalence|sensitivity|specificity")
        {
            return Some(Self { kind: Kind::Share, ..own });
        } else if tokens.is_glued_at(next, "d|g") {
            return None;
        }
        let is_ordinal = tokens.is_glued_at(next, "st|nd|rd|th");
        let before = at.checked_sub(1).filter(|_| {
            !tokens.is_before(at - 1, "a|per|each|every") && !tokens[at - 1].raw.ends_with(['s', 'y'])
                || tokens.is_before(at, "day")
        });
        if let Some(unit) = time_unit(tokens, next + 1).filter(|_| is_ordinal).or_else(|| time_unit(tokens, before?)) {
            return Some(Self::measure(own.at, own.value, Some(unit)));
        }
        let is_pronoun = tokens[at].is("one")
            && next == at + 1
            && (tokens.is_before(at, "the|which|each|every|any|no|this|that|other|least|first|second|last|next")
                || (tokens.len() > 2 && tokens.get(next).is_none_or(|word| !word.is_word() || is_stop_word(word))));
        own.as_share(tokens).or((!is_pronoun).then_some(own))
    }

    pub fn all(tokens: &[Token<'_>]) -> Vec<Self> {
        let (mut all, mut at) = (Vec::<Self>::new(), 0);
        while at < tokens.len() {
            let found =
                Self::worded(tokens, at).or_else(|| Self::clock(tokens, at)).or_else(|| Self::figure(tokens, at));
            at = found.as_ref().map_or(at + 1, |found| found.at.end);
            all.extend(found);
        }
        all
    }

    pub fn is_time(&self) -> bool {
        self.unit.is_some_and(|unit| unit.dimension == Dimension::Time)
    }

    /// Its value in the unit of `other`, where both have one.
    pub fn in_unit(&self, other: Option<&Unit>) -> Exact {
        match self.unit.zip(other).filter(|(own, other)| own.dimension == other.dimension) {
            Some((own, other)) => &self.value * own.size() / other.size(),
            None => self.value.clone(),
        }
    }

    /// A whole number of things.
    pub fn count(&self) -> Option<i64> {
        self.value.to_i64().filter(|count| self.kind == Kind::Count && (0..1_000_000_000).contains(count))
    }
}

/// A value for the working: a fraction where that is short and a decimal is not.
pub(super) fn shown(value: &Exact) -> String {
    let is_short = (value * ten_to(3)).is_int() || value.bits() > 10;
    if is_short { show(value.float()) } else { value.to_string() }
}

/// A probability for the working.
pub(super) fn chance(value: &Exact) -> String {
    let percent = show(crate::math::round(value.float() * 100.0, if value.float() < 0.01 { 4 } else { 1 }));
    if value.bits() > 10 { format!("{percent}%") } else { format!("{value} ({percent}%)") }
}
