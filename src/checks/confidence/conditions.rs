//! Whether a falsification condition says anything, and whether it could be observed.

use crate::text::{Kind, Phrases, Token, Tokens, is_identifier, is_stop_word, number_at, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Condition {
    Absent,
    Vague,
    Measurable,
}

/// A condition made only of these and stop words is a placeholder.
static FILLER: Phrases = Phrases::new(
    "n|na|n.a|none|nil|null|nothing|tbd|tba|tbc|todo|unknown|undefined|unspecified|pending|placeholder|empty|blank|xxx|xx|x|idk,
     applicable|available|determined|decided|defined|confirmed|specified|provided|given|known|know|needed|required|necessary|sure|unsure,
     later|yet|see|above|below|fill|insert|add|condition+|falsification|criteria|criterion|idea|identified|time|moment|lorem|ipsum|never",
);

static IRREFUTABLE: Phrases = Phrases::new(
    "unfalsifiable|irrefutable|indisputable|infallible|axiomatic, self evident*, always true|holds, true by definition, by definition,
     cannot|can't|couldn't|won't|impossible ?to ?ever ?possibly ?be wrong|false|falsif*|dispro*|refute+|fail|proven|proved|invalidate+,
     can|could|will|would not|never ?ever ?be wrong|false|falsif*|dispro*|refute+|fail|proven|proved|invalidate+,
     not falsifiable|testable|disprovable|refutable, no way ?to ?_ ?_ ?_ ?_ wrong|false|falsif*|dispro*|refute+|fail,
     nothing|no|none ?_ ?_ ?_ ?_ ?_ falsif*|dispro*|refute+|invalidate+|contradict+, nothing|no ?_ ?_ ?_ ?_ prove+|show+|make+ ?_ ?_ wrong|false|otherwise,
     nothing|no ?_ ?_ ?_ change my|our mind, nothing can|could|will go wrong",
);

static DEADLINE: Phrases = Phrases::new(
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow|tonight|midnight|noon|eod|deadline|overnight,
     january|february|march|april|june|july|august|september|october|november|december, by|in|before|until|of may,
     end of ?the|this|next day|week|month|quarter|year|sprint, next|this|a|an|one|per|first|same second|minute|hour|day|week|month|quarter|year|sprint|release,
     by|before launch|release|cutover|go",
);

static QUANTITY: Phrases =
    Phrases::new("half|twice|double+|triple+|halve+|dozen+|majority|thrice, a third|quarter|fifth|tenth|single");

static EVENT: Phrases = Phrases::new(
    "crash+|timeout+|deadlock+|outage+|exception+|panic+|segfault+|oom|reboot+|restart+|rollback+|reject+|denie+|deny+|resign+|cancel+,
     corrupt*|breach+|expire+|recall+|bankrupt*|lawsuit+|evict*|revoke+|terminate+|withdraw+|alert+|alarm+|mismatch+|duplicate+|error+|refuse+,
     time+ out, roll+ back, out of memory|stock|disk, data loss, goes|go|went down|offline|red, is|are paged,
     test+|build+|check+|job+|audit|deploy*|pipeline|drill|request+|backup+|restore+|migration|inspection|suite|probe+|ci ?_ fail+, failed|failing _",
);

fn has_quantity(tokens: &[Token<'_>]) -> bool {
    let is_pronoun =
        |at: usize| tokens[at].is("one") && (tokens.is_before(at, "no|the|this|any") || at + 1 == tokens.len());
    (0..tokens.len()).any(|at| number_at(tokens, at).is_some() && !is_pronoun(at)) || QUANTITY.any(tokens)
}

pub(super) fn classify(condition: &str) -> Condition {
    let tokens = tokenize(condition);
    let is_slot =
        tokens.is_at(0, "[|<|{") && tokens.is_before(tokens.len(), "]|>|}") && !tokens.iter().any(Token::is_number);
    let is_filler = |token: &Token<'_>| !token.is_wordlike() || is_stop_word(token) || FILLER.has(token);
    // "Cannot fail over within 30 s" and "if it cannot fail" are events, not denials.
    let denies = !tokens.iter().any(Token::is_number) && !tokens.is_at(0, "if|when") && IRREFUTABLE.any(&tokens);
    if is_slot || denies || tokens.iter().all(is_filler) || tokens.is_at(0, "tbd|todo|tba|tbc") {
        return Condition::Absent;
    }
    let is_code = |at: usize| {
        tokens[at].kind == Kind::Serial
            || is_identifier(&tokens[at])
            || (at > 0 && tokens.is_glued_at(at, "/") && tokens.is_glued_at(at + 2, "/"))
    };
    let is_measurable =
        has_quantity(&tokens) || (0..tokens.len()).any(is_code) || DEADLINE.any(&tokens) || EVENT.any(&tokens);
    if is_measurable { Condition::Measurable } else { Condition::Vague }
}
