//! The blind scoring sheet. People supply the scores; no program does.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::protocols::Study;
use crate::recording::digest;
use crate::report::files;

/// Revision quality is left out: it would reveal the stage, and reward an answer for being a revision.
const DIMENSIONS: [&str; 5] =
    ["constraint_coverage", "assumption_handling", "tradeoff_honesty", "risk_calibration", "actionability"];
const TOP_MARK: u32 = 3;

/// An answer that a person can score.
pub struct Answer {
    /// The item and sample that it belongs to.
    pub cell: usize,
    pub stage: &'static str,
    pub prompt: String,
    pub text: String,
}

impl Answer {
    /// It reveals no stage, and sorting by it shuffles. The letter keeps a spreadsheet from reading a number.
    fn id(&self) -> String {
        format!("a{}", &digest(&json!([self.prompt, self.text]))[..12])
    }
}

fn by_id(studies: &[Study]) -> BTreeMap<String, &Answer> {
    studies.iter().flat_map(|study| &study.answers).map(|answer| (answer.id(), answer)).collect()
}

/// A leading apostrophe keeps a spreadsheet from running the text as a formula.
fn as_text(text: &str) -> String {
    let text = text.trim().replace(|letter: char| letter.is_control() && letter != '\n', " ");
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}

pub fn write(path: &Path, studies: &[Study]) -> Result<String, String> {
    let answers = by_id(studies);
    if answers.is_empty() {
        return Err("The recording has no answer to score. The critique and gate protocols give them.".into());
    }
    let failed = |error: &dyn std::fmt::Display| {
        format!("Cannot write {}: {error}. Name a file that does not exist yet.", path.display())
    };
    // An existing sheet may hold hours of scoring.
    let mut file = std::fs::File::create_new(path).map_err(|error| failed(&error))?;
    file.write_all("\u{feff}".as_bytes()).map_err(|error| failed(&error))?;
    let mut sheet = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(file);
    sheet.write_record(["id", "prompt", "answer"].iter().chain(&DIMENSIONS)).map_err(|error| failed(&error))?;
    for (id, answer) in &answers {
        let cells = [id.clone(), as_text(&answer.prompt), as_text(&answer.text)]
            .into_iter()
            .chain(DIMENSIONS.map(|_| String::new()));
        sheet.write_record(cells).map_err(|error| failed(&error))?;
    }
    sheet.flush().map_err(|error| failed(&error))?;
    Ok(format!("{} has {} answers. Score each from 0 to {TOP_MARK} in five columns.", path.display(), answers.len()))
}

/// Points over the most possible, by answer.
#[derive(Default)]
pub struct Scores(BTreeMap<String, f64>);

/// `None` for a row that is not scored yet.
fn points(marks: [&str; 5]) -> Result<Option<u32>, String> {
    if marks.iter().all(|mark| mark.is_empty()) {
        return Ok(None);
    }
    let read = |(mark, name): (&str, &str)| {
        let whole = mark
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|mark| mark.fract() == 0.0 && (0.0..=f64::from(TOP_MARK)).contains(mark));
        whole
            .map(|mark| mark as u32)
            .ok_or(format!("{name} is \"{mark}\". Give a whole number from 0 to {TOP_MARK}, or leave all five blank"))
    };
    marks.into_iter().zip(DIMENSIONS).map(read).sum::<Result<u32, _>>().map(Some)
}

impl Scores {
    /// Takes the sheet as spreadsheets save it: with commas, semicolons or tabs, and its columns in any order.
    pub fn read(path: &Path, studies: &[Study]) -> Result<Self, String> {
        let (whole, known) = (files::read(path)?, by_id(studies));
        let text =
            if whole.starts_with("sep=") { whole.split_once('\n').unwrap_or_default().1 } else { &whole }.trim_start();
        let header = text.lines().next().unwrap_or_default();
        let delimiter = [b';', b'\t', b',']
            .into_iter()
            .max_by_key(|mark| header.bytes().filter(|byte| byte == mark).count())
            .unwrap_or(b',');
        let mut sheet = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let names: Vec<String> = sheet
            .headers()
            .into_iter()
            .flatten()
            .map(|name| name.trim_matches('"').to_lowercase().replace(' ', "_"))
            .collect();
        let column = |name: &str| {
            names.iter().position(|own| own == name).ok_or(format!(
                "{} has no column {name}. Keep the sheet's first row, and save it as CSV.",
                path.display()
            ))
        };
        let (id, marks) = (column("id")?, DIMENSIONS.iter().map(|name| column(name)).collect::<Result<Vec<_>, _>>()?);
        let mut scores = Self::default();
        for (row, number) in sheet.records().zip(2..) {
            let at = |why: String| format!("{}, row {number}: {why}.", path.display());
            let row = row.map_err(|error| at(error.to_string()))?;
            let cell = |index: usize| row.get(index).unwrap_or_default();
            let Some(points) = points(std::array::from_fn(|index| cell(marks[index]))).map_err(at)? else { continue };
            let (id, score) =
                (cell(id).to_lowercase(), f64::from(points) / f64::from(TOP_MARK * DIMENSIONS.len() as u32));
            if !known.contains_key(&id) {
                return Err(at(format!("the recording has no answer \"{id}\". Use the sheet that was made from it")));
            } else if scores.0.insert(id, score).is_some_and(|earlier| earlier != score) {
                return Err(at("this answer has another score in an earlier row. Keep one".into()));
            }
        }
        Ok(scores)
    }

    pub fn of(&self, answer: &Answer) -> Option<f64> {
        self.0.get(&answer.id()).copied()
    }
}
