//! What is being scored: this library, or any MCP server on stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub enum Reply {
    Result(Value),
    Refused(Value),
    /// It hung, crashed or sent something unreadable.
    None,
    NotOffered,
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Value>,
    last_id: u64,
    timeout: Duration,
}

pub enum Server {
    Library,
    Child { command: Vec<String>, process: Process, name: String, tools: Vec<String> },
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Process {
    /// Starts it and makes the handshake, whose result is returned too.
    fn start(command: &[String], timeout: Duration) -> Result<(Self, Value), String> {
        let (program, arguments) = command.split_first().ok_or("--server is empty. Give a command.")?;
        let spawned = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut child = spawned.map_err(|error| format!("Cannot start {program}: {error}."))?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or("The server has no pipes.")?;
        // Both ends have threads, so that a server that stops reading or writing costs only the time-out.
        let ((input, lines), (replies, output)) = (channel::<String>(), channel());
        std::thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes())));
        std::thread::spawn(move || {
            let messages = BufReader::new(stdout)
                .split(b'\n')
                .map_while(Result::ok)
                .filter_map(|line| serde_json::from_slice(&line).ok());
            messages.into_iter().try_for_each(|message| replies.send(message))
        });
        let mut process = Self { child, input, output, last_id: 0, timeout };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "scorecard", "version": "1"}});
        let reply = process.request("initialize", hello).filter(|reply| reply["result"].is_object());
        let reply = reply.ok_or(format!("{program} did not answer the MCP handshake on standard output."))?;
        let _ = process.input.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        Ok((process, reply["result"].clone()))
    }

    fn request(&mut self, method: &str, params: Value) -> Option<Value> {
        self.last_id += 1;
        self.input
            .send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string())
            .ok()?;
        let deadline = Instant::now() + self.timeout;
        let mut messages =
            std::iter::from_fn(|| self.output.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok());
        messages.find(|message| message["id"] == self.last_id && message.get("method").is_none())
    }
}

fn of_body(body: Value) -> Reply {
    if body["status"] == "INVALID_INPUT" { Reply::Refused(body) } else { Reply::Result(body) }
}

/// Other servers refuse with a protocol error or with plain text, and some fence their JSON.
fn of_message(message: &Value) -> Reply {
    let refused = |message: &Value| Reply::Refused(json!({"errors": [{"message": message}]}));
    let (result, text) = (&message["result"], &message["result"]["content"][0]["text"]);
    let unfenced = text.as_str().unwrap_or_default().trim().trim_start_matches("```json").trim_end_matches('`');
    match serde_json::from_str::<Value>(unfenced) {
        _ if message["error"]["code"] == -32602 => refused(&message["error"]["message"]),
        Ok(body) if result["isError"] != true || body["status"].is_string() => of_body(body),
        _ if result["isError"] == true => refused(text),
        _ => Reply::None,
    }
}

impl Server {
    pub fn start(command: Option<&str>, timeout: Duration) -> Result<Self, String> {
        let Some(command) = command else { return Ok(Self::Library) };
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let command = shlex::split(&command).ok_or("--server has a quotation mark that is never closed.")?;
        let (mut process, hello) = Process::start(&command, timeout)?;
        let listed = process.request("tools/list", json!({})).ok_or("The server did not list its tools.")?;
        let tools = listed["result"]["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| Some(tool["name"].as_str()?.to_owned()))
            .collect();
        let name = ["name", "version"].map(|key| hello["serverInfo"][key].as_str().unwrap_or("unknown")).join(" ");
        Ok(Self::Child { command, process, name, tools })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Library => concat!("ct-mcp ", env!("CARGO_PKG_VERSION"), ", as a library"),
            Self::Child { name, .. } => name,
        }
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Reply, String> {
        let Self::Child { command, process, tools, .. } = self else {
            let report = ct_mcp::call(tool, arguments.clone());
            return Ok(report
                .map_or(Reply::NotOffered, |report| serde_json::from_str(report.json()).map_or(Reply::None, of_body)));
        };
        if !tools.iter().any(|name| name == tool) {
            return Ok(Reply::NotOffered);
        }
        match process.request("tools/call", json!({"name": tool, "arguments": arguments})) {
            Some(message) => Ok(of_message(&message)),
            None => {
                *process = Process::start(command, process.timeout)?.0;
                Ok(Reply::None)
            }
        }
    }
}
