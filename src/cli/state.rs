//! The flags that set up the state of the opt-in toolsets.

use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::server::System;
use crate::store::limits::LimitLog;
use crate::toolsets::{Settings, State};

#[derive(clap::Args)]
#[command(next_help_heading = "Toolset state")]
pub(super) struct StateOptions {
    /// Seconds before an unused scratchpad session or step budget is forgotten [default: 1800]
    #[arg(long, env = "CT_MCP_SESSION_TTL", value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    session_ttl: Option<u64>,
    /// The folder for the discipline toolset's log, or :memory: for no file [default: ct-mcp in your data folder]
    #[arg(long, env = "CT_MCP_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<std::ffi::OsString>,
}

/// Traffic is counted by the family of the model that `LLM_MODEL` names.
fn chars_per_token() -> Option<f64> {
    let model = std::env::var("LLM_MODEL").ok()?.to_lowercase();
    let families = [("claude", 3.5), ("llama", 4.2), ("mistral", 4.2)];
    families.into_iter().find(|(family, _)| model.contains(family)).map(|(_, chars)| chars)
}

/// No shell has expanded a `~` in a client's configuration file.
fn expanded(folder: &Path) -> Option<PathBuf> {
    folder.strip_prefix("~").map_or(Some(folder.to_owned()), |rest| Some(etcetera::home_dir().ok()?.join(rest)))
}

impl StateOptions {
    fn log(&self) -> LimitLog {
        match self.data_dir.as_ref().filter(|folder| !folder.is_empty()) {
            Some(folder) if folder == ":memory:" => LimitLog::in_memory(),
            Some(folder) => LimitLog::in_folder(expanded(Path::new(folder))),
            None => {
                LimitLog::in_folder(etcetera::choose_base_strategy().ok().map(|user| user.data_dir().join("ct-mcp")))
            }
        }
    }

    pub fn open(&self, is_shared: bool) -> State {
        let usual = Settings::default();
        let idle = self.session_ttl.map_or(usual.idle, Duration::from_secs);
        let chars_per_token = chars_per_token().unwrap_or(usual.chars_per_token);
        State::new(System::new(), self.log(), Settings { is_shared, idle, chars_per_token })
    }
}
