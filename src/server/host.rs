//! The real clock and randomness behind the toolsets' state.

use std::time::{Duration, Instant, SystemTime};

use crate::store::limits::LimitLog;
use crate::toolsets::{Host, Settings, State};

pub(crate) struct System {
    started: Instant,
    started_at: Duration,
}

impl System {
    pub fn new() -> Self {
        Self { started: Instant::now(), started_at: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() }
    }
}

impl Host for System {
    fn now(&self) -> Duration {
        self.started_at + self.started.elapsed()
    }

    fn secret(&self) -> Option<u128> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).ok().map(|()| u128::from_le_bytes(bytes))
    }
}

/// State that touches no file and ends with its owner.
pub(crate) fn scratch_state() -> State {
    State::new(System::new(), LimitLog::in_memory(), Settings::default())
}
