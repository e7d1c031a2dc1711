//! Takes samples, and prints them as Markdown for docs/performance.md.

use std::hint::black_box;
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_millis(500);
const FEWEST_SAMPLES: usize = 5;

#[derive(Default)]
pub struct Samples(Vec<Duration>);

impl Samples {
    /// Times `work` again and again after one warm-up. Making its input is not timed.
    pub fn of<I, O>(mut input: impl FnMut() -> I, mut work: impl FnMut(I) -> O) -> Self {
        black_box(work(input()));
        let (mut samples, start) = (Self::default(), Instant::now());
        while samples.0.len() < FEWEST_SAMPLES || start.elapsed() < BUDGET {
            let input = black_box(input());
            samples.time(|| work(input));
        }
        samples
    }

    pub fn time<O>(&mut self, work: impl FnOnce() -> O) -> O {
        let start = Instant::now();
        let output = black_box(work());
        self.0.push(start.elapsed());
        output
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        let mut times = self.0.clone();
        *times.select_nth_unstable(self.0.len() * percent / 100).1
    }

    pub fn median(&self) -> Duration {
        self.percentile(50)
    }
}

pub fn shown(time: Duration) -> String {
    format!("{time:.1?}")
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}
