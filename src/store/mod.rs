//! SQLite stores. Each is a file of its own, marked as ours, with numbered migrations.

pub(crate) mod calibration;
pub(crate) mod limits;

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

/// How long a writer waits for others.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// Several processes may create one store at once. The losers try again.
const SETUP_TRIES: u32 = 100;
const SETUP_PAUSE: Duration = Duration::from_millis(20);

struct Kind {
    /// For messages.
    name: &'static str,
    /// SQLite's mark for the program that owns a file. The first migration sets it.
    application_id: u32,
    /// Never edit one that has been released: add another.
    migrations: &'static [&'static str],
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(
        "{path} is not a ct-mcp {kind}, or is damaged. It was left as it is. Move it away, or choose another path."
    )]
    Foreign { path: String, kind: &'static str },
    #[error(
        "{path} has schema version {found}, and this ct-mcp knows up to {known}. It was left as it is. Upgrade ct-mcp."
    )]
    Newer { path: String, found: u32, known: usize },
    #[error("Cannot open {path}: {cause}. Check that it and its folder can be written, or choose another path.")]
    Unavailable { path: String, cause: String },
    #[error("The store cannot be used: {0}. Nothing was changed. If it is damaged, move it away.")]
    Failed(#[from] rusqlite::Error),
}

/// Makes the file, readable by its owner only, unless it exists.
fn create(path: &Path) -> std::io::Result<()> {
    let (mut folder, mut file) = (std::fs::DirBuilder::new(), std::fs::OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    path.parent().map_or(Ok(()), |parent| folder.recursive(true).create(parent))?;
    file.append(true).create(true).open(path).map(drop)
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

impl Kind {
    /// Reads the header ourselves, since even opening another program's database can change it.
    fn owns(&self, path: &Path) -> std::io::Result<bool> {
        let mut header = Vec::new();
        std::fs::File::open(path)?.take(72).read_to_end(&mut header)?;
        Ok(header.is_empty()
            || (header.starts_with(b"SQLite format 3\0")
                && header.get(68..) == Some(&self.application_id.to_be_bytes())))
    }

    fn migrate(&self, connection: &mut Connection) -> Result<(), rusqlite_migration::Error> {
        Migrations::new(self.migrations.iter().map(|sql| M::up(sql)).collect()).to_latest(connection)?;
        // After the first migration, so that the mark is in the file itself and not only in its log.
        connection.pragma_update(None, "journal_mode", "wal")?;
        Ok(())
    }

    fn in_memory(&self) -> Result<Connection, StoreError> {
        let mut connection = Connection::open_in_memory()?;
        let unavailable = |error: rusqlite_migration::Error| StoreError::Unavailable {
            path: ":memory:".into(),
            cause: error.to_string(),
        };
        self.migrate(&mut connection).map_err(unavailable)?;
        Ok(connection)
    }

    /// Opens the store at `path`, and makes it if `may_create`.
    fn open(&self, path: &Path, may_create: bool) -> Result<Connection, StoreError> {
        let name = || path.display().to_string();
        let unavailable =
            |cause: &dyn std::fmt::Display| StoreError::Unavailable { path: name(), cause: cause.to_string() };
        let foreign = || StoreError::Foreign { path: name(), kind: self.name };
        if may_create && !path.exists() {
            create(path).map_err(|error| unavailable(&error))?;
        }
        if !self.owns(path).map_err(|error| unavailable(&error))? {
            return Err(foreign());
        }
        // An absolute path cannot be read as a URI or as ":memory:".
        let absolute = std::path::absolute(path).map_err(|error| unavailable(&error))?;
        let mut connection = Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .map_err(|error| unavailable(&error))?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        let found: u32 = connection
            .pragma_query_value(None, "user_version", |row| row.get(0))
            .map_err(|error| if is_damage(&error) { foreign() } else { unavailable(&error) })?;
        if found as usize > self.migrations.len() {
            return Err(StoreError::Newer { path: name(), found, known: self.migrations.len() });
        }
        let mut tries = 1..SETUP_TRIES;
        while let Err(error) = self.migrate(&mut connection) {
            if matches!(&error, rusqlite_migration::Error::RusqliteError { err, .. } if is_damage(err)) {
                return Err(foreign());
            }
            tries.next().ok_or_else(|| unavailable(&error))?;
            std::thread::sleep(SETUP_PAUSE);
        }
        // With a write-ahead log this survives a crash of the process, without a disk flush for each run.
        connection.pragma_update(None, "synchronous", "normal")?;
        Ok(connection)
    }
}
