//! A recording on disk: `manifest.json` says what was run, and `exchanges.jsonl` what came of it.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::protocols::Pack;
use crate::report::files;

pub const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const EXCHANGES: &str = "exchanges.jsonl";

#[derive(Clone, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Sampling")]
pub struct Sampling {
    /// [default: the endpoint's]
    #[arg(long, value_name = "T")]
    pub temperature: Option<f64>,
    /// [default: the endpoint's]
    #[arg(long, value_name = "P")]
    pub top_p: Option<f64>,
    /// The first seed; each sample gets its own [default: none is sent]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// The most tokens in a reply
    #[arg(long, value_name = "N", default_value_t = 800)]
    pub max_tokens: u32,
    /// Send that limit as max_completion_tokens, which some endpoints require
    #[arg(long)]
    pub completion_tokens: bool,
    /// Ask the endpoint to force JSON where a step needs it
    #[arg(long)]
    pub json_mode: bool,
}

/// It holds the packs whole, so that a recording replays after they change. It holds no address and no key.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// When recording began.
    pub date: String,
    pub is_scripted: bool,
    pub model: String,
    pub reviewer: String,
    pub arbiter: Option<String>,
    pub sampling: Sampling,
    pub samples: u32,
    pub packs: Vec<Pack>,
}

impl Manifest {
    pub fn source(&self, is_live: bool) -> String {
        let how = match (self.is_scripted, is_live) {
            (true, _) => "Scripted replies, which are no model's results",
            (false, true) => "Live replies",
            (false, false) => "Replayed from live replies",
        };
        format!("{}, {}. {how}.", self.model, self.date)
    }
}

pub fn today() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%d").to_string()
}

/// The same for any order of keys.
pub fn digest(value: &Value) -> String {
    let mut canonical = value.clone();
    canonical.sort_all_objects();
    format!("{:x}", Sha256::digest(canonical.to_string()))
}

#[derive(Deserialize)]
struct Line {
    key: String,
    response: Value,
}

pub struct Recording {
    /// Of two lines with one key, the later holds.
    responses: HashMap<String, Value>,
    /// `None` in a replay.
    file: Option<File>,
}

/// The lines of a log, and its length without the half line that a killed run may leave.
fn read_log(path: &Path) -> Result<(HashMap<String, Value>, u64), String> {
    let bytes = std::fs::read(path).map_err(|error| format!("Cannot read {}: {error}.", path.display()))?;
    let last = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    let whole = if serde_json::from_slice::<Line>(&bytes[last..]).is_ok() { bytes.len() } else { last };
    let lines =
        files::parse_lines::<Line>(String::from_utf8_lossy(&bytes[..whole]).trim_start_matches('\u{feff}'), path)?;
    Ok((lines.into_iter().map(|(_, line)| (line.key, line.response)).collect(), whole as u64))
}

impl Recording {
    pub fn open(folder: &Path) -> Result<(Manifest, Self), String> {
        let path = folder.join(MANIFEST);
        if files::read_json::<Value>(&path)?["format"].as_u64() > Some(FORMAT.into()) {
            return Err(format!("{} is in a newer format than {FORMAT}. Use a newer ct-mcp.", path.display()));
        }
        Ok((files::read_json(&path)?, Self { responses: read_log(&folder.join(EXCHANGES))?.0, file: None }))
    }

    /// Opens a recording to add to, and makes it if need be. `manifest` takes the date of one that exists.
    pub fn resume(folder: &Path, manifest: &mut Manifest) -> Result<Self, String> {
        let mut packs = Vec::new();
        if folder.join(MANIFEST).exists() {
            let (old, _) = Self::open(folder)?;
            if (&old.model, old.is_scripted) != (&manifest.model, manifest.is_scripted)
                || old.sampling != manifest.sampling
            {
                return Err(format!(
                    "{} was recorded with another model or other sampling flags. Repeat those in its manifest, or name a new folder.",
                    folder.display()
                ));
            }
            manifest.date = old.date;
            // Packs of other protocols stay on record, or what was paid for could no longer be replayed.
            packs = old.packs;
            packs.retain(|pack| manifest.packs.iter().all(|new| new.protocol() != pack.protocol()));
        }
        let path = folder.join(EXCHANGES);
        let failed = |error: std::io::Error| format!("Cannot write {}: {error}.", path.display());
        std::fs::create_dir_all(folder).map_err(failed)?;
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        file.try_lock().map_err(|_| format!("Another run is recording in {}.", folder.display()))?;
        let (responses, length) = read_log(&path)?;
        file.set_len(length)
            .and_then(|()| std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0)))
            .map_err(failed)?;
        if length > 0 {
            // Its last line may lack its end, and a blank line does no harm.
            file.write_all(b"\n").map_err(failed)?;
        }
        let mut all: Vec<&Pack> = manifest.packs.iter().chain(&packs).collect();
        all.sort_by_key(|pack| pack.protocol());
        let mut saved = json!(manifest);
        saved["packs"] = json!(all);
        files::write(&folder.join(MANIFEST), format!("{saved:#}\n"))?;
        Ok(Self { responses, file: Some(file) })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.responses.get(key)
    }

    pub fn add(&mut self, key: String, request: &Value, response: Value) -> Result<(), String> {
        let line = format!("{}\n", json!({"key": key, "request": request, "response": response}));
        self.file
            .iter_mut()
            .try_for_each(|file| file.write_all(line.as_bytes()))
            .map_err(|error| format!("Cannot write the recording: {error}."))?;
        self.responses.insert(key, response);
        Ok(())
    }
}
