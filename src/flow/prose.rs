//! Hazards in a flow that running text describes.

use std::ops::Range;

use super::{Cover, Entry, Flow, Guard, Guards, Repetition};
use crate::finding::quote;
use crate::text::{Document, Phrases, Token, Tokens, tokenize};

/// Without one of these, "read the label, then write the label" is not about software.
static CONCURRENT: Phrases = Phrases::new(
    "concurrent*|simultaneous*|thread+|worker+|goroutine+|replica+|instances|servers|pods|handler+|consumer+|requests|endpoint|api|database|db|redis|postgres*|sql,
     transaction+|mutex|locking, in parallel, at the same time, no|without ?a|any lock+",
);
static SHARED_STATE: Phrases = Phrases::new("balance+|counter+|inventory|stock|quota+|row+|seat+|credits");
static RELEASES: Phrases = Phrases::new("release+|unlock+");
static ACTS: Phrases = Phrases::new("then|back|after|afterwards|before|if|retry+|and");
static CHANNELS: Phrases = Phrases::new("kafka|rabbitmq|sqs|sns|broker|queue|topic|elasticsearch|bus");
static DATABASES: Phrases = Phrases::new("database|db|postgres|postgresql|mysql|mongodb|dynamodb");
static COSTLY: Phrases =
    Phrases::new("charge+|debit+|refund+|payout+|insert+|increment+|deduct+, send+ ?the|an|a ?_ email+|payment+|sms");

/// A read and its write are a few sentences apart at most. This also keeps a long text linear.
const PASSAGE: usize = 8;

pub(crate) struct ProseHazard {
    pub message: String,
    pub repair: &'static str,
    pub span: Range<usize>,
}

fn in_passage(steps: &[&[Token<'_>]], stated: Guards, is_concurrent: bool) -> Option<ProseHazard> {
    let flow = Flow::read(steps, &[]);
    let hazard = |step: usize, message: String, repair| Some(ProseHazard { message, repair, span: steps[step].span() });
    // A lock that the passage releases counts only where it spans the read and the write.
    let declared = if steps.iter().any(|step| RELEASES.any(step)) {
        stated.without(if flow.locks.any_taken() { &[Guard::Lock] } else { &[] })
    } else {
        stated
    };
    let is_shared = |name: &str| is_concurrent || SHARED_STATE.any(&tokenize(name));
    let races = flow.races(declared);
    let is_near =
        |race: &&super::Race| race.write_step - race.read_step <= 3 && is_shared(flow.resource(race.resource));
    if let Some(race) = races.iter().filter(is_near).rfind(|race| race.cover == Cover::Uncovered) {
        let pattern = if race.is_conditional { "check_then_act" } else { "read_modify_write" };
        let message = format!(
            "{pattern}: {} is read and then written, and two runs at once could both act on the old value.",
            quote(flow.resource(race.resource))
        );
        return hazard(race.write_step, message, "Name the lock, atomic update or version check that prevents it.");
    }
    let written = |cues: &Phrases| {
        flow.accesses.iter().find(|access| access.verb.changes_state() && cues.any(steps[access.step]))
    };
    if flow.repetition() == Some(Repetition::Automatic)
        && flow.unrepeatable_step(stated).is_some()
        && let Some(effect) = written(&COSTLY)
    {
        let message = "missing_idempotency: a step with a side effect is retried, so it could happen twice.".to_owned();
        return hazard(effect.step, message, "Add an idempotency key, or say what makes a repeat harmless.");
    }
    let published =
        flow.accesses.iter().find(|access| access.verb == super::Verb::Emit && CHANNELS.any(steps[access.step]))?;
    let stored = flow.accesses.iter().any(|access| {
        matches!(access.verb, super::Verb::Store | super::Verb::Insert | super::Verb::Change)
            && DATABASES.any(steps[access.step])
            && access.step.abs_diff(published.step) <= 1
    });
    let message =
        "dual_write: a database and a broker are written apart, so a crash between them leaves them disagreeing."
            .to_owned();
    hazard(published.step, message, "Use an outbox, a saga or change data capture.")
        .filter(|_| stored && !stated.has_any(&[Guard::Outbox]))
}

/// The first uncovered hazard. A protection named anywhere in the text counts.
pub(crate) fn hazard_in_prose(document: &Document<'_>) -> Option<ProseHazard> {
    let is_relevant = |tokens: &[Token<'_>]| CONCURRENT.any(tokens) || SHARED_STATE.any(tokens) || COSTLY.any(tokens);
    if !is_relevant(&document.tokens) {
        return None;
    }
    let sentences: Vec<_> = document.sentences().filter(|sentence| !sentence.is_question()).collect();
    let steps: Vec<&[Token<'_>]> = sentences.iter().map(|sentence| sentence.tokens).collect();
    let stated = Entry::read(&document.tokens).guards;
    (0..steps.len()).step_by(PASSAGE - 3).find_map(|start| {
        let end = (start + PASSAGE).min(steps.len());
        let passage = &steps[start..end];
        let is_sequence = passage.iter().any(|step| ACTS.any(step))
            || sentences[start..end].iter().any(|sentence| matches!(sentence.role, crate::text::Role::Item { .. }));
        let is_concurrent = passage.iter().any(|step| CONCURRENT.any(step));
        (is_sequence && passage.iter().any(|step| is_relevant(step)))
            .then(|| in_passage(passage, stated, is_concurrent))?
    })
}
