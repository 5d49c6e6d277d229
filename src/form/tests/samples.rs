use super::*;

fn sample_of(schema: Value) -> Option<Value> {
    sample(&json!({ "properties": { "p": schema }, "required": ["p"] })).map(|input| input["p"].clone())
}

#[test]
fn samples_are_plausible() {
    let schema = json!({
        "properties": {
            "contactEmail": { "type": "string" },
            "airport": { "type": "string", "description": "A code, e.g. 'LHR'." },
            "cabin": { "enum": ["", "economy"] },
            "seats": { "type": "integer", "default": 3, "examples": [4] },
            "start": { "type": "string", "format": "date" },
            "end": { "type": "string", "format": "date" },
            "cursor": { "type": "string" },
            "blob": { "type": "string", "contentEncoding": "base64" },
            "note": { "anyOf": [{ "type": "string" }, { "type": "null" }], "default": null }
        }
    });
    let expected = json!({
        "contactEmail": "ada@example.com", "airport": "LHR", "cabin": "economy", "seats": 4,
        "start": "2030-06-15", "end": "2030-06-22", "blob": "ZXhhbXBsZQ==", "note": "Example text"
    });
    assert_eq!(sample(&schema), Some(expected));
}

#[test]
fn the_formats_of_zod_and_pydantic_get_values_that_those_libraries_take() {
    for (schema, expected) in [
        (json!({ "format": "uuid1" }), "123e4567-e89b-12d3-a456-426614174000"),
        (json!({ "format": "ipv4network" }), "192.0.2.0/24"),
        (json!({ "type": "string", "contentMediaType": "application/json" }), "{}"),
        (json!({ "format": "date-time", "pattern": "^.{19}\\.\\d{3}Z$" }), "2030-06-15T09:30:00.000Z"),
        (json!({ "pattern": "^\\s*[+-]?\\d+$" }), "111"),
    ] {
        assert_eq!(sample_of(schema), Some(expected.into()));
    }
}

#[test]
fn samples_meet_hard_constraints() {
    let text = json!({ "type": "string" });
    for schema in [
        json!({ "pattern": "^[A-Z]{2}-\\d{3,}$", "minLength": 9 }),
        json!({ "pattern": "^(?=.*\\d)(?=.*[A-Z]).{8,}$" }),
        json!({ "pattern": "^(?!0)[\\w-.]{3}\\/x$" }),
        json!({ "allOf": [{ "pattern": "z$" }, { "pattern": "mid" }, { "pattern": "^a-" }], "minLength": 12 }),
        json!({ "type": "string", "anyOf": [{ "format": "ipv4" }, { "format": "ipv6" }] }),
        json!({ "type": "string", "maxLength": 2, "default": "too long" }),
        json!({ "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.01 }),
        json!({ "type": "number", "minimum": 0.25, "maximum": 0.35, "multipleOf": 0.1 }),
        json!({ "type": "integer", "maximum": -10, "multipleOf": 7 }),
        json!({ "items": { "type": "integer" }, "minItems": 5, "uniqueItems": true }),
        json!({ "items": { "pattern": "^[a-c]$" }, "minItems": 3, "uniqueItems": true }),
        json!({ "items": { "type": "string", "maxLength": 2 }, "minItems": 9, "uniqueItems": true }),
        json!({ "format": "email", "pattern": "@corp\\.com$" }),
        json!({ "format": "date", "pattern": "^2024-" }),
        json!({ "oneOf": [{ "type": "integer" }, { "type": "number" }] }),
        json!({ "oneOf": [{ "properties": { "a": text } }, { "properties": { "b": text } }] }),
        json!({ "type": "array", "contains": { "const": 7 } }),
        json!({ "enum": [1, 2], "not": { "const": 1 } }),
        json!({ "properties": { "a": text, "b": text }, "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] }),
        json!({ "properties": { "n": { "type": "number" } }, "required": ["n"], "default": { "n": "wrong" } }),
        json!({ "patternProperties": { "^x-\\d$": text }, "additionalProperties": false, "minProperties": 2 }),
        json!({ "type": "object", "propertyNames": { "enum": ["a", "b"] }, "minProperties": 2 }),
        json!({ "type": "object", "propertyNames": { "pattern": "^[A-Z_]+$" }, "minProperties": 2 }),
        json!({ "properties": { "a": text }, "required": ["a"], "dependentRequired": { "a": ["b"] } }),
        json!({ "anyOf": [{ "$ref": "#" }, { "type": "null" }] }),
        json!({ "items": { "$ref": "#" } }),
    ] {
        assert!(sample_of(schema.clone()).is_some(), "{schema}");
    }
}

#[test]
fn a_new_key_is_one_that_the_map_allows() {
    let mut editor = optional(json!({ "type": "object", "propertyNames": { "pattern": "^[A-Z_]+$" } }));
    editor.edit("/p", Edit::Append);
    editor.edit("/p", Edit::Append);
    assert_eq!(editor.pointers().len(), 3);
    assert_eq!(editor.checked().problems, []);
}

#[test]
fn an_impossible_schema_has_no_sample() {
    for schema in
        [json!(false), json!({ "type": "integer", "minimum": 2, "maximum": 1 }), json!({ "$ref": "#" })]
    {
        assert_eq!(sample_of(schema), None);
    }
}
