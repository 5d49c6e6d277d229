//! What counts as a change of a tool's contract, and how grave.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::schema::{Impact, Validator};

fn taking(schema: &Value) -> Tool {
    Tool { input_schema: Some(Payload::of(schema)), ..Tool::default() }
}

fn giving(schema: &Value) -> Tool {
    Tool { output_schema: Some(Payload::of(schema)), ..Tool::default() }
}

fn changes(old: &Tool, new: &Tool) -> String {
    let lines = Contract::diff(old, new).into_iter().map(|it| format!("{:?} {}", it.impact, it.path));
    lines.collect::<Vec<_>>().join(", ").replace("/inputSchema", "")
}

fn with_x(schema: &Value) -> Value {
    json!({"type": "object", "properties": {"x": schema}})
}

fn gravest(old: &Tool, new: &Tool) -> Option<Impact> {
    Contract::diff(old, new).iter().map(|change| change.impact).max()
}

#[test]
fn another_spelling_of_the_same_schema_is_no_change() {
    let place = json!({"type": "string", "minLength": 3});
    let node =
        |name: &str| json!({"type": "object", "properties": {"next": {"$ref": format!("#/$defs/{name}")}}});
    let (card, cash) =
        (json!({"properties": {"by": {"const": "card"}}}), json!({"properties": {"by": {"const": "cash"}}}));
    let tagged = |by: &str| json!({"type": "object", "properties": {"by": {"const": by}}});
    let when = |by: &Value, key: &str| json!({"if": by, "then": {"required": [key]}});
    for (old, new) in [
        (json!({"enum": ["a", "b", 3]}), json!({"enum": [3, "b", "a"]})),
        (json!({"enum": ["a", "b"]}), json!({"type": "string", "anyOf": [{"const": "b"}, {"const": "a"}]})),
        (json!({"required": ["a", "b"]}), json!({"allOf": [{"required": ["b"]}, {"required": ["a"]}]})),
        (
            with_x(&place),
            json!({"properties": {"x": {"$ref": "#/definitions/p"}}, "definitions": {"p": place}}),
        ),
        (
            json!({"$ref": "#/$defs/a", "$defs": {"a": node("a")}}),
            json!({"$ref": "#/$defs/b", "$defs": {"b": node("c"), "c": node("b")}}),
        ),
        (json!({"type": ["string", "null"], "minLength": 3}), json!({"anyOf": [{"type": "null"}, place]})),
        (json!({"type": "string", "nullable": true}), json!({"type": ["null", "string"]})),
        (json!({"oneOf": [card, cash]}), json!({"oneOf": [cash, card]})),
        (
            json!({"allOf": [when(&card, "a"), when(&cash, "b")]}),
            json!({"allOf": [when(&cash, "b"), when(&card, "a")]}),
        ),
        (
            json!({"type": "array", "uniqueItems": false}),
            json!({"type": "array", "items": {}, "$comment": "new"}),
        ),
        (json!({}), json!({"type": "object", "properties": {}, "required": []})),
        (
            json!({"anyOf": [tagged("card"), tagged("cash")]}),
            json!({"oneOf": [tagged("card"), tagged("cash")]}),
        ),
        (json!({"anyOf": [place, {"type": "null"}]}), json!({"oneOf": [place, {"type": "null"}]})),
    ] {
        assert_eq!(changes(&taking(&old), &taking(&new)), "", "{old} to {new}");
        assert_eq!(changes(&taking(&new), &taking(&old)), "", "{new} to {old}");
    }
}

#[test]
fn admitting_less_breaks_an_input_and_admitting_more_an_output() {
    let branch =
        |by: &str| json!({"type": "object", "properties": {"by": {"const": by}}, "required": ["by"]});
    for (wide, narrow) in [
        (json!({"enum": ["a", "b"]}), json!({"const": "a"})),
        (json!({"type": "string"}), json!({"enum": ["a"]})),
        (json!({"type": "number"}), json!({"type": "integer"})),
        (json!({"type": ["string", "null"]}), json!({"type": "string"})),
        (json!({"maximum": 9}), json!({"maximum": 5})),
        (json!({"minItems": 1}), json!({"minItems": 2})),
        (json!({"type": "string"}), json!({"type": "string", "pattern": "^a"})),
        (json!({"type": "object"}), json!({"type": "object", "additionalProperties": false})),
        (json!({"type": "object"}), json!({"type": "object", "required": ["a"]})),
        (json!({"type": "object"}), json!({"type": "object", "dependentRequired": {"a": ["b"]}})),
        (json!({"type": "string"}), json!({"type": "string", "not": {"const": "root"}})),
        (
            json!({"anyOf": [{"minimum": 5}, {"maximum": 9}]}),
            json!({"oneOf": [{"minimum": 5}, {"maximum": 9}]}),
        ),
        (json!({"maximum": 3, "minLength": 1}), json!({"maximum": 3, "minLength": 4})),
        (json!({"format": "int64", "enum": [5, 6]}), json!({"format": "int64", "enum": [5]})),
        (json!({"type": "integer"}), json!({"type": "integer", "format": "int32"})),
        (json!({"minLength": 1}), json!({"type": "string", "minLength": 1})),
        (json!({"items": {"minimum": 0}}), json!({"items": {"minimum": 1}})),
        (json!({"oneOf": [branch("card"), branch("cash")]}), branch("cash")),
        (json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}), json!({"required": ["a"]})),
    ] {
        let (wide, narrow) = (with_x(&wide), with_x(&narrow));
        let inputs = [gravest(&taking(&wide), &taking(&narrow)), gravest(&taking(&narrow), &taking(&wide))];
        let outputs = [gravest(&giving(&narrow), &giving(&wide)), gravest(&giving(&wide), &giving(&narrow))];
        assert_eq!([inputs, outputs], [[Some(Impact::Breaking), Some(Impact::Compatible)]; 2], "{narrow}");
    }
}

#[test]
fn a_change_is_placed_where_it_is_written() {
    let schema = |size: Value, more: Value| {
        let mut schema = json!({"properties": {"size": {"$ref": "#/$defs/size"}}, "$defs": {"size": size}});
        schema["properties"].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        taking(&schema)
    };
    let old = schema(json!({"enum": ["s", "m"], "description": "Size"}), json!({"gift": {}}));
    let new = schema(json!({"enum": ["m"], "description": "The size", "default": "m"}), json!({"note": {}}));
    assert_eq!(
        changes(&old, &new),
        "Breaking /$defs/size/enum, Wording /$defs/size/description, Compatible /$defs/size/default, \
         Breaking /properties/gift, Compatible /properties/note"
    );
    let first = Contract::diff(&old, &new).remove(0);
    assert_eq!(first.values, [Some(json!(["s", "m"])), Some(json!(["m"]))]);
}

#[test]
fn hints_and_wording_are_told_apart() {
    let hinted = |read_only_hint, consequential_hint| Tool {
        annotations: Annotations { read_only_hint, consequential_hint, ..Annotations::default() },
        ..Tool::default()
    };
    assert_eq!(
        changes(&hinted(false, true), &hinted(true, false)),
        "Compatible /annotations/readOnlyHint, Breaking /annotations/consequentialHint"
    );
    assert_eq!(changes(&hinted(true, false), &hinted(false, false)), "Breaking /annotations/readOnlyHint");
    assert_eq!(
        changes(&Tool::default(), &Tool { description: "New.".into(), ..Tool::default() }),
        "Wording /description"
    );
    assert_eq!(changes(&giving(&json!({})), &Tool::default()), "Breaking /outputSchema");
}

#[test]
fn what_cannot_be_compared_is_never_called_the_same() {
    let deep = |core: Value| (0..60).fold(core, |inner, _| json!({"items": inner}));
    let embedded =
        |kind: &str| with_x(&json!({"$id": "urn:x", "$ref": "#/$defs/y", "$defs": {"y": {"type": kind}}}));
    let chain = |last: &str| {
        let link = |n: u32| (n.to_string(), json!({"items": {"$ref": format!("#/$defs/{}", n + 1)}}));
        let defs: Value = (0..5_000).map(link).chain([("5000".into(), json!({"type": last}))]).collect();
        json!({"$ref": "#/$defs/0", "$defs": defs})
    };
    for (old, new) in [
        (with_x(&json!({"type": "Text"})), with_x(&json!({"type": "Number"}))),
        (with_x(&json!({"$ref": "https://a.example/1"})), with_x(&json!({"$ref": "https://a.example/2"}))),
        (deep(json!({"type": "string"})), deep(json!({"type": "number"}))),
        (chain("string"), chain("number")),
        (
            with_x(&json!({"type": "integer", "enum": ["1"]})),
            with_x(&json!({"type": "integer", "enum": ["2"]})),
        ),
        (embedded("string"), embedded("number")),
    ] {
        assert_eq!(gravest(&taking(&old), &taking(&new)), Some(Impact::Breaking));
    }
    let cut = |text: &str| Tool {
        input_schema: Some(Payload { text: text.into(), full_length: Some(99) }),
        ..Tool::default()
    };
    assert_eq!(gravest(&cut("{\"a"), &cut("{\"b")), Some(Impact::Breaking));
}

#[test]
fn what_no_validator_reads_still_counts_for_an_agent() {
    for (old, new) in [
        (json!({"town": {"type": "string"}}), json!({"postcode": {"type": "string"}})),
        (json!({"type": "string"}), json!({"type": "string", "readOnly": true})),
        (json!({"contentSchema": {"type": "array"}}), json!({"contentSchema": {"type": "object"}})),
    ] {
        assert_eq!(changes(&taking(&with_x(&old)), &taking(&with_x(&new))), "Compatible /properties/x");
    }
}

#[test]
fn a_constant_is_placed_in_its_own_branch() {
    let day = |last: &str| {
        taking(&with_x(&json!({"anyOf": [{"type": "null"}, {"const": "today"}, {"const": last}]})))
    };
    let found = Contract::diff(&day("fri"), &day("sat")).remove(0);
    assert_eq!(found.path, "/inputSchema/properties/x/anyOf/2/const");
    assert_eq!(found.values, [Some(json!("fri")), Some(json!("sat"))]);
}

#[test]
fn a_schema_past_the_limits_is_compared_as_it_is_written() {
    let schema = |about: &str, most: u32| {
        let branch = |n: u32| json!({"properties": {"description": {"const": n}}, "description": about});
        json!({"maxProperties": most, "oneOf": Value::from_iter((0..300).map(branch))})
    };
    let old = taking(&schema("A", 1));
    let in_another_order = Value::from_iter(schema("A", 1).as_object().unwrap().clone().into_iter().rev());
    assert_eq!(changes(&old, &taking(&in_another_order)), "");
    assert_eq!(gravest(&old, &taking(&schema("B", 1))), Some(Impact::Wording));
    assert_eq!(changes(&old, &taking(&schema("A", 2))), "Breaking /maxProperties");
}

fn schemas() -> impl Strategy<Value = Value> {
    let leaves = json!([
        {"type": "string"}, {"type": "string", "maxLength": 1}, {"enum": ["a", "bb"]}, {"enum": ["a", 1, null]},
        {"type": "integer"}, {"type": "number", "minimum": 1}, {"type": ["number", "null"], "maximum": 1}, {},
        {"minimum": 1}, {"minimum": 1, "maxLength": 1}, {"required": ["x"]},
    ]);
    prop::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|items| json!({"type": "array", "items": items})),
            (inner.clone(), any::<bool>()).prop_map(|(x, is_required)| {
                json!({"type": "object", "properties": {"x": x}, "required": Vec::from_iter(is_required.then_some("x"))})
            }),
            prop::collection::vec(inner, 1..3).prop_map(|branches| json!({"anyOf": branches})),
        ]
    })
}

fn reversed(schema: &Value) -> Value {
    match schema {
        Value::Array(items) => items.iter().rev().map(reversed).collect(),
        Value::Object(members) => members.iter().rev().map(|(key, it)| (key.clone(), reversed(it))).collect(),
        _ => schema.clone(),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn without_a_breaking_change_every_old_input_still_fits(old in schemas(), new in schemas()) {
        let (old, new) = (with_x(&old), with_x(&new));
        prop_assert_eq!(changes(&taking(&old), &taking(&reversed(&old))), "");
        if gravest(&taking(&old), &taking(&new)) < Some(Impact::Breaking) {
            let (before, after) = (Validator::new(&old).unwrap(), Validator::new(&new).unwrap());
            let atoms = json!(["a", "bb", "ccc", 0, 1, 1.5, 2, null, true, [], {}]);
            let nested = |it: &Value| [it.clone(), json!([it]), json!({"x": it}), json!([{"x": it}]), json!({"x": [it]})];
            for input in atoms.as_array().unwrap().iter().flat_map(nested).map(|x| json!({"x": x})) {
                prop_assert!(!before.accepts(&input) || after.accepts(&input), "{}", input);
            }
        }
    }
}
