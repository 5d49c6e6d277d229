use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::*;

fn case(expected: Value) -> Case {
    parse(&json!([{"messages": [], "expectedCall": expected}]).to_string()).unwrap().remove(0)
}

/// One call for each letter.
fn calls(names: &str) -> Vec<ActualCall> {
    names.chars().map(|name| ActualCall { name: name.into(), ..ActualCall::default() }).collect()
}

#[test]
fn matchers_follow_webmcp_evals() {
    let actual = json!({"city": "Paris", "n": 2, "tags": ["a"], "none": null});
    let holds = [
        json!({}),
        json!({"city": {"$pattern": "(?i)^par"}, "n": 2.0}),
        json!({"city": {"$contains": "ari"}, "n": {"$gt": 1, "$lte": 2}}),
        json!({"tags": [{"$type": "string"}], "none": {"$any": true}}),
    ];
    let fails = [
        json!({"n": "2"}),
        json!({"n": {"$pattern": "2"}}),
        json!({"n": {"$lt": 2}}),
        json!({"tags": []}),
        json!({"tags": {"$type": "object"}}),
        json!({"absent": {"$any": true}}),
    ];
    holds.iter().for_each(|expected| assert!(matches(expected, &actual), "{expected}"));
    fails.iter().for_each(|expected| assert!(!matches(expected, &actual), "{expected}"));
    assert_eq!(mismatches(&json!({"tags": ["b"]}), &actual)[0].pointer, "/tags/0");
}

#[test]
fn groups_allow_their_orders_and_no_others() {
    let call = |name: &str| json!({"functionName": name});
    let optional = json!({"functionName": "o", "optional": true});
    let flat = case(json!([call("a"), {"unordered": [call("b"), call("c"), optional]}, call("d")]));
    let nested = case(json!([{"unordered": [{"ordered": [call("a"), call("b")]}, call("c"), optional]}]));
    let passing = |case: &Case, runs: &'static str| -> Vec<_> {
        runs.split(' ').filter(|run| case.score(&calls(run)).passed).collect()
    };
    assert_eq!(passing(&flat, "abcd acobd abd abcdd bacd aobd"), ["abcd", "acobd"]);
    assert_eq!(passing(&nested, "abc coab acb bac ab"), ["abc", "coab"]);
    assert_eq!(passing(&case(Value::Null), " a"), [""]);
}

#[test]
fn a_score_says_what_was_chosen_instead() {
    let case = case(json!([{"functionName": "a", "arguments": {"n": 1}}]));
    let score = case.score(&calls("a"));
    assert_eq!((score.passed, score.right_tools, score.unexpected), (false, true, vec![0]));
    assert_eq!(score.missing, case.calls());
}

#[test]
fn a_loose_matcher_does_not_take_the_call_that_a_strict_one_needs() {
    let case =
        case(json!([{"unordered": [{"functionName": "a"}, {"functionName": "a", "arguments": {"n": 1}}]}]));
    let actual = [1, 2].map(|n| ActualCall { name: "a".into(), arguments: json!({"n": n}), result: None });
    assert!(case.score(&actual).passed);
}

#[test]
fn writes_what_it_reads() {
    let call =
        ExpectedCall { function_name: "a".into(), result: Some(Value::Null), ..ExpectedCall::default() };
    let cases = [Case::new("Go", [call]), Case::new("Stay", [])];
    assert_eq!(parse(&write(&cases)).unwrap(), cases);
}

#[test]
fn a_bad_file_names_its_fault() {
    let fault = |text: &str| parse(text).unwrap_err().to_string();
    assert!(fault("[{").contains("cut off"));
    assert!(fault("{}").contains("not an evals.json"));
    assert!(fault(r#"[{"messages":[]}]"#).contains("missing field `expectedCall`"));
    assert!(fault(r#"[{"messages":[],"expectedCall":[{"name":"a"}]}]"#).contains("needs a functionName"));
    let misspelt = r#"[{"messages":[],"expectedCall":[{"functionName":"a","note":"","args":{}}]}]"#;
    assert!(fault(misspelt).starts_with(r#"case 1: an expected call has "args""#));
    assert!(parse(&misspelt.replace("args", "arguments")).is_ok());
    let pattern = r#"[{"messages":[],"expectedCall":[{"functionName":"a","result":{"$pattern":"("}}]}]"#;
    assert!(fault(pattern).starts_with("case 1: $pattern"));
}

#[test]
fn examples_use_only_what_a_matcher_names() {
    let named = json!({"a": {"$contains": "x"}, "b": [{"$gt": 2}], "c": {"$pattern": "(?i)^rome$"}});
    assert_eq!(example(&named), Some(json!({"a": "x", "b": [3], "c": "rome"})));
    assert_eq!(example(&json!({"a": {"$any": true}})), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn any_expectation_is_refused_or_can_be_scored(expected in any_json(), arguments in any_json()) {
        let file = json!([{"messages": [], "expectedCall": [{"unordered": [{"functionName": "a", "arguments": expected}, expected]}]},
            {"messages": [], "expectedCall": [{"functionName": "a", "arguments": expected}]}]);
        for case in file.as_array().unwrap().iter().filter_map(|case| parse(&json!([case]).to_string()).ok()).flatten() {
            let score = case.score(&[ActualCall { name: "a".into(), arguments: arguments.clone(), result: None }]);
            prop_assert!(!score.passed || score.right_tools && score.missing.is_empty() && score.unexpected.is_empty());
            prop_assert_eq!(parse(&write(std::slice::from_ref(&case))).unwrap(), [case]);
        }
        prop_assert!(example(&expected).is_none_or(|example| matches(&expected, &example)));
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaves = vec![
        json!(null),
        json!(true),
        json!(1),
        json!(1e308),
        json!("a"),
        json!("(a+)+$"),
        json!("("),
        json!("string"),
    ];
    let keys = [
        "$pattern",
        "$contains",
        "$gt",
        "$lt",
        "$type",
        "$any",
        "functionName",
        "ordered",
        "unordered",
        "optional",
        "x",
    ];
    select(leaves).prop_recursive(4, 16, 3, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((select(keys.to_vec()), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}
