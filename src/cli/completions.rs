//! `ct-mcp completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome, print};

/// Print the script that completes ct-mcp's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ct-mcp completions bash > ~/.local/share/bash-completion/completions/ct-mcp\n  \
    ct-mcp completions fish > ~/.config/fish/completions/ct-mcp.fish")]
pub(super) struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // Written to memory first, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ct-mcp", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())?;
        Ok(0)
    }
}
