use serde_json::{Value, json};

use super::*;

/// The report on a folder with one file of `lines`.
fn score(lines: &[Value], server: Option<&str>) -> Result<(Value, String), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("set.jsonl"), lines.iter().map(|line| format!("{line}\r\n")).collect::<String>())
        .unwrap();
    let path = folder.path().to_str().unwrap();
    let server = server.map(|command| ["--timeout", "1", "--server", command]).into_iter().flatten();
    run(&Options::parse_from(["scorecard", "--only-data", "--data", path, "--out", path].into_iter().chain(server)))?;
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    Ok((serde_json::from_str(&read("report.json")).unwrap(), read("report.html")))
}

fn figure<'r>(report: &'r Value, name: &str) -> &'r Value {
    report["sections"][0]["figures"].as_array().unwrap().iter().find(|figure| figure["name"] == name).unwrap()
}

fn sum(text: &str, has_error: bool) -> Value {
    json!({"text": text, "has_error": has_error})
}

#[test]
fn each_kind_of_verdict_is_counted_with_its_interval() {
    // Two labels are wrong on purpose, to give a miss and a false block.
    let lines = [
        sum("2 + 2 = 5", true),
        sum("2 + 2 = 4", true),
        sum("3 × 3 = 9", false),
        sum("3 × 3 = 8", false),
        sum("1 + 1 = 2", false),
    ];
    let (report, _) = score(&lines, None).unwrap();
    let (caught, blocked) = (figure(&report, "set.caught"), figure(&report, "set.falsely_blocked"));
    assert_eq!([&caught["count"], &caught["total"], &blocked["count"], &blocked["total"]], [1, 2, 1, 3]);
    assert_eq!([&caught["low"], &caught["high"]], [0.0945, 0.9055]);
    assert_eq!(report["sections"][0]["table"]["rows"][0][2], "1");
}

#[test]
fn every_documented_format_is_read() {
    let question = "A bat and a ball cost $1.10 together. The bat costs $1 more than the ball. How much is the ball?";
    let lines = [
        json!({"text": "It may perhaps be so.", "hedged": true}),
        json!({"numbers": [3.1, 4.7, 2.2, 9.8, 5.3], "description": "Depths"}),
        json!({"question": question, "tempting": "$0.10", "right": "$0.05"}),
        json!({"id": "plain", "text": "The sky is blue."}),
        json!({"tool": "detect_drift", "arguments": {}, "expect": {"outcome": "INVALID"}}),
        json!({"sequence": ([[1; 20], [9; 20]].concat()), "change_points": {"a": [20], "b": [21, 35]}}),
    ];
    let (report, _) = score(&lines, None).unwrap();
    let row = report["sections"][0]["table"]["rows"][0].to_string();
    assert!(row.contains("100% (2 of 2") && row.contains("0% (0 of 3") && row.contains("100% (1 of 1"), "{row}");
    assert_eq!(figure(&report, "set.f1")["mean"], 0.9091);
}

#[test]
fn a_line_in_no_format_is_named() {
    let error = score(&[sum("1 + 1 = 2", false), json!({"text": "x", "has_eror": true})], None).unwrap_err();
    assert!(error.contains("set.jsonl, line 2"), "{error}");
}

#[test]
fn the_page_marks_the_wrong_figure_and_keeps_text_as_text() {
    let (_, page) = score(&[sum("Dear <img src=x onerror=alert(1)>,\n\nso 2 + 2 = 5.", true)], None).unwrap();
    assert!(page.contains(">5</mark>") && page.contains("onerror") && !page.contains("<img"));
}

#[cfg(unix)]
#[test]
fn another_server_is_scored_even_if_it_hangs() {
    let script = r#"
        answer() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
        while read -r line; do
            id=${line#*'"id":'}; id=${id%%,*}
            case $line in
                *'"initialize"'*) answer '{"serverInfo":{"name":"blocker","version":"9"}}' ;;
                *tools/list*) answer '{"tools":[{"name":"verify_arithmetic"}]}' ;;
                *hang*) ;;
                *tools/call*) answer '{"isError":true,"content":[{"text":"{\"status\":\"ENFORCEMENT_FAIL\"}"}]}' ;;
            esac
        done"#;
    let command = shlex::try_join(["sh", "-c", script]).unwrap();
    let lines = [sum("hang", true), sum("2 + 2 = 5", true), sum("2 + 2 = 4", false), json!({"text": "No such tool."})];
    let (report, _) = score(&lines, Some(&command)).unwrap();
    let section = &report["sections"][0];
    assert!(section["source"].as_str().unwrap().starts_with("blocker 9. 3 scenarios"), "{section}");
    assert_eq!([&figure(&report, "set.caught")["rate"], &figure(&report, "set.falsely_blocked")["rate"]], [0.5, 1.0]);
    assert_eq!(section["table"]["rows"][0][5], "1");
}

#[test]
fn the_manuals_second_command_scores_the_fixtures_and_the_unseen_questions() {
    let out = tempfile::tempdir().unwrap();
    let summary =
        run(&Options::parse_from(["scorecard", "--data", "benchmark/unseen", "--out", out.path().to_str().unwrap()]))
            .unwrap();
    for row in [
        "- All: defects caught: 100%",
        "- All: controls falsely blocked: 0% (0 of",
        "| detect_drift |",
        "| traps, naming |",
    ] {
        assert!(summary.contains(row), "{row} is not in {summary}");
    }
}
