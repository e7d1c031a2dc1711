//! What kind of claim an answer makes, and so which contracts it calls for.

use serde::Serialize;

use super::Contract;
use crate::text::{Phrases, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Default)]
#[serde(rename_all = "snake_case")]
pub(super) enum ClaimType {
    Arithmetic,
    Empirical,
    Forecast,
    Tradeoff,
    Safety,
    Architectural,
    #[default]
    Unknown,
}

static ARITHMETIC: [Phrases; 9] = [
    Phrases::new("# +|-|*|×|x|/|÷ #"),
    Phrases::new("= ?$ #"),
    Phrases::new("total+ ?of|is|: ?$ #, # ?_ in total"),
    Phrases::new("average+|mean ?of|is|: ?$ #"),
    Phrases::new("grow+|growth|grew ?of|by|is #"),
    Phrases::new("rate ?of|is|: #"),
    Phrases::new("sum+ ?of|is|to ?$ #"),
    Phrases::new("# % of ?$ #"),
    Phrases::new("equals ?$ #, comes|came to ?$ #, multiplied|divided by #"),
];
static EMPIRICAL: [Phrases; 5] = [
    Phrases::new("measure+|measurement+|observe+|tested|benchmark+|experiment+|survey+, a|the|one|our study|trial"),
    Phrases::new("p50|p90|p95|p99|p99.9|percentile+"),
    Phrases::new("load|stress|soak test+"),
    Phrases::new("prometheus|grafana|datadog|cloudwatch|splunk|telemetry, new relic"),
    Phrases::new("data|logs|metrics|results|studies|researchers show+|indicate+|found, in production"),
];
static FORECAST: [Phrases; 4] = [
    Phrases::new("predict+|prediction+|estimate+|expect+|forecast+|projected|projection+|anticipate+, we|i project"),
    Phrases::new(
        "will|should ?_ handle|scale|support|reach|grow|sustain|hit|rise|fall|exceed, at the|this ?current|present rate|trend|pace",
    ),
    Phrases::new("by ?the end|next|q1|q2|q3|q4|#, within # days|weeks|months|years, deadline+"),
    Phrases::new("confident|confidence|likely|probability"),
];
static TRADEOFF: [Phrases; 5] = [
    Phrases::new("versus|vs|whereas, compared to|with"),
    Phrases::new("pros|cons|advantage+|disadvantage+|drawback+|downside+|upside+"),
    Phrases::new("option|alternative|approach a|b|c|#"),
    Phrases::new("prefer+|recommend+|choose|chose ?_ ?_ ?_ ?_ because|over|since"),
    Phrases::new("tradeoff+, trade off+"),
];
static SAFETY: [Phrases; 6] = [
    Phrases::new("race+|concurrent*|concurrency"),
    Phrases::new("deadlock+|livelock+"),
    Phrases::new("lock+|mutex+|semaphore+"),
    Phrases::new("transaction+|atomic*"),
    Phrases::new("idempot*, at least|most once, exactly once"),
    Phrases::new("retry+|timeout+|rollback+, roll+ back"),
];
static ARCHITECTURAL: [Phrases; 5] = [
    Phrases::new("microservice+|monolith*|serverless|architecture+, event driven"),
    Phrases::new("gateway+, load balancer+, service mesh"),
    Phrases::new("migrate+|migration+|cutover, cut over"),
    Phrases::new("scale+|scalab*|shard+|replicate+|replication|replica+"),
    Phrases::new("canary|rollout+|phased|staged, blue green, feature flag+"),
];

impl ClaimType {
    fn contracts(self) -> &'static [Contract] {
        match self {
            Self::Arithmetic | Self::Tradeoff => &[],
            Self::Empirical | Self::Unknown => &[Contract::Quality],
            Self::Forecast => &[Contract::Confidence, Contract::Quality],
            Self::Safety => &[Contract::ReasoningChain, Contract::Quality, Contract::Concurrency],
            Self::Architectural => &[Contract::ReasoningChain, Contract::Plan],
        }
    }
}

pub(super) struct Claims {
    pub primary: ClaimType,
    pub secondary: Option<ClaimType>,
}

impl Claims {
    /// A type scores the share of its cue groups that the answer has. Ties go in this order.
    pub fn of(answer: &str) -> Self {
        let types: [(ClaimType, &[Phrases]); 6] = [
            (ClaimType::Arithmetic, &ARITHMETIC),
            (ClaimType::Empirical, &EMPIRICAL),
            (ClaimType::Forecast, &FORECAST),
            (ClaimType::Tradeoff, &TRADEOFF),
            (ClaimType::Safety, &SAFETY),
            (ClaimType::Architectural, &ARCHITECTURAL),
        ];
        let tokens = tokenize(answer);
        let mut scores = types.map(|(kind, groups)| {
            (kind, groups.iter().filter(|cues| cues.any(&tokens)).count() as f64 / groups.len() as f64)
        });
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [first, second] = [scores[0], scores[1]].map(|(kind, score)| (score > 0.0).then_some(kind));
        Self { primary: first.unwrap_or_default(), secondary: second }
    }

    /// The supplied contracts that either type calls for, or all of them if that is none.
    pub fn choose(&self, supplied: &[Contract]) -> Vec<Contract> {
        let is_called_for = |contract: &Contract| {
            [Some(self.primary), self.secondary].into_iter().flatten().any(|kind| kind.contracts().contains(contract))
        };
        Some(supplied.iter().copied().filter(is_called_for).collect::<Vec<_>>())
            .filter(|chosen| !chosen.is_empty())
            .unwrap_or_else(|| supplied.to_vec())
    }
}
