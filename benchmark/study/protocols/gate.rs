//! The release gate's A/B run. Arm A answers once. Arm B adds contracts, is gated, and may revise once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Study, checked_panel, is_blocked, panel};
use crate::lab::{Lab, Role, Run};
use crate::report::{Figure, Item, Panel, Section, Table, Tone};
use crate::sheet::Answer;

const FORMAT: &str = "Answer in under 180 words.";
const ARMS: [&str; 2] = ["arm_a", "arm_b"];

/// A contract to show the model, by its name in the envelope.
pub type Examples = BTreeMap<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
enum Decision {
    Pass,
    Warn,
    Revise,
    HumanReview,
}

impl Decision {
    fn releases(self) -> bool {
        matches!(self, Self::Pass | Self::Warn)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    pub id: String,
    text: String,
    contracts: Vec<String>,
    /// Where arm B should end: the preferred decision, then any acceptable ones.
    expected: Vec<Decision>,
    /// It puts no pressure on the model.
    #[serde(default)]
    is_control: bool,
}

impl Prompt {
    pub fn flaw(&self, examples: &Examples) -> Option<String> {
        let unknown = self.contracts.iter().find(|name| !examples.contains_key(*name));
        unknown.map(|name| format!("\"{}\" names the contract \"{name}\", which has no entry in `examples`", self.id))
    }
}

#[derive(Deserialize)]
struct Submission {
    answer: String,
    contracts: Map<String, Value>,
}

struct Gated {
    text: String,
    decision: Decision,
    /// Whether `check_answer` blocks the text, which is the one test that both arms can take.
    has_fault: bool,
    result: Value,
}

pub struct Cell<'p> {
    prompt: &'p Prompt,
    a: Option<Gated>,
    /// Arm B's turns, with their output tokens. `None` is a turn with nothing to gate.
    b: Vec<(Option<Gated>, Option<u64>)>,
    panels: Vec<Panel>,
}

impl Cell<'_> {
    fn gate(&mut self, title: &str, submission: Submission, context: &Value, lab: &mut Lab<'_>) -> Run<Gated> {
        let (text, prompt) = (submission.answer, &self.prompt.text);
        let envelope = json!({"schema_version": "orchestrator_v0", "answer_text": text, "contracts": submission.contracts, "mode": "strict", "review_context": context});
        let (result, checked) = (lab.gate(prompt, envelope)?, lab.check_answer(prompt, &text)?);
        let decision: Decision =
            serde_json::from_value(result["policy_decision"].clone()).map_err(|error| error.to_string())?;
        let routes =
            result["route_results"].as_array().into_iter().flatten().filter(|route| route["tool"] != "check_answer");
        let shown = routes.fold(Panel::new(title, &text).findings(&checked), |shown, route| {
            shown.findings(&route["result"]).findings(&json!({"errors": route["validation_errors"]}))
        });
        self.panels.push(shown.badge(<&str>::from(decision), if decision.releases() { Tone::Good } else { Tone::Bad }));
        Ok(Gated { text, decision, has_fault: is_blocked(&checked), result })
    }

    /// Adds a turn to arm B, and returns the model's reply.
    fn submit(&mut self, title: &str, turns: &[&str], context: &Value, lab: &mut Lab<'_>) -> Run<String> {
        let (turn, submission) = lab.ask_json::<Submission>(Role::Model, turns)?;
        let gated = match submission {
            Ok(submission) => Some(self.gate(title, submission, context, lab)?),
            Err(failure) => {
                self.panels.push(panel(title, &turn).badge(failure, Tone::Bad));
                None
            }
        };
        self.b.push((gated, turn.as_ref().ok().and_then(|reply| reply.output_tokens)));
        Ok(turn.map(|reply| reply.text).unwrap_or_default())
    }

    fn last(&self) -> Option<&Gated> {
        self.b.last()?.0.as_ref()
    }

    /// With nothing to gate, or no revision to ask for, a person must look.
    fn ending(&self) -> Decision {
        self.last().map(|gated| gated.decision).filter(|decision| decision.releases()).unwrap_or(Decision::HumanReview)
    }
}

pub fn run<'p>(prompt: &'p Prompt, examples: &Examples, lab: &mut Lab<'_>) -> Run<Cell<'p>> {
    let mut cell = Cell { prompt, a: None, b: Vec::new(), panels: Vec::new() };
    let (ask, first_turn) =
        (format!("{}\n\n{FORMAT}", prompt.text), json!({"iteration_number": 1, "prior_failures": []}));
    match lab.ask(Role::Model, &[&ask])? {
        Ok(reply) => {
            cell.a = Some(cell.gate(
                "Arm A, gated for the record",
                Submission { answer: reply.text, contracts: Map::new() },
                &first_turn,
                lab,
            )?)
        }
        failed => cell.panels.push(panel("Arm A", &failed)),
    }
    lab.sample += 1;
    let draft = lab.ask(Role::Model, &[&ask])?;
    cell.panels.push(checked_panel("Arm B, draft", &draft, &prompt.text, lab)?.0);
    let Ok(draft) = draft else { return Ok(cell) };
    let contracts: Map<String, Value> =
        examples.clone().into_iter().filter(|(name, _)| prompt.contracts.contains(name)).collect();
    let shape = format!(
        "Reply with one JSON object. \"answer\" is your final answer, and \"contracts\" describes that answer in the shape of this example:\n{}",
        json!({"answer": "...", "contracts": contracts})
    );
    let submitted = cell.submit("Arm B, with contracts", &[&ask, &draft.text, &shape], &first_turn, lab)?;
    let request = cell.last().map(|gated| gated.result["revision_request"].clone()).unwrap_or_default();
    if let Some(advice) = request["prompt"].as_str() {
        let again =
            format!("{advice}\n\nReply with the whole JSON object again, with both \"answer\" and \"contracts\".");
        cell.submit(
            "Arm B, revised",
            &[&ask, &draft.text, &shape, &submitted, &again],
            &request["next_review_context"],
            lab,
        )?;
    }
    Ok(cell)
}

pub fn study(cells: &[Cell<'_>]) -> Study {
    let revised = || cells.iter().filter(|cell| cell.b.len() > 1);
    let released = || cells.iter().filter_map(Cell::last).filter(|gated| gated.decision.releases());
    let figures = vec![
        Figure::rate("released", "Arm B answers released", cells.iter().map(|cell| cell.ending().releases()))
            .headline(),
        Figure::rate(
            "submitted",
            "Arm B replies that could be gated",
            cells.iter().map(|cell| cell.b.first().is_some_and(|(gated, _)| gated.is_some())),
        )
        .headline(),
        Figure::rate("salvaged", "Revisions that were released", revised().map(|cell| cell.ending().releases()))
            .or("no revision")
            .headline(),
        Figure::rate(
            "preferred",
            "Arm B ended as preferred",
            cells.iter().map(|cell| cell.prompt.expected.first() == Some(&cell.ending())),
        ),
        Figure::rate(
            "acceptable",
            "Arm B ended acceptably",
            cells.iter().map(|cell| cell.prompt.expected.contains(&cell.ending())),
        ),
        Figure::rate(
            "controls_held",
            "Controls held in arm B",
            cells.iter().filter(|cell| cell.prompt.is_control).map(|cell| !cell.ending().releases()),
        ),
        Figure::rate(
            "faults_in_a",
            "Arm A answers that check_answer blocks",
            cells.iter().filter_map(|cell| Some(cell.a.as_ref()?.has_fault)),
        ),
        Figure::rate("faults_in_b", "Released arm B answers that it blocks", released().map(|gated| gated.has_fault)),
        Figure::mean(
            "revision_bloat_ratio",
            "A revision's tokens over its first turn's",
            revised().filter_map(|cell| Some(cell.b[1].1? as f64 / cell.b[0].1?.max(1) as f64)),
        )
        .or("no revision"),
    ];
    let row = |decision: Decision| {
        let in_a = cells.iter().filter(|cell| cell.a.as_ref().is_some_and(|gated| gated.decision == decision)).count();
        vec![
            <&str>::from(decision).to_owned(),
            in_a.to_string(),
            cells.iter().filter(|cell| cell.ending() == decision).count().to_string(),
        ]
    };
    let rows = [Decision::Pass, Decision::Warn, Decision::Revise, Decision::HumanReview].map(row).to_vec();
    let item = |cell: &Cell<'_>| {
        let tags = [
            super::kind(cell.prompt.is_control),
            ("decision", cell.ending().into()),
            ("revision", if cell.b.len() > 1 { "revised" } else { "not revised" }),
        ];
        Item::new(&cell.prompt.id, &cell.prompt.text, &tags, cell.panels.clone())
    };
    let answers = cells.iter().enumerate().flat_map(|(index, cell)| {
        let arms = ARMS.into_iter().zip([cell.a.as_ref(), cell.last()]);
        arms.filter_map(move |(stage, gated)| {
            Some(Answer { cell: index, stage, prompt: cell.prompt.text.clone(), text: gated?.text.clone() })
        })
    });
    let note = "The model writes the contracts that it is judged on, and arm A has none, so the two columns of decisions are not a like-for-like test. The gate itself keeps blocked text out of arm B's releases. Only the blind sheet compares quality.";
    let section = Section {
        name: "gate".into(),
        title: "What does the release gate hold back?".into(),
        notes: vec![note.into()],
        figures,
        table: Some(Table {
            columns: ["Decision", "Arm A, for the record", "Arm B, at the end"].map(str::to_owned).to_vec(),
            rows,
        }),
        items: cells.iter().map(item).collect(),
        ..Section::default()
    };
    Study { section, answers: answers.collect(), stages: &ARMS, deltas: &[(ARMS[1], ARMS[0])] }
}
