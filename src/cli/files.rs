//! Files and standard input, as people save them.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::input::limits::MESSAGE_BYTES;

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("Cannot read {0}: {1}.")]
    Io(String, io::Error),
    #[error("{0} is a folder. Name the files in it.")]
    Folder(String),
    #[error("{0} is over the limit of {MESSAGE_BYTES} bytes. Split it.")]
    TooLarge(String),
    #[error("{0} is {1}, not text. Save or export it as UTF-8 text.")]
    NotText(String, &'static str),
    #[error("{0} is not valid {1} on line {2}. Save it again as UTF-8.")]
    Damaged(String, &'static str, usize),
    #[error("There is no input. Name a file, or pipe the input in.")]
    NoInput,
}

/// A file, or standard input for `-`.
#[derive(Clone)]
pub(super) struct Source(Option<PathBuf>);

impl From<std::ffi::OsString> for Source {
    fn from(path: std::ffi::OsString) -> Self {
        Self((path != "-").then(|| path.into()))
    }
}

impl Source {
    /// Standard input, unless a person would be left staring at a waiting cursor.
    pub fn implied() -> Result<Self, ReadError> {
        if io::stdin().is_terminal() { Err(ReadError::NoInput) } else { Ok(Self(None)) }
    }

    pub fn name(&self) -> String {
        self.0.as_ref().map_or_else(|| "<stdin>".into(), |path| path.display().to_string())
    }

    pub fn size(&self) -> Option<u64> {
        Some(self.0.as_ref()?.metadata().ok()?.len()).filter(|size| *size > 0)
    }

    pub fn is_file(&self, other: &Path) -> bool {
        self.0
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
            .is_some_and(|path| other.canonicalize().is_ok_and(|other| path == other))
    }

    pub fn open(&self) -> Result<Box<dyn Read>, ReadError> {
        match self.0.as_deref() {
            None => Ok(Box::new(io::stdin())),
            Some(path) if Path::is_dir(path) => Err(ReadError::Folder(self.name())),
            Some(path) => Ok(Box::new(std::fs::File::open(path).map_err(|error| ReadError::Io(self.name(), error))?)),
        }
    }

    pub fn text(&self) -> Result<String, ReadError> {
        let mut bytes = Vec::new();
        self.open()?
            .take(MESSAGE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| ReadError::Io(self.name(), error))?;
        if bytes.len() > MESSAGE_BYTES {
            return Err(ReadError::TooLarge(self.name()));
        }
        decode(&bytes, self.name())
    }
}

/// UTF-16 without a byte-order mark shows as a zero beside most letters.
pub(super) fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |from: usize| head.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|(high, _)| 4 * zeros(*high) > head.len() && zeros(1 - high) == 0)
        .map(|(_, encoding)| encoding)
}

/// Old Windows editors leave lone high bytes. Where real UTF-8 stands beside them, the text is damaged instead.
pub(super) fn windows_1252(bytes: &[u8]) -> Option<String> {
    let has_runs = bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    (!has_runs && !has_utf8).then(|| WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
}

fn decode(bytes: &[u8], name: String) -> Result<String, ReadError> {
    const SIGNATURES: [(&[u8], &str); 6] = [
        (b"%PDF-", "a PDF"),
        (b"PK\x03\x04", "a Word file or other zip archive"),
        (b"\x1f\x8b", "compressed"),
        (b"{\\rtf", "rich text (RTF)"),
        (b"\xff\xfe\0\0", "UTF-32"),
        (b"\0\0\xfe\xff", "UTF-32"),
    ];
    if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(ReadError::NotText(name, kind));
    }
    let (marked, skip) = Encoding::for_bom(bytes).unzip();
    let wide = marked.or_else(|| unmarked_utf16(bytes));
    if wide.is_none() && bytes.contains(&0) {
        return Err(ReadError::NotText(name, "binary data"));
    }
    let encoding = wide.unwrap_or(UTF_8);
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[skip.unwrap_or(0)..]);
    if !is_damaged {
        return Ok(text.into_owned());
    }
    if let Some(text) = windows_1252(bytes).filter(|_| wide.is_none()) {
        return Ok(text);
    }
    let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
    Err(ReadError::Damaged(name, encoding.name(), line))
}
