//! Bytes to JSON, within the limits, mending what a strict parser would drop.

use serde_json::Value;

use super::limits::{DEPTH, MESSAGE_BYTES, MESSAGE_VALUES};

#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error("The input is over the limit of {MESSAGE_BYTES} bytes. Send it in parts.")]
    TooLarge,
    #[error("The input holds over {MESSAGE_VALUES} JSON values, which is the limit. Send it in parts.")]
    TooManyValues,
    #[error("The input is nested over {DEPTH} levels deep, which is the limit. Flatten it.")]
    TooDeep,
    #[error("The input is not JSON: {0}.")]
    Syntax(#[from] serde_json::Error),
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Value, JsonError> {
    if bytes.len() > MESSAGE_BYTES {
        return Err(JsonError::TooLarge);
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // Counting brackets is quick, and almost always shows that the limits cannot be reached.
    if bytes.len() > MESSAGE_VALUES || memchr::memchr2_iter(b'[', b'{', bytes).count() > DEPTH {
        measure(bytes)?;
    }
    serde_json::from_slice(bytes).or_else(|error| {
        let mended = mend(&String::from_utf8_lossy(bytes));
        if mended.as_bytes() == bytes { Err(error.into()) } else { Ok(serde_json::from_str(&mended)?) }
    })
}

/// The index just past the string that opens at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

fn measure(bytes: &[u8]) -> Result<(), JsonError> {
    let (mut at, mut depth, mut values) = (0, 0usize, 1);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => at = string_end(bytes, at) - 1,
            b'[' | b'{' => (depth, values) = (depth + 1, values + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > DEPTH {
            return Err(JsonError::TooDeep);
        }
        if values > MESSAGE_VALUES {
            return Err(JsonError::TooManyValues);
        }
        at += 1;
    }
    Ok(())
}

/// Replaces half a surrogate pair, which JavaScript writes when it cuts an emoji, and quotes numbers
/// such as `1e999` and `NaN`, so that the field that holds one can be named.
fn mend(text: &str) -> String {
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_end(rest.as_bytes(), 0),
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        if first == '"' {
            mend_surrogates(piece, &mut out);
        } else if piece.parse::<f64>().is_ok_and(|number| !number.is_finite()) {
            out.extend(["\"", piece, "\""]);
        } else {
            out.push_str(piece);
        }
        rest = after;
    }
    out
}

fn mend_surrogates(mut rest: &str, out: &mut String) {
    let unit = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    while let Some(at) = rest.find('\\') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match (unit(rest, 0), unit(rest, 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                out.push('\u{fffd}');
                rest = &rest[6..];
                continue;
            }
            _ if rest.starts_with("\\\\") => 2,
            _ => 1,
        };
        out.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    out.push_str(rest);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn half_a_pair_is_replaced_and_a_whole_one_kept() {
        let parsed = parse(br#"["a\ud83d", "\ud83d\ude00", "\\ud83d", "\ude00b"]"#).unwrap();
        assert_eq!(parsed, json!(["a\u{fffd}", "😀", "\\ud83d", "\u{fffd}b"]));
    }

    #[test]
    fn numbers_out_of_range_become_text() {
        assert_eq!(parse(b"[1e999, -Infinity, 2, true]").unwrap(), json!(["1e999", "-Infinity", 2, true]));
    }

    #[test]
    fn brackets_in_strings_are_not_nesting() {
        assert!(parse(format!("[\"{}\"]", "[".repeat(DEPTH * 2)).as_bytes()).is_ok());
    }
}
