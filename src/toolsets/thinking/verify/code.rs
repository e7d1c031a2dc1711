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
/// The thought quotes the code in order to fault it.
static FAULTED: Phrases =
    Phrases::new("bug+|typo|missing|unbalanced|unclosed|mismatch*|broken, syntax error, fails to compile|parse");
/// The language is not known, so each of these is tried as the start of a comment. No line holds the first.
const COMMENTS: [&str; 5] = ["\n", "#", "//", "--", ";"];

/// The first bracket that is closed by the wrong kind or never, outside strings and comments.
/// Without `quotes_always`, a `'` after a letter, `<` or `&` is an apostrophe or a lifetime.
fn crossed(code: &str, comment: &str, quotes_always: bool) -> Option<(char, Option<char>)> {
    let mut open = Vec::new();
    for line in code.lines() {
        let mut chars = line.char_indices();
        while let Some((at, sign)) = chars.next() {
            let is_apostrophe = || {
                sign == '\''
                    && !quotes_always
                    && line[..at].ends_with(|last: char| last.is_alphabetic() || matches!(last, '<' | '&'))
            };
            match sign {
                _ if line[at..].starts_with(comment) => break,
                '\\' => drop(chars.next()),
                '"' | '\'' | '`' if !is_apostrophe() && line[at + 1..].contains(sign) => {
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

/// The fault that is there however comments and strings are read.
fn always_crossed(code: &str) -> Option<(char, Option<char>)> {
    let readings = COMMENTS.iter().flat_map(|comment| [false, true].map(|quotes_always| (comment, quotes_always)));
    readings.map(|(comment, quotes)| crossed(code, comment, quotes)).collect::<Option<Vec<_>>>()?.first().copied()
}

/// What the whole thought says of its code.
#[derive(Clone, Copy)]
struct Remarks {
    is_faulted: bool,
    may_loop: bool,
}

fn check_piece(document: &Document<'_>, tokens: &[Token<'_>], is_whole: bool, remarks: Remarks, tally: &mut Tally) {
    let code = document.written(tokens);
    // Intervals, regular expressions and block comments have brackets of their own.
    let is_doubtful = remarks.is_faulted
        || tokens.has("…|interval|range|regex|pattern")
        || ["/*", "\"\"\"", "'''", "<<", "/["].iter().any(|mark| code.contains(mark));
    // An excerpt may stop inside a block, and a fence may hold plain text.
    let is_statement = |opener: char| {
        opener != '{'
            && !code.ends_with(['(', '[', '{', ','])
            && (tokens.has(";|=") || (0..tokens.len()).any(|at| tokens.is_glued_at(at, "(")))
    };
    match always_crossed(code) {
        Some(('[', Some(')')) | ('(', Some(']'))) if tokens.has(",") && !tokens.has(";") => {}
        Some((opener, Some(closer))) if !is_doubtful => tally.fail(
            format!("A \"{opener}\" is closed by \"{closer}\"."),
            code,
            "Pair each bracket with its own kind.",
        ),
        Some((opener, None)) if is_whole && !is_doubtful && is_statement(opener) => tally.fail(
            format!("A \"{opener}\" is never closed."),
            code,
            "Close it, or mark what is left out with \"...\".",
        ),
        Some(_) => tally.warn("Its brackets do not pair up, which may be because it is a fragment."),
        None => tally.held += usize::from(tokens.has("(|[|{") && is_whole),
    }
    let Some(found) = ENDLESS.find(tokens).filter(|found| tokens.len() > found.end + 1 && !remarks.may_loop) else {
        return;
    };
    // A call may throw, block or end the program.
    let is_call = |at: usize| {
        tokens.is_glued_at(at + 1, "(") && tokens[at].is_wordlike() && !tokens[at].is("print|printf|println")
    };
    if (found.end..tokens.len()).any(is_call) {
        tally.warn("A loop has no condition, so only a call in it can end it.");
    } else {
        tally.fail(
            "This loop has no condition and no way out.",
            document.written(&tokens[found.start..]),
            "Add a break or a condition, or say that it runs for ever.",
        );
    }
}

pub(super) fn check(document: &Document<'_>, tally: &mut Tally) {
    let all = document.tokens.as_slice();
    let remarks = Remarks {
        is_faulted: FAULTED.find_all(all).any(|found| all[found.start].zone != Zone::Code),
        may_loop: WAY_OUT.any(all) || ON_PURPOSE.any(all),
    };
    document.code_blocks().for_each(|block| check_piece(document, block, true, remarks, tally));
    let has_block = document.code_blocks().next().is_some();
    if !has_block {
        // Inline code is often a fragment on purpose. Unmarked code counts as whole if it has statements.
        let is_whole = all.iter().all(|token| token.zone != Zone::Code)
            && (all.has("{|}") || all.last().is_some_and(|last| last.is(";")));
        check_piece(document, all, is_whole, remarks, tally);
    }
    if UNCHECKED.any(&document.tokens) || document.tokens.iter().any(|token| token.text().ends_with(".unwrap")) {
        tally.warn("An unwrap can panic.");
    }
}
