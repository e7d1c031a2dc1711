//! JSON Schemas from types, in the plain form that every client accepts.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Map<String, Value> {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let Value::Object(mut schema) = settings.into_generator().into_root_schema_for::<T>().to_value() else {
        return Map::new();
    };
    schema.shift_remove("title");
    schema.shift_remove("description");
    schema
}

pub(crate) fn input_schema<T: JsonSchema>() -> Map<String, Value> {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12());
    simplify(&mut schema);
    schema
}

pub(crate) fn output_schema<T: JsonSchema>() -> Map<String, Value> {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

/// Removes what some clients refuse: `null` as a type, lists of types, number formats and empty defaults.
fn simplify(schema: &mut Map<String, Value>) {
    schema.shift_remove("format");
    schema.shift_remove("default");
    if let Some(Value::Array(types)) = schema.get("type") {
        let real = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        schema.insert("type".into(), real);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        simplify(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
    }
}
