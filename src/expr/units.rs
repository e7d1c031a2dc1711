//! Units of time, data, length, mass and volume, each with the sizes that people mean by it.

use crate::math::{Exact, ratio};
use crate::text::{Token, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dimension {
    Time,
    Data,
    Length,
    Mass,
    Volume,
    Money,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Unit {
    pub dimension: Dimension,
    /// In the dimension's base unit, as fractions. The first is the standard one.
    sizes: &'static [(i64, u64)],
    pub is_imperial: bool,
}

const DAY: i64 = 86_400;

macro_rules! units {
    ($($name:pat => $dimension:ident $($imperial:literal)? [$($size:expr),+];)+) => {
        fn by_name(name: &str) -> Option<&'static Unit> {
            match name {
                $($name => Some(const { &Unit { dimension: Dimension::$dimension, sizes: &[$($size),+], is_imperial: false $(| $imperial)? } }),)+
                _ => None,
            }
        }
    };
}

units! {
    "ns" | "nanosecond" => Time [(1, 1_000_000_000)];
    "µs" | "μs" | "microsecond" => Time [(1, 1_000_000)];
    "ms" | "millisecond" => Time [(1, 1_000)];
    "s" | "sec" | "second" => Time [(1, 1)];
    "min" | "minute" => Time [(60, 1)];
    "h" | "hr" | "hour" | "hourly" => Time [(3_600, 1)];
    "day" | "daily" | "night" => Time [(DAY, 1)];
    "wk" | "week" | "weekly" => Time [(7 * DAY, 1)];
    "mo" | "month" | "monthly" => Time [(365 * DAY, 12), (1461 * DAY, 48), (30 * DAY, 1), (28 * DAY, 1), (31 * DAY, 1), (364 * DAY, 12)];
    "quarterly" => Time [(365 * DAY, 4), (90 * DAY, 1), (91 * DAY, 1)];
    "yr" | "year" | "yearly" | "annually" | "annum" | "annual" => Time [(365 * DAY, 1), (1461 * DAY, 4), (364 * DAY, 1), (366 * DAY, 1), (360 * DAY, 1)];
    "bit" => Data [(1, 8)];
    "byte" => Data [(1, 1)];
    "kb" | "kilobyte" => Data [(1_000, 1), (1 << 10, 1)];
    "mb" | "megabyte" => Data [(1_000_000, 1), (1 << 20, 1), (1_024_000, 1)];
    "gb" | "gigabyte" => Data [(1_000_000_000, 1), (1 << 30, 1)];
    "tb" | "terabyte" => Data [(1_000_000_000_000, 1), (1 << 40, 1)];
    "pb" | "petabyte" => Data [(1_000_000_000_000_000, 1), (1 << 50, 1)];
    "kib" => Data [(1 << 10, 1)];
    "mib" => Data [(1 << 20, 1)];
    "gib" => Data [(1 << 30, 1)];
    "tib" => Data [(1 << 40, 1)];
    "mm" | "millimeter" | "millimetre" => Length [(1, 1_000)];
    "cm" | "centimeter" | "centimetre" => Length [(1, 100)];
    "m" | "meter" | "metre" => Length [(1, 1)];
    "km" | "kilometer" | "kilometre" => Length [(1_000, 1)];
    "inch" | "inches" => Length true [(254, 10_000)];
    "ft" | "foot" | "feet" => Length true [(3_048, 10_000)];
    "yd" | "yard" => Length true [(9_144, 10_000)];
    "mi" | "mile" => Length true [(1_609_344, 1_000)];
    "mg" | "milligram" => Mass [(1, 1_000)];
    "g" | "gram" => Mass [(1, 1)];
    "kg" | "kilo" | "kilogram" => Mass [(1_000, 1)];
    "tonne" => Mass [(1_000_000, 1)];
    "ton" => Mass true [(90_718_474, 100), (1_000_000, 1), (10_160_469_088, 10_000)];
    "oz" | "ounce" => Mass true [(45_359_237, 1_600_000)];
    "lb" | "pound" => Mass true [(45_359_237, 100_000)];
    "ml" | "milliliter" | "millilitre" => Volume [(1, 1_000)];
    "l" | "liter" | "litre" => Volume [(1, 1)];
    "cent" | "¢" | "pence" => Money [(1, 100)];
    "dollar" | "euro" | "usd" | "eur" | "gbp" => Money [(1, 1)];
}

impl Unit {
    pub fn named(name: &str) -> Option<&'static Self> {
        by_name(name).or_else(|| by_name(name.strip_suffix('s').filter(|singular| singular.len() > 1)?))
    }

    /// The unit that a token names. `Mb` is megabits and `5G` a network, so case matters for the short ones.
    pub fn of(token: &Token<'_>) -> Option<&'static Self> {
        let is_other = matches!(token.raw, "Mb" | "Gb" | "Kb" | "Tb" | "G" | "M" | "S" | "H");
        Self::named(token.text()).filter(|_| !is_other)
    }

    /// The period in "per month", "a year", "/day" or "annually", and where it ends.
    pub fn period_at(tokens: &[Token<'_>], index: usize) -> Option<(&'static Self, usize)> {
        let at = index + usize::from(tokens.is_at(index, "per|a|an|each|every|/"));
        let token = tokens.get(at)?;
        let unit = if token.is("quarter") { Self::named("quarterly") } else { Self::of(token) }?;
        (at > index || token.text().ends_with("ly")).then_some((unit, at + 1))
    }

    pub fn size(&self) -> Exact {
        self.sizes().next().unwrap_or(Exact::ONE)
    }

    pub fn sizes(&self) -> impl Iterator<Item = Exact> + Clone {
        self.sizes.iter().map(|&(numerator, denominator)| ratio(numerator, denominator))
    }

    /// The second size where there is one: binary for data.
    pub fn other_size(&self) -> Exact {
        let place = if self.dimension == Dimension::Time { 2 } else { 1 };
        self.sizes().nth(place).unwrap_or_else(|| self.size())
    }

    pub fn is(&self, name: &str) -> bool {
        Self::named(name) == Some(self)
    }

    /// How many of `other` make one of this, by every calendar or convention. The standard one is first.
    pub fn in_terms_of(&self, other: &Self) -> Vec<Exact> {
        /// Working time: eight hours a day, five days a week, about 21 days a month.
        const WORKING: [(&str, &str, &[i64]); 7] = [
            ("day", "hour", &[8]),
            ("week", "day", &[5]),
            ("week", "hour", &[40]),
            ("month", "day", &[20, 21, 22]),
            ("month", "hour", &[160, 173]),
            ("year", "day", &[250, 252, 260]),
            ("year", "hour", &[2_000, 2_080]),
        ];
        if self == other {
            return vec![Exact::ONE];
        }
        // A year is twelve months, however long each is.
        let months =
            |unit: &Self| [("month", 1), ("quarterly", 3), ("year", 12)].into_iter().find(|(name, _)| unit.is(name));
        if let Some(((_, mine), (_, theirs))) = months(self).zip(months(other)) {
            return vec![ratio(mine, theirs as u64)];
        }
        let mut factors: Vec<Exact> =
            self.sizes().flat_map(|mine| other.sizes().map(move |theirs| &mine / theirs)).collect();
        for (long, short, counts) in WORKING.iter().filter(|_| self.dimension == Dimension::Time) {
            if self.is(long) && other.is(short) {
                factors.extend(counts.iter().map(|count| ratio(*count, 1)));
            } else if self.is(short) && other.is(long) {
                factors.extend(counts.iter().map(|count| ratio(1, *count as u64)));
            }
        }
        factors
    }
}
