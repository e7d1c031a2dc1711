//! The operations that add a step: `step`, `branch`, `revise` and `override`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Work;
use super::algebra::Suggestion;
use super::reply::Status;
use crate::finding::{Faults, quote};
use crate::input::limits::{BRANCH_DEPTH, BRANCHES};
use crate::math::{Decimal, round};
use crate::text::{Document, tokens_in};
use crate::toolsets::given;
use crate::toolsets::thinking::session::{Branch, Purpose, Session, Step};
use crate::toolsets::thinking::verify::{self, Domain, Failed};
use crate::toolsets::thinking::{
    augment, challenge, compress, compute, consistency, drift, guidance, hypothesis, traps,
};

/// Steps are verified unasked from this one on.
const VERIFIED_FROM: usize = 4;
/// The share of a thought's sentences that is kept when the budget is full, and when the caller asks.
const KEPT_WHEN_FULL: f64 = 0.4;
const KEPT_ON_REQUEST: f64 = 0.6;

#[derive(Serialize, JsonSchema)]
pub(super) struct Compression {
    applied: bool,
    original_tokens: usize,
    compressed_tokens: usize,
    ratio: f64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Failure {
    #[serde(flatten)]
    failed: Failed,
    recovery_options: Recovery,
}

/// Only calls that would work.
#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Recovery {
    revise: Revise,
    branch: Option<Fork>,
    r#override: Override,
}

#[derive(Serialize, JsonSchema)]
struct Revise {
    target_step: usize,
    branch_id: String,
    suggested_reason: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Fork {
    from_step: usize,
    branch_id: String,
    suggested_name: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Override {
    failed_step: usize,
    acknowledge: bool,
    warning: &'static str,
}

impl Failure {
    pub fn pending(session: &Session) -> Option<Self> {
        let (step, failed) = session.pending.as_ref()?;
        let branch_id = session.branches[step.branch].id.clone();
        let last = session.path(step.branch).pop().filter(|last| session.may_branch_from(last).is_ok());
        let recovery_options = Recovery {
            branch: last.map(|last| Fork {
                from_step: last.number,
                branch_id: branch_id.clone(),
                suggested_name: "Another approach",
            }),
            revise: Revise {
                target_step: step.number,
                branch_id,
                suggested_reason: "Correct the error that verification found",
            },
            r#override: Override {
                failed_step: step.number,
                acknowledge: true,
                warning: "Send a reason too. The step is kept, and stays marked as failed.",
            },
        };
        Some(Self { failed: failed.clone(), recovery_options })
    }
}

impl Session {
    fn may_branch_from(&self, step: &Step) -> Result<(), Faults> {
        if self.branches[step.branch].depth >= BRANCH_DEPTH {
            return Err(Faults::one(
                "/branch_id",
                format!("Branches nest at most {BRANCH_DEPTH} deep. Branch from an earlier one."),
            ));
        }
        if self.branches.len() >= BRANCHES {
            return Err(Faults::one(
                "/operation",
                format!("A session has at most {BRANCHES} branches. Continue one, or start a new session."),
            ));
        }
        Ok(())
    }

    fn stored_tokens(&self) -> usize {
        self.steps.iter().map(|step| tokens_in(&step.thought)).sum()
    }
}

impl Work<'_> {
    /// The next step of the branch, as the request describes it.
    pub(super) fn draft(&self, thought: &Option<String>) -> Step {
        let request = self.request;
        Step {
            branch: self.branch,
            number: self.session.branches[self.branch].last_step + 1,
            thought: thought.clone().unwrap_or_default(),
            purpose: request.purpose.unwrap_or_default(),
            outcome: request.outcome.clone(),
            confidence: request.confidence.as_ref().map(Decimal::float),
            preconditions: request.preconditions.clone().unwrap_or_default(),
            time: self.now,
            ..Step::default()
        }
    }

    pub(super) fn step(&mut self) {
        let step = self.draft(&self.request.thought);
        if let Some(question) =
            given(&self.request.question).filter(|question| self.session.question.as_deref() != Some(question))
        {
            self.reply.trap_analysis = traps::prime(question);
            self.reply.stepping_guidance = (step.number == 1).then(|| guidance::of(question));
            self.session.question.get_or_insert_with(|| question.to_owned());
        }
        self.submit(step, false);
    }

    pub(super) fn open_branch(&mut self) -> Result<(), Faults> {
        let request = self.request;
        let number = request.from_step.unwrap_or(self.session.branches[self.branch].last_step.max(1));
        let from = self.session.step(self.branch, number, "from_step")?;
        self.session.may_branch_from(from)?;
        let id = format!("branch_{}", self.session.branches.len());
        let branch = Branch {
            name: given(&request.branch_name).unwrap_or(&id).to_owned(),
            id,
            from_step: number,
            depth: self.session.branches[from.branch].depth + 1,
            hypothesis: given(&request.hypothesis).map(str::to_owned),
            success_criteria: given(&request.success_criteria).map(str::to_owned),
            parent: Some(from.branch),
            last_step: number,
        };
        self.branch = self.session.branches.len();
        self.session.branches.push(branch);
        self.submit(
            Step { purpose: request.purpose.unwrap_or(Purpose::Exploration), ..self.draft(&request.thought) },
            true,
        );
        Ok(())
    }

    pub(super) fn revise(&mut self) -> Result<(), Faults> {
        let (request, target) = (self.request, self.request.target_step.unwrap_or_default());
        let mut step = self.draft(&request.thought);
        (step.purpose, step.reason) = (request.purpose.unwrap_or(Purpose::Correction), request.reason.clone());
        if let Some((failed, _)) =
            self.session.pending.take_if(|(failed, _)| (failed.branch, failed.number) == (step.branch, target))
        {
            step.revises = failed.revises;
        } else {
            let mut old = self.session.step(self.branch, target, "target_step")?;
            if old.branch != self.branch {
                let owner = quote(&self.session.branches[old.branch].id);
                return Err(Faults::one(
                    "/branch_id",
                    format!("Step {target} belongs to the branch {owner}. Send that as `branch_id`."),
                ));
            }
            // Revising a step twice replaces its first revision, or both would count.
            while let Some(newer) = old.revised_by {
                old = self.session.step(self.branch, newer, "target_step")?;
            }
            step.revises = Some(old.number);
        }
        self.submit(step, true);
        Ok(())
    }

    pub(super) fn keep_failed_step(&mut self) -> Result<(), Faults> {
        let number = self.request.failed_step;
        let Some((step, _)) = self.session.pending.take_if(|(step, _)| Some(step.number) == number) else {
            let message = match &self.session.pending {
                Some((step, _)) => format!("The step that failed is {}. Send that as `failed_step`.", step.number),
                None => "No failed step is pending, so there is nothing to override. Continue with `step`.".into(),
            };
            return Err(Faults::one("/failed_step", message));
        };
        self.branch = step.branch;
        self.store(Step { reason: self.request.reason.clone(), ..step });
        Ok(())
    }

    /// Verifies a step, and stores it or holds it back.
    pub(super) fn submit(&mut self, mut step: Step, is_verified_by_default: bool) {
        let request = self.request;
        if std::mem::take(&mut self.session.is_complete) {
            self.reply.reopened = Some(true);
            self.reply
                .warnings
                .push("This session was complete, and is reopened. Call complete again when you are done.".into());
        }
        let discarded = self.session.pending.take().map(|(failed, _)| failed.number);
        self.reply
            .warnings
            .extend(discarded.map(|number| format!("The failed step {number} was pending, and is discarded.")));
        let is_verified =
            request.verify.unwrap_or(is_verified_by_default || discarded.is_some() || step.number >= VERIFIED_FROM);

        let document = Document::parse(&step.thought);
        let domain = request.domain.unwrap_or_else(|| Domain::of(&document));
        if request.augment_compute != Some(false) {
            self.reply.augmentation = augment::of(&document, given(&request.context)).summary();
        }
        self.reply.local_compute = (request.local_compute == Some(true)).then(|| compute::solve(&document));
        self.reply.next_step_suggestion = (domain == Domain::Math).then(|| Suggestion::of(&document)).flatten();
        step.facts = consistency::facts(&document);
        if request.verify == Some(false) {
            return self.store(step);
        }
        let path = self.session.path(step.branch);
        let earlier =
            path.iter().filter(|old| old.is_live() && Some(old.number) != step.revises).map(|old| old.thought.as_str());
        let (verification, failed) = verify::verify(&document, domain, &earlier.collect::<Vec<_>>());
        step.verification = is_verified.then_some(verification);
        match failed {
            Some(failed) if is_verified => {
                self.session.pending = Some((step, failed));
                self.reply.verification_failure = Failure::pending(self.session);
                self.reply.next_step_suggestion = None;
                self.reply.conclude(
                    Status::VerificationFailed,
                    "The step was not stored. Revise it, or see recovery_options.",
                );
            }
            failed => {
                self.reply.warnings.extend(
                    failed.map(|failed| format!("The step was stored unverified, but has an error. {}", failed.issue)),
                );
                self.store(step);
            }
        }
    }

    fn compress(&mut self, thought: &mut String, is_full: bool) {
        let request = self.request;
        let query = given(&request.compression_query).or(given(&request.context)).or(self.session.question.as_deref());
        let short = compress::shorten(
            thought,
            query.unwrap_or_default(),
            if is_full { KEPT_WHEN_FULL } else { KEPT_ON_REQUEST },
        );
        let (original_tokens, compressed_tokens) = (tokens_in(thought), tokens_in(&short));
        let (applied, ratio) =
            (short.len() < thought.len(), round(compressed_tokens as f64 / original_tokens.max(1) as f64, 2));
        self.reply.compression = Some(Compression { applied, original_tokens, compressed_tokens, ratio });
        if applied {
            let savings = &mut self.session.budget.savings;
            savings.steps_compressed += 1;
            savings.total_bytes_saved += thought.len() - short.len();
            savings.tokens.original += original_tokens;
            savings.tokens.compressed += compressed_tokens;
            savings.tokens.saved += original_tokens.saturating_sub(compressed_tokens);
            *thought = short;
        }
    }

    /// What the step means for the chain that it joins.
    fn review(&mut self, step: &Step) {
        let (session, reply) = (&*self.session, &mut self.reply);
        let path = session.path(step.branch);
        reply.consistency_warning =
            consistency::check(step, path.into_iter().filter(|old| old.is_live() && Some(old.number) != step.revises));
        let branch = &session.branches[step.branch];
        if step.number > branch.from_step + 1 {
            (reply.hypothesis_resolution, reply.merge_suggestion) = hypothesis::resolve(branch, step);
        }
        (reply.step_confidence, reply.verification) = (step.confidence, step.verification.clone());
    }

    fn store(&mut self, mut step: Step) {
        self.review(&step);
        let (number, is_verified, thought) = (step.number, step.verification.is_some(), step.thought.clone());
        let is_full = self.session.budget.is_full(self.session.stored_tokens());
        if is_full || self.request.compress == Some(true) {
            self.compress(&mut step.thought, is_full);
        }
        let (session, reply) = (&mut *self.session, &mut self.reply);
        reply.steps_dropped = Some(session.store(step)).filter(|count| *count > 0);
        reply.warnings.extend(reply.steps_dropped.map(|count| {
            format!(
                "The session is full, so its oldest steps were dropped: {count} now, {} in all.",
                session.steps_dropped
            )
        }));
        let was_compressed = is_full && reply.compression.as_ref().is_some_and(|compression| compression.applied);
        let (usage, suggestion) = session.budget.usage(session.stored_tokens(), was_compressed);
        (reply.token_usage, reply.compression_suggestion) = (Some(usage), suggestion);
        reply.challenge_suggestion = challenge::suggest(session.chain_confidence(self.branch).0, number, is_verified);
        reply.confidence_drift = drift::of(session.steps_on(Some(self.branch)));
        let question = session
            .question
            .as_deref()
            .filter(|_| reply.confidence_drift.as_ref().is_some_and(|drift| drift.unresolved));
        reply.spot_check_result = question.and_then(|question| traps::check_stated_answer(question, &thought));
        if reply.spot_check_result.is_some() {
            reply.conclude(
                Status::Review,
                "This step's answer falls into a trap. See spot_check_result.hint, and revise it.",
            );
        }
    }
}
