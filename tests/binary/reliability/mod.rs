//! The server keeps answering under bad input, load and shutdown. Every request goes to a server that the test
//! started, and no test measures time.

mod http;
mod stdio;

use serde_json::{Value, json};

use crate::common::{TOOLS, message};

/// Stands for a user's text, and for the token.
const SECRET: &str = "swordfish";

fn tool_call(id: u64, tool: &str, arguments: Value) -> String {
    message(id, "tools/call", json!({"name": tool, "arguments": arguments})).to_string()
}

fn short_call(id: u64) -> String {
    tool_call(id, "verify_arithmetic", json!({"claim_type": "sum", "values": [1, 2], "claimed_result": 3}))
}

/// The longest search there is, for tests that never wait for its end.
fn longest_call(id: u64) -> String {
    tool_call(id, "detect_concurrency_patterns", crate::limits::tangled_actors())
}

/// A search that takes hundreds of times as long as a short call.
fn long_call(id: u64) -> String {
    let op = |actor: usize, at: usize| {
        let (op, resource) = (["read", "write"][at % 2], (actor + at) % 4);
        json!({"op": op, "resource": format!("r{resource}")})
    };
    let actor = |actor| json!({"name": format!("a{actor}"), "ops": Vec::from_iter((0..12).map(|at| op(actor, at)))});
    let actors = Vec::from_iter((0..4).map(actor));
    tool_call(id, "detect_concurrency_patterns", json!({"actors": actors, "isolation": "read_committed"}))
}

/// Requests that a strict parser drops, each with the id 99 last, as the TypeScript client writes it.
fn awkward_requests() -> Vec<String> {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let oversize = format!("\"{}\"", "x".repeat(8 << 20));
    let mut requests = Vec::new();
    for value in [r#""\ud83d""#, "1e999", "NaN", "{oops}", &deep, &oversize] {
        for (method, params) in [
            ("tools/call", format!(r#"{{"name":"detect_drift","arguments":{{"id":1,"sequence":{value}}}}}"#)),
            ("tools/call", format!(r#"{{"name":{value}}}"#)),
            ("ping", format!(r#"{{"_meta":{{"note":{value}}}}}"#)),
        ] {
            requests.push(format!(r#"{{"method":"{method}","params":{params},"jsonrpc":"2.0","id":99}}"#));
        }
    }
    requests
}

/// The secret in every part of a message, sound or not.
fn messages_with_secret() -> Vec<String> {
    let mut messages = vec![
        SECRET.to_owned(),
        format!(r#"{{"id":1,"{SECRET}"}}"#),
        message(2, SECRET, json!({SECRET: SECRET})).to_string(),
        message(3, "resources/read", json!({"uri": SECRET})).to_string(),
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": SECRET, "reason": SECRET}})
            .to_string(),
        tool_call(4, SECRET, json!({})),
        tool_call(5, "score_response_quality", json!({"response_text": format!("The password is {SECRET}.")})),
    ];
    let names = TOOLS.iter().map(|tool| tool["name"].as_str().unwrap());
    messages.extend(names.zip(6..).map(|(name, id)| tool_call(id, name, json!({SECRET: SECRET}))));
    messages.push(json!({"jsonrpc": "2.0", "id": SECRET, "result": {SECRET: SECRET}}).to_string());
    messages
}
