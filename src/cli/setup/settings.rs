//! A client's settings file: read, edited in place, and saved with a backup.

use std::io;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};

use super::atomic;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Claude Code's file holds its history, and can be large.
const LARGEST: u64 = 64 << 20;
const MOST_BACKUPS: usize = 1_000;

pub(super) type Edit<'a> = &'a dyn Fn(&CstObject) -> Result<(), String>;

/// An edit that has been worked out, and not yet made.
pub(super) struct Change {
    /// With links followed, so that a link stays a link.
    pub path: PathBuf,
    old: Option<String>,
    new: String,
}

fn parse(text: &str, allows_comments: bool) -> Result<CstRootNode, String> {
    let options = ParseOptions {
        allow_comments: allows_comments,
        allow_trailing_commas: allows_comments,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &options).map_err(|error| format!("it is not valid JSON ({error})"))?;
    // That parser takes comments whatever it is told.
    if !allows_comments && let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        return Err(format!("it is not valid JSON (a comment on line {})", error.line()));
    }
    Ok(root)
}

/// `text` after `edit`. Spacing, comments, key order and the spelling of numbers are kept.
pub(super) fn edited(text: &str, allows_comments: bool, edit: Edit<'_>) -> Result<String, String> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let root = parse(if body.trim().is_empty() { "{}\n" } else { body }, allows_comments)?;
    edit(&root.object_value_or_create().ok_or("it does not hold a JSON object")?)?;
    let new = root.to_string();
    parse(&new, allows_comments).map_err(|_| "the entry could not be added cleanly")?;
    Ok(format!("{}{new}", &text[..text.len() - body.len()]))
}

fn read(path: &Path) -> Result<Option<String>, String> {
    let file = match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound && path.is_symlink() => {
            return Err("it is a link to nothing".into());
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| format!("it cannot be read ({error})"))?,
    };
    if !file.is_file() || file.len() > LARGEST {
        return Err(format!("it is not a file of at most {} MiB", LARGEST >> 20));
    }
    let bytes = std::fs::read(path).map_err(|error| format!("it cannot be read ({error})"))?;
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map(Some).ok_or("it is not saved as UTF-8".into())
}

/// Whether the file is a plain JSON object that passes `test`.
pub(super) fn holds(path: &Path, test: impl Fn(&CstObject) -> bool) -> bool {
    let Ok(Some(text)) = read(path) else { return false };
    let Ok(root) = parse(text.trim_start_matches(BYTE_ORDER_MARK), false) else { return false };
    root.object_value().is_some_and(|object| test(&object))
}

impl Change {
    /// An error says why the file must be left alone.
    pub fn plan(path: &Path, allows_comments: bool, edit: Edit<'_>) -> Result<Self, String> {
        let old = read(path)?;
        let new = edited(old.as_deref().unwrap_or_default(), allows_comments, edit)?;
        let path =
            if path.is_symlink() { path.canonicalize().map_err(|error| error.to_string())? } else { path.to_owned() };
        let change = Self { path, old, new };
        let is_read_only = change.path.metadata().is_ok_and(|file| file.permissions().readonly());
        if is_read_only && change.is_needed() { Err("it is read-only".into()) } else { Ok(change) }
    }

    pub fn is_needed(&self) -> bool {
        self.old.as_ref() != Some(&self.new)
    }

    /// No earlier backup is overwritten.
    fn back_up(&self, old: &str) -> io::Result<PathBuf> {
        let mut staged = atomic::stage(&self.path, old.as_bytes(), Some(&self.path))?;
        for number in 1..=MOST_BACKUPS {
            let backup =
                self.path.with_added_extension(if number == 1 { "bak".into() } else { format!("{number}.bak") });
            match staged.persist_noclobber(&backup) {
                Ok(_) => return Ok(backup),
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => staged = failed.file,
                Err(failed) => return Err(failed.error),
            }
        }
        Err(io::Error::other("there are too many backups beside it"))
    }

    /// Returns the backup, if there was a file.
    pub fn save(&self) -> Result<Option<PathBuf>, String> {
        let failed = |error: io::Error| format!("it cannot be written ({error})");
        let backup = self.old.as_deref().map(|old| self.back_up(old)).transpose().map_err(failed)?;
        let staged = atomic::stage(&self.path, self.new.as_bytes(), self.old.as_ref().map(|_| self.path.as_path()))
            .map_err(failed)?;
        // A running client saves its settings at any moment.
        if read(&self.path)? != self.old {
            return Err("another program has just changed it".into());
        }
        staged.persist(&self.path).map_err(|error| failed(error.error))?;
        Ok(backup)
    }
}
