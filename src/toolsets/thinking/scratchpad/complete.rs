//! The operation `complete`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Work;
use super::reply::Status;
use super::step::Failure;
use crate::toolsets::given;
use crate::toolsets::thinking::{drift, traps};

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub(super) struct Reconsideration {
    trap_type: &'static str,
    hint: String,
    /// Absent when there is no step to revise.
    suggested_revise: Option<Revise>,
}

#[derive(Serialize, JsonSchema)]
struct Revise {
    target_step: usize,
    reason: String,
}

impl Work<'_> {
    pub(super) fn complete(&mut self) {
        let (request, session, reply) = (self.request, &mut *self.session, &mut self.reply);
        let last_step = session.branches[self.branch].last_step;
        reply.total_steps = Some(last_step);
        reply.verification_failure = Failure::pending(session);
        if reply.verification_failure.is_some() {
            return reply.conclude(
                Status::VerificationFailed,
                "A failed step is pending. Revise or override it, then complete.",
            );
        }
        reply.final_summary = request.summary.clone();
        reply.compression_stats = Some(session.budget.savings);
        reply.confidence_drift = drift::of(session.steps_on(Some(self.branch)));
        let question = given(&request.question).or(session.question.as_deref());
        reply.spot_check_result =
            question.zip(given(&request.final_answer)).map(|(question, answer)| traps::spot_check(question, answer));
        reply.reconsideration = reply.spot_check_result.as_ref().and_then(|result| {
            let reason = result.warning.clone()?;
            let suggested_revise = (last_step > 0).then_some(Revise { target_step: last_step, reason });
            Some(Reconsideration { trap_type: result.trap_type?, hint: result.hint.clone()?, suggested_revise })
        });
        if reply.reconsideration.is_some() {
            reply.conclude(
                Status::Review,
                "The final answer falls into a trap. See reconsideration, then complete again.",
            );
        } else if reply.confidence_drift.as_ref().is_some_and(drift::Drift::holds_up_completion) {
            reply.conclude(
                Status::Review,
                "A doubt was never resolved. Revise the step at confidence_drift.min_step, then complete again.",
            );
        } else {
            reply.conclude(Status::Complete, "Give your answer.");
        }
        session.is_complete = reply.status == Some(Status::Complete);
    }
}
