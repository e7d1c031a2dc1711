//! Reasons why a false calculation is not the writer's mistake.

use std::ops::Range;

use crate::text::{Document, Gap, Phrases, Token, Tokens, is_negated};

static CALLED_WRONG_AFTER: Phrases = Phrases::new(
    "is|was|that's|it's|are|be|looks|seems ?clearly|obviously|simply|just|also|plainly|actually wrong|incorrect|false|mistaken|untrue|invalid|impossible|absurd|nonsense,
     is|was|that's|it's a|an|the ?common|simple|classic mistake|error|typo|slip|miscalculation|contradiction|misconception|fallacy,
     not|isn't|wasn't ?quite right|correct|true|possible|valid|satisfied, doesn't|don't|not add|hold|work|match|satisfy, should ?actually|really|instead be|read|say, should have been,
     ( wrong|incorrect|false|sic|no|error, —|-|:|→ wrong|incorrect|false|no, oops|❌|✗|✘|contradict*, wait no|that|that's, let me recalculate|correct|redo|fix, correction",
);
static CALLED_WRONG_BEFORE: Phrases = Phrases::new(
    "incorrectly|mistakenly|wrongly|erroneous*|falsely|misconception|myth|typo|❌|✗|✘|suppose|pretend|imagine|whether|orwell*|hallucinate+|miscalculat*,
     wrong|incorrect|bad|false|mistake|error|buggy :|), common|classic|typical|the|my|your mistake+|slip, the|my|your|an error is|was|in|here|like,
     incorrect|wrong|false|faulty|mistaken claim|statement|calculation|equation|step|line|sum|figure|version|result,
     not true|correct|right|case, tempting|tempted|wrong|mistake to, might|may|often|people think|write|assume|say|expect, instead of, rather than,
     is|was|are wrong|incorrect|mistaken|false where|when|that|to|in, you|i wrote|said|claimed|typed, claim+|insist+ that",
);
/// Ordinary arithmetic does not apply.
static OTHER_RULES: Phrases = Phrases::new(
    "mod|modulo|modular|congruent|\\pmod|\\mod|\\bmod|\\equiv|≡|binary|hexadecimal|hex|octal|xor|bitwise|boolean|gf|concatenat*|overflow*|javascript|synergy|joke|riddle,
     base #|two|eight|sixteen, clock arithmetic, hour clock, floating point, wraps around",
);

/// How far a remark can stand from the calculation that it is about.
const REACH: usize = 24;

fn is_relation(token: &Token<'_>) -> bool {
    token.is("=|≈")
}

/// Whether the calculation at these bytes is called wrong, only supposed or asked about, or in another system.
pub(crate) fn is_excused(document: &Document<'_>, span: &Range<usize>) -> bool {
    let tokens = document.tokens.as_slice();
    let start = tokens.partition_point(|token| token.span().start < span.start);
    let end = tokens.partition_point(|token| token.span().start < span.end).max(start);
    let ends_sentence = |token: &Token<'_>| token.is(".|!|?");

    let before = tokens.before(start, REACH);
    let line = before.len() - before.iter().rev().take_while(|token| !ends_sentence(token)).count();
    let sentence_before = &before[line..];
    let own_before = &sentence_before[sentence_before
        .iter()
        .rposition(|token| is_relation(token) || token.is("but|correct|right|actually|really"))
        .map_or(0, |at| at + 1)..];

    let after = tokens.after(end, REACH);
    let stop = after
        .iter()
        .position(|token| ends_sentence(token) || token.gap == Gap::Line && !token.is("("))
        .unwrap_or(after.len());
    // The next sentence counts when it points back: "That is wrong."
    let next = stop + usize::from(after.get(stop).is_some_and(ends_sentence));
    let points_back = after
        .is_at(next, "that|that's|this|it|it's|which|wait|oops|no|but|however|sorry|actually|correction|unfortunately");
    let own_after = if points_back { after.after(0, next + 9) } else { &after[..stop] };
    let own_after = own_after.split(is_relation).next().unwrap_or_default();
    let is_verdict = |found: Range<usize>| {
        // "Is not wrong" clears it, and "the total should be…" in a later clause is about something else.
        let is_prediction = own_after[found.start].is("should")
            && found.start > 0
            && !own_after.before(found.start, 2).has("it|that|which|this|but");
        let is_cleared = own_after[found.start].is("be") && is_negated(own_after, found.start);
        !(is_prediction || is_cleared)
    };

    CALLED_WRONG_AFTER.find_all(own_after).any(is_verdict)
        || CALLED_WRONG_BEFORE.any(own_before)
        || tokens.is_before(start, "not|unless")
        || (tokens.is_before(start, "if") && after.is_at(0, ",|then"))
        || after.is_at(0, "?")
        || (after.is_at(stop, "?") && sentence_before.is_at(0, "is|does|why|did|isn't|doesn't|can|how"))
        || [sentence_before, &tokens[start..end], &after[..stop]].into_iter().any(|part| OTHER_RULES.any(part))
}
