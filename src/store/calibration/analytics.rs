//! What the recorded runs show, for one model, family and session mode.

use rusqlite::params;
use serde::Serialize;

use super::{DAYS_AGO, Store};
use crate::gate::metrics::Metric;
use crate::gate::profiles::{Calibration, History};
use crate::math::round;
use crate::math::stats::{mean, range};
use crate::store::StoreError;

pub(crate) const RELEASED_DAYS: u32 = 7;
const REDUNDANCY_DAYS: u32 = 30;
const REDUNDANCY_RUNS: u32 = 10;
/// Adaptation reads only the newest runs, so that its cost does not grow with the store.
const ADAPTATION_RUNS: i64 = 500;

/// The runs of the segment `?2`, `?3`, `?4`.
const IN_SEGMENT: &str = "run.model = ?2 AND run.prompt_family = ?3 AND run.session_mode = ?4";

#[derive(Serialize)]
pub(crate) struct Segment {
    pub model: String,
    pub prompt_family: String,
    pub session_mode: String,
}

#[derive(Serialize)]
pub(crate) struct Window {
    tool: &'static str,
    metric_name: &'static str,
    pub sample_count: usize,
    mean_value: Option<f64>,
    stddev_value: Option<f64>,
    min_value: Option<f64>,
    max_value: Option<f64>,
    recommended_min_threshold: Option<f64>,
    recommended_max_threshold: Option<f64>,
    window_days: u32,
}

#[derive(Serialize)]
pub(crate) struct Salvage {
    paired_chain_count: u32,
    turn_1_released_count: u32,
    turn_2_released_count: u32,
    eligible_turn_1_failure_count: u32,
    salvage_count: u32,
    salvage_rate: Option<f64>,
    mean_metric_delta: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Redundancy {
    anchor_tool: String,
    candidate_tool: String,
    paired_run_count: u32,
    anchor_signal_count: u32,
    candidate_signal_count: u32,
    candidate_independent_signal_count: u32,
    candidate_independent_signal_rate: f64,
}

fn history(values: &[f64], days: u32) -> History {
    let centre = mean(values);
    let squares: Vec<f64> = values.iter().map(|value| (value - centre).powi(2)).collect();
    History { count: values.len(), mean: centre, deviation: mean(&squares).sqrt(), days }
}

impl Store {
    pub fn segments(&self) -> Result<Vec<Segment>, StoreError> {
        let mut query = self
            .0
            .prepare("SELECT DISTINCT model, prompt_family, session_mode FROM orchestrator_runs ORDER BY 1, 2, 3")?;
        let rows = query.query_map([], |row| {
            Ok(Segment { model: row.get(0)?, prompt_family: row.get(1)?, session_mode: row.get(2)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// A metric's values in the newest `runs` released runs; -1 for all.
    fn released(&self, segment: &Segment, metric: &Metric, days: u32, runs: i64) -> Result<Vec<f64>, StoreError> {
        let mut query = self.0.prepare_cached(&format!(
            "SELECT metric_value FROM
                 (SELECT id FROM orchestrator_runs run WHERE {IN_SEGMENT} AND recorded_at >= {DAYS_AGO} AND released ORDER BY recorded_at DESC LIMIT ?7)
             JOIN orchestrator_metrics ON run_id = id AND scope = 'routed' AND tool_name = ?5 AND metric_name = ?6"
        ))?;
        let rows = query.query_map(
            params![days, segment.model, segment.prompt_family, segment.session_mode, metric.tool(), metric.name, runs],
            |row| row.get(0),
        )?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn adapt(&self, calibration: &mut Calibration) -> Result<(), StoreError> {
        let session_mode = <&str>::from(calibration.session_mode).to_owned();
        let segment = Segment {
            model: calibration.model.clone(),
            prompt_family: calibration.prompt_family.clone(),
            session_mode,
        };
        calibration.adapt(|metric| {
            Ok(history(&self.released(&segment, metric, RELEASED_DAYS, ADAPTATION_RUNS)?, RELEASED_DAYS))
        })
    }

    pub fn released_window(&self, segment: &Segment, metric: &Metric, days: u32) -> Result<Window, StoreError> {
        let values = self.released(segment, metric, days, -1)?;
        let (History { count, mean, deviation, .. }, (low, high)) = (history(&values, days), range(&values));
        let shown = |value: f64| (count > 0).then(|| round(value, 4));
        Ok(Window {
            tool: metric.tool(),
            metric_name: metric.name,
            sample_count: count,
            mean_value: shown(mean),
            stddev_value: shown(deviation),
            min_value: shown(low),
            max_value: shown(high),
            recommended_min_threshold: shown((mean - deviation).max(0.0)),
            recommended_max_threshold: shown(mean + deviation),
            window_days: days,
        })
    }

    /// Pairs the last first turn and the last second turn of each chain.
    pub fn turn_salvage(&self, segment: &Segment) -> Result<Salvage, StoreError> {
        let sql = format!(
            "WITH turn AS (
                 SELECT turn_chain_id AS chain, iteration_number AS number, max(id), released, delta_from_prior_turn AS delta
                 FROM orchestrator_runs run WHERE {IN_SEGMENT} AND turn_chain_id IS NOT NULL AND iteration_number <= ?1 GROUP BY 1, 2)
             SELECT count(*), total(one.released), total(two.released), total(NOT one.released), total(two.released AND NOT one.released), avg(two.delta)
             FROM turn one JOIN turn two ON one.chain = two.chain AND one.number = 1 AND two.number = 2"
        );
        Ok(self.0.query_row(&sql, params![2, segment.model, segment.prompt_family, segment.session_mode], |row| {
            let count = |column: usize| row.get::<_, f64>(column).map(|total| total as u32);
            let (held, salvaged) = (count(3)?, count(4)?);
            Ok(Salvage {
                paired_chain_count: row.get(0)?,
                turn_1_released_count: count(1)?,
                turn_2_released_count: count(2)?,
                eligible_turn_1_failure_count: held,
                salvage_count: salvaged,
                salvage_rate: (held > 0).then(|| round(f64::from(salvaged) / f64::from(held), 4)),
                mean_metric_delta: row.get::<_, Option<f64>>(5)?.map(|delta| round(delta, 4)),
            })
        })?)
    }

    /// Pairs in which the candidate does speak up, but never unless the anchor does.
    pub fn tool_redundancy(&self, segment: &Segment) -> Result<Vec<Redundancy>, StoreError> {
        let mut query = self.0.prepare(&format!(
            "WITH signal AS (
                 SELECT id, tool_name AS tool, max(metric_value) > 0 AS fired FROM orchestrator_runs run JOIN orchestrator_metrics ON run_id = id
                 WHERE {IN_SEGMENT} AND recorded_at >= {DAYS_AGO} AND scope = 'routed' AND metric_name IN ('warning_count', 'blocking_issue_count')
                 GROUP BY 1, 2)
             SELECT anchor.tool, candidate.tool, count(*), sum(anchor.fired), sum(candidate.fired), sum(candidate.fired AND NOT anchor.fired) AS alone
             FROM signal anchor JOIN signal candidate ON anchor.id = candidate.id AND anchor.tool != candidate.tool
             GROUP BY 1, 2 HAVING count(*) >= ?5 AND sum(candidate.fired) > 0 AND alone = 0 ORDER BY 1, 2"
        ))?;
        let rows = query.query_map(
            params![REDUNDANCY_DAYS, segment.model, segment.prompt_family, segment.session_mode, REDUNDANCY_RUNS],
            |row| {
                let (runs, alone): (u32, u32) = (row.get(2)?, row.get(5)?);
                Ok(Redundancy {
                    anchor_tool: row.get(0)?,
                    candidate_tool: row.get(1)?,
                    paired_run_count: runs,
                    anchor_signal_count: row.get(3)?,
                    candidate_signal_count: row.get(4)?,
                    candidate_independent_signal_count: alone,
                    candidate_independent_signal_rate: f64::from(alone) / f64::from(runs),
                })
            },
        )?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
