//! Checks a value that is drawn straight from a linear equation: "2x = 8, so x = 4".

use super::mistakes::Mistake;
use super::reader::Side;
use super::slips::Slip;
use super::solve::linear_root;
use super::term::Term;
use crate::expr::is_excused;
use crate::finding::{excerpt, quote};
use crate::math::{ExactExt, ten_to};
use crate::text::{Document, Phrases, Token, Tokens};

static FOLLOWS: Phrases = Phrases::new("so|thus|hence|therefore|giving|⇒, which gives|means");

/// Whether `answer` solves `equation`, or the mistake. `None` unless the one is drawn from the other alone.
pub(super) fn judge(
    document: &Document<'_>,
    tokens: &[Token<'_>],
    equation: &[Side],
    answer: &[Side],
) -> Option<Result<(), Mistake>> {
    let ([left, right], [named, given]) = (equation, answer) else { return None };
    let joint = right.tokens.end + usize::from(tokens.is_at(right.tokens.end, ","));
    let is_last = tokens.get(given.tokens.end..)?.iter().all(|token| token.is(".|!"));
    let ([first], [second], [Term::Name(name)], [value]) =
        (&left.readings[..], &right.readings[..], &named.readings[..], &given.readings[..])
    else {
        return None;
    };
    // "x = 2x - 4" may be an update.
    if FOLLOWS.at(tokens, joint) != Some(named.tokens.start) || !is_last || matches!(first, Term::Name(_)) {
        return None;
    }
    let (_, root) = linear_root(first, second).filter(|(own, _)| own == name)?;
    // It may be rounded either way. A rounded whole number may be a count or a slip, so it gets no verdict.
    let error = root.distance(&value.number()?);
    if error < ten_to(-given.decimals) {
        return (error.is_zero() || given.decimals > 0).then_some(Ok(()));
    }
    let span = tokens[left.tokens.start..given.tokens.end].span();
    let root = excerpt(&Side::printer(equation).print(&root.into()));
    let description = format!("In {}, the equation gives {name} = {root}.", quote(&document.source[span.clone()]));
    (!is_excused(document, &span)).then_some(Err(Mistake {
        slip: Slip::Arithmetic,
        span,
        description,
        corrected: None,
    }))
}
