use super::*;

#[test]
fn an_agents_wrong_input_is_shown_flagged_and_sent_as_it_was() {
    let mut form =
        editor(json!({ "properties": { "a": { "type": "number" } }, "additionalProperties": false }));
    form.load(r#"{"zzz":2,"a":"1"}"#);
    assert_eq!(form.row("/a").control, Control::Json { text: "\"1\"".into() });
    assert_eq!(form.row("/a").problems, ["Must be a number"]);
    assert_eq!(form.row("/zzz").problems, ["Not allowed by the schema"]);
    assert_eq!(form.sent(), r#"{"zzz":2,"a":"1"}"#);
}

#[test]
fn broken_json_is_kept_located_and_not_sent() {
    let mut form = optional(json!({}));
    let text = "{\n  \"ü\": ü\n}";
    form.type_json(text);
    assert_eq!(
        form.input().unwrap_err().to_string(),
        "Line 2, column 8: expected a value; text goes in double quotes"
    );
    assert_eq!((&*form.json(), form.has_form()), (text, false));

    form.clear();
    form.edit("/p", Edit::TypeJson("[1,".into()));
    assert_eq!(form.input().unwrap_err().to_string(), "/p: Line 1, column 3: the JSON ends too early");
    form.edit("/p", Edit::TypeJson("[1, 2]".into()));
    assert_eq!(form.sent(), r#"{"p":[1,2]}"#);
}

#[test]
fn new_keys_take_the_schemas_order() {
    let text = json!({ "type": "string" });
    let mut form = editor(json!({ "properties": { "a": text, "b": text, "c": text } }));
    ["/c", "/a", "/b"].into_iter().for_each(|at| form.set(at, ""));
    assert_eq!(form.sent(), r#"{"a":"","b":"","c":""}"#);
}

#[test]
fn tuples_of_both_drafts_have_a_control_for_each_place() {
    let places = json!([{ "type": "string" }, { "type": "integer" }]);
    for schema in
        [json!({ "prefixItems": places, "items": false }), json!({ "items": places, "maxItems": 2 })]
    {
        let mut form = optional(schema);
        form.edit("/p", Edit::Create);
        assert_eq!(form.sent(), r#"{"p":["",0]}"#);
        assert!(matches!(form.checked().rows.last().unwrap().control, Control::Number { .. }));
    }
}

#[test]
fn conditions_and_dependencies_follow_the_value() {
    let mut form = editor(json!({
        "properties": { "country": { "enum": ["US", "GB"] }, "card": { "type": "string" }, "cvc": { "type": "string" } },
        "if": { "properties": { "country": { "const": "US" } }, "required": ["country"] },
        "then": { "properties": { "zip": { "type": "string" } }, "required": ["zip"] },
        "else": { "properties": { "postcode": { "type": "string" } } },
        "dependentRequired": { "card": ["cvc"] }
    }));
    assert_eq!(form.pointers(), ["/country", "/card", "/cvc", "/postcode"]);
    assert!(!form.row("/cvc").required);
    form.set("/country", "US");
    form.set("/card", "1");
    assert_eq!(form.pointers(), ["/country", "/card", "/cvc", "/zip"]);
    for at in ["/zip", "/cvc"] {
        assert!(form.row(at).required);
        assert_eq!(form.row(at).problems, ["Required, but missing"]);
    }
}

#[test]
fn all_of_merges_properties_and_takes_the_tightest_bounds() {
    let part = |least| json!({ "properties": { "n": { "type": "number", "minimum": least } } });
    let form = editor(
        json!({ "allOf": [part(1), part(5), { "properties": { "n": { "type": "integer" }, "any": true, "none": false } }] }),
    );
    assert_eq!(form.pointers(), ["/n", "/any", "/none"]);
    assert_eq!(form.row("/n").about.rules, "integer · 5 or more");
    assert!(matches!(form.row("/any").control, Control::Json { .. }));
}

#[test]
fn a_new_definition_keeps_what_was_typed() {
    let required = |key: &str| json!({ "properties": { key: { "type": "string" } }, "required": [key] });
    let mut form = editor(required("a"));
    form.follow(&tool(&required("b")));
    assert_eq!(form.sent(), r#"{"b":""}"#);
    form.set("/b", "typed");
    form.follow(&tool(&required("c")));
    assert_eq!((form.sent().as_str(), form.pointers()), (r#"{"b":"typed"}"#, vec!["/c".into(), "/b".into()]));
}

#[test]
fn line_breaks_get_a_control_that_keeps_them() {
    let mut form = optional(json!({ "type": "string" }));
    form.set("/p", "a\nb");
    assert!(matches!(form.row("/p").control, Control::Text { kind: TextKind::Long, .. }));
    form.set("/p", "a\r\nb");
    assert_eq!(form.row("/p").control, Control::Json { text: r#""a\r\nb""#.into() });
}

#[test]
fn branches_are_named_and_found_by_tags_of_several_values() {
    let branch = |tags| json!({ "properties": { "type": { "enum": tags }, "size": { "enum": ["s", "m"] } } });
    let never = json!({ "not": {} });
    let mut form =
        optional(json!({ "anyOf": [never, branch(json!(["a", "b"])), branch(json!(["c", "d"]))] }));
    form.load(r#"{"p":{"type":"d"}}"#);
    assert_eq!(form.row("/p").variants(), (vec!["a | b", "c | d"], Some(1)));
}

#[test]
fn a_field_that_goes_away_stops_blocking_the_call() {
    let mut form = editor(json!({
        "properties": { "on": { "type": "boolean" } },
        "if": { "required": ["on"] },
        "else": { "properties": { "any": {} } }
    }));
    form.edit("/any", Edit::TypeJson("[".into()));
    assert!(form.input().is_err());
    form.set("/on", true);
    assert_eq!(form.sent(), r#"{"on":true}"#);
}

#[test]
fn whatever_the_form_masks_is_not_stored() {
    let tool = tool(&json!({
        "properties": { "words": { "items": { "anyOf": [{ "$ref": "#/$defs/a" }, { "type": "null" }] } } },
        "$defs": { "a": { "$ref": "#/$defs/b" }, "b": { "type": "string", "writeOnly": true } }
    }));
    let mut form = Editor::new(&tool);
    form.load(r#"{"words":["one","two"],"n":1}"#);
    form.type_json(r#"{"words":["one","two"],"n":1,"#);
    assert_eq!(form.stored().json, r#"{"words":["{{secret:WORDS}}","{{secret:WORDS_2}}"],"n":1}"#);

    form.replace(json!({ "words": vec!["one"; 6000] }));
    assert!(!form.stored().json.contains("one"));
}

#[test]
fn a_withheld_secret_keeps_its_place_and_has_to_be_entered_again() {
    let tool = tool(&json!({ "properties": { "pin": { "type": "integer", "minimum": 1000 },
        "args": { "type": "array", "items": { "type": "string" } } } }));
    let mut form = Editor::new(&tool);
    form.replace(json!({ "pin": 8305, "args": ["-H", "X-Api-Key: k9-Tq27x", "-v"] }));
    form.restore(&form.stored());
    let pin = form.row("/pin");
    assert_eq!((pin.presence, pin.is_secret), (Presence::Withheld, true));
    assert_eq!((&pin.control, &pin.problems), (&Control::Number { text: String::new() }, &Vec::new()));
    assert_eq!(form.withheld().unwrap(), "/pin");
    assert_eq!(form.input(), Err(Blocked::Withheld { pointer: "/args/1".into() }));
    assert!(form.row("/args/1").warning.is_some());
    form.set("/args/1", "X: 1");
    assert_eq!(&*form.input().unwrap().text, r#"{"args":["-H","X: 1","-v"]}"#);
    form.edit("/pin", Edit::TypeNumber("8305".into()));
    assert_eq!(&*form.input().unwrap().text, r#"{"pin":8305,"args":["-H","X: 1","-v"]}"#);
}

#[test]
fn a_doubtful_field_is_masked_only_while_it_holds_a_secret() {
    let text = json!({ "type": "string" });
    let mut form =
        editor(json!({ "properties": { "token": text, "pincode": text, "otp": text, "şifre": text } }));
    let masked = |form: &Editor| ["/token", "/pincode", "/otp", "/şifre"].map(|at| form.row(at).is_secret);
    assert_eq!(masked(&form), [false, false, true, true]);
    form.replace(json!({ "token": "DAI", "pincode": "110011", "otp": "4", "şifre": "a" }));
    assert_eq!(masked(&form), [false, false, true, true]);
    form.replace(json!({ "token": "u7Kq2XwPz9Lm", "pincode": "8305" }));
    assert_eq!(masked(&form), [true; 4]);
    assert_eq!(form.masked_json().unwrap().matches("••••••").count(), 2);
}

#[test]
fn bounds_read_from_low_to_high_and_once_each() {
    let editor = optional(json!({ "type": "number", "minimum": 0, "exclusiveMinimum": true, "maximum": 9 }));
    assert_eq!(editor.row("/p").about.rules, "number · more than 0 · 9 or less");
}

#[test]
fn an_empty_field_is_no_error_until_it_is_edited_or_the_input_is_finished() {
    let word = json!({ "type": "string", "minLength": 2 });
    let item = json!({ "properties": { "c": word }, "required": ["c"] });
    let mut form = editor(json!({
        "properties": { "a": word, "n": { "type": "number" }, "list": { "items": item } },
        "required": ["a", "n"]
    }));
    let errors = |form: &Editor| {
        let sheet = form.shown();
        assert!(sheet.is_invalid());
        let rows = sheet.rows.iter().filter(|row| !row.problems.is_empty());
        (rows.map(|row| row.pointer.as_str()).collect::<Vec<_>>().join(" "), sheet.unfilled_values())
    };
    assert_eq!(errors(&form), (String::new(), 2));
    form.edit("/list", Edit::Append);
    assert_eq!(errors(&form), (String::new(), 3));
    form.set("/a", "");
    assert_eq!(errors(&form), ("/a".into(), 2));
    form.finish();
    assert_eq!(errors(&form), ("/a /n /list/0/c".into(), 0));
    form.load(r#"{"a":"x"}"#);
    assert_eq!(errors(&form), ("/a".into(), 1));
    form.type_json("{}");
    assert_eq!(errors(&form), ("/a /n".into(), 0));
    form.clear();
    assert_eq!(errors(&form), (String::new(), 2));
}

#[test]
fn json_that_the_page_would_read_another_way_gets_a_warning() {
    let warning = |text| {
        let mut form = editor(json!({}));
        form.type_json(text);
        form.json_warning()
    };
    assert!(warning(r#"{"a":1,"b":{},"a":2}"#).unwrap().contains(r#"only the last "a""#));
    assert!(warning(r#"{"a":1e-400}"#).unwrap().starts_with("The page will get 0:"));
    assert_eq!(warning(r#"{"a":[{"a":1e21},{"a":true}],"b":"a"}"#), None);
}

#[test]
fn removing_an_item_keeps_the_users_place_in_the_list() {
    let mut form = optional(json!({ "items": { "type": "number" } }));
    form.load(r#"{"p":[1,2,3]}"#);
    assert_eq!(["/p/1", "/p/1", "/p/0"].map(|at| form.edit(at, Edit::Remove)), ["/p/1", "/p/0", "/p"]);
}

#[test]
fn a_format_speaks_for_the_pattern_that_spells_it_out() {
    let pattern = format!("^[a-z]+@example\\.com{}$", "(?:)".repeat(20));
    let mut form = optional(json!({ "type": "string", "format": "email", "pattern": pattern }));
    form.set("/p", "ada");
    assert_eq!(form.row("/p").about.rules, "email");
    assert_eq!(form.row("/p").problems, ["Must be an email address"]);
    form.set("/p", "ada@example.org");
    assert!(form.row("/p").problems[0].starts_with("Must match"));
}
