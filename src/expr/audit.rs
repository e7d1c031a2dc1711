//! The tally of calculations, and the figures found wrong.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::amount::Amount;
use super::value::Value;
use crate::finding::SHOWN;
use crate::math::{Exact, ExactExt};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Figure {
    Number(Exact),
    Weekday(&'static str),
}

#[derive(Debug, Clone)]
pub(crate) struct Mismatch {
    /// The bytes of the wrong figure.
    pub span: Range<usize>,
    /// The bytes of the whole calculation.
    pub written: Range<usize>,
    /// Both in the scale and unit of the claim.
    pub claimed: Figure,
    pub computed: Figure,
    /// The figure is one side of a false `<` or `>`, and `computed` is the other side.
    pub is_comparison: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Audit {
    pub checked: usize,
    pub skipped: usize,
    /// The first mismatches, in reading order.
    pub mismatches: Vec<Mismatch>,
    /// How many more there are.
    pub further: usize,
    first: BTreeMap<usize, Mismatch>,
    /// Where each judged figure starts, so that no two rules judge one figure.
    judged: FxHashSet<usize>,
}

impl Audit {
    pub(super) fn pass(&mut self, figure: &Range<usize>) {
        self.checked += usize::from(self.judged.insert(figure.start));
    }

    pub(super) fn skip(&mut self) {
        self.skipped += 1;
    }

    pub(super) fn has_judged(&self, figure: &Range<usize>) -> bool {
        self.judged.contains(&figure.start)
    }

    pub(super) fn fail(&mut self, mismatch: Mismatch) {
        if matches!(&mismatch.computed, Figure::Number(value) if !value.float().is_finite()) {
            return self.skip();
        }
        if self.judged.insert(mismatch.span.start) {
            self.checked += 1;
            self.first.insert(mismatch.span.start, mismatch);
            if self.first.len() > SHOWN {
                self.first.pop_last();
                self.further += 1;
            }
        }
    }

    /// Judges `claim` by `readings` in its own scale. A wrong one is skipped if it `is_doubtful`.
    pub(super) fn judge(
        &mut self,
        claim: &Amount,
        readings: &[Value],
        written: Range<usize>,
        is_doubtful: impl FnOnce() -> bool,
    ) {
        if self.has_judged(&claim.span) {
            return;
        }
        if readings.iter().any(|reading| claim.shows(reading)) {
            return self.pass(&claim.span);
        }
        match Mismatch::of(claim, readings, written).filter(|_| !claim.is_bound && !is_doubtful()) {
            Some(mismatch) => self.fail(mismatch),
            None => self.skip(),
        }
    }

    pub(super) fn finish(mut self) -> Self {
        self.mismatches = std::mem::take(&mut self.first).into_values().collect();
        self
    }
}

impl Mismatch {
    pub(super) fn numbers(span: Range<usize>, written: Range<usize>, claimed: Exact, computed: Exact) -> Self {
        Self {
            span,
            written,
            claimed: Figure::Number(claimed),
            computed: Figure::Number(computed),
            is_comparison: false,
        }
    }

    /// `claim` beside the nearest of the `readings`. Nearness is a ratio, or a tiny reading would always be near.
    pub(super) fn of(claim: &Amount, readings: &[Value], written: Range<usize>) -> Option<Self> {
        let nearest = readings.iter().min_by_key(|reading| {
            let distance = reading.exact.distance(&claim.number);
            (distance.over(&(reading.exact.magnitude() + claim.number.magnitude())), distance)
        })?;
        Some(Self::numbers(claim.span.clone(), written, claim.number.clone(), nearest.exact.clone()))
    }
}
