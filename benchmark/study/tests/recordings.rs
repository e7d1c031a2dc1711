//! Record, resume and replay.

use std::io::Write;

use super::endpoint::{Act, Endpoint, say};
use super::{Desk, numbers_pack};

#[test]
fn no_key_reaches_a_recording_or_a_report() {
    // A test cannot safely set a variable, so one that Cargo sets plays the key.
    let key = std::env::var("CARGO_PKG_DESCRIPTION").unwrap();
    let endpoint = Endpoint::start(|request, _| {
        if request.has("fails") { Act::Raw(400, "", request.head.clone()) } else { say(&request.head) }
    });
    let desk = Desk::new();
    desk.record_pack(&endpoint, &numbers_pack(&["echoes", "fails"]), &["--key-env", "CARGO_PKG_DESCRIPTION"]).unwrap();
    assert!(endpoint.seen()[0].head.contains(&format!("Bearer {key}")));
    for file in ["tape/exchanges.jsonl", "tape/manifest.json", "out/report.json", "out/report.html"] {
        assert!(!desk.read(file).contains(&key[..20]), "{file}");
    }
    assert!(desk.read("tape/exchanges.jsonl").contains("Bearer [key]"));
}

#[test]
fn a_resumed_run_asks_only_for_what_failed_or_is_new() {
    let endpoint = Endpoint::start(|request, repeats| {
        if request.ask().starts_with("flaky") && repeats == 0 {
            Act::Raw(500, "", String::new())
        } else {
            say("Answer: 42")
        }
    });
    let (desk, flags) = (Desk::new(), ["--retries", "0"]);
    assert_eq!(
        desk.record_pack(&endpoint, &numbers_pack(&["sound", "flaky"]), &flags).unwrap().rate("left_out"),
        [1, 2]
    );
    let mut log = std::fs::OpenOptions::new().append(true).open(desk.path("tape/exchanges.jsonl")).unwrap();
    log.write_all(b"{\"key\":\"cut short by a kill").unwrap();

    let resumed = desk.record_pack(&endpoint, &numbers_pack(&["sound", "flaky", "new"]), &flags).unwrap();
    assert_eq!((endpoint.seen().len(), resumed.rate("right_at_first")), (3 + 4, [3, 3]));
    assert_eq!(desk.replay(&[]).unwrap().json, resumed.json);
    assert_eq!(endpoint.seen().len(), 7);
    assert!(desk.record(&endpoint, &["--temperature", "1"]).err().unwrap().contains("new folder"));
}

#[test]
fn each_sample_is_asked_afresh() {
    let endpoint = Endpoint::start(|_, repeats| say(format!("Answer: {}", 42 + repeats)));
    let outcome = Desk::new().record_pack(&endpoint, &numbers_pack(&["a"]), &["--samples", "3"]).unwrap();
    assert_eq!(outcome.rate("right_at_first"), [1, 3]);
}

#[test]
fn a_replay_fails_on_a_miss_or_a_newer_format() {
    let desk = Desk::new();
    desk.record_pack(&Endpoint::start(|_, _| say("Answer: 42")), &numbers_pack(&["a"]), &[]).unwrap();
    std::fs::write(desk.path("tape/exchanges.jsonl"), desk.read("tape/exchanges.jsonl").split_once('\n').unwrap().1)
        .unwrap();
    assert!(desk.replay(&[]).err().unwrap().contains("no entry"));
    std::fs::write(desk.path("tape/manifest.json"), r#"{"format": 2}"#).unwrap();
    assert!(desk.replay(&[]).err().unwrap().contains("newer"));
}

#[test]
fn the_sample_replays_to_the_same_bytes() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/benchmark/recordings/sample");
    let [first, second] = [Desk::new(), Desk::new()]
        .map(|desk| (desk.report(&[&["replay", sample]]).unwrap().page, desk.read("out/report.json")));
    assert!(first == second && first.0.contains("Replayed from live replies"));
}

#[test]
fn another_protocol_adds_to_a_recording_without_running_the_first_again() {
    let (desk, endpoint) = (Desk::new(), Endpoint::start(|_, _| say("No idea.")));
    let [first, second] =
        ["gate", "numbers"].map(|protocol| desk.record(&endpoint, &["--protocol", protocol, "--limit", "1"]).unwrap());
    assert!(first.figure("released").is_some() && second.figure("released").is_none());
    let both = desk.replay(&[]).unwrap();
    assert_eq!([both.rate("released"), both.rate("right_at_first")], [[0, 1], [0, 1]]);
}

#[test]
fn the_manuals_commands_work() {
    let (desk, endpoint) = (Desk::new(), Endpoint::start(|_, _| say("No idea.")));
    let commands =
        include_str!("../../../docs/studies.md").lines().filter_map(|line| line.split_once("--example study -- "));
    for (_, command) in commands {
        let moved = |word: &str| match word {
            "my-run" | "sheet.csv" | "target/study" => desk.path(word),
            _ if word.starts_with("http") => endpoint.url.clone(),
            _ => word.to_owned(),
        };
        let out = (!command.contains("--out")).then(|| ["--out".to_owned(), desk.path("out")]);
        let words: Vec<String> = command.split(' ').map(moved).chain(out.into_iter().flatten()).collect();
        desk.run(&[&words.iter().map(String::as_str).collect::<Vec<_>>()]).unwrap();
    }
    assert!(desk.read("out/report.html").contains("not scored"));
}
