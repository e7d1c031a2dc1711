//! A measured figure, which always carries the counts behind it.

use serde::{Deserialize, Serialize};

/// For a 95% interval.
const Z: f64 = 1.959_964;

#[derive(Serialize, Deserialize)]
pub struct Figure {
    /// For programs. It does not change.
    pub name: String,
    pub label: String,
    pub is_headline: bool,
    #[serde(flatten)]
    pub value: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Value {
    /// `low` and `high` are its 95% Wilson interval.
    Rate {
        count: usize,
        total: usize,
        rate: f64,
        low: f64,
        high: f64,
    },
    Mean {
        mean: f64,
        total: usize,
    },
    /// There was nothing to measure it on. No number stands in for it.
    Absent {
        why: String,
    },
}

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 1e3).round() / 10.0)
}

impl Figure {
    fn new(name: &str, label: &str, value: Value) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), is_headline: false, value }
    }

    fn absent(name: &str, label: &str) -> Self {
        Self::new(name, label, Value::Absent { why: "no cases".into() })
    }

    /// The share of `cases` that are true.
    pub fn rate(name: &str, label: &str, cases: impl IntoIterator<Item = bool>) -> Self {
        let (count, total) =
            cases.into_iter().fold((0, 0), |(count, total), case| (count + usize::from(case), total + 1));
        if total == 0 {
            return Self::absent(name, label);
        }
        let (rate, weight) = (count as f64 / total as f64, Z * Z / total as f64);
        let middle = (rate + weight / 2.0) / (1.0 + weight);
        let reach = (weight * (rate * (1.0 - rate) + weight / 4.0)).sqrt() / (1.0 + weight);
        let [rate, low, high] = [rate, middle - reach, middle + reach].map(rounded);
        Self::new(name, label, Value::Rate { count, total, rate, low, high })
    }

    pub fn mean(name: &str, label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        match values.into_iter().fold((0.0, 0), |(sum, total), value| (sum + value, total + 1)) {
            (_, 0) => Self::absent(name, label),
            (sum, total) => Self::new(name, label, Value::Mean { mean: rounded(sum / total as f64), total }),
        }
    }

    pub fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// What to say if it has no value.
    pub fn or(mut self, reason: &str) -> Self {
        if let Value::Absent { why } = &mut self.value {
            reason.clone_into(why);
        }
        self
    }

    pub fn shown(&self) -> String {
        match &self.value {
            Value::Rate { rate, .. } => percent(*rate),
            Value::Mean { mean, .. } => format!("{mean:.2}"),
            Value::Absent { why } => why.clone(),
        }
    }

    pub fn basis(&self) -> String {
        match &self.value {
            Value::Rate { count, total, low, high, .. } => {
                format!("({count} of {total}; {} to {})", percent(*low), percent(*high))
            }
            Value::Mean { total, .. } => format!("(mean of {total})"),
            Value::Absent { .. } => String::new(),
        }
    }

    /// For the chart, in percent: the rate, the start of its interval, and that interval's width.
    pub(super) fn bar(&self) -> Option<(f64, f64, f64)> {
        let Value::Rate { rate, low, high, .. } = self.value else { return None };
        Some((rounded(100.0 * rate), rounded(100.0 * low), rounded(100.0 * (high - low))))
    }
}
