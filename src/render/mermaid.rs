//! A reasoning graph or a plan as a Mermaid flowchart.

use super::printable;
use crate::finding::{Drawing, Emphasis, Report, excerpt};

/// A label in which no character can close the string, open a tag or start a directive.
fn escaped(label: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !".,:-_/?!'".contains(c) { format!("#{};", u32::from(c)) } else { c.to_string() }
    };
    printable(&excerpt(label)).chars().map(escape).collect()
}

/// `None` when the report has no graph. Nodes get ids of our own, as a caller's could be Mermaid keywords.
pub(crate) fn mermaid(report: &Report) -> Option<String> {
    let (nodes, edges) = report
        .drawings
        .iter()
        .find_map(|drawing| if let Drawing::Graph { nodes, edges } = drawing { Some((nodes, edges)) } else { None })?;
    let mut lines = vec!["flowchart TD".to_owned()];
    for (index, node) in nodes.iter().enumerate() {
        let class = match node.emphasis {
            Emphasis::Plain => "",
            Emphasis::Critical => ":::critical",
            Emphasis::Faulty => ":::faulty",
        };
        lines.push(format!("  n{index}[\"{}\"]{class}", escaped(&node.label)));
    }
    for edge in edges {
        let label = if edge.label.is_empty() { String::new() } else { format!("|{}|", edge.label) };
        lines.push(format!("  n{} -->{label} n{}", edge.from, edge.to));
    }
    lines.extend([
        "  classDef critical stroke-width:4px".to_owned(),
        "  classDef faulty stroke:#c00,stroke-width:4px".to_owned(),
    ]);
    Some(lines.join("\n"))
}
