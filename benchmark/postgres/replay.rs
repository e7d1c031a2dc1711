//! Runs two transactions in a given order, and judges the run only by what the database returned.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use crate::Result;
use crate::server::{Connection, PATIENCE, POLL, Reply, SUCCESS, Server};

/// Each op, with the row that it is on.
pub type Program = &'static [(&'static str, &'static str)];
/// An actor and one of its steps. One past the last op is the commit.
pub type Turn = (usize, usize);

pub const NAMES: [&str; 2] = ["A", "B"];
const ROWS: [&str; 3] = ["m", "x", "y"];
const INITIAL: &str = "initial";

const DEADLOCK: &str = "40P01";
const SERIALIZATION_FAILURE: &str = "40001";
const ALREADY_ABORTED: &str = "25P02";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Both committed, with the reads and the rows of some serial order.
    Serial,
    /// The database refused one, and the other is right by itself.
    Aborted,
    Anomaly,
    Deadlock,
}

pub struct Observed {
    pub outcome: Outcome,
    pub waits: BTreeSet<Turn>,
}

pub struct Database {
    actors: [Connection; 2],
    observer: Connection,
}

/// A write stores its actor's name, so that a read tells whose write it saw.
fn statement(program: Program, (actor, step): Turn) -> String {
    match program.get(step) {
        Some(("read", row)) => format!("SELECT writer FROM cells WHERE name = '{row}'"),
        Some(("lock", row)) => format!("SELECT writer FROM cells WHERE name = '{row}' FOR UPDATE"),
        Some((_, row)) => format!("UPDATE cells SET writer = '{}' WHERE name = '{row}'", NAMES[actor]),
        None => "COMMIT".to_owned(),
    }
}

/// Whether running the actors of `order` one at a time gives the same reads and the same final rows.
fn explains(order: &[usize], programs: [Program; 2], replies: &[Vec<Reply>; 2], rows: &str) -> bool {
    let mut cells = BTreeMap::from(ROWS.map(|row| (row, INITIAL)));
    for &actor in order {
        for (&(op, row), reply) in programs[actor].iter().zip(&replies[actor]) {
            if op == "write" {
                cells.insert(row, NAMES[actor]);
            } else if cells[row] != reply.value {
                return false;
            }
        }
    }
    cells.into_values().eq(rows.split(','))
}

impl Database {
    pub fn open(server: &Server) -> Result<Self> {
        let mut observer = server.connect()?;
        observer.query("CREATE TABLE cells (name text PRIMARY KEY, writer text)")?;
        observer.query(&format!("INSERT INTO cells VALUES ('{}')", ROWS.join("'), ('")))?;
        Ok(Self { actors: [server.connect()?, server.connect()?], observer })
    }

    pub fn version(&mut self) -> Result<String> {
        self.observer.query("SHOW server_version")
    }

    /// Waits until each actor has answered all that it was sent, or until one waits for the other, which has.
    fn settle(&mut self, sent: [usize; 2], replies: &mut [Vec<Reply>; 2], waits: &mut BTreeSet<Turn>) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let busy: Vec<usize> = (0..2).filter(|&actor| replies[actor].len() < sent[actor]).collect();
            match busy[..] {
                [] => return Ok(()),
                [actor] => {
                    let blockers = format!("SELECT cardinality(pg_blocking_pids({}))", self.actors[actor].pid);
                    if self.observer.query(&blockers)? != "0" {
                        waits.insert((actor, replies[actor].len()));
                        return Ok(());
                    }
                }
                _ => {}
            }
            for actor in busy {
                replies[actor].extend(self.actors[actor].receive(POLL)?);
            }
        }
        Err("a statement neither finished nor waited for a lock".into())
    }

    /// Sends the steps in `order`, and then any that it leaves out. Steps of an actor that waits queue behind it.
    pub fn replay(&mut self, level: &str, programs: [Program; 2], order: &[Turn]) -> Result<Observed> {
        self.observer.query(&format!("UPDATE cells SET writer = '{INITIAL}'"))?;
        for actor in &mut self.actors {
            // The snapshot is taken by the first statement after this.
            actor.query(&format!("BEGIN ISOLATION LEVEL {level}"))?;
        }
        let (mut sent, mut replies, mut waits) = ([0; 2], [Vec::new(), Vec::new()], BTreeSet::new());
        let all = (0..2).flat_map(|actor| (0..=programs[actor].len()).map(move |step| (actor, step)));
        for (actor, step) in order.iter().copied().chain(all) {
            if step == sent[actor] {
                self.actors[actor].send(&statement(programs[actor], (actor, step)))?;
                sent[actor] += 1;
                self.settle(sent, &mut replies, &mut waits)?;
            }
        }
        let codes = || replies.iter().flatten().map(|reply| reply.code.as_str());
        if let Some(code) =
            codes().find(|code| ![SUCCESS, DEADLOCK, SERIALIZATION_FAILURE, ALREADY_ABORTED].contains(code))
        {
            return Err(format!("unexpected error {code}").into());
        }
        let rows = self.observer.query("SELECT string_agg(writer, ',' ORDER BY name) FROM cells")?;
        let committed: Vec<usize> =
            (0..2).filter(|&actor| replies[actor].iter().all(|reply| reply.code == SUCCESS)).collect();
        let reversed: Vec<usize> = committed.iter().rev().copied().collect();
        let outcome = if codes().any(|code| code == DEADLOCK) {
            Outcome::Deadlock
        } else if ![&committed, &reversed].iter().any(|order| explains(order, programs, &replies, &rows)) {
            Outcome::Anomaly
        } else if committed.len() < 2 {
            Outcome::Aborted
        } else {
            Outcome::Serial
        };
        Ok(Observed { outcome, waits })
    }
}
