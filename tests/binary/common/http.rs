use std::sync::mpsc::Receiver;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use super::process::{PATIENCE, Process, lines};

/// A server on a free loopback port.
pub struct HttpServer {
    /// As the start-up line gives it.
    pub url: String,
    pub process: Process,
    /// What it logs after that line.
    pub log: Receiver<String>,
}

#[derive(Debug)]
pub struct HttpReply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl HttpReply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

impl HttpServer {
    pub fn start(args: &[&str], env: &[(&str, &str)]) -> Self {
        Self::spawn(&[&["--transport", "http", "--port", "0"], args].concat(), env)
    }

    /// For settings that choose the transport and port themselves.
    pub fn spawn(args: &[&str], env: &[(&str, &str)]) -> Self {
        let mut process = Process::spawn(args, env);
        let log = lines(process.0.stderr.take().unwrap());
        let line = log.recv_timeout(PATIENCE).expect("no start-up line");
        let url = line.rsplit(' ').next().unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"), "{line}");
        Self { url, process, log }
    }

    pub fn port(&self) -> &str {
        self.url.split([':', '/']).nth(4).unwrap()
    }

    /// Posts to the MCP endpoint.
    pub fn post(&self, headers: &[(&str, &str)], body: impl ToString) -> HttpReply {
        let path = format!("/{}", self.url.splitn(4, '/').last().unwrap());
        self.send("POST", &path, headers, &body.to_string())
    }

    /// Sends an MCP client's usual headers, unless `headers` replaces them.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> HttpReply {
        let usual = [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
        let kept = usual.iter().filter(|(name, _)| !headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        let request = Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port()));
        let request = kept.chain(headers).fold(request, |request, (name, value)| request.header(*name, *value));
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let response =
            if body.is_empty() { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
        let (parts, mut body) = response.unwrap().into_parts();
        HttpReply { status: parts.status.as_u16(), headers: parts.headers, body: body.read_to_string().unwrap() }
    }
}
