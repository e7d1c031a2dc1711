//! Long lines, broken at spaces so that the terminal does not break them inside a word.

use unicode_width::UnicodeWidthStr;

/// Everything fits a terminal of this many columns.
pub(super) const WIDTH: usize = 80;

/// `text` from column `start`, with each later line from column `indent`. A word that fits no line stays whole.
pub(super) fn wrapped(text: &str, start: usize, indent: usize) -> String {
    let (mut out, mut column) = (String::with_capacity(text.len()), start);
    for piece in text.split_inclusive(' ') {
        let word = piece.trim_end_matches(' ');
        if !out.is_empty() && !word.is_empty() && column + word.width() > WIDTH {
            out.truncate(out.trim_end_matches(' ').len());
            out.extend(["\n", &" ".repeat(indent)]);
            column = indent;
        }
        out.push_str(piece);
        column += piece.width();
    }
    out
}
