//! `ct-mcp tools`

use super::{Outcome, print};
use crate::render;
use crate::toolsets::Toolsets;

/// List the tools
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ct-mcp tools\n  ct-mcp tools --toolsets all --json")]
pub(super) struct Tools {
    /// Print each tool's example and the schemas of its input and result
    #[arg(long)]
    json: bool,
    /// The toolsets to list, separated by commas
    #[arg(long, env = "CT_MCP_TOOLSETS", value_name = "LIST", default_value = "core")]
    toolsets: String,
    /// Print the full reference
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

impl Tools {
    pub fn run(self) -> Outcome {
        let tools: Vec<_> = Toolsets::parse(&self.toolsets)?.tools().collect();
        let render = match (self.json, self.markdown) {
            (true, _) => render::tool_list_json,
            (_, true) => render::reference,
            _ => render::tool_list,
        };
        print(&render(&tools))?;
        Ok(0)
    }
}
