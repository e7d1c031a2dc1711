//! JSON to typed input. It forgives form, never guesses meaning, and owns every limit.

mod conform;
pub(crate) mod json;
pub(crate) mod limits;
mod scalar;
mod schema;
mod shape;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::finding::{Faults, Findings, Rule, quote};
use crate::graph::Ids;
pub(crate) use schema::{input_schema, output_schema};
pub(crate) use shape::Shape;

pub(crate) const UNKNOWN_FIELD: Rule =
    Rule::new("unknown_field", "Warns when an ignored field looks like a misspelling of a real one.");

/// The arguments of a call as an object. They may be absent, or JSON text.
pub(crate) fn arguments(mut value: Value) -> Result<Map<String, Value>, Faults> {
    conform::unwrap_text(&mut value);
    match value {
        Value::Object(map) => Ok(map),
        Value::Null => Ok(Map::new()),
        other => Err(Faults::one(
            "/",
            format!("The arguments are {}. Send an object of named fields.", scalar::describe(&other)),
        )),
    }
}

/// Reads `value` as a `T`, or lists every fault: those of its shape, and those that `validate` finds.
pub(crate) fn read<T: DeserializeOwned>(
    shape: &Shape,
    mut value: Value,
    validate: fn(&T, &mut Faults),
    warnings: &mut Findings,
) -> Result<T, Faults> {
    let conform::Outcome { mut faults, is_usable } = conform::conform(shape, &mut value, Some(warnings));
    if !is_usable {
        return Err(faults);
    }
    let input = match T::deserialize(value) {
        Ok(input) => input,
        Err(_) if !faults.is_empty() => return Err(faults),
        Err(error) => return Err(Faults::one("/", format!("The arguments cannot be read: {error}."))),
    };
    let mut further = Faults::default();
    validate(&input, &mut further);
    // Faulty values were replaced by stand-ins, about which `validate` has nothing true to say.
    let within = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    further
        .list
        .retain(|new| !faults.list.iter().any(|old| within(&old.path, &new.path) || within(&new.path, &old.path)));
    faults.omitted += further.omitted;
    further.list.into_iter().for_each(|fault| faults.add(fault.path, fault.message));
    if faults.is_empty() { Ok(input) } else { Err(faults) }
}

/// Refuses what `read` would mend or ignore. A missing or unknown field is reported at its parent.
pub(crate) fn require_exactly(shape: &Shape, value: &mut Value) -> Result<(), Faults> {
    let faults = conform::conform(shape, value, None).faults;
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// Refuses every item of the list at `path` whose `field` repeats an earlier one.
pub(crate) fn require_unique<'a>(
    path: &str,
    field: &str,
    names: impl ExactSizeIterator<Item = &'a str>,
    faults: &mut Faults,
) -> Ids<'a> {
    let names: Vec<&str> = names.collect();
    let ids = Ids::new(names.iter().copied());
    for &(position, first) in ids.repeats.iter().filter(|(at, _)| !names[*at].is_empty()) {
        let name = quote(names[position]);
        faults.add(
            format!("{path}/{position}/{field}"),
            format!("{name} is already the {field} of {path}/{first}. Give each its own {field}."),
        );
    }
    ids
}

/// The name that `written` most likely misspells, if one is close.
pub(crate) fn nearest<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Edit distance is quadratic in length and is taken once a name, so both are bounded.
    const LONGEST: usize = 64;
    const CANDIDATES: usize = 2_000;
    let fold =
        |name: &str| -> String { name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect() };
    let written = fold(Some(written).filter(|text| text.len() <= LONGEST)?);
    let allowed = match written.chars().count() {
        0..=1 => 0,
        2..=6 => 1,
        _ => 2,
    };
    let names = names.into_iter().take(CANDIDATES).filter(|name| name.len() <= LONGEST);
    let scored = names.map(|name| (strsim::osa_distance(&written, &fold(name)), name));
    scored.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// " Did you mean …?", or nothing.
pub(crate) fn suggestion<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(written, names).map(|name| format!(" Did you mean {}?", quote(name))).unwrap_or_default()
}
