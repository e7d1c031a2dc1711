//! `ct-mcp completions`

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome, print};
use crate::toolsets::Toolsets;

/// Print the script that completes ct-mcp's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  eval \"$(ct-mcp completions bash)\"\n  ct-mcp completions fish | source")]
pub(super) struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Offers names for the arguments that are parsed as free text, to give better errors than clap's.
fn with_names(command: Command) -> Command {
    let named = |argument: Arg| match argument.get_id().as_str() {
        "tool" => argument.value_parser(Toolsets::all().tools().map(|tool| tool.name).collect::<Vec<_>>()),
        "toolsets" => argument.value_parser(Toolsets::names().collect::<Vec<_>>()),
        _ => argument,
    };
    command.mut_args(named).mut_subcommands(with_names)
}

impl Completions {
    pub fn run(self) -> Outcome {
        // Written to memory first, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut with_names(Cli::command()), "ct-mcp", &mut script);
        // For bash it spells the hyphen in our name two ways, so that no subcommand would match its own case.
        print(String::from_utf8_lossy(&script).replace("ct__subcmd__mcp", "ct__mcp").trim_end())?;
        Ok(0)
    }
}
