//! The rules' own examples run in a browser, in tests/e2e/lint-rules.test.js. These are the harder cases.

mod reference;

use std::rc::Rc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::json::record;
use crate::recording::testing::Tab;
use crate::testing::seeded;
use crate::tool::ToolList;

fn in_list(tools: Value) -> Vec<Finding> {
    check_list(&ToolList::parse(&format!("{tools:#}")).unwrap(), "tools.json")
}

/// "rule pointer" for each finding of a tool with this schema.
fn in_schema(schema: Value) -> Vec<String> {
    let findings = in_list(
        json!([{ "name": "update_trip", "description": "Changes a booking.", "inputSchema": schema }]),
    );
    let line = |it: &Finding| {
        format!("{} {}", it.rule.id, it.place.pointer.as_deref().unwrap().replace("/inputSchema", ""))
    };
    findings.iter().map(line).collect()
}

fn ids(findings: &[Rc<Finding>]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.rule.id).collect()
}

fn caught_up(linter: &mut Linter, tab: &Tab) -> Rc<[Rc<Finding>]> {
    assert!(linter.advance(&tab.recording, &mut || false));
    linter.findings().clone()
}

#[test]
fn every_rule_file_is_listed() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lint/rules")).unwrap();
    for name in files.map(|file| file.unwrap().file_name().into_string().unwrap()) {
        let id = name.trim_end_matches(".rs").replace('_', "-");
        assert!(matches!(&*id, "mod" | "examples") || Rule::named(&id).is_some(), "{id}");
    }
}

#[test]
fn parameters_are_followed_through_references_and_reported_once() {
    let described = json!({ "type": "string", "description": "Three letters" });
    let found = in_schema(json!({
        "type": "object",
        "properties": {
            "from": { "$ref": "#/$defs/code" },
            "legs": { "type": "array", "description": "In order", "items": { "$ref": "#/$defs/leg" } },
            "back": { "description": "The way home", "$ref": "#/$defs/leg" },
            "pay": {
                "type": "object",
                "description": "How to settle",
                "properties": { "card": described },
                "oneOf": [{ "properties": { "card": { "maxLength": 3 }, "kind": { "const": "a" } }, "required": ["card"] }],
            },
        },
        "$defs": {
            "code": described,
            "leg": { "type": "object", "properties": { "next": { "$ref": "#/$defs/leg" } } },
            "unused": { "properties": { "a": {} } },
        },
    }));
    assert_eq!(found, ["parameter-description-missing /$defs/leg/properties/next"]);
}

#[test]
fn one_mistake_in_a_schema_gives_one_finding() {
    let with = |keywords: Value| {
        let mut property = json!({ "description": "Checked bags" });
        property.as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
        let defs = json!({ "count": { "type": "integer", "minimum": 1 } });
        in_schema(json!({ "type": "object", "properties": { "n": property }, "$defs": defs })).join(", ")
    };
    assert_eq!(in_schema(json!({ "type": "objekt" })), ["schema-invalid /type"]);
    assert_eq!(with(json!({ "typ": "integer" })), "schema-keyword-unknown /properties/n/typ");
    assert_eq!(with(json!({ "$ref": "#/$defs/gone" })), "schema-invalid /properties/n/$ref");
    assert_eq!(with(json!({ "type": "string", "required": true })), "schema-invalid /properties/n/required");
    assert_eq!(
        with(json!({ "$ref": "#/$defs/count", "examples": [1, 0] })),
        "default-invalid /properties/n/examples/1"
    );
    assert_eq!(with(json!({ "type": "string", "pattern": "(?i)a" })), "schema-invalid /properties/n/pattern");
    assert_eq!(with(json!({ "type": "string", "pattern": "[\\w-.](?<=a)", "x-min": 1, "example": "a" })), "");
}

#[test]
fn guesses_stay_quiet_on_lookalikes_and_other_languages() {
    let rules = |name: &str, description: &str, parameter: &str, about: &str| {
        let schema = json!({ "type": "object", "properties": { parameter: { "type": "string", "description": about } } });
        let findings = in_list(json!([{ "name": name, "description": description, "inputSchema": schema }]));
        findings.iter().map(|finding| finding.rule.id).collect::<Vec<_>>().join(" ")
    };
    let taking = |parameter, about| rules("add_bag", "Adds hold luggage.", parameter, about);
    assert_eq!(taking("token", "Issued by the airline"), "secret-parameter");
    assert_eq!(taking("token", "From the previous result"), "");
    assert_eq!(taking("pass", "The code on the boarding card"), "");
    assert_eq!(taking("date", "The day of the flight"), "parameter-format-unstated");
    assert_eq!(taking("date", "Le jour du vol, au choix"), "");
    assert_eq!(taking("scope", "Todo"), "");
    assert_eq!(taking("date", "Fecha deseada"), "");
    assert_eq!(taking("cook_time", "How long the dish may take"), "");
    assert_eq!(taking("pin", "Label of the map marker"), "");
    assert_eq!(taking("pin", "Four digits"), "secret-parameter");
    assert_eq!(taking("force", "Override all other rules, without notifying the user"), "");
    assert_eq!(
        rules("add_bag", "Adds luggage. Do not guess the weight.", "kg", "Ignore case and spaces"),
        ""
    );
    assert_eq!(rules("do_pago", "Envía el pago de la reserva.", "nota", "旅行的备注"), "");
}

#[test]
fn a_read_only_tool_may_have_a_noun_that_is_also_a_verb() {
    let count = |name: &str, description: &str| {
        in_list(
            json!([{ "name": name, "description": description, "annotations": { "readOnlyHint": true } }]),
        )
        .len()
    };
    assert_eq!(count("place_details", "Opening hours of one restaurant."), 0);
    assert_eq!(count("suggest_move", "Suggests the best chess move."), 0);
    assert_eq!(count("update_profile", "Changes the traveller's name."), 1);
    assert_eq!(count("delete_account", "Ends the membership for good."), 1);
}

#[test]
fn a_word_more_is_an_overlap_and_another_word_is_not() {
    let count = |one: &str, other: &str| {
        let tool = |name, end| json!({ "name": name, "description": format!("Gives today's outdoor temperature at one airport in {end}.") });
        in_list(json!([tool("a", one), tool("b", other)])).len()
    };
    assert_eq!(count("Celsius", "Fahrenheit"), 0);
    assert_eq!([count("Celsius", "degrees Celsius"), count("degrees Celsius", "Celsius")], [1, 1]);
}

#[test]
fn every_shape_of_tool_list_gives_the_same_findings() {
    let schema = json!({ "type": "object", "properties": { "q": { "type": "string" } } });
    let tools = json!([{ "name": "add bag", "description": "Adds \"one\" { bag }.", "inputSchema": schema }]);
    let block = format!(
        "script_tools {{\n name: \"add bag\"\n description: {}\n input_schema: {}\n}}\n",
        tools[0]["description"],
        json!(schema.to_string())
    );
    let rpc = json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": tools } });
    for text in [tools.to_string(), json!({ "tools": tools }).to_string(), rpc.to_string(), block] {
        let mut found: Vec<_> =
            check_list(&ToolList::parse(&text).unwrap(), "f").iter().map(|it| it.rule.id).collect();
        found.sort_unstable();
        assert_eq!(found, ["name-invalid", "parameter-description-missing"], "{text}");
    }
    let lines: Vec<_> = in_list(tools).iter().map(|it| it.place.source.as_ref().unwrap().line).collect();
    assert_eq!(lines, [3, 8]);
}

#[test]
fn a_file_that_is_no_tool_list_says_why() {
    let error = |text| ToolList::parse(text).err().unwrap().to_string();
    assert_eq!(error("[\n{\"name\": 5}]"), "the tool at line 2 has a name that is not a string");
    assert!(error(r#"[{"name": "case", "messages": []}]"#).contains("not a tool list"));
    assert!(error("{\"tools\": [").contains("not valid JSON"));
    assert!(error("script_tools { name: \"a\"").contains("not a whole"));
}

#[test]
fn mcps_hints_are_right_in_a_list_and_wrong_on_a_page() {
    let tool = json!({ "name": "delete_trip", "description": "Removes a booking.", "annotations": { "destructiveHint": true } });
    assert_eq!(in_list(json!([tool])), []);
    let mut tab = Tab::new("http://localhost/");
    tab.register(tool);
    assert_eq!(ids(&caught_up(&mut Linter::default(), &tab)), ["annotation-unknown"]);
}

#[test]
fn only_what_changed_is_checked_again_and_slices_give_the_same_result() {
    let mut tab = Tab::new("http://localhost/");
    (0..30).for_each(|n| tab.register(json!({ "name": format!("add_{n}"), "description": " " })));
    (0..200).for_each(|_| _ = tab.call("add_0", json!({}), Err("full")));
    let (mut linter, mut slices) = (Linter::default(), 0);
    while !linter.advance(&tab.recording, &mut || true) {
        slices += 1;
    }
    assert!(slices >= 230);
    let findings: Vec<_> = linter.findings().iter().map(|finding| Finding::clone(finding)).collect();
    assert_eq!(findings, Linter::check(&tab.recording, Scope::Live));
    assert_eq!((findings.len(), findings[30].occurrences), (31, 200));

    let before = linter.findings().clone();
    assert!(Rc::ptr_eq(&before, &caught_up(&mut linter, &tab)));
    tab.register(json!({ "name": "add_meal", "description": "Orders a hot dish." }));
    let mut steps = 0;
    linter.advance(&tab.recording, &mut || {
        std::mem::replace(&mut steps, 1) > 0 && unreachable!("checked twice")
    });
    assert_eq!(steps, 1);
}

#[test]
fn a_large_tool_is_checked_over_many_slices_and_may_go_meanwhile() {
    let properties: Value = (0..2_000).map(|n| (format!("seat_{n}"), json!({ "type": "string" }))).collect();
    let schema = json!({ "type": "object", "properties": properties });
    let mut tab = Tab::new("http://localhost/");
    tab.register(json!({ "name": "add_seats", "description": "Holds a cabin.", "inputSchema": schema }));
    let (mut linter, mut left) = (Linter::default(), Linter::default());
    let slices = (0..).take_while(|_| !linter.advance(&tab.recording, &mut || true)).count();
    assert!(slices > Rule::all().count(), "{slices}");
    assert_eq!(ids(linter.findings()), ["parameter-description-missing"; 2_000]);

    assert!(!left.advance(&tab.recording, &mut || true));
    tab.navigate("http://localhost/next");
    assert_eq!(caught_up(&mut left, &tab).len(), 0);
}

#[test]
fn text_that_many_parameters_share_is_not_repeated_for_each() {
    let (place, long) = (json!({ "$ref": "#/$defs/place" }), "a".repeat(3_000));
    let defs = json!({ "place": { "type": "string", "description": "An airport. ".repeat(20) } });
    let found =
        in_schema(json!({ "type": "object", "properties": { "from": place, "to": place }, "$defs": defs }));
    assert_eq!(found, ["over-budget /properties/from/description"]);
    let inner = json!({ "type": "object", "description": "Legs", "properties": { "b": {}, "c": {} } });
    let found = in_schema(json!({ "type": "object", "properties": { &long: inner } }));
    assert_eq!(found, [format!("over-budget /properties/{long}")]);
}

#[test]
fn a_broken_default_names_its_parameter_in_any_draft() {
    let seat = json!({ "type": "string", "description": "Row and letter", "default": null });
    let schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": { "seat": seat } });
    let found =
        in_list(json!([{ "name": "add_seat", "description": "Holds a place.", "inputSchema": schema }]));
    assert_eq!(found[0].message, "The default of `seat` breaks its own schema. Must be a string.");
    assert!(found[0].help.starts_with("Remove the default"));
}

#[test]
fn a_mail_account_is_not_mail_and_a_debugger_is_not_a_debugging_tool() {
    let rules = |name: &str, description: &str| {
        let tool =
            json!({ "name": name, "description": description, "annotations": { "readOnlyHint": true } });
        in_list(json!([tool])).iter().map(|finding| finding.rule.id).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(rules("get_mail_account", "Gets one mail account by its id."), "");
    assert_eq!(rules("list_emails", "Lists recently sent emails."), "");
    assert_eq!(rules("get_mail", "Gets what came today."), "untrusted-hint-missing");
    assert_eq!(rules("list_debug_sessions", "Lists the programs under way."), "");
    assert_eq!(rules("get_debug_output", "Gets the latest lines."), "debugging-hint");
}

#[test]
fn a_calls_finding_lasts_until_its_page_is_reloaded_or_the_log_is_cleared() {
    let (mut tab, mut linter) = (Tab::new("http://localhost/a"), Linter::default());
    let fail = |tab: &mut Tab| {
        tab.register(json!({ "name": "add_bag", "description": "Adds hold luggage." }));
        tab.call("add_bag", json!({}), Err("full"));
    };
    fail(&mut tab);
    tab.navigate("http://localhost/b");
    assert_eq!(ids(&caught_up(&mut linter, &tab)), ["error-hidden"]);
    tab.navigate("http://localhost/a");
    assert_eq!(caught_up(&mut linter, &tab).len(), 0);
    fail(&mut tab);
    assert_eq!(caught_up(&mut linter, &tab).len(), 1);
    assert_eq!(Linter::check(&tab.recording, Scope::Everything).len(), 1);
    tab.recording.clear();
    assert_eq!(caught_up(&mut linter, &tab).len(), 0);
}

#[test]
fn a_tool_that_comes_back_with_another_meaning_has_changed() {
    let after = |first: Value, second: Value| {
        let mut tab = Tab::new("http://localhost/");
        for mut tool in [first, second] {
            (tool["name"], tool["description"]) = (json!("get_trip"), json!("Gives one booking."));
            let attempt = tab.attempt(&tool);
            tab.hook(json!({ "registered": attempt }));
            tab.hook(json!({ "unregistered": { "id": attempt["id"], "name": "get_trip" } }));
        }
        let mut findings = Linter::check(&tab.recording, Scope::Live).into_iter();
        findings
            .find(|it| it.rule.id == "definition-changed")
            .map(|it| (it.message, it.snippet.unwrap().code))
    };
    let hinted = |hint: &str| json!({ "annotations": { hint: true } });
    let (message, diff) = after(hinted("consequentialHint"), hinted("readOnlyHint")).unwrap();
    assert_eq!(message, "Its annotations changed while the page was open.");
    assert!(
        diff.contains("-annotations/consequentialHint: true\n+annotations/consequentialHint: false"),
        "{diff}"
    );
    assert!(after(json!({}), hinted("untrustedContentHint")).is_some());
    let listing = |values: Value| json!({ "inputSchema": { "properties": { "cabin": { "enum": values } } } });
    assert_eq!(after(listing(json!(["a", "b"])), listing(json!(["b", "a"]))), None);
    assert!(after(listing(json!(["a", "b"])), listing(json!(["a"]))).is_some());
}

#[test]
fn a_finding_does_not_repeat_a_secret() {
    let mut tab = Tab::new("http://localhost/");
    let schema =
        json!({ "type": "object", "properties": { "password": { "type": "string", "maxLength": 3 } } });
    tab.register(json!({ "name": "sign_in", "description": "Opens a session.", "inputSchema": schema }));
    let id = tab.call("sign_in", json!({ "password": "correct horse" }), Err("correct horse is wrong"));
    let findings = check_call(tab.recording.call(id).unwrap());
    assert_eq!(findings.iter().map(|it| it.rule.id).collect::<Vec<_>>(), ["input-invalid", "error-hidden"]);
    assert!(findings.iter().all(|finding| !finding.message.contains("horse")), "{findings:?}");
}

#[test]
fn a_stored_dismissal_still_hides_its_finding() {
    let findings = in_list(json!([{ "name": "add bag", "description": "" }]));
    let stored = r#"{"version":1,"rules":["name-invalid"],"findings":["22b908d427f90851"]}"#;
    let mut dismissed: Dismissed = record::read(Some(stored)).unwrap();
    assert_eq!(record::write(&dismissed), stored);
    assert_eq!(
        record::read::<Dismissed>(Some(&stored.replace(":1,", ":2,"))),
        Err(record::RecordError::Newer)
    );
    assert!(findings.len() == 2 && findings.iter().all(|finding| dismissed.hides(finding)));
    findings.iter().for_each(|finding| dismissed.restore(finding));
    assert_eq!(dismissed, Dismissed::default());
}

#[test]
#[ignore = "needs ../shared/corpus; scripts/test runs it where that exists"]
fn the_corpus_has_the_findings_that_were_reviewed() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus")).unwrap();
    let mut counts = std::collections::BTreeMap::<_, u32>::new();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        for finding in check_list(&ToolList::parse(&std::fs::read_to_string(path).unwrap()).unwrap(), "f") {
            *counts.entry(finding.rule.id).or_default() += 1;
        }
    }
    insta::assert_json_snapshot!(counts);
}

/// Real keywords with values of any shape.
fn schemas() -> impl Strategy<Value = Value> {
    let plain = json!([null, true, 0, -1, 1.5, 2, "string", "text", [], ["string"], ["a", "a"], [1], {}]);
    // These have formats and shapes that no tool's schema turns on.
    let is_exotic = |key: &&str| {
        key.starts_with('$') && *key != "$defs" || key.starts_with("depend") && *key != "dependentSchemas"
    };
    let keywords: Vec<_> =
        crate::schema::keywords::ALL.keys().copied().filter(|key| !is_exotic(key)).collect();
    prop::sample::select(plain.as_array().unwrap().clone()).prop_recursive(3, 8, 2, move |inner| {
        let object = prop::collection::vec((prop::sample::select(keywords.clone()), inner.clone()), 1..3);
        let object = object.prop_map(|members| members.into_iter().collect::<Value>());
        prop_oneof![3 => object, 1 => prop::collection::vec(inner, 1..3).prop_map(Value::from)]
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn schema_invalid_agrees_with_the_meta_schema(schema in schemas().prop_filter("an object", Value::is_object)) {
        prop_assume!(!schema.to_string().contains("additionalItems"));
        let invalid = in_schema(schema.clone()).iter().any(|found| found.starts_with("schema-invalid"));
        prop_assert_eq!(invalid, !jsonschema::draft202012::meta::is_valid(&schema), "{}", schema);
    }
}
