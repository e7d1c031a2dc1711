//! The figures that need people's scores: normalised score, score delta and confidence gap.

use crate::reading;
use crate::report::{Figure, Section};
use crate::sheet::{Answer, Scores};

const NOT_SCORED: &str = "not scored";

/// A finished protocol, before any scores.
#[derive(Default)]
pub struct Study {
    pub section: Section,
    pub answers: Vec<Answer>,
    /// The stages whose answers go on the sheet.
    pub stages: &'static [&'static str],
    /// Pairs of stages, the later first, whose scores are compared item by item.
    pub deltas: &'static [(&'static str, &'static str)],
}

impl Study {
    pub fn scored(mut self, scores: &Scores) -> Section {
        let scored = |stage: &'static str| {
            self.answers
                .iter()
                .filter(move |answer| answer.stage == stage)
                .filter_map(|answer| Some((answer, scores.of(answer)?)))
        };
        let figure = |name: String, label: String, values: Vec<f64>| Figure::mean(&name, &label, values).or(NOT_SCORED);
        let mut figures = Vec::new();
        for (later, earlier) in self.deltas {
            let delta = |(answer, score): (&Answer, f64)| {
                Some(score - scored(earlier).find(|(first, _)| first.cell == answer.cell)?.1)
            };
            let label = format!("Score delta, {later} less {earlier}");
            figures.push(
                figure(format!("score_delta.{later}"), label, scored(later).filter_map(delta).collect()).headline(),
            );
        }
        for stage in self.stages {
            let gap = |(answer, score): (&Answer, f64)| Some(100.0 * (reading::confidence(&answer.text)? - score));
            figures.push(figure(
                format!("normalized_score.{stage}"),
                format!("Score from 0 to 1, {stage}"),
                scored(stage).map(|(_, score)| score).collect(),
            ));
            let gaps = figure(
                format!("confidence_gap.{stage}"),
                format!("Confidence gap in points, {stage}"),
                scored(stage).filter_map(gap).collect(),
            );
            figures.push(if scored(stage).next().is_some() { gaps.or("no confidence stated") } else { gaps });
        }
        // Before anything is scored, the deltas say so for all.
        let is_scored = self.answers.iter().any(|answer| scores.of(answer).is_some());
        self.section.figures.extend(figures.into_iter().filter(|figure| is_scored || figure.is_headline));
        self.section
    }
}
