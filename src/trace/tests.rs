mod pages;
mod secrets;

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::file::MAX_BYTES;
use super::format::Removal;
use super::testing::{PASSWORD, journey, tool};
use super::*;
use crate::json::Payload;
use crate::pace::at_once;
use crate::recording::testing::Tab;
use crate::recording::*;
use crate::secrets::Redactor;
use crate::secrets::placeholder::url_encoded;
use crate::testing::seeded;
use crate::tool::{Cause, Control, Form, Refusal, Tool, Written};

const VERSION_1: &str = include_str!("../../tests/fixtures/version-1.trace.json");

fn text_of(recording: &Recording, selection: Option<&[CallId]>) -> String {
    Trace::of(recording, selection).to_json().unwrap()
}

fn removed(trace: &Trace) -> Vec<&str> {
    let names: std::collections::BTreeSet<_> = trace.secrets.iter().map(|removal| &*removal.name).collect();
    names.into_iter().collect()
}

fn fault(text: &str) -> String {
    Trace::parse_steps(text).unwrap_err().to_string()
}

/// A recording with `text` in every place that a page can write to, and `payload` as every payload.
fn saturated(text: &str, payloads: &[Payload], times: &[u8]) -> Recording {
    let (text, some) = (|| text.to_owned(), || Some(text.to_owned()));
    let payload = |index: usize| payloads[index % payloads.len()].clone();
    let control = Control {
        selector: text(),
        name: text(),
        kind: text(),
        autocomplete: text(),
        label: text(),
        aria_description: text(),
        ignored_label: text(),
        description: some(),
        param_title: some(),
        fieldset_description: some(),
        options: vec![text()],
        required: true,
        ..Control::default()
    };
    let form = Rc::new(Form {
        selector: text(),
        tool_name: some(),
        method: text(),
        action: text(),
        submit_label: text(),
        tool_description: some(),
        tool_title: some(),
        controls: vec![control],
        ..Form::default()
    });
    let tool = Rc::new(Tool {
        name: "t".into(),
        title: text(),
        description: text(),
        input_schema: Some(payload(0)),
        output_schema: Some(payload(1)),
        hints_filtered: true,
        written: Some(Rc::new(Written {
            members: vec![text()],
            annotation_keys: vec![text()],
            exposed_to: vec![text()],
            stack: text(),
            output_schema: Some(payload(2)),
            ..Written::default()
        })),
        form: Some(form.clone()),
        ..Tool::default()
    });
    let other = Rc::new(Tool { name: "t".into(), ..Tool::default() });
    let refusal = Rc::new(Refusal {
        tool: other.clone(),
        cause: Cause::NameDuplicate,
        error: some(),
        obstacle: Some(crate::tool::Obstacle {
            reason: text(),
            fix: text(),
            selector: text(),
            element: None,
        }),
    });
    let (mut recording, start) = (Recording::default(), 1_800_000_000_000.25);
    let page = Document {
        url: text(),
        name: text(),
        live: true,
        opened: start,
        forms: vec![form],
        refusals: vec![refusal.clone()],
        tools: [("t".to_owned(), tool.clone())].into(),
        ..Document::default()
    };
    let top = recording.add_document(page.clone());
    let frame = recording.add_document(Document { parent: Some(top), ..page });
    let mut time = start;
    for (index, gap) in times.iter().enumerate() {
        time += f64::from(gap % 3) * 0.125;
        let thrown = || Box::new(Thrown { name: text(), message: text(), stack: text() });
        let pick = usize::from(*gap) + index;
        let mut call = Call {
            document: frame,
            tool: [&tool, &other][pick % 2].clone(),
            caller: Caller::Page,
            started: time,
            input: Some(payload(index)),
            ..Call::default()
        };
        call.outcome = Outcome::ALL[pick % 9];
        call.duration = (pick % 5 > 0).then_some(1.5);
        call.error = Some(thrown());
        let returned = [
            Returned::Json(payload(pick)),
            Returned::Nothing,
            Returned::NotJson(text()),
            Returned::Unserialisable(text()),
        ];
        call.returned = returned.get(pick % 5).cloned();
        let received = [
            Received::Text(payload(pick)),
            Received::Text(Payload::whole(text())),
            Received::Null,
            Received::Error(thrown()),
        ];
        call.received = received.get(index % 5).cloned();
        call.destination = Some(Box::new(Destination { url: text(), linked_data: vec![payload(pick)] }));
        let highlight = Highlight { form: true, submit: false };
        let steps = [
            StepKind::Filled(["a".to_owned()].into()),
            StepKind::Activated(Some(highlight)),
            StepKind::Activated(None),
        ];
        call.steps = steps.map(|kind| Step { after: 0.5, kind }).into();
        call.caveats = vec![Caveat::InputRebuilt];
        let events = [
            EntryKind::Navigated { url: text().into(), how: Navigation::Restore },
            EntryKind::Refused(refusal.clone()),
            EntryKind::Added(tool.clone()),
            EntryKind::Removed(other.clone()),
            EntryKind::Activated(tool.clone()),
            EntryKind::Cancelled(tool.clone()),
            EntryKind::Dropped(3),
        ];
        if gap % 2 == 0 {
            recording.add_entry(time, top, events[index % 7].clone());
        }
        recording.add_call(call);
    }
    recording
}

#[test]
fn a_journey_is_written_readably_and_without_its_password() {
    insta::assert_snapshot!(text_of(&journey().recording, None).replace(env!("CARGO_PKG_VERSION"), "x"));
}

#[test]
fn a_hot_reload_is_still_one_in_the_saved_file() {
    use crate::lint::{Linter, Scope};
    for is_hot in [false, true] {
        let mut tab = Tab::new("https://a.test/");
        for description in ["Finds a book.", "Finds a book or a film."] {
            if is_hot {
                tab.relay(json!({ "hotUpdate": {} }));
            }
            let attempt = tab.attempt(&json!({ "name": "find", "description": description }));
            tab.hook(json!({ "registered": attempt }));
            tab.hook(json!({ "unregistered": { "id": attempt["id"], "name": "find" } }));
        }
        let opened = Trace::parse(&text_of(&tab.recording, None)).unwrap().to_recording();
        let findings = Linter::check(&opened, Scope::Everything);
        assert_eq!(findings.iter().any(|it| it.rule.id == "definition-changed"), !is_hot);
    }
}

#[test]
fn a_kept_version_1_file_opens() {
    let trace = Trace::parse(VERSION_1).unwrap();
    assert_eq!(trace.to_json().unwrap(), VERSION_1, "no member was lost");
    let recording = trace.to_recording();
    let calls: Vec<_> = recording.calls().map(|call| call.tool.name.as_str()).collect();
    assert!(calls.starts_with(&["sign_in"]) && calls.contains(&"pick_seat"), "{calls:?}");
    assert!(recording.tools().any(|(_, tool)| tool.name == "pick_seat"));
}

#[test]
fn files_agree_with_the_documented_schema() {
    let schema: Value = serde_json::from_str(include_str!("../../docs/trace.schema.json")).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let payloads = [Payload::whole("{}"), Payload { text: "[".into(), full_length: Some(9) }];
    let every_member = text_of(&saturated("a", &payloads, &[0; 45]), None);
    let evals =
        Trace::parse_steps(r#"[{"messages":[],"expectedCall":[{"functionName":"a","result":1}]}]"#).unwrap();
    for text in [VERSION_1, &every_member, &evals.to_json().unwrap()] {
        let file = serde_json::from_str(text).unwrap();
        let errors: Vec<_> =
            validator.iter_errors(&file).map(|error| format!("{}: {error}", error.instance_path())).collect();
        assert_eq!(errors, [""; 0]);
    }
    assert!(
        !validator.is_valid(&serde_json::from_str(&VERSION_1.replace("\"outcome\"", "\"end\"")).unwrap())
    );
}

#[test]
fn what_people_add_is_kept_without_secrets_and_a_slip_is_pointed_out() {
    let mut file: Value = serde_json::from_str(&text_of(&journey().recording, None)).unwrap();
    file["checks"] = json!([
        {"tool": "add_itme", "path": "/result/a", "rule": "type", "comment": "Why"},
        {"tool": "add_item", "path": "/total", "rule": "type"},
    ]);
    file["calls"][0]["input"]["password"] = json!("Vb7xQ2-plum");
    let additions = [
        ("", "$schema"),
        ("", "secrest"),
        ("/calls/1", "comment"),
        ("/calls/1", "reslut"),
        ("/pages/0", "_why"),
        ("/tools/sign_in", "x-owner"),
        ("/events/0", "note"),
    ];
    for (parent, key) in additions {
        file.pointer_mut(parent).unwrap()[key] = json!(["With Vb7xQ2-plum"]);
    }
    let mut trace = Trace::parse(&file.to_string()).unwrap();
    let written = trace.without_secrets(&mut Redactor::default()).to_json().unwrap();
    let written: Value = serde_json::from_str(&written).unwrap();
    for (parent, key) in additions {
        assert_eq!(
            written.pointer(parent).unwrap()[key],
            json!(["With {{secret:PASSWORD_2}}"]),
            "{parent}/{key}"
        );
    }
    assert_eq!(written["checks"], file["checks"]);
    insta::assert_snapshot!(trace.doubts().join("\n"), @r"
    `/secrest` is no member of a trace, and has no effect. Did you mean `secrets`?
    `/calls/1/reslut` is no member of a trace, and has no effect. Did you mean `result`?
    `/checks/0` is for `add_itme`, a tool that the trace does not call. Did you mean `add_item`?
    `/checks/1` has the path `/total`, which no call has. Did you mean `/result/total`?
    ");
}

#[test]
fn the_known_members_are_those_of_the_schema() {
    let schema: Value = serde_json::from_str(include_str!("../../docs/trace.schema.json")).unwrap();
    let places =
        ["", "/properties/checks/items", "/$defs/page", "/$defs/tool", "/$defs/call", "/$defs/event"];
    for (place, (_, known)) in places.into_iter().zip(super::notes::MEMBERS) {
        let members = schema.pointer(place).unwrap()["properties"].as_object().unwrap();
        assert_eq!(members.keys().cloned().collect::<Vec<_>>().join(" "), known);
    }
}

#[test]
fn a_file_that_is_no_trace_says_what_it_is() {
    let text = text_of(&journey().recording, None);
    assert_eq!(Trace::parse(&text.replace('\n', "\r\n")), Trace::parse(&text));
    assert_eq!(fault(" \n"), "the file is empty");
    assert!(fault(&text[..text.len() / 2]).starts_with("the file is cut off"));
    assert!(fault(&text.replace("Z\",", "+05:30\",")).contains("not a time in UTC"));
    assert!(fault(&text.replacen('\n', "\n>>>>>>> theirs\n", 1)).contains("line 2 is a git conflict marker"));
    let with_check = |check: &str| {
        fault(
            &text
                .replace("\"checks\": []", &format!(r#""checks": [{{"tool": "a", "path": "/a", {check}}}]"#)),
        )
    };
    assert!(with_check(r#""rule": "pattern""#).contains("/checks/0: it needs a \"pattern\""));
    assert!(with_check(r#""rule": "pattern", "pattern": "(a""#).ends_with("unclosed group"));
    assert!(fault("<html>").starts_with("the file is not JSON"));
    for other in ["{\"tools\": []}", "[]", "7", "{\"format\": 1}", "{\"version\": 2}"] {
        assert!(fault(other).contains("JSON, but not a trace"), "{other}");
    }
    assert!(fault(&text.replace("\"version\": 1", "\"version\": 2")).contains("version 2, newer"));
    assert!(
        fault(r#"{"format": "webmcp-inspector-trace", "version": 3, "calls": 0}"#)
            .contains("version 3, newer")
    );
    assert!(fault(&text.replace("\"page\": 1", "\"page\": 9")).contains("/calls/3 refers to page 9"));
    assert!(fault(&text.replace("\"completed\"", "\"done\"")).contains("unknown variant `done`"));
    assert!(fault(r#"[{"expectedCall": null}]"#).contains("missing field `messages`"));
    assert_eq!(
        check_size(MAX_BYTES + 1).unwrap_err().to_string(),
        "the trace is 201 MB, and the limit is 200 MB: export fewer calls"
    );
}

#[test]
fn one_definition_is_stored_once() {
    let mut tab = Tab::new("https://shop.example/");
    for description in ["One.", "Two.", "One."] {
        tab.navigate("https://shop.example/");
        tab.register(json!({"name": "a", "description": description}));
        tab.call("a", json!({}), Ok(json!(1)));
    }
    tab.register(tool("b"));
    assert_eq!(Trace::of(&tab.recording, None).tools.keys().collect::<Vec<_>>(), ["a", "a#2", "b"]);
}

fn payloads() -> impl Strategy<Value = Payload> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "\\PC{0,6}".prop_map(Value::from)
    ];
    let value = leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[$a-c/~ä]{0,3}", inner), 0..4).prop_map(Value::from_iter),
        ]
    });
    let odd = [
        "\"\\ud800\"",
        "1e999",
        "123456789012345678901234567890",
        "{\"$text\":\"a\"}",
        "{\"a\":1,\"a\":2}",
        "",
        "{",
        "]",
    ];
    prop_oneof![
        4 => value.prop_map(|value| Payload::of(&value)),
        1 => select(odd.to_vec()).prop_map(Payload::whole),
        1 => select(vec![99, 101, 5000]).prop_map(|depth| Payload::whole("[".repeat(depth) + &"]".repeat(depth))),
        1 => "\\PC{0,9}".prop_map(|text| Payload { text: text.into(), full_length: Some(70_000_000) }),
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn export_then_import_is_lossless(
        text in any::<String>(),
        payloads in prop::collection::vec(payloads(), 1..4),
        times in prop::collection::vec(any::<u8>(), 0..12),
    ) {
        let before = saturated(&text, &payloads, &times);
        let file = text_of(&before, None);
        prop_assert!(serde_json::from_str::<serde::de::IgnoredAny>(&file).is_ok());
        let after = Trace::parse(&file).unwrap().to_recording();
        let keyless = |recording: &Recording| -> Vec<_> {
            recording.documents().iter().map(|document| Document { key: String::new(), ..document.clone() }).collect()
        };
        prop_assert_eq!(keyless(&after), keyless(&before));
        prop_assert_eq!(after.calls().collect::<Vec<_>>(), before.calls().collect::<Vec<_>>());
        prop_assert_eq!(after.entries(), before.entries());
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_file_is_refused_or_is_safe_to_use(
        edits in prop::collection::vec((any::<prop::sample::Index>(), select(vec![
            "0", "1", "7", "-1", "1e308", "null", "\"\"", "\"sign_in\"", "\"{{secret:A}}\"", "[]", "{}", "true", "", "\"",
        ])), 1..4),
    ) {
        let mut text = text_of(&journey().recording, None);
        for (at, replacement) in edits {
            let tokens: Vec<_> = crate::json::tokens(&text).collect();
            let values: Vec<_> = tokens.windows(2).filter(|pair| &text[pair[0].clone()] == ":").map(|pair| pair[1].clone()).collect();
            text.replace_range(at.get(&values).clone(), replacement);
        }
        match Trace::parse_steps(&text) {
            Err(error) => prop_assert!(!error.to_string().is_empty()),
            Ok(trace) => {
                let clean = trace.without_secrets(&mut Redactor::default());
                prop_assert!(Trace::parse(&clean.to_json().unwrap()).is_ok());
                crate::report::export::Format::ALL.iter().for_each(|format| drop(at_once(format.write(&trace, ""))));
                prop_assert_eq!(crate::replay::Replay::new(trace, Default::default()).steps().len(), 4);
            }
        }
    }
}
