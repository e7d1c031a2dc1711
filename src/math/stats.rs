//! Statistics that a few wild values cannot bend.

/// The median absolute deviation of a normal distribution, in standard deviations.
pub(crate) const MAD_PER_SIGMA: f64 = 0.6745;

pub(crate) fn mean(values: &[f64]) -> f64 {
    let count = values.len().max(1) as f64;
    values.iter().map(|value| value / count).sum()
}

/// The median, or 0 when there are no values.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let count = values.len();
    if count == 0 {
        return 0.0;
    }
    let (below, upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { *upper } else { range(below).1.midpoint(*upper) }
}

/// The median absolute deviation from `centre`.
pub(crate) fn mad(values: &[f64], centre: f64) -> f64 {
    median(values.iter().map(|value| (value - centre).abs()))
}

/// The lowest and highest value.
pub(crate) fn range(values: &[f64]) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
    values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

/// The population standard deviation over the size of the mean, or 0 when the mean is 0.
pub(crate) fn variation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value / centre - 1.0).powi(2)).sum();
    Some((squares / values.len() as f64).sqrt()).filter(|cv| cv.is_finite()).unwrap_or(0.0)
}

/// The differences between neighbours.
pub(crate) fn steps(values: &[f64]) -> impl DoubleEndedIterator<Item = f64> + Clone {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

/// The Mann–Kendall trend statistic as a z-score, corrected for ties and continuity.
pub(crate) fn mann_kendall(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    let falls = sort_counting_inversions(&mut sorted) as f64;
    let pairs = |n: f64| n * (n - 1.0) / 2.0;
    let spread = |n: f64| n * (n - 1.0) * (2.0 * n + 5.0) / 18.0;
    let n = values.len() as f64;
    let (mut untied, mut variance) = (pairs(n), spread(n));
    for tie in sorted.chunk_by(|a, b| a == b) {
        untied -= pairs(tie.len() as f64);
        variance -= spread(tie.len() as f64);
    }
    let score = untied - 2.0 * falls;
    if score == 0.0 || variance <= 0.0 { 0.0 } else { (score - score.signum()) / variance.sqrt() }
}

/// A merge sort, because counting pairs one by one is quadratic.
fn sort_counting_inversions(values: &mut Vec<f64>) -> u64 {
    let mut merged = vec![0.0; values.len()];
    let (mut width, mut inversions) = (1, 0);
    while width < values.len() {
        for (run, out) in values.chunks(2 * width).zip(merged.chunks_mut(2 * width)) {
            let (left, right) = run.split_at(width.min(run.len()));
            let (mut i, mut j) = (0, 0);
            while i < left.len() && j < right.len() {
                let falls = right[j] < left[i];
                out[i + j] = if falls { right[j] } else { left[i] };
                inversions += u64::from(falls) * (left.len() - i) as u64;
                j += usize::from(falls);
                i += usize::from(!falls);
            }
            out[i + j..].copy_from_slice(if i < left.len() { &left[i..] } else { &right[j..] });
        }
        std::mem::swap(values, &mut merged);
        width *= 2;
    }
    inversions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_of_odd_and_even_counts() {
        assert_eq!(median([5.0, 1.0, 3.0]), 3.0);
        assert_eq!(median([4.0, 1.0, 3.0, 2.0]), 2.5);
    }

    #[test]
    fn mann_kendall_matches_a_worked_example() {
        // Eight pairs rise and one falls; one tie takes 1 from a variance of 50/3.
        let z = mann_kendall(&[1.0, 3.0, 2.0, 3.0, 5.0]);
        assert!((z - 6.0 / (47.0f64 / 3.0).sqrt()).abs() < 1e-12, "{z}");
    }
}
