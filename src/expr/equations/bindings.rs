//! Names that the text gives a value. A name counts only if it has one value from start to end.

use std::collections::HashSet;

use super::link::Link;
use super::side::Side;
use crate::expr::audit::{Audit, Mismatch};
use crate::expr::eval::{Names, Reading};
use crate::text::{Gap, Phrases, Token, Tokens};

/// These try a value out, and do not fix it.
static SUPPOSING: Phrases = Phrases::new("if|when|for|at|try+|case|test+|substitute+|plug+|or|check+|guess|say");
static DEFINING: Phrases =
    Phrases::new("let|suppose|assume|assuming|given|where|with|define|set|and|calculate|compute");

#[derive(Default)]
pub(super) struct Bindings {
    pub names: Names,
    /// Names that were unknowns to solve for, or that had two values.
    unsettled: HashSet<String>,
    /// Mismatches that stand only if their names stay settled.
    waiting: Vec<(Vec<String>, Mismatch)>,
}

impl Bindings {
    pub fn report(&mut self, mismatch: Mismatch, link: &Link<'_, '_>, audit: &mut Audit) {
        let names: Vec<String> = link.left().names().chain(link.right.names()).map(str::to_owned).collect();
        if names.is_empty() { audit.fail(mismatch) } else { self.waiting.push((names, mismatch)) }
    }

    fn unsettle(&mut self, name: &str) {
        self.names.values.remove(name);
        self.unsettled.insert(name.to_owned());
    }

    pub fn learn(&mut self, tokens: &[Token<'_>], sides: &[Side<'_>], is_equation: bool) {
        let Some((first, rest)) = sides.split_first() else { return };
        let Some(name) = first.name().filter(|_| is_equation) else {
            let unknowns: Vec<&str> =
                sides.iter().flat_map(Side::names).filter(|name| !self.names.values.contains_key(*name)).collect();
            return unknowns.into_iter().for_each(|name| self.unsettle(name));
        };
        let Some(written) = rest.last().and_then(|last| last.value(&self.names)) else { return };
        let start = first.token_range().start;
        let lead = tokens.before(start, 3);
        let opens = start == 0
            || tokens[start].gap == Gap::Line
            || !tokens[start - 1].is_word()
            || DEFINING.has(&tokens[start - 1]);
        let is_letter = name.chars().count() == 1 && !name.starts_with(['x', 'y', 'z', 'n']);
        let has_unit = rest.iter().flat_map(Side::amounts).any(|amount| amount.unit.is_some() || amount.is_percent);
        let conflicts = self.names.values.get(name).is_some_and(|(old, _)| old.exact != written.exact);
        if conflicts || SUPPOSING.any(lead) || tokens.is_at(rest[rest.len() - 1].token_range().end, "or") {
            self.unsettle(name);
        } else if (opens || is_letter) && !self.unsettled.contains(name) {
            // The other reading of a name is its true value, or its value in base units.
            let reading = Reading {
                is_corrected: true,
                units: if has_unit { crate::expr::eval::Units::Standard } else { Default::default() },
                ..Reading::default()
            };
            let other = rest
                .iter()
                .find_map(|side| side.values(reading, &self.names).next())
                .unwrap_or_else(|| written.clone());
            self.names.values.insert(name.to_owned(), (written, other));
        }
    }

    pub fn settle(self, audit: &mut Audit) {
        for (names, mismatch) in self.waiting {
            if names.iter().any(|name| self.unsettled.contains(name)) { audit.skip() } else { audit.fail(mismatch) }
        }
    }
}
