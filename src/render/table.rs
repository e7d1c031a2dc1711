//! Records as a plain table.

use serde_json::Value;

use super::printable;

/// `columns` gives each heading and its key.
pub(crate) fn table(columns: &[(&str, &str)], records: &[Value]) -> String {
    if records.is_empty() {
        return "  none".to_owned();
    }
    let cell = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => printable(text),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    let headings = columns.iter().map(|(heading, _)| (*heading).to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(headings)
        .chain(records.iter().map(|record| columns.iter().map(|(_, key)| cell(&record[key])).collect()))
        .collect();
    let widths: Vec<usize> = (0..columns.len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(text, width)| format!("  {text:width$}"))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
