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

#[test]
#[ignore = "needs ../shared/faults; scripts/test runs it where ../shared/corpus exists"]
fn the_reported_faults_are_mended() {
    let path = std::env::var("SET")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/faults/secrets.json").into());
    let mut all = true;
    for (wrong, total) in score(&std::fs::read_to_string(path).unwrap()) {
        eprintln!("== {} of {total}\n{}", wrong.len(), wrong.join("\n"));
        all &= wrong.is_empty();
    }
    assert!(all);
}
