//! A call over stdio, beside the cost of the pipe itself and of a TypeScript server that does almost no work.

use std::process::Command;

use serde_json::json;

use crate::peer::{self, Peer};
use crate::timer::{Samples, heading, row, shown};

/// The program that npm's `@modelcontextprotocol/server-sequential-thinking` puts on the PATH.
const THINKING: &str = "mcp-server-sequential-thinking";
const STARTS: usize = 7;
const PASSES: usize = 200;

struct Entrant {
    name: &'static str,
    peer: Peer,
    lines: Vec<String>,
    starts: Samples,
    calls: Samples,
}

impl Entrant {
    fn new(name: &'static str, command: &mut Command, lines: Vec<String>) -> Option<Self> {
        let mut starts = Samples::default();
        let mut peer = (0..STARTS).filter_map(|_| starts.time(|| Peer::start(command)).ok()).last()?;
        for line in &lines {
            let reply = peer.exchange(line);
            assert!(reply == *line || reply.contains("structuredContent"), "{name}: {reply}");
        }
        Some(Self { name, peer, lines, starts, calls: Samples::default() })
    }
}

pub fn run() {
    let calls: Vec<String> = peer::examples("core").iter().map(|(tool, input)| peer::tool_call(tool, input)).collect();
    let thought = json!({"thought": "Check the total first.", "thoughtNumber": 1, "totalThoughts": 1, "nextThoughtNeeded": false});
    let thoughts = vec![peer::tool_call("sequentialthinking", &thought); calls.len()];
    let mut entrants = vec![
        Entrant::new("Echo floor (`cat`)", &mut Command::new("cat"), calls.clone()).expect("cat is not on the PATH"),
        Entrant::new("ct-mcp", &mut peer::ct_mcp(&["--stdio", "--toolsets", "core"]), calls).unwrap(),
    ];
    match Entrant::new("sequential-thinking", Command::new(THINKING).env("DISABLE_THOUGHT_LOGGING", "true"), thoughts) {
        Some(entrant) => entrants.push(entrant),
        None => println!("{THINKING} is not on the PATH, so it is left out.\n"),
    }
    // They take turns, so that ratios hold on a noisy machine.
    for _ in 0..PASSES {
        for Entrant { peer, lines, calls, .. } in &mut entrants {
            lines.iter().for_each(|line| drop(calls.time(|| peer.exchange(line))));
        }
    }
    heading(&["Server", "Median", "99th percentile", "Times the floor", "Start-up", "Peak memory"]);
    let floor = entrants[0].calls.median();
    for Entrant { name, peer, starts, calls, .. } in &entrants {
        let ratio = format!("{:.1}", calls.median().div_duration_f64(floor));
        let memory = peer.peak_memory_kb().map_or("unknown".into(), |kb| format!("{:.1} MB", kb / 1024.0));
        row(name, &[shown(calls.median()), shown(calls.percentile(99)), ratio, shown(starts.median()), memory]);
    }
}
