//! Deadlock in a resource-allocation graph.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::hazard::{Hazards, Pattern};
use crate::finding::{Faults, excerpt, joined, quote};
use crate::graph::Graph;
use crate::input::require_unique;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Allocation {
    tasks: Vec<Task>,
    #[serde(default)]
    resources: Vec<Resource>,
}

#[derive(Deserialize, JsonSchema)]
struct Task {
    #[schemars(length(min = 1))]
    id: String,
    #[serde(default)]
    holds: Vec<String>,
    #[serde(default)]
    waits_for: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Resource {
    #[schemars(length(min = 1))]
    id: String,
    mode: Option<Mode>,
    #[serde(default)]
    preemptible: bool,
}

#[derive(Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Exclusive,
    Shared,
}

impl Allocation {
    pub fn validate(&self, faults: &mut Faults) {
        require_unique("/resource_allocation/tasks", "id", self.tasks.iter().map(|task| task.id.as_str()), faults);
        require_unique(
            "/resource_allocation/resources",
            "id",
            self.resources.iter().map(|resource| resource.id.as_str()),
            faults,
        );
    }

    pub fn check(&self, hazards: &mut Hazards<'_>) {
        let never_blocks = |resource: &&Resource| resource.preemptible || resource.mode == Some(Mode::Shared);
        let harmless: HashSet<&str> =
            self.resources.iter().filter(never_blocks).map(|resource| resource.id.as_str()).collect();
        // Resources are nodes too, after the tasks, so that the edges stay as few as the input.
        let mut names: Vec<&str> = self.tasks.iter().map(|task| task.id.as_str()).collect();
        let mut nodes: HashMap<&str, usize> = HashMap::new();
        let mut edges = Vec::new();
        for (index, task) in self.tasks.iter().enumerate() {
            let held = task.holds.iter().map(|name| (name, false));
            for (name, is_awaited) in held.chain(task.waits_for.iter().map(|name| (name, true))) {
                let node = *nodes.entry(name).or_insert(names.len());
                names.extend((node == names.len()).then_some(name.as_str()));
                if !harmless.contains(name.as_str()) {
                    edges.push(if is_awaited { (index, node) } else { (node, index) });
                }
            }
        }
        let graph = Graph::new(names.len(), edges);
        let is_task = |node: &usize| *node < self.tasks.len();
        // A task that waits only for what it holds itself waits for nobody.
        let Some(knot) =
            graph.components().into_iter().find(|knot| knot.iter().filter(|node| is_task(node)).count() > 1)
        else {
            return;
        };
        let inside = |_, node: usize| knot.binary_search(&node).is_ok();
        let there = graph.path(knot[0], inside, |node| node == knot[1]).unwrap_or_default();
        let back = graph.path(knot[1], inside, |node| node == knot[0]).unwrap_or_default();
        let waits = [there, back].into_iter().flat_map(|path| {
            let wait = |link: &[usize]| {
                format!(
                    "{} waits for {}, which {} holds",
                    excerpt(names[link[0]]),
                    quote(names[link[1]]),
                    excerpt(names[link[2]])
                )
            };
            path.windows(3).step_by(2).map(wait).collect::<Vec<_>>()
        });
        hazards.report(Pattern::DeadlockRisk, &format!("{}.", joined(waits, "; ")));
    }
}
