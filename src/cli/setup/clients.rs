//! Where each client keeps its user's settings, and in what form.

use std::path::PathBuf;

use etcetera::{BaseStrategy, HomeDirError};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::Display)]
pub(super) enum Client {
    #[strum(to_string = "Claude Desktop")]
    ClaudeDesktop,
    Cursor,
    #[strum(to_string = "Claude Code")]
    ClaudeCode,
    #[strum(to_string = "VS Code")]
    #[value(alias = "vs-code")]
    Vscode,
}

/// Application Support on macOS, %APPDATA% on Windows, and the XDG configuration folder elsewhere.
fn application_folder() -> Result<PathBuf, HomeDirError> {
    let native = etcetera::base_strategy::choose_native_strategy()?;
    Ok(if cfg!(target_os = "macos") { native.data_dir() } else { native.config_dir() })
}

/// Claude Code keeps both of its files here, when it is set.
fn claude_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub(super) fn hooks_file() -> Result<PathBuf, HomeDirError> {
    Ok(claude_folder().map_or_else(|| etcetera::home_dir().map(|home| home.join(".claude")), Ok)?.join("settings.json"))
}

impl Client {
    pub fn servers_file(self) -> Result<PathBuf, HomeDirError> {
        Ok(match self {
            Self::ClaudeDesktop => application_folder()?.join("Claude").join("claude_desktop_config.json"),
            Self::Cursor => etcetera::home_dir()?.join(".cursor").join("mcp.json"),
            Self::ClaudeCode => claude_folder().map_or_else(etcetera::home_dir, Ok)?.join(".claude.json"),
            Self::Vscode => application_folder()?.join("Code").join("User").join("mcp.json"),
        })
    }

    pub fn servers_key(self) -> &'static str {
        if self == Self::Vscode { "servers" } else { "mcpServers" }
    }

    /// Whether an entry says `"type": "stdio"`.
    pub fn names_transport(self) -> bool {
        self != Self::ClaudeDesktop
    }

    /// Whether its file may have comments and trailing commas.
    pub fn reads_comments(self) -> bool {
        self == Self::Vscode
    }
}
