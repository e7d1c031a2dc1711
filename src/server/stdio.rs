//! MCP over standard input and output, one JSON message a line.
//!
//! A plain thread reads and replies are written directly, which is as quick on a socket as on a pipe and
//! works on every platform.

use std::io::{self, BufReader, Write};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, GetExtensions, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde::Deserialize;
use tokio::sync::mpsc;

use super::Handler;
use super::framing::Frame;
use super::inbound::{Arguments, Message, Unreadable};

const READ_BUFFER_BYTES: usize = 64 << 10;

fn write_line(mut line: String) -> io::Result<()> {
    line.push('\n');
    let mut output = io::stdout().lock();
    output.write_all(line.as_bytes())?;
    output.flush()
}

fn for_rmcp(message: Message) -> Result<ClientJsonRpcMessage, Unreadable> {
    let is_reply = message.envelope.get("result").or(message.envelope.get("error")).is_some();
    let id = message.envelope.get("id").filter(|id| !id.is_null() && !is_reply);
    match ClientJsonRpcMessage::deserialize(&message.envelope) {
        Ok(ClientJsonRpcMessage::Request(mut request)) => {
            request.request.extensions_mut().insert(Arguments::new(message.arguments));
            Ok(ClientJsonRpcMessage::Request(request))
        }
        Ok(other) if id.is_none() => Ok(other),
        _ => Err(Unreadable::new(
            id.cloned(),
            ErrorCode::INVALID_REQUEST,
            "A request needs \"jsonrpc\": \"2.0\", an id that is a string or whole number, a method, and params that are an object.",
        )),
    }
}

fn read_messages(messages: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, io::stdin().lock());
    while let Some(frame) = Frame::line(&mut input)? {
        match frame.read().and_then(for_rmcp) {
            Ok(message) => messages.blocking_send(message).map_err(|_| io::ErrorKind::BrokenPipe)?,
            Err(unreadable) => unreadable.ids.iter().try_for_each(|id| write_line(unreadable.reply(id)))?,
        }
    }
    Ok(())
}

struct Lines(mpsc::Receiver<ClientJsonRpcMessage>);

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(serde_json::to_string(&message).map_err(io::Error::from).and_then(write_line))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Serves until input ends.
pub(crate) fn serve(handler: Handler) -> io::Result<()> {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::Builder::new().spawn(move || read_messages(&sender))?;
    tracing::info!("ct-mcp {} is serving on stdio", env!("CARGO_PKG_VERSION"));
    super::runtime()?.block_on(async {
        match handler.serve(Lines(receiver)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    })
}
