//! Many envelopes in one run. A bad line costs only itself.

use std::io::{BufRead, BufReader, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::{Gate, status};
use crate::cli::files::{unmarked_utf16, windows_1252};
use crate::cli::{BAD_INPUT, Outcome, complain, json, print};
use crate::finding::to_json;
use crate::input::json::JsonError;
use crate::input::limits::MESSAGE_BYTES;
use crate::render::printable_json;

/// The next line, of which no more is kept than shows that it is too long.
fn next_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.by_ref().take(MESSAGE_BYTES as u64 + 2).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_none() {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}

/// A byte that cannot be read is never replaced, since it may be the sign in a wrong sum.
fn envelope(line: &[u8]) -> Result<Value, String> {
    let parse = |text: &str| json::parse(text, "Put each envelope on a line of its own.");
    match str::from_utf8(line) {
        _ if line.len() > MESSAGE_BYTES => Err(JsonError::TooLarge.to_string()),
        Ok(text) => parse(text),
        Err(_) => parse(&windows_1252(line).ok_or("The line is not valid UTF-8. Save the file again as UTF-8.")?),
    }
}

/// It draws only when standard error is a terminal.
fn progress(bytes: Option<u64>) -> ProgressBar {
    let template = if bytes.is_some() { "{wide_bar} {percent}% {msg}" } else { "{spinner} {msg}" };
    let bar = bytes.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn run(gate: &Gate) -> Outcome {
    let source = gate.input.open()?;
    let mut runner = gate.runner()?;
    let mut out = gate.create_out()?;
    let bar = progress(gate.input.size());
    let cannot_read = |error: std::io::Error| format!("Cannot read {}: {error}.", gate.input.name());
    let mut source = BufReader::new(bar.wrap_read(source));
    let wide = unmarked_utf16(source.fill_buf().map_err(cannot_read)?);
    let mut input = BufReader::new(
        DecodeReaderBytesBuilder::new().encoding(wide).bom_override(true).utf8_passthru(true).build(source),
    );
    let (mut number, mut worst, mut has_bad_line) = (0, None, false);
    while let Some(line) = next_line(&mut input).map_err(cannot_read)? {
        number += 1;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let text = printable_json(&match envelope(&line) {
            Ok(envelope) => {
                let outcome = runner.decide(envelope)?;
                worst = worst.max(Some(status(outcome.policy_decision)));
                to_json(&outcome)
            }
            Err(error) => {
                has_bad_line = true;
                let opens_indented_json = number == 1 && matches!(line.trim_ascii(), b"[" | b"{");
                let hint = if opens_indented_json { " A batch has one whole envelope on each line." } else { "" };
                bar.suspend(|| complain(&format!("{}, line {number}: {error}{hint}", gate.input.name())));
                json!({ "line": number, "error": error }).to_string()
            }
        });
        if std::io::IsTerminal::is_terminal(&std::io::stdout()) { bar.suspend(|| print(&text)) } else { print(&text) }?;
        out.as_mut()
            .map_or(Ok(()), |file| file.write_all((text + "\n").as_bytes()))
            .map_err(|error| gate.cannot_write(&error))?;
        bar.set_message(format!("line {number}"));
    }
    bar.finish_and_clear();
    if has_bad_line {
        Ok(BAD_INPUT)
    } else {
        worst.ok_or_else(|| format!("{} holds no envelope.", gate.input.name()).into())
    }
}
