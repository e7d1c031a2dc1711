//! The two resources, built into the binary.

use rmcp::model::{Resource, ResourceContents};

const MARKDOWN: &str = "text/markdown";

struct Page {
    uri: &'static str,
    name: &'static str,
    description: &'static str,
    text: &'static str,
}

const PAGES: [Page; 2] = [
    Page {
        uri: "ct-mcp://capability-map",
        name: "Capability Map",
        description: "What the checks catch, partly catch and leave alone.",
        text: include_str!("../../docs/capabilities.md"),
    },
    Page {
        uri: "ct-mcp://description",
        name: "Description",
        description: "What ct-mcp is and how to use it.",
        text: include_str!("../../README.md"),
    },
];

pub(super) fn list() -> Vec<Resource> {
    PAGES
        .iter()
        .map(|page| Resource::new(page.uri, page.name).with_description(page.description).with_mime_type(MARKDOWN))
        .collect()
}

pub(super) fn read(uri: &str) -> Option<ResourceContents> {
    PAGES
        .iter()
        .find(|page| page.uri == uri)
        .map(|page| ResourceContents::text(page.text, page.uri).with_mime_type(MARKDOWN))
}
