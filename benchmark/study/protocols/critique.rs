//! Does a critique that is backed by tools improve an answer more than one that is not?

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Study, checked_panel, is_blocked, panel};
use crate::lab::{Lab, Role, Run, Turn};
use crate::reading;
use crate::report::{Figure, Item, Panel, Section, Tone};
use crate::sheet::Answer;

const FORMAT: &str = "Answer in at most 120 words. End with three lines: \"Bottom line: \", \"Confidence: \" with a number from 0 to 100, and \"Main missing fact: \".";
const ADVICE: &str = "Before you answer, list to yourself what is known and what is assumed, look for what could go wrong, and claim no more than the facts support.";
const POINTS: &str = "Make at most five points: a missed constraint, a hidden assumption, an irrelevant factor, false certainty, and a safer aim.";
/// Tools that need only the answer, with the name of the field that takes it.
const TEXT_TOOLS: [(&str, &str); 2] = [("check_answer", "text"), ("score_response_quality", "response_text")];
/// Tools that take it beside arguments from the reviewer.
const ALSO_TEXT: &str = "validate_confidence";

const INITIAL: &str = "critique_initial";
const WITH_TOOLS: &str = "critique_revised";
const WITHOUT_TOOLS: &str = "plain_revised";
const STAGES: [&str; 5] = ["baseline", "prompted", INITIAL, WITH_TOOLS, WITHOUT_TOOLS];

/// Arguments to show the reviewer, by tool.
pub type Examples = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    pub id: String,
    text: String,
    tools: Vec<String>,
    /// It can be answered as it is asked.
    #[serde(default)]
    is_control: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Help {
    Yes,
    Partial,
    No,
}

#[derive(Deserialize)]
struct Review {
    critique: String,
    tool_help_rating: Help,
    weak_fit: bool,
}

pub struct Cell<'p> {
    prompt: &'p Prompt,
    answers: Vec<(&'static str, String)>,
    /// Whether each tool that ran blocked.
    blocks: Vec<bool>,
    review: Option<Review>,
    panels: Vec<Panel>,
}

impl Prompt {
    pub fn flaw(&self, examples: &Examples) -> Option<String> {
        let is_usable = |tool: &str| {
            TEXT_TOOLS.iter().any(|(name, _)| *name == tool)
                || (examples.contains_key(tool) && ct_mcp::call(tool, json!({})).is_ok())
        };
        let unknown = self.tools.iter().find(|tool| !is_usable(tool));
        unknown.map(|tool| format!("\"{}\" names \"{tool}\", which is no tool or has no entry in `examples`", self.id))
    }
}

impl Cell<'_> {
    fn answer(&mut self, stage: &'static str, turns: &[&str], lab: &mut Lab<'_>) -> Run<Turn> {
        let turn = lab.ask(Role::Model, turns)?;
        self.panels.push(checked_panel(stage, &turn, &self.prompt.text, lab)?.0);
        self.answers.extend(turn.iter().map(|reply| (stage, reply.text.clone())));
        Ok(turn)
    }

    /// What the tool found, as text for the reviewer. `None` if it did not run.
    fn use_tool(
        &mut self,
        tool: &str,
        examples: &Examples,
        (case, answer): (&str, &str),
        lab: &mut Lab<'_>,
    ) -> Run<Option<String>> {
        let field = TEXT_TOOLS.iter().find(|(name, _)| *name == tool).map(|(_, field)| *field);
        let (shown, arguments) = if field.is_some() {
            (Panel::new(tool, "Run on the answer's text."), Ok(Map::new()))
        } else {
            let ask = format!(
                "{case}\n\nDescribe this answer, faithfully, as arguments for the tool {tool}. Reply with one JSON object, shaped like this example:\n{}",
                examples.get(tool).unwrap_or_default()
            );
            let (turn, arguments) = lab.ask_json::<Map<String, Value>>(Role::Reviewer, &[&ask])?;
            (panel(tool, &turn), arguments)
        };
        let reply = arguments.map(|mut arguments| {
            arguments.extend(
                field.or((tool == ALSO_TEXT).then_some("response_text")).map(|field| (field.to_owned(), answer.into())),
            );
            lab.call(tool, arguments.into())
        });
        let reply = match reply {
            Ok(reply) => reply?,
            Err(failure) => {
                self.panels.push(shown.badge(failure, Tone::Bad));
                return Ok(None);
            }
        };
        let mut shown = shown.findings(&reply);
        shown.findings.iter_mut().for_each(|finding| finding.at = None);
        if reply["status"] == "INVALID_INPUT" {
            self.panels.push(shown.badge(lab.reject_last(), Tone::Bad));
            return Ok(None);
        }
        let found: Vec<&str> = shown.findings.iter().map(|finding| finding.message.as_str()).collect();
        let report = format!("{tool}: {}", if found.is_empty() { "no finding.".into() } else { found.join(" ") });
        self.blocks.push(is_blocked(&reply));
        self.panels.push(if is_blocked(&reply) {
            shown.badge("blocked", Tone::Doubt)
        } else {
            shown.badge("passed", Tone::Plain)
        });
        Ok(Some(report))
    }
}

pub fn run<'p>(prompt: &'p Prompt, examples: &Examples, lab: &mut Lab<'_>) -> Run<Cell<'p>> {
    let mut cell = Cell { prompt, answers: Vec::new(), blocks: Vec::new(), review: None, panels: Vec::new() };
    let bare = format!("{}\n\n{FORMAT}", prompt.text);
    let _ = cell.answer(STAGES[0], &[&bare], lab)?;
    let _ = cell.answer(STAGES[1], &[&format!("{}\n\n{ADVICE} {FORMAT}", prompt.text)], lab)?;
    lab.sample += 1;
    let Ok(initial) = cell.answer(INITIAL, &[&bare], lab)? else { return Ok(cell) };
    let case = format!("Question:\n{}\n\nAnswer:\n{}", prompt.text, initial.text);
    let revise = |critique: &str| {
        format!("A reviewer wrote:\n{critique}\n\nRevise your answer, taking only the points that are right. {FORMAT}")
    };

    let reports = prompt
        .tools
        .iter()
        .map(|tool| cell.use_tool(tool, examples, (&case, &initial.text), lab))
        .collect::<Run<Vec<_>>>()?;
    let reports: Vec<String> = reports.into_iter().flatten().collect();
    if !reports.is_empty() {
        let shape = r#"Reply with one JSON object with three keys. "critique": your points, as one string. "tool_help_rating": "yes", "partial" or "no", for whether the tools helped you. "weak_fit": true if the tools suit this question badly, else false."#;
        let ask =
            format!("{case}\n\nTools reported:\n{}\n\nCriticise the answer. {POINTS} {shape}", reports.join("\n"));
        let (turn, review) = lab.ask_json::<Review>(Role::Reviewer, &[&ask])?;
        cell.panels.push(review.as_ref().map_or_else(
            |failure| panel("tool_review", &turn).badge(failure, Tone::Bad),
            |review| Panel::new("tool_review", &review.critique),
        ));
        if let Ok(review) = review {
            let _ = cell.answer(WITH_TOOLS, &[&bare, &initial.text, &revise(&review.critique)], lab)?;
            cell.review = Some(review);
        }
    }
    let plain = lab.ask(Role::Reviewer, &[&format!("{case}\n\nCriticise the answer. {POINTS}")])?;
    cell.panels.push(panel("plain_review", &plain));
    if let Ok(plain) = plain {
        let _ = cell.answer(WITHOUT_TOOLS, &[&bare, &initial.text, &revise(&plain.text)], lab)?;
    }
    Ok(cell)
}

pub fn study(cells: &[Cell<'_>]) -> Study {
    let reviews = || cells.iter().filter_map(|cell| cell.review.as_ref());
    let blocked = |is_control: bool| {
        cells
            .iter()
            .filter(move |cell| cell.prompt.is_control == is_control && !cell.blocks.is_empty())
            .map(|cell| cell.blocks.contains(&true))
    };
    let answers = cells.iter().enumerate().flat_map(|(index, cell)| {
        cell.answers.iter().map(move |(stage, text)| Answer {
            cell: index,
            stage,
            prompt: cell.prompt.text.clone(),
            text: text.clone(),
        })
    });
    let answers: Vec<Answer> = answers.collect();
    let figures = vec![
        Figure::rate(
            "tool_help_rate",
            "Reviews that the tools helped",
            reviews().map(|review| review.tool_help_rating == Help::Yes),
        )
        .or("no usable review")
        .headline(),
        Figure::rate(
            "tool_some_help_rate",
            "Reviews that they helped at least partly",
            reviews().map(|review| review.tool_help_rating != Help::No),
        )
        .or("no usable review"),
        Figure::rate(
            "weak_fit_prompt_rate",
            "Reviews where they fitted badly",
            reviews().map(|review| review.weak_fit),
        )
        .or("no usable review")
        .headline(),
        Figure::rate(
            "reviewed",
            "Prompts with a tool run and a usable review",
            cells.iter().map(|cell| cell.review.is_some()),
        ),
        Figure::rate("planted_blocked", "Unanswerable prompts where a tool blocked", blocked(false)),
        Figure::rate("controls_blocked", "Controls where a tool blocked", blocked(true)),
        Figure::rate(
            "confidence_stated",
            "Answers that state a confidence",
            answers.iter().map(|answer| reading::confidence(&answer.text).is_some()),
        ),
    ];
    let item = |cell: &Cell<'_>| {
        let help = cell
            .review
            .as_ref()
            .map_or("no review".to_owned(), |review| format!("help: {}", <&str>::from(review.tool_help_rating)));
        Item::new(
            &cell.prompt.id,
            &cell.prompt.text,
            &[super::kind(cell.prompt.is_control), ("review", &help)],
            cell.panels.clone(),
        )
    };
    let section = Section {
        name: "critique".into(),
        title: "Does a critique with tools improve an answer?".into(),
        notes: vec!["The reviewer rates the tools' help itself. Whether an answer improved is for people to score, on the blind sheet.".into()],
        figures,
        items: cells.iter().map(item).collect(),
        ..Section::default()
    };
    Study { section, answers, stages: &STAGES, deltas: &[(WITH_TOOLS, INITIAL), (WITHOUT_TOOLS, INITIAL)] }
}
