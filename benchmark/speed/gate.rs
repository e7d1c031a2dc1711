//! What the gate costs: a typical envelope in process, and a recorded run as the store grows.

use std::path::Path;
use std::process::Stdio;

use ct_mcp::{Gate, Mode};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::peer;
use crate::timer::{Samples, heading, row, shown};

/// Envelopes in a batch. Fewer in a debug build, whose figures only show that the benchmark works.
const RUNS: u32 = if cfg!(debug_assertions) { 50 } else { 2_000 };

fn envelope() -> Value {
    json!({
        "schema_version": "orchestrator_v0",
        "answer_text": "We measured p99 latency at 180 ms over 3 days, down from 240 ms, because the cache hit rate \
            rose to 92%. That is a 25% drop. Therefore we migrate the other 4 services: warm the cache, move 10% of \
            the traffic, then move the rest. I am 70% confident that we finish within 2 weeks.",
        "contracts": {
            "confidence": {"assumptions": [
                {"description": "The hit rate holds", "confidence": 0.9, "falsification_condition": "It is below 85% for 1 hour"},
                {"description": "Traffic is steady", "confidence": 0.8, "falsification_condition": "It exceeds 900 requests a second"}
            ]},
            "reasoning_chain": {
                "nodes": [
                    {"id": "e", "label": "p99 latency fell to 180 ms", "type": "evidence"},
                    {"id": "c", "label": "The cache cuts latency", "type": "claim"},
                    {"id": "z", "label": "Migrate the other services", "type": "conclusion"}
                ],
                "edges": [{"from": "e", "to": "c", "relation": "supports"}, {"from": "c", "to": "z", "relation": "implies"}]
            },
            "plan": {"steps": [
                {"id": "warm", "description": "Warm the cache", "dependencies": []},
                {"id": "some", "description": "Move 10% of the traffic", "dependencies": ["warm"]},
                {"id": "rest", "description": "Move the rest", "dependencies": ["some"]}
            ]},
            "quality": {}
        },
        "mode": "strict",
        "review_context": {"iteration_number": 1, "prior_failures": []}
    })
}

fn in_process(mode: Mode) -> Samples {
    let gate = Gate::new().mode(mode);
    // A refusal would be quick, and prove nothing.
    Samples::of(envelope, |envelope| assert!(gate.decide(envelope).decision().releases()))
}

fn run_batch(input: &Path, store: Option<&Path>) {
    let mut command = peer::ct_mcp(&["gate", "--batch", "--model", "bench", "--input"]);
    command.arg(input);
    if let Some(store) = store {
        command.arg("--calibration-db").arg(store);
    }
    let output = command.stdout(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Copies the store's one run until there are `size`, over the last 20 days so that none is pruned.
fn fill(store: &Path, size: u32) {
    let connection = Connection::open(store).unwrap();
    let columns = "SELECT group_concat(name) FROM pragma_table_info('orchestrator_runs') WHERE cid > 1";
    let columns: String = connection.query_row(columns, [], |row| row.get(0)).unwrap();
    let sql = format!(
        "WITH RECURSIVE copy(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copy WHERE n < {size})
         INSERT INTO orchestrator_runs
         SELECT n, strftime('%Y-%m-%dT%H:%M:%fZ', julianday('now') - 20.0 * ({size} - n) / {size}), {columns}
         FROM copy, orchestrator_runs WHERE id = 1;
         INSERT INTO orchestrator_metrics SELECT id, scope, tool_name, metric_name, metric_value
         FROM orchestrator_runs CROSS JOIN orchestrator_metrics WHERE id > 1 AND run_id = 1;"
    );
    connection.execute_batch(&sql).unwrap();
}

/// Takes away what a batch recorded, so that each starts at the same size.
fn trim(store: &Path, size: u32) {
    let sql = format!("PRAGMA foreign_keys = ON; DELETE FROM orchestrator_runs WHERE id > {size}");
    Connection::open(store).unwrap().execute_batch(&sql).unwrap();
}

pub fn run() {
    heading(&["Gate", "Stored runs", "Median for an envelope"]);
    for (name, mode) in [("Library, `routed`", Mode::Routed), ("Library, `strict`", Mode::Strict)] {
        row(name, &["No store".into(), shown(in_process(mode).median())]);
    }

    let folder = tempfile::tempdir().unwrap();
    let (one, batch) = (folder.path().join("one.jsonl"), folder.path().join("batch.jsonl"));
    let line = format!("{}\n", envelope());
    std::fs::write(&one, &line).unwrap();
    std::fs::write(&batch, line.repeat(RUNS as usize)).unwrap();
    let show =
        |stored: &str, batches: Samples| row("Batch, `strict`", &[stored.into(), shown(batches.median() / RUNS)]);
    show("No store", Samples::of(|| (), |()| run_batch(&batch, None)));
    for (name, size) in [("1,000", 1_000), ("100,000", 100_000)] {
        let store = folder.path().join(format!("{size}.db"));
        run_batch(&one, Some(&store));
        fill(&store, size);
        show(name, Samples::of(|| trim(&store, size), |()| run_batch(&batch, Some(&store))));
    }
}
