//! A tool's schema in a shape that every provider accepts. One schema that is refused fails the whole request.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use crate::schema;
use crate::tool::Tool;

/// At the top of a schema, Anthropic refuses the first three, and OpenAI all of them.
const REFUSED_AT_TOP: [&str; 6] = ["allOf", "anyOf", "oneOf", "const", "enum", "not"];

pub(super) struct Parameters {
    pub schema: Value,
    /// The keywords that went from the top of the schema into its description.
    pub moved: Vec<&'static str>,
}

/// The error completes "its schema …".
pub(super) fn of(tool: &Tool) -> Result<Parameters, String> {
    let written = match tool.input_schema.as_ref().map(|schema| schema.parse()) {
        None | Some(Ok(Value::Null)) => json!({}),
        Some(Ok(schema)) => schema,
        Some(Err(error)) => return Err(format!("is unusable, as {error}")),
    };
    let mut schema = written.as_object().ok_or("is not an object")?.clone();
    if schema.entry("type").or_insert_with(|| "object".into()) != "object" {
        return Err("does not have \"type\": \"object\"".into());
    }
    schema.entry("properties").or_insert_with(|| json!({}));
    let moved: Vec<_> = REFUSED_AT_TOP.into_iter().filter(|keyword| schema.contains_key(*keyword)).collect();
    if !moved.is_empty() {
        let rules: Map<_, _> =
            moved.iter().filter_map(|keyword| schema.shift_remove_entry(*keyword)).collect();
        let rules = format!("The arguments must also match this JSON Schema: {}", Value::from(rules));
        let description = written["description"].as_str().map(|own| format!("{own} {rules}"));
        schema.insert("description".into(), description.unwrap_or(rules).into());
        schema.insert("properties".into(), properties(&written));
        let required = schema::required(&written);
        if !required.is_empty() {
            schema.insert("required".into(), required.into_iter().collect());
        }
    }
    Ok(Parameters { schema: schema.into(), moved })
}

/// The properties of a schema and its branches as one object's. It allows all that they allow, and may allow more.
fn properties(root: &Value) -> Value {
    let mut variants = IndexMap::<_, IndexSet<_>>::new();
    for parameter in schema::parameters(root, "").iter().filter(|parameter| parameter.is_top_level) {
        variants.entry(parameter.name).or_default().insert(parameter.schema);
    }
    let either =
        |known: Vec<&Value>| if known.len() > 1 { json!({"anyOf": known}) } else { known[0].clone() };
    variants.into_iter().map(|(name, known)| (name, either(Vec::from_iter(known)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Payload;

    fn offered(schema: Value) -> Parameters {
        of(&Tool { input_schema: Some(Payload::of(&schema)), ..Tool::default() }).unwrap()
    }

    #[test]
    fn a_choice_at_the_top_becomes_one_object_and_a_sentence() {
        let card = json!({"properties": {"by": {"const": "card"}, "last4": {}}, "required": ["by", "last4"]});
        let branches =
            json!([{"$ref": "#/$defs/card"}, {"properties": {"by": {"const": "cash"}}, "required": ["by"]}]);
        let Parameters { schema, moved } = offered(json!({
            "properties": {"sum": {"type": "number"}}, "required": ["sum"], "oneOf": branches, "$defs": {"card": card},
        }));
        let expected = json!({
            "type": "object",
            "description": format!("The arguments must also match this JSON Schema: {}", json!({"oneOf": branches})),
            "properties": {"sum": {"type": "number"}, "by": {"anyOf": [{"const": "card"}, {"const": "cash"}]}, "last4": {}},
            "required": ["sum", "by"],
            "$defs": {"card": card},
        });
        assert_eq!((schema, moved), (expected, vec!["oneOf"]));
    }

    #[test]
    fn all_of_requires_what_each_part_does_and_a_cycle_ends() {
        let parts = json!([{"required": ["a"]}, {"required": ["b"]}, {"$ref": "#"}, {"$ref": "#"}]);
        assert_eq!(offered(json!({"allOf": parts})).schema["required"], json!(["a", "b"]));
    }

    #[test]
    fn a_choice_further_down_is_left_alone() {
        let schema = json!({"type": "object", "properties": {"a": {"oneOf": [{}]}}});
        assert_eq!(offered(schema.clone()).schema, schema);
    }
}
