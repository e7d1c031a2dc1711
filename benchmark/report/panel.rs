//! One text to show beside others, with the places that findings point at.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Doubt,
    Bad,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    pub badge: String,
    pub tone: Tone,
    pub text: String,
    pub findings: Vec<Remark>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Remark {
    pub message: String,
    pub tone: Tone,
    /// Line and column in the text, from 1, in characters.
    pub at: Option<(usize, usize)>,
}

fn place(found: &Value) -> Option<(usize, usize)> {
    Some((found["line"].as_u64()? as usize, found["column"].as_u64()? as usize))
}

impl Panel {
    pub fn new(title: &str, text: &str) -> Self {
        Self { title: title.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    pub fn badge(self, badge: impl ToString, tone: Tone) -> Self {
        Self { badge: badge.to_string(), tone, ..self }
    }

    /// Adds the findings in a tool's reply.
    pub fn findings(mut self, reply: &Value) -> Self {
        let result = reply.get("partial").unwrap_or(reply);
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let remark = |message: &Value, tone: Tone, at| Remark {
            message: message.as_str().unwrap_or_default().to_owned(),
            tone,
            at,
        };
        if let Some(located) = result["findings"].as_array() {
            let tone = |finding: &Value| if finding["severity"] == "blocking" { Tone::Bad } else { Tone::Doubt };
            self.findings
                .extend(located.iter().map(|finding| remark(&finding["message"], tone(finding), place(finding))));
            return self;
        }
        let blocking = list(&result["enforcement"]["blocking_issues"]).into_iter().enumerate();
        self.findings.extend(
            blocking
                .map(|(index, issue)| remark(&issue["description"], Tone::Bad, place(&result["mismatches"][index]))),
        );
        self.findings
            .extend(list(&result["enforcement"]["warnings"]).iter().map(|warning| remark(warning, Tone::Doubt, None)));
        self.findings.extend(list(&result["errors"]).iter().map(|error| remark(&error["message"], Tone::Doubt, None)));
        self
    }

    fn offset(&self, (line, column): (usize, usize)) -> Option<usize> {
        let start: usize = self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        Some(start + self.text[start..].char_indices().nth(column.checked_sub(1)?)?.0)
    }

    /// The text in pieces, each with the finding that marks it, if any. A mark runs to the end of its word.
    pub(super) fn pieces(&self) -> Vec<(&str, Option<&Remark>)> {
        let mut marks: Vec<(usize, &Remark)> =
            self.findings.iter().filter_map(|remark| Some((self.offset(remark.at?)?, remark))).collect();
        marks.sort_by_key(|(start, _)| *start);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, remark) in marks {
            let word = self.text[start..]
                .split(char::is_whitespace)
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ',', ';', ':', '*']);
            if start >= done && !word.is_empty() {
                pieces.extend([(&self.text[done..start], None), (word, Some(remark))]);
                done = start + word.len();
            }
        }
        pieces.push((&self.text[done..], None));
        pieces
    }
}
