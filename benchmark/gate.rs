//! What the gate costs: a typical envelope in process, and a recorded run as the store grows.
//!
//! Run it with `cargo bench --bench gate`.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ct_mcp::{Gate, Mode};
use rusqlite::Connection;
use serde_json::{Value, json};

/// Fewer in a debug build, whose figures only show that the benchmark works.
const RUNS: u32 = if cfg!(debug_assertions) { 50 } else { 2_000 };
const ROUNDS: usize = 5;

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

/// The median of the rounds, in microseconds for each of a round's runs.
fn per_run(mut round: impl FnMut() -> Duration) -> f64 {
    let mut times: Vec<Duration> = (0..ROUNDS).map(|_| round()).collect();
    times.sort();
    times[ROUNDS / 2].as_secs_f64() * 1e6 / f64::from(RUNS)
}

fn in_process(mode: Mode) -> f64 {
    let (gate, envelope) = (Gate::new().mode(mode), envelope());
    assert!(gate.decide(envelope.clone()).decision().releases());
    per_run(|| {
        let start = Instant::now();
        (0..RUNS).for_each(|_| drop(black_box(gate.decide(envelope.clone()))));
        start.elapsed()
    })
}

fn run_batch(input: &Path, store: Option<&Path>) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ct-mcp"));
    command.args(["gate", "--batch", "--model", "bench", "--input"]).arg(input);
    if let Some(store) = store {
        command.arg("--calibration-db").arg(store);
    }
    let start = Instant::now();
    let output = command.stdout(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    start.elapsed()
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

/// Takes away what a round recorded, so that each starts at the same size.
fn trim(store: &Path, size: u32) {
    let sql = format!("PRAGMA foreign_keys = ON; DELETE FROM orchestrator_runs WHERE id > {size}");
    Connection::open(store).unwrap().execute_batch(&sql).unwrap();
}

fn main() {
    let show = |what: &str, micros: f64| println!("{what:<40}{micros:>10.0} µs a run");
    show("library, routed", in_process(Mode::Routed));
    show("library, strict", in_process(Mode::Strict));

    let folder = tempfile::tempdir().unwrap();
    let (one, batch) = (folder.path().join("one.jsonl"), folder.path().join("batch.jsonl"));
    let line = format!("{}\n", envelope());
    std::fs::write(&one, &line).unwrap();
    std::fs::write(&batch, line.repeat(RUNS as usize)).unwrap();
    show("batch, strict, no store", per_run(|| run_batch(&batch, None)));
    for size in [1_000, 100_000] {
        let store = folder.path().join(format!("{size}.db"));
        run_batch(&one, Some(&store));
        fill(&store, size);
        let micros = per_run(|| {
            trim(&store, size);
            run_batch(&batch, Some(&store))
        });
        show(&format!("batch, strict, {size} stored runs"), micros);
    }
}
