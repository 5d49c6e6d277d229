use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::testing::{Tab, payload};
use super::*;
use super::{Command, Run};
use crate::drive::Outbox;
use crate::tool::Cause;

fn tab_with_echo() -> Tab {
    let mut tab = Tab::new("http://localhost/");
    tab.register(json!({ "name": "echo", "description": "Repeats." }));
    tab
}

fn own_run(tab: &Tab, input: Value) -> Run {
    let mut outbox = Outbox::new(tab.now);
    tab.tick(tab.now, &mut outbox)
        .run(&tab.action("echo").approve(), input.to_string(), Caller::You)
        .unwrap();
    let Some(Command::Run(run)) = outbox.take().pop() else { unreachable!() };
    run
}

fn names(tab: &Tab) -> Vec<&str> {
    tab.recording.tools().map(|(_, tool)| tool.name.as_str()).collect()
}

fn summary(tab: &Tab) -> Vec<String> {
    let line = |call: &Call| {
        let returned = if let Some(Returned::Json(json)) = &call.returned { &*json.text } else { "-" };
        format!(
            "{} {} {:?} {returned}",
            call.caller.label(),
            call.input.as_ref().map_or("-", |input| &input.text),
            call.outcome
        )
    };
    tab.recording.calls().map(line).collect()
}

#[test]
fn overlapping_calls_keep_their_own_results() {
    let mut tab = tab_with_echo();
    let (first, second) = (tab.start("echo", &json!({ "n": 1 })), tab.start("echo", &json!({ "n": 2 })));
    tab.end(second, &Ok(json!({ "isError": true })));
    tab.end(first, &Ok(json!("one")));
    assert_eq!(
        summary(&tab),
        [r#"external {"n":1} Completed "one""#, r#"external {"n":2} ReportedFailure {"isError":true}"#]
    );
    assert_eq!((tab.recording.tally().finished(), tab.recording.tally().failed()), (2, 1));
}

#[test]
fn an_outside_call_is_not_mistaken_for_ours() {
    let mut tab = tab_with_echo();
    let run = own_run(&tab, json!({ "who": "us" }));
    tab.link(json!({ "sent": run }));
    tab.relay(json!({ "accepted": { "request": run.request, "input": { "text": run.input } } }));
    tab.call("echo", json!({ "who": "them" }), Ok(json!(1)));
    tab.call("echo", json!({ "who": "us" }), Ok(json!(2)));
    assert_eq!(summary(&tab), [r#"you {"who":"us"} Running 2"#, r#"external {"who":"them"} Completed 1"#]);
}

#[test]
fn a_page_cannot_answer_for_the_browser() {
    let mut tab = tab_with_echo();
    let run = own_run(&tab, json!({}));
    tab.accept(&run);
    tab.hook(json!({ "settled": { "request": run.request, "received": "null", "aborted": false } }));
    tab.hook(json!({ "listed": { "registry": "native", "listing": { "whole": true, "changed": [], "removed": [] } } }));
    tab.hook(json!({ "gone": { "key": tab.current } }));
    assert_eq!(
        (summary(&tab), names(&tab), tab.recording.malformed()),
        (vec!["you {} Running -".to_owned()], vec!["echo"], 1)
    );
}

#[test]
fn a_cancelled_call_keeps_its_late_value() {
    let mut tab = tab_with_echo();
    let id = tab.start("echo", &json!({}));
    tab.hook(json!({ "aborted": { "id": id } }));
    tab.relay(json!({ "cancelled": { "name": "echo" } }));
    tab.end(id, &Ok(json!("late")));
    assert_eq!(summary(&tab), [r#"external {} Cancelled "late""#]);
}

#[test]
fn a_result_that_arrives_after_the_next_page_is_kept() {
    let mut tab = tab_with_echo();
    let (quick, _slow) = (tab.start("echo", &json!(1)), tab.start("echo", &json!(2)));
    tab.link(
        json!({ "document": { "key": "next", "frame": 0, "url": "http://localhost/next", "how": "load" } }),
    );
    assert!(names(&tab).is_empty());
    tab.end(quick, &Ok(json!(true)));
    tab.link(json!({ "gone": { "key": tab.current } }));
    assert_eq!(summary(&tab), ["external 1 Completed true", "external 2 Interrupted -"]);
}

#[test]
fn a_call_from_another_frame_is_the_pages_in_either_order() {
    for request_first in [true, false] {
        let mut tab = tab_with_echo();
        let top = tab.current.clone();
        tab.add_frame("http://localhost/frame");
        let frame = tab.current.clone();
        for requesting in [request_first, !request_first] {
            tab.current.clone_from(if requesting { &frame } else { &top });
            if requesting {
                tab.hook(json!({ "requested": { "id": 1, "name": "echo", "input": payload(&json!({})), "own": false } }));
            } else {
                tab.call("echo", json!({}), Ok(json!(1)));
            }
        }
        assert_eq!(summary(&tab), ["page {} Completed 1"]);
    }
}

#[test]
fn a_frame_that_may_not_call_a_tool_cannot_claim_its_call() {
    let mut tab = tab_with_echo();
    tab.call("echo", json!({}), Ok(json!(1)));
    tab.add_frame("http://ads.example/");
    tab.hook(json!({ "requested": { "id": 1, "name": "echo", "input": payload(&json!({})), "own": false } }));
    tab.hook(json!({ "answered": { "id": 1, "received": { "error": {} }, "aborted": true } }));
    assert_eq!(summary(&tab), ["external {} Completed 1"]);
}

#[test]
fn a_call_that_was_aborted_beforehand_does_not_take_the_next_ones_result() {
    for own in [true, false] {
        let mut tab = tab_with_echo();
        tab.hook(json!({ "requested": { "id": 90, "name": "echo", "input": payload(&json!({})), "own": own, "alreadyAborted": true } }));
        tab.hook(json!({ "answered": { "id": 90, "received": { "error": {} }, "aborted": true } }));
        tab.call("echo", json!({}), Ok(json!(1)));
        assert_eq!(summary(&tab), ["page {} Cancelled -", "external {} Completed 1"]);
    }
}

#[test]
fn calls_that_never_end_still_count_against_the_limit() {
    let mut recording = Recording::default();
    let (tool, input) = (Rc::new(Tool::default()), crate::json::Payload::whole("0".repeat(1 << 20)));
    for time in 0..2000 {
        recording.add_call(Call {
            tool: tool.clone(),
            started: time.into(),
            input: Some(input.clone()),
            ..Call::default()
        });
    }
    assert!(recording.calls().count() <= MAX_PAYLOAD_BYTES >> 20);
}

#[test]
fn a_slow_listing_does_not_undo_what_the_hook_said_since() {
    let mut tab = tab_with_echo();
    tab.relay(json!({ "listing": {} }));
    let attempt = tab.attempt(&json!({ "name": "added", "description": "New." }));
    tab.hook(json!({ "registered": attempt }));
    tab.relay(json!({ "listed": { "whole": false, "changed": [], "removed": [] } }));
    assert_eq!(names(&tab), ["added", "echo"]);
    // The next listing began later, so it has the last word: the registration was forged.
    tab.list(&[], &[]);
    assert_eq!(names(&tab), ["echo"]);
}

#[test]
fn forms_that_are_passed_over_get_a_cause() {
    let mut tab = tab_with_echo();
    let form = |element, name: Option<&str>, text: Option<&str>| json!({ "element": element, "toolName": name, "toolDescription": text });
    let sound = Some("Sound.");
    tab.relay(json!({ "forms": [
        form(1, Some("ok"), sound), form(2, Some("ok"), sound), form(3, Some("echo"), sound), form(4, Some("a b"), sound),
        form(5, Some("bare"), None), form(6, None, sound), form(7, None, None),
    ] }));
    tab.list(&[json!({ "name": "ok", "description": "Sound." })], &[]);
    let causes: Vec<_> = tab.recording.top().unwrap().refusals.iter().map(|refusal| refusal.cause).collect();
    assert_eq!(
        causes,
        [
            Cause::NameDuplicate,
            Cause::NameDuplicate,
            Cause::NameInvalid,
            Cause::DescriptionMissing,
            Cause::NameMissing
        ]
    );
}

#[test]
fn an_outside_callers_form_input_is_rebuilt_by_the_schema() {
    let mut tab = Tab::new("http://localhost/");
    let properties = json!({
        "city": { "type": "string" }, "nights": { "type": "number" }, "pets": { "type": "boolean" },
        "extras": { "type": "array" }, "day": { "type": "string", "format": "date" },
    });
    tab.relay(json!({ "forms": [{ "element": 1, "toolName": "stay", "toolDescription": "Books." }] }));
    tab.list(
        &[json!({ "name": "stay", "description": "Books.", "inputSchema": { "properties": properties } })],
        &[],
    );
    let values = json!([
        ["csrf", ["x"]],
        ["city", ["7"]],
        ["nights", ["2"]],
        ["pets", []],
        ["extras", ["a", "b"]],
        ["day", [""]]
    ]);
    tab.relay(json!({ "activated": { "name": "stay", "form": { "values": values, "filled": [], "highlight": { "form": true, "submit": true } } } }));
    assert_eq!(
        summary(&tab),
        [r#"external {"city":"7","nights":2,"pets":false,"extras":["a","b"]} WaitingForSubmit -"#]
    );
}

#[test]
fn a_form_that_is_called_before_it_is_listed_keeps_its_input_and_gets_its_schema() {
    let mut tab = Tab::new("http://localhost/");
    let controls = json!([{ "name": "nights", "kind": "number" }, { "name": "photo", "kind": "file" }]);
    tab.relay(
        json!({ "forms": [{ "toolName": "stay", "toolDescription": "Books.", "controls": controls }] }),
    );
    let state = json!({ "values": [["nights", ["2"]], ["photo", [""]]], "filled": [], "highlight": { "form": true, "submit": true } });
    tab.relay(json!({ "activated": { "name": "stay", "form": state } }));
    tab.list(&[json!({ "name": "stay", "description": "Books.", "inputSchema": {} })], &[]);
    assert_eq!(summary(&tab), [r#"external {"nights":2} WaitingForSubmit -"#]);
    assert!(tab.recording.calls().all(|call| call.tool.input_schema.is_some()));
}

#[test]
fn clearing_keeps_pending_calls_and_true_counts() {
    let mut tab = tab_with_echo();
    tab.call("echo", json!(1), Err("no"));
    let pending = tab.start("echo", &json!(2));
    tab.recording.clear();
    tab.end(pending, &Ok(json!(3)));
    assert_eq!(summary(&tab), ["external 2 Completed 3"]);
    assert_eq!(
        (tab.recording.entries().len(), tab.recording.tally().total(), tab.recording.tally().failed()),
        (1, 1, 0)
    );
}

#[test]
fn a_full_log_drops_its_oldest_entries_and_says_how_many() {
    let mut recording = Recording::default();
    let tool = Rc::new(Tool::default());
    for time in 0..=MAX_ENTRIES {
        recording.add_entry(time as Millis, DocumentId(0), EntryKind::Activated(tool.clone()));
    }
    assert_eq!(recording.entries()[0].kind, EntryKind::Dropped(MAX_ENTRIES as u64 / 4));
    assert_eq!(recording.entries().len(), MAX_ENTRIES / 4 * 3 + 2);
}

#[test]
fn rows_fold_bursts_and_filter() {
    let mut tab = tab_with_echo();
    for name in ["a", "b"] {
        tab.register(json!({ "name": name, "description": "." }));
    }
    tab.call("a", json!({ "city": "Zürich" }), Ok(json!(1)));
    let late = tab.start("b", &json!({}));
    let mut rows = LogRows::default();
    let mut entries = |tab: &Tab, filter: &LogFilter| -> Vec<_> {
        rows.compute(&tab.recording, filter, &HashSet::new()).iter().map(|row| row.entry()).collect()
    };
    assert_eq!(entries(&tab, &LogFilter::default()), [0, 1, 4, 5, 6, 7]);
    let text = LogFilter { text: "ZÜR".into(), ..LogFilter::default() };
    assert_eq!(entries(&tab, &text), [4]);
    tab.end(late, &Err("closed in Zürich"));
    assert_eq!(entries(&tab, &text), [4, 6]);
    assert_eq!(entries(&tab, &LogFilter { kind: Kind::Problems, ..LogFilter::default() }), [6]);
    assert_eq!(entries(&tab, &LogFilter { outcome: Some(Outcome::Completed), ..LogFilter::default() }), [4]);
}

/// Any event of any sender, over so few names and ids that they keep colliding.
fn any_event() -> impl Strategy<Value = (char, Value)> {
    (0..22usize, 0..3u32, prop::sample::select(vec!["echo", "form", ""]), any::<bool>()).prop_map(|(kind, id, name, flag)| {
        let form = json!({ "values": [[name, [name]]], "filled": [name], "highlight": { "form": flag, "submit": flag } });
        let attempt = json!({ "id": id, "at": -1e300, "registry": if flag { "native" } else { "legacy" }, "tool": { "name": name }, "written": {} });
        let listing = json!({ "whole": flag, "changed": [{ "name": name }], "removed": ["echo"] });
        let key = format!("document-{id}");
        [
            ('h', json!({ "registered": attempt })),
            ('h', json!({ "refused": { "attempt": attempt, "error": {} } })),
            ('h', json!({ "unregistered": { "id": id, "name": name } })),
            ('h', json!({ "listed": { "registry": "legacy", "listing": listing } })),
            ('h', json!({ "requested": { "id": id, "name": name, "own": flag } })),
            ('h', json!({ "answered": { "id": id, "received": { "error": {} }, "aborted": flag } })),
            ('h', json!({ "started": { "id": id, "name": name } })),
            ('h', json!({ "responding": { "id": id, "name": name } })),
            ('h', json!({ "aborted": { "id": id } })),
            ('h', json!({ "ended": { "id": id, "ms": -1, "returned": "nothing" } })),
            ('h', json!({ "ended": { "id": id, "ms": 1e308 } })),
            ('r', json!({ "listed": listing })),
            ('r', json!({ "activated": { "name": name, "form": flag.then_some(&form) } })),
            ('r', json!({ "cancelled": { "name": name } })),
            ('r', json!({ "formSubmitted": { "name": name, "form": form } })),
            ('r', json!({ "formDispatched": { "name": name, "prevented": flag, "target": name } })),
            ('r', json!({ "formIdle": { "name": name, "why": "reset" } })),
            ('r', json!({ "dropped": { "count": 1 } })),
            ('r', json!({ "settled": { "request": id, "received": "null", "aborted": flag } })),
            ('l', json!({ "sent": { "document": "document-1", "request": id, "name": name, "input": "{}", "caller": "you" } })),
            ('l', json!({ "document": { "key": key, "parent": flag.then_some(&key), "frame": id, "url": name, "how": "load" } })),
            ('l', json!({ "gone": { "key": key } })),
        ][kind]
            .clone()
    })
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_order_of_events_leaves_a_consistent_recording(events in prop::collection::vec(any_event(), 0..80)) {
        let mut tab = tab_with_echo();
        for (sender, event) in events {
            match sender {
                'h' => tab.hook(event),
                'r' => tab.relay(event),
                _ => tab.link(event),
            }
        }
        tab.link(json!({ "gone": { "key": tab.current } }));
        let recording = &tab.recording;
        prop_assert_eq!(recording.malformed(), 0);
        prop_assert!(recording.entries().is_sorted_by(|a, b| a.time <= b.time));
        prop_assert_eq!(recording.tally().finished(), recording.calls().count());
        for outcome in Outcome::ALL {
            prop_assert_eq!(recording.tally().of(outcome), recording.calls().filter(|call| call.outcome == outcome).count());
        }
    }
}

/// tests/e2e/record-form-events.js made these, in real browsers.
#[test]
fn a_form_call_ends_alike_on_every_version() {
    let read = |events: &str| {
        let mut recording = Recording::default();
        recording.ingest(events);
        assert_eq!(recording.malformed(), 0);
        recording
    };
    let old = read(include_str!("../../tests/fixtures/form-events/156.txt"));
    let new = read(include_str!("../../tests/fixtures/form-events/158.txt"));
    assert!(old.calls().map(|call| call.outcome).eq(new.calls().map(|call| call.outcome)));
    let line = |call: &Call| {
        format!("{} {}: {}", call.tool.name, call.outcome.label(), call.why_refused().unwrap_or_default())
    };
    let lines: Vec<_> = new.calls().map(line).collect();
    assert_eq!(
        lines,
        [
            "completes Completed: ",
            "rejects Threw: ",
            "only_prevents Refused: The page called preventDefault() without respondWith().",
            "lacks_field Refused: city: Please fill out this field.",
            "unknown_key Refused: pets: The form has no such field.",
            "bad_values Refused: nights: It takes a number. room: That is none of its options.",
            "submitted_invalid Refused: city: Please fill out this field.",
            "reset Cancelled: ",
            "removed Cancelled: ",
        ]
    );
}

#[test]
fn toolactivated_may_come_before_execute() {
    let mut tab = tab_with_echo();
    let run = own_run(&tab, json!({"n": 1}));
    tab.link(json!({"sent": run}));
    tab.relay(json!({"accepted": {"request": run.request, "input": payload(&json!({"n": 1}))}}));
    for n in [0, 1, 2] {
        tab.relay(json!({"activated": {"name": "echo"}}));
        tab.hook(json!({"started": {"id": 50 + n, "name": "echo", "input": payload(&json!({"n": n}))}}));
        tab.end(50 + n, &Ok(json!(n)));
    }
    let calls: Vec<_> = tab
        .recording
        .calls()
        .map(|call| (call.caller, &*call.result().unwrap().text, call.steps.len()))
        .collect();
    assert_eq!(calls, [(Caller::You, "1", 3), (Caller::External, "0", 3), (Caller::External, "2", 3)]);
}

#[test]
fn the_slower_of_two_listings_brings_back_no_tool_that_has_gone() {
    let echo = json!({"name": "echo", "description": "Repeats."});
    let by_polyfill = |tab: &mut Tab, changed: Value, removed: Value| {
        tab.hook(json!({"listing": {"registry": "polyfill"}}));
        let listing = json!({"whole": false, "changed": changed, "removed": removed});
        tab.hook(json!({"listed": {"registry": "polyfill", "listing": listing}}));
    };
    let mut tab = Tab::new("http://localhost/");
    let attempt = tab.attempt(&echo);
    tab.hook(json!({"registered": attempt}));
    by_polyfill(&mut tab, json!([echo]), json!([]));
    tab.list(&[echo], &[]);
    tab.hook(json!({"unregistered": {"id": attempt["id"], "name": "echo", "stack": "Error\n at http://localhost/bye.js:9:1"}}));
    tab.list(&[], &["echo"]);
    by_polyfill(&mut tab, json!([]), json!(["echo"]));
    let is_change = |entry: &&Entry| matches!(entry.kind, EntryKind::Added(_) | EntryKind::Removed(_));
    assert_eq!((names(&tab).len(), tab.recording.entries().iter().filter(is_change).count()), (0, 2));
    assert!(
        tab.recording.why_no_tools().advice.starts_with("echo was registered, and then removed at bye.js:9.")
    );
}
