//! A check with its types erased, so that servers and commands can list and call it.

use std::sync::OnceLock;

use serde_json::{Map, Value, json};

use super::{Call, Check};
use crate::finding::{Context, Enforced, Faults, Findings, Report, Rule, STALL, quote};
use crate::input::{self, Shape};

type Schema = Map<String, Value>;

pub(crate) struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub rules: &'static [Rule],
    pub slow_inputs: &'static [&'static str],
    example: &'static str,
    input_schema: fn() -> Schema,
    output_schema: fn() -> Schema,
    run: fn(&Shape, Value, Call) -> Result<Report, Faults>,
    validate: fn(&Shape, Value) -> Result<(), Faults>,
    shape: OnceLock<Shape>,
}

impl Tool {
    pub const fn of<C: Check>() -> Self {
        Self {
            name: C::NAME,
            about: C::ABOUT,
            rules: C::RULES,
            slow_inputs: C::SLOW_INPUTS,
            example: C::EXAMPLE,
            input_schema: input::input_schema::<C>,
            output_schema: input::output_schema::<Enforced<'static, C::Output>>,
            run: run::<C>,
            validate: |shape, arguments| input::read(shape, arguments, C::validate, &mut Findings::default()).map(drop),
            shape: OnceLock::new(),
        }
    }

    pub fn example(&self) -> Value {
        serde_json::from_str(self.example).unwrap_or_default()
    }

    pub fn description(&self) -> String {
        format!("{} Example: {}", self.about, self.example())
    }

    pub fn input_schema(&self) -> Schema {
        let mut schema = (self.input_schema)();
        // Its fields are described once, in the server's instructions.
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            properties.insert("context".into(), json!({ "type": "object" }));
        }
        schema
    }

    pub fn output_schema(&self) -> Schema {
        (self.output_schema)()
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(&self.input_schema()))
    }

    /// Whether the tool would accept these arguments.
    pub fn validate(&self, arguments: Value) -> Result<(), Faults> {
        (self.validate)(self.shape(), arguments)
    }

    pub fn call(&self, arguments: Value) -> Report {
        self.call_with(arguments, Call::default())
    }

    pub fn call_with(&self, arguments: Value, call: Call) -> Report {
        (self.run)(self.shape(), arguments, call).unwrap_or_else(Report::refused)
    }
}

fn run<C: Check>(shape: &Shape, arguments: Value, mut call: Call) -> Result<Report, Faults> {
    let mut arguments = input::arguments(arguments)?;
    call.context = Context::new(arguments.swap_remove("context").unwrap_or_default());
    C::accept_aliases(&mut arguments, &mut call.context);
    let check: C = input::read(shape, arguments.into(), C::validate, &mut call.findings)?;
    let output = check.run(&mut call)?;
    note_stall(check.response_text(), &mut call);
    let mut report = Report::checked(C::NAME, &output, call.findings, &call.context);
    report.drawings = call.drawings.unwrap_or_default();
    Ok(report)
}

fn note_stall(response: Option<&str>, call: &mut Call) {
    let message = if response.is_some_and(|text| call.context.repeats(text)) {
        "Stall (repeat): this response is the same as the previous one."
    } else if call.findings.blocks() && call.context.keeps_failing_alike() {
        "Stall (capability_ceiling): the last three attempts were blocked for the same reasons."
    } else {
        return;
    };
    call.findings.push(STALL.warn(message, "Stop revising and ask a person."));
}

#[derive(Debug, thiserror::Error)]
#[error("There is no tool named {name}.{hint} The tools are {known}.")]
pub(crate) struct UnknownTool {
    name: String,
    hint: String,
    known: String,
}

pub(crate) fn find<'t>(tools: impl IntoIterator<Item = &'t Tool> + Clone, name: &str) -> Result<&'t Tool, UnknownTool> {
    tools.clone().into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names: Vec<&str> = tools.into_iter().map(|tool| tool.name).collect();
        UnknownTool { name: quote(name), hint: input::suggestion(name, names.iter().copied()), known: names.join(", ") }
    })
}
