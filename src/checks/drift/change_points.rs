//! Where a series takes a new level or slope.
//!
//! How large a change must be depends on what counts as noise. If a few segments leave only white noise,
//! the series is of that kind, and every change that stands out from that noise is real. A series that
//! wanders has no such segments, and is judged against its whole variance, which keeps the major turns.

use super::segments::{Fits, Price};
use crate::math::stats::{MAD_PER_SIGMA, mad, mean, median, steps};

/// Fewer values cannot hold two segments.
const ENOUGH_VALUES: usize = 6;
/// Against local noise a parameter costs this many times its BIC price, since that noise is itself estimated.
const STRICTNESS: f64 = 2.0;
/// "A few segments": at most this many, or one for this many values.
const FEW_SEGMENTS: usize = 6;
const VALUES_PER_SEGMENT: usize = 50;
/// Series with no noise at all still need a scale.
const LEAST_NOISE: f64 = 1e-3;
/// Any number of segments is believed if each starts with a step of this many standard deviations of noise.
const SHARP: f64 = 3.0;
/// A step of this many standard deviations of noise is a change in any series, if the new level lasts.
const JUMP: f64 = 10.0;
const LASTS: usize = 4;

fn mean_square(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64
}

/// The standard deviation of the noise, from the steps between neighbours less the largest tenth.
fn local_noise(values: &[f64]) -> f64 {
    /// The share of a normal variance that is left when the largest tenth is dropped.
    const TRIMMED_VARIANCE: f64 = 0.623;
    let moves: Vec<f64> = steps(values).collect();
    let usual = median(moves.iter().copied());
    let mut sizes: Vec<f64> = moves.iter().map(|step| (step - usual).abs()).collect();
    let kept = sizes.len() * 9 / 10;
    sizes.select_nth_unstable_by(kept, f64::total_cmp);
    let spread = (mean_square(&sizes[..kept]) / TRIMMED_VARIANCE).sqrt().max(mad(&moves, usual) / MAD_PER_SIGMA);
    (spread / std::f64::consts::SQRT_2).max(LEAST_NOISE)
}

/// The series with each lone spike pulled back to its neighbours, since least squares would chase it.
fn despiked(values: &[f64], noise: f64) -> Vec<f64> {
    const SPIKE: f64 = 4.0;
    let level = |index: usize| {
        let start = index.saturating_sub(2).min(values.len() - 5);
        let mut near = [0, 1, 2, 3, 4].map(|offset| values[start + offset]);
        near.sort_unstable_by(f64::total_cmp);
        near[2]
    };
    let is_spike = |index: usize| {
        let sides = [index.checked_sub(1), Some(index + 1)]
            .map(|side| side.and_then(|side| values.get(side)).map(|side| values[index] - side));
        let (Some(before), Some(after)) = (sides[0], sides[1]) else { return false };
        before * after > 0.0 && before.abs().min(after.abs()) > SPIKE * noise
    };
    (0..values.len()).map(|index| if is_spike(index) { level(index) } else { values[index] }).collect()
}

/// Whether neighbouring residuals are no more alike than chance allows.
fn is_white(residuals: &[f64]) -> bool {
    let lagged = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / residuals.len() as f64;
    let variance = mean_square(residuals);
    variance < LEAST_NOISE * LEAST_NOISE || lagged / variance < 2.0 / (residuals.len() as f64).sqrt()
}

fn jumps(values: &[f64], noise: f64) -> impl Iterator<Item = usize> {
    (LASTS..=values.len().saturating_sub(LASTS)).filter(move |&index| {
        let step = values[index] - values[index - 1];
        let is_apart = |before: &f64, after: &f64| (after - before) / step > 0.7;
        let (before, after) = (&values[index - LASTS..index], &values[index..index + LASTS]);
        let is_sudden = || steps(before).chain(steps(after)).all(|other| other.abs() < step.abs() / 3.0);
        step.abs() > JUMP * noise
            && is_sudden()
            && before.iter().all(|before| after.iter().all(|after| is_apart(before, after)))
    })
}

pub(super) fn find(values: &[f64]) -> Vec<usize> {
    let centre = mean(values);
    let centred: Vec<f64> = values.iter().map(|value| value - centre).collect();
    let spread = mean_square(&centred).sqrt();
    if values.len() < ENOUGH_VALUES || values.iter().all(|value| *value == values[0]) {
        return Vec::new();
    }
    let standard: Vec<f64> = centred.iter().map(|value| value / spread).collect();
    let noise = local_noise(&standard);
    let cleaned = despiked(&standard, noise);
    let fits = Fits::new(&cleaned);
    // By the BIC, each parameter costs ln n times the variance of the noise.
    let term = (values.len() as f64).ln();
    let is_few = |count: usize| count < FEW_SEGMENTS.max(values.len() / VALUES_PER_SEGMENT).min(values.len() / 5 + 1);

    // A segment has a start and a level, and perhaps a slope.
    let local = STRICTNESS * term * noise * noise;
    let fine = fits.change_points(Price { level: 2.0 * local, line: 3.0 * local });
    let is_sharp = |&point: &usize| (cleaned[point] - cleaned[point - 1]).abs() > SHARP * noise;
    let are_plain_steps = fine.len() * 2 * LASTS <= values.len() && fine.iter().all(is_sharp);
    if (is_few(fine.len()) || are_plain_steps) && is_white(&fits.residuals(&fine)) {
        return fine;
    }
    // Many segments that still leave structure behind are a cycle, not changes, so their price rises until few are left.
    let mut coarse =
        [3.0, 6.0, 12.0].into_iter().map(|terms| fits.change_points(Price { level: terms * term, line: terms * term }));
    let mut points =
        coarse.find(|points| is_few(points.len()) || is_white(&fits.residuals(points))).unwrap_or_default();
    // Jumps that keep coming are the series' own texture.
    let jumps =
        Some(jumps(&cleaned, noise).collect::<Vec<_>>()).filter(|jumps| is_few(jumps.len())).unwrap_or_default();
    points.retain(|point| {
        jumps.get(jumps.partition_point(|jump| jump + LASTS <= *point)).is_none_or(|jump| *jump >= point + LASTS)
    });
    points.extend(jumps);
    points.sort_unstable();
    points
}
