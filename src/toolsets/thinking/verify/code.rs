//! Errors that a piece of code shows by itself: brackets that cross, and a loop with no way out.

use super::Tally;
use crate::text::{Document, Phrases, Token, Tokens, Zone};

static ENDLESS: Phrases = Phrases::new("while true|1 :|{|do, while ( true|1 ), for ( ; ; ), loop {");
static WAY_OUT: Phrases =
    Phrases::new("break+|return+|throw+|raise+|exit+|yield+|panic|goto|abort|until|quit|stop+|terminate+|?|…");
/// The loop is meant to run for ever, or is being criticised for it.
static ON_PURPOSE: Phrases = Phrases::new(
    "forever|infinite*|endless*|server+|daemon+|intentional*|deliberate*|await|sleep|accept|recv|poll+|bug|never|hang+, event|main|game loop",
);
static UNCHECKED: Phrases = Phrases::new("unwrap (");

/// The first bracket that is closed by the wrong kind or never, outside strings and comments.
fn crossed(code: &str) -> Option<(char, Option<char>)> {
    let mut open = Vec::new();
    for line in code.lines() {
        let mut chars = line.char_indices();
        while let Some((at, sign)) = chars.next() {
            let rest = &line[at + sign.len_utf8()..];
            match sign {
                '#' if rest.starts_with(' ') => break,
                '/' if rest.starts_with('/') && code.contains(';') => break,
                '\\' => drop(chars.next()),
                // A quote with no partner on its line is an apostrophe or a lifetime.
                '"' | '\''
                    if rest.contains(sign)
                        && !line[..at].ends_with(|last: char| {
                            sign == '\'' && (last.is_alphabetic() || matches!(last, '<' | '&'))
                        }) =>
                {
                    let mut is_escaped = false;
                    chars.find(|(_, next)| {
                        !std::mem::replace(&mut is_escaped, false) && {
                            is_escaped = *next == '\\';
                            *next == sign
                        }
                    });
                }
                '(' | '[' | '{' => open.push(sign),
                ')' | ']' | '}' => match open.pop() {
                    Some('(') if sign == ')' => {}
                    Some('[') if sign == ']' => {}
                    Some('{') if sign == '}' => {}
                    // A fragment may begin inside a block.
                    None => {}
                    Some(opener) => return Some((opener, Some(sign))),
                },
                _ => {}
            }
        }
    }
    open.last().map(|opener| (*opener, None))
}

fn check_piece(document: &Document<'_>, tokens: &[Token<'_>], is_whole: bool, tally: &mut Tally) {
    let code = document.written(tokens);
    // Intervals, regular expressions and block comments have brackets of their own.
    let is_doubtful = tokens.has("…|interval|range|regex|pattern|\"\"\"")
        || ["/*", "\"\"\"", "<<", "/["].iter().any(|mark| code.contains(mark));
    match crossed(code) {
        Some(('[', Some(')')) | ('(', Some(']'))) if tokens.has(",") && !tokens.has(";") => {}
        Some((opener, Some(closer))) if !is_doubtful => tally.fail(
            format!("A \"{opener}\" is closed by \"{closer}\"."),
            code,
            "Pair each bracket with its own kind.",
        ),
        Some((opener, None)) if is_whole && !is_doubtful => tally.fail(
            format!("A \"{opener}\" is never closed."),
            code,
            "Close it, or mark what is left out with \"...\".",
        ),
        Some(_) => tally.warn("Its brackets do not pair up, which may be because it is a fragment."),
        None => tally.held += usize::from(tokens.has("(|[|{") && is_whole),
    }
    if let Some(found) = ENDLESS.find(tokens) {
        let has_body = tokens.len() > found.end + 1;
        if has_body && !WAY_OUT.any(&document.tokens) && !ON_PURPOSE.any(&document.tokens) {
            tally.fail(
                "This loop has no condition and no way out.",
                document.written(&tokens[found.start..]),
                "Add a break or a condition, or say that it runs for ever.",
            );
        }
    }
}

pub(super) fn check(document: &Document<'_>, tally: &mut Tally) {
    document.code_blocks().for_each(|block| check_piece(document, block, true, tally));
    let has_block = document.code_blocks().next().is_some();
    if !has_block {
        // Inline code is often a fragment on purpose. Unmarked code counts as whole if it has statements.
        let tokens = document.tokens.as_slice();
        let is_whole = tokens.iter().all(|token| token.zone != Zone::Code) && tokens.has(";|{|}");
        check_piece(document, tokens, is_whole, tally);
    }
    if UNCHECKED.any(&document.tokens) || document.tokens.iter().any(|token| token.text().ends_with(".unwrap")) {
        tally.warn("An unwrap can panic.");
    }
}
