//! `ct-mcp tools`

use super::{Outcome, print};
use crate::{checks, render};

/// List the tools
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ct-mcp tools\n  ct-mcp tools --json")]
pub(super) struct Tools {
    /// Print each tool's example and the schemas of its input and result
    #[arg(long)]
    json: bool,
    /// Print the full reference
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

impl Tools {
    pub fn run(self) -> Outcome {
        let tools: Vec<_> = checks::CORE.iter().collect();
        let render = match (self.json, self.markdown) {
            (true, _) => render::tool_list_json,
            (_, true) => render::reference,
            _ => render::tool_list,
        };
        print(&render(&tools))?;
        Ok(0)
    }
}
