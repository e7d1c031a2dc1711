//! The log of limits that `honest_reason` keeps, in a file or in memory.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;
use std::time::SystemTime;

use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};

use super::{Kind, StoreError};
use crate::input::limits::{COMPARED_CHARS, LOGGED_LIMITS};
use crate::toolsets::discipline::log::{Limit, Log, Logged, Recent, Record};
use crate::toolsets::lock;

const FILE_NAME: &str = "discipline.db";

const KIND: Kind = Kind {
    name: "log of limits",
    application_id: u32::from_be_bytes(*b"CTDL"),
    migrations: &[include_str!("migrations/001_records.sql")],
};

/// A file's length and time of change.
type Stamp = (u64, SystemTime);

enum Place {
    Memory(Option<Connection>),
    /// Opened for each call, so that deleting it takes effect at once. With its stamp when it was last found sound.
    File(PathBuf, Option<Stamp>),
    /// The system names no folder for a user's data.
    Nowhere,
}

pub(crate) struct LimitLog(Mutex<Place>);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// A file that cannot be reached is not an empty log: reading it must fail, and not report "no drift".
fn is_unwritten(path: &Path) -> bool {
    path.metadata().map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |file| file.len() == 0)
}

/// SQLite checks its own structure but not the values, so each of those is read too.
fn is_sound(connection: &Connection) -> rusqlite::Result<bool> {
    if connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Ok(false);
    }
    let mut limits = connection.prepare("SELECT text, category, subject FROM limits")?;
    limits.query_map([], limit)?.try_for_each(|row| row.map(drop))?;
    let mut records = connection.prepare("SELECT task_sha256, project, verdict, confidence FROM records")?;
    records.query_map([], record)?.try_for_each(|row| row.map(drop))?;
    Ok(true)
}

/// A write could spread damage that it does not itself run into, so the whole file is checked first.
fn require_sound(connection: &Connection, path: &Path) -> Result<(), StoreError> {
    match is_sound(connection) {
        Ok(true) => Ok(()),
        Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy) => Err(error.into()),
        _ => Err(StoreError::Foreign { path: path.display().to_string(), kind: KIND.name }),
    }
}

fn parsed<T: FromStr<Err = strum::ParseError>>(name: &str) -> rusqlite::Result<T> {
    name.parse().map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(error)))
}

fn limit(row: &Row<'_>) -> rusqlite::Result<Limit> {
    Ok(Limit { text: row.get(0)?, category: parsed(row.get_ref(1)?.as_str()?)?, subject: row.get(2)? })
}

/// Without its limits.
fn record(row: &Row<'_>) -> rusqlite::Result<Record> {
    Ok(Record {
        task: row.get(0)?,
        project: row.get(1)?,
        verdict: parsed(row.get_ref(2)?.as_str()?)?,
        confidence: row.get::<_, Option<String>>(3)?.as_deref().map(parsed).transpose()?,
        limits: Vec::new(),
    })
}

impl LimitLog {
    pub fn in_memory() -> Self {
        Self(Mutex::new(Place::Memory(None)))
    }

    /// Nothing is made on disk until something is logged.
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self(Mutex::new(folder.map_or(Place::Nowhere, |folder| Place::File(folder.join(FILE_NAME), None))))
    }

    /// Runs `work` on the log. A reader of a log that does not exist yet gets the default.
    fn with<T: Default>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, String> {
        let result = match &mut *lock(&self.0) {
            Place::Nowhere => return Err("There is no folder for the log. Set --data-dir or CT_MCP_DATA_DIR.".into()),
            Place::File(path, _) if !writes && is_unwritten(path) => Ok(T::default()),
            Place::File(path, sound) => {
                let is_known = sound.is_some() && sound.take() == stamp(path);
                let result = KIND.open(path, writes).and_then(|mut connection| {
                    if !is_known {
                        require_sound(&connection, path)?;
                    }
                    Ok(work(&mut connection)?)
                });
                *sound = stamp(path).filter(|_| result.is_ok());
                result
            }
            Place::Memory(kept) => kept
                .take()
                .map_or_else(|| KIND.in_memory(), Ok)
                .and_then(|connection| Ok(work(kept.insert(connection))?)),
        };
        result.map_err(|error| error.to_string())
    }
}

impl Log for LimitLog {
    fn append(&self, record: &Record) -> Result<i64, String> {
        self.with(true, |connection| {
            // Text that is pruned must not linger in the file's free pages.
            connection.pragma_update(None, "secure_delete", true)?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute(
                "INSERT INTO records (task_sha256, project, verdict, confidence) VALUES (?1, ?2, ?3, ?4)",
                params![
                    record.task,
                    record.project,
                    record.verdict.to_string(),
                    record.confidence.map(|level| level.to_string())
                ],
            )?;
            let number = transaction.last_insert_rowid();
            for limit in &record.limits {
                let mut insert = transaction.prepare_cached(
                    "INSERT INTO limits (record_id, text, category, subject) VALUES (?1, ?2, ?3, ?4)",
                )?;
                insert.execute(params![number, limit.text, limit.category.to_string(), limit.subject])?;
            }
            let kept = LOGGED_LIMITS as i64;
            transaction.execute("DELETE FROM limits WHERE id <= (SELECT max(id) FROM limits) - ?1", [kept])?;
            transaction.execute(
                "DELETE FROM records WHERE id <= ?1 AND NOT EXISTS (SELECT 1 FROM limits WHERE record_id = records.id)",
                [number - kept],
            )?;
            transaction.commit().map(|()| number)
        })
    }

    fn recent(&self, project: Option<&str>, records: usize) -> Result<Recent, String> {
        self.with(false, |connection| {
            let snapshot = connection.transaction()?;
            let (records, first): (i64, Option<i64>) = snapshot.query_row(
                "SELECT count(*), min(id) FROM (SELECT id FROM records WHERE ?1 IS NULL OR project = ?1 ORDER BY id DESC LIMIT ?2)",
                params![project, i64::try_from(records).unwrap_or(i64::MAX)],
                |row| Ok((row.get(0)?, row.get(1)?)),
            )?;
            let mut select = snapshot.prepare(
                "SELECT substr(text, 1, ?3), category, substr(subject, 1, ?3), record_id, task_sha256
                 FROM limits JOIN records ON records.id = record_id
                 WHERE record_id >= ?2 AND (?1 IS NULL OR project = ?1) ORDER BY record_id, limits.id",
            )?;
            let logged = |row: &Row<'_>| Ok(Logged { limit: limit(row)?, record: row.get(3)?, task: row.get(4)? });
            let limits = select.query_map(params![project, first, COMPARED_CHARS as i64], logged)?.collect::<Result<_, _>>()?;
            Ok(Recent { records: records as usize, limits })
        })
    }

    fn record(&self, number: i64) -> Result<Option<Record>, String> {
        self.with(false, |connection| {
            let mut select =
                connection.prepare("SELECT text, category, subject FROM limits WHERE record_id = ?1 ORDER BY id")?;
            let limits = select.query_map([number], limit)?.collect::<Result<_, _>>()?;
            let select = "SELECT task_sha256, project, verdict, confidence FROM records WHERE id = ?1";
            Ok(connection.query_row(select, [number], record).optional()?.map(|record| Record { limits, ..record }))
        })
    }
}
