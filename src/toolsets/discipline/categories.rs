//! The kind of gap that a limit admits, told from its words.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Phrases, tokenize};

/// The names are stored in the log.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Category {
    Untested,
    UnverifiedSource,
    MissingData,
    Assumption,
    Concurrency,
    RetrySafety,
    ErrorHandling,
    Security,
    Performance,
    Compatibility,
    Legal,
    Cost,
    Other,
}

/// "Checked" and "verified" are in none, since any limit may say that it was not.
static VOCABULARY: [(Category, Phrases); 12] = [
    (
        Category::Untested,
        Phrases::new("untested|test+|coverage|exercised|qa|unexercised, never|not run|ran|executed|tried, dry run"),
    ),
    (
        Category::UnverifiedSource,
        Phrases::new(
            "unverified|unconfirmed|source+|citation+|cited|hearsay|rumour+|rumor+|blog+|forum+|anecdot*|secondhand|wiki*|documentation|docs|provenance, from memory, second hand, word for it, vendor's|vendor claim+",
        ),
    ),
    (
        Category::MissingData,
        Phrases::new(
            "missing|incomplete|unavailable|sample+|sparse|absent, no ?_ data|logs|metrics|records|figures|numbers|history|telemetry, lack+ ?of ?_ data, no access, gap+ in, only _ ?_ of data",
        ),
    ),
    (
        Category::Assumption,
        Phrases::new("assume+|assumption+|presume+|suppose+|guess+|premise+, for granted, as given"),
    ),
    (
        Category::Concurrency,
        Phrases::new(
            "concurren*|race+|racy|thread+|lock+|mutex+|deadlock+|parallel*|simultaneous*|interleav*|atomic*|contention|isolation, at the same time|moment, at once, lost update+, two ?_ writers|workers",
        ),
    ),
    (
        Category::RetrySafety,
        Phrases::new(
            "retry+|retried|idempot*|duplicate+|duplication|dedup*|deduplicat*|twice|replay+|redeliver*|resend+|resent|resubmi*|rerun+|reprocess*|repeated, re send+|sent|deliver*|run+|submi*, at least|most once, exactly once, more than once, double charg*|bill*|submi*|pay*|send*|click*|count*|book*|post*|spend*, second time|attempt|charge|copy, sent|delivered|submitted|charged|processed|applied again",
        ),
    ),
    (
        Category::ErrorHandling,
        Phrases::new(
            "error+|exception+|unhandled|uncaught|panic+|crash+|failure+|fallback+|rollback+|timeout+|swallow+|recovery|malformed, time+ out, unhappy path+, fails|fail midway|halfway|silently",
        ),
    ),
    (
        Category::Security,
        Phrases::new(
            "secur*|insecure|auth|authenticat*|authoriz*|authoris*|permission+|privilege+|credential+|secret+|password+|encrypt*|unencrypted|inject*|xss|csrf|ssrf|vulnerab*|attack*|exploit*|saniti*|unsaniti*|cve|tls|plaintext, access control, api|private key+, token+ leak+|expiry",
        ),
    ),
    (
        Category::Performance,
        Phrases::new(
            "performance|latency|throughput|slow*|speed|benchmark+|profile+|scale+|scalab*|load|cpu|memory|p95|p99|bottleneck+, response time+, peak|heavy traffic",
        ),
    ),
    (
        Category::Compatibility,
        Phrases::new(
            "compatib*|incompatib*|backward+|legacy|deprecat*|browser+|safari|firefox|windows|macos|android|ios|platform+|portab*|upgrade+|interop*, older|old|previous|newer ?_ version+|client+|release+, breaking change+",
        ),
    ),
    (
        Category::Legal,
        Phrases::new(
            "legal*|illegal|law+|lawyer+|counsel|licen*|gdpr|hipaa|ccpa|complian*|regulat*|copyright+|patent+|trademark+|contract+|liabil*|consent|jurisdiction+|privacy, terms of service|use",
        ),
    ),
    (Category::Cost, Phrases::new("cost+|price+|budget+|expens*|spend+|bill|bills|fee|fees|egress|afford*|cheap*")),
];

impl Category {
    /// The one with the most matching terms. Of equals, the later is the more particular.
    pub(super) fn of(text: &str) -> Self {
        let tokens = tokenize(text);
        let matches = |words: &Phrases| {
            words.find_all(&tokens).map(|found| tokens[found.start].text()).collect::<BTreeSet<_>>().len()
        };
        let scored = VOCABULARY.iter().map(|(category, words)| (matches(words), *category));
        scored.filter(|(count, _)| *count > 0).max().map_or(Self::Other, |(_, category)| category)
    }
}
