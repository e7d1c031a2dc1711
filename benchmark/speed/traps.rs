//! The time to check an answer for traps, over the questions in fixtures/traps.

use std::path::Path;

use ct_mcp::Verdict;
use serde_json::{Value, json};

use crate::timer::{Samples, heading, row, shown};

const ROUNDS: usize = 50;

fn cases() -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/traps");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|own| own == "jsonl"));
    let text = files.map(|file| std::fs::read_to_string(file).unwrap()).collect::<Vec<_>>().join("\n");
    text.lines().filter(|line| !line.trim().is_empty()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn run() {
    heading(&["Questions", "Count", "Median", "99th percentile"]);
    let (innocent, traps): (Vec<Value>, Vec<Value>) = cases().into_iter().partition(|case| case["trap"].is_null());
    for (name, cases) in [("With a trap", traps), ("Look-alikes", innocent)] {
        let (mut warm_up, mut samples) = (Samples::default(), Samples::default());
        for round in 0..=ROUNDS {
            for case in &cases {
                let arguments =
                    json!({"operation": "spot_check", "question": case["question"], "answer": case["right"]});
                let kept = if round == 0 { &mut warm_up } else { &mut samples };
                let report = kept.time(|| ct_mcp::call("scratchpad", arguments).unwrap());
                assert_ne!(report.verdict(), Verdict::Invalid);
            }
        }
        row(name, &[cases.len().to_string(), shown(samples.median()), shown(samples.percentile(99))]);
    }
}
