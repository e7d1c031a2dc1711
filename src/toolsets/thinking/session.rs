//! One line of reasoning: its steps, its branches, and what is waiting on the caller.

use std::collections::VecDeque;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::consistency::Fact;
use super::traffic::Budget;
use super::verify::{Failed, Verification};
use crate::finding::{Faults, joined, quote};
use crate::input::limits::{SESSION_BYTES, SESSION_STEPS};
use crate::math::round;

pub(super) const MAIN: usize = 0;

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Purpose {
    #[default]
    Analysis,
    Action,
    Reflection,
    Decision,
    Summary,
    Validation,
    Exploration,
    Hypothesis,
    Correction,
    Planning,
}

#[derive(Default)]
pub(super) struct Step {
    /// Its branch's index, and its number there. Together they name it.
    pub branch: usize,
    pub number: usize,
    pub thought: String,
    pub purpose: Purpose,
    pub outcome: Option<String>,
    pub confidence: Option<f64>,
    pub preconditions: Vec<String>,
    pub revises: Option<usize>,
    pub revised_by: Option<usize>,
    /// Why it revises a step, or was kept although it failed.
    pub reason: Option<String>,
    pub verification: Option<Verification>,
    pub facts: Vec<Fact>,
    pub time: Duration,
}

impl Step {
    pub fn is_live(&self) -> bool {
        self.revised_by.is_none()
    }

    fn bytes(&self) -> usize {
        let notes = self.outcome.iter().chain(&self.reason).chain(&self.preconditions);
        self.thought.len() + notes.map(String::len).sum::<usize>()
    }
}

#[derive(Default, Clone, Serialize, JsonSchema)]
pub(super) struct Branch {
    pub id: String,
    pub name: String,
    /// The last step that it shares with its parent; 0 for `main`.
    pub from_step: usize,
    pub depth: usize,
    pub hypothesis: Option<String>,
    pub success_criteria: Option<String>,
    #[serde(skip)]
    pub parent: Option<usize>,
    /// The number of its newest step, which outlasts the step.
    #[serde(skip)]
    pub last_step: usize,
}

#[derive(Default)]
pub(super) struct Session {
    pub created: Duration,
    pub updated: Duration,
    pub question: Option<String>,
    pub branches: Vec<Branch>,
    pub steps: VecDeque<Step>,
    /// Steps that made room for newer ones.
    pub steps_dropped: usize,
    /// A step that failed verification, and has been neither revised nor overridden.
    pub pending: Option<(Step, Failed)>,
    /// The expression being hinted at, and how many of its steps have been shown.
    pub hint: Option<(String, usize)>,
    pub is_complete: bool,
    pub confidence_threshold: Option<f64>,
    pub budget: Budget,
}

impl Session {
    pub fn new(now: Duration) -> Self {
        let main = Branch { id: "main".into(), name: "main".into(), ..Branch::default() };
        Self { created: now, updated: now, branches: vec![main], ..Self::default() }
    }

    pub fn branch_ids(&self) -> Vec<String> {
        self.branches.iter().map(|branch| branch.id.clone()).collect()
    }

    /// The branch with this id, or else with this name.
    pub fn branch(&self, id: &str) -> Result<usize, Faults> {
        let by = |key: fn(&Branch) -> &str| self.branches.iter().rposition(|branch| key(branch) == id);
        by(|branch| &branch.id).or_else(|| by(|branch| &branch.name)).ok_or_else(|| {
            Faults::one(
                "/branch_id",
                format!("There is no branch {}. Send one of {}.", quote(id), joined(self.branch_ids(), ", ")),
            )
        })
    }

    /// The steps made on a branch, or on all.
    pub fn steps_on(&self, branch: Option<usize>) -> impl DoubleEndedIterator<Item = &Step> + Clone {
        self.steps.iter().filter(move |step| branch.is_none_or(|branch| step.branch == branch))
    }

    /// The steps from the root to the end of a branch.
    pub fn path(&self, branch: usize) -> Vec<&Step> {
        let own = &self.branches[branch];
        let mut path = own.parent.map(|parent| self.path(parent)).unwrap_or_default();
        path.retain(|step| step.number <= own.from_step);
        path.extend(self.steps_on(Some(branch)));
        path
    }

    /// The step with this number on the path of a branch. `field` is the argument that gave the number.
    pub fn step(&self, branch: usize, number: usize, field: &str) -> Result<&Step, Faults> {
        let path = self.path(branch);
        path.iter().copied().find(|step| step.number == number).ok_or_else(|| {
            let name = quote(&self.branches[branch].id);
            let advice = match (path.first(), path.last()) {
                (Some(first), Some(last)) => {
                    format!("Send a number from {} to {}, or another `branch_id`.", first.number, last.number)
                }
                _ => "It has no stored step yet. Add one with the operation `step`.".into(),
            };
            let was_dropped = (1..=self.branches[branch].last_step).contains(&number);
            let state = if was_dropped { "was dropped to make room" } else { "does not exist" };
            Faults::one(format!("/{field}"), format!("Step {number} of branch {name} {state}. {advice}"))
        })
    }

    /// Adds a step, and returns how many of the oldest made room for it.
    pub fn store(&mut self, step: Step) -> usize {
        let revised = self.steps.iter_mut().find(|old| old.branch == step.branch && Some(old.number) == step.revises);
        revised.into_iter().for_each(|old| old.revised_by = Some(step.number));
        self.branches[step.branch].last_step = step.number;
        self.steps.push_back(step);
        let before = self.steps.len();
        while self.steps.len() > SESSION_STEPS
            || (self.steps.len() > 1 && self.steps.iter().map(Step::bytes).sum::<usize>() > SESSION_BYTES)
        {
            self.steps.pop_front();
        }
        self.steps_dropped += before - self.steps.len();
        before - self.steps.len()
    }

    /// The mean of the confidences that the caller gave to a branch's live steps, and their count.
    pub fn chain_confidence(&self, branch: usize) -> (f64, usize) {
        let given: Vec<f64> =
            self.steps_on(Some(branch)).filter(|step| step.is_live()).filter_map(|step| step.confidence).collect();
        (round(given.iter().sum::<f64>() / given.len().max(1) as f64, 9) + 0.0, given.len())
    }
}
