//! Replays our counterexamples on a real PostgreSQL: `cargo run --example postgres`.
//!
//! Where we report an anomaly, our schedule must produce it. Where we report none, no order of the steps may.

mod replay;
mod server;

use std::collections::BTreeSet;
use std::process::ExitCode;

use replay::{Database, NAMES, Outcome, Program, Turn};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Our name for each level, and PostgreSQL's.
const LEVELS: [(&str, &str); 3] =
    [("read_committed", "read committed"), ("snapshot", "repeatable read"), ("serializable", "serializable")];

const SCENARIOS: [(&str, [Program; 2]); 6] = [
    ("lost update", [&[("read", "x"), ("write", "x")], &[("read", "x"), ("write", "x")]]),
    ("read skew", [&[("read", "x"), ("read", "y")], &[("write", "x"), ("write", "y")]]),
    ("write skew", [&[("read", "x"), ("write", "y")], &[("read", "y"), ("write", "x")]]),
    ("deadlock", [&[("write", "x"), ("write", "y")], &[("write", "y"), ("write", "x")]]),
    ("locked update", [&[("lock", "x"), ("write", "x")], &[("lock", "x"), ("write", "x")]]),
    ("locked skew", [&[("lock", "m"), ("read", "x"), ("write", "y")], &[("lock", "m"), ("read", "y"), ("write", "x")]]),
];

struct Counterexample {
    pattern: String,
    /// Every attempt, whether it ran or had to wait.
    order: Vec<Turn>,
    waits: BTreeSet<Turn>,
}

/// No scenario has two kinds of anomaly, so one counterexample is the whole verdict.
fn verdict(programs: [Program; 2], isolation: &str) -> Result<Option<Counterexample>> {
    let ops = |actor: usize| Vec::from_iter(programs[actor].iter().map(|(op, row)| json!({"op": op, "resource": row})));
    let actors = [0, 1].map(|actor| json!({"name": NAMES[actor], "ops": ops(actor)}));
    let report = ct_mcp::call("detect_concurrency_patterns", json!({"actors": actors, "isolation": isolation}))?;
    let body: Value = serde_json::from_str(report.json())?;
    let example = match body.get("partial").unwrap_or(&body)["counterexamples"].as_array().map(Vec::as_slice) {
        Some([]) => return Ok(None),
        Some([example]) => example,
        _ => return Err(format!("unexpected reply: {body}").into()),
    };
    let list = |key: &str| example[key].as_array().into_iter().flatten();
    let turn = |turn: &Value| (usize::from(turn["actor"] == NAMES[1]), turn["step"].as_u64().unwrap_or(0) as usize);
    let mut order = Vec::new();
    for position in 0..=list("schedule").count() {
        let waits = list("waits").filter(|wait| wait["before"] == position);
        order.extend(waits.chain(list("schedule").nth(position)).map(turn));
    }
    let pattern = example["pattern"].as_str().unwrap_or_default().to_owned();
    Ok(Some(Counterexample { pattern, order, waits: list("waits").map(turn).collect() }))
}

fn interleavings(programs: [Program; 2]) -> impl Iterator<Item = Vec<Turn>> {
    let [first, second] = programs.map(|program| program.len() + 1);
    let masks = (0..1usize << (first + second)).filter(move |mask| mask.count_ones() as usize == second);
    masks.map(move |mask| {
        let mut steps = [0..first, 0..second];
        let actors = (0..first + second).map(|position| mask >> position & 1);
        actors.filter_map(|actor| Some((actor, steps[actor].next()?))).collect()
    })
}

fn print_row([scenario, level, ours, replayed, all, agrees]: [&str; 6]) {
    println!("{scenario:<15}{level:<17}{ours:<18}{replayed:<10}{all:<15}{agrees}");
}

fn run() -> Result<bool> {
    let server = server::Server::start()?;
    let mut database = Database::open(&server)?;
    println!("PostgreSQL {}", database.version()?);
    print_row(["scenario", "level", "ct-mcp", "replay", "unsafe orders", "agrees"]);
    let mut all_agree = true;
    for (name, programs) in SCENARIOS {
        let verdicts: Vec<_> = LEVELS.iter().map(|(ours, _)| verdict(programs, ours)).collect::<Result<_>>()?;
        for ((_, level), ours) in LEVELS.iter().zip(&verdicts) {
            // A level that we call safe gets the schedule that breaks another level.
            let example = ours.as_ref().or(verdicts.iter().flatten().next());
            let replayed = example.map(|example| database.replay(level, programs, &example.order)).transpose()?;
            let orders = interleavings(programs).map(|order| Ok(database.replay(level, programs, &order)?.outcome));
            let outcomes: Vec<Outcome> = orders.collect::<Result<_>>()?;
            let is_unsafe = |outcome: &Outcome| matches!(outcome, Outcome::Anomaly | Outcome::Deadlock);
            let unsafe_outcomes: Vec<Outcome> = outcomes.iter().copied().filter(is_unsafe).collect();
            let agrees = match (ours, &replayed) {
                (Some(ours), Some(seen)) => {
                    let wanted = if ours.pattern == "deadlock_risk" { Outcome::Deadlock } else { Outcome::Anomaly };
                    // The wait that closes a deadlock ends in an abort, so it is not always seen.
                    let waits_match = wanted == Outcome::Deadlock || seen.waits == ours.waits;
                    seen.outcome == wanted && waits_match && unsafe_outcomes.iter().all(|outcome| *outcome == wanted)
                }
                _ => unsafe_outcomes.is_empty() && !replayed.as_ref().is_some_and(|seen| is_unsafe(&seen.outcome)),
            };
            all_agree &= agrees;
            let shown = replayed.map_or("-", |seen| match seen.outcome {
                Outcome::Serial => "serial",
                Outcome::Aborted => "aborted",
                Outcome::Anomaly => "anomaly",
                Outcome::Deadlock => "deadlock",
            });
            let share = format!("{} of {}", unsafe_outcomes.len(), outcomes.len());
            let pattern = ours.as_ref().map_or("safe", |ours| &ours.pattern);
            print_row([name, level, pattern, shown, &share, if agrees { "yes" } else { "NO" }]);
        }
    }
    Ok(all_agree)
}

fn main() -> ExitCode {
    match run() {
        Ok(all_agree) => ExitCode::from(u8::from(!all_agree)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
