//! Ways to reach the real binary, and to read what it answers.

pub mod case;
mod http;
mod process;
mod reply;
mod stdio;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value, json};

pub use http::{HttpReply, HttpServer};
pub use process::{Output, PATIENCE, cli, cli_with_env};
pub use reply::Reply;
pub use stdio::{Client, call};

/// The last protocol version with a handshake.
pub const LEGACY: &str = "2025-11-25";
/// The first without one.
pub const MODERN: &str = "2026-07-28";

/// The entries of `ct-mcp tools --json`.
pub fn tools(toolsets: &str) -> Vec<Value> {
    serde_json::from_str(&cli(&["tools", "--toolsets", toolsets, "--json"], "").stdout).unwrap()
}

/// The tools that are on by default.
pub static TOOLS: LazyLock<Vec<Value>> = LazyLock::new(|| tools("core"));

pub fn example(tool: &str) -> Value {
    TOOLS.iter().find(|entry| entry["name"] == tool).unwrap()["example"].clone()
}

/// `object` with one more field.
pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn message(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

pub fn initialize_params(version: &str) -> Value {
    json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}})
}

/// `params` with what stands in for the handshake from [`MODERN`] on.
pub fn modern(params: Value) -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    with(params, "_meta", meta)
}

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file with this extension under `folder`, at any depth, sorted.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}
