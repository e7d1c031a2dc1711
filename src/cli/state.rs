//! The flags that set up the state of the opt-in toolsets.

use std::time::Duration;

use crate::server::System;
use crate::toolsets::{Settings, State};

#[derive(clap::Args)]
#[command(next_help_heading = "Toolset state")]
pub(super) struct StateOptions {
    /// Seconds before an unused scratchpad session or step budget is forgotten [default: 1800]
    #[arg(long, env = "CT_MCP_SESSION_TTL", value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    session_ttl: Option<u64>,
}

/// Traffic is counted by the family of the model that `LLM_MODEL` names.
fn chars_per_token() -> Option<f64> {
    let model = std::env::var("LLM_MODEL").ok()?.to_lowercase();
    let families = [("claude", 3.5), ("llama", 4.2), ("mistral", 4.2)];
    families.into_iter().find(|(family, _)| model.contains(family)).map(|(_, chars)| chars)
}

impl StateOptions {
    pub fn open(&self, is_shared: bool) -> State {
        let usual = Settings::default();
        let idle = self.session_ttl.map_or(usual.idle, Duration::from_secs);
        let chars_per_token = chars_per_token().unwrap_or(usual.chars_per_token);
        State::new(System::new(), Settings { is_shared, idle, chars_per_token })
    }
}
