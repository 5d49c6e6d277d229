use serde_json::{Map, Value, json};

use super::*;
use crate::json::pointer;

fn messages(schema: Value, value: Value) -> Vec<String> {
    Validator::new(&schema).unwrap().check(&value).unwrap().iter().map(Problem::to_string).collect()
}

/// Runs `job` with the stack that WebAssembly has.
fn on_a_small_stack(job: impl FnOnce() + Send + 'static) {
    // Unoptimised frames are several times the size of the panel's.
    std::thread::Builder::new().stack_size(4 << 20).spawn(job).unwrap().join().unwrap();
}

/// Definitions `0..length`, each made by `link` from a reference to the next.
fn chain(length: usize, link: impl Fn(Value) -> Value) -> Value {
    let reference = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
    let mut definitions: Map<_, _> =
        (0..length).map(|index| (index.to_string(), link(reference(index + 1)))).collect();
    definitions.insert(length.to_string(), json!({ "type": "string" }));
    json!({ "properties": { "p": reference(0), "n": { "type": "number" } }, "$defs": definitions })
}

#[test]
fn pointers_escape_and_resolve() {
    assert_eq!(pointer::child("/a", "b/~c"), "/a/b~1~0c");
    assert_eq!(pointer::keys("/a/b~1~0c/").collect::<Vec<_>>(), ["a", "b/~c", ""]);
    assert_eq!(pointer::within("/ab", "/a"), None);
    let root = json!({ "a b": { "c/d": [1] } });
    assert_eq!(References::of(&root).resolve("#/a%20b/c~1d/0").map(|(target, _)| target), Some(&json!(1)));
    assert_eq!(References::of(&root).resolve("#").map(|(target, _)| target), Some(&root));
    assert_eq!(References::of(&root).resolve("https://example.com/#").map(|(target, _)| target), None);
}

#[test]
fn problems_are_in_plain_words_at_the_value_at_fault() {
    let schema = json!({
        "properties": {
            "age": { "type": "integer", "minimum": 0 },
            "kind": { "type": "string", "enum": ["a", "b"] },
            "day": { "format": "date" },
            "mail": { "pattern": "^[\\w-.]+$" },
            "maybe": { "anyOf": [{ "type": "string" }, { "type": "null" }] },
            "short": { "anyOf": [{ "type": "string", "maxLength": 1 }, { "type": "null" }] },
            "either": { "anyOf": [{ "required": ["a"] }, { "required": ["b"] }] },
            "map": { "propertyNames": { "maxLength": 1 } }
        },
        "required": ["a/b"],
        "additionalProperties": false
    });
    let value = json!({
        "age": -3, "kind": 1, "day": "x", "mail": "!", "maybe": 1, "short": "ab", "either": {},
        "map": { "ab": 1 }, "zzz": 2
    });
    let mut found = messages(schema, value);
    found.sort();
    assert_eq!(
        found,
        [
            "/age: Must be 0 or more",
            "/a~1b: Required, but missing",
            "/day: Must be a date, such as 2030-06-15",
            "/either: Must have \"a\" or \"b\"",
            "/kind: Must be a string",
            "/mail: Must match ^[\\w-.]+$",
            "/map/ab: Its key is not allowed. Must have at most 1 character",
            "/maybe: Must be a string or null",
            "/short: Must have at most 1 character",
            "/zzz: Not allowed by the schema",
        ]
    );
}

#[test]
fn a_tag_selects_the_branch_to_report_from() {
    let branch =
        |tag, key: &str| json!({ "properties": { "kind": { "const": tag } }, "required": ["kind", key] });
    let schema = json!({ "oneOf": [branch("card", "number"), branch("wallet", "id")] });
    assert_eq!(messages(schema.clone(), json!({ "kind": "wallet" })), ["/id: Required, but missing"]);
    assert_eq!(messages(schema, json!({ "kind": "x" })), ["/kind: Must be \"card\" or \"wallet\""]);
}

#[test]
fn older_drafts_keep_their_meaning() {
    let tuple = json!({ "items": [{ "type": "string" }], "additionalItems": { "type": "null" } });
    assert_eq!(messages(tuple, json!([1, 2])).len(), 2);
    assert_eq!(
        messages(json!({ "minimum": 1, "exclusiveMinimum": true }), json!(1)),
        ["Must be more than 1"]
    );
    let dependencies = json!({ "dependencies": { "a": ["b"], "c": { "required": ["d"] } } });
    assert_eq!(messages(dependencies, json!({ "a": 1, "c": 1 })).len(), 2);
    let beside_ref = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "items": { "$ref": "#n", "maximum": 0 },
        "definitions": { "n": { "$id": "#n", "type": "number" } }
    });
    assert_eq!(messages(beside_ref, json!([1, "a"])), ["/1: Must be a number"]);
}

#[test]
fn broken_parts_are_listed_and_the_rest_is_checked() {
    let remote = json!({ "$ref": "https://example.com/s.json" });
    let schema = json!({
        "$schema": "https://example.com/own-dialect",
        "properties": {
            "a": "string", "b": { "type": "String", "required": true }, "c": { "pattern": "(" },
            "d": { "oneOf": [remote, { "type": "number" }] }, "e": { "not": { "$ref": "#/gone" } },
            "n": { "type": "number" }
        }
    });
    let validator = Validator::new(&schema).unwrap();
    let value = json!({ "a": 1, "b": 1, "c": "x", "d": 1, "e": 1, "n": "1" });
    assert_eq!(
        validator.problems(&value),
        [Problem { pointer: "/n".into(), message: "Must be a number".into() }]
    );
    assert_eq!(
        validator.gaps().iter().map(Gap::to_string).collect::<Vec<_>>(),
        [
            "#/properties/a is not a schema",
            "#/properties/b/type should be a JSON type in lower case, such as \"string\"",
            "#/properties/b/required should be a list of names",
            "#/properties/d/oneOf/0/$ref points to https://example.com/s.json, which is never fetched",
            "#/properties/e/not/$ref points to #/gone, which does not exist",
            "#/properties/c/pattern is not a regular expression that can be run here",
            "#/properties/e/not depends on a part that is not checked",
        ]
    );
    assert_eq!(Validator::new(&json!([1])).unwrap_err(), Unchecked::NotASchema);
}

#[test]
fn cycles_chains_and_fan_out_are_refused_only_where_they_apply() {
    on_a_small_stack(|| {
        let cases = [
            (chain(1, |_| json!({ "$ref": "#/$defs/0" })), Unchecked::TooDeep),
            (chain(5000, |next| next), Unchecked::TooDeep),
            (chain(40, |next| json!({ "anyOf": [next, next] })), Unchecked::TooManySteps),
            (
                chain(40, |next| json!({ "allOf": [next, next], "unevaluatedProperties": false })),
                Unchecked::TooManySteps,
            ),
        ];
        for (schema, reason) in cases {
            let validator = Validator::new(&schema).unwrap();
            assert_eq!(validator.check(&json!({ "p": 1 })), Err(reason));
            assert_eq!(validator.problems(&json!({ "n": "1" })).len(), 1);
        }
        let long = Validator::new(&chain(5000, |next| json!({ "properties": { "p": next } }))).unwrap();
        assert!(long.accepts(&json!({ "p": { "p": {} } })));
    });
}

#[test]
fn a_recursive_union_cannot_multiply_with_the_depth_of_the_value() {
    let branch = json!({ "type": "array", "items": { "$ref": "#" } });
    let validator = Validator::new(&json!({ "anyOf": [branch, branch] })).unwrap();
    let nested = (0..40).fold(json!(1), |inner, _| json!([inner]));
    assert_eq!(validator.check(&nested), Err(Unchecked::TooManySteps));
}

#[test]
fn a_runaway_pattern_ends() {
    let text = json!("a".repeat(60) + "!");
    assert_eq!(messages(json!({ "pattern": "^(a+)+$" }), text.clone()), ["Must match ^(a+)+$"]);
    let backtracking = Validator::new(&json!({ "pattern": "^(a|aa)+\\1(?=b)$" })).unwrap();
    assert_eq!(backtracking.check(&text), Err(Unchecked::RunawayPattern));
    let many = Validator::new(&json!({ "items": { "pattern": "^(a|aa)+\\1$" } })).unwrap();
    assert_eq!(many.check(&vec![text; 1000].into()), Err(Unchecked::TooManySteps));
}

#[test]
fn parameters_are_listed_by_path_through_every_kind_of_branch() {
    let with = |name: &str| json!({"properties": {name: {}}});
    let schema = json!({
        "$id": "https://shop.example/order",
        "properties": {
            "billing": {"$ref": "#/$defs/alias"},
            "shipping": {"anyOf": [{"$ref": "https://shop.example/order#/$defs/address"}, {"type": "null"}]},
            "lines": {"items": {"$ref": "#line"}},
            "labels": {"patternProperties": {"^x-": with("text")}},
        },
        "if": with("lines"),
        "then": with("gift"),
        "else": with("note"),
        "dependentSchemas": {"billing": with("vat")},
        "not": with("forbidden"),
        "$defs": {
            "alias": {"$ref": "#/$defs/address"},
            "address": with("zip"),
            "line": {"$anchor": "line", "properties": {"parts": {"items": {"$ref": "#line"}}}},
        },
    });
    let listed = parameters(&schema, "");
    let paths: Vec<_> =
        listed.iter().map(|it| format!("{}{}", it.path, if it.is_repeat { "*" } else { "" })).collect();
    let expected = "billing shipping lines labels billing.zip shipping.zip* lines[].parts labels.*.text lines* gift note vat";
    assert_eq!(paths.join(" "), expected);
    assert_eq!(listed[4].pointer, "/$defs/address/properties/zip");
}

#[test]
fn references_that_multiply_paths_give_a_bounded_list() {
    let level = |n: u32| {
        let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
        (n.to_string(), json!({"properties": {"a": next, "b": next}}))
    };
    let schema = json!({"$ref": "#/$defs/0", "$defs": (0..50).map(level).collect::<Value>()});
    let listed = parameters(&schema, "");
    assert_eq!(listed.iter().filter(|it| !it.is_repeat).count(), 100);
    assert!(listed.len() < 3_000);
}
