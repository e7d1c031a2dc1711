//! A number as it was written: its exact value and its decimal places.

use std::borrow::Cow;
use std::fmt;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use serde::de::{self, Visitor};

use super::exact::{Exact, whole_ten_to};

/// Digits in one written number.
pub(crate) const MAX_DIGITS: usize = 400;
/// The largest power of ten, which is that of a JSON number.
pub(crate) const MAX_EXPONENT: i32 = 308;
/// Below this power of ten a JSON number is zero.
const MIN_EXPONENT: i32 = -324;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalError {
    NotANumber,
    TooManyDigits,
    OutOfRange,
}

/// `units × 10^-scale`. Trailing zeros are kept, so 2.50 has two decimals.
#[derive(Debug, Clone, Default)]
pub(crate) struct Decimal {
    units: IBig,
    scale: i32,
    float: f64,
}

impl Decimal {
    /// Reads `-12.5e3` and the like, without separators.
    pub fn parse(text: &str) -> Result<Self, DecimalError> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if !digits().all(|byte| byte.is_ascii_digit()) {
            return Err(DecimalError::NotANumber);
        }
        let count = whole.len() + fraction.len();
        if count > MAX_DIGITS {
            return Err(DecimalError::TooManyDigits);
        }
        let float: f64 = text.parse().map_err(|_| DecimalError::NotANumber)?;
        let exponent: i16 = exponent.parse().map_err(|_| DecimalError::OutOfRange)?;
        let size: IBig = if count <= 18 {
            digits().fold(0u64, |sum, digit| sum * 10 + u64::from(digit - b'0')).into()
        } else {
            [whole, fraction].concat().parse().map_err(|_| DecimalError::NotANumber)?
        };
        let underflows = float == 0.0 && (!size.is_zero() || i32::from(exponent).abs() > MAX_EXPONENT);
        if !float.is_finite() || underflows {
            return Err(DecimalError::OutOfRange);
        }
        let units = if text.starts_with('-') { -size } else { size };
        Ok(Self { units, scale: fraction.len() as i32 - i32::from(exponent), float: float + 0.0 })
    }

    /// The shortest decimal that reads back as `float`.
    pub fn from_float(float: f64) -> Option<Self> {
        let mut shift = 1.0;
        for scale in 0..8 {
            let units = (float * shift + 0.5f64.copysign(float)) as i64;
            if units.unsigned_abs() < 1_000_000_000_000_000 && units as f64 / shift == float {
                return Some(Self { units: units.into(), scale, float: float + 0.0 });
            }
            shift *= 10.0;
        }
        Self::parse(&format!("{float:e}")).ok()
    }

    fn from_parts(units: IBig, scale: i32) -> Self {
        let mut decimal = Self { units, scale, float: 0.0 };
        decimal.float = super::ExactExt::float(&decimal.exact());
        decimal
    }

    pub fn float(&self) -> f64 {
        self.float
    }

    pub fn exact(&self) -> Exact {
        let shift = whole_ten_to(self.scale.unsigned_abs());
        if self.scale > 0 { Exact::from_parts(self.units.clone(), shift) } else { (&self.units * shift).into() }
    }

    /// The place of the last written digit: 2 for 1.25, and -5 for 1.2e6.
    pub fn last_place(&self) -> i32 {
        self.scale
    }

    pub fn decimals(&self) -> i32 {
        self.scale.max(0)
    }

    /// Written digits, leading zeros aside.
    pub fn digits(&self) -> usize {
        let size = self.units.clone().into_parts().1;
        match u64::try_from(&size) {
            Ok(small) => small.checked_ilog10().map_or(0, |log| log as usize + 1),
            Err(_) => size.to_string().len(),
        }
    }

    /// The value in units of `10^-scale`, which must be at least as fine as its own.
    pub fn units_at(&self, scale: i32) -> IBig {
        match u32::try_from(scale - self.scale) {
            Ok(0) | Err(_) => self.units.clone(),
            Ok(shift) => &self.units * whole_ten_to(shift),
        }
    }

    pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Self> + Clone) -> Self {
        let scale = terms.clone().into_iter().map(Self::decimals).max().unwrap_or(0);
        Self::from_parts(terms.into_iter().map(|term| term.units_at(scale)).sum(), scale)
    }

    /// The product, exact to well over 400 digits. `None` when it is too large or too small for a JSON number.
    pub fn product<'a>(factors: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        const CUT_AT_BITS: usize = 2_400;
        const CUT_DIGITS: u32 = 200;
        let cut = IBig::from(whole_ten_to(CUT_DIGITS));
        let (mut units, mut scale) = (IBig::ONE, 0i64);
        for factor in factors {
            units *= &factor.units;
            scale += i64::from(factor.scale);
            while units.bit_len() > CUT_AT_BITS {
                units /= &cut;
                scale -= i64::from(CUT_DIGITS);
            }
        }
        if units.is_zero() {
            return Some(Self::default());
        }
        let exponent = (units.bit_len() as f64 * std::f64::consts::LOG10_2) as i64 - scale;
        let in_range = (i64::from(MIN_EXPONENT)..=i64::from(MAX_EXPONENT)).contains(&exponent);
        in_range.then(|| Self::from_parts(units, scale as i32)).filter(|product| product.float.is_normal())
    }
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self { units: whole.into(), scale: 0, float: whole as f64 }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.scale <= 0 && self.float.abs() < 1e21 {
            write!(out, "{}", self.units_at(0))
        } else if (1e-7..1e21).contains(&self.float.abs()) || self.float == 0.0 {
            write!(out, "{}", self.float)
        } else {
            write!(out, "{:e}", self.float)
        }
    }
}

struct DecimalVisitor;

impl Visitor<'_> for DecimalVisitor {
    type Value = Decimal;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a finite number")
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Decimal, E> {
        Ok(whole.into())
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Decimal, E> {
        Ok(Decimal { units: whole.into(), scale: 0, float: whole as f64 })
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<Decimal, E> {
        Decimal::from_float(float).ok_or_else(|| E::invalid_value(de::Unexpected::Float(float), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Decimal, E> {
        Decimal::parse(text).map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

impl<'de> serde::Deserialize<'de> for Decimal {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(DecimalVisitor)
    }
}

impl schemars::JsonSchema for Decimal {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Decimal".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "number" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::ratio;

    #[test]
    fn floats_become_their_shortest_decimal() {
        for (float, decimals) in [(0.1, 1), (1500.0, 0), (-2.675, 3), (0.212_918_907_267_134_58, 17)] {
            let decimal = Decimal::from_float(float).unwrap();
            assert_eq!((decimal.float(), decimal.decimals()), (float, decimals));
        }
    }

    #[test]
    fn text_keeps_its_trailing_zeros() {
        let decimal = Decimal::parse("2.50").unwrap();
        assert_eq!((decimal.exact(), decimal.decimals(), decimal.digits()), (ratio(5, 2), 2, 3));
    }

    #[test]
    fn nonsense_and_extremes_are_told_apart() {
        for text in ["", ".", "-", "inf", "NaN", "1e", "1,2", "0x10"] {
            assert_eq!(Decimal::parse(text).unwrap_err(), DecimalError::NotANumber, "{text}");
        }
        for text in ["1e999", "1e-999", "0e99999"] {
            assert_eq!(Decimal::parse(text).unwrap_err(), DecimalError::OutOfRange, "{text}");
        }
    }
}
