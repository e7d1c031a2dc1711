//! An unsafe run, in the caller's names.

use super::machine::{Machine, Move, has_cycle};
use super::search::{Event, Run};
use super::{Action, Actor, Isolation};
use crate::checks::concurrency::counterexample::{Counterexample, Turn, Wait};
use crate::checks::concurrency::hazard::Pattern;
use crate::finding::{excerpt, joined, quote};
use crate::graph::Graph;

fn turn(actors: &[Actor], actor: usize, step: usize) -> Turn {
    let action =
        actors[actor].ops.get(step).map_or_else(|| "commit".to_owned(), |op| format!("{} {}", op.op, op.resource));
    Turn { actor: actors[actor].name.clone(), step, action }
}

/// When a write takes effect for others: at once, or at its actor's commit.
fn write_time(actors: &[Actor], isolation: Isolation, run: &Run, writer: usize, index: usize) -> usize {
    let is_commit = |event: &Event| event.actor == writer && event.step == actors[writer].ops.len();
    if isolation == Isolation::None { index } else { run.events.iter().position(is_commit).unwrap_or(usize::MAX) }
}

/// The accesses of `actor` in the run: what, which resource, and when it counts from.
fn accesses<'a>(
    actors: &'a [Actor],
    isolation: Isolation,
    run: &'a Run,
    actor: usize,
) -> impl Iterator<Item = (bool, &'a str, usize)> + Clone {
    let began = run.events.iter().position(|event| event.actor == actor).unwrap_or(0);
    let own = run.events.iter().enumerate().filter(move |(_, event)| event.actor == actor && event.kind == Move::Ran);
    own.filter_map(move |(index, event)| {
        let op = actors[actor].ops.get(event.step)?;
        match op.op {
            Action::Write => Some((true, op.resource.as_str(), write_time(actors, isolation, run, actor, index))),
            Action::Lock if isolation == Isolation::None => None,
            Action::Read | Action::Lock => {
                Some((false, op.resource.as_str(), if isolation == Isolation::Snapshot { began } else { index }))
            }
            Action::Unlock => None,
        }
    })
}

/// Why `first` must come before `second`. Of the reasons, a missed write comes first.
fn dependency(
    actors: &[Actor],
    isolation: Isolation,
    run: &Run,
    first: usize,
    second: usize,
    on: impl Fn(&str) -> bool,
) -> Option<String> {
    let pairs = accesses(actors, isolation, run, first)
        .flat_map(|earlier| accesses(actors, isolation, run, second).map(move |later| (earlier, later)));
    let conflicts = pairs.filter(|(earlier, later)| {
        earlier.1 == later.1 && (earlier.0 || later.0) && earlier.2 < later.2 && on(earlier.1)
    });
    let ((first_writes, resource, _), (second_writes, ..)) = conflicts.min_by_key(|(earlier, _)| earlier.0)?;
    let (first, second, resource) = (excerpt(&actors[first].name), excerpt(&actors[second].name), quote(resource));
    Some(match (first_writes, second_writes) {
        (false, _) => format!("{first} reads {resource} without the write by {second}"),
        (true, false) => format!("{second} reads the {resource} that {first} wrote"),
        (true, true) => format!("{second} overwrites the {resource} that {first} wrote"),
    })
}

fn outcome(actors: &[Actor], isolation: Isolation, run: &Run) -> String {
    let end = &run.end;
    if let (Pattern::LostUpdate, Some((overwriter, victim))) = (run.pattern, end.lost) {
        let (overwriter, victim) = (usize::from(overwriter), usize::from(victim));
        let is_rewritten = |resource: &str| {
            accesses(actors, isolation, run, overwriter)
                .skip_while(|(writes, name, _)| *writes || *name != resource)
                .any(|(writes, name, _)| writes && name == resource)
        };
        let cause = dependency(actors, isolation, run, overwriter, victim, is_rewritten).unwrap_or_default();
        return format!("{cause} and then overwrites it, so that write is lost.");
    }
    let edges = if has_cycle(end.missed, end.finished) { end.missed } else { end.before };
    let is_edge =
        |&(from, to): &(usize, usize)| (edges[from] & end.finished) >> to & 1 == 1 && end.finished >> from & 1 == 1;
    let graph = Graph::new(
        actors.len(),
        (0..actors.len()).flat_map(|from| (0..actors.len()).map(move |to| (from, to))).filter(is_edge),
    );
    let cycle = graph.cycles().into_iter().next().unwrap_or_default();
    let reasons = cycle
        .array_windows()
        .filter_map(|&[first, second]| dependency(actors, isolation, run, first, second, |_| true));
    format!("{}. No order of running them one at a time gives that.", joined(reasons, ", and "))
}

pub(super) fn counterexample(actors: &[Actor], isolation: Isolation, run: &Run) -> Counterexample {
    let (mut schedule, mut waits) = (Vec::new(), Vec::new());
    for &Event { actor, step, kind } in &run.events {
        match kind {
            Move::Ran => schedule.push(turn(actors, actor, step)),
            Move::BeganWaiting => waits.push(Wait { turn: turn(actors, actor, step), before: schedule.len() }),
        }
    }
    if run.pattern != Pattern::DeadlockRisk {
        return Counterexample { pattern: run.pattern, schedule, waits, outcome: outcome(actors, isolation, run) };
    }
    let machine = Machine::new(actors, isolation);
    let mut reasons = Vec::new();
    for (actor, holder) in
        machine.running(&run.end).filter_map(|actor| Some((actor, machine.blocker(&run.end, actor)?)))
    {
        let step = usize::from(run.end.at[actor]);
        let (name, resource) = (excerpt(&actors[actor].name), quote(&actors[actor].ops[step].resource));
        reasons.push(format!("{name} waits for {resource}, which {} holds", excerpt(&actors[holder].name)));
        waits.push(Wait { turn: turn(actors, actor, step), before: schedule.len() });
    }
    Counterexample {
        pattern: run.pattern,
        schedule,
        waits,
        outcome: format!("{}. None can go on.", joined(reasons, "; ")),
    }
}
