//! Whether a value is what a case expects. Objects match as subsets and arrays by position.

use serde_json::{Map, Value, json};

use crate::json::pointer::child;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch<'a> {
    pub pointer: String,
    pub expected: &'a Value,
    /// `None` when the member is missing.
    pub actual: Option<&'a Value>,
}

/// Whether `value` is an object of `$` operators.
pub(crate) fn is_matcher(value: &Value) -> bool {
    value
        .as_object()
        .is_some_and(|members| !members.is_empty() && members.keys().all(|key| key.starts_with('$')))
}

pub fn matches(expected: &Value, actual: &Value) -> bool {
    mismatches(expected, actual).is_empty()
}

pub(crate) fn mismatches<'a>(expected: &'a Value, actual: &'a Value) -> Vec<Mismatch<'a>> {
    let mut found = Vec::new();
    collect(String::new(), expected, Some(actual), &mut found);
    found
}

fn collect<'a>(
    pointer: String,
    expected: &'a Value,
    actual: Option<&'a Value>,
    found: &mut Vec<Mismatch<'a>>,
) {
    let holds = match (expected, actual) {
        (_, None) => false,
        (Value::Object(operators), Some(actual)) if is_matcher(expected) => {
            operators.iter().all(|(operator, operand)| satisfies(operator, operand, actual))
        }
        (Value::Object(members), Some(Value::Object(actual))) => {
            members
                .iter()
                .for_each(|(key, member)| collect(child(&pointer, key), member, actual.get(key), found));
            true
        }
        (Value::Array(items), Some(Value::Array(actual))) if items.len() == actual.len() => {
            for (index, item) in items.iter().enumerate() {
                collect(format!("{pointer}/{index}"), item, actual.get(index), found);
            }
            true
        }
        (Value::Number(number), Some(actual)) => number.as_f64() == actual.as_f64(),
        (_, Some(actual)) => expected == actual,
    };
    if !holds {
        found.push(Mismatch { pointer, expected, actual });
    }
}

fn satisfies(operator: &str, operand: &Value, actual: &Value) -> bool {
    let order = actual.as_f64().zip(operand.as_f64()).map(|(actual, bound)| actual.total_cmp(&bound));
    match operator {
        "$pattern" => actual.is_string() && pattern(operand).is_ok_and(|pattern| pattern.is_valid(actual)),
        "$contains" => actual.as_str().zip(operand.as_str()).is_some_and(|(text, part)| text.contains(part)),
        "$gt" => order.is_some_and(|order| order.is_gt()),
        "$gte" => order.is_some_and(|order| order.is_ge()),
        "$lt" => order.is_some_and(|order| order.is_lt()),
        "$lte" => order.is_some_and(|order| order.is_le()),
        "$type" => operand == crate::json::type_name(actual),
        // `$any`; webmcp-evals also passes the operators that it does not know.
        _ => true,
    }
}

/// jsonschema's patterns follow JavaScript's, take a leading `(?i)` and give up on runaway backtracking.
fn pattern(source: &Value) -> Result<jsonschema::Validator, String> {
    jsonschema::validator_for(&json!({"pattern": source.as_str().map(crate::schema::pattern::portable)}))
        .map_err(|_| format!("$pattern {source} is not a regular expression that can be checked"))
}

/// Refuses a matcher that could never hold, so that its author hears of it before a run.
pub(super) fn check(expected: &Value) -> Result<(), String> {
    match expected {
        Value::Object(operators) if is_matcher(expected) => {
            operators.iter().try_for_each(|(operator, operand)| match operator.as_str() {
                "$pattern" => pattern(operand).map(drop),
                "$contains" | "$type" if !operand.is_string() => Err(format!("{operator} needs a string")),
                "$gt" | "$gte" | "$lt" | "$lte" if !operand.is_number() => {
                    Err(format!("{operator} needs a number"))
                }
                _ => Ok(()),
            })
        }
        Value::Object(members) => members.values().try_for_each(check),
        Value::Array(items) => items.iter().try_for_each(check),
        _ => Ok(()),
    }
}

/// A value that `expected` matches, made only of what it names. `None` if it has a matcher that names nothing.
pub(crate) fn example(expected: &Value) -> Option<Value> {
    match expected {
        Value::Object(operators) if is_matcher(expected) => {
            let mut candidates = operators.iter().filter_map(|(operator, operand)| match operator.as_str() {
                "$contains" | "$gte" | "$lte" => Some(operand.clone()),
                "$gt" => Some(json!((operand.as_f64()?.floor() + 1.0) as i64)),
                "$lt" => Some(json!((operand.as_f64()?.ceil() - 1.0) as i64)),
                "$pattern" => {
                    Some(operand.as_str()?.trim_start_matches("(?i)").trim_matches(['^', '$']).into())
                }
                _ => None,
            });
            candidates.find(|candidate| matches(expected, candidate))
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, member)| Some((key.clone(), example(member)?)));
            members.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        Value::Array(items) => items.iter().map(example).collect(),
        _ => Some(expected.clone()),
    }
}
