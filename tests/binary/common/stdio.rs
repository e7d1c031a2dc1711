use std::io::Write;
use std::sync::mpsc::Receiver;

use serde_json::{Value, json};

use super::process::{PATIENCE, Process, lines};
use super::{LEGACY, Reply, initialize_params, message};

/// An MCP client of one server process, over stdio.
pub struct Client {
    pub process: Process,
    pub stdout: Receiver<String>,
    last_id: u64,
}

impl Client {
    /// A server that has been sent nothing yet.
    pub fn spawn(args: &[&str], env: &[(&str, &str)]) -> Self {
        let mut process = Process::spawn(args, env);
        drop(lines(process.0.stderr.take().unwrap()));
        Self { stdout: lines(process.0.stdout.take().unwrap()), process, last_id: 0 }
    }

    /// A server past its handshake.
    pub fn start(args: &[&str], env: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(args, env);
        client.initialize(LEGACY);
        client
    }

    pub fn initialize(&mut self, version: &str) -> Value {
        let reply = self.request("initialize", initialize_params(version));
        self.send_line(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        reply["result"].clone()
    }

    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        let input = self.process.0.stdin.as_mut().expect("input is closed");
        input.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next line of output, which must be a JSON-RPC message.
    pub fn receive(&mut self) -> Value {
        let line = self.stdout.recv_timeout(PATIENCE).expect("no reply");
        let reply: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        assert_eq!(reply["jsonrpc"], "2.0", "{line}");
        reply
    }

    /// The whole JSON-RPC reply.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send_line(message(self.last_id, method, params).to_string());
        let reply = self.receive();
        assert_eq!(reply["id"], self.last_id, "{reply}");
        reply
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        Reply::of(&self.request("tools/call", json!({"name": tool, "arguments": arguments})))
    }

    /// Ends the input and returns the exit status. Replies already written can still be received.
    pub fn close(&mut self) -> i32 {
        drop(self.process.0.stdin.take());
        self.process.exit_code()
    }
}

/// One call to a fresh server.
pub fn call(tool: &str, arguments: Value) -> Reply {
    Client::start(&[], &[]).call(tool, arguments)
}
