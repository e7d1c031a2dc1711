//! A client of the toolset, which checks every result against its tool's schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::common::{Client, items, tools, with};

pub const ON: [&str; 2] = ["--toolsets", "thinking"];
pub const PEN_AND_PAD: &str =
    "A pen and a pad cost $3.30 together. The pad costs $3 more than the pen. How much is the pen?";

static SCHEMAS: LazyLock<(boon::Schemas, BTreeMap<String, boon::SchemaIndex>)> = LazyLock::new(|| {
    let (mut schemas, mut compiler, mut index) = (boon::Schemas::new(), boon::Compiler::new(), BTreeMap::new());
    for tool in tools("thinking") {
        let name = tool["name"].as_str().unwrap();
        let location = format!("urn:ct-mcp:{name}");
        compiler.add_resource(&location, tool["resultSchema"].clone()).unwrap();
        index.insert(name.to_owned(), compiler.compile(&location, &mut schemas).unwrap());
    }
    (schemas, index)
});

/// The result in the JSON-RPC reply to a `tools/call`, or the refusal.
#[track_caller]
pub fn read(tool: &str, message: &Value) -> Result<Value, Value> {
    let result = &message["result"];
    let [item] = items(&result["content"]) else { panic!("not one item: {message}") };
    let body: Value = serde_json::from_str(text(&item["text"])).unwrap();
    assert_eq!(result["structuredContent"], body, "structuredContent differs from the text");
    let is_refused = body["status"] == "INVALID_INPUT";
    assert_eq!(result.get("isError"), is_refused.then_some(&Value::Bool(true)), "{body}");
    if is_refused {
        return Err(body);
    }
    let (schemas, index) = &*SCHEMAS;
    schemas.validate(&body, index[tool]).unwrap_or_else(|error| panic!("{error:#}\n{body}"));
    Ok(body)
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

/// One field of each item.
#[track_caller]
pub fn each(list: &Value, key: &str) -> Value {
    items(list).iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn assert_says(value: &Value, part: &str) {
    assert!(value.to_string().contains(part), "{part:?} is not in {value}");
}

/// Every key of `want`, at any depth, has that value in `got`. Null stands for an absent key too.
#[track_caller]
pub fn assert_has(got: &Value, want: Value) {
    fn has(got: &Value, want: &Value) -> bool {
        match want {
            Value::Object(keys) => got.is_object() && keys.iter().all(|(key, want)| has(&got[key], want)),
            Value::Array(list) => got
                .as_array()
                .is_some_and(|own| own.len() == list.len() && own.iter().zip(list).all(|(a, b)| has(a, b))),
            Value::Number(number) => got.as_f64() == number.as_f64(),
            _ => got == want,
        }
    }
    assert!(has(got, &want), "want {want}\n got {got}");
}

pub struct Pad(pub Client);

impl Pad {
    pub fn start() -> Self {
        Self(Client::start(&ON, &[]))
    }

    #[track_caller]
    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        read(tool, &self.0.request("tools/call", json!({"name": tool, "arguments": arguments})))
    }

    #[track_caller]
    pub fn tool(&mut self, tool: &str, arguments: Value) -> Value {
        self.attempt(tool, arguments).unwrap()
    }

    /// An operation of `scratchpad`.
    #[track_caller]
    pub fn run(&mut self, operation: &str, arguments: Value) -> Value {
        self.tool("scratchpad", with(arguments, "operation", operation.into()))
    }

    /// The first fault of an operation that must be refused.
    #[track_caller]
    pub fn refused(&mut self, operation: &str, arguments: Value) -> Value {
        self.attempt("scratchpad", with(arguments, "operation", operation.into())).unwrap_err()["errors"][0].clone()
    }

    #[track_caller]
    pub fn step(&mut self, thought: &str) -> Value {
        self.run("step", json!({"thought": thought}))
    }

    /// One step for each confidence. Returns the last result.
    pub fn steps(&mut self, confidences: &[f64]) -> Value {
        let step = |confidence| self.run("step", json!({"thought": "The work goes on.", "confidence": confidence}));
        confidences.iter().map(step).fold(Value::Null, |_, last| last)
    }

    /// A verified first step of a new session.
    #[track_caller]
    pub fn verify(&mut self, thought: &str) -> Value {
        self.run("step", json!({"question": "Is it so?", "thought": thought, "verify": true}))
    }

    #[track_caller]
    pub fn detail(&mut self, step: usize) -> Value {
        self.run("navigate", json!({"view": "step", "step_id": step}))["step_detail"].take()
    }

    #[track_caller]
    pub fn mistakes(&mut self, text: &str) -> Value {
        self.run("mistakes", json!({"text": text}))["mistakes_result"].take()
    }

    /// Every step of a simplification.
    #[track_caller]
    pub fn hints(&mut self, expression: &str) -> Value {
        self.run("hint", json!({"expression": expression, "reveal_count": 50}))["hint_result"].take()
    }

    #[track_caller]
    pub fn spot_check(&mut self, question: &str, answer: &str) -> Value {
        self.run("spot_check", json!({"question": question, "answer": answer}))["spot_check_result"].take()
    }

    #[track_caller]
    pub fn resource(&mut self, uri: &str) -> String {
        text(&self.0.request("resources/read", json!({"uri": uri}))["result"]["contents"][0]["text"]).to_owned()
    }
}
