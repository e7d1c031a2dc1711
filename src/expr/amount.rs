//! A figure with all that is written on it: sign, currency, scale, percent, unit and period.

use std::ops::Range;

use super::units::{Dimension, Unit};
use super::value::Value;
use crate::math::{Exact, ExactExt, ratio, ten_to};
use crate::text::{Gap, Kind, Phrases, Token, Tokens, Zone, number_at};

pub(super) static APPROXIMATELY: Phrases = Phrases::new(
    "about|roughly|approximately|approx|around|nearly|almost|circa|some|~|≈|estimated, approx ., close to, just over|under|above|below,
     a little|bit over|under, on the order of",
);
static BOUND: Phrases = Phrases::new("over|under|above|below|>|<|≥|≤, more|less|fewer than, at least|most, up to");

#[derive(Debug, Clone)]
pub(crate) struct Amount {
    pub tokens: Range<usize>,
    /// The bytes of the figure itself, with its sign, currency and scale.
    pub span: Range<usize>,
    /// As written: 1.2 for "$1.2M", 25 for "25%".
    pub number: Exact,
    /// One unit of the last digit shown; 0 for a fraction.
    pub(super) step: Exact,
    /// 1,000 for "k".
    pub(super) scale: i64,
    pub is_percent: bool,
    /// Written as "4×" or "4 times".
    pub(super) is_multiple: bool,
    pub currency: Option<char>,
    pub unit: Option<&'static Unit>,
    pub(super) per: Option<&'static Unit>,
    pub(super) is_approximate: bool,
    /// It follows "over", "at least" or the like, so it need not be the exact value.
    pub(super) is_bound: bool,
    /// It shows signs of having been rounded before it was used.
    pub(super) looks_rounded: bool,
}

fn vulgar_fraction(token: &Token<'_>) -> Option<Exact> {
    const FRACTIONS: [(&str, i64, u64); 11] = [
        ("½", 1, 2),
        ("⅓", 1, 3),
        ("⅔", 2, 3),
        ("¼", 1, 4),
        ("¾", 3, 4),
        ("⅕", 1, 5),
        ("⅙", 1, 6),
        ("⅛", 1, 8),
        ("⅜", 3, 8),
        ("⅝", 5, 8),
        ("⅞", 7, 8),
    ];
    let found = FRACTIONS.iter().find(|(sign, ..)| token.kind == Kind::Symbol && *sign == token.raw);
    found.map(|&(_, numerator, denominator)| ratio(numerator, denominator))
}

/// A proper fraction at `index`, and its end: `1/2`, `½`, `\frac{1}{2}` or "and a half".
fn fraction_at(tokens: &[Token<'_>], index: usize) -> Option<(Exact, usize)> {
    let first = tokens.get(index).filter(|token| token.gap != Gap::Line)?;
    if let Some(value) = vulgar_fraction(first) {
        return Some((value, index + 1));
    }
    if first.is("and") && tokens.is_at(index + 1, "a") && tokens.is_at(index + 2, "half") {
        return Some((ratio(1, 2), index + 3));
    }
    let is_latex = first.is("\\frac|\\tfrac|\\dfrac") && tokens.is_at(index + 3, "}") && tokens.is_at(index + 6, "}");
    let at = index + usize::from(first.is("and"));
    let is_slashed = tokens.is_glued_at(at + 1, "/") && tokens.get(at + 2).is_some_and(Token::is_glued);
    let (top, bottom, end) =
        if is_latex { (index + 2, index + 5, index + 7) } else { is_slashed.then_some((at, at + 2, at + 3))? };
    let whole = |at: usize| Some(tokens.get(at)?.decimal()?.exact()).filter(Exact::is_int);
    Some((whole(top)?.over(&whole(bottom)?).filter(|value| *value < Exact::ONE)?, end))
}

fn scale_of(token: &Token<'_>, has_currency: bool) -> Option<i64> {
    match token.text() {
        _ if token.zone == Zone::Math || token.gap == Gap::Line => None,
        "dozen" => Some(12),
        "hundred" => Some(100),
        "thousand" => Some(1_000),
        "lakh" | "lakhs" => Some(100_000),
        "million" | "mn" | "mil" => Some(1_000_000),
        "crore" | "crores" => Some(10_000_000),
        "billion" | "bn" => Some(1_000_000_000),
        "trillion" | "tn" => Some(1_000_000_000_000),
        _ if !token.is_glued() && !has_currency => None,
        "k" => Some(1_000),
        "m" | "mm" if has_currency || token.is_capitalised() => Some(1_000_000),
        "b" if has_currency || token.is_capitalised() => Some(1_000_000_000),
        "t" if has_currency => Some(1_000_000_000_000),
        _ => None,
    }
}

impl Amount {
    /// The amount that starts at `index`. A sign is part of it only where it cannot be an operator.
    pub fn at(tokens: &[Token<'_>], index: usize) -> Option<Self> {
        let has_sign = tokens.is_at(index, "-|+|–")
            && (!tokens[index].is_glued() || index == 0 || tokens.is_before(index, "(|=|:|~"));
        let start = index + usize::from(has_sign && tokens.get(index + 1).is_some_and(Token::is_glued));
        let mut amount = Self::unsigned(tokens, start)?;
        if start > index {
            (amount.tokens.start, amount.span.start) = (index, tokens[index].span().start);
            amount.number = if tokens[index].is("+") { amount.number } else { -amount.number };
        }
        amount.read_lead(tokens);
        Some(amount)
    }

    pub(super) fn read_lead(&mut self, tokens: &[Token<'_>]) {
        let start = self.tokens.start - usize::from(tokens.is_before(self.tokens.start, "a|an"));
        let lead = tokens.before(start, 4);
        self.is_approximate |= APPROXIMATELY.ending_at(lead, lead.len()).is_some();
        self.is_bound |=
            !self.is_approximate && BOUND.ending_at(lead, lead.len()).is_some() && !lead.has("adds|add|sum|sums");
    }

    pub(super) fn unsigned(tokens: &[Token<'_>], index: usize) -> Option<Self> {
        let first = tokens.get(index).filter(|token| token.zone != Zone::Code)?;
        let currency = first.text().chars().next().filter(|_| first.is_currency());
        let is_negative = currency.is_some() && tokens.is_glued_at(index + 1, "-");
        let at = index + usize::from(currency.is_some()) + usize::from(is_negative);
        let (number, step, mut end, digits) = match number_at(tokens, at) {
            Some((decimal, end)) => (decimal.exact(), ten_to(-decimal.last_place()), end, tokens[at].text()),
            None => (vulgar_fraction(tokens.get(at)?)?, Exact::ZERO, at + 1, ""),
        };
        let decimals = digits.split_once('.').map_or("", |(_, decimals)| decimals);
        let mut amount = Self {
            tokens: index..end,
            span: 0..0,
            number,
            step,
            scale: 1,
            is_percent: false,
            is_multiple: false,
            currency,
            unit: None,
            per: None,
            is_approximate: false,
            is_bound: false,
            looks_rounded: currency.is_none()
                && (decimals.len() >= 3 && !decimals.ends_with('5') && !decimals.starts_with("00")
                    || matches!(decimals, "33" | "66" | "67")),
        };
        if let Some((fraction, after)) = fraction_at(tokens, end).filter(|_| amount.step == Exact::ONE) {
            (amount.number, amount.step, end) = (amount.number + fraction, Exact::ZERO, after);
        }
        if let Some(scale) = tokens.get(end).and_then(|token| scale_of(token, currency.is_some())) {
            (amount.scale, amount.looks_rounded, end) = (scale, scale >= 1_000, end + 1);
        }
        if tokens.is_at(end, "%|percent") {
            let is_third = matches!(digits, "33" | "66" | "67");
            (amount.is_percent, amount.looks_rounded, end) =
                (true, is_third || !(decimals.is_empty() || decimals.ends_with('5')), end + 1);
        }
        amount.span = tokens[index..end].span();
        if is_negative {
            amount.number = -amount.number;
        }
        amount.tokens.end = amount.read_suffixes(tokens, end);
        Some(amount)
    }

    /// Reads a currency sign, unit and period from `end`, and returns where they stop.
    fn read_suffixes(&mut self, tokens: &[Token<'_>], mut end: usize) -> usize {
        let on_line = |at: usize| {
            tokens.get(at).filter(|token| token.gap != Gap::Line && (token.zone != Zone::Math || !token.is_word()))
        };
        let opens_figure =
            |at: usize| tokens.get(at).is_some_and(|next| next.is_number() || next.is_currency() || next.is("("));
        match on_line(end) {
            Some(sign)
                if sign.is_currency()
                    && !tokens.get(end + 1).is_some_and(|next| next.is_number() && next.is_glued()) =>
            {
                (self.currency, self.looks_rounded, end) = (sign.text().chars().next(), self.scale >= 1_000, end + 1);
            }
            Some(sign)
                if sign.is("+")
                    && sign.is_glued()
                    && !opens_figure(end + 1)
                    && tokens.get(end + 1).is_none_or(|next| !next.is_glued()) =>
            {
                self.is_bound = true
            }
            _ => {}
        }
        let at = end + usize::from(tokens.is_glued_at(end, "-"));
        let is_inches = tokens.is_at(at, "in")
            && tokens
                .get(at + 1)
                .is_none_or(|next| next.kind == Kind::Symbol && !next.is_currency() && !next.is("\"|`"));
        let named = on_line(at).filter(|word| !word.text().ends_with("ly") && !word.is("annual")).and_then(Unit::of);
        if let Some(unit) = named.or_else(|| Unit::named("inch").filter(|_| is_inches)) {
            (self.unit, end) = (Some(unit), at + 1);
            end = self.read_smaller_parts(tokens, end);
        }
        // "per seat per month" is a monthly price.
        let seat = if tokens.is_at(end, "per|/") && Unit::period_at(tokens, end).is_none() { 2 } else { 0 };
        if let Some((period, after)) = Unit::period_at(tokens, end + seat).filter(|_| on_line(end).is_some()) {
            (self.per, end) = (Some(period), after);
        }
        self.is_multiple =
            tokens.is_at(end, "x|×|times") || tokens.is_at(end + usize::from(tokens.is_at(end, "-")), "fold");
        end
    }

    /// Adds the "30 minutes" of "2 hours 30 minutes".
    fn read_smaller_parts(&mut self, tokens: &[Token<'_>], mut end: usize) -> usize {
        let Some(unit) = self.unit else { return end };
        let mut last = unit;
        loop {
            let at = end + usize::from(tokens.is_at(end, "and"));
            let smaller = |word: &Token<'_>| match word.text() {
                "m" if last.is("hour") => Unit::named("min"),
                "in" if last.is("foot") => Unit::named("inch"),
                _ => Unit::of(word).filter(|next| {
                    next.dimension == unit.dimension && next.size() < last.size() && next.dimension != Dimension::Data
                }),
            };
            let part = tokens.get(at).filter(|token| token.gap != Gap::Line).and_then(Token::decimal);
            let Some((part, next)) = part.zip(tokens.get(at + 1).and_then(smaller)) else { return end };
            let share = next.size() / unit.size();
            self.number += part.exact() * &share;
            (self.step, last, end) = (ten_to(-part.decimals()) * share, next, at + 2);
            self.span.end = tokens[at + 1].span().end;
        }
    }

    /// What one unit as written is worth: 1,000 for "k", a hundredth for "%".
    pub(super) fn factor(&self) -> Exact {
        ratio(self.scale, if self.is_percent { 100 } else { 1 })
    }

    /// The figure as an input, without its scale or percent sign.
    pub(super) fn bare(&self) -> Value {
        let slack = match (self.is_approximate, self.looks_rounded) {
            (true, _) => 0.05 * self.number.float().abs(),
            (_, true) => self.step.float() * if self.scale > 1 { 0.5 } else { 0.7 },
            _ => 0.0,
        };
        Value { exact: self.number.clone(), slack }
    }

    /// The figure as an input.
    pub fn value(&self) -> Value {
        if self.scale == 1 && !self.is_percent { self.bare() } else { self.bare().scaled(&self.factor()) }
    }

    /// The figure in the base unit of its dimension, if it has a unit.
    pub fn in_base_unit(&self) -> Value {
        self.unit.map_or_else(|| self.value(), |unit| self.value().scaled(&unit.size()))
    }

    /// `value` in this figure's scale: 25 for 0.25, if this is a percentage.
    pub(super) fn express(&self, value: &Value) -> Value {
        if self.scale == 1 && !self.is_percent { value.clone() } else { value.scaled(&(Exact::ONE / self.factor())) }
    }

    pub fn is_money(&self) -> bool {
        self.currency.is_some() || self.unit.is_some_and(|unit| unit.dimension == Dimension::Money)
    }

    /// A bare number, with no percent sign, currency or unit.
    pub(super) fn is_count(&self) -> bool {
        !self.is_percent && !self.is_money() && self.unit.is_none()
    }

    /// Whether the two measure the same kind of thing.
    pub fn is_like(&self, other: &Self) -> bool {
        let dimension = |amount: &Self| amount.unit.map(|unit| unit.dimension).filter(|_| !amount.is_money());
        let currencies_agree = self.currency.zip(other.currency).is_none_or(|(mine, theirs)| mine == theirs);
        self.is_percent == other.is_percent
            && self.is_money() == other.is_money()
            && currencies_agree
            && dimension(self) == dimension(other)
    }

    /// Whether this figure is `value`, given in its scale, rounded or cut to the last digit shown.
    pub(super) fn shows(&self, value: &Value) -> bool {
        if self.number == value.exact {
            return true;
        }
        let gap = value.exact.distance(&self.number);
        let is_cut = gap < self.step
            && value.exact.magnitude() > self.number.magnitude()
            && (&value.exact * &self.number) >= Exact::ZERO;
        if is_cut || &gap * Exact::from(2) <= self.step {
            return true;
        }
        let (gap, size) = (gap.float(), value.exact.float().abs());
        // Figures printed by a program carry floating-point noise.
        let is_noise = !self.number.is_int() && gap <= size * 1e-14;
        let is_explained = value.slack > 0.0 && gap <= (value.slack + self.step.float() / 2.0) * (1.0 + 1e-9);
        is_noise
            || is_explained
            || (self.is_approximate && (gap <= 0.05 * size + value.slack || gap <= self.significant_step() / 2.0))
    }

    /// One unit of the last digit that is not a trailing zero.
    pub(super) fn significant_step(&self) -> f64 {
        let number = self.number.float().abs();
        let coarser = (1..20).map(|zeros| 10f64.powi(zeros)).take_while(|step| number >= *step && number % step == 0.0);
        coarser.last().unwrap_or(self.step.float())
    }
}
