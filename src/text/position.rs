//! Lines and columns, as an editor counts them.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The bytes of that line, without its ending.
    pub line_span: Range<usize>,
}

impl Position {
    pub fn of(source: &str, offset: usize) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(offset));
        let bytes = source.as_bytes();
        let lone_returns = memchr::memchr_iter(b'\r', before.as_bytes()).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
        let start = memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |at| at + 1);
        let end = before.len() + memchr::memchr2(b'\n', b'\r', after.as_bytes()).unwrap_or(after.len());
        Self {
            line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count() + lone_returns.count(),
            column: 1 + before[start..].trim_start_matches('\u{feff}').chars().count(),
            line_span: start..end,
        }
    }
}
