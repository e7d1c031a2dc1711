//! What the discipline toolset costs once its log is full.

use serde_json::{Value, json};

use crate::peer::{self, Peer};
use crate::timer::{Samples, heading, row, shown};

const LIMITS: usize = 10_000;

const ADMISSIONS: &str = "I did not test|We have no data on|Nobody has measured|I assumed the best about|\
    There was no time to review|I could not reproduce|The docs are silent on|I only skimmed the code for|\
    No alert covers|I relied on a blog post for";
const OWNERS: &str = "billing|checkout|search|inventory|shipping|payroll|catalog|signup|analytics|support|tax|\
    loyalty|fraud|email|mobile|partner|admin|reporting|pricing|warehouse|booking|identity|ledger|media|chat";
const PARTS: &str = "worker|queue|cache|gateway|scheduler|importer|webhook|index|replica|client|migration|dashboard|\
    exporter|parser|proxy|consumer|bucket|cron job|feature flag|rate limiter";
const TOPICS: &str = "retries|duplicate deliveries|lock contention|timeouts|token expiry|peak latency|memory use|\
    older clients|licence terms|egress fees|clock skew|partial failures|schema changes|time zones|rounding|\
    pagination|Unicode names|empty batches|access control|backups|disk growth|cold starts|ordering|large uploads";
const CONDITIONS: &str = "|||after a failover|under holiday traffic|on the staging cluster|during a deploy|\
    for customers in Brazil|when the network drops|with two regions active|at month end|on ARM hosts|\
    behind the CDN|since the March upgrade|for deleted accounts|while a restore runs";

/// Picks the same words on every run.
struct Writer(u64);

impl Writer {
    fn pick(&mut self, choices: &'static str) -> &'static str {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choices.split('|').nth((self.0 >> 33) as usize % choices.split('|').count()).unwrap()
    }

    /// A call of `honest_reason` with one limit.
    fn call(&mut self, task: usize) -> Value {
        let [admission, topic, owner, part, condition] =
            [ADMISSIONS, TOPICS, OWNERS, PARTS, CONDITIONS].map(|choices| self.pick(choices));
        json!({
            "task": format!("Is change {task} safe to release?"),
            "conclusion": "Release it.",
            "confidence": "moderate",
            "evidence": [{"text": "All 412 tests pass on the release branch", "source": "CI", "kind": "observed"}],
            "falsifiers": [{"condition": "The canary's error rate doubles"}],
            "limits": [{"text": format!("{admission} {topic} in the {owner} {part} {condition}")}],
            "rules": [],
        })
    }
}

fn result(server: &mut Peer, line: &str) -> Value {
    let mut reply: Value = serde_json::from_str(&server.exchange(line)).unwrap();
    assert!(reply["result"]["isError"].is_null(), "{reply}");
    reply["result"]["structuredContent"].take()
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = peer::ct_mcp(&["--stdio", "--toolsets", "discipline", "--data-dir"]);
    let mut server = Peer::start(command.arg(folder.path())).unwrap();
    let mut writer = Writer(1);

    // The server makes the file. Filling it by calls would take minutes, so the other rows are written directly.
    result(&mut server, &peer::tool_call("honest_reason", &writer.call(0)));
    let mut log = rusqlite::Connection::open(folder.path().join("discipline.db")).unwrap();
    let rows = log.transaction().unwrap();
    for task in 1..LIMITS {
        let category = writer.pick("untested|missing_data|assumption|concurrency|retry_safety|performance|other");
        let text = writer.call(task)["limits"][0]["text"].take();
        let record = "INSERT INTO records (task_sha256, verdict, confidence) VALUES (?1, 'ok', 'moderate')";
        rows.execute(record, [format!("{task:032}").as_bytes()]).unwrap();
        let limit = "INSERT INTO limits (record_id, text, category) VALUES (last_insert_rowid(), ?1, ?2)";
        rows.execute(limit, [text.as_str().unwrap(), category]).unwrap();
    }
    rows.commit().unwrap();
    drop(log);

    heading(&["Call", "Records read", "Median"]);
    for arguments in [json!({"last_records": LIMITS}), json!({})] {
        let line = peer::tool_call("check_alignment_drift", &arguments);
        let records = result(&mut server, &line)["records_examined"].to_string();
        let median = Samples::of(|| (), |()| server.exchange(&line)).median();
        row("`check_alignment_drift`", &[records, shown(median)]);
    }
    let mut tasks = LIMITS..;
    let line = || peer::tool_call("honest_reason", &writer.call(tasks.next().unwrap()));
    let median = Samples::of(line, |line| result(&mut server, &line)).median();
    row("`honest_reason`", &["500".into(), shown(median)]);
}
