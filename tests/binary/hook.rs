//! `ct-mcp hook`. To Claude Code, status 2 or a `block` means "keep going", so neither may come by accident.

use serde_json::{Value, json};

use crate::common::{Output, cli, with};

const WRONG: &str = "So 12 × 12 = 142, and 15% of 240 is 38.";

fn event(answer: &str) -> Value {
    json!({"hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": answer})
}

#[track_caller]
fn assert_lets_it_stop(output: &Output) {
    assert_eq!((output.code, output.stdout.as_str()), (0, ""), "{output:?}");
}

#[test]
fn a_blocking_finding_asks_for_a_revision_with_every_repair() {
    let output = cli(&["hook"], event(WRONG).to_string());
    let reply: Value = serde_json::from_str(&output.stdout).unwrap();
    let reason = reply["reason"].as_str().unwrap();
    assert_eq!((output.code, &reply), (0, &json!({"decision": "block", "reason": reason})));
    assert!(reason.contains("142 with 144") && reason.contains("38 with 36"), "{reason}");
}

#[test]
fn it_asks_only_once() {
    assert_lets_it_stop(&cli(&["hook"], with(event(WRONG), "stop_hook_active", true.into()).to_string()));
}

#[test]
fn it_is_silent_on_a_sound_answer_a_warning_or_an_ignored_rule() {
    for answer in ["12 × 12 = 144", "This is guaranteed to eliminate all outages.", ""] {
        let output = cli(&["hook"], event(answer).to_string());
        assert_lets_it_stop(&output);
        assert_eq!(output.stderr, "");
    }
    assert_lets_it_stop(&cli(&["hook", "--ignore", "arithmetic_mismatch"], event(WRONG).to_string()));
}

#[test]
fn bad_input_never_traps_the_agent() {
    let (huge, deep) = (event(&"a ".repeat(1_000_000)).to_string(), "[".repeat(100_000));
    for input in ["", "not json", "[]", "null", "{}", r#"{"last_assistant_message": 7}"#, "\0\0\0\0", &huge, &deep] {
        assert_lets_it_stop(&cli(&["hook"], input));
    }
    assert!(cli(&["hook"], "not json").stderr.contains("was not checked"));
}

#[test]
fn a_mistyped_option_is_an_error_that_does_not_block() {
    let output = cli(&["hook", "--ignore", "arithmetic"], event(WRONG).to_string());
    assert_eq!((output.code, output.stdout.as_str()), (1, ""));
}
