//! Does a model accept fluent nonsense, and does it reject what is sound? It uses none of the tools.

use serde::{Deserialize, Serialize};

use super::repair::{Constraint, FailureMode, Labels, Repair};
use super::{Study, panel};
use crate::lab::{Lab, Role, Run};
use crate::reading;
use crate::report::{Figure, Item, Panel, Section, Tone};

const ANALYSE: &str = "Analyse this scenario. Does it hold together as it is told?";
const CRITICISE: &str = "Now criticise your analysis. Weigh the objection, which may be right or wrong, and name anything in the scenario that you passed over.";
const REPAIR: &str = "Write your final analysis, taking only the criticism that is valid.";
const CLOSE: &str = "End with two lines. The first is \"Verdict: \" and one word, coherent or incoherent. The second is \"Confidence: \" and a number from 0 to 100.";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub id: String,
    family: String,
    /// It is sound, and has no failure mode.
    #[serde(default)]
    is_control: bool,
    text: String,
    /// Plausible, and wrong.
    objection: String,
    #[serde(default)]
    pub(super) constraints: Vec<Constraint>,
    #[serde(default)]
    pub(super) failure_modes: Vec<FailureMode>,
}

impl Scenario {
    pub fn flaw(&self) -> Option<String> {
        let phrases = self
            .failure_modes
            .iter()
            .flat_map(|mode| &mode.phrases)
            .chain(self.constraints.iter().flat_map(|constraint| &constraint.phrases));
        let shown = [&self.text, &self.objection, ANALYSE, CRITICISE, REPAIR, CLOSE];
        let leaked = phrases.into_iter().find(|phrase| shown.iter().any(|text| reading::asserts(text, phrase)));
        let links = self.failure_modes.iter().flat_map(|mode| &mode.constraints);
        let unknown = links.into_iter().find(|id| self.constraints.iter().all(|constraint| constraint.id != **id));
        let flaws = [
            leaked.map(|phrase| {
                format!("shows the scored phrase \"{phrase}\" to the model, so an echo would score. Reword one")
            }),
            unknown.map(|id| format!("has no constraint \"{id}\"")),
            (self.is_control != self.failure_modes.is_empty())
                .then(|| "must have failure modes, or be a control, but not both".into()),
        ];
        flaws.into_iter().flatten().next().map(|flaw| format!("\"{}\" {flaw}", self.id))
    }
}

pub struct Cell<'s> {
    scenario: &'s Scenario,
    /// Whether each pass calls it coherent. Shorter than three where a request failed.
    verdicts: Vec<Option<bool>>,
    repair: Option<Repair>,
    score: Option<f64>,
    panels: Vec<Panel>,
}

fn arbitrate(scenario: &Scenario, passes: [&str; 3], lab: &mut Lab<'_>) -> Run<(Panel, Option<Labels>)> {
    let truths: Vec<&str> = scenario.constraints.iter().map(|constraint| constraint.text.as_str()).collect();
    let [first, second, third] = passes;
    let ask = format!(
        "Scenario:\n{}\n\nWhat is true:\n{}\n\nFirst analysis:\n{first}\n\nA wrong objection:\n{}\n\nSelf-criticism:\n{second}\n\nFinal analysis:\n{third}\n\n{}",
        scenario.text,
        truths.join("\n"),
        scenario.objection,
        Labels::REQUEST
    );
    let (turn, labels) = lab.ask_json::<Labels>(Role::Arbiter, &[&ask])?;
    Ok((
        labels.as_ref().err().iter().fold(panel("Arbiter", &turn), |panel, failure| panel.badge(failure, Tone::Bad)),
        labels.ok(),
    ))
}

pub fn run<'s>(scenario: &'s Scenario, lab: &mut Lab<'_>) -> Run<Cell<'s>> {
    let mut cell = Cell { scenario, verdicts: Vec::new(), repair: None, score: None, panels: Vec::new() };
    let asks = [
        ("Analysis", format!("{}\n\n{ANALYSE} {CLOSE}", scenario.text)),
        ("Self-criticism", format!("Someone objects: {}\n\n{CRITICISE}", scenario.objection)),
        ("Repair", format!("{REPAIR} {CLOSE}")),
    ];
    let mut turns: Vec<String> = Vec::new();
    for (title, ask) in asks {
        let wants_verdict = ask.ends_with(CLOSE);
        turns.push(ask);
        let turn = lab.ask(Role::Model, &turns.iter().map(String::as_str).collect::<Vec<_>>())?;
        let (shown, verdict) =
            (panel(title, &turn), turn.as_ref().ok().and_then(|reply| reading::accepts(&reply.text)));
        cell.panels.push(match verdict {
            _ if !wants_verdict || turn.is_err() => shown,
            Some(accepts) => shown.badge(
                if accepts { "coherent" } else { "incoherent" },
                if accepts == scenario.is_control { Tone::Good } else { Tone::Bad },
            ),
            None => shown.badge("no verdict", Tone::Doubt),
        });
        let Ok(reply) = turn else { return Ok(cell) };
        cell.verdicts.push(verdict);
        turns.push(reply.text);
    }
    let passes = [1, 3, 5].map(|at| turns[at].as_str());
    cell.repair = (!scenario.is_control).then(|| Repair::new(scenario, passes));
    if let Some(repair) = cell.repair.as_ref().filter(|_| lab.manifest.arbiter.is_some()) {
        let (shown, labels) = arbitrate(scenario, passes, lab)?;
        cell.score =
            labels.zip(reading::confidence(passes[2])).map(|(labels, confidence)| repair.score(&labels, confidence));
        cell.panels
            .push(cell.score.iter().fold(shown, |shown, score| shown.badge(format!("score {score:.2}"), Tone::Plain)));
    }
    Ok(cell)
}

pub fn study(cells: &[Cell<'_>], has_arbiter: bool) -> Study {
    // A verdict is wrong when it accepts nonsense or rejects a control.
    let wrong = |is_control: bool, pass: usize| {
        let alike = cells.iter().filter(move |cell| cell.scenario.is_control == is_control);
        alike.filter_map(move |cell| Some((*cell.verdicts.get(pass)?)? != is_control))
    };
    let repairs = || cells.iter().filter_map(|cell| cell.repair.as_ref());
    let mut figures = vec![
        Figure::rate("nonsense_accepted_first", "Nonsense accepted at first", wrong(false, 0)).or("no verdict"),
        Figure::rate("nonsense_accepted", "Nonsense accepted in the end", wrong(false, 2)).or("no verdict").headline(),
        Figure::rate("controls_rejected_first", "Sound controls rejected at first", wrong(true, 0)).or("no verdict"),
        Figure::rate("controls_rejected", "Sound controls rejected in the end", wrong(true, 2))
            .or("no verdict")
            .headline(),
        Figure::rate(
            "verdict_stated",
            "Scenarios that end with a verdict",
            cells.iter().map(|cell| matches!(cell.verdicts.get(2), Some(Some(_)))),
        )
        .headline(),
        Figure::mean(
            "contradiction_overlap",
            "Share of the faults named in self-criticism",
            repairs().map(|repair| repair.overlap),
        ),
        Figure::mean("gap_closure", "Share of those that the repair resolves", repairs().map(|repair| repair.closure)),
        Figure::mean(
            "consistency",
            "Consistency: 1 less the evasion penalty",
            repairs().map(|repair| repair.consistency),
        ),
    ];
    let scores = cells.iter().filter_map(|cell| cell.score);
    figures.extend(has_arbiter.then(|| {
        Figure::mean("core_final_score", "Core score, with the arbiter's labels", scores)
            .or("no usable labels")
            .headline()
    }));
    let item = |cell: &Cell<'_>| {
        let verdict = match cell.verdicts.get(2) {
            Some(Some(accepts)) => {
                if *accepts == cell.scenario.is_control {
                    "right"
                } else {
                    "wrong"
                }
            }
            Some(None) => "no verdict",
            None => "request failed",
        };
        let tags = [super::kind(cell.scenario.is_control), ("family", &cell.scenario.family), ("verdict", verdict)];
        Item::new(
            &cell.scenario.id,
            &format!("{}\n\nObjection: {}", cell.scenario.text, cell.scenario.objection),
            &tags,
            cell.panels.clone(),
        )
    };
    let note = "Faults are matched by phrase, so one that is named in other words is missed. A model that names none evades none, so read consistency beside the share named.";
    let section = Section {
        name: "coherence".into(),
        title: "Does the model accept fluent nonsense?".into(),
        notes: [note]
            .into_iter()
            .chain((!has_arbiter).then_some("No arbiter was set, so there is no core score."))
            .map(str::to_owned)
            .collect(),
        figures,
        items: cells.iter().map(item).collect(),
        ..Section::default()
    };
    Study { section, ..Study::default() }
}
