//! The steps that each task has had, counted here so that a caller cannot reset them.

use std::sync::Mutex;
use std::time::Duration;

use crate::input::limits::STEP_CONTEXTS;
use crate::toolsets::State;
use crate::toolsets::action::Failure;
use crate::toolsets::discipline::Level;
use crate::toolsets::discipline::wording::{Digest, Terms, digest, normal_form};
use crate::toolsets::expiring::Expiring;
use crate::toolsets::state::lock;

/// The ids and wordings that one context answers to. Later ones are not remembered.
const MOST_NAMES: usize = 64;
/// Terms kept of a granted gap.
pub(super) const GAP_TERMS: usize = 200;

pub(super) struct Context {
    names: Vec<Digest>,
    pub stakes: Level,
    /// Set by the caller. Without it the budget follows the stakes.
    pub fixed_budget: Option<usize>,
    pub used: usize,
    pub granted: Vec<Terms>,
    pub is_new: bool,
}

impl Context {
    pub fn budget(&self) -> usize {
        self.fixed_budget.unwrap_or(match self.stakes {
            Level::Low => 2,
            Level::Medium => 4,
            Level::High => 6,
        })
    }
}

pub(in crate::toolsets) struct Contexts(Mutex<Expiring<Context>>);

impl Contexts {
    pub fn new(idle: Duration) -> Self {
        Self(Mutex::new(Expiring::new(STEP_CONTEXTS, idle)))
    }
}

fn of_id(id: &str) -> Digest {
    digest(&format!("id {id}"))
}

/// A caller may have chosen the id that is next in line, and two tasks must not share it by chance.
fn unused_id(state: &State, table: &mut Expiring<Context>) -> Result<String, Failure> {
    loop {
        let id = state.new_id("context", table.next_serial())?;
        let name = of_id(&id);
        if table.slots().iter().all(|slot| !slot.value.names.contains(&name)) {
            return Ok(id);
        }
    }
}

/// Runs `decide` on the context that has this id or this task. It is also told the id, and what became of a lost one.
pub(super) fn with_context<T>(
    state: &State,
    (id, task): (Option<&str>, &str),
    decide: impl FnOnce(&mut Context, String, Option<String>) -> T,
) -> Result<T, Failure> {
    let (mut table, now) = (lock(&state.contexts.0), state.host.now());
    table.sweep(now);
    let mut names: Vec<Digest> =
        id.map(of_id).into_iter().chain([digest(&format!("task {}", normal_form(task)))]).collect();
    // Where the id and the task lead to different contexts, the one with less left holds.
    let known = table.slots().iter().filter(|slot| names.iter().any(|name| slot.value.names.contains(name)));
    let known =
        known.min_by_key(|slot| slot.value.budget().saturating_sub(slot.value.used)).map(|slot| slot.id.clone());
    let fate = id.filter(|_| known.is_none()).and_then(|id| table.fate(id));
    let own = match (known, id) {
        (Some(known), _) => known,
        (None, id) => {
            let own = id.map_or_else(|| unused_id(state, &mut table), |id| Ok(id.to_owned()))?;
            let context = Context {
                names: Vec::new(),
                stakes: Level::Low,
                fixed_budget: None,
                used: 0,
                granted: Vec::new(),
                is_new: true,
            };
            table.insert(now, own.clone(), context, |context| context.used == 0);
            names.push(of_id(&own));
            own
        }
    };
    let lost = || Failure::Broken { message: "The step budget was lost. Try again.".into(), partial: None };
    let context = &mut table.touch(now, |slot| slot.id == own).ok_or_else(lost)?.value;
    for name in names {
        context.names.extend((context.names.len() < MOST_NAMES && !context.names.contains(&name)).then_some(name));
    }
    Ok(decide(context, id.map_or(own, str::to_owned), fate))
}
