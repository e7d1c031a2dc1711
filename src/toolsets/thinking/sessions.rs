//! The table of sessions, and who may reach which.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::session::Session;
use crate::finding::{Faults, quote};
use crate::input::limits::SESSIONS;
use crate::toolsets::State;
use crate::toolsets::action::Failure;
use crate::toolsets::expiring::{Expiring, Slot};
use crate::toolsets::state::lock;

/// Each session has its own lock, so a long call holds up no other session.
pub(super) type Shared = Arc<Mutex<Session>>;

struct Kept {
    session: Shared,
    /// As of its last call. They are kept here so that choosing a session waits for none.
    is_open: bool,
    is_blank: bool,
}

pub(in crate::toolsets) struct Sessions(Mutex<Expiring<Kept>>);

impl Sessions {
    pub fn new(idle: Duration) -> Self {
        Self(Mutex::new(Expiring::new(SESSIONS, idle)))
    }
}

/// What a call needs of its session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// It begins a line of reasoning.
    Fresh,
    /// It continues one if it can.
    Any,
    /// It changes one that exists.
    Open,
    /// It only reads.
    Latest,
}

pub(super) struct Found {
    pub id: String,
    pub session: Shared,
    /// What was lost on the way to it.
    pub notices: Vec<String>,
}

fn table(state: &State) -> MutexGuard<'_, Expiring<Kept>> {
    let mut table = lock(&state.sessions.0);
    table.sweep(state.host.now());
    table
}

fn unknown(table: &Expiring<Kept>, id: &str) -> Faults {
    let fate = table.fate(id).unwrap_or_else(|| "does not exist".into());
    let advice = "Send the `session_id` of an earlier result, or start a session with a `step` that has none.";
    Faults::one("/session_id", format!("The session {} {fate}. {advice}", quote(id)))
}

/// The session with this id.
pub(super) fn get(state: &State, id: &str) -> Result<Shared, Faults> {
    let mut table = table(state);
    let found = table.touch(state.host.now(), |slot| slot.id == id).map(|slot| slot.value.session.clone());
    found.ok_or_else(|| unknown(&table, id))
}

/// The session for a call. A lone caller may leave the id out or make one up; those who share a server may not.
pub(super) fn find(state: &State, id: Option<&str>, need: Need) -> Result<Found, Failure> {
    let (mut table, now, is_shared) = (table(state), state.host.now(), state.settings.is_shared);
    let mut latest = |fits: &dyn Fn(&Slot<Kept>) -> bool| {
        table.touch(now, fits).map(|slot| Found {
            id: slot.id.clone(),
            session: slot.value.session.clone(),
            notices: Vec::new(),
        })
    };
    let existing = match (id, need) {
        (Some(id), _) => latest(&|slot| slot.id == id),
        (None, Need::Fresh) => None,
        (None, _) if is_shared => None,
        (None, Need::Any) => latest(&|slot| slot.value.is_open),
        (None, Need::Open) => {
            latest(&|slot| slot.value.is_open && !slot.value.is_blank).or_else(|| latest(&|slot| !slot.value.is_blank))
        }
        (None, Need::Latest) => latest(&|slot| !slot.value.is_blank),
    };
    let may_create = matches!(need, Need::Fresh | Need::Any);
    let id = match (existing, id) {
        (Some(found), _) => return Ok(found),
        (None, Some(id)) if may_create && !is_shared => id.to_owned(),
        (None, Some(id)) => return Err(unknown(&table, id).into()),
        (None, None) if may_create => loop {
            let id = state.new_id("session", table.next_serial())?;
            if table.slots().iter().all(|slot| slot.id != id) {
                break id;
            }
        },
        (None, None) => {
            let message = "`session_id` is missing. Send the one that your first `step` returned.";
            return Err(Faults::one("/session_id", message).into());
        }
    };
    let mut notices: Vec<String> = table
        .fate(&id)
        .map(|fate| format!("This session {fate}, so it starts again with no steps."))
        .into_iter()
        .collect();
    let session = Arc::new(Mutex::new(Session::new(now)));
    let kept = Kept { session: session.clone(), is_open: true, is_blank: true };
    if let Some(evicted) = table.insert(now, id.clone(), kept, |kept| kept.is_blank).filter(|slot| !slot.value.is_blank)
    {
        let name = if is_shared {
            "The least recently used session".into()
        } else {
            format!("The session {}", quote(&evicted.id))
        };
        notices.push(format!("{name} was dropped to make room, as at most {SESSIONS} are kept."));
    }
    Ok(Found { id, session, notices })
}

/// Notes what a call has made of its session.
pub(super) fn update(state: &State, id: &str, session: &Session) {
    if let Some(slot) = table(state).touch(state.host.now(), |slot| slot.id == id) {
        slot.value.is_open = !session.is_complete;
        slot.value.is_blank = session.steps.is_empty() && session.pending.is_none();
    }
}

fn require_lone_caller(state: &State, path: &str, instead: &str) -> Result<(), Faults> {
    match state.settings.is_shared {
        true => Err(Faults::one(
            path,
            format!("Over HTTP the sessions belong to many callers, so this is for stdio only. {instead}"),
        )),
        false => Ok(()),
    }
}

/// Every session, oldest first. Listing them is no use of them.
pub(super) fn all(state: &State) -> Result<Vec<(String, Shared)>, Faults> {
    require_lone_caller(state, "/", "Call get_session with your `session_id`.")?;
    let mut all: Vec<_> =
        table(state).slots().iter().map(|slot| (slot.id.clone(), slot.value.session.clone())).collect();
    all.sort_by_cached_key(|(_, session)| lock(session).created);
    Ok(all)
}

pub(super) fn remove(state: &State, id: &str) -> Result<usize, Faults> {
    let mut table = table(state);
    Some(table.remove(|own| own == id)).filter(|count| *count > 0).ok_or_else(|| unknown(&table, id))
}

pub(super) fn remove_all(state: &State) -> Result<usize, Faults> {
    require_lone_caller(state, "/all", "Send your `session_id` instead.")?;
    Ok(table(state).remove(|_| true))
}
