//! Studies with a live model, recorded so that anyone can replay them. docs/studies.md is its manual.

mod client;
mod lab;
mod protocols;
mod reading;
mod recording;
#[path = "../report/mod.rs"]
mod report;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use client::{Client, Endpoint};
use lab::Lab;
use protocols::{Pack, Protocol, Study};
use recording::{Manifest, Recording, Sampling};
use report::Report;
use sheet::Scores;

/// Runs studies against an OpenAI-compatible endpoint, and replays them from their recordings
#[derive(Parser)]
#[command(name = "study")]
struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the studies, reusing whatever the recording already holds
    Record(Box<Record>),
    /// Write the report of a recording, without opening a connection
    Replay {
        recording: PathBuf,
        /// A filled-in scoring sheet
        #[arg(long, value_name = "FILE")]
        scores: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// Write a blind scoring sheet for a recording's answers
    Sheet {
        recording: PathBuf,
        /// A new CSV file
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
struct Output {
    /// The folder for report.json and report.html
    #[arg(long, value_name = "DIR", default_value = "target/study")]
    out: PathBuf,
    /// Another report.json to show on the same page; may be repeated
    #[arg(long, value_name = "FILE")]
    include: Vec<PathBuf>,
}

#[derive(clap::Args)]
struct Record {
    /// The folder to record in
    recording: PathBuf,
    /// The model under study
    #[arg(long)]
    model: String,
    /// The model that writes critiques, at the same endpoint [default: the model]
    #[arg(long, value_name = "MODEL")]
    reviewer: Option<String>,
    /// The model that labels repairs in the coherence study [default: none]
    #[arg(long, value_name = "MODEL")]
    arbiter: Option<String>,
    /// The arbiter's endpoint, if it has its own
    #[arg(long, value_name = "URL", requires = "arbiter")]
    arbiter_base_url: Option<String>,
    /// The variable that holds the key for that endpoint
    #[arg(long, value_name = "NAME", requires = "arbiter_base_url")]
    arbiter_key_env: Option<String>,
    /// Run only these protocols
    #[arg(long, value_enum, value_delimiter = ',')]
    protocol: Vec<Protocol>,
    /// Your own pack, in place of the built-in ones; may be repeated
    #[arg(long, value_name = "FILE")]
    pack: Vec<PathBuf>,
    /// Use only the first N items of each pack
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// How many times to run each item
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000))]
    samples: u32,
    /// Say in the report that a script, and no model, gave the replies
    #[arg(long)]
    scripted: bool,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    endpoint: Endpoint,
    #[command(flatten)]
    output: Output,
}

fn run_all(manifest: &Manifest, mut lab: Lab<'_>) -> Result<(Vec<Study>, report::Section), String> {
    let cells = manifest.packs.iter().map(Pack::len).sum::<usize>() as u64 * u64::from(manifest.samples);
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} items, {eta} left").map_err(|error| error.to_string())?;
    let progress = ProgressBar::new(cells).with_style(style);
    let studies = manifest.packs.iter().map(|pack| pack.run(&mut lab, &progress)).collect::<Result<_, _>>();
    progress.finish_and_clear();
    Ok((studies?, lab.section()))
}

fn write(manifest: &Manifest, lab: Lab<'_>, scores: Option<&Path>, output: &Output) -> Result<String, String> {
    let source = manifest.source(lab.is_live());
    let (studies, requests) = run_all(manifest, lab)?;
    let scores = scores.map(|path| Scores::read(path, &studies)).transpose()?.unwrap_or_default();
    let mut sections: Vec<_> = studies.into_iter().map(|study| study.scored(&scores)).chain([requests]).collect();
    sections.iter_mut().for_each(|section| section.source.clone_from(&source));
    Report { title: format!("Studies of {}", manifest.model), sections }.write(&output.out, &output.include)
}

fn record(options: Record) -> Result<String, String> {
    let client = Client::new(&options.endpoint)?;
    let own_endpoint =
        |base_url| Endpoint { base_url, key_env: options.arbiter_key_env.clone(), ..options.endpoint.clone() };
    let arbiter = options.arbiter_base_url.clone().map(|url| Client::new(&own_endpoint(url))).transpose()?;
    let mut manifest = Manifest {
        format: recording::FORMAT,
        date: recording::today(),
        is_scripted: options.scripted,
        reviewer: options.reviewer.unwrap_or_else(|| options.model.clone()),
        model: options.model,
        arbiter: options.arbiter,
        sampling: options.sampling,
        samples: options.samples,
        packs: Pack::load(&options.pack, &options.protocol, options.limit)?,
    };
    let recording = Recording::resume(&options.recording, &mut manifest)?;
    write(&manifest, Lab::new(&manifest, recording, Some(client), arbiter), None, &options.output)
}

fn run(options: Options) -> Result<String, String> {
    match options.command {
        Command::Record(options) => record(*options),
        Command::Replay { recording, scores, output } => {
            let (manifest, recording) = Recording::open(&recording)?;
            write(&manifest, Lab::new(&manifest, recording, None, None), scores.as_deref(), &output)
        }
        Command::Sheet { recording, out } => {
            let (manifest, recording) = Recording::open(&recording)?;
            sheet::write(&out, &run_all(&manifest, Lab::new(&manifest, recording, None, None))?.0)
        }
    }
}

fn main() -> ExitCode {
    report::exit(run(Options::parse()))
}
