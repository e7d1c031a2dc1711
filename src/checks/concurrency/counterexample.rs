//! An order of steps that shows a hazard.

use schemars::JsonSchema;
use serde::Serialize;

use super::hazard::Pattern;
use crate::finding::{Drawing, quote};
use crate::flow::{LockCycle, Race};

#[derive(Serialize, JsonSchema)]
pub(super) struct Counterexample {
    pub pattern: Pattern,
    pub schedule: Vec<Turn>,
    /// Steps that were tried and had to wait, each just before the entry `before` of the schedule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
    pub outcome: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Turn {
    pub actor: String,
    pub step: usize,
    /// What the step does, for drawing.
    #[serde(skip)]
    pub action: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Wait {
    #[serde(flatten)]
    pub turn: Turn,
    pub before: usize,
}

/// Steps between a read and its write are shown when they are this few.
const STEPS_BETWEEN: usize = 4;

impl Counterexample {
    /// Both runs read, and then both write. They are one race twice unless the flow names two actors.
    pub fn of_race(pattern: Pattern, races: [&Race; 2], resource: &str, steps: &[String]) -> Self {
        let names = match races.map(|race| race.actor.as_deref()) {
            [Some(first), Some(second)] if first != second => [first, second],
            _ => ["A", "B"],
        };
        let turn =
            |actor: usize, step: usize| Turn { actor: names[actor].to_owned(), step, action: steps[step].clone() };
        let mut schedule = Vec::new();
        for (actor, race) in races.iter().enumerate() {
            let is_one_flow = race.actor.is_none() && race.write_step - race.read_step <= STEPS_BETWEEN;
            let end = if is_one_flow { race.write_step } else { 0 }.max(race.read_step + 1);
            schedule.extend((race.read_step..end).map(|step| turn(actor, step)));
        }
        schedule.extend([0, 1].map(|actor| turn(actor, races[actor].write_step)));
        let ([first, second], resource) = (names, quote(resource));
        let outcome = if pattern == Pattern::CheckThenAct {
            format!("Both check the same {resource}, so {second} acts on a check that {first} has already made stale.")
        } else {
            format!("Both read the same {resource}, so the write by {second} erases the write by {first}.")
        };
        Self { pattern, schedule, waits: Vec::new(), outcome }
    }

    /// Each actor takes its first lock, and then each asks for its second.
    pub fn of_lock_cycle(LockCycle(waits): &LockCycle, outcome: &str) -> Self {
        let takes = waits.iter().map(|wait| Turn {
            actor: wait.actor.clone(),
            step: wait.steps.0,
            action: format!("lock {}", wait.holds),
        });
        let asks = waits.iter().map(|wait| Turn {
            actor: wait.actor.clone(),
            step: wait.steps.1,
            action: format!("wait for {}", wait.wants),
        });
        Self {
            pattern: Pattern::DeadlockRisk,
            schedule: takes.chain(asks).collect(),
            waits: Vec::new(),
            outcome: outcome.to_owned(),
        }
    }

    pub fn drawing(&self) -> Drawing {
        let mut actors: Vec<String> = Vec::new();
        let mut steps = Vec::new();
        for index in 0..=self.schedule.len() {
            // The note comes first, where a narrow column does not cut it off.
            let waits = self.waits.iter().filter(|wait| wait.before == index).map(|wait| (&wait.turn, "waits to "));
            for (turn, note) in waits.chain(self.schedule.get(index).map(|turn| (turn, ""))) {
                let column = actors.iter().position(|actor| *actor == turn.actor).unwrap_or(actors.len());
                actors.extend((column == actors.len()).then(|| turn.actor.clone()));
                steps.push((column, format!("{note}{}", turn.action)));
            }
        }
        Drawing::Schedule { title: self.pattern.to_string(), actors, steps, outcome: self.outcome.clone() }
    }
}
