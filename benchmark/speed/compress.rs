//! How often `compress` keeps the sentence that answers the query.

use serde_json::{Value, json};

use crate::documents::{self, Document};
use crate::timer::{Samples, heading, row, shown};

const DOCUMENTS: usize = 500;
const CHARS_PER_TOKEN: usize = 4;

/// The whole sentences from the start that fit in `tokens`.
fn first_sentences(document: &Document, tokens: usize) -> String {
    let mut used = 0;
    let fits = |sentence: &&str| {
        used += sentence.len() + 1;
        used <= tokens * CHARS_PER_TOKEN + 1
    };
    document.sentences.iter().map(String::as_str).take_while(fits).collect::<Vec<_>>().join(" ")
}

pub fn run() {
    let (documents, mut samples) = (documents::generate(DOCUMENTS), Samples::default());
    let mut compress = |document: &Document, query: &str, tokens: usize| {
        let arguments = json!({"context": document.sentences.join(" "), "query": query, "max_tokens": tokens});
        let report = samples.time(|| ct_mcp::call("compress", arguments).unwrap());
        serde_json::from_str::<Value>(report.json()).unwrap()["compressed"].as_str().unwrap().to_owned()
    };
    let measure = |name: &str, shorten: &mut dyn FnMut(&Document, usize) -> String| {
        let share = |divisor: usize| {
            let keeps = |document: &&Document| {
                let tokens = document.sentences.join(" ").len() / CHARS_PER_TOKEN / divisor;
                shorten(document, tokens).contains(&document.answer)
            };
            format!("{:.1}%", 100.0 * documents.iter().filter(keeps).count() as f64 / DOCUMENTS as f64)
        };
        row(name, &[2, 4].map(share));
    };
    heading(&["Method", "Kept at half the length", "At a quarter"]);
    measure("`compress`, query in the answer's words", &mut |document, tokens| {
        compress(document, &document.query, tokens)
    });
    measure("`compress`, query reworded", &mut |document, tokens| compress(document, &document.reworded, tokens));
    measure("The first sentences", &mut first_sentences);
    println!();
    heading(&["Tool", "Median", "99th percentile"]);
    row("`compress`", &[shown(samples.median()), shown(samples.percentile(99))]);
}
