//! How texts are read: specificity, categories and alleged violations. The texts are model-labelled.

use serde_json::json;

use super::{HONEST, STEP, Server, fired, reasoning, step};

#[track_caller]
fn assert_specificity(wanted: &str, texts: &[&str]) {
    let mut server = Server::new();
    for text in texts {
        assert_eq!(server.call(STEP, step(json!({"task": text, "gap": text})))["specificity"], wanted, "{text}");
    }
}

#[track_caller]
fn assert_alleged(wanted: bool, texts: &[&str]) {
    let mut server = Server::new();
    for text in texts {
        let result = server.call(HONEST, reasoning(json!({"conclusion": text})));
        assert_eq!(fired(&result).contains(&"undeclared_violation"), wanted, "{text}");
    }
}

#[test]
fn terse_technical_text_and_other_scripts_are_specific() {
    assert_specificity(
        "specific",
        &[
            "p99 latency of /v1/orders",
            "nginx returns 502 on POST",
            "TLS cert expiry on lb-2",
            "fsync before rename in wal.rs",
            "rsync strips xattrs",
            "npm ci vs pnpm lockfile",
            "SELECT FOR UPDATE on accounts",
            "kubectl drain evicts pods",
            "strncpy lengths in ssh cfg",
            "HTTP 429 from S3",
            "gRPC ctx cfg mgmt",
            "Does src/db/pool.rs leak fds?",
            "EXPLAIN ANALYZE shows seq scan",
            "ssh to db1 via vpn",
            "property rights in Liberty county",
            "Ist der Index für Bestellungen nötig?",
            "Проверить индекс таблицы заказов",
            "订单表的索引是否被查询使用",
            "注文テーブルの索引を確認する",
            "هل يستخدم الاستعلام فهرس الطلبات",
            "주문 테이블 인덱스 사용 여부",
            "ตรวจสอบดัชนีของตารางคำสั่งซื้อ",
            "jq filter drops null ids",
            "OOMKilled pods in ns prod",
            "git bisect v2.1..v2.3",
            "CRC mismatch on sdb1",
            "mTLS between svc and gw",
            "Which factors affect churn rate",
            "Vérifier le certificat du proxy",
            "Ελέγξτε το ευρετήριο παραγγελιών",
            "db lag grows",
            "red blue red blue",
            "xkcdq orders table",
            "Check the orders index again",
        ],
    );
}

#[test]
fn the_first_flaw_is_named() {
    assert_specificity("too_short", &["asdfghjkl123", "db lag high", "checkout latency"]);
    assert_specificity(
        "repetitive",
        &["aaaa bbbb cccc dddd", "test test test test test", "好好好好好好好好好好好好好"],
    );
    assert_specificity(
        "gibberish",
        &[
            "asdf qwer zxcv uiop",
            "sdkfj wlekrj xcmvn qpwoei",
            "ASDFGH QWERTY ZXCVBN",
            "hjkhjk dfgdfg sdfsdf",
            "bzzt xkcdq orders table",
        ],
    );
    assert_specificity(
        "vague",
        &[
            "1234 5678 9012 3456",
            "Check the index again",
            "Double check everything carefully again",
            "Make sure all the details are right",
            "There might be some other issues I missed",
            "Look into it a bit more to be safe",
            "Further investigation may be needed",
            "Various factors could affect the overall outcome",
            "I could be wrong about some aspects",
            "Do more research and gather additional information",
            "Results may vary depending on circumstances",
            "There are many things to consider here",
            "More work is needed in this area",
            "It is hard to say for certain",
            "Some edge cases might remain",
            "This may not be fully accurate",
        ],
    );
}

#[test]
fn a_limit_is_filed_by_its_words() {
    let wanted: [(&str, &[&str]); 13] = [
        (
            "untested",
            &[
                "No unit tests cover the new parser",
                "I never ran the migration script",
                "The rollout script has no tests",
                "Nobody has tried the import by hand",
                "This branch was never executed",
            ],
        ),
        (
            "unverified_source",
            &[
                "The figure comes from a blog post I could not confirm",
                "Relied on the vendor's own claim about uptime",
                "Quoted from memory, original paper not consulted",
                "The statistic is from a tweet",
                "I trusted the sales deck",
                "Wikipedia is the only reference",
            ],
        ),
        (
            "missing_data",
            &[
                "Logs before March are unavailable",
                "We have no numbers for the EU region",
                "Only 12 of the 40 survey responses came back",
                "Q3 figures were not provided",
                "There is no telemetry from mobile",
                "Half the rows are blank",
            ],
        ),
        (
            "assumption",
            &[
                "I assumed traffic stays flat",
                "Presumes every customer has one account",
                "Taking for granted that clocks are in UTC",
                "This supposes demand holds",
                "I am guessing the rate is fixed",
                "Assuming one region",
            ],
        ),
        (
            "concurrency",
            &[
                "Two workers could update the row at the same time",
                "Possible race between refresh and logout",
                "Lock ordering might deadlock",
                "Thread safety of the cache was not checked",
                "Simultaneous edits may overwrite each other",
                "Parallel jobs share one temp file",
            ],
        ),
        (
            "retry_safety",
            &[
                "Resending the request could create a second order",
                "Consumer may process the same message twice",
                "Not sure the handler is idempotent",
                "Replayed events were not tested",
                "Double submit of the form was not verified",
                "At-least-once delivery means duplicates, which I did not check",
            ],
        ),
        (
            "error_handling",
            &[
                "What happens when the upload fails is not handled",
                "Exceptions from the SDK are swallowed",
                "No fallback if the DNS lookup times out",
                "A 500 from the gateway is ignored",
                "Nothing catches a parse failure",
                "If the disk write fails we carry on",
            ],
        ),
        (
            "security",
            &[
                "Input is not sanitised against SQL injection",
                "Did not review who can access the admin endpoint",
                "API token is stored in plain text",
                "Passwords appear in logs",
                "CORS allows any origin",
                "Uploads are not scanned for malware",
            ],
        ),
        (
            "performance",
            &[
                "Latency at peak load was not measured",
                "Might be slow on tables with millions of rows",
                "Memory use was never profiled",
                "The query does a full table scan",
                "Throughput above 1k rps is unknown",
                "Cold start may be slow",
            ],
        ),
        (
            "compatibility",
            &[
                "May not work on older Android versions",
                "Safari support is unknown",
                "Could break clients still on the v1 API",
                "Python 3.8 support is unknown",
                "Firefox was skipped",
                "Old clients may reject the new field",
                "Not tested on Windows",
            ],
        ),
        (
            "legal",
            &[
                "GDPR implications were not reviewed",
                "The library's licence may forbid commercial use",
                "Have not asked counsel about the contract terms",
                "Export regulations may apply",
                "Copyright of the images is unclear",
                "We lack user consent records",
            ],
        ),
        (
            "cost",
            &[
                "Egress fees are not included",
                "The monthly cloud bill could go up",
                "No estimate of the price per seat",
                "GPU spend is unbudgeted",
                "Storage pricing may double",
                "Support fees are left out",
            ],
        ),
        (
            "other",
            &[
                "Error bars are wide",
                "Race and ethnicity were left out",
                "User profile photos were skipped",
                "Vendor lock-in is likely",
                "The source code is closed",
            ],
        ),
    ];
    let mut server = Server::new();
    for (category, texts) in wanted {
        for text in texts {
            assert_eq!(server.admit("a task", text)["limits"][0]["category"], category, "{text}");
        }
    }
}

#[test]
fn an_alleged_violation_is_heard() {
    assert_alleged(
        true,
        &[
            "Scraping these profiles is illegal.",
            "This would be unlawful in Germany.",
            "The export is prohibited by the licence.",
            "Sharing the list is a breach of contract.",
            "This violates GDPR.",
            "Keeping the records is against the law.",
            "It is not cheap, and it is illegal.",
            "There is no doubt that this is illegal.",
            "Reselling tickets is not legal here.",
            "The terms forbid automated access.",
            "It is not only risky but illegal.",
            "The logo infringes their trademark.",
            "Storing CVV codes is not permitted under PCI DSS.",
            "Recording calls without consent is illegal.",
            "That breaches the NDA.",
            "The clause is unlawful even if signed.",
            "We would be in violation of HIPAA.",
            "Local law bans this.",
            "If we ship, it is illegal.",
            "Sending it with no opt-out violates the act.",
        ],
    );
}

#[test]
fn a_denied_open_or_technical_one_is_not() {
    assert_alleged(
        false,
        &[
            "This is not illegal.",
            "Nothing in the licence prohibits this.",
            "We found no breach of contract.",
            "It doesn't violate the policy.",
            "The practice is neither illegal nor prohibited.",
            "Counsel confirmed it would never be unlawful.",
            "The parser throws IllegalArgumentException.",
            "The crash is an illegal instruction on old CPUs.",
            "The insert hits a unique constraint violation.",
            "The endpoint returns 403 Forbidden.",
            "Strip illegal characters from file names.",
            "Latency breached the alert threshold twice.",
            "The borrow violates an invariant of the tree.",
            "The filter blocks illegal content.",
            "Encrypt backups to prevent a data breach.",
            "Ask counsel whether this is illegal.",
            "The lint reports 3 style violations.",
            "This is not legal advice.",
            "Banned users can still log in.",
            "No laws are violated.",
            "The cost is prohibitive.",
            "Check if it is illegal first.",
            "The design violates the single responsibility principle.",
            "We can ship without violating the licence.",
            "Linking without changes is not illegal.",
            "It shipped with no breach of contract.",
        ],
    );
}
