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
fn no_place_keeps_an_echo_and_every_removal_is_listed() {
    let echo = format!("a {PASSWORD} b?c={}", url_encoded(PASSWORD));
    let json = json!({"description": echo, "password": PASSWORD}).to_string();
    let cut = json!([echo]).to_string();
    let cut = Payload { text: cut[..cut.find("7/").unwrap()].into(), full_length: Some(99) };
    let schema = Payload::of(&json!({"description": echo}));
    let payloads = [schema, cut, Payload::whole(format!("{json}!")), Payload::whole(json)];
    let text = text_of(&saturated(&echo, &payloads, &[0; 45]), None);
    assert!(!text.contains("Zq9") && !text.contains("Xw"), "{text}");

    let (trace, file) = (Trace::parse(&text).unwrap(), serde_json::from_str::<Value>(&text).unwrap());
    assert_eq!(removed(&trace), ["PASSWORD"]);
    for Removal { pointer, .. } in &trace.secrets {
        assert!(
            file.pointer(pointer)
                .and_then(Value::as_str)
                .is_some_and(|text| text.contains("{{secret:PASSWORD")),
            "{pointer}"
        );
    }
    assert_eq!(trace.without_secrets(&mut Redactor::default()), trace, "a second removal changes nothing");
}

#[test]
fn a_selection_loses_what_another_call_was_sent() {
    let mut tab = journey();
    let echo = tab.call("add_item", json!({}), Ok(json!({"note": format!("You typed {PASSWORD}")})));
    let trace = Trace::of(&tab.recording, Some(&[echo]));
    assert_eq!(trace.with_removals(""), "Removed 1 secret: PASSWORD.");
    assert_eq!(trace.secrets[0].pointer, "/calls/0/result/note");
    assert_eq!((trace.call_count(), trace.pages.len()), (1, 1));
}

#[test]
fn a_cleared_log_still_knows_what_its_calls_were_sent() {
    let mut tab = journey();
    tab.recording.clear();
    let note = format!("Last time you typed {PASSWORD}");
    tab.call("add_item", json!({"password": "a new one"}), Ok(json!({"note": note})));
    let trace = Trace::of(&tab.recording, None);
    let removed: Vec<_> = trace.secrets.iter().map(|removal| (&*removal.name, &*removal.pointer)).collect();
    assert_eq!(removed, [("PASSWORD", "/calls/0/input/password"), ("PASSWORD_2", "/calls/0/result/note")]);
}

#[test]
fn a_selection_from_a_page_that_has_gone_still_lists_its_tools() {
    let recording = Trace::of(&journey().recording, Some(&[CallId(2)])).to_recording();
    assert_eq!(
        recording.tools().map(|(_, tool)| &*tool.name).collect::<Vec<_>>(),
        ["create_cart", "sign_in"]
    );
}

#[test]
fn a_password_field_that_a_person_sent_by_get_leaves_the_url() {
    let mut tab = Tab::new("https://shop.example/");
    tab.relay(json!({"forms": [{"element": 1, "controls": [{"name": "p", "kind": "password"}]}]}));
    tab.navigate("https://ada:open@shop.example/in?u=ada&p=abc&q=abc");
    let urls: Vec<_> = Trace::of(&tab.recording, None).pages.into_iter().map(|page| page.url).collect();
    assert_eq!(
        urls,
        ["https://ada:{{secret:URL_PASSWORD:url}}@shop.example/in?u=ada&p={{secret:P:url}}&q=abc"]
    );
}

/// A tab that has been to other sites and pages, before, between and after its two calls.
fn wanderer() -> Tab {
    let mut tab = Tab::new("https://bank.example/private");
    for (url, has_call) in [
        ("https://shop.example/private", false),
        ("https://shop.example/a", true),
        ("https://clinic.example/private", false),
        ("https://shop.example/b", true),
        ("https://news.example/private", false),
    ] {
        tab.navigate(url);
        tab.register(tool(if has_call { "buy" } else { "private_tool" }));
        has_call.then(|| tab.call("buy", json!({}), Ok(json!(1))));
        let label = if has_call { "Buy" } else { "private label" };
        tab.relay(json!({"forms": [{"element": 1, "submitLabel": label, "controls": []}]}));
    }
    tab
}

#[test]
fn an_export_has_only_the_pages_that_its_calls_need() {
    let mut tab = wanderer();
    let text = text_of(&tab.recording, None);
    assert!(!text.contains("private") && text.contains("Buy"), "{text}");
    let trace = Trace::parse(&text).unwrap();
    let navigations: Vec<_> = trace.places().map(|place| (place.url, place.navigations.len())).collect();
    assert_eq!(navigations, [("https://shop.example/a", 1), ("https://shop.example/b", 2)]);
    assert_eq!(Trace::of(&tab.recording, Some(&[])).pages[0].origin, "https://news.example");
    tab.navigate("https://shop.example/thanks");
    assert_eq!(Trace::of(&tab.recording, None).pages.len(), 3);
}

#[test]
fn clearing_forgets_the_pages_that_have_gone() {
    let mut tab = wanderer();
    tab.navigate("https://shop.example/now");
    tab.recording.clear();
    let remembered = format!("{:?}", tab.recording);
    assert!(remembered.contains("/now"));
    assert_eq!(["private", "bank", "clinic", "Buy"].map(|word| remembered.contains(word)), [false; 4]);
}

#[test]
fn after_clearing_a_call_keeps_the_route_that_it_was_made_on() {
    let mut tab = Tab::new("https://shop.example/");
    tab.register(tool("a"));
    let go = |tab: &mut Tab, route| {
        tab.link(json!({"moved": {"key": tab.current, "url": format!("https://shop.example/{route}")}}))
    };
    go(&mut tab, "inbox");
    tab.recording.clear();
    for route in ["sent", "drafts"] {
        tab.call("a", json!({}), Ok(json!(1)));
        go(&mut tab, route);
    }
    let trace = Trace::of(&tab.recording, None);
    let urls: Vec<_> = trace.places().map(|place| place.url).collect();
    assert_eq!(urls, ["https://shop.example/inbox", "https://shop.example/sent"]);

    tab.recording.clear();
    go(&mut tab, "spam");
    tab.call("a", json!({}), Ok(json!(1)));
    assert!(!text_of(&tab.recording, None).contains("drafts"));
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
fn a_password_that_is_a_word_of_the_format_or_a_part_of_the_host_spoils_nothing() {
    for password in ["same-document", "shop.example", "add_item"] {
        let mut tab = journey();
        let (url, how) = (format!("https://a.test/?said={password}").into(), Navigation::SameDocument);
        tab.recording.add_entry(tab.now, DocumentId(1), EntryKind::Navigated { url, how });
        tab.call("add_item", json!({"password": password}), Ok(json!(1)));
        let text = text_of(&tab.recording, None);
        assert!(!text.contains(&format!("said={password}")));
        assert_eq!(Trace::parse(&text).unwrap().pages[0].origin, "https://shop.example");
    }
}

/// Every string that can be free text gets the secret, whatever its member is called, so a new one is covered.
#[test]
fn a_secret_planted_in_every_text_of_a_file_is_in_no_export_or_report() {
    use crate::lint::{Linter, Policy, Scope, Severity};
    use crate::report::{self, Called, Findings, Format, Listing, Report};
    const SECRET: &str = "Vb7xQ2-plum";

    let schema =
        json!({"type": "object", "required": ["b"], "properties": {"a": {"type": "a", "default": "a"}}});
    let payloads = [Payload::of(&schema), Payload::of(&json!({"a": ["a"]}))];
    let mut file: Value = serde_json::from_str(&text_of(&saturated("a", &payloads, &[0; 15]), None)).unwrap();
    file["checks"] = json!([{"tool": "a", "path": "/a", "rule": "pattern", "pattern": "a", "comment": "a"}]);
    let mut pointers = Vec::new();
    crate::json::rewrite(&file.to_string(), |path, scalar| {
        pointers
            .extend(matches!(scalar, crate::json::Scalar::String(_)).then(|| crate::json::pointer::of(path)));
        None
    });
    let mut planted = 0;
    for pointer in pointers.iter().filter(|pointer| *pointer != "/started") {
        let mut changed = file.clone();
        let text = changed.pointer_mut(pointer).unwrap();
        *text = format!("{} {SECRET}", text.as_str().unwrap()).into();
        if Trace::parse(&changed.to_string()).is_ok() {
            (file, planted) = (changed, planted + 1);
        }
    }
    assert!(planted > 150, "{planted}");
    file["calls"][0]["input"] = json!({"password": SECRET});
    // The ids of tools change together.
    let trace = Trace::parse(&file.to_string().replace("\"t#2\"", &format!("\"t {SECRET}\""))).unwrap();

    let mut outputs = Vec::new();
    for clean in [trace.without_secrets(&mut Redactor::default()), Trace::of(&trace.to_recording(), None)] {
        outputs.extend(report::export::Format::ALL.map(|format| at_once(format.write(&clean, "")).unwrap()));
        assert!(Trace::parse(&clean.to_json().unwrap()).is_ok());
    }
    let recording = trace.to_recording();
    let mut findings = Findings::new(Policy::default(), Severity::Error);
    findings.add_recorded(SECRET, &recording, Linter::check(&recording, Scope::Everything));
    let called = |call| Box::new(Called::new(call, &recording, false)) as Box<dyn Report>;
    let mut reports: Vec<_> = recording.calls().map(called).collect();
    reports.extend([Box::new(findings) as _, Box::new(Listing { recording, is_whole: true }) as _]);
    for format in [Format::Text, Format::Json, Format::Sarif, Format::Markdown] {
        outputs.extend(reports.iter().map(|report| format!("{:?}", report.render(format))));
    }
    for output in outputs {
        assert!(!output.contains("Vb7x"), "{}", &output[output.find("Vb7x").unwrap().saturating_sub(200)..]);
    }
}

#[test]
fn a_new_secret_does_not_take_the_name_of_a_removed_one() {
    let mut tab = journey();
    tab.call("add_item", json!({"password": "{{secret:PASSWORD}}"}), Ok(json!(1)));
    let edited = text_of(&tab.recording, None).replace("\"count\": 2", "\"password\": \"another one\"");
    let trace = Trace::parse(&edited).unwrap().without_secrets(&mut Redactor::default());
    assert_eq!(removed(&trace), ["PASSWORD", "PASSWORD_2"]);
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
