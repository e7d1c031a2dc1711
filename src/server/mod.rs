//! The MCP server: one handler behind stdio and streamable HTTP.

mod framing;
mod handler;
pub(crate) mod http;
mod inbound;
mod resources;
mod skim;
pub(crate) mod stdio;

pub(crate) use handler::Handler;

/// One thread does all input and output. Checks run beside it, so a long one holds nothing up.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
