//! One contract's trip through its tool.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Contract, Registry, Settings};
use crate::answer;
use crate::checks::confidence::claims;
use crate::checks::{Tool, plan, reasoning};
use crate::finding::{Faults, Finding, Report, Verdict};
use crate::math::ExactExt;
use crate::text::Document;

pub(super) const EXECUTION_ERROR: &str = "tool_execution_error";

#[derive(Serialize)]
pub(crate) struct Route {
    pub tool: &'static str,
    pub contract_type: String,
    status: Verdict,
    /// Null when the tool refused its input, and absent when the contract was malformed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enforcement: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_errors: Option<Vec<crate::finding::Fault>>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// Why the tool refused its input.
    #[serde(skip)]
    pub refusal: Faults,
    #[serde(skip)]
    pub graph: Option<Registry>,
}

/// The tools want ten characters, and a short answer is still an answer.
fn padded(answer: &str) -> Value {
    format!("{answer:10}").into()
}

/// The arguments for a contract's tool. The text that is checked is always the answer itself.
fn arguments(contract: Contract, mut body: Value, answer: &str, settings: &Settings) -> Value {
    match contract {
        Contract::Quality => {
            body["response_text"] = padded(answer);
            if let Some(prompt) = &settings.prompt {
                body["prompt"] = prompt.as_str().into();
            }
        }
        Contract::Confidence => {
            let own_text = body["response_text"].as_str().filter(|text| *text != answer).map(Document::parse);
            let own_claim = own_text.and_then(|text| {
                claims::to_check(&claims::read(&text).claims).map(|claim| claim.value.float().min(1.0))
            });
            if own_claim > body["claimed_confidence"].as_f64() {
                body["claimed_confidence"] = own_claim.into();
            }
            body["response_text"] = padded(answer);
        }
        Contract::ReasoningChain => {
            return settings.earlier_graph.as_ref().map_or(body.clone(), |earlier| earlier.merged_into(body));
        }
        Contract::Plan | Contract::Concurrency => {}
    }
    body
}

impl Route {
    fn failed(tool: &'static str, key: &str) -> Self {
        Self {
            tool,
            contract_type: format!("{key}_contract"),
            status: Verdict::Blocked,
            result: None,
            enforcement: None,
            failure_type: None,
            validation_errors: None,
            findings: Vec::new(),
            refusal: Faults::default(),
            graph: None,
        }
    }

    fn refused(tool: &Tool, key: &str, refusal: Faults) -> Self {
        let issue = |fault: &crate::finding::Fault| json!({ "mechanism": EXECUTION_ERROR, "description": fault.to_string(), "severity": "blocking" });
        let issues: Value = refusal.list.iter().map(issue).collect();
        let enforcement =
            json!({ "blocking_issues": issues, "warnings": [], "corrective_prompt": "Mend the contract." });
        Self { result: Some(Value::Null), enforcement: Some(enforcement), refusal, ..Self::failed(tool.name, key) }
    }

    fn of_report(tool: &Tool, key: &str, report: Report) -> Self {
        if report.verdict() == Verdict::Invalid {
            return Self::refused(tool, key, report.faults);
        }
        let result = report.result();
        Self {
            status: report.verdict(),
            enforcement: result.get("enforcement").cloned(),
            result: Some(result),
            findings: report.findings().to_vec(),
            ..Self::failed(tool.name, key)
        }
    }

    /// `None` for a sound contract that is not to be run.
    pub(super) fn of_contract(
        contract: Contract,
        body: &Value,
        answer: &str,
        settings: &Settings,
        is_to_run: bool,
    ) -> Option<Self> {
        let (tool, key) = (contract.tool(), contract.key());
        let arguments = match contract.validated(body) {
            Ok(body) => arguments(contract, body, answer, settings),
            Err(faults) => {
                return Some(Self {
                    failure_type: Some("schema_validation_failure"),
                    validation_errors: Some(faults.list),
                    ..Self::failed(tool.name, key)
                });
            }
        };
        if !is_to_run {
            return tool.validate(arguments).err().map(|faults| Self::refused(tool, key, faults));
        }
        let graph = (contract == Contract::ReasoningChain).then(|| Registry::of_graph(&arguments));
        Some(Self { graph, ..Self::of_report(tool, key, tool.call(arguments)) })
    }

    pub(super) fn of_answer(answer: &str, prompt: Option<&str>) -> Self {
        let tool = &answer::TOOLS[0];
        Self::of_report(tool, "answer", tool.call(json!({ "text": answer, "prompt": prompt })))
    }

    pub fn has_run(&self) -> bool {
        self.result.as_ref().is_some_and(Value::is_object)
    }

    pub fn has_failed(&self) -> bool {
        self.status != Verdict::Pass
    }

    pub fn warns(&self) -> bool {
        self.findings.iter().any(|finding| !finding.blocks())
    }

    pub(super) fn found_cycle(&self) -> bool {
        self.findings.iter().any(|finding| finding.blocks() && [reasoning::CYCLE, plan::CYCLE].contains(&finding.rule))
    }
}
