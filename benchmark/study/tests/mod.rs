//! The program run against a scripted endpoint.

mod endpoint;
mod failures;
mod protocols;
mod recordings;
mod sheet;

use clap::Parser;
use serde_json::{Value, json};

use crate::Options;
use endpoint::Endpoint;

/// A folder for a pack, a recording and a report.
struct Desk(tempfile::TempDir);

struct Outcome {
    json: Value,
    page: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, args: &[&[&str]]) -> Result<String, String> {
        crate::run(Options::parse_from([&["study"], &*args.concat()].concat()))
    }

    fn report(&self, args: &[&[&str]]) -> Result<Outcome, String> {
        self.run(&[&args.concat(), &["--out", &self.path("out")]])?;
        Ok(Outcome {
            json: serde_json::from_str(&self.read("out/report.json")).unwrap(),
            page: self.read("out/report.html"),
        })
    }

    fn record(&self, endpoint: &Endpoint, args: &[&str]) -> Result<Outcome, String> {
        self.report(&[
            &["record", &self.path("tape"), "--base-url", &endpoint.url, "--model", "script", "--scripted"],
            args,
        ])
    }

    fn record_pack(&self, endpoint: &Endpoint, pack: &Value, args: &[&str]) -> Result<Outcome, String> {
        std::fs::write(self.path("pack.json"), pack.to_string()).unwrap();
        self.record(endpoint, &[&["--pack", &self.path("pack.json")], args].concat())
    }

    fn replay(&self, args: &[&str]) -> Result<Outcome, String> {
        self.report(&[&["replay", &self.path("tape")], args])
    }
}

impl Outcome {
    fn figure(&self, name: &str) -> Option<&Value> {
        let sections = self.json["sections"].as_array().unwrap().iter();
        sections.flat_map(|section| section["figures"].as_array().unwrap()).find(|figure| figure["name"] == name)
    }

    /// The count and the total.
    #[track_caller]
    fn rate(&self, name: &str) -> [u64; 2] {
        ["count", "total"].map(|key| self.figure(name).unwrap()[key].as_u64().unwrap_or(0))
    }

    #[track_caller]
    fn mean(&self, name: &str) -> f64 {
        self.figure(name).unwrap()["mean"].as_f64().unwrap()
    }
}

/// Problems whose answer is 42, each with its id as its text.
fn numbers_pack(ids: &[&str]) -> Value {
    json!({"protocol": "numbers", "items": ids.iter().map(|id| json!({"id": id, "text": id, "answer": 42})).collect::<Value>()})
}

fn critique_pack(ids: &[&str]) -> Value {
    let items: Value = ids.iter().map(|id| json!({"id": id, "text": id, "tools": ["check_plan_validity"]})).collect();
    json!({"protocol": "critique", "examples": {"check_plan_validity": {}}, "items": items})
}

fn plan(dependencies: &[&str]) -> Value {
    json!({"steps": [{"id": "a", "description": "Build", "dependencies": dependencies}, {"id": "b", "description": "Ship", "dependencies": ["a"]}]})
}

/// A model that plays each part of the critique protocol properly.
fn critic(request: &endpoint::Seen) -> endpoint::Act {
    let ask = request.ask();
    endpoint::say(match () {
        () if ask.contains("as arguments") => format!("Here it is:\n```json\n{}\n```", plan(&["b"])),
        () if ask.contains("Tools reported") => {
            let rating = if request.has("apt") { "yes" } else { "no" };
            json!({"critique": "The plan is circular.", "tool_help_rating": rating, "weak_fit": rating == "no"})
                .to_string()
        }
        () if ask.contains("Criticise") => "It is vague.".into(),
        () if ask.contains("circular") => "Mended. Confidence: 60".into(),
        () if ask.contains("vague") => "Reworded. Confidence: 80%".into(),
        () => "=HYPERLINK(\"x\") <script>alert(1)</script>\n**Confidence:** 0.9".into(),
    })
}
