//! Compact JSON in which whole numbers have no fraction, as JavaScript clients expect.

use std::io;

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

struct WholeNumbers;

impl Formatter for WholeNumbers {
    fn write_f64<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;
        if value.abs() <= EXACT_INTEGERS && (value as i64) as f64 == value {
            CompactFormatter.write_i64(out, value as i64)
        } else {
            CompactFormatter.write_f64(out, value)
        }
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::with_capacity(1024);
    // Writing to memory fails only for a map whose keys are not strings, and we have none.
    let written = value.serialize(&mut Serializer::with_formatter(&mut bytes, WholeNumbers));
    written.ok().and_then(|()| String::from_utf8(bytes).ok()).unwrap_or_else(|| "null".into())
}

/// The same, indented.
pub(crate) fn to_pretty_json(value: &impl Serialize) -> String {
    format!("{:#}", serde_json::from_str::<serde_json::Value>(&to_json(value)).unwrap_or_default())
}
