//! The `compress` tool.

use serde_json::{Value, json};

use super::pad::{Pad, assert_has, text};

fn compress(arguments: Value) -> Value {
    Pad::start().tool("compress", arguments)
}

#[test]
fn compress_does_what_it_reports_within_its_ceiling() {
    let fillers = json!({"context": "Basically, the pump failed. Let me think. Dr. Lee came.", "query": "pump", "target_ratio": 1});
    let want = json!({"compressed": "The pump failed. Dr. Lee came.", "fillers_removed": 2, "kept_sentences": 2});
    assert_has(&compress(fillers), want);

    let list: String = (0..200).map(|item| format!("- basically item {item} is here\n")).collect();
    let short = compress(json!({"context": list, "query": "item 77", "max_tokens": 50, "remove_fillers": false}));
    let kept = text(&short["compressed"]);
    assert!(kept.chars().count() <= 200 && kept.contains("- basically item 77 is here"), "{kept}");

    assert_has(&compress(json!({"context": "", "query": "pump"})), json!({"compressed": "", "percent_saved": 0}));
}

#[test]
fn a_rare_query_term_outweighs_a_common_one() {
    let context = "The server is old. The server is loud. The quota is 40 GB. The server is grey.";
    let result = compress(json!({"context": context, "query": "server quota", "target_ratio": 0.25}));
    assert_eq!(result["compressed"], "The quota is 40 GB.");
}

#[test]
fn a_code_block_is_kept_whole() {
    let block = "```sh\nmake cache. Then wait.\nmake test\n```";
    let context = format!("# Setup\n\nLunch is at noon.\n\n{block}\n\nParking is free.");
    assert_eq!(compress(json!({"context": context, "query": "make cache", "target_ratio": 0.25}))["compressed"], block);
}

#[test]
fn text_without_spaces_is_split_into_sentences() {
    let context = "东京是日本的首都。今天天气很好。缓存大小是四十。我们去吃饭。";
    let result = compress(json!({"context": context, "query": "缓存大小", "target_ratio": 0.25}));
    assert_eq!(result["compressed"], "缓存大小是四十。");
}

#[test]
fn a_sentence_brings_the_one_that_it_leans_on() {
    for (opener, switch, count) in
        [("It says", "enforce_coref", "coref_kept"), ("Therefore", "enforce_causal", "causal_kept")]
    {
        let leaning = format!("{opener} the tank flooded.");
        let context = format!("Lunch is at noon. The alarm rang. {leaning} Parking is free.");
        let mut arguments = json!({"context": context, "query": "tank flooded", "target_ratio": 0.25});
        assert_has(&compress(arguments.clone()), json!({"compressed": format!("The alarm rang. {leaning}"), count: 1}));
        arguments[switch] = false.into();
        assert_has(&compress(arguments), json!({"compressed": leaning, count: 0}));
    }
}

#[test]
fn text_that_fits_is_unchanged_and_one_long_sentence_is_cut() {
    let fits = "Well, it fits. Basically it does.";
    assert_eq!(compress(json!({"context": fits, "query": "fit", "max_tokens": 50}))["compressed"], fits);
    let cut = compress(json!({"context": "x".repeat(1_000), "query": "x", "max_tokens": 50}));
    assert_has(&cut, json!({"truncated": true, "compressed_tokens": 50}));
}
