//! What must hold for any input, tried on generated input through the library.

use std::collections::BTreeSet;

use ct_mcp::Verdict;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::common::items;

const NODES: usize = 7;
const RESOURCES: [&str; 3] = ["db", "cache", "queue"];

/// The result of a call that must not be refused.
fn result(tool: &str, arguments: Value) -> Value {
    let report = ct_mcp::call(tool, arguments).unwrap();
    assert_ne!(report.verdict(), Verdict::Invalid, "{}", report.json());
    let body: Value = serde_json::from_str(report.json()).unwrap();
    body.get("partial").unwrap_or(&body).clone()
}

fn set(list: &Value, pointer: &str) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().map(|item| item.pointer(pointer).unwrap().to_string()).collect()
}

fn mechanisms(result: &Value) -> BTreeSet<String> {
    set(&result["enforcement"]["blocking_issues"], "/mechanism")
}

fn conflicts(result: &Value) -> BTreeSet<(String, BTreeSet<String>)> {
    let members = |conflict: &Value| (conflict["resource"].to_string(), set(&conflict["steps"], ""));
    items(&result["resource_conflicts"]).iter().map(members).collect()
}

fn with_shuffled(list: impl Strategy<Value = Vec<Value>>) -> impl Strategy<Value = (Vec<Value>, Vec<Value>)> {
    list.prop_flat_map(|list| (Just(list.clone()), Just(list).prop_shuffle()))
}

fn nodes() -> impl Strategy<Value = Vec<Value>> {
    let kind = select(&["claim", "evidence", "conclusion", "assumption"][..]);
    let node = |(id, (kind, label))| json!({"id": format!("n{id}"), "label": format!("Point {label}"), "type": kind});
    vec((kind, 0..12), NODES).prop_map(move |nodes| nodes.into_iter().enumerate().map(node).collect())
}

fn edges() -> impl Strategy<Value = Vec<Value>> {
    let relation = select(&["supports", "implies", "requires", "contradicts"][..]);
    let edge = |(from, to, relation)| json!({"from": format!("n{from}"), "to": format!("n{to}"), "relation": relation});
    vec((0..NODES, 0..NODES, relation).prop_map(edge), 1..10)
}

/// For each step, the steps that it needs and the resources that it uses.
type Plan = Vec<(Vec<usize>, Vec<&'static str>)>;

/// It may have cycles, and may need a step that does not exist.
fn plan() -> impl Strategy<Value = Plan> {
    vec((vec(0..=NODES, 0..3), vec(select(&RESOURCES[..]), 0..3)), NODES)
}

fn sound_plan() -> impl Strategy<Value = Plan> {
    plan().prop_map(|mut plan| {
        for (step, (needs, _)) in plan.iter_mut().enumerate() {
            *needs = needs.iter().filter_map(|need| need.checked_rem(step)).collect();
        }
        plan
    })
}

fn steps(plan: &Plan) -> Vec<Value> {
    let step = |(id, (needs, resources)): (usize, &(Vec<usize>, Vec<&str>))| {
        let needs: Vec<_> = needs.iter().map(|need| format!("s{need}")).collect();
        json!({"id": format!("s{id}"), "description": "A step", "dependencies": needs, "resources": resources})
    };
    plan.iter().enumerate().map(step).collect()
}

/// Arbitrary characters, mixed with the Markdown and words that lead into the parsers' deeper branches.
fn text() -> impl Strategy<Value = String> {
    const PIECES: &str = "\n~\n\n~\r\n~ ~ ~# ~- ~1. ~> ~```~`~**~_~|~|---|~[~](~)~<b>~&amp;~&#0;~\\~\"~“~’~.~,~:~?~%~$~-~/~\
        İ~ß~ﬁ~e\u{301}~\u{200d}~\u{feff}~👩‍💻~漢字~٣~½~²~0~95~1e999~9/10~1,200.50~p99.9~ not ~n't ~ sure ~ confident ~ might ~\
        read ~ then ~ write ~ lock ~ retry ~ balance ~ total ~ of ~ said ~ million ~Foo.js~ ms ";
    let piece = prop_oneof![
        4 => select(PIECES.split('~').collect::<Vec<_>>()).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    // A fixed seed, so that a failure comes from a change and not from luck.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn drift_is_unchanged_by_scale_and_offset(
        noise in vec(-20..20, 3..40),
        shift in -80..80,
        (digits, exponent) in (select(&[-7, -1, 1, 3, 250][..]), -9..9),
        offset in -100_000..100_000,
    ) {
        let level = |index| if 2 * index < noise.len() { 0 } else { shift };
        let series: Vec<i32> = noise.iter().enumerate().map(|(index, x)| x + level(index)).collect();
        // Written as decimals, so that the test adds no rounding of its own.
        let moved: Vec<f64> =
            series.iter().map(|x| format!("{}e{exponent}", digits * x + offset).parse().unwrap()).collect();
        let before = result("detect_drift", json!({"sequence": series}));
        let after = result("detect_drift", json!({"sequence": moved}));
        prop_assert_eq!(&before["drift_point"], &after["drift_point"]);
        prop_assert_eq!(&before["drift_detected"], &after["drift_detected"]);
        prop_assert!((before["cusum_max"].as_f64().unwrap() - after["cusum_max"].as_f64().unwrap()).abs() < 0.0011);
        let (before, after) = (&before["monotonic_progress"], &after["monotonic_progress"]);
        prop_assert_eq!(&before["is_stalling"], &after["is_stalling"]);
        prop_assert_eq!(&before["is_improving"], &after[if digits > 0 { "is_improving" } else { "is_declining" }]);
    }

    #[test]
    fn an_argument_is_judged_alike_in_any_order(nodes in with_shuffled(nodes()), edges in with_shuffled(edges())) {
        let first = result("validate_reasoning_chain", json!({"nodes": nodes.0, "edges": edges.0}));
        let second = result("validate_reasoning_chain", json!({"nodes": nodes.1, "edges": edges.1}));
        prop_assert_eq!(mechanisms(&first), mechanisms(&second));
        prop_assert_eq!(set(&first["orphaned_conclusions"], ""), set(&second["orphaned_conclusions"], ""));
        prop_assert_eq!(&first["grounding_score"], &second["grounding_score"]);
    }

    #[test]
    fn a_plan_is_judged_alike_in_any_order(
        steps in with_shuffled(prop_oneof![plan(), sound_plan()].prop_map(|plan| steps(&plan))),
    ) {
        let first = result("check_plan_validity", json!({"steps": steps.0}));
        let second = result("check_plan_validity", json!({"steps": steps.1}));
        prop_assert_eq!(mechanisms(&first), mechanisms(&second));
        prop_assert_eq!(conflicts(&first), conflicts(&second));
        prop_assert_eq!(&first["is_valid"], &second["is_valid"]);
        prop_assert_eq!(&first["completeness_score"], &second["completeness_score"]);
        prop_assert_eq!(items(&first["critical_path"]).len(), items(&second["critical_path"]).len());
    }

    #[test]
    fn resource_conflicts_match_the_transitive_closure(plan in prop_oneof![plan(), sound_plan()]) {
        let mut needs: Vec<BTreeSet<usize>> = plan.iter().map(|step| step.0.iter().copied().collect()).collect();
        for via in 0..NODES {
            let further = needs[via].clone();
            needs.iter_mut().filter(|own| own.contains(&via)).for_each(|own| own.extend(&further));
        }
        let unordered = |a: usize, b: usize| a != b && !needs[a].contains(&b) && !needs[b].contains(&a);
        let mut wanted = Vec::new();
        for resource in RESOURCES {
            let users = || (0..NODES).filter(|step| plan[*step].1.contains(&resource));
            let racing: Vec<_> = users().filter(|a| users().any(|b| unordered(*a, b))).map(|a| format!("s{a}")).collect();
            if !racing.is_empty() {
                wanted.push(json!({"resource": resource, "steps": racing}));
            }
        }
        let got = result("check_plan_validity", json!({"steps": steps(&plan)}));
        prop_assert_eq!(conflicts(&got), conflicts(&json!({"resource_conflicts": wanted})));
    }

    #[test]
    fn any_text_gets_a_verdict_and_scores_in_range(a in text(), b in text()) {
        let is_share = |score: &Value| score.as_f64().is_some_and(|score| (0.0..=1.0).contains(&score));
        let (response, name) = (format!("{a}\n\nThat is all."), format!("{b}x"));
        let quality = result("score_response_quality", json!({"response_text": response, "claims": [b], "evidence": [a]}));
        for score in ["overall_score", "substance_score", "specificity_score", "hedge_density", "structure_score"] {
            prop_assert!(is_share(&quality[score]), "{}", quality);
        }
        let assumption = json!({"description": name, "confidence": 0.8, "falsification_condition": b});
        let confidence = result("validate_confidence", json!({"assumptions": [assumption], "response_text": response}));
        prop_assert!([json!(0.8), json!(0.3)].contains(&confidence["honest_ceiling"]), "{}", confidence);
        let numbers = result("check_numeric_claims", json!({"numbers": [1, 2.5, 40], "description": a}));
        prop_assert_eq!(&numbers["count"], &json!(3));
        let flow = json!({"steps": [response, name], "shared_resources": ["balance", name], "protections": [name]});
        let flow = result("detect_concurrency_patterns", flow);
        prop_assert_eq!(&flow["hazard_count"], &json!(items(&flow["patterns_detected"]).len()));
    }
}
