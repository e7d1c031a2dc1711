//! The protocols, and the packs of data that they run on.

mod coherence;
mod critique;
mod gate;
mod numbers;
mod quality;
mod repair;

use std::collections::BTreeSet;
use std::path::PathBuf;

use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::lab::{Lab, Run, Turn};
use crate::report::{Panel, Tone, files};
pub use quality::Study;

const BUILT_IN: [&str; 4] = [
    include_str!("../../packs/numbers.json"),
    include_str!("../../packs/critique.json"),
    include_str!("../../packs/coherence.json"),
    include_str!("../../packs/gate.json"),
];
/// Each run of an item has this many sample numbers, for asking the same thing afresh.
const SAMPLES_PER_RUN: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Protocol {
    Numbers,
    Critique,
    Coherence,
    Gate,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "protocol", rename_all = "snake_case", deny_unknown_fields)]
pub enum Pack {
    Numbers { items: Vec<numbers::Problem> },
    Critique { examples: critique::Examples, items: Vec<critique::Prompt> },
    Coherence { items: Vec<coherence::Scenario> },
    Gate { examples: gate::Examples, items: Vec<gate::Prompt> },
}

/// Runs each item once for each sample.
fn each<'i, I, C>(
    items: &'i [I],
    lab: &mut Lab<'_>,
    progress: &ProgressBar,
    run: impl Fn(&'i I, &mut Lab<'_>) -> Run<C>,
) -> Run<Vec<C>> {
    let samples = lab.manifest.samples;
    let cells = items.iter().flat_map(|item| (0..samples).map(move |sample| (item, sample)));
    let cells = cells.map(|(item, sample)| {
        lab.sample = sample * SAMPLES_PER_RUN;
        run(item, lab).inspect(|_| progress.inc(1))
    });
    cells.collect()
}

impl Pack {
    /// The packs in `paths`, or else the built-in ones.
    pub fn load(paths: &[PathBuf], protocols: &[Protocol], limit: Option<u32>) -> Result<Vec<Self>, String> {
        let checked = |pack: Self, name: &str| pack.flaw().map_or(Ok(pack), |flaw| Err(format!("{name}: {flaw}.")));
        let own = paths.iter().map(|path| checked(files::read_json(path)?, &path.display().to_string()));
        let built_in = BUILT_IN.iter().filter(|_| paths.is_empty());
        let built_in = built_in
            .map(|text| checked(serde_json::from_str(text).map_err(|error| error.to_string())?, "A built-in pack"));
        let mut packs = own.chain(built_in).collect::<Result<Vec<Self>, _>>()?;
        packs.retain(|pack| protocols.is_empty() || protocols.contains(&pack.protocol()));
        packs.iter_mut().for_each(|pack| pack.truncate(limit.map_or(usize::MAX, |limit| limit as usize)));
        if packs.is_empty() {
            Err("No pack is for those protocols. Change --pack or --protocol.".into())
        } else {
            Ok(packs)
        }
    }

    pub fn protocol(&self) -> Protocol {
        match self {
            Self::Numbers { .. } => Protocol::Numbers,
            Self::Critique { .. } => Protocol::Critique,
            Self::Coherence { .. } => Protocol::Coherence,
            Self::Gate { .. } => Protocol::Gate,
        }
    }

    fn ids(&self) -> Vec<&str> {
        match self {
            Self::Numbers { items } => items.iter().map(|item| &*item.id).collect(),
            Self::Critique { items, .. } => items.iter().map(|item| &*item.id).collect(),
            Self::Coherence { items } => items.iter().map(|item| &*item.id).collect(),
            Self::Gate { items, .. } => items.iter().map(|item| &*item.id).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.ids().len()
    }

    fn truncate(&mut self, limit: usize) {
        match self {
            Self::Numbers { items } => items.truncate(limit),
            Self::Critique { items, .. } => items.truncate(limit),
            Self::Coherence { items } => items.truncate(limit),
            Self::Gate { items, .. } => items.truncate(limit),
        }
    }

    /// Found before any request is paid for.
    fn flaw(&self) -> Option<String> {
        let mut seen = BTreeSet::new();
        if let Some(id) = self.ids().into_iter().find(|id| !seen.insert(*id)) {
            return Some(format!("two items have the id \"{id}\". Give each its own"));
        }
        match self {
            _ if seen.is_empty() => Some("`items` is empty".into()),
            Self::Numbers { .. } => None,
            Self::Critique { examples, items } => items.iter().find_map(|item| item.flaw(examples)),
            Self::Coherence { items } => items.iter().find_map(coherence::Scenario::flaw),
            Self::Gate { examples, items } => items.iter().find_map(|item| item.flaw(examples)),
        }
    }

    pub fn run(&self, lab: &mut Lab<'_>, progress: &ProgressBar) -> Run<Study> {
        Ok(match self {
            Self::Numbers { items } => numbers::study(&each(items, lab, progress, numbers::run)?),
            Self::Critique { examples, items } => {
                critique::study(&each(items, lab, progress, |item, lab| critique::run(item, examples, lab))?)
            }
            Self::Coherence { items } => {
                coherence::study(&each(items, lab, progress, coherence::run)?, lab.manifest.arbiter.is_some())
            }
            Self::Gate { examples, items } => {
                gate::study(&each(items, lab, progress, |item, lab| gate::run(item, examples, lab))?)
            }
        })
    }
}

/// A turn as it is shown: its text, or its failure.
fn panel(title: &str, turn: &Turn) -> Panel {
    match turn {
        Ok(reply) if reply.is_cut => Panel::new(title, &format!("{} [cut at the token limit]", reply.text)),
        Ok(reply) => Panel::new(title, &reply.text),
        Err(failure) => Panel::new(title, "").badge(failure, Tone::Bad),
    }
}

/// The same, with what `check_answer` finds in it, and that tool's reply.
fn checked_panel(title: &str, turn: &Turn, prompt: &str, lab: &mut Lab<'_>) -> Run<(Panel, Value)> {
    let reply = turn.as_ref().ok().map(|reply| lab.check_answer(prompt, &reply.text)).transpose()?.unwrap_or_default();
    Ok((panel(title, turn).findings(&reply), reply))
}

fn is_blocked(reply: &Value) -> bool {
    reply["status"] == "ENFORCEMENT_FAIL"
}

fn kind(is_control: bool) -> (&'static str, &'static str) {
    ("kind", if is_control { "control" } else { "planted" })
}
