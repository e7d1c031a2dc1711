//! The claim types that read arithmetic as it is written: `text` and `expression`.

use schemars::JsonSchema;
use serde::Serialize;

use super::MISMATCH;
use crate::expr::{self, Audit, ExprError, Figure, Mismatch};
use crate::finding::{Escalation, Faults, Finding, Findings, Rule, excerpt, quote};
use crate::math::{Exact, ExactExt};
use crate::text::{Document, Position, tokenize};

pub(super) const NOTHING_CHECKED: Rule =
    Rule::new("nothing_checked", "Warns when a `text` holds no calculation that can be read safely.");

/// A calculation is quoted up to this many characters from its end, where the figure is.
const WRITTEN_CHARS: usize = 400;

#[derive(Serialize, JsonSchema)]
pub(super) struct Tally {
    calculations_checked: usize,
    /// Seen, but not safely readable.
    calculations_skipped: usize,
    /// In reading order. `line` and `column` start at 1, count characters and point at the claimed figure.
    mismatches: Vec<Located>,
}

#[derive(Serialize, JsonSchema)]
struct Located {
    line: usize,
    column: usize,
    written: String,
    claimed: Stated,
    computed: Stated,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Stated {
    Number(f64),
    Weekday(&'static str),
}

impl From<&Figure> for Stated {
    fn from(figure: &Figure) -> Self {
        match figure {
            Figure::Number(value) => Self::Number(value.reported().clamp(f64::MIN, f64::MAX)),
            Figure::Weekday(name) => Self::Weekday(name),
        }
    }
}

fn written<'a>(source: &'a str, mismatch: &Mismatch) -> &'a str {
    let text = &source[mismatch.written.clone()];
    &text[text.char_indices().rev().nth(WRITTEN_CHARS).map_or(0, |(at, _)| at)..]
}

/// The right value, dressed as the wrong one was: "$1,128" for "$1,182".
fn in_style_of(wrong: &str, claimed: &Exact, right: &Exact) -> String {
    let tokens = tokenize(wrong);
    let mut numbers = tokens.iter().filter(|token| token.is_number());
    let (Some(number), None) = (numbers.next(), numbers.next()) else { return right.shown_against(claimed) };
    let is_lone = number.decimal().is_some_and(|value| value.exact() == claimed.magnitude());
    let decimals = number.decimal().map_or(0, |value| value.decimals());
    let size = right.magnitude();
    if !is_lone || !(1e-4..1e15).contains(&size.float()) || decimals > 9 {
        return right.shown_against(claimed);
    }
    let places = (decimals..decimals.max(2))
        .find(|&places| size.round_to(places) == size)
        .unwrap_or(decimals.max(if size.float() < 0.1 { 6 } else { 2 }));
    let places = if places == 1 && wrong.starts_with(['$', '€', '£']) && wrong.ends_with(|c: char| c.is_ascii_digit())
    {
        2
    } else {
        places
    };
    let digits = format!("{:.*}", places as usize, size.rounded(places));
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let has_decimal_comma = decimals > 0 && number.raw.rfind(',') > number.raw.rfind('.');
    let is_grouped = number.raw.contains(',') && !has_decimal_comma;
    let mut text = String::new();
    for (index, digit) in whole.chars().enumerate() {
        text.extend((is_grouped && index > 0 && (whole.len() - index) % 3 == 0).then_some(','));
        text.push(digit);
    }
    if !fraction.is_empty() {
        text.extend([if has_decimal_comma { "," } else { "." }, fraction]);
    }
    let (before, after) = (&wrong[..number.span().start], &wrong[number.span().end..]);
    format!("{}{}{text}{after}", if *right < Exact::ZERO { "-" } else { "" }, before.replace(['-', '−', '–', '+'], ""))
}

fn finding(source: &str, mismatch: &Mismatch) -> Finding {
    let (wrong, calculation) = (excerpt(&source[mismatch.span.clone()]), written(source, mismatch).replace("**", ""));
    let (right, also) = match (&mismatch.claimed, &mismatch.computed) {
        (_, Figure::Weekday(name)) => ((*name).to_owned(), "or correct the date"),
        (Figure::Number(claimed), Figure::Number(right)) => {
            (in_style_of(&wrong, claimed, right), "and redo what was computed from it")
        }
        (Figure::Weekday(_), Figure::Number(right)) => (right.float().to_string(), "or correct the date"),
    };
    let finding = if mismatch.is_comparison {
        MISMATCH.block(
            format!("{} is false: the left side is {right}.", quote(&calculation)),
            "Turn the comparison round, and redo what rests on it.",
        )
    } else {
        MISMATCH.block(
            format!("In {}, {wrong} should be {right}.", quote(&calculation)),
            format!("Replace {wrong} with {right}, {also}."),
        )
    };
    finding.at(mismatch.span.clone()).escalating(Escalation::Never)
}

/// Recomputes a document, with a finding for each wrong figure.
pub(crate) fn audit(document: &Document<'_>, findings: &mut Findings) -> Audit {
    let audit = expr::audit(document);
    findings.extend(audit.mismatches.iter().map(|mismatch| finding(document.source, mismatch)));
    findings.omit(MISMATCH.name, audit.further);
    audit
}

pub(super) fn check_text(text: &str, findings: &mut Findings) -> Tally {
    let audit = audit(&Document::parse(text), findings);
    if audit.checked == 0 {
        findings.push(NOTHING_CHECKED.warn(
            "No calculation in the text could be checked.",
            "Write each as a formula with its result, outside code.",
        ));
    }
    let locate = |mismatch: &Mismatch| {
        let Position { line, column, .. } = Position::of(text, mismatch.span.start);
        Located {
            line,
            column,
            written: written(text, mismatch).to_owned(),
            claimed: (&mismatch.claimed).into(),
            computed: (&mismatch.computed).into(),
        }
    };
    Tally {
        calculations_checked: audit.checked,
        calculations_skipped: audit.skipped,
        mismatches: audit.mismatches.iter().map(locate).collect(),
    }
}

/// The reading of `formula` that is nearest to `claim`.
pub(super) fn evaluate(formula: &str, claim: &Exact) -> Result<Exact, Faults> {
    let refuse = |error: ExprError| {
        let place = match error {
            ExprError::Unexpected(index) => tokenize(formula).get(index).map(|token| {
                format!(": {} at character {}", quote(token.raw), formula[..token.span().start].chars().count() + 1)
            }),
            _ => None,
        };
        Faults::one(
            "/expression",
            format!(
                "`expression` {error}{}. Send one formula of numbers and operators, such as (12 + 5) * 3.",
                place.unwrap_or_default()
            ),
        )
    };
    let mut readings = expr::evaluate(formula).map_err(refuse)?;
    // A claim of 75 for 18/24 × 100% is in percent.
    if formula.trim_end_matches(['$', ' ', '\\', ')']).ends_with('%') {
        readings.extend(
            readings.last().map(|value| value * Exact::from(100)).filter(|percent| percent.rounds_to(claim, 1)),
        );
    }
    readings.into_iter().min_by_key(|value| value.distance(claim)).ok_or_else(|| refuse(ExprError::Unfinished))
}
