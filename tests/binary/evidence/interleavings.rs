//! The search of interleavings against the naive model, which also replays each counterexample.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::model::Op::{Lock, Read, Unlock, Write};
use super::model::{Attempt, Level, Program, RESOURCES, Run};
use super::{index, result, seeded};
use crate::common::items;

const LEVELS: [(Level, &str); 4] = [
    (Level::None, "none"),
    (Level::ReadCommitted, "read_committed"),
    (Level::Snapshot, "snapshot"),
    (Level::Serializable, "serializable"),
];

fn program(resources: usize, ops: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = Program> {
    let op = select(&[Read, Read, Read, Write, Write, Write, Lock, Unlock, Unlock][..]);
    vec((op, 0..resources), ops).prop_map(|mut program| {
        for step in 0..program.len() {
            if program[step].0 == Unlock && !program[..step].contains(&(Lock, program[step].1)) {
                program[step].0 = Lock;
            }
        }
        program
    })
}

fn search(programs: &[Program], isolation: &str) -> Value {
    let op = |(op, on): &(_, usize)| json!({"op": format!("{op:?}").to_lowercase(), "resource": format!("r{on}")});
    let actor =
        |(name, ops): (usize, &Program)| json!({"name": name.to_string(), "ops": Vec::from_iter(ops.iter().map(op))});
    let actors: Vec<Value> = programs.iter().enumerate().map(actor).collect();
    result("detect_concurrency_patterns", json!({"actors": actors, "isolation": isolation}))
}

fn replay(programs: &[Program], level: Level, example: &Value) {
    let (mut run, mut involved) = (Run::new(programs, level), BTreeSet::new());
    let schedule = items(&example["schedule"]);
    for position in 0..=schedule.len() {
        let waits = example["waits"].as_array().into_iter().flatten().filter(|wait| wait["before"] == position);
        for (turn, waits) in waits.map(|wait| (wait, true)).chain(schedule.get(position).map(|turn| (turn, false))) {
            let actor: usize = turn["actor"].as_str().unwrap().parse().unwrap();
            involved.insert(actor);
            assert_eq!(run.next_step(actor), Some(index(&turn["step"])), "{turn} is out of order in {example}");
            assert_eq!(run.attempt(actor) == Attempt::Waited, waits, "{turn} in {example}");
        }
    }
    involved.retain(|&actor| run.next_step(actor).is_some());
    assert!(involved.iter().all(|&actor| run.is_blocked(actor)), "the run could go on: {example}");
    let shown = if involved.is_empty() { run.anomaly() } else { Some("deadlock_risk") };
    assert_eq!(shown, example["pattern"].as_str(), "{example}");
    assert!(example["outcome"].as_str().unwrap().starts_with(char::is_numeric), "no actor is named: {example}");
}

/// Replays each counterexample, and returns the patterns.
fn replayed(programs: &[Program], level: Level, isolation: &str) -> Vec<String> {
    let found = search(programs, isolation);
    assert_eq!(found["exploration"]["complete"], true);
    let examples = items(&found["counterexamples"]);
    examples.iter().for_each(|example| replay(programs, level, example));
    assert!(examples.iter().map(|example| &example["pattern"]).eq(items(&found["patterns_detected"])), "{found}");
    let mut patterns = Vec::from_iter(examples.iter().map(|example| example["pattern"].as_str().unwrap().to_owned()));
    patterns.sort();
    patterns
}

fn compare(programs: &[Program]) {
    for (level, isolation) in LEVELS {
        let mut wanted = BTreeSet::new();
        Run::new(programs, level).explore(&mut wanted);
        assert_eq!(replayed(programs, level, isolation), Vec::from_iter(wanted), "under {isolation}");
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn two_actors_have_the_patterns_that_brute_force_finds(programs in vec(program(2, 2..=5), 2)) {
        compare(&programs);
    }

    #[test]
    fn counterexamples_of_four_actors_replay(
        programs in vec(program(RESOURCES, 1..=3), 4),
        level in select(&LEVELS[..]),
    ) {
        replayed(&programs, level.0, level.1);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn three_actors_have_the_patterns_that_brute_force_finds(
        long in program(RESOURCES, 2..=3),
        short in vec(program(RESOURCES, 1..=2), 2),
    ) {
        compare(&[short, vec![long]].concat());
    }
}

/// Random programs seldom need all three actors.
#[test]
fn anomalies_that_no_pair_shows_are_found() {
    let ring = |first, second| [0, 1, 2].map(|own| vec![(first, own), (second, (own + 1) % 3)]);
    let read_only = [vec![(Read, 0), (Write, 1)], vec![(Write, 0)], vec![(Read, 0), (Read, 1)]];
    for (programs, pattern) in
        [(ring(Read, Write), "write_skew"), (ring(Lock, Lock), "deadlock_risk"), (read_only, "non_serializable")]
    {
        compare(&programs);
        assert_eq!(replayed(&programs, Level::Snapshot, "snapshot"), [pattern]);
    }
}

#[test]
fn a_snapshot_is_taken_before_the_wait_for_a_lock() {
    let programs = [vec![(Lock, 0), (Read, 1), (Write, 2)], vec![(Lock, 0), (Read, 2), (Write, 1)]];
    compare(&programs);
    assert!(replayed(&programs, Level::ReadCommitted, "read_committed").is_empty());
    let example = &search(&programs, "snapshot")["counterexamples"][0];
    assert_eq!((&example["pattern"], items(&example["waits"]).len()), (&json!("write_skew"), 1));
}
