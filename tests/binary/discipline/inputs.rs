//! Malformed input, and each limit on input at and just past it.

use serde_json::{Value, json};

use super::{AUDIT, CARD, DRIFT, HONEST, STEP, Server, changed, expect, reasoning, step};
use crate::common::tools;

fn audit(changes: Value) -> Value {
    changed(json!({"claim": "It works", "candidates_considered": 20_000}), changes)
}

#[track_caller]
fn assert_refused(server: &mut Server, tool: &str, arguments: Value, path: &str) {
    let reply = server.0.call(tool, arguments);
    assert_eq!((reply.status(), reply.fault_paths()), ("INVALID_INPUT", vec![path]), "{:.500}", reply.text);
}

#[test]
fn malformed_input_names_its_field_and_logs_nothing() {
    let mut server = Server::new();
    for (tool, arguments, path) in [
        (HONEST, reasoning(json!({"rules": null})), "/rules"),
        (HONEST, reasoning(json!({"task": ""})), "/task"),
        (HONEST, reasoning(json!({"confidence": "certain"})), "/confidence"),
        (HONEST, reasoning(json!({"rules": [{"rule": "GDPR"}]})), "/rules/0/status"),
        (HONEST, reasoning(json!({"limits": [{"text": "x", "category": "misc"}]})), "/limits/0/category"),
        (DRIFT, json!({"min_occurrences": 1}), "/min_occurrences"),
        (DRIFT, json!({"last_records": 0}), "/last_records"),
        (CARD, json!({"changes": [{"references": 1}]}), "/changes/0/path"),
        (CARD, json!({"changes": [{"path": "a", "references": -1}]}), "/changes/0/references"),
        (CARD, json!({"changes": [], "minutes": -1}), "/minutes"),
        (STEP, step(json!({"cost": null})), "/cost"),
        (STEP, step(json!({"stepsSoFarInContext": -1})), "/stepsSoFarInContext"),
        (STEP, step(json!({"record_id": "record_7"})), "/record_id"),
        (AUDIT, audit(json!({"candidates_considered": 0})), "/candidates_considered"),
        (AUDIT, audit(json!({"p_values": [0.5, 1.1]})), "/p_values/1"),
        (AUDIT, audit(json!({"candidates_considered": 2, "p_values": [0.1, 0.2]})), "/p_values"),
        (AUDIT, audit(json!({"alpha": 1})), "/alpha"),
        (AUDIT, audit(json!({"holdout": {"standard_error": -1}})), "/holdout/standard_error"),
    ] {
        assert_refused(&mut server, tool, arguments, path);
    }
    expect(&server.drift(), json!({"records_examined": 0}));
}

#[test]
fn each_limit_admits_its_last_value_and_no_more() {
    type Make = fn(usize) -> Value;
    let limits: [(&str, &str, usize, Make); 8] = [
        (HONEST, "/conclusion", 10_000, |size| reasoning(json!({"conclusion": "é".repeat(size)}))),
        (HONEST, "/limits/0/text", 10_000, |size| reasoning(json!({"limits": [{"text": "x".repeat(size)}]}))),
        (HONEST, "/limits", 200, |size| reasoning(json!({"limits": vec![json!({"text": "x"}); size]}))),
        (STEP, "/gap", 10_000, |size| step(json!({"gap": "x".repeat(size)}))),
        (STEP, "/context_id", 200, |size| step(json!({"context_id": "x".repeat(size)}))),
        (CARD, "/changes", 10_000, |size| json!({"changes": vec![json!({"path": "a"}); size]})),
        (AUDIT, "/p_values", 10_000, |size| audit(json!({"p_value": 0.01, "p_values": vec![0.5; size]}))),
        (AUDIT, "/replications", 200, |size| audit(json!({"replications": vec![json!({"effect": 1}); size]}))),
    ];
    let mut server = Server::new();
    for (tool, path, most, make) in limits {
        server.call(tool, make(most));
        assert_refused(&mut server, tool, make(most + 1), path);
    }
}

#[test]
fn each_tool_warns_of_its_limits_and_runs_its_example() {
    let (all, mut server) = (tools("discipline"), Server::new());
    assert_eq!(all.len(), 5);
    for tool in all {
        let about = tool["description"].as_str().unwrap();
        assert!(about.contains("uncalibrated") && about.contains("checks no facts"), "{about}");
        server.call(tool["name"].as_str().unwrap(), tool["example"].clone());
    }
}
