//! Reasons for refusing input.

use serde::Serialize;

use super::SHOWN;

/// One thing wrong with the input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Fault {
    /// A JSON pointer; `/` is the whole input.
    pub path: String,
    /// What is wrong, and how to mend it.
    pub message: String,
}

#[derive(Debug, Default, Clone, Serialize)]
pub(crate) struct Faults {
    #[serde(rename = "errors")]
    pub list: Vec<Fault>,
    #[serde(rename = "errors_omitted", skip_serializing_if = "is_zero")]
    pub omitted: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Faults {
    pub fn one(path: impl Into<String>, message: impl Into<String>) -> Self {
        let mut faults = Self::default();
        faults.add(path, message);
        faults
    }

    pub fn add(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.add_with(|| (path.into(), message.into()));
    }

    /// Like `add`, for a message too costly to word when it would only be counted.
    pub fn add_with(&mut self, word: impl FnOnce() -> (String, String)) {
        if self.list.len() < SHOWN {
            let (path, message) = word();
            self.list.push(Fault { path, message });
        } else {
            self.omitted += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.path, self.message)
    }
}
