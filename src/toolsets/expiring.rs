//! A bounded table that forgets what has not been used for a while, and remembers that it did.

use std::collections::VecDeque;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Loss {
    Expired,
    /// Its room was needed.
    Evicted,
}

pub(super) struct Slot<T> {
    pub id: String,
    pub value: T,
    used: Duration,
}

pub(super) struct Expiring<T> {
    /// The least recently used is first.
    slots: Vec<Slot<T>>,
    capacity: usize,
    idle: Duration,
    /// The ids lost last, as many as fit the table.
    lost: VecDeque<(String, Loss)>,
    serial: u64,
}

impl<T> Expiring<T> {
    pub fn new(capacity: usize, idle: Duration) -> Self {
        Self { slots: Vec::new(), capacity, idle, lost: VecDeque::new(), serial: 0 }
    }

    fn lose(&mut self, index: usize, loss: Loss) -> Slot<T> {
        let slot = self.slots.remove(index);
        if self.lost.len() == self.capacity {
            self.lost.pop_front();
        }
        self.lost.push_back((slot.id.clone(), loss));
        slot
    }

    /// Drops what has expired. Do it before any other use.
    pub fn sweep(&mut self, now: Duration) {
        while self.slots.first().is_some_and(|slot| now.saturating_sub(slot.used) >= self.idle) {
            self.lose(0, Loss::Expired);
        }
    }

    /// A number that this table has not given before.
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn slots(&self) -> &[Slot<T>] {
        &self.slots
    }

    /// The most recently used slot that fits, which counts as a use.
    pub fn touch(&mut self, now: Duration, fits: impl Fn(&Slot<T>) -> bool) -> Option<&mut Slot<T>> {
        let index = self.slots.iter().rposition(fits)?;
        self.slots[index..].rotate_left(1);
        let slot = self.slots.last_mut()?;
        slot.used = now;
        Some(slot)
    }

    /// Adds a slot and returns the one that made room: the oldest that `is_spare`, or else the oldest.
    pub fn insert(&mut self, now: Duration, id: String, value: T, is_spare: impl Fn(&T) -> bool) -> Option<Slot<T>> {
        self.lost.retain(|(lost, _)| *lost != id);
        let evicted = (self.slots.len() >= self.capacity).then(|| {
            let index = self.slots.iter().position(|slot| is_spare(&slot.value)).unwrap_or(0);
            self.lose(index, Loss::Evicted)
        });
        self.slots.push(Slot { id, value, used: now });
        evicted
    }

    /// Removes the slots that fit, and counts them.
    pub fn remove(&mut self, fits: impl Fn(&str) -> bool) -> usize {
        let before = self.slots.len();
        self.slots.retain(|slot| !fits(&slot.id));
        before - self.slots.len()
    }

    /// What became of `id`, as the rest of a sentence about it.
    pub fn fate(&self, id: &str) -> Option<String> {
        let (_, loss) = self.lost.iter().find(|(lost, _)| lost == id)?;
        Some(match loss {
            Loss::Expired => format!("expired after {} idle seconds", self.idle.as_secs()),
            Loss::Evicted => format!("was dropped to make room, as at most {} are kept", self.capacity),
        })
    }
}
