//! A scripted chat endpoint on a free loopback port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

pub enum Act {
    Say(String),
    /// A status, further header lines, and a body.
    Raw(u16, &'static str, String),
    /// Holds the connection until the client gives up.
    Hang,
}

pub fn say(text: impl ToString) -> Act {
    Act::Say(text.to_string())
}

#[derive(Clone)]
pub struct Seen {
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

impl Seen {
    /// The last message.
    pub fn ask(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }

    /// Whether any message has `part`.
    pub fn has(&self, part: &str) -> bool {
        self.body["messages"].to_string().contains(part)
    }
}

pub struct Endpoint {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

fn read(stream: &TcpStream) -> Seen {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let length =
        head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()).unwrap();
    let mut body = vec![0; length];
    reader.read_exact(&mut body).unwrap();
    Seen { head, body: serde_json::from_slice(&body).unwrap(), at: Instant::now() }
}

impl Endpoint {
    /// `script` is also told how often the same request came before.
    pub fn start(script: impl Fn(&Seen, usize) -> Act + Send + 'static) -> Self {
        let (listener, seen) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::<Seen>::new())));
        let endpoint = Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), seen: seen.clone() };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                let repeats = seen.lock().unwrap().iter().filter(|earlier| earlier.body == request.body).count();
                seen.lock().unwrap().push(request.clone());
                let (status, headers, body) = match script(&request, repeats) {
                    Act::Say(text) => {
                        let usage = json!({"completion_tokens": text.split_whitespace().count()});
                        (200, "", json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage}).to_string())
                    }
                    Act::Raw(status, headers, body) => (status, headers, body),
                    Act::Hang => {
                        let _ = stream.read(&mut [0]);
                        continue;
                    }
                };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n{body}",
                    body.len()
                );
            }
        });
        endpoint
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}
