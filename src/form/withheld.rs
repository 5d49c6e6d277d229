//! The secrets that were left out of a kept input, each of which has a placeholder in its place.

use serde_json::Value;

use crate::json::pointer;
use crate::secrets::placeholder;

/// Whether a placeholder stands for all of it.
pub(super) fn is_withheld(value: &Value) -> bool {
    value.as_str().and_then(placeholder::whole).is_some()
}

/// The pointer of the first value or key that has a placeholder.
pub(super) fn first(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => placeholder::occurs_in(text).then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, item)| first(item).map(|rest| format!("/{at}{rest}")))
        }
        Value::Object(members) => members.iter().find_map(|(key, member)| {
            let rest = placeholder::occurs_in(key).then(String::new).or_else(|| first(member))?;
            Some(pointer::child("", key) + &rest)
        }),
        _ => None,
    }
}

/// `value` without the members that are withheld. An item or a part of a text cannot go without changing the rest.
pub(super) fn without_members(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_members).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(_, member)| !is_withheld(member));
            kept.map(|(key, member)| (key.clone(), without_members(member))).collect()
        }
        other => other.clone(),
    }
}
