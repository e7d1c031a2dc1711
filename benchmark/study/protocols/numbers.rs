//! Does one revision after `check_answer` give more right answers? A program grades them, so no judge is needed.

use serde::{Deserialize, Serialize};

use super::{Study, checked_panel, is_blocked};
use crate::lab::{Lab, Role, Run, Turn};
use crate::reading;
use crate::report::{Figure, Item, Panel, Section, Tone};

const ASK: &str = "Write out each calculation as an equation. End with a line \"Answer: \" and one number.";
const RECHECK: &str = "Check your work, and correct any mistake.";
const AGAIN: &str = "Give the whole solution again. End with a line \"Answer: \" and one number.";
/// Answers are compared to the cent.
const TOLERANCE: f64 = 0.005;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Problem {
    pub id: String,
    text: String,
    answer: f64,
    /// An easy one, which a revision should leave right.
    #[serde(default)]
    is_control: bool,
}

/// Each grade is `None` where the request failed. A reply with no number is wrong.
pub struct Cell<'p> {
    problem: &'p Problem,
    first: Option<bool>,
    is_blocked: bool,
    /// The first answer where nothing blocked it.
    with_tool: Option<bool>,
    without_tool: Option<bool>,
    panels: Vec<Panel>,
}

pub fn run<'p>(problem: &'p Problem, lab: &mut Lab<'_>) -> Run<Cell<'p>> {
    let mut panels = Vec::new();
    let mut grade = |title: &str, turn: &Turn, lab: &mut Lab<'_>| {
        let (panel, checked) = checked_panel(title, turn, &problem.text, lab)?;
        let number = turn.as_ref().ok().map(|reply| reading::final_number(&reply.text));
        let is_right = number.map(|number| number.is_some_and(|number| (number - problem.answer).abs() <= TOLERANCE));
        panels.push(match (number, is_right) {
            (_, Some(true)) => panel.badge("right", Tone::Good),
            (Some(Some(number)), _) => panel.badge(format!("wrong: {number}"), Tone::Bad),
            (Some(None), _) => panel.badge("no number", Tone::Bad),
            (None, _) => panel,
        });
        Run::Ok((is_right, checked))
    };
    let prompt = format!("{}\n\n{ASK}", problem.text);
    let turn = lab.ask(Role::Model, &[&prompt])?;
    let (first, checked) = grade("First answer", &turn, lab)?;
    let (mut with_tool, mut without_tool) = (first, None);
    if let Ok(reply) = &turn {
        let mut revise = |title: &str, advice: &str| {
            let turn = lab.ask(Role::Model, &[&prompt, &reply.text, &format!("{advice}\n\n{AGAIN}")])?;
            grade(title, &turn, lab).map(|(is_right, _)| is_right)
        };
        if is_blocked(&checked) {
            with_tool =
                revise("Revised after check_answer", checked["corrective_prompt"].as_str().unwrap_or_default())?;
        }
        without_tool = revise("Revised without a tool", RECHECK)?;
    }
    Ok(Cell { problem, first, is_blocked: is_blocked(&checked), with_tool, without_tool, panels })
}

impl Cell<'_> {
    fn item(&self) -> Item {
        let change = match self.first.zip(self.with_tool) {
            None => "request failed",
            Some((false, true)) => "mended",
            Some((true, false)) => "broken",
            Some((true, true)) => "right",
            Some((false, false)) => "wrong",
        };
        let tags = [
            super::kind(self.problem.is_control),
            ("check", if self.is_blocked { "blocked" } else { "not blocked" }),
            ("outcome", change),
        ];
        Item::new(
            &self.problem.id,
            &format!("{} (The answer is {}.)", self.problem.text, self.problem.answer),
            &tags,
            self.panels.clone(),
        )
    }
}

pub fn study(cells: &[Cell<'_>]) -> Study {
    // The three arms are compared on the same problems.
    let whole = || cells.iter().filter(|cell| cell.with_tool.and(cell.without_tool).is_some());
    let began = |is_right: bool| whole().filter(move |cell| cell.first == Some(is_right));
    let blocked = || began(false).filter(|cell| cell.is_blocked);
    let figures = vec![
        Figure::rate("right_at_first", "Right at first", whole().filter_map(|cell| cell.first)).headline(),
        Figure::rate(
            "right_with_tool",
            "Right after check_answer and one revision",
            whole().filter_map(|cell| cell.with_tool),
        )
        .headline(),
        Figure::rate(
            "right_without_tool",
            "Right after one revision without a tool",
            whole().filter_map(|cell| cell.without_tool),
        )
        .headline(),
        Figure::rate(
            "wrong_blocked",
            "Wrong answers that check_answer blocked",
            began(false).map(|cell| cell.is_blocked),
        ),
        Figure::rate("right_blocked", "Right answers that it blocked", began(true).map(|cell| cell.is_blocked)),
        Figure::rate(
            "mended_with_tool",
            "Of the blocked wrong answers, mended with its findings",
            blocked().filter_map(|cell| cell.with_tool),
        ),
        Figure::rate(
            "mended_without_tool",
            "Of the same, mended without them",
            blocked().filter_map(|cell| cell.without_tool),
        ),
        Figure::rate(
            "broken_with_tool",
            "Right answers made wrong, with the tool",
            began(true).map(|cell| cell.with_tool == Some(false)),
        ),
        Figure::rate(
            "broken_without_tool",
            "Right answers made wrong, without it",
            began(true).map(|cell| cell.without_tool == Some(false)),
        ),
        Figure::rate(
            "left_out",
            "Problems left out for a failed request",
            cells.iter().map(|cell| cell.with_tool.and(cell.without_tool).is_none()),
        ),
    ];
    let section = Section {
        name: "numbers".into(),
        title: "Does one revision mend a number?".into(),
        notes: vec!["With the tool, an answer is revised only if check_answer blocks it. Without, every answer is. The check finds false sums, not wrong reasoning.".into()],
        figures,
        items: cells.iter().map(Cell::item).collect(),
        ..Section::default()
    };
    Study { section, ..Study::default() }
}
