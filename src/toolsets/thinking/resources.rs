//! Sessions as MCP resources.

use std::time::Duration;

use serde_json::{Value, json};

use super::session::{Session, Step};
use super::{manage, preview, sessions};
use crate::finding::{Faults, counted, to_json};
use crate::toolsets::State;
use crate::toolsets::state::lock;

const JSON: &str = "application/json";
const TEXT: &str = "text/plain";
const SUMMARY_CHARS: usize = 60;

pub(crate) struct View {
    pub uri: &'static str,
    pub name: &'static str,
    pub about: &'static str,
    pub mime: &'static str,
}

const LIST: View = View { uri: "session://list", name: "Sessions", about: "The scratchpad's sessions.", mime: JSON };

pub(crate) const TEMPLATES: [View; 3] = [
    View { uri: "session://{session_id}", name: "Session", about: "A session with all its steps.", mime: JSON },
    View { uri: "session://{session_id}/summary", name: "Session summary", about: "A line for each step.", mime: TEXT },
    View {
        uri: "session://{session_id}/branch/{branch_id}",
        name: "Branch",
        about: "The steps of one branch.",
        mime: JSON,
    },
];

/// The list of sessions, where one caller has them all.
pub(crate) fn list(state: &State) -> Option<View> {
    (!state.settings.is_shared).then_some(LIST)
}

fn timestamp(time: Duration) -> Option<String> {
    jiff::Timestamp::from_millisecond(time.as_millis().try_into().ok()?).ok().map(|time| time.to_string())
}

fn thoughts(session: &Session, branch: Option<usize>) -> Vec<Value> {
    let thought = |step: &Step| {
        let branch_id = &session.branches[step.branch].id;
        json!({
            "id": format!("{branch_id}:{}", step.number),
            "step_number": step.number,
            "branch_id": branch_id,
            "thought": step.thought,
            "timestamp": timestamp(step.time),
            "verification": step.verification,
        })
    };
    session.steps_on(branch).map(thought).collect()
}

fn summary(id: &str, session: &Session) -> String {
    let line = |step: &Step| {
        let verdict = step
            .verification
            .as_ref()
            .map_or("", |verification| if verification.passed { " [passed]" } else { " [failed]" });
        let revised = step.revised_by.map(|number| format!(" [revised by {number}]")).unwrap_or_default();
        let thought = preview(&step.thought, SUMMARY_CHARS).replace(char::is_control, " ");
        format!("\n{} {}{verdict}{revised}: {thought}", session.branches[step.branch].id, step.number)
    };
    let lines: String = session.steps.iter().map(line).collect();
    format!("Session {id}: {} on {}{lines}", counted(session.steps.len(), "step"), session.branch_ids().join(", "))
}

fn view(path: &str, state: &State) -> Result<(String, &'static str), Faults> {
    if path == "list" {
        return Ok((to_json(&manage::list(state)?), JSON));
    }
    let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let (rest, branch_id) =
        path.split_once("/branch/").map_or((path, None), |(id, branch)| (id, Some(decoded(branch))));
    let id = decoded(rest.strip_suffix("/summary").unwrap_or(rest));
    let shared = sessions::get(state, &id)?;
    let session = &*lock(&shared);
    let value = match branch_id {
        Some(branch_id) => {
            let thoughts = thoughts(session, Some(session.branch(&branch_id)?));
            json!({ "session_id": id, "branch_id": branch_id, "thought_count": thoughts.len(), "thoughts": thoughts })
        }
        None if rest.ends_with("/summary") => return Ok((summary(&id, session), TEXT)),
        None => json!({
            "id": id,
            "created_at": timestamp(session.created),
            "updated_at": timestamp(session.updated),
            "branches": session.branch_ids(),
            "thought_count": session.steps.len(),
            "metadata": { "question": session.question, "is_complete": session.is_complete, "steps_dropped": session.steps_dropped },
            "thoughts": thoughts(session, None),
        }),
    };
    Ok((to_json(&value), JSON))
}

/// The text and media type at `uri`, or why there is none. `None` if it is no session's address.
pub(crate) fn read(uri: &str, state: &State) -> Option<Result<(String, &'static str), String>> {
    let found = view(uri.strip_prefix("session://")?.trim_end_matches('/'), state);
    Some(found.map_err(|faults| faults.list.into_iter().map(|fault| fault.message).collect()))
}
