//! Rebuilds an outside caller's arguments from the state of the form that they filled.

use serde_json::{Map, Value, json};

use super::Call;
use crate::text::words::among;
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

/// Why the browser would refuse a call's arguments before it fills anything in. It turns "3" into 3 by itself.
pub(super) fn unfit_arguments(call: &Call) -> Vec<String> {
    let [input, schema] = [&call.input, &call.tool.input_schema].map(|json| json.as_ref()?.parse().ok());
    let (Some(Value::Object(input)), Some(schema)) = (input, schema) else { return Vec::new() };
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let fault = |name: &str, value: &Value| {
        let Some(property) = schema["properties"].get(name) else {
            return Some("The form has no such field.");
        };
        let options = property["enum"].as_array().or(property["items"]["enum"].as_array());
        let is_option = |value: &Value| options.is_none_or(|options| options.contains(&text(value).into()));
        match (property["type"].as_str(), value) {
            (Some("array"), Value::Array(items)) if items.iter().all(is_option) => None,
            (Some("array"), _) => Some("It takes a list of its options."),
            (_, Value::Null | Value::Array(_) | Value::Object(_)) => Some("It takes a single value."),
            (Some("number"), _) if number(&text(value)).is_none() => Some("It takes a number."),
            (Some("boolean"), _) if !among(&text(value), "true false 1 0") => Some("It takes true or false."),
            _ if !is_option(value) => Some("That is none of its options."),
            _ if !has_format(&text(value), &property["format"]) => Some("That is not in its format."),
            _ => None,
        }
    };
    input
        .iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", fault(name, value)?)))
        .take(20)
        .collect()
}

/// Chrome puts a pattern in `format` for every kind of time but a date.
fn has_format(text: &str, format: &Value) -> bool {
    match format.as_str() {
        Some("date") => {
            humantime::parse_rfc3339(&format!("2000{}T00:00:00Z", text.get(4..).unwrap_or_default())).is_ok()
        }
        Some(pattern) => regex::Regex::new(pattern).ok().is_none_or(|pattern| pattern.is_match(text)),
        None => true,
    }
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
