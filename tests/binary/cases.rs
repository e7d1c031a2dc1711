//! Every recorded case: the tool answers, the result fits its schema, and the verdict is right.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::common::{Client, call, case, example, files, repo, tools};

#[test]
fn every_case_gets_its_verdict_in_a_result_that_fits_the_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let mut schema_of = BTreeMap::new();
    let tools = tools("core,answer");
    for tool in &tools {
        let name = tool["name"].as_str().unwrap();
        let location = format!("urn:ct-mcp:{name}");
        compiler.add_resource(&location, tool["resultSchema"].clone()).unwrap();
        schema_of.insert(name, compiler.compile(&location, &mut schemas).unwrap());
    }

    let cases: Vec<_> = files(&repo("fixtures/cases"), "jsonl").iter().flat_map(|file| case::read(file)).collect();
    let mut client = Client::start(&["--toolsets", "all"], &[]);
    let (mut failures, mut called) = (Vec::new(), BTreeSet::new());
    for case in &cases {
        let tool = case["tool"].as_str().unwrap();
        called.insert(tool);
        let reply = client.call(tool, case["arguments"].clone());
        let mut problems = case::mismatches(&reply, &case["expect"]);
        if reply.status() != "INVALID_INPUT" {
            problems.extend(schemas.validate(reply.result(), schema_of[tool]).err().map(|error| format!("{error:#}")));
        }
        if !problems.is_empty() {
            failures.push(format!("{}: {}", case["id"], problems.join("; ")));
        }
    }
    assert!(failures.is_empty(), "{} of {} cases failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
    assert_eq!(called, schema_of.into_keys().collect(), "every tool needs cases");
}

#[test]
fn the_runner_tells_a_met_expectation_from_an_unmet_one() {
    let reply = call("check_plan_validity", example("check_plan_validity"));
    for (path, met, unmet) in [
        ("outcome", json!("ENFORCEMENT_FAIL"), json!("PASS")),
        ("outcome", json!({"$in": ["PASS", "ENFORCEMENT_FAIL"]}), json!({"$in": ["PASS"]})),
        ("text", json!({"$has": "SHIP"}), json!({"$has": "sail"})),
        ("mechanisms", json!({"$lacks": "missing"}), json!({"$lacks": "missing_prerequisite"})),
        ("result.step_count", json!(2.001), json!(2.002)),
        ("result.step_count", json!({"$exact": 2.0}), json!({"$exact": 2.001})),
        ("result.step_count", json!({"$min": 2, "$max": 2}), json!({"$min": 2, "$max": 1})),
        ("result.critical_path", json!({"$set": ["ship", "build"]}), json!({"$set": ["ship"]})),
        ("result.critical_path", json!({"$len": 2}), json!({"$len": 1})),
        ("result.critical_path.1", json!("ship"), json!("build")),
        ("result.missing_prerequisites.*.missing_dep", json!(["test"]), json!([])),
        ("result.absent", json!({"$present": false}), json!(null)),
    ] {
        assert_eq!(case::mismatches(&reply, &json!({path: met})), [""; 0]);
        assert_eq!(case::mismatches(&reply, &json!({path: unmet})).len(), 1, "{path}: {unmet}");
    }
}
