//! Page's two-sided tabular CUSUM on robustly standardised values.

use crate::math::stats::{mad, median, steps};

pub(super) const DEFAULT_SLACK: f64 = 0.5;
/// Standardised values are clipped here, so that one spike cannot raise the alarm.
pub(super) const CLIP: f64 = 3.0;

/// Standard deviations of normal noise per median absolute deviation, median step and mean step.
const SIGMA_PER_MAD: f64 = 1.4826;
const SIGMA_PER_MEDIAN_STEP: f64 = 1.048;
const SIGMA_PER_MEAN_STEP: f64 = 1.0 / 1.128;

pub(super) struct Alarm {
    pub index: usize,
    /// Where the alarming sum last left 0.
    pub onset: usize,
    pub is_rise: bool,
}

pub(super) struct Chart {
    pub baseline: usize,
    pub sums: Vec<f64>,
    pub threshold: f64,
    pub alarm: Option<Alarm>,
}

pub(super) fn default_baseline(len: usize) -> usize {
    (len / 3).max(3).min(len - 1)
}

/// The centre and the spread that values are judged by. The spread is 0 for a constant series.
fn standard(values: &[f64], baseline: usize) -> (f64, f64) {
    let centre = median(values[..baseline].iter().copied());
    let moves = steps(values).map(f64::abs);
    let mut sigma =
        (SIGMA_PER_MAD * mad(&values[..baseline], centre)).max(SIGMA_PER_MEDIAN_STEP * median(moves.clone()));
    if sigma == 0.0 {
        sigma = SIGMA_PER_MEAN_STEP * moves.sum::<f64>() / (values.len() - 1) as f64;
    }
    // The centre is itself an estimate.
    (centre, sigma * (1.0 + std::f64::consts::FRAC_PI_2 / baseline as f64).sqrt())
}

impl Chart {
    /// Evenly spread indexes, with the last, the alarm and the peak among them.
    pub fn shown_indexes(&self) -> Vec<usize> {
        const POINTS: usize = 1_000;
        let len = self.sums.len();
        if len <= POINTS {
            return (0..len).collect();
        }
        let peak = (0..len).rev().max_by(|&a, &b| self.sums[a].total_cmp(&self.sums[b]));
        let spread = (0..POINTS - 2).map(|point| point * (len - 1) / (POINTS - 3));
        let mut indexes: Vec<usize> = spread.chain(peak).chain(self.alarm.as_ref().map(|alarm| alarm.index)).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes
    }

    pub fn new(values: &[f64], baseline: usize, slack: f64) -> Self {
        let (centre, sigma) = standard(values, baseline);
        // A longer series has more chances of a false alarm, so its threshold is higher.
        let length = (values.len() as f64 / 10.0).max(1.0).ln();
        let threshold = (8.5 + length).max(5.0 + 2.0 * length);
        let mut chart = Self { baseline, sums: Vec::with_capacity(values.len()), threshold, alarm: None };
        let mut sides = [(1.0, 0.0f64, 0), (-1.0, 0.0, 0)];
        for (index, value) in values.iter().enumerate() {
            let z = if sigma > 0.0 { ((value - centre) / sigma).clamp(-CLIP, CLIP) } else { 0.0 };
            for (sign, sum, onset) in &mut sides {
                if *sum == 0.0 {
                    *onset = index;
                }
                *sum = (*sum + *sign * z - slack).max(0.0);
                if *sum > threshold && chart.alarm.is_none() {
                    chart.alarm = Some(Alarm { index, onset: *onset, is_rise: *sign > 0.0 });
                }
            }
            chart.sums.push(sides[0].1.max(sides[1].1));
        }
        chart
    }
}
