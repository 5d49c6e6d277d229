//! Inputs that forms in other tools get wrong.

use std::rc::Rc;

use super::*;
use crate::json::record;
use crate::tool;

fn payment() -> Value {
    let branch = |tag: &str, key: &str| {
        json!({
            "type": "object",
            "properties": { "kind": { "const": tag }, key: { "type": "string", "minLength": 2 }, "memo": { "type": "string" } },
            "required": ["kind", key]
        })
    };
    json!({ "oneOf": [branch("card", "number"), branch("wallet", "account")] })
}

#[test]
fn untouched_fields_send_nothing_but_required_empties() {
    assert_eq!(optional(json!({ "type": "string", "default": "x" })).sent(), "{}");
    assert_eq!(optional(json!({ "type": "array" })).sent(), "{}");
    let required =
        editor(json!({ "properties": { "p": { "type": "string", "default": "x" } }, "required": ["p"] }));
    assert_eq!(required.sent(), r#"{"p":""}"#);
    assert_eq!(required.row("/p").about.default, Some(json!("x")));
}

#[test]
fn a_nullable_string_is_one_text_box_with_three_states() {
    let mut form = optional(json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] }));
    for (edit, presence, sent) in [
        (Edit::Set(Value::Null), Presence::Null, r#"{"p":null}"#),
        (Edit::Create, Presence::Present, r#"{"p":""}"#),
        (Edit::Remove, Presence::Absent, "{}"),
    ] {
        form.edit("/p", edit);
        let row = form.row("/p");
        assert!(row.nullable && row.picker.is_none() && matches!(row.control, Control::Text { .. }));
        assert_eq!((row.presence, form.sent().as_str()), (presence, sent));
    }
}

#[test]
fn an_optional_object_has_no_errors_until_it_is_added() {
    let mut form = optional(json!({ "properties": { "n": { "type": "number" } }, "required": ["n"] }));
    assert!(form.checked().problems.is_empty());
    assert_eq!(form.pointers(), ["/p"]);
    form.edit("/p", Edit::Create);
    assert_eq!(form.row("/p/n").problems, ["Required, but missing"]);
}

#[test]
fn choices_keep_their_types_and_none_is_made_for_the_user() {
    let form =
        editor(json!({ "properties": { "p": { "enum": ["", "a", "1", 1, [1]] } }, "required": ["p"] }));
    assert_eq!(form.sent(), "{}");
    assert_eq!(form.row("/p").options(), ["\"\"", "a", "\"1\"", "1", "[1]"]);

    let mut form = optional(json!({ "type": "integer", "enum": [1, 2, 3] }));
    let Control::Choice { choices, selected: Selected::Nothing } = form.row("/p").control else { panic!() };
    form.set("/p", choices[1].value.clone());
    assert_eq!(form.sent(), r#"{"p":2}"#);
}

#[test]
fn a_number_stays_as_typed_and_is_never_guessed_at() {
    let mut form = optional(json!({ "type": "number" }));
    let mut typing = |text: &str| {
        form.edit("/p", Edit::TypeNumber(text.into()));
        let row = form.row("/p");
        assert_eq!(row.control, Control::Number { text: text.into() });
        (form.value()["p"].clone(), row.problems.len(), row.warning)
    };
    for (text, value) in
        [("1", json!(1)), ("1.", json!(1)), ("1.0", json!(1)), ("1.05", json!(1.05)), (" 7 ", json!(7))]
    {
        assert_eq!(typing(text), (value, 0, None));
    }
    for text in ["1,5", "inf", "0x10", "1e999"] {
        assert_eq!(typing(text), (json!(text), 1, None));
    }
    let warning = "The page will get 9007199254740992: JavaScript cannot hold 9007199254740993";
    assert_eq!(typing("9007199254740993").2.as_deref(), Some(warning));
    typing("");
    assert_eq!(form.sent(), "{}");
    form.type_json(r#"{"s": "\"9007199254740995", "p": 9007199254740993}"#);
    assert_eq!(form.json_warning().as_deref(), Some(warning));
}

#[test]
fn rows_of_an_array_move_with_what_was_typed_in_them() {
    let mut form = optional(json!({ "items": { "properties": { "n": { "type": "number" } } } }));
    for text in ["1.0", "2.0", "3.0"] {
        let item = form.edit("/p", Edit::Append);
        form.edit(&format!("{item}/n"), Edit::TypeNumber(text.into()));
    }
    assert_eq!(form.edit("/p/2", Edit::MoveTo(1)), "/p/1");
    form.edit("/p/0", Edit::Remove);
    assert_eq!(form.sent(), r#"{"p":[{"n":3},{"n":2}]}"#);
    assert_eq!(form.row("/p/0/n").control, Control::Number { text: "3.0".into() });
}

#[test]
fn an_enum_behind_a_chain_of_refs_is_a_dropdown() {
    let form = editor(json!({
        "properties": {
            "a": { "allOf": [{ "$ref": "#/definitions/alias" }], "description": "Own" },
            "b": { "anyOf": [{ "$ref": "#/properties/a" }, { "type": "null" }] }
        },
        "definitions": { "alias": { "$ref": "#/definitions/size" }, "size": { "enum": ["s", "m"], "description": "Shared" } }
    }));
    assert_eq!(form.row("/a").about.description, "Own");
    assert_eq!(form.row("/b").options(), ["s", "m"]);
    assert!(form.row("/b").nullable);
}

#[test]
fn a_union_sends_one_branch_and_reports_inside_it() {
    for (mut form, at) in [(editor(payment()), ""), (optional(payment()), "/p")] {
        form.edit(at, Edit::Pick(0));
        form.set(&format!("{at}/number"), "4242");
        form.set(&format!("{at}/memo"), "hi");
        form.edit(at, Edit::Pick(1));
        assert_eq!(form.row(at).variants(), (vec!["card", "wallet"], Some(1)));
        assert_eq!(form.value().pointer(at), Some(&json!({ "kind": "wallet", "account": "", "memo": "hi" })));
        assert_eq!(form.row(&format!("{at}/account")).problems, ["Must have at least 2 characters"]);
        form.edit(at, Edit::Pick(0));
        assert_eq!(form.value().pointer(&format!("{at}/number")), Some(&json!("4242")));
    }
}

#[test]
fn typing_never_flips_a_branch() {
    let branch = |key: &str| json!({ "properties": { "id": { "type": "string" }, key: { "type": "number" } }, "required": [key] });
    let mut form = optional(json!({ "anyOf": [branch("a"), branch("b")] }));
    form.load(r#"{"p":{"b":1}}"#);
    form.edit("/p/b", Edit::TypeNumber(String::new()));
    assert_eq!(form.row("/p").variants(), (vec!["{a, id}", "{b, id}"], Some(1)));
    assert_eq!(form.row("/p/b").problems, ["Required, but missing"]);
}

#[test]
fn recursion_expands_on_demand() {
    let mut form = optional(json!({ "$ref": "#" }));
    form.edit("/p", Edit::Create);
    form.edit("/p/p", Edit::Create);
    assert_eq!(form.pointers(), ["/p", "/p/p", "/p/p/p"]);
    assert_eq!(form.sent(), r#"{"p":{"p":{}}}"#);
}

#[test]
fn a_list_of_types_has_a_picker() {
    let mut form = optional(json!({ "type": ["string", "number"] }));
    form.set("/p", "1");
    assert_eq!(form.row("/p").variants(), (vec!["string", "number"], Some(0)));
    form.edit("/p", Edit::Pick(1));
    form.edit("/p", Edit::TypeNumber("-".into()));
    assert_eq!(form.row("/p").variants().1, Some(1));
    form.edit("/p", Edit::TypeNumber("-1".into()));
    assert_eq!(form.sent(), r#"{"p":-1}"#);
}

#[test]
fn maps_have_rows_of_keys_and_values() {
    for schema in [json!({ "type": "object" }), json!({ "additionalProperties": { "type": "string" } })] {
        let mut form = optional(schema);
        let entry = form.edit("/p", Edit::Append);
        let id = form.row(&entry).id;
        let entry = form.edit(&entry, Edit::Rename("a/b".into()));
        form.set(&entry, "c");
        assert_eq!(form.row(&entry).id, id);
        assert_eq!(form.sent(), r#"{"p":{"a/b":"c"}}"#);

        let second = form.edit("/p", Edit::Append);
        form.edit(&second, Edit::Rename("a/b".into()));
        assert_eq!(form.input().unwrap_err().to_string(), "/p/key: Another field has this key");
        form.edit(&second, Edit::Rename("a/bc".into()));
        assert_eq!(form.sent(), r#"{"p":{"a/b":"c","a/bc":""}}"#);
    }
}

#[test]
fn a_broken_part_leaves_the_rest_working() {
    let remote = json!({ "$ref": "https://example.com/s.json" });
    for (part, gaps) in [
        (json!("string"), 1),
        (json!({ "required": true }), 1),
        (remote, 1),
        (json!({ "pattern": "[\\w-.]" }), 0),
    ] {
        let mut form =
            editor(json!({ "properties": { "p": part, "n": { "type": "number", "maximum": 1 } } }));
        form.edit("/n", Edit::TypeNumber("2".into()));
        assert_eq!(form.row("/n").problems, ["Must be 1 or less"]);
        assert_eq!(form.checked().unchecked.len(), gaps);
        assert_eq!(form.sent(), r#"{"n":2}"#);
    }
}

#[test]
fn chromes_schemas_get_the_controls_that_they_came_from() {
    let option = |value, title| json!({ "type": "string", "const": value, "title": title });
    let select = json!({ "type": "string", "anyOf": [option("", "Choose"), option("y", "Economy")], "enum": ["", "y"] });
    let row = optional(select.clone()).row("/p");
    assert_eq!((row.options(), &row.picker), (vec!["Choose (\"\")", "Economy (y)"], &None));
    assert_eq!(optional(json!({ "type": "string", "anyOf": [], "enum": [] })).row("/p").options(), [""; 0]);

    let mut set = optional(json!({ "type": "array", "items": select, "uniqueItems": true }));
    ["y", "", "y"].into_iter().for_each(|value| drop(set.edit("/p", Edit::Toggle(value.into()))));
    assert!(matches!(set.row("/p").control, Control::Set { chosen, .. } if chosen == [0]));

    for (format, kind) in [
        ("^([01][0-9]|2[0-3]):[0-5][0-9]$", TextKind::Time { seconds: false }),
        ("^[0-9]{4}-(0[1-9]|1[0-2])$", TextKind::Month),
        ("^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$", TextKind::Week),
        ("^#[0-9a-zA-Z]{6}$", TextKind::Color),
        ("date", TextKind::Date),
    ] {
        let control = optional(json!({ "type": "string", "format": format })).row("/p").control;
        assert_eq!(control, Control::Text { text: String::new(), kind });
    }
}

#[test]
fn a_form_tools_password_is_masked_and_never_stored() {
    let control = |name: &str, kind: &str| tool::Control {
        name: name.into(),
        kind: kind.into(),
        label: "A".into(),
        ..Default::default()
    };
    let markup = tool::Form {
        controls: vec![control("who", "textarea"), control("word", "password")],
        ..Default::default()
    };
    let schema = json!({ "properties": { "who": { "type": "string" }, "word": { "type": "string" } } });
    let tool = Tool { form: Some(Rc::new(markup)), ..tool(&schema) };
    let mut form = Editor::new(&tool);
    assert!(form.row("/who").keeps_page_value);
    assert_eq!(form.row("/who").description_source, Some("<label>"));
    form.set("/who", "ada");
    form.set("/word", "hunter2");
    assert!(!form.row("/who").keeps_page_value);
    assert!(matches!(form.row("/who").control, Control::Text { kind: TextKind::Long, .. }));
    assert!(matches!(form.row("/word").control, Control::Text { kind: TextKind::Secret, .. }));

    let mut stored = StoredInputs::default();
    stored.keep_current("top", &form);
    stored.set_named("mine", Some(form.stored()));
    let kept = r#"{"who":"ada","word":"{{secret:WORD}}"}"#;
    assert_eq!([stored.current("top"), stored.named("mine")].map(|it| &it.unwrap().json), [kept; 2]);
    let text = record::write(&stored);
    assert_eq!(record::read(Some(&text)), Ok(stored));
    assert_eq!(
        record::read::<StoredInputs>(Some(&text.replace(":2,", ":3,"))),
        Err(record::RecordError::Newer)
    );
}
