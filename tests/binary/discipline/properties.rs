//! The clusters and the corrections agree with the plainest way to compute them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeSet;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{AUDIT, DRIFT, HONEST, Server, reasoning};
use crate::common::items;

const CATEGORIES: [&str; 3] = ["cost", "legal", "other"];

#[derive(Debug, PartialEq)]
struct Limit {
    task: u8,
    terms: BTreeSet<u32>,
    subject: Option<u8>,
    category: &'static str,
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

/// Short texts and long ones, each from so few words that many pairs are near the threshold.
fn logs() -> impl Strategy<Value = Vec<Limit>> {
    select(vec![(8_u32, 0..6), (16, 4..11), (180, 100..135)]).prop_flat_map(|(words, size)| {
        let parts = (0..12_u8, btree_set(0..words, size), prop::option::weighted(0.2, 0..3_u8), select(&CATEGORIES));
        vec(parts.prop_map(|(task, terms, subject, category)| Limit { task, terms, subject, category }), 1..30)
    })
}

fn is_same_gap(one: &Limit, other: &Limit) -> bool {
    let (shared, all) = (one.terms.intersection(&other.terms).count(), one.terms.union(&other.terms).count());
    (one.subject.is_some() && one.subject == other.subject) || (all > 0 && 2 * shared >= all)
}

/// The level, occurrences and record ids of each cluster, in order.
fn clusters(limits: &[Limit], ids: &[Value]) -> Vec<Value> {
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    for (at, limit) in limits.iter().enumerate() {
        match groups.iter_mut().find(|(_, members)| is_same_gap(&limits[members[0]], limit)) {
            Some((_, members)) => members.push(at),
            None => groups.push(("same_gap", vec![at])),
        }
    }
    for category in ["cost", "legal"] {
        let members = Vec::from_iter((0..limits.len()).filter(|at| limits[*at].category == category));
        if groups.iter().all(|(_, other)| *other != members) {
            groups.push(("same_category", members));
        }
    }
    let tasks = |members: &[usize]| BTreeSet::from_iter(members.iter().map(|at| limits[*at].task)).len();
    groups.retain(|(_, members)| tasks(members) >= 2);
    groups.sort_by_key(|(_, members)| (Reverse(tasks(members)), members[0]));
    let ids = |members: &[usize]| Vec::from_iter(members.iter().map(|at| &ids[*at]));
    groups.iter().map(|(level, members)| json!([level, tasks(members), ids(members)])).collect()
}

#[test]
fn clusters_are_those_of_comparing_every_pair() {
    let (server, projects) = (RefCell::new(Server::new()), Cell::new(0));
    let outcome = runner(60).run(&logs(), |limits| {
        let (mut server, project) = (server.borrow_mut(), projects.replace(projects.get() + 1).to_string());
        let ids = Vec::from_iter(limits.iter().map(|limit| {
            let text = Vec::from_iter(limit.terms.iter().map(|term| format!("w{term}"))).join(" ");
            let subject = limit.subject.map(|subject| subject.to_string());
            let logged = json!([{"text": text, "subject": subject, "category": limit.category}]);
            let changes = json!({"task": limit.task.to_string(), "project": project, "limits": logged});
            server.call(HONEST, reasoning(changes))["record_id"].take()
        }));
        let result = server.call(DRIFT, json!({"project": project, "min_occurrences": 2}));
        let found =
            items(&result["clusters"]).iter().map(|one| json!([one["level"], one["occurrences"], one["record_ids"]]));
        prop_assert_eq!(Vec::from_iter(found), clusters(&limits, &ids));
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn corrections_are_those_of_the_full_sorted_list() {
    let server = RefCell::new(Server::new());
    let p_value = prop_oneof![0..12_u32, 0..=1000_u32].prop_map(|thousandths| f64::from(thousandths) / 1000.0);
    let outcome = runner(300).run(&(vec(p_value, 1..10), 0..6_usize), |(given, unreported)| {
        let mut all = [given.clone(), vec![1.0; unreported]].concat();
        all.sort_by(f64::total_cmp);
        let (m, rank) = (all.len(), all.iter().rposition(|p| *p == given[0]).unwrap());
        let wanted = [
            ("bonferroni", m as f64 * given[0]),
            ("holm", (0..=rank).map(|j| (m - j) as f64 * all[j]).fold(0.0, f64::max)),
            ("benjamini_hochberg", (rank..m).map(|j| m as f64 * all[j] / (j + 1) as f64).fold(1.0, f64::min)),
        ];
        let arguments = json!({"claim": "x", "candidates_considered": m, "p_value": given[0], "p_values": given[1..]});
        let result = server.borrow_mut().call(AUDIT, arguments);
        for (method, wanted) in wanted {
            let found = result["adjusted_p"][method].as_f64().unwrap();
            prop_assert!((found - wanted.min(1.0)).abs() < 1e-9, "{method}: {found}, not {wanted}");
        }
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
}
