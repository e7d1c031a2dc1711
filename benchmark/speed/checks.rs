//! The checks alone, called in this process.

use ct_mcp::Verdict;
use serde_json::{Value, json};

use crate::peer;
use crate::timer::{Samples, heading, row, shown};

const ANSWER: &str = include_str!("answer.md");

fn time(tool: &str, arguments: &Value) -> Samples {
    // A refusal would be quick, and prove nothing.
    let check = |arguments| assert_ne!(ct_mcp::call(tool, arguments).unwrap().verdict(), Verdict::Invalid);
    Samples::of(|| arguments.clone(), check)
}

pub fn examples() {
    heading(&["Tool", "Median", "99th percentile"]);
    for (tool, example) in peer::examples("core,answer") {
        let samples = time(&tool, &example);
        row(&format!("`{tool}`"), &[shown(samples.median()), shown(samples.percentile(99))]);
    }
}

pub fn answers() {
    heading(&["Answer", "Median", "MB a second"]);
    for (name, copies) in [("2 KB", 1), ("10 KB", 5), ("100 KB", 50), ("1 MB", 500)] {
        let text = ANSWER.repeat(copies);
        let median = time("check_answer", &json!({"text": text})).median();
        row(name, &[shown(median), format!("{:.1}", text.len() as f64 / 1e6 / median.as_secs_f64())]);
    }
}
