//! Equations, chains of them and comparisons.

mod bindings;
mod link;
mod lookalikes;
mod side;

use super::audit::Audit;
use super::symbols::{self, Placed, Relation, Symbol};
use crate::text::{Document, Token};
use bindings::Bindings;
use link::{Link, Outcome};
use side::Side;

/// A later side is compared with this many earlier ones, since it may pick up from before a slip.
const LOOK_BACK: usize = 3;

/// Splits a run of symbols at its relations, dropping the brackets of a remark such as "(3 × 4 = 12)".
fn sides(mut run: &[Placed]) -> Vec<(Option<Relation>, &[Placed])> {
    let depth = |symbol: &Placed| {
        i32::from(matches!(symbol.kind, Symbol::Open(_))) - i32::from(matches!(symbol.kind, Symbol::Close))
    };
    let mut sides = Vec::new();
    let mut relation = None;
    loop {
        let end = run.iter().position(|symbol| matches!(symbol.kind, Symbol::Relation(_))).unwrap_or(run.len());
        let mut side = &run[..end];
        let balance: i32 = side.iter().map(depth).sum();
        if balance > 0 && relation.is_none() && depth(&side[0]) == 1 {
            side = &side[1..];
        }
        let mut open = 0;
        let closes_remark = side.iter().position(|symbol| {
            open += depth(symbol);
            open < 0
        });
        match closes_remark.filter(|_| relation.is_some()) {
            Some(close) => sides.extend([(relation, &side[..close]), (None, &side[close..])]),
            None => sides.push((relation, side)),
        }
        let Some(&Placed { kind: Symbol::Relation(next), .. }) = run.get(end) else { return sides };
        (relation, run) = (Some(next), &run[end + 1..]);
    }
}

fn check_run(
    document: &Document<'_>,
    tokens: &[Token<'_>],
    run: &[Placed],
    bindings: &mut Bindings,
    audit: &mut Audit,
) {
    let parts = sides(run);
    if parts.len() < 2 {
        return;
    }
    let sides: Vec<Side<'_>> = parts.iter().map(|(_, symbols)| Side::new(tokens, symbols)).collect();
    let mut start = 0;
    for (index, (relation, _)) in parts.iter().enumerate().skip(1) {
        let Some(relation) = *relation else {
            start = index;
            continue;
        };
        let earlier = &sides[start.max(index.saturating_sub(LOOK_BACK))..index];
        let goes_on = parts.get(index + 1).is_some_and(|(next, _)| next.is_some());
        let link = Link { tokens, earlier, right: &sides[index], relation, is_first: index == start + 1, goes_on };
        match link.judge(&mut bindings.names) {
            Outcome::NotACalculation => {}
            Outcome::Unreadable => audit.skip(),
            Outcome::Holds(figure) => audit.pass(&figure),
            Outcome::Fails(mismatch) if super::excuses::is_excused(document, &mismatch.written) => audit.skip(),
            Outcome::Fails(mismatch) => bindings.report(*mismatch, &link, audit),
        }
        if matches!(relation, Relation::Less | Relation::Greater) {
            start = index;
        }
    }
    let is_equation =
        parts.iter().skip(1).all(|(relation, _)| matches!(relation, Some(Relation::Equal | Relation::Approximate)));
    bindings.learn(tokens, &sides, is_equation);
}

pub(super) fn check(document: &Document<'_>, audit: &mut Audit) {
    let mut bindings = Bindings::default();
    let is_sign = |token: &Token<'_>| {
        matches!(
            token.text(),
            "=" | "≈" | "<" | ">" | "≤" | "≥" | "+" | "-" | "*" | "×" | "/" | "÷" | "^" | "x" | "√" | "!" | "²"
        ) || matches!(
            token.text(),
            "plus" | "minus" | "times" | "divided" | "multiplied" | "squared" | "cubed" | "root" | "power" | "equals"
        )
    };
    for (_, block) in document.blocks() {
        // A full stop ends any formula, so only the stretches with a sign in them need reading.
        let mut start = 0;
        for end in 1..=block.len() {
            let is_stop = block[end - 1].text() == "."
                && block.get(end).is_some_and(|next| next.is_capitalised() && !next.is_glued());
            if !is_stop && end < block.len() {
                continue;
            }
            let tokens = &block[std::mem::replace(&mut start, end)..end];
            if tokens.iter().any(is_sign) && tokens.iter().any(Token::is_number) {
                for run in symbols::read(tokens).split(|symbol| matches!(symbol.kind, Symbol::Break)) {
                    check_run(document, tokens, run, &mut bindings, audit);
                }
            }
        }
    }
    bindings.settle(audit);
}
