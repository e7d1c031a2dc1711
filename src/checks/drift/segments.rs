//! Penalised segmentation of a series into levels and straight lines (PELT).

use std::ops::RangeInclusive;

/// A segment has this many values at least, so that a spike is not a new level.
const SHORTEST: usize = 3;
/// PELT is quadratic on a series with no change, so a longer one is segmented by block means first.
const EXACT_UP_TO: usize = 1_000;
const BLOCKS: usize = 250;

/// The penalty for one more segment of each kind, in squared error.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub level: f64,
    pub line: f64,
}

/// Running sums that give any segment's least-squares fit at once.
pub(super) struct Fits<'v> {
    values: &'v [f64],
    /// Of y, t·y and y².
    sums: Vec<[f64; 3]>,
}

struct Fit {
    mean: f64,
    slope: f64,
    /// The squared error of a level, and how much of it the slope removes.
    level_error: f64,
    slope_gain: f64,
}

impl<'v> Fits<'v> {
    pub fn new(values: &'v [f64]) -> Self {
        let mut sums = Vec::with_capacity(values.len() + 1);
        let mut total = [0.0; 3];
        sums.push(total);
        for (time, value) in values.iter().enumerate() {
            total = [total[0] + value, total[1] + time as f64 * value, total[2] + value * value];
            sums.push(total);
        }
        Self { values, sums }
    }

    fn fit(&self, start: usize, end: usize) -> Fit {
        let [sum, weighted, squares] = [0, 1, 2].map(|kind| self.sums[end][kind] - self.sums[start][kind]);
        let count = (end - start) as f64;
        let covariance = weighted - sum * (start + end - 1) as f64 / 2.0;
        let (mean, slope) = (sum / count, covariance / (count * (count * count - 1.0) / 12.0).max(0.5));
        Fit { mean, slope, level_error: squares - sum * mean, slope_gain: slope * covariance }
    }

    /// A segment's error and penalty as a level or as a line, whichever is less.
    fn cost(&self, start: usize, end: usize, price: Price) -> f64 {
        let fit = self.fit(start, end);
        fit.level_error + price.level.min(price.line - fit.slope_gain)
    }

    fn pelt(&self, price: Price, shortest: usize) -> Vec<usize> {
        let len = self.values.len();
        let (mut best, mut previous) = (vec![0.0; len + 1], vec![0; len + 1]);
        // Each possible start of the last segment, with its cost so far and when it was found hopeless.
        let mut starts: Vec<(usize, f64, usize)> = vec![(0, 0.0, usize::MAX)];
        for end in shortest..=len {
            if end >= 2 * shortest {
                starts.push((end - shortest, 0.0, usize::MAX));
            }
            best[end] = f64::INFINITY;
            for (start, cost, _) in &mut starts {
                *cost = best[*start] + self.cost(*start, end, price);
                if *cost < best[end] {
                    (best[end], previous[end]) = (*cost, *start);
                }
            }
            // A start that loses by more than a new segment costs can never win, once that segment is long enough.
            starts.retain_mut(|(_, cost, hopeless_since)| {
                if *cost > best[end] + price.line {
                    *hopeless_since = end.min(*hopeless_since);
                }
                end < hopeless_since.saturating_add(shortest)
            });
        }
        let mut points: Vec<usize> = std::iter::successors(Some(previous[len]), |&start| Some(previous[start]))
            .take_while(|start| *start > 0)
            .collect();
        points.reverse();
        points
    }

    /// The cost and the place of the best cut of a segment in two.
    fn best_split(
        &self,
        start: usize,
        places: RangeInclusive<usize>,
        end: usize,
        price: Price,
    ) -> Option<(f64, usize)> {
        let split = |place| (self.cost(start, place, price) + self.cost(place, end, price), place);
        places.map(split).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Two points close around one change keep each other from reaching it, so one is tried in place of both.
    fn merged(&self, points: &[usize], reach: usize, price: Price) -> Vec<usize> {
        let mut kept: Vec<usize> = Vec::new();
        for (index, &second) in points.iter().enumerate() {
            let start = kept.len().checked_sub(2).map_or(0, |before| kept[before]);
            let end = points.get(index + 1).copied().unwrap_or(self.values.len());
            if let Some(first) = kept.last_mut().filter(|first| second - **first <= reach)
                && let Some((cost, place)) = self.best_split(start, *first..=second, end, price)
                && cost
                    < self.cost(start, *first, price) + self.cost(*first, second, price) + self.cost(second, end, price)
            {
                *first = place;
            } else {
                kept.push(second);
            }
        }
        kept
    }

    /// The first index of every segment but the first.
    pub fn change_points(&self, price: Price) -> Vec<usize> {
        let len = self.values.len();
        if len <= EXACT_UP_TO {
            return self.pelt(price, SHORTEST);
        }
        let size = len.div_ceil(BLOCKS);
        let per_block = Price { level: price.level / size as f64, line: price.line / size as f64 };
        let means: Vec<f64> = self.values.chunks_exact(size).map(crate::math::stats::mean).collect();
        let mut points: Vec<usize> = Fits::new(&means).pelt(per_block, 1).iter().map(|block| block * size).collect();
        // A change inside a block first shows as two points. Moving each to its best place leaves one of them idle.
        for _ in 0..2 {
            let mut kept: Vec<usize> = Vec::new();
            for (index, &point) in points.iter().enumerate() {
                let (start, end) = (kept.last().copied().unwrap_or(0), points.get(index + 1).copied().unwrap_or(len));
                let places = point.saturating_sub(2 * size).max(start + SHORTEST)
                    ..=(point + 2 * size).min(end.saturating_sub(SHORTEST));
                let split = self.best_split(start, places, end, price);
                kept.extend(split.filter(|(cost, _)| *cost < self.cost(start, end, price)).map(|(_, place)| place));
            }
            points = self.merged(&kept, 2 * size, price);
        }
        points
    }

    /// What is left of the values once each segment's line is taken away.
    pub fn residuals(&self, points: &[usize]) -> Vec<f64> {
        let bounds: Vec<usize> = [&[0], points, &[self.values.len()]].concat();
        let segment = |&[start, end]: &[usize; 2]| {
            let (fit, middle) = (self.fit(start, end), (start + end - 1) as f64 / 2.0);
            (start..end).map(move |time| self.values[time] - fit.mean - fit.slope * (time as f64 - middle))
        };
        bounds.array_windows().flat_map(segment).collect()
    }
}
