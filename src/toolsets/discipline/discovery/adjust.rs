//! Corrections for multiple comparisons, in exact arithmetic so that a p-value on the line stays on it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::math::Exact;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Correction {
    #[default]
    None,
    Bonferroni,
    Holm,
    BenjaminiHochberg,
}

pub(super) struct Adjusted {
    pub bonferroni: Exact,
    pub holm: Exact,
    pub benjamini_hochberg: Exact,
}

impl Adjusted {
    /// `own` among `candidates` tests. Those not in `others` count as 1, which sorts last and changes nothing.
    pub fn new(own: Exact, mut others: Vec<Exact>, candidates: u64) -> Self {
        others.sort();
        let below = others.partition_point(|other| *other < own);
        let bonferroni = (&own * Exact::from(candidates)).min(Exact::ONE);
        others.insert(below, own);
        let ranked = || others.iter().zip(1_u64..);
        let holm = ranked()
            .take(below + 1)
            .map(|(p, rank)| p * Exact::from(candidates.saturating_sub(rank) + 1))
            .fold(Exact::ZERO, Ord::max);
        let steps_up = ranked().skip(below).map(|(p, rank)| p * Exact::from(candidates) / Exact::from(rank));
        Self { bonferroni, holm: holm.min(Exact::ONE), benjamini_hochberg: steps_up.fold(Exact::ONE, Ord::min) }
    }

    /// The value by the declared method, and that method's name.
    pub fn by(&self, correction: Correction) -> (&Exact, &'static str) {
        match correction {
            Correction::Bonferroni => (&self.bonferroni, "Bonferroni"),
            Correction::None | Correction::Holm => (&self.holm, "Holm"),
            Correction::BenjaminiHochberg => (&self.benjamini_hochberg, "Benjamini-Hochberg"),
        }
    }
}
