//! Writes a starting corpus for each fuzz target from the cases in fixtures/ and the benchmark's answer.

use std::error::Error;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

/// The cases have no algebra, logic or code.
const THOUGHTS: [&str; 5] = [
    "(x + 1)^2 - 2(x - 3)/4 = x^2 + 1",
    "(6x^2 + 3x)/(3x) * y^0\nLet f(x) = x sin(2x). Then f'(x) = 2cos(2x), and d/dx e^x = e^x.",
    "Solve 2x + 6 = 14, so 2x = 8, so x = 5.",
    "If it rains, the road is wet. The road is wet. Therefore it rains.",
    "Well, basically, it loops:\n```c\nwhile (true) { a[i] = f('('); }\n```\n| a | b |\n|---|---|\n| 1 | 2 |",
];
/// The cases are a few sentences each, and the fuzzer is slow to grow past its longest seed.
const ANSWER: &str = include_str!("../../benchmark/speed/answer.md");

/// Every line of every file under `path`.
fn cases(path: &Path) -> Result<Vec<Value>, Box<dyn Error>> {
    if path.is_file() {
        return Ok(fs::read_to_string(path)?.lines().map(str::parse).collect::<Result<_, _>>()?);
    }
    Ok(path.read_dir()?.map(|entry| cases(&entry?.path())).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Every sentence in a case's arguments. A list of them, such as a flow's steps, is one text.
fn prose(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) if text.contains(' ') => vec![text.clone()],
        Value::Array(items) => match items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
            Some(lines) => vec![lines.join("\n")],
            None => items.iter().flat_map(prose).collect(),
        },
        Value::Object(fields) => fields.values().flat_map(prose).collect(),
        _ => Vec::new(),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fixtures = package.join("../../../fixtures");
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut texts: Vec<String> = THOUGHTS.into_iter().chain([ANSWER]).map(str::to_owned).collect();
    let (mut inputs, mut frames, mut expressions) = (Vec::new(), Vec::new(), Vec::new());
    for case in cases(&fixtures.join("traps"))? {
        texts.push(format!("{}\n{}", text(&case["question"]), text(&case["right"])));
    }
    for case in cases(&fixtures.join("cases"))? {
        let (tool, arguments) = (text(&case["tool"]), &case["arguments"]);
        let params = json!({"name": tool, "arguments": arguments});
        inputs.push(format!("{tool}\n{arguments}"));
        frames.push(format!("{}\n", json!({"method": "tools/call", "params": params, "jsonrpc": "2.0", "id": 1})));
        texts.extend(prose(arguments));
        expressions.extend(arguments.get("expression").map(text));
    }
    let lines = texts.iter().flat_map(|text| text.lines());
    expressions.extend(lines.filter_map(|line| Some(line.rsplit_once('=')?.0.to_owned())));
    for (target, seeds) in [("prose", texts), ("input", inputs), ("framing", frames), ("expression", expressions)] {
        let folder = package.join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        seeds.iter().enumerate().try_for_each(|(index, seed)| fs::write(folder.join(format!("seed-{index}")), seed))?;
    }
    Ok(())
}
