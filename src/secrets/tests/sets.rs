//! Labelled values: `secret` must be gone, and the pointers in `stays` unchanged.

use super::*;

/// What was wrong among the cases to remove and among those to keep, each with their number.
fn score(set: &str) -> [(Vec<String>, usize); 2] {
    let set: Value = serde_json::from_str(set).unwrap();
    ["remove", "keep"].map(|side| {
        let cases = set[side].as_array().unwrap();
        let wrong = cases.iter().filter_map(|case| {
            let (before, after) = (&case["value"], stored(&with_schema(&case["schema"]), &case["value"]));
            let has = |secret: &str| after.to_string().contains(json::quote(secret).trim_matches('"'));
            let mut stays = case["stays"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let is_wrong = case["secret"].as_str().is_some_and(has)
                || stays.any(|at| before.pointer(at) != after.pointer(at));
            is_wrong.then(|| format!("{after} {} {}", case["secret"], case["schema"]))
        });
        (wrong.collect(), cases.len())
    })
}

/// It gives counts alone, so that the set stays unseen. docs/secrets.md has the figures.
#[test]
fn nineteen_in_twenty_held_out_cases_are_right_both_ways() {
    let scores = score(include_str!("../../../tests/fixtures/secrets-held-out.json"));
    let counts = scores.map(|(wrong, total)| (total - wrong.len(), total));
    eprintln!("Removed, then kept, of all: {counts:?}");
    assert!(counts.iter().all(|(right, total)| right * 20 >= total * 19), "{counts:?}");
}

#[test]
#[ignore = "needs ../shared; scripts/test runs it where that exists"]
fn the_reported_faults_are_mended() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/faults/secrets.json");
    let [(leaked, _), (damaged, _)] = score(&std::fs::read_to_string(path).unwrap());
    assert_eq!([leaked, damaged].concat(), [""; 0]);
}
