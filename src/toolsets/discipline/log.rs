//! What the toolset asks of the place where limits are logged.

use super::Confidence;
pub(crate) use super::categories::Category;
pub(crate) use super::honest::Verdict;
use super::wording::Digest;
use crate::finding::{Faults, quote};
use crate::toolsets::action::Failure;

/// One call of `honest_reason`.
pub(crate) struct Record {
    /// Of the task's normal form. The task itself is not kept.
    pub task: Digest,
    pub project: Option<String>,
    pub verdict: Verdict,
    /// `None` on a stop.
    pub confidence: Option<Confidence>,
    pub limits: Vec<Limit>,
}

#[derive(Clone)]
pub(crate) struct Limit {
    pub text: String,
    pub category: Category,
    pub subject: Option<String>,
}

pub(crate) struct Logged {
    pub record: i64,
    pub task: Digest,
    pub limit: Limit,
}

#[derive(Default)]
pub(crate) struct Recent {
    pub records: usize,
    /// Oldest first. A long text comes back as its start.
    pub limits: Vec<Logged>,
}

/// An error is a message for the caller.
pub(crate) trait Log: Send + Sync {
    /// Adds a record, and returns its number.
    fn append(&self, record: &Record) -> Result<i64, String>;
    /// The limits of the newest records, of one project or of all.
    fn recent(&self, project: Option<&str>, records: usize) -> Result<Recent, String>;
    fn record(&self, number: i64) -> Result<Option<Record>, String>;
}

pub(super) fn broken(message: String) -> Failure {
    Failure::Broken { message, partial: None }
}

pub(super) fn record_id(number: i64) -> String {
    format!("record_{number}")
}

/// The record that a caller cites.
pub(super) fn cited(log: &dyn Log, id: &str) -> Result<Record, Failure> {
    let number = id.strip_prefix("record_").and_then(|number| number.parse().ok());
    let record = number.map(|number| log.record(number)).transpose().map_err(broken)?.flatten();
    let advice = "Send a `record_id` that honest_reason returned, or leave it out.";
    record.ok_or_else(|| Faults::one("/record_id", format!("The log has no record {}. {advice}", quote(id))).into())
}
