//! `ct-mcp gate`

mod batch;
mod options;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

use super::files::Source;
use super::{Failure, Outcome, complain, json, print};
use crate::finding::to_pretty_json;
use crate::gate::{self, Decision, Settings};
use crate::render::printable_json;
use crate::store::calibration::Store;

/// Decide whether an answer is released: PASS, WARN, REVISE or HUMAN_REVIEW
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 on PASS and WARN, 1 on REVISE, 3 on HUMAN_REVIEW, 2 on bad flags, an unreadable file or bad JSON.\n\n\
    Examples:\n  ct-mcp gate --input envelope.json --mode strict\n  \
    ct-mcp gate --input - --model my-model --prompt 'Forecast our sales' --calibration-db runs.db\n  \
    ct-mcp gate --batch --input envelopes.jsonl --out results.jsonl"
)]
pub(super) struct Gate {
    /// The envelope, or - for standard input
    #[arg(long, value_name = "FILE")]
    input: Source,
    /// Also write the result to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Read one envelope a line and print one result a line; implied by a .jsonl file
    #[arg(long)]
    batch: bool,
    #[command(flatten)]
    options: options::Options,
}

fn read_json(source: &Source) -> Result<Value, Failure> {
    Ok(json::read(source, json::ONE_VALUE)?)
}

fn status(decision: Decision) -> u8 {
    match decision {
        Decision::Pass | Decision::Warn => 0,
        Decision::Revise => 1,
        Decision::HumanReview => 3,
    }
}

/// The gate with its store, if it has one.
struct Runner<'o> {
    options: &'o options::Options,
    settings: Settings,
    store: Option<Store>,
}

impl Runner<'_> {
    fn decide(&mut self, envelope: Value) -> Result<gate::Outcome, Failure> {
        let mut outcome = gate::decide(envelope, &self.settings);
        if let Some((store, calibration)) = self.store.as_mut().zip(outcome.calibration.clone()) {
            let id = store.record(&outcome, &calibration, &self.options.labels())?;
            outcome.calibration = Some(calibration.recorded_as(id));
        }
        Ok(outcome)
    }
}

impl Gate {
    fn runner(&self) -> Result<Runner<'_>, Failure> {
        let mut settings = self.options.settings()?;
        let store = self.options.store(&mut settings)?;
        Ok(Runner { options: &self.options, settings, store })
    }

    /// Called once the store exists and before any run is recorded in it.
    fn create_out(&self) -> Result<Option<File>, Failure> {
        let Some(out) = &self.out else { return Ok(None) };
        if let Some(source) = self.options.kept_files().chain([self.input.clone()]).find(|source| source.is_file(out)) {
            return Err(
                format!("--out would erase {}, which this run reads. Choose another file.", source.name()).into()
            );
        }
        File::create(out).map(Some).map_err(|error| self.cannot_write(&error))
    }

    fn cannot_write(&self, error: &std::io::Error) -> Failure {
        format!("Cannot write {}: {error}.", self.out.clone().unwrap_or_default().display()).into()
    }

    pub fn run(self) -> Outcome {
        // The second reader would get an empty text, and go on with it.
        let stdin = Source::from(std::ffi::OsString::from("-")).name();
        if self.options.sources().chain([&self.input]).filter(|source| source.name() == stdin).count() > 1 {
            return Err("Only one flag can read standard input. Name a file for the others.".into());
        }
        let name = self.input.name().to_ascii_lowercase();
        if self.batch || [".jsonl", ".ndjson"].iter().any(|ending| name.ends_with(ending)) {
            return batch::run(&self);
        }
        let envelope = json::read(&self.input, "For one envelope a line, add --batch.")?;
        if envelope[0].is_object() {
            complain("A list is not an envelope. Write one a line, as `jq -c '.[]'` does, and add --batch.");
        }
        let mut runner = self.runner()?;
        let out = self.create_out()?;
        let outcome = runner.decide(envelope)?;
        let text = printable_json(&to_pretty_json(&outcome));
        print(&text)?;
        if let Some(mut file) = out {
            writeln!(file, "{text}").map_err(|error| self.cannot_write(&error))?;
        }
        Ok(status(outcome.policy_decision))
    }
}
