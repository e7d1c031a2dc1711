use serde_json::Value;

/// A tool's reply, already checked against the rules that bind every reply.
#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub body: Value,
}

fn texts<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|item| item.pointer(pointer).and_then(Value::as_str).unwrap()).collect()
}

impl Reply {
    /// Reads the JSON-RPC reply to a `tools/call`.
    #[track_caller]
    pub fn of(message: &Value) -> Self {
        let result = &message["result"];
        let [text] = texts(&result["content"], "/text")[..] else { panic!("not one text item: {message}") };
        let body: Value = serde_json::from_str(text).unwrap();
        assert_eq!(result["structuredContent"], body, "structuredContent differs from the text");
        let is_error = (body["status"] != "PASS").then_some(&Value::Bool(true));
        assert_eq!(result.get("isError"), is_error, "{text}");
        Self { text: text.to_owned(), body }
    }

    pub fn status(&self) -> &str {
        self.body["status"].as_str().unwrap()
    }

    /// The tool's result, which a block holds under `partial`.
    pub fn result(&self) -> &Value {
        self.body.get("partial").unwrap_or(&self.body)
    }

    pub fn mechanisms(&self) -> Vec<&str> {
        texts(&self.body["blocking_issues"], "/mechanism")
    }

    pub fn warnings(&self) -> Vec<&str> {
        texts(&self.result()["enforcement"]["warnings"], "")
    }

    /// Whether a warning holds `part`, in any letter case.
    pub fn warns(&self, part: &str) -> bool {
        self.warnings().iter().any(|warning| warning.to_lowercase().contains(&part.to_lowercase()))
    }

    pub fn prompt(&self) -> &str {
        self.result()["enforcement"]["corrective_prompt"].as_str().unwrap_or_default()
    }

    /// The paths of a refusal's faults, sorted.
    pub fn fault_paths(&self) -> Vec<&str> {
        let mut paths = texts(&self.body["errors"], "/path");
        paths.sort_unstable();
        paths
    }
}
