//! The MCP server: one handler behind stdio and streamable HTTP.

mod call;
mod framing;
#[cfg(fuzzing)]
pub(crate) mod fuzz;
mod handler;
mod host;
pub(crate) mod http;
mod inbound;
mod resources;
mod skim;
pub(crate) mod stdio;
mod turn;

pub(crate) use handler::Handler;
pub(crate) use host::{System, scratch_state};

/// Large calls that run at once. More would only multiply their memory.
const CHECK_THREADS: usize = 8;

/// One thread does all input and output. Checks run beside it, so a long one holds nothing up.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().max_blocking_threads(CHECK_THREADS).enable_all().build()
}

/// Completes on SIGTERM or Ctrl-C. It listens from the moment it is made.
#[cfg(unix)]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()> + Send> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
