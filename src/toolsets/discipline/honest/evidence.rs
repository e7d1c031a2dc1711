//! Which evidence counts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::limits::NOTE_CHARS;
use crate::toolsets::discipline::specificity;
use crate::toolsets::discipline::wording::{Terms, content_terms, repeats};
use crate::toolsets::given;

/// What is written in place of a source that there is not.
const NO_SOURCE: [&str; 8] = ["none", "n/a", "na", "unknown", "-", "?", "tbd", "null"];

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Observed,
    Cited,
    Inferred,
    Assumed,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Evidence {
    #[schemars(length(max = NOTE_CHARS))]
    pub text: String,
    #[schemars(length(max = NOTE_CHARS))]
    source: Option<String>,
    kind: Option<Kind>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Rejected {
    /// From 0.
    index: usize,
    why: String,
}

pub(super) fn rejected(evidence: &[Evidence], conclusion: &str) -> Vec<Rejected> {
    let concluded = content_terms(conclusion);
    let terms: Vec<Terms> = evidence.iter().map(|item| content_terms(&item.text)).collect();
    let why = |index: usize, item: &Evidence| {
        let has_source = given(&item.source).is_some_and(|source| !NO_SOURCE.contains(&source.to_lowercase().as_str()));
        Some(match (item.kind, specificity::flaw(&item.text, None)) {
            (None, _) => "no_kind: say whether it was observed or cited.".to_owned(),
            (Some(Kind::Inferred), _) => "inferred: only what was observed or cited counts.".to_owned(),
            (Some(Kind::Assumed), _) => "assumed: only what was observed or cited counts.".to_owned(),
            _ if !has_source => "no_source: say where it was seen or read.".to_owned(),
            (_, Some(flaw)) => format!("{}: it is not specific, as {}.", <&str>::from(flaw), flaw.advice()),
            _ if repeats(&terms[index], &concluded) => {
                "repeats_conclusion: it only restates the conclusion.".to_owned()
            }
            _ => format!(
                "duplicate: it repeats item {}.",
                terms[..index].iter().position(|earlier| repeats(earlier, &terms[index]))?
            ),
        })
    };
    evidence.iter().enumerate().filter_map(|(index, item)| Some(Rejected { index, why: why(index, item)? })).collect()
}
