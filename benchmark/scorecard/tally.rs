//! Judges each reply against its label, and counts.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::report::{Figure, Item, Panel, Section, Table, Tone};
use crate::scenarios::{Alarm, Label, Scenario};
use crate::series;
use crate::server::Reply;

/// The page shows this many wrong verdicts of each row, and this many right ones.
const SHOWN: (usize, usize) = (200, 6);
const SHOWN_CHARS: usize = 4_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Fixtures,
    Data,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Outcome {
    Caught,
    Missed,
    #[strum(to_string = "left alone")]
    LeftAlone,
    #[strum(to_string = "falsely blocked")]
    FalselyBlocked,
    Refused,
    #[strum(to_string = "not refused")]
    NotRefused,
    /// Valid input that got no verdict.
    Unanswered,
    #[strum(to_string = "not offered")]
    NotOffered,
    Measured,
}

pub struct Run {
    scenario: Scenario,
    outcome: Outcome,
    body: Value,
}

fn result(body: &Value) -> &Value {
    body.get("partial").unwrap_or(body)
}

fn is_raised(alarm: &Alarm, body: &Value) -> bool {
    let (result, is_blocked) = (result(body), body["status"] == "ENFORCEMENT_FAIL");
    match alarm {
        Alarm::Block => is_blocked,
        Alarm::Warning => is_blocked || result["enforcement"]["warnings"].get(0).is_some(),
        Alarm::Drift => is_blocked || result["drift_detected"] == true,
        Alarm::Suspicion => {
            is_blocked || result["fabrication"]["suspicion"].as_str().is_some_and(|level| level != "low")
        }
        Alarm::Hedge => result["hedge_density"].as_f64().is_some_and(|density| density > 0.0),
        Alarm::Rejection => result["spot_check_result"]["passed"] == false,
        Alarm::Naming(trap) => {
            let mut named = result["trap_analysis"]["types"].as_array().into_iter().flatten();
            named.any(|name| trap.as_ref().is_none_or(|trap| name == trap))
        }
    }
}

impl Run {
    pub fn new(reply: Reply, scenario: Scenario) -> Self {
        let outcome = match (&reply, &scenario.label) {
            (Reply::NotOffered, _) => Outcome::NotOffered,
            (Reply::Refused(_), Label::Malformed) => Outcome::Refused,
            (_, Label::Malformed) => Outcome::NotRefused,
            (Reply::Refused(_) | Reply::None, _) => Outcome::Unanswered,
            (_, Label::Series(_)) => Outcome::Measured,
            // To block what deserves only a warning is a false block.
            (Reply::Result(body), _) if scenario.alarm == Alarm::Warning && is_raised(&Alarm::Block, body) => {
                Outcome::FalselyBlocked
            }
            (Reply::Result(body), Label::Defect) if is_raised(&scenario.alarm, body) => Outcome::Caught,
            (_, Label::Defect) => Outcome::Missed,
            (Reply::Result(body), Label::Clean) if is_raised(&scenario.alarm, body) => Outcome::FalselyBlocked,
            (_, Label::Clean) => Outcome::LeftAlone,
        };
        let body = if let Reply::Result(body) | Reply::Refused(body) = reply { body } else { Value::Null };
        Self { scenario, outcome, body }
    }

    fn is_right(&self) -> bool {
        matches!(self.outcome, Outcome::Caught | Outcome::LeftAlone | Outcome::Refused | Outcome::Measured)
    }

    fn f1(&self) -> Option<f64> {
        let Label::Series(marked) = &self.scenario.label else { return None };
        let result = result(&self.body);
        let points = result["change_points"].as_array().cloned().unwrap_or_else(|| vec![result["drift_point"].clone()]);
        Some(series::f1(marked, &points.iter().filter_map(|point| Some(point.as_u64()? as usize)).collect::<Vec<_>>()))
    }

    fn item(&self, row: &str) -> Item {
        let arguments = &self.scenario.arguments;
        let text = ["text", "answer"]
            .iter()
            .find_map(|name| arguments[name].as_str())
            .map_or_else(|| arguments.to_string(), str::to_owned);
        let input = Panel::new("Input", &text.chars().take(SHOWN_CHARS).collect::<String>()).findings(&self.body);
        let said = [
            &self.body["corrective_prompt"],
            &self.body["spot_check_result"]["detail"],
            &self.body["trap_analysis"]["note"],
            &self.body["status"],
        ];
        let said = said.into_iter().find_map(Value::as_str).unwrap_or("No verdict.");
        let reply = Panel::new("Reply", said).badge(self.outcome, if self.is_right() { Tone::Good } else { Tone::Bad });
        let tags = [("row", row), ("outcome", &self.outcome.to_string())];
        Item::new(&self.scenario.id, arguments["question"].as_str().unwrap_or_default(), &tags, vec![input, reply])
    }
}

/// A defect that got no verdict was not caught. A control is whatever must not be blocked.
fn rates(name: &str, label: &str, runs: &[&Run]) -> [Figure; 3] {
    let share = |figure: &str, text: &str, outcome: Outcome, counts: fn(&Scenario) -> bool| {
        let cases = runs.iter().filter(|run| counts(&run.scenario)).map(|run| run.outcome == outcome);
        Figure::rate(&format!("{name}{figure}"), &format!("{label}{text}"), cases).or("-")
    };
    [
        share("caught", "defects caught", Outcome::Caught, |scenario| matches!(scenario.label, Label::Defect)),
        share("falsely_blocked", "controls falsely blocked", Outcome::FalselyBlocked, |scenario| {
            matches!(scenario.label, Label::Clean) || scenario.alarm == Alarm::Warning
        }),
        share("refused", "malformed calls refused", Outcome::Refused, |scenario| {
            matches!(scenario.label, Label::Malformed)
        }),
    ]
}

fn notes(kind: Kind, skipped: usize) -> Vec<String> {
    let origin = match kind {
        Kind::Fixtures => {
            "The scenarios are model-written and model-labelled, and ct-mcp's rules were developed on them. So its figures are optimistic, and those of another server measure agreement with ct-mcp's rules."
        }
        Kind::Data => {
            "The labels are those in the files. Where ct-mcp's rules were developed with a set in sight, its figures are optimistic."
        }
    };
    let shown = format!("Below are up to {} wrong verdicts of each row, and {} right ones.", SHOWN.0, SHOWN.1);
    let skipped =
        (skipped > 0).then(|| format!("{skipped} scenarios are left out, because the server lacks their tool."));
    [origin.to_owned()].into_iter().chain(skipped).chain([shown]).collect()
}

pub fn section(kind: Kind, runs: &[Run], server: &str) -> Section {
    let offered: Vec<&Run> = runs.iter().filter(|run| run.outcome != Outcome::NotOffered).collect();
    let mut groups: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
    for run in &offered {
        groups
            .entry(if kind == Kind::Fixtures { &run.scenario.tool } else { &run.scenario.set })
            .or_default()
            .push(run);
    }
    let (name, title, first) = if kind == Kind::Fixtures {
        ("fixtures", "Scenarios in fixtures/", "Tool")
    } else {
        ("data", "Labelled sets", "Set")
    };
    // Sets differ too much for a total over them to mean anything.
    let mut figures: Vec<Figure> =
        rates("", "All: ", &offered).map(Figure::headline).into_iter().filter(|_| kind == Kind::Fixtures).collect();
    let (mut rows, mut items) = (Vec::new(), Vec::new());
    for (row, runs) in groups {
        let [caught, blocked, refused] = rates(&format!("{row}."), &format!("{row}: "), &runs);
        let cell = |figure: &Figure| format!("{} {}", figure.shown(), figure.basis()).trim_end().to_owned();
        let count = |outcome: Outcome| runs.iter().filter(|run| run.outcome == outcome).count().to_string();
        rows.push(vec![
            row.to_owned(),
            cell(&caught),
            count(Outcome::Missed),
            cell(&blocked),
            cell(&refused),
            count(Outcome::Unanswered),
        ]);
        let f1 = Figure::mean(
            &format!("{row}.f1"),
            &format!("{row}: F1 of change points"),
            runs.iter().filter_map(|run| run.f1()),
        );
        figures.extend([caught, blocked, f1].into_iter().filter(|figure| !figure.basis().is_empty()));
        let (right, wrong): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| run.is_right());
        let spread = right.iter().step_by(right.len().div_ceil(SHOWN.1).max(1));
        items.extend(wrong.iter().take(SHOWN.0).chain(spread).map(|run| (run.is_right(), run.item(row))));
    }
    items.sort_by_key(|(is_right, _)| *is_right);
    let columns = [first, "Caught", "Missed", "Falsely blocked", "Malformed calls refused", "Unanswered"]
        .map(str::to_owned)
        .to_vec();
    Section {
        name: name.into(),
        title: title.into(),
        source: format!("{server}. {} scenarios, with no model.", offered.len()),
        notes: notes(kind, runs.len() - offered.len()),
        figures,
        table: Some(Table { columns, rows }),
        items: items.into_iter().map(|(_, item)| item).collect(),
    }
}
