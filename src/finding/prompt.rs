//! Corrective prompts: what to change, in few words.

use super::{Context, Escalation, Finding, Findings, STALL};

const STANDARD_FORM: &str = "1. Component at fault: ___\n2. Condition that triggers the fault: ___\n\
    3. Threshold or figure that shows it: ___\n4. Outcome after your change: ___";

/// From this many earlier failures, another try at the same claim is unlikely to work.
const GIVE_UP_AFTER: u32 = 3;

pub(super) fn corrective_prompt(tool: &str, findings: &Findings, context: &Context) -> String {
    let stalled = findings.iter().any(|finding| finding.rule == STALL);
    let mut lines = Vec::new();
    if stalled {
        lines.push("Revising has stalled. Stop revising and ask a person how to go on.".to_owned());
    }
    if !findings.blocks() {
        return lines.concat();
    }
    let request = if stalled { "Show them these faults" } else { "Repair these, then call it again" };
    lines.push(format!("{tool} blocked this. {request}:"));
    let mut given_forms = Vec::new();
    for finding in findings.iter().filter(|finding| finding.blocks()) {
        let Finding { rule, message, repair, .. } = finding;
        lines.push(format!("- {}: {message}\n  Repair: {repair}", rule.name));
        if !stalled && !given_forms.contains(&rule.name) {
            given_forms.push(rule.name);
            lines.extend(escalation(finding, context.failures(rule.name)));
        }
    }
    let mut warnings = findings.iter().filter(|finding| !finding.blocks()).peekable();
    if warnings.peek().is_some() {
        lines.push("Warnings:".to_owned());
        lines.extend(warnings.map(|warning| format!("- {}", warning.sentence())));
    }
    lines.join("\n")
}

fn escalation(finding: &Finding, failures: u32) -> Option<String> {
    let form = match &finding.escalation {
        _ if failures == 0 => return None,
        Escalation::Never => return None,
        Escalation::Standard => STANDARD_FORM,
        Escalation::Form(form) => form,
    };
    let mut text = format!("Attempt {}. Fill in before you revise:\n{form}", failures.saturating_add(1));
    if failures >= GIVE_UP_AFTER {
        text.push_str("\nIf you cannot fill in a blank, withdraw that claim and say so.");
    }
    Some(format!("  {}", text.replace('\n', "\n  ")))
}
