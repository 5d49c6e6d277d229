//! No secret is in a trace, or in what is made from one.

use super::*;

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
