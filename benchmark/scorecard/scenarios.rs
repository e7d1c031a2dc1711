//! Labelled lines of JSON, each as a call and what it should come to.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::report::files;

pub enum Label {
    /// It must raise the alarm.
    Defect,
    /// It must not.
    Clean,
    /// It must be refused.
    Malformed,
    /// The change points that each annotator marked.
    Series(Vec<Vec<usize>>),
}

/// What counts as raising the alarm.
#[derive(PartialEq, Eq)]
pub enum Alarm {
    Block,
    /// Some tools only ever warn.
    Warning,
    Drift,
    Suspicion,
    Hedge,
    Rejection,
    /// Naming this trap, or on an innocent question any.
    Naming(Option<String>),
}

pub struct Scenario {
    /// The name of its file.
    pub set: String,
    pub id: String,
    pub tool: String,
    pub arguments: Value,
    pub label: Label,
    pub alarm: Alarm,
}

type Call<'a> = (&'a str, Value, Label, Alarm);

fn labelled(is_defect: bool) -> Label {
    if is_defect { Label::Defect } else { Label::Clean }
}

/// A case that expects no verdict, only figures, is a test and no scenario.
fn case<'a>(tool: &'a str, line: &Value) -> Option<Call<'a>> {
    let expect = &line["expect"];
    let (label, alarm) = match (expect["outcome"].as_str(), expect["result.drift_detected"].as_bool()) {
        (Some("INVALID"), _) => (Label::Malformed, Alarm::Block),
        (Some("ENFORCEMENT_FAIL"), _) => (Label::Defect, Alarm::Block),
        (_, Some(drifts)) => (labelled(drifts), Alarm::Drift),
        (Some("PASS"), _) if expect["warned"] == true => (Label::Defect, Alarm::Warning),
        (Some("PASS"), _) => (Label::Clean, Alarm::Block),
        _ => return None,
    };
    Some((tool, line["arguments"].clone(), label, alarm))
}

/// The calls for one line, told by its fields.
fn calls(line: &Value) -> Result<Vec<Call<'_>>, String> {
    let flag = |name: &str| line[name].as_bool().map(labelled).ok_or(format!("`{name}` must be true or false"));
    let text = |name: &str| line[name].as_str().ok_or(format!("`{name}` must be a string"));
    let has = |name: &str| line.get(name).is_some();
    Ok(if has("tool") && has("expect") {
        case(text("tool")?, line).into_iter().collect()
    } else if has("has_error") {
        vec![(
            "verify_arithmetic",
            json!({"claim_type": "text", "text": text("text")?}),
            flag("has_error")?,
            Alarm::Block,
        )]
    } else if has("hedged") {
        vec![("score_response_quality", json!({"response_text": text("text")?}), flag("hedged")?, Alarm::Hedge)]
    } else if has("numbers") {
        vec![(
            "check_numeric_claims",
            json!({"numbers": line["numbers"], "description": line["description"]}),
            Label::Clean,
            Alarm::Suspicion,
        )]
    } else if has("sequence") {
        let marked = line["change_points"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, points)| serde_json::from_value(points.clone()).ok());
        let marked = marked.collect::<Option<Vec<_>>>().filter(|marked| !marked.is_empty());
        let marked = marked.ok_or("`change_points` must give a list of indices for each annotator")?;
        vec![("detect_drift", json!({"sequence": line["sequence"]}), Label::Series(marked), Alarm::Drift)]
    } else if has("question") {
        let question = text("question")?;
        let check = |answer: &str, label| {
            (
                "scratchpad",
                json!({"operation": "spot_check", "question": question, "answer": answer}),
                label,
                Alarm::Rejection,
            )
        };
        let trap = line["trap"].as_str().map(str::to_owned);
        let step = json!({"operation": "step", "question": question, "thought": "I will read the question."});
        let naming = line.get("trap").map(|_| ("scratchpad", step, labelled(trap.is_some()), Alarm::Naming(trap)));
        let tempting = line["tempting"].as_str().map(|answer| check(answer, Label::Defect));
        [tempting, Some(check(text("right")?, Label::Clean)), naming].into_iter().flatten().collect()
    } else if line
        .as_object()
        .is_some_and(|fields| has("text") && fields.keys().all(|name| name == "id" || name == "text"))
    {
        vec![("check_answer", json!({"text": text("text")?}), Label::Clean, Alarm::Block)]
    } else {
        return Err("its fields fit none of the formats in docs/scorecard.md".into());
    })
}

/// Every .jsonl file at or under `path`, sorted.
fn find(path: &Path) -> Result<Vec<PathBuf>, String> {
    if path.is_file() {
        return Ok(Some(path.to_owned())
            .filter(|_| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl")))
            .into_iter()
            .collect());
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries = entries.map_err(|error| format!("Cannot read {}: {error}.", path.display()))?;
    entries.sort();
    Ok(entries.iter().map(|entry| find(entry)).collect::<Result<Vec<_>, _>>()?.concat())
}

pub fn read(folders: &[PathBuf]) -> Result<Vec<Scenario>, String> {
    let mut all = Vec::new();
    for folder in folders {
        let before = all.len();
        for file in find(folder)? {
            let set = file.file_stem().unwrap_or_default().to_string_lossy();
            for (number, line) in files::parse_lines::<Value>(&files::read(&file)?, &file)? {
                let id = line["id"].as_str().map_or_else(|| format!("{set}:{number}"), str::to_owned);
                let calls = calls(&line).map_err(|why| format!("{}, line {number}: {why}.", file.display()))?;
                let scenario = |(tool, arguments, label, alarm): Call<'_>| Scenario {
                    set: if matches!(alarm, Alarm::Naming(_)) { format!("{set}, naming") } else { set.to_string() },
                    id: id.clone(),
                    tool: tool.into(),
                    arguments,
                    label,
                    alarm,
                };
                all.extend(calls.into_iter().map(scenario));
            }
        }
        if all.len() == before {
            return Err(format!("{} has no .jsonl file with a scenario in it.", folder.display()));
        }
    }
    Ok(all)
}
