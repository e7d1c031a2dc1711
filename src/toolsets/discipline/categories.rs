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
        Phrases::new(
            "untested|test+|coverage|exercised|qa|unexercised, never|not ?been run|ran|executed|tried|rehearsed|reproduced, nobody ?has ran|run|tried, dry run",
        ),
    ),
    (
        Category::UnverifiedSource,
        Phrases::new(
            "unverified|unconfirmed|source+|citation+|cited|hearsay|rumour+|rumor+|blog+|forum+|anecdot*|secondhand|wiki*|documentation|docs|provenance|tweet+|reddit|trusted|marketing|brochure+|preprint+|uncited|unsourced, from memory, second hand, word for it, self reported, face value, press release+, vendor*|supplier*|author's ?own claim+|figures|numbers|word, rely+ on ?the|a vendor*|summary|abstract",
        ),
    ),
    (
        Category::MissingData,
        Phrases::new(
            "missing|incomplete|unavailable|sample+|sparse|absent|blank|unrecorded|unreported, no ?_ data|logs|metrics|records|figures|numbers|history|telemetry, lack+ ?of ?_ data, no access, gap+ in, only _ ?_ of data, only # ?out of, not available|recorded|collected|retained|provided|supplied|reported, data ?only cover+|end+|stop+",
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
            "retry+|retried|idempot*|duplicate+|duplication|dedup*|deduplicat*|twice|replay+|redeliver*|resend+|resent|resubmi*|rerun+|reprocess*|repeated, re send+|sent|deliver*|run+|submi*, at least|most once, exactly once, more than once, double charg*|bill*|submi*|pay*|send*|click*|count*|book*|post*|spend*, second time|attempt|charge|copy, sent|delivered|submitted|charged|processed|applied|run again, bill+|pay+|paid|spend+ twice",
        ),
    ),
    (
        Category::ErrorHandling,
        Phrases::new(
            "error+|exception+|unhandled|uncaught|panic+|crash+|failure+|fallback+|rollback+|timeout+|swallow+|recovery|malformed|5xx|4xx|outage+, is|are ?silently ignored|dropped, time+ out, unhappy path+, fails|fail midway|halfway|silently, if|when ?the|a|an _ ?_ fails|fail|throws, not|never handled|caught, is|goes down|unreachable",
        ),
    ),
    (
        Category::Security,
        Phrases::new(
            "secur*|insecure|auth|authenticat*|authoriz*|authoris*|permission+|privilege+|credential+|secret+|password+|encrypt*|unencrypted|inject*|xss|csrf|ssrf|vulnerab*|attack*|exploit*|saniti*|unsaniti*|cve|tls|plaintext|cors|malware|phishing|pentest*|firewall+|oauth|rbac|unauthori*|unauthenticated|spoof*|tamper*, access control, api|private|access|session|bearer|signing key+|token+, token+ leak+|expiry, plain text, who can|may access|read|see|call, admin endpoint+|rights|access|role+",
        ),
    ),
    (
        Category::Performance,
        Phrases::new(
            "performance|latency|throughput|slow*|speed|benchmark+|profiled|profiling|profiler|scale+|scalab*|load|cpu|memory|p95|p99|bottleneck+, response time+, peak|heavy traffic, table|sequential|seq scan+, cold start+, requests|queries per|a second, rps|qps|quadratic",
        ),
    ),
    (
        Category::Compatibility,
        Phrases::new(
            "compatib*|incompatib*|backward+|legacy|deprecat*|browser+|safari|firefox|windows|macos|android|ios|platform+|portab*|upgrade+|interop*|chrome|linux|unsupported|downgrade+, # support, older|old|previous|newer ?_ version+|client+|release+|browser+|device+, breaking change+, break+ ?_ clients|callers|consumers|plugins|integrations, api contract+",
        ),
    ),
    (
        Category::Legal,
        Phrases::new(
            "legal*|illegal|law+|lawyer+|counsel|licen*|gdpr|hipaa|ccpa|complian*|regulat*|copyright+|patent+|trademark+|contract+|liabil*|consent|jurisdiction+|privacy, terms of service|use",
        ),
    ),
    (
        Category::Cost,
        Phrases::new("cost+|price+|budget+|expens*|spend+|bill|bills|fee|fees|egress|afford*|cheap*|unbudgeted"),
    ),
];

/// Words of the vocabulary in senses that say nothing of the category.
static OTHER_SENSES: Phrases = Phrases::new(
    "error bar+|term+, margin of error, spelling|rounding|standard|sampling|measurement|human error+, with the exception,
     horse|arms|boat|senate race+, race and|or ethnicity|gender|age, lock in|screen+|file+, email|forum|comment thread+,
     source code|file+|map+, open source, time|maintenance windows, dependency injection, memory foam,
     likert|rating|pay|grey|gray scale+, load rating+|bearing, teaching load, securities",
);

impl Category {
    /// The one with the most matching terms. Of equals, the later is the more particular.
    pub(super) fn of(text: &str) -> Self {
        let tokens = tokenize(text);
        // A word belongs to the longest phrase that holds it: "from memory" is no matter of performance.
        let mut longest = vec![0; tokens.len()];
        for found in VOCABULARY.iter().flat_map(|(_, words)| words.find_all(&tokens)) {
            found.clone().for_each(|at| longest[at] = found.len().max(longest[at]));
        }
        OTHER_SENSES.find_all(&tokens).flatten().for_each(|at| longest[at] = usize::MAX);
        let matches = |words: &Phrases| {
            let own = words.find_all(&tokens).filter(|found| longest[found.start] == found.len());
            own.map(|found| tokens[found.start].text()).collect::<BTreeSet<_>>().len()
        };
        let scored = VOCABULARY.iter().map(|(category, words)| (matches(words), *category));
        scored.filter(|(count, _)| *count > 0).max().map_or(Self::Other, |(_, category)| category)
    }
}
