//! Runs one tool call so that its caller always gets an answer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use crate::checks::{Call, Cancel};
use crate::finding::{Faults, Report, Verdict};
use crate::toolsets::{Entry, State};

pub(super) fn run(
    tool: Entry,
    arguments: Result<Value, Faults>,
    cancel: Cancel,
    state: &State,
) -> Result<Report, ErrorData> {
    if cancel.is_requested() {
        return Err(cancelled());
    }
    let call =
        || arguments.map_or_else(Report::refused, |arguments| tool.call(arguments, Call::cancellable(cancel), state));
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| failed(tool))
}

pub(super) fn cancelled() -> ErrorData {
    ErrorData::internal_error("The call was cancelled.", None)
}

pub(super) fn failed(tool: Entry) -> ErrorData {
    ErrorData::internal_error(
        format!("{} failed unexpectedly, so nothing was checked. This is a bug in ct-mcp.", tool.name),
        None,
    )
}

/// The same JSON twice, because some clients read only the text and others only the structure.
pub(super) fn result(report: &Report) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(report.json())]);
    result.structured_content = serde_json::from_str(report.json()).ok();
    result.is_error = (report.verdict() != Verdict::Pass).then_some(true);
    result
}

/// A whole reply that holds `result(report)`, written without parsing the report again.
pub(super) fn reply_line(id: &Value, report: &Report) -> serde_json::Result<Vec<u8>> {
    let mut line = Vec::with_capacity(report.json().len() * 5 / 2 + 128);
    line.extend(br#"{"jsonrpc":"2.0","id":"#);
    serde_json::to_writer(&mut line, id)?;
    line.extend(br#","result":{"content":[{"type":"text","text":"#);
    serde_json::to_writer(&mut line, report.json())?;
    line.extend(br#"}],"structuredContent":"#);
    line.extend(report.json().as_bytes());
    line.extend(if report.verdict() == Verdict::Pass { "}}" } else { r#","isError":true}}"# }.as_bytes());
    Ok(line)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::checks::{CORE, Check, Tool};
    use crate::finding::Rule;

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Broken {}

    impl Check for Broken {
        type Output = ();
        const NAME: &'static str = "broken";
        const ABOUT: &'static str = "";
        const EXAMPLE: &'static str = "{}";
        const RULES: &'static [Rule] = &[];

        fn run(&self, _: &mut Call) -> Result<(), Faults> {
            panic!("a bug in a check")
        }
    }

    #[test]
    fn a_panic_becomes_an_error_reply() {
        static BROKEN: Tool = Tool::of::<Broken>();
        let state = crate::server::scratch_state();
        let error = run(Entry::Check(&BROKEN), Ok(json!({})), Cancel::default(), &state).unwrap_err();
        assert_eq!(error.code, rmcp::model::ErrorCode::INTERNAL_ERROR);
    }

    #[test]
    fn the_direct_reply_equals_the_one_through_rmcp() {
        for tool in &CORE {
            let report = tool.call(tool.example());
            let direct: Value = serde_json::from_slice(&reply_line(&json!("a"), &report).unwrap()).unwrap();
            let mut routed = result(&report);
            routed.result_type = None;
            assert_eq!(direct, json!({"jsonrpc": "2.0", "id": "a", "result": routed}));
        }
    }
}
