//! What one step of one actor does. Sets of actors and of resources are bit masks.

use super::{Action, Actor, Isolation};
use crate::checks::concurrency::hazard::Pattern;
use crate::input::limits::ACTORS;

/// All that the future of a run depends on. Who holds which lock follows from how far each actor is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Each actor's next op.
    pub at: [u8; ACTORS],
    /// The actors that each actor must come before, and those among them because of a read-write dependency.
    pub before: [u8; ACTORS],
    pub missed: [u8; ACTORS],
    /// In a transaction: the writers that each actor would overwrite unseen if they commit first.
    unseen: [u8; ACTORS],
    /// The commits in each actor's snapshot.
    snapshot: [u8; ACTORS],
    begun: u8,
    pub finished: u8,
    pub aborted: u8,
    /// Who overwrote whom unseen, once that has happened.
    pub lost: Option<(u8, u8)>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    read: u64,
    written: u64,
    locked: u64,
}

struct Program {
    ops: Vec<(Action, u64)>,
    /// At each position: what it has used, what it will use, and the locks that it holds.
    done: Vec<Uses>,
    ahead: Vec<Uses>,
    held: Vec<u64>,
}

pub(super) struct Machine {
    programs: Vec<Program>,
    isolation: Isolation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Ran,
    /// It took its snapshot, and then found its first lock taken.
    BeganWaiting,
}

impl Uses {
    fn with(mut self, (action, resource): (Action, u64)) -> Self {
        match action {
            Action::Read => self.read |= resource,
            Action::Write => self.written |= resource,
            Action::Lock => self.locked |= resource,
            Action::Unlock => {}
        }
        self
    }
}

fn has(set: u8, actor: usize) -> bool {
    set >> actor & 1 == 1
}

/// Whether the `edges` among `members` form a cycle.
pub(super) fn has_cycle(edges: [u8; ACTORS], mut members: u8) -> bool {
    while let Some(last) = (0..ACTORS).find(|&actor| has(members, actor) && edges[actor] & members == 0) {
        members &= !(1 << last);
    }
    members != 0
}

impl Machine {
    pub fn new(actors: &[Actor], isolation: Isolation) -> Self {
        let mut names: Vec<&str> = actors.iter().flat_map(|actor| &actor.ops).map(|op| op.resource.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let program = |actor: &Actor| {
            let ops: Vec<(Action, u64)> = actor
                .ops
                .iter()
                .map(|op| (op.op, 1 << names.partition_point(|name| *name < op.resource.as_str())))
                .collect();
            let uses = |ops: &[(Action, u64)]| ops.iter().copied().fold(Uses::default(), Uses::with);
            let holds = |held: u64, &(action, resource): &(Action, u64)| match (action, isolation == Isolation::None) {
                (Action::Lock, _) | (Action::Write, false) => held | resource,
                (Action::Unlock, true) => held & !resource,
                _ => held,
            };
            Program {
                done: (0..=ops.len()).map(|at| uses(&ops[..at])).collect(),
                ahead: (0..=ops.len()).map(|at| uses(&ops[at..])).collect(),
                held: (0..=ops.len()).map(|at| ops[..at].iter().fold(0, holds)).collect(),
                ops,
            }
        };
        Self { programs: actors.iter().map(program).collect(), isolation }
    }

    /// A run of the `members` alone.
    pub fn start(&self, members: u8) -> State {
        State { aborted: !members, ..State::default() }
    }

    fn is_transactional(&self) -> bool {
        self.isolation != Isolation::None
    }

    fn has_snapshots(&self) -> bool {
        matches!(self.isolation, Isolation::Snapshot | Isolation::Serializable)
    }

    pub fn running(&self, state: &State) -> impl Iterator<Item = usize> + Clone + use<> {
        let stopped = state.finished | state.aborted;
        (0..self.programs.len()).filter(move |&actor| !has(stopped, actor))
    }

    /// The other actors that take part, or did.
    fn others(&self, state: &State, actor: usize) -> impl Iterator<Item = (usize, &Program)> + use<'_> {
        let absent = state.aborted | 1 << actor;
        self.programs.iter().enumerate().filter(move |(other, _)| !has(absent, *other))
    }

    /// The actor that holds the lock which `actor` needs next.
    pub fn blocker(&self, state: &State, actor: usize) -> Option<usize> {
        let &(action, resource) = self.programs[actor].ops.get(usize::from(state.at[actor]))?;
        let needs_lock = action == Action::Lock || (action == Action::Write && self.is_transactional());
        self.running(state).find(|&other| {
            needs_lock && other != actor && self.programs[other].held[usize::from(state.at[other])] & resource != 0
        })
    }

    /// Whether the next step of `actor` commutes with all that others can still do, so that no other order need be tried.
    pub fn is_independent(&self, state: &State, actor: usize) -> bool {
        let at = usize::from(state.at[actor]);
        let Some(&(action, resource)) = self.programs[actor].ops.get(at) else { return false };
        let conflicts = |other: usize| {
            let program = &self.programs[other];
            let (all, ahead) = (program.ahead[0], program.ahead[usize::from(state.at[other])]);
            let clash = match (action, self.is_transactional()) {
                (Action::Unlock, _) => 0,
                (Action::Read, false) => ahead.written,
                (Action::Write, false) => ahead.written | ahead.read,
                (Action::Lock, false) => ahead.locked | program.held[usize::from(state.at[other])],
                (Action::Read, true) if self.has_snapshots() => 0,
                (Action::Read, true) => all.written,
                (Action::Write | Action::Lock, true) => all.written | all.locked,
            };
            clash & resource != 0
        };
        // A first op takes the snapshot. A release, or an abort, decides whether another's first op has to wait.
        let is_timed = self.has_snapshots()
            && (at == 0 || (action != Action::Read && self.running(state).any(|other| !has(state.begun, other))));
        !is_timed && !self.running(state).any(|other| other != actor && conflicts(other))
    }

    /// The state after the next step of `actor`, or `None` if it must wait.
    pub fn step(&self, state: &State, actor: usize) -> Option<(State, Move)> {
        let mut next = *state;
        if self.has_snapshots() && !has(state.begun, actor) {
            next.begun |= 1 << actor;
            next.snapshot[actor] = state.finished;
        }
        if self.blocker(state, actor).is_some() {
            return (next != *state).then_some((next, Move::BeganWaiting));
        }
        let program = &self.programs[actor];
        match program.ops.get(usize::from(state.at[actor])) {
            None => self.commit(&mut next, actor),
            Some(&op) if self.is_transactional() => self.in_transaction(&mut next, actor, op),
            Some(&op) => self.in_memory(&mut next, actor, op),
        }
        if !self.is_transactional() && usize::from(next.at[actor]) == program.ops.len() {
            next.finished |= 1 << actor;
        }
        // Forgetting what can no longer matter makes equal futures equal states.
        if next.lost.is_some() || self.isolation == Isolation::Serializable {
            (next.before, next.missed, next.unseen) = Default::default();
        }
        if has(next.finished | next.aborted, actor) {
            (next.snapshot[actor], next.unseen[actor]) = (0, 0);
        }
        Some((next, Move::Ran))
    }

    fn in_memory(&self, state: &mut State, actor: usize, (action, resource): (Action, u64)) {
        for (other, program) in self.others(state, actor) {
            let at = usize::from(state.at[other]);
            let (has_read, has_written) =
                (program.done[at].read & resource != 0, program.done[at].written & resource != 0);
            if (action == Action::Read && has_written) || (action == Action::Write && (has_read || has_written)) {
                state.before[other] |= 1 << actor;
            }
            if action == Action::Write && has_read {
                state.missed[other] |= 1 << actor;
                // The other has read it and will write it, so this write is certain to be lost.
                if program.ahead[at].written & resource != 0 {
                    state.lost.get_or_insert((other as u8, actor as u8));
                }
            }
        }
        state.at[actor] += 1;
    }

    fn in_transaction(&self, state: &mut State, actor: usize, (action, resource): (Action, u64)) {
        let (own, at) = (&self.programs[actor], usize::from(state.at[actor]));
        let visible = if self.has_snapshots() { state.snapshot[actor] } else { state.finished };
        let reads = matches!(action, Action::Read | Action::Lock) && own.done[at].written & resource == 0;
        for (writer, _) in self.others(state, actor).filter(|(_, program)| program.ahead[0].written & resource != 0) {
            if matches!(action, Action::Write | Action::Lock) && has(state.finished & !visible, writer) {
                state.aborted |= 1 << actor;
                return;
            }
            if reads && has(visible, writer) {
                state.before[writer] |= 1 << actor;
            } else if reads {
                state.before[actor] |= 1 << writer;
                state.missed[actor] |= 1 << writer;
                state.unseen[actor] |= u8::from(own.ahead[at].written & resource != 0) << writer;
            }
        }
        state.at[actor] += 1;
    }

    fn commit(&self, state: &mut State, actor: usize) {
        let (written, committed) = (self.programs[actor].ahead[0].written, state.finished);
        for (other, program) in self.others(state, actor).filter(|(other, _)| has(committed, *other)) {
            state.before[other] |= u8::from(program.ahead[0].written & written != 0) << actor;
            if has(state.unseen[actor], other) {
                state.lost.get_or_insert((actor as u8, other as u8));
            }
        }
        state.finished |= 1 << actor;
    }

    /// What is wrong with a run that can go no further.
    pub fn anomaly(&self, state: &State) -> Option<Pattern> {
        if self.running(state).next().is_some() {
            Some(Pattern::DeadlockRisk)
        } else if state.lost.is_some() {
            Some(Pattern::LostUpdate)
        } else if has_cycle(state.missed, state.finished) {
            Some(Pattern::WriteSkew)
        } else {
            has_cycle(state.before, state.finished).then_some(Pattern::NonSerializable)
        }
    }
}
