//! Reading and writing, with errors that name the file.

use std::path::Path;

use serde::de::DeserializeOwned;

/// UTF-8 or UTF-16 by its mark, or else Windows-1252, in which spreadsheets save.
pub fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("Cannot read {}: {error}.", path.display()))?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    Ok(if is_damaged { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text }.into_owned())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    serde_json::from_str(&read(path)?).map_err(|error| format!("{}: {error}.", path.display()))
}

/// Each line that is not blank, with its number.
pub fn parse_lines<T: DeserializeOwned>(text: &str, path: &Path) -> Result<Vec<(usize, T)>, String> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let parse = |(line, number): (&str, usize)| match serde_json::from_str(line) {
        Ok(value) => Ok((number, value)),
        Err(error) => {
            Err(format!("{}, line {number}: {error}. Each line must be one whole JSON object.", path.display()))
        }
    };
    lines.map(parse).collect()
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), String> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, contents));
    written.map_err(|error| format!("Cannot write {}: {error}.", path.display()))
}
