//! Whatever a page registers, its tool can be run.

use serde_json::Map;

use super::*;

fn from_text(schema: &str) -> Editor {
    Editor::new(&Tool { input_schema: Some(Payload::whole(schema)), ..Tool::default() })
}

fn nested(depth: usize) -> String {
    let (open, close) = (r#"{"type":"object","required":["c"],"properties":{"c":"#, "}}");
    format!(r#"{}{{"type":"string"}}{}"#, open.repeat(depth), close.repeat(depth))
}

#[test]
fn an_unreadable_schema_gives_a_free_form_that_says_why() {
    let huge = json!({ "description": "x".repeat(2_000_000) }).to_string();
    for (schema, cause) in [(huge, "larger than 2 MB"), ("{".into(), "cannot be read")] {
        let mut form = from_text(&schema);
        assert!(form.checked().unchecked[0].contains(cause));
        form.edit("", Edit::Append);
        assert_eq!(form.sent(), r#"{"key":""}"#);
        assert!(!form.fill_sample());
    }
}

#[test]
fn a_deep_schema_is_checked_as_far_as_the_limit() {
    for depth in [60, 200, 10_000] {
        let form = from_text(&nested(depth));
        assert!(form.checked().unchecked[0].ends_with("is nested more than 40 schemas deep"));
        assert!(form.sent().starts_with(r#"{"c":{"c":"#));
    }
}

#[test]
fn a_lone_surrogate_costs_one_character() {
    let form = from_text(r#"{"properties":{"p":{"type":"string","description":"\ud83d\ude00 \ud83d"}}}"#);
    assert_eq!(form.row("/p").about.description, "😀 \u{fffd}");
}

#[test]
fn json_that_only_text_can_hold_is_sent_as_written() {
    let deep = format!("{{\"p\":{}{}}}", "[".repeat(10_000), "]".repeat(10_000));
    for text in [r#"{"p":"\ud800"}"#, r#"{"p":1e999}"#, &deep] {
        let mut form = optional(json!({ "type": "string" }));
        form.load(text);
        assert_eq!((form.sent().as_str(), form.has_form()), (text, false));
        assert_eq!(form.checked().unchecked.len(), 1);
    }
}

#[test]
fn cycles_and_fan_out_leave_a_small_form_that_runs() {
    let links: [fn(Value) -> Value; 5] = [
        |_| json!({ "$ref": "#/$defs/0" }),
        |next| json!({ "anyOf": [next, next] }),
        |next| json!({ "allOf": [next, next] }),
        |next| json!({ "properties": { "a": next, "b": next, "c": next }, "required": ["a", "b", "c"] }),
        |next| json!({ "prefixItems": [next, next, next], "minItems": 3 }),
    ];
    for link in links {
        let reference = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
        let mut definitions: Map<_, _> =
            (0..40).map(|index| (index.to_string(), link(reference(index + 1)))).collect();
        definitions.insert("40".into(), json!({ "type": "string" }));
        let mut form =
            editor(json!({ "properties": { "p": reference(0) }, "required": ["p"], "$defs": definitions }));
        assert!(!form.checked().has_more);
        assert!(!form.fill_sample());
        assert!(form.input().is_ok());
    }
}

#[test]
fn rows_past_the_limit_are_still_checked_and_sent() {
    let mut form = optional(json!({ "items": { "type": "number" } }));
    let mut items = vec![json!(1); 50_000];
    items.push(json!("last"));
    form.replace(json!({ "p": items }));
    let sheet = form.checked();
    assert_eq!((sheet.rows.len(), sheet.has_more), (1000, true));
    assert_eq!(sheet.rows[1].problems, ["/50000: Must be a number"]);
    assert!(form.sent().ends_with(r#"1,"last"]}"#));
}

#[test]
fn thousands_of_labelled_options_are_one_dropdown() {
    let options: Vec<_> =
        (0..5000).map(|index| json!({ "const": index, "title": format!("Option {index}") })).collect();
    let mut form = optional(json!({ "anyOf": options }));
    form.set("/p", 4999);
    let sheet = form.checked();
    assert!(matches!(sheet.rows[1].control, Control::Choice { selected: Selected::Listed(4999), .. }));
    assert!(sheet.problems.is_empty() && sheet.unchecked.is_empty());
}
