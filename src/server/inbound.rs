//! A client's bytes as a message for rmcp, with a call's arguments set aside.
//!
//! rmcp parses arguments several times over, refuses forms that we forgive, and drops some lines in
//! silence. So it gets the message without them, and they reach the handler as an extension.

use std::sync::{Arc, Mutex};

use rmcp::model::{ErrorCode, Extensions};
use serde_json::{Value, json};

use super::skim::Skim;
use crate::finding::Faults;
use crate::input::json::{self, JsonError};

#[derive(Clone)]
pub(super) struct Arguments(Arc<Mutex<Result<Value, Faults>>>);

impl Arguments {
    pub fn new(arguments: Result<Value, Faults>) -> Self {
        Self(Arc::new(Mutex::new(arguments)))
    }

    pub fn take(extensions: &Extensions) -> Result<Value, Faults> {
        let over_http = || extensions.get::<axum::http::request::Parts>()?.extensions.get::<Self>();
        let held = extensions.get::<Self>().or_else(over_http).and_then(|arguments| arguments.0.lock().ok());
        held.map_or(Ok(Value::Null), |mut arguments| std::mem::replace(&mut arguments, Ok(Value::Null)))
    }
}

pub(super) struct Message {
    /// Everything but the arguments.
    pub envelope: Value,
    pub arguments: Result<Value, Faults>,
}

/// Bytes that hold no message.
pub(super) struct Unreadable {
    /// The requests that are owed a reply.
    pub ids: Vec<Value>,
    pub code: ErrorCode,
    pub message: String,
}

impl Unreadable {
    pub fn new(id: Option<Value>, code: ErrorCode, message: impl ToString) -> Self {
        Self { ids: id.into_iter().collect(), code, message: message.to_string() }
    }

    pub fn reply(&self, id: &Value) -> String {
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": self.code.0, "message": self.message } }).to_string()
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Message, Unreadable> {
    match json::parse(bytes) {
        Ok(Value::Array(batch)) => {
            let mut refusal = Unreadable::new(
                None,
                ErrorCode::INVALID_REQUEST,
                "Batches are not supported. Send one request at a time.",
            );
            refusal.ids = batch.iter().filter_map(|request| request.get("id").cloned()).collect();
            Err(refusal)
        }
        Ok(mut envelope) => {
            let is_call = envelope["method"] == "tools/call";
            let params = envelope.get_mut("params").and_then(Value::as_object_mut).filter(|_| is_call);
            let arguments = params.and_then(|params| params.swap_remove("arguments")).unwrap_or_default();
            Ok(Message { envelope, arguments: Ok(arguments) })
        }
        Err(error) => {
            let mut skim = Skim::default();
            skim.feed(bytes);
            salvage(&skim, &error)
        }
    }
}

/// What can be made of a message that could not be parsed whole. A call past a limit is still a call.
pub(super) fn salvage(skim: &Skim, error: &JsonError) -> Result<Message, Unreadable> {
    if matches!(error, JsonError::Syntax(_)) {
        return Err(Unreadable::new(skim.id(), ErrorCode::PARSE_ERROR, error));
    }
    match skim.envelope().filter(|envelope| envelope["method"] == "tools/call") {
        Some(envelope) => Ok(Message { envelope, arguments: Err(Faults::one("/", error.to_string())) }),
        None => Err(Unreadable::new(skim.id(), ErrorCode::INVALID_REQUEST, error)),
    }
}
