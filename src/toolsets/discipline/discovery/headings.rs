//! The five headings of an audit.

use schemars::JsonSchema;
use serde::Serialize;

use super::adjust::Adjusted;
use super::{Discovery, Standing};
use crate::finding::{counted, joined, quote};
use crate::math::{Decimal, Exact, ExactExt, ratio, show};
use crate::toolsets::discipline::specificity::is_specific;
use crate::toolsets::given;

const SMALLEST_HOLDOUT: u64 = 30;
/// Observations for each parameter: under the first fails, and the second passes.
const OBSERVATIONS: (u64, u64) = (5, 10);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Pass,
    Concern,
    Fail,
    Unknown,
}

/// A status with its reason, or the fields that are needed for one.
pub(super) type Heading = Result<(Status, String), Vec<&'static str>>;

/// The names of those that are absent.
fn absent<const N: usize>(fields: [(&'static str, bool); N]) -> Vec<&'static str> {
    fields.into_iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect()
}

impl Discovery {
    /// An effect's distance from the null, with its sign.
    fn size(&self, effect: &Decimal) -> Exact {
        effect.exact() - self.null_effect.as_ref().map_or(Exact::ZERO, Decimal::exact)
    }

    /// The share of the discovered effect that `other` keeps.
    fn kept(&self, other: &Decimal) -> Option<Exact> {
        self.size(other).over(&self.size(self.effect.as_ref()?))
    }

    fn holdout_effect(&self) -> Option<&Decimal> {
        self.holdout.as_ref()?.effect.as_ref()
    }

    pub(super) fn shrinkage(&self) -> Option<Exact> {
        Some(Exact::ONE - self.kept(self.holdout_effect()?)?)
    }

    pub(super) fn observations_per_parameter(&self) -> Option<Exact> {
        Exact::from(self.sample_size?).over(&self.parameters?.into())
    }

    /// Why the holdout cannot be relied on, if so.
    pub(super) fn holdout_flaw(&self) -> Option<&'static str> {
        let Some(holdout) = &self.holdout else { return Some("There is no holdout.") };
        let flaws = [
            (holdout.insufficient == Some(true), "The holdout is marked insufficient."),
            (holdout.independent != Some(true), "The holdout is not stated to be independent."),
            (holdout.times_used.is_some_and(|times| times > 1), "The holdout was used more than once."),
            (
                holdout.sample_size.is_none_or(|size| size < SMALLEST_HOLDOUT),
                "The holdout is not stated to have 30 observations or more.",
            ),
        ];
        flaws.into_iter().find_map(|(applies, flaw)| applies.then_some(flaw))
    }

    pub(super) fn multiple_comparisons(&self, adjusted: Option<&Adjusted>) -> Heading {
        let (p, method) = adjusted.ok_or(vec!["p_value"])?.by(self.correction.unwrap_or_default());
        let (status, side) = if *p > self.alpha() { (Status::Fail, "over") } else { (Status::Pass, "within") };
        let candidates = counted(self.candidates_considered as usize, "candidate");
        Ok((
            status,
            format!(
                "Among {candidates}, {method} gives p = {}, {side} alpha {}.",
                show(p.float()),
                show(self.alpha().float())
            ),
        ))
    }

    pub(super) fn holdout_validation(&self) -> Heading {
        let name = if self.holdout.is_some() { "holdout.effect" } else { "holdout" };
        let needed = || absent([("effect", self.effect.is_some()), (name, self.holdout_effect().is_some())]);
        let effect = self.effect.as_ref().and(self.holdout_effect()).ok_or_else(needed)?;
        let Some(shrinkage) = self.shrinkage() else {
            return Ok((Status::Concern, "The effect equals the null, so it has nothing to lose.".into()));
        };
        let error = self.holdout.as_ref().and_then(|holdout| holdout.standard_error.as_ref());
        let covers_null = error.is_some_and(|error| self.size(effect).magnitude() <= error.exact() * ratio(196, 100));
        let (status, remark) = match self.holdout_flaw() {
            _ if shrinkage > Exact::ONE => (Status::Fail, "Its sign has reversed."),
            _ if shrinkage > ratio(1, 2) => (Status::Fail, "Over half of it is gone."),
            _ if shrinkage > ratio(1, 4) => (Status::Concern, "Over a quarter of it is gone."),
            Some(flaw) => (Status::Concern, flaw),
            None if covers_null => (Status::Concern, "Its 95% interval includes the null."),
            None => (Status::Pass, "It holds up."),
        };
        Ok((status, format!("The effect's shrinkage on the holdout is {}. {remark}", show(shrinkage.float()))))
    }

    pub(super) fn effect_vs_complexity(&self) -> Heading {
        if self.effect.as_ref().is_some_and(|effect| self.size(effect).is_zero()) {
            return Ok((Status::Fail, "The effect equals the null.".into()));
        }
        let size = self.holdout_effect().or(self.effect.as_ref()).map(|effect| self.size(effect).magnitude());
        if let Some((size, useful)) =
            size.zip(self.min_useful_effect.as_ref()).filter(|(size, useful)| *size < useful.exact())
        {
            return Ok((
                Status::Fail,
                format!("The effect's size is {}, under the useful {useful}.", show(size.float())),
            ));
        }
        let needed =
            || absent([("sample_size", self.sample_size.is_some()), ("parameters", self.parameters.is_some())]);
        let each = self.observations_per_parameter().ok_or_else(needed)?;
        let status = match OBSERVATIONS {
            (fewest, _) if each < fewest.into() => Status::Fail,
            (_, enough) if each < enough.into() => Status::Concern,
            _ => Status::Pass,
        };
        Ok((
            status,
            format!(
                "There are {} observations for each parameter, and {} are enough.",
                show(each.float()),
                OBSERVATIONS.1
            ),
        ))
    }

    pub(super) fn alternative_explanations(&self) -> Heading {
        let all = self.alternatives.as_deref().filter(|all| !all.is_empty()).ok_or(vec!["alternatives"])?;
        let names = |fits: &dyn Fn(&super::Alternative) -> bool| {
            joined(all.iter().filter(|one| fits(one)).map(|one| quote(&one.explanation)), ", ")
        };
        let supported = names(&|one| one.status == Some(Standing::Supported));
        let open = names(&|one| one.status != Some(Standing::RuledOut) || !given(&one.how).is_some_and(is_specific));
        Ok(match (supported.is_empty(), open.is_empty()) {
            (false, _) => (Status::Fail, format!("Another explanation is supported: {supported}.")),
            (_, false) => (Status::Concern, format!("Not ruled out with a specific `how`: {open}.")),
            _ => (Status::Pass, "Each listed alternative is ruled out.".into()),
        })
    }

    pub(super) fn reproducibility(&self) -> Heading {
        let all = self.replications.as_deref().unwrap_or_default();
        let method = ("method_available", self.method_available.is_some());
        if all.is_empty() || self.effect.is_none() {
            return Err(absent([("effect", self.effect.is_some()), ("replications", !all.is_empty()), method]));
        }
        let independent = all.iter().filter(|replication| replication.independent == Some(true));
        let kept: Vec<Exact> =
            independent.map(|replication| self.kept(&replication.effect).unwrap_or(Exact::ZERO)).collect();
        let (lost, held) = (
            kept.iter().filter(|kept| **kept <= Exact::ZERO).count(),
            kept.iter().filter(|kept| **kept >= ratio(1, 2)).count(),
        );
        let tally = format!(
            "Of {}, {held} kept the sign and half the size, and {lost} found none or the reverse.",
            counted(kept.len(), "independent replication")
        );
        match self.method_available {
            _ if 2 * lost > kept.len() => Ok((Status::Fail, tally)),
            _ if kept.is_empty() || held < kept.len() => Ok((Status::Concern, tally)),
            Some(true) => Ok((Status::Pass, tally)),
            Some(false) => Ok((Status::Concern, format!("{tally} The method is not available to others."))),
            None => Err(vec![method.0]),
        }
    }
}
