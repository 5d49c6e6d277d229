use serde_json::{Value, json};

use super::*;
use crate::pace::{Sliced, at_once};
use crate::recording::testing::Tab;
use crate::secrets::Redactor;
use crate::trace::Draft;
use crate::trace::testing::{PASSWORD, journey};

fn markdown(trace: &Trace) -> String {
    at_once(Format::Markdown.write(trace, "")).unwrap()
}

fn otlp(trace: &Trace) -> String {
    at_once(Format::Otlp.write(trace, "")).unwrap()
}

#[test]
fn each_format_of_a_journey() {
    let mut redactor = Redactor::default();
    let trace = at_once(Draft::of(&journey().recording, None).finish(&mut redactor));
    let prompt = redactor.prompt(&format!("Sign in with {PASSWORD} and fill a cart"));
    for (name, format) in [("evals", Format::Evals), ("tools", Format::Tools), ("markdown", Format::Markdown)]
    {
        let text = at_once(format.write(&trace, &prompt)).unwrap();
        insta::assert_snapshot!(name, text.replace(env!("CARGO_PKG_VERSION"), "x"));
    }
    assert_eq!(crate::evals::parse(&at_once(evals(&trace, "Go")).unwrap()).unwrap()[0].calls().len(), 4);
}

#[test]
fn spans_follow_the_conventions() {
    let file: Value = serde_json::from_str(&otlp(&Trace::of(&journey().recording, None))).unwrap();
    let spans = file.pointer("/resourceSpans/0/scopeSpans/0/spans").and_then(Value::as_array).unwrap();
    assert_eq!(spans.iter().map(|span| &span["status"]["code"]).collect::<Vec<_>>(), [2, 0, 0, 0]);
    let mut first = spans[0].clone();
    let id = first["traceId"].take();
    assert!(id.as_str().is_some_and(|id| id.len() == 32 && u128::from_str_radix(id, 16).is_ok()));
    insta::assert_snapshot!(at_once(lay_out(&first.to_string())) + "\n");
}

#[test]
fn a_pages_words_stay_inside_code_in_markdown() {
    let hostile = "``` \n```\n# x <img src=x> [a](b) \x1b[2J \u{9b}\u{202e}";
    let mut tab = Tab::new("https://shop.example/`<b>");
    tab.register(json!({"name": hostile, "description": hostile}));
    tab.call(hostile, json!({"a": hostile}), Err(hostile));
    let report = markdown(&Trace::of(&tab.recording, None));
    assert!(!report.contains(['\x1b', '\u{9b}', '\u{202e}']));
    insta::assert_snapshot!(report.replace(env!("CARGO_PKG_VERSION"), "x"));
}

#[test]
fn a_cut_payload_is_never_exported_as_whole() {
    let mut tab = Tab::new("https://shop.example/");
    tab.hook(json!({"started": {"id": 1, "name": "a", "input": {"text": "12", "fullLength": 9}}}));
    let trace = Trace::of(&tab.recording, None);
    assert!(at_once(evals(&trace, "")).unwrap_err().to_string().contains("only the start"));
    assert!(markdown(&trace).contains("Input (the start of 9 characters)"));
    assert!(
        otlp(&trace).contains("webmcp.arguments.start")
            && !otlp(&trace).contains("gen_ai.tool.call.arguments")
    );
}

#[test]
fn a_model_need_not_make_the_calls_that_a_tool_may_have_made() {
    let trace = Trace::of(&crate::trace::testing::nested_call().recording, None);
    let cases = crate::evals::parse(&at_once(evals(&trace, "Go")).unwrap()).unwrap();
    let calls: Vec<_> = cases[0].calls().iter().map(|call| (&*call.function_name, call.optional)).collect();
    assert_eq!(calls, [("outer", false), ("inner", true)]);
}

#[test]
fn each_definition_of_one_name_is_in_the_bug_report() {
    let mut tab = Tab::new("https://shop.example/");
    for description in ["Searches the shop.", "Searches the help pages."] {
        tab.register(json!({"name": "search", "description": description}));
        tab.call("search", json!({}), Ok(json!(1)));
        tab.add_frame("https://help.example/");
    }
    let report = at_once(super::markdown(&Trace::of(&tab.recording, None)));
    let (_, second) = report.split_once("### `search`, as in step 2").unwrap();
    assert!(report.contains("Searches the shop.") && second.contains("Searches the help pages."));
}

#[test]
fn a_call_is_placed_at_the_route_that_the_page_had_then() {
    let mut tab = Tab::new("https://shop.example/first");
    tab.register(crate::trace::testing::tool("a"));
    for route in ["second", "unused"] {
        tab.call("a", json!({}), Ok(json!(1)));
        tab.link(json!({"moved": {"key": tab.current, "url": format!("https://shop.example/{route}")}}));
    }
    let trace = Trace::of(&tab.recording, None);
    for text in [markdown(&trace), otlp(&trace)] {
        assert_eq!(["/first", "/second", "/unused"].map(|route| text.contains(route)), [true, true, false]);
    }
}

#[test]
fn a_long_log_is_exported_with_a_pause_for_each_call() {
    let mut tab = journey();
    (0..100).for_each(|_| _ = tab.call("add_item", json!({}), Ok(json!(1))));
    let (trace, pauses) = with_pauses(Draft::of(&tab.recording, None).finish(&mut Redactor::default()));
    assert!(pauses > 100);
    for format in [Format::Trace, Format::Evals, Format::Otlp, Format::Markdown] {
        let (text, pauses) = with_pauses(format.write(&trace, ""));
        assert!(text.is_ok() && pauses > 100, "{format:?}");
    }
}

fn with_pauses<T>(work: impl Future<Output = T>) -> (T, usize) {
    let mut work = Sliced::new(work);
    (0..).find_map(|pauses| Some((work.advance(&mut || true)?, pauses))).unwrap()
}
