//! `ct-mcp hook`

use serde_json::json;

use super::check::Rules;
use super::files::Source;
use super::{Outcome, complain, print};
use crate::input::json;
use crate::input::limits::TEXT_BYTES;
use crate::render::printable_json;

/// Check Claude Code's last answer, as its Stop hook
#[derive(clap::Args)]
#[command(
    after_help = "Reads the hook event on standard input. On a blocking finding it asks for one revision; otherwise it prints \
    nothing. It always exits 0, so that it cannot trap the agent.\n\n\
    Example:\n  echo '{\"last_assistant_message\": \"12 × 12 = 142\"}' | ct-mcp hook"
)]
pub(super) struct Hook {
    #[command(flatten)]
    rules: Rules,
}

impl Hook {
    /// Why the agent must go on, if it must.
    fn reason(&self) -> Result<Option<String>, Box<dyn std::error::Error>> {
        let event = json::parse(Source::implied()?.text()?.as_bytes())?;
        if event["stop_hook_active"] == true || event["stop_hook_active"] == "true" {
            return Ok(None);
        }
        let Some(answer) = event["last_assistant_message"].as_str() else { return Ok(None) };
        if answer.len() > TEXT_BYTES {
            return Err(format!("The answer is over the limit of {TEXT_BYTES} bytes.").into());
        }
        let (findings, _) = self.rules.review(answer, None);
        let blocking =
            findings.iter().filter(|finding| finding.blocks()).map(|finding| format!("\n- {}", finding.sentence()));
        let repairs: String = blocking.collect();
        Ok((!repairs.is_empty()).then(|| {
            format!("ct-mcp checked your answer. Repair these and give it again; if one is intended, say so:{repairs}")
        }))
    }

    pub fn run(self) -> Outcome {
        match std::panic::catch_unwind(|| self.reason().map_err(|error| error.to_string())) {
            // Status 2 would block the stop, so even a failure to print ends in 0.
            Ok(Ok(Some(reason))) => {
                drop(print(&printable_json(&json!({ "decision": "block", "reason": reason }).to_string())))
            }
            Ok(Err(error)) => complain(&format!("The answer was not checked. {error}")),
            Ok(Ok(None)) | Err(_) => {}
        }
        Ok(0)
    }
}
