//! False alarms on noise, and change points where they were put.

use serde_json::Value;

use super::{Random, index, result};
use crate::common::items;

fn drift(values: impl Iterator<Item = f64>) -> Value {
    result("detect_drift", serde_json::json!({"sequence": Vec::from_iter(values)}))
}

fn change_points(values: impl Iterator<Item = f64>) -> Vec<usize> {
    items(&drift(values)["change_points"]).iter().map(index).collect()
}

#[test]
fn noise_raises_the_alarm_in_at_most_one_series_of_twenty() {
    let mut random = Random(1);
    for len in [8, 20, 60] {
        let is_alarm = |_: &usize| drift((0..len).map(|_| 100.0 + random.gaussian()))["drift_detected"] == true;
        let alarms = (0..200).filter(is_alarm).count();
        assert!(alarms <= 10, "{alarms} alarms in 200 series of {len}");
    }
}

/// On both sides of 1,000, past which block means are segmented first.
const LENGTHS: [usize; 5] = [30, 200, 1_001, 2_503, 10_000];

/// Two places, one in each half, that keep clear of the ends and of each other.
fn places(len: usize, random: &mut Random) -> [usize; 2] {
    [0.2, 0.6].map(|start| (len as f64 * (start + 0.2 * random.uniform())) as usize)
}

#[test]
fn steps_are_found_at_their_first_index() {
    let mut random = Random(2);
    for len in LENGTHS {
        for noise in [0.0, 0.3] {
            let points = places(len, &mut random);
            let level = |time: usize| [10.0, 20.0, 14.0][points.partition_point(|point| *point <= time)];
            let found = change_points((0..len).map(|time| level(time) + noise * random.gaussian()));
            assert_eq!(found, points, "{len} values, noise {noise}");
        }
    }
}

#[test]
fn a_step_is_one_point_wherever_it_falls_in_a_block() {
    // 2,000 values make blocks of 8.
    for point in 800..=808 {
        assert_eq!(change_points((0..2_000).map(|time| f64::from(time >= point))), [point]);
    }
}

#[test]
fn a_new_slope_is_found_at_its_corner() {
    let mut random = Random(3);
    for len in LENGTHS {
        let [rise, fall] = places(len, &mut random);
        let value = |time: usize| time.saturating_sub(rise) as f64 - 3.0 * time.saturating_sub(fall) as f64;
        let found = change_points((0..len).map(value));
        // The corner lies on both lines, so either may have it.
        let is_near = |(found, corner): (&usize, usize)| (corner..=corner + 1).contains(found);
        assert!(found.len() == 2 && found.iter().zip([rise, fall]).all(is_near), "{found:?} for {rise}, {fall}");
    }
}

#[test]
fn one_straight_line_has_no_change_point() {
    for len in LENGTHS {
        assert_eq!(change_points((0..len).map(|time| 5.0 + 0.25 * time as f64)), [0; 0], "{len} values");
    }
}
