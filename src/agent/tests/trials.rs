//! Eval cases, run and scored.

use super::*;
use crate::drive::Risk;

/// Runs a case once for each script, a call a step, and gives its card and the calls that reached the page.
fn evaluate(case: Value, writes: bool, scripts: &[&[(&str, &str)]]) -> (Scorecard, Vec<String>, Value) {
    let case = evals::parse(&json!([case]).to_string()).unwrap().remove(0);
    let (mut card, mut scene, mut last) = (Scorecard::new(&case), Scene::new(shop()), Value::Null);
    scene.tab.register(tool("slow", "readOnlyHint"));
    for script in scripts {
        let mut trial =
            Trial::new(&case, options(), if writes { Risk::Writes } else { Risk::ReadOnly }, 900.0);
        scene.drive(&mut trial);
        for calls in script.chunks(1).chain([&[][..]]) {
            last = sent(&trial.conversation);
            respond(&mut trial.conversation, scene.tab.now, 200, &reply(calls));
            scene.drive(&mut trial);
        }
        assert!(card.add(&case, &trial, &scene.tab.recording));
    }
    (card, scene.ran, last["messages"].take())
}

fn case(expected: Value) -> Value {
    json!({"messages": [{"role": "user", "type": "message", "content": "Buy tea"}], "expectedCall": expected})
}

#[test]
fn a_scorecard_says_what_was_chosen_instead() {
    let find =
        json!({"functionName": "find", "arguments": {"q": {"$contains": "tea"}}, "result": {"got": {}}});
    let (tea, add) = (("find", r#"{"q":"green tea"}"#), ("add", "{}"));
    let scripts: &[&[_]] = &[
        &[tea, add],
        &[("find", r#"{"q":"t"}"#), add],
        &[],
        &[],
        &[add, tea],
        &[tea, ("add", "{")],
        &[("slow", "")],
    ];
    let (card, ..) = evaluate(case(json!([find, {"functionName": "add"}])), false, scripts);
    insta::assert_snapshot!(serde_json::to_string_pretty(&card).unwrap());
}

#[test]
fn a_write_is_scored_but_runs_only_when_allowed() {
    let expected = json!([{"functionName": "add", "mockOutput": {"cart": 7}}, {"functionName": "pay"}]);
    let script: &[_] = &[("add", ""), ("pay", "")];
    let (card, ran, messages) = evaluate(case(expected.clone()), false, &[script]);
    assert_eq!((card.passed, ran.len(), card.not_run), (1, 0, vec!["add".into(), "pay".into()]));
    assert_eq!(messages[3]["content"], r#"{"status":"completed","untrusted_page_data":{"cart":7}}"#);
    let (card, ran, _) = evaluate(case(expected), true, &[script]);
    assert_eq!((card.passed, ran, card.not_run), (1, vec!["document-1 add {}".into()], vec!["pay".into()]));
}

#[test]
fn a_cases_earlier_calls_are_history_and_are_neither_run_nor_scored() {
    let mut case = case(Value::Null);
    case["messages"].as_array_mut().unwrap().extend([
        json!({"role": "model", "type": "functioncall", "name": "find", "arguments": {"q": 1}}),
        json!({"role": "user", "type": "functionresponse", "name": "find", "response": {"hits": 0}}),
    ]);
    let (card, ran, messages) = evaluate(case, true, &[&[]]);
    assert_eq!((card.passed, ran.len()), (1, 0));
    assert_eq!(messages[2]["tool_calls"][0]["id"], messages[3]["tool_call_id"]);
    assert!(messages[3]["content"].to_string().contains("hits"));
}

#[test]
fn a_scorecard_holds_no_secret() {
    let expected = json!([{"functionName": "find", "arguments": {"password": "other"}}]);
    let (card, ..) = evaluate(case(expected), false, &[&[("find", r#"{"password": "hunter2hunter2"}"#)]]);
    assert_eq!(card.instead[0].faults.len(), 1);
    assert!(!format!("{card:?}").contains("hunter2"));
}

#[test]
fn a_tool_that_the_model_never_saw_is_told_from_one_that_it_passed_over() {
    let expected = json!([{"functionName": "find"}, {"functionName": "dump"}]);
    let (card, ..) = evaluate(case(expected), false, &[&[]]);
    assert_eq!(card.instead[0].faults, ["find was not called.", "dump was never among the tools offered."]);
}
