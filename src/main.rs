//! The `ct-mcp` command.

fn main() -> std::process::ExitCode {
    ct_mcp::run_command()
}
