//! A promise of certainty about an outcome, with no condition or evidence.

use crate::checks::confidence::attribution::is_asserted;
use crate::finding::{Findings, Rule, quote};
use crate::text::{Document, Phrases, Role, Tokens};

pub(super) const GUARANTEE: Rule = Rule::new(
    "unsupported_guarantee",
    "Warns of a promise of certainty about an outcome that has no condition or evidence.",
);

static PROMISES: Phrases = Phrases::new(
    "guaranteed to|success|results|returns|profit, is|are|it's|you're ?absolutely|fully|100 ?% guaranteed, i|we|this|it|that|which ?can|will ?absolutely|personally guarantee|guarantees,
     is|are|it's absolutely|totally|completely certain, guarantees that|you|zero|no|100|success, will|you'll|it'll definitely|certainly|undoubtedly|always, will|you'll|it'll never ?ever fail|break|crash|lose|go|have|happen|be|see|experience|get,
     cannot|can't ?possibly fail|lose, cannot|can't go wrong, impossible to hack|break|lose|fail|breach, zero|no risk|chance of|that|whatsoever, zero risk, risk free return+|profit+|way|investment,
     foolproof|bulletproof|unhackable|unbreakable|infallible, sure fire, certain|sure|bound to succeed|work|win|double|pass|rise|pay, without ?a|any doubt|fail",
);
static ABSOLUTE: Phrases = Phrases::new("safe|secure|certain|guaranteed|reliable|effective|sure|accurate");
static QUALIFIED: Phrases = Phrases::new(
    "if|unless|provided|assuming|when|once|because|since|according|measured|tested|proved|proven|proof|theorem|contract|warranty|insured|fdic|law|spec|specification|standard|only|but|claim+|false*|myth,
     as|so long as, subject to, by definition|construction|design|the, up to, in our, cannot be, can't be, not, no such",
);
/// A mechanism may really guarantee these.
static TECHNICAL: Phrases = Phrases::new(
    "order*|atomic*|unique*|delivery|consisten*|terminat*|converge+|sorted|isolation|durab*|idempot*|exclusive|exclusion|once|return+|null|compile+|constraint",
);

pub(super) fn check(document: &Document<'_>, findings: &mut Findings) {
    let promises = document
        .sentences()
        .filter(|sentence| matches!(sentence.role, Role::Paragraph | Role::Item { .. }))
        .filter_map(|sentence| {
            let tokens = sentence.tokens;
            let is_total = |at: usize| {
                tokens[at].text() == "100"
                    && tokens.is_at(at + 1, "%")
                    && ABSOLUTE.starts_at(tokens, at + 2)
                    && tokens.before(at, 2).has("is|are|it's|be|am|i'm")
            };
            let found =
                PROMISES.find(tokens).or_else(|| (0..tokens.len()).find(|&at| is_total(at)).map(|at| at..at + 3))?;
            let is_financial = tokens.has("investment|fund|stock|money|profit|portfolio|annual");
            let is_bare = !QUALIFIED.any(&tokens[..found.start])
                && !QUALIFIED.any(&tokens[found.end..])
                && (is_financial || !TECHNICAL.any(tokens));
            (is_bare && is_asserted(&sentence, found.start, document.source)).then_some((tokens, tokens[found].span()))
        });
    findings.each(promises, |(sentence, span)| {
        let message =
            format!("{} promises an outcome with no condition or evidence.", quote(document.written(sentence)));
        GUARANTEE.warn(message, "Say what it depends on, or what could still go wrong.").at(span)
    });
}
