//! Stated summary statistics, recomputed.

use schemars::JsonSchema;
use serde::Deserialize;

use super::relations::{Relation, half_unit};
use crate::math::{Decimal, Exact, ExactExt, ratio};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Summary {
    mean: Option<Decimal>,
    median: Option<Decimal>,
    min: Option<Decimal>,
    max: Option<Decimal>,
    sum: Option<Decimal>,
    count: Option<Decimal>,
}

impl Summary {
    pub fn relations(&self, numbers: &[Decimal]) -> Vec<Relation> {
        let mut sorted: Vec<&Decimal> = numbers.iter().collect();
        sorted.sort_by(|a, b| a.float().total_cmp(&b.float()).then_with(|| a.exact().cmp(&b.exact())));
        let at = |index: usize| sorted[index].exact();
        let (sum, count) = (Decimal::sum(numbers).exact(), Exact::from(numbers.len()));
        let figures = [
            ("mean", &self.mean, sum.over(&count).unwrap_or_default()),
            ("median", &self.median, (at((sorted.len() - 1) / 2) + at(sorted.len() / 2)) * ratio(1, 2)),
            ("min", &self.min, at(0)),
            ("max", &self.max, at(sorted.len() - 1)),
            ("sum", &self.sum, sum),
            ("count", &self.count, count),
        ];
        let relation = |(name, stated, expected): (&str, &Option<Decimal>, Exact)| {
            let actual = stated.clone()?;
            let within = half_unit(actual.decimals());
            Some(Relation {
                name: format!("summary.{name} = the {name} of the numbers"),
                actual,
                expected,
                exact_within: within.clone(),
                rounding_within: within,
                may_be_approximate: false,
            })
        };
        figures.into_iter().filter_map(relation).collect()
    }
}
