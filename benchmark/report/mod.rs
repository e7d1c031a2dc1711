//! The one report that the scorecard and the studies write: `report.json`, and the same as `report.html`.

mod figure;
pub mod files;
mod panel;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use askama::Template;
use serde::{Deserialize, Serialize};

pub use figure::Figure;
pub use panel::{Panel, Tone};

#[derive(Serialize, Deserialize, Template)]
#[template(path = "page.html", config = "benchmark/report/askama.toml")]
pub struct Report {
    pub title: String,
    pub sections: Vec<Section>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    pub title: String,
    /// Who was measured, when, and whether the replies were live, replayed or scripted.
    pub source: String,
    pub notes: Vec<String>,
    pub figures: Vec<Figure>,
    pub table: Option<Table>,
    pub items: Vec<Item>,
}

#[derive(Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// One prompt or scenario, with what was answered to it.
#[derive(Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub prompt: String,
    /// What the page can filter by.
    pub tags: BTreeMap<String, String>,
    pub panels: Vec<Panel>,
}

impl Item {
    pub fn new(id: &str, prompt: &str, tags: &[(&str, &str)], panels: Vec<Panel>) -> Self {
        let tags = tags.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
        Self { id: id.to_owned(), prompt: prompt.to_owned(), tags, panels }
    }
}

impl Section {
    fn filters(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut filters: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (name, value) in self.items.iter().flat_map(|item| &item.tags) {
            filters.entry(name).or_default().insert(value);
        }
        filters.retain(|_, values| values.len() > 1);
        filters
    }

    fn headlines(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(|figure| figure.is_headline)
    }

    fn text(&self) -> String {
        let mut lines = vec![format!("## {}\n\n{}\n", self.title, self.source)];
        if let Some(table) = &self.table {
            lines.push(format!("| {} |\n|{}", table.columns.join(" | "), "---|".repeat(table.columns.len())));
            lines.extend(table.rows.iter().map(|row| format!("| {} |", row.join(" | "))));
            lines.push(String::new());
        }
        lines.extend(
            self.figures.iter().map(|figure| format!("- {}: {} {}", figure.label, figure.shown(), figure.basis())),
        );
        lines.iter().map(|line| line.trim_end_matches(' ').to_owned() + "\n").collect()
    }
}

/// Text from a model, a server or a file, made safe for a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Runs a program, and turns its error into a message and exit status 2.
pub fn exit(outcome: Result<String, String>) -> std::process::ExitCode {
    use std::io::Write;
    // A reader that has gone away is no failure.
    let _ = match &outcome {
        Ok(text) => writeln!(std::io::stdout(), "{}", printable(text)),
        Err(message) => writeln!(std::io::stderr(), "error: {}", printable(message)),
    };
    if outcome.is_ok() { 0 } else { 2 }.into()
}

impl Report {
    /// Writes both files, with the sections of the `others` after its own, and returns a summary.
    pub fn write(mut self, folder: &Path, others: &[PathBuf]) -> Result<String, String> {
        let summary: Vec<String> = self.sections.iter().map(Section::text).collect();
        for other in others {
            self.sections.extend(files::read_json::<Self>(other)?.sections);
        }
        let json = serde_json::to_string_pretty(&self).map_err(|error| error.to_string())?;
        files::write(&folder.join("report.json"), json + "\n")?;
        files::write(&folder.join("report.html"), self.render().map_err(|error| error.to_string())?)?;
        Ok(format!("{}\nThe report is {}", summary.join("\n"), folder.join("report.html").display()))
    }
}
