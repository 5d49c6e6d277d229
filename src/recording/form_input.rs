//! Rebuilds an outside caller's arguments from the state of the form that they filled.

use serde_json::{Map, Value, json};

use super::Call;
use crate::tool::{Form, Tool};

/// The arguments that would bring the form to this state: the schema's properties alone, typed by the schema.
pub(super) fn rebuild_input(tool: &Tool, values: Vec<(String, Vec<String>)>) -> Value {
    let schema = tool.input_schema.as_ref().and_then(|schema| schema.parse().ok());
    let mut input = Map::new();
    for (name, values) in values {
        let property = match &schema {
            Some(schema) => schema["properties"].get(&name).cloned(),
            None => tool.form.as_ref().and_then(|form| expected_property(form, &name)),
        };
        let Some(property) = property else { continue };
        let value = match property["type"].as_str() {
            Some("boolean") => Some(Value::Bool(!values.is_empty())),
            Some("array") => Some(values.into()),
            Some("number" | "integer") => values.first().and_then(|text| number(text)),
            // Chrome refuses an empty date or time as an argument.
            _ => values
                .into_iter()
                .next()
                .filter(|text| !text.is_empty() || property.get("format").is_none())
                .map(Value::String),
        };
        input.extend(value.map(|value| (name, value)));
    }
    Value::Object(input)
}

/// Whether the form already has each value that a call asks for.
pub(super) fn holds_input(call: &Call, values: Vec<(String, Vec<String>)>) -> bool {
    let held = rebuild_input(&call.tool, values);
    let Some(Ok(Value::Object(asked))) = call.input.as_ref().map(|input| input.parse()) else { return false };
    asked.iter().all(|(name, value)| held.get(name) == Some(value))
}

fn number(text: &str) -> Option<Value> {
    let float = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    text.parse::<i64>().ok().map(Value::from).or_else(float)
}

/// What Chrome's schema will say of a parameter, for a form that is called before it has been listed.
fn expected_property(form: &Form, name: &str) -> Option<Value> {
    let mut controls = form.controls_named(name);
    let (control, shared) = (controls.next()?, controls.next().is_some());
    Some(match control.kind.as_str() {
        "checkbox" if !shared => json!({ "type": "boolean" }),
        "checkbox" | "select-multiple" => json!({ "type": "array" }),
        "radio" => json!({ "type": "string" }),
        "file" | "custom" => return None,
        _ if shared || control.read_only => return None,
        "number" | "range" => json!({ "type": "number" }),
        kind @ ("date" | "time" | "datetime-local" | "month" | "week") => {
            json!({ "type": "string", "format": kind })
        }
        _ => json!({ "type": "string" }),
    })
}
