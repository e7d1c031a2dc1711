//! Scores a server on planted defects and clean controls. docs/scorecard.md is its manual.

#[path = "../report/mod.rs"]
mod report;
mod scenarios;
mod series;
mod server;
mod tally;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use indicatif::ProgressBar;

use report::Report;
use server::Server;

/// Runs labelled scenarios, and reports what each tool caught, missed and falsely blocked
#[derive(Parser)]
#[command(name = "scorecard")]
struct Options {
    /// The command of an MCP server on stdio [default: this checkout's library]
    #[arg(long, value_name = "CMD")]
    server: Option<String>,
    /// A folder of labelled .jsonl sets to score as well; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Leave out the scenarios in fixtures/
    #[arg(long, requires = "data")]
    only_data: bool,
    /// Seconds to wait for each reply of --server
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// The folder for report.json and report.html
    #[arg(long, value_name = "DIR", default_value = "target/scorecard")]
    out: PathBuf,
    /// Another report.json to show on the same page; may be repeated
    #[arg(long, value_name = "FILE")]
    include: Vec<PathBuf>,
}

fn run(options: &Options) -> Result<String, String> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let own = if options.only_data {
        Vec::new()
    } else {
        scenarios::read(&[fixtures.join("cases"), fixtures.join("traps")])?
    };
    let data = scenarios::read(&options.data)?;
    let mut server = Server::start(options.server.as_deref(), Duration::from_secs(options.timeout))?;
    let progress = ProgressBar::new((own.len() + data.len()) as u64);
    let mut sections = Vec::new();
    for (kind, scenarios) in [(tally::Kind::Fixtures, own), (tally::Kind::Data, data)] {
        let mut runs = Vec::new();
        for scenario in progress.wrap_iter(scenarios.into_iter()) {
            runs.push(tally::Run::new(server.call(&scenario.tool, &scenario.arguments)?, scenario));
        }
        sections.extend((!runs.is_empty()).then(|| tally::section(kind, &runs, server.name())));
    }
    progress.finish_and_clear();
    Report { title: "Scorecard".into(), sections }.write(&options.out, &options.include)
}

fn main() -> ExitCode {
    report::exit(run(&Options::parse()))
}
