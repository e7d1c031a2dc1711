//! Load-bearing nodes, schedules and break-evens against brute force.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::{index, result, seeded};
use crate::common::items;

const NODES: usize = 7;
type Edges = [(usize, usize)];

/// Whether a path leads from a root to `goal` without `removed`.
fn is_reached(edges: &Edges, goal: usize, removed: Option<usize>) -> bool {
    let is_root = |node: &usize| edges.iter().all(|(_, to)| to != node);
    let mut reached: Vec<usize> = (0..NODES).filter(|node| is_root(node) && Some(*node) != removed).collect();
    while let Some(&(_, to)) =
        edges.iter().find(|(from, to)| reached.contains(from) && !reached.contains(to) && Some(*to) != removed)
    {
        reached.push(to);
    }
    reached.contains(&goal)
}

/// Every chain of steps, each a prerequisite of the next.
fn chains(edges: &Edges) -> Vec<Vec<usize>> {
    let mut chains: Vec<Vec<usize>> = (0..NODES).map(|step| vec![step]).collect();
    let mut done = 0;
    while let Some(chain) = chains.get(done).cloned() {
        let next = edges.iter().filter(|(from, _)| chain.last() == Some(from));
        chains.extend(next.map(|&(_, to)| [&chain[..], &[to]].concat()));
        done += 1;
    }
    chains
}

/// Edges without a cycle, which do not follow the order of the input.
fn dependencies() -> impl Strategy<Value = Vec<(usize, usize)>> {
    (vec((0..NODES, 0..NODES), 0..20), Just(Vec::from_iter(0..NODES)).prop_shuffle())
        .prop_map(|(pairs, names)| pairs.iter().filter(|(a, b)| a < b).map(|&(a, b)| (names[a], names[b])).collect())
}

/// Outcomes as sixteenths of probability, which floats hold exactly, and a utility.
fn outcomes() -> impl Strategy<Value = Vec<(f64, f64)>> {
    vec((0..=16i32, -5..=5i32), 1..=4).prop_map(|draws| {
        let mut cuts: Vec<i32> = draws.iter().skip(1).map(|(cut, _)| *cut).chain([0, 16]).collect();
        cuts.sort_unstable();
        cuts.windows(2).zip(draws).map(|(cut, (_, gain))| (f64::from(cut[1] - cut[0]) / 16.0, gain.into())).collect()
    })
}

fn expected(outcomes: &[(f64, f64)]) -> f64 {
    outcomes.iter().map(|(probability, utility)| probability * utility).sum()
}

/// By bisection, the least probability that, moved between two outcomes of `option`, ends the lead.
fn least_shift(options: &[Vec<(f64, f64)>], option: usize, from: usize, to: usize) -> Option<f64> {
    let values: Vec<f64> = options.iter().map(|outcomes| expected(outcomes)).collect();
    let leader = (0..values.len()).rev().max_by(|&a, &b| values[a].partial_cmp(&values[b]).unwrap()).unwrap();
    let is_caught = |shift: f64| {
        let (mut moved, mut values) = (options[option].clone(), values.clone());
        moved[from].0 -= shift;
        moved[to].0 += shift;
        values[option] = expected(&moved);
        let is_rival = |other: usize| other != leader && (option == leader || option == other);
        (0..values.len()).any(|other| is_rival(other) && values[other] >= values[leader])
    };
    if is_caught(0.0) {
        return Some(0.0);
    }
    let (mut low, mut high) = (0.0, options[option][from].0);
    is_caught(high).then(|| {
        while high - low > 1e-9 {
            let middle = (low + high) / 2.0;
            *if is_caught(middle) { &mut high } else { &mut low } = middle;
        }
        high
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_node_bears_load_when_its_removal_cuts_the_conclusion_off(
        kinds in vec(select(&["evidence", "assumption", "claim", "conclusion", "conclusion"][..]), NODES),
        drawn in vec((0..NODES, 1..NODES, select(&["supports", "supports", "implies", "contradicts"][..])), 1..12),
    ) {
        let id = |node: usize| format!("n{}", node % NODES);
        let node = |node| json!({"id": id(node), "label": format!("Point {node}"), "type": kinds[node]});
        let edge = |(from, hop, kind)| json!({"from": id(from), "to": id(from + hop), "relation": kind});
        let (nodes, edges) = (Vec::from_iter((0..NODES).map(node)), Vec::from_iter(drawn.iter().copied().map(edge)));
        let found = result("validate_reasoning_chain", json!({"nodes": nodes, "edges": edges}));

        let supports = drawn.iter().filter(|edge| edge.2 != "contradicts");
        let supports: Vec<_> = supports.map(|&(from, hop, _)| (from, (from + hop) % NODES)).collect();
        let mut wanted = Vec::new();
        for goal in (0..NODES).filter(|&node| kinds[node] == "conclusion" && is_reached(&supports, node, None)) {
            let cuts = (0..NODES).filter(|&node| node != goal && !is_reached(&supports, goal, Some(node)));
            let cuts: Vec<String> = cuts.map(id).collect();
            wanted.extend((!cuts.is_empty()).then(|| json!({"conclusion": id(goal), "nodes": cuts})));
        }
        prop_assert_eq!(items(&found["load_bearing"]), wanted);
    }

    #[test]
    fn a_schedule_follows_from_all_chains(edges in dependencies(), tenths in vec(0..30u32, NODES), budget in 0..90u32) {
        let hours = |tenths: u32| f64::from(tenths) / 10.0;
        let step = |step: usize| {
            let needs: Vec<_> = edges.iter().filter(|edge| edge.1 == step).map(|edge| edge.0.to_string()).collect();
            let duration = hours(tenths[step]);
            json!({"id": step.to_string(), "description": "A step", "dependencies": needs, "duration_hours": duration})
        };
        let plan = json!({"steps": Vec::from_iter((0..NODES).map(step)), "time_budget_hours": hours(budget)});
        let found = result("check_plan_validity", plan);

        let chains = chains(&edges);
        let time = |chain: &Vec<usize>| chain.iter().map(|&step| tenths[step]).sum::<u32>();
        let total = chains.iter().map(time).max().unwrap();
        prop_assert_eq!(found["schedule"]["total_hours"].as_f64(), Some(hours(total)));
        prop_assert_eq!(found["is_valid"] == true, total <= budget);
        let ids = items(&found["critical_path"]).iter();
        let path: Vec<usize> = ids.map(|id| id.as_str().unwrap().parse().unwrap()).collect();
        prop_assert!(chains.contains(&path) && time(&path) == total, "{path:?}");

        let mut waves = vec![Vec::new(); chains.iter().map(Vec::len).max().unwrap()];
        for step in 0..NODES {
            let ending = || chains.iter().filter(|chain| chain.last() == Some(&step));
            let earliest = ending().map(time).max().unwrap() - tenths[step];
            let slack = total - chains.iter().filter(|chain| chain.contains(&step)).map(time).max().unwrap();
            let slot = &found["schedule"]["steps"][step];
            let slot = ["earliest_start", "latest_start", "slack"].map(|key| slot[key].as_f64());
            prop_assert_eq!(slot, [earliest, earliest + slack, slack].map(|time| Some(hours(time))));
            waves[ending().map(Vec::len).max().unwrap() - 1].push(step.to_string());
        }
        prop_assert_eq!(&found["waves"], &json!(waves));
    }

    #[test]
    fn the_break_even_is_the_least_of_all_moves(options in vec(outcomes(), 2..=4)) {
        let outcome = |(odds, gain): &(f64, f64)| json!({"description": "It", "probability": odds, "utility": gain});
        let listed = |name: usize| Vec::from_iter(options[name].iter().map(outcome));
        let option = |name: usize| json!({"name": name.to_string(), "outcomes": listed(name)});
        let found = result("evaluate_tradeoffs", json!({"options": Vec::from_iter((0..options.len()).map(option))}));

        let mut shifts = Vec::new();
        for (option, outcomes) in options.iter().enumerate() {
            let moves = (0..outcomes.len()).flat_map(|from| (0..outcomes.len()).map(move |to| (from, to)));
            let moves = moves.filter(|(from, to)| from != to);
            shifts.extend(moves.filter_map(|(from, to)| least_shift(&options, option, from, to)));
        }
        let given: &Value = &found["break_even"];
        prop_assert_eq!(given.is_null(), shifts.is_empty(), "{}", given);
        if let Some(least) = shifts.into_iter().reduce(f64::min) {
            let option = given["option"].as_str().unwrap().parse().unwrap();
            let own = least_shift(&options, option, index(&given["from_outcome"]), index(&given["to_outcome"]));
            for shift in [own, given["probability_shift"].as_f64()] {
                prop_assert!(shift.is_some_and(|shift| (shift - least).abs() < 1e-6), "{given} against {least}");
            }
        }
    }
}
