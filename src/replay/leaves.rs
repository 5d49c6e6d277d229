//! The strings and numbers in a result.

use serde_json::Value;

use crate::json::pointer::child;

/// A string that holds a JSON object or array, which is how many tools answer.
pub(super) fn inner_json(path: &str, text: &str) -> Option<Value> {
    // The parser limits the depth of one layer, and layers within layers would still use up the stack.
    const MAX_DEPTH: usize = 64;
    (text.trim_start().starts_with(['{', '[']) && path.matches('/').count() < MAX_DEPTH)
        .then(|| serde_json::from_str(text).ok())?
}

/// Gives `visit` the path and the text of each.
pub(super) fn visit_leaves(value: &Value, visit: &mut dyn FnMut(&str, &str)) {
    fn walk(path: &str, value: &Value, visit: &mut dyn FnMut(&str, &str)) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| walk(&child(path, key), member, visit))
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| walk(&format!("{path}/{at}"), item, visit))
            }
            Value::String(text) => match inner_json(path, text) {
                Some(inner) => walk(path, &inner, visit),
                None => visit(path, text),
            },
            Value::Number(number) => visit(path, &number.to_string()),
            Value::Null | Value::Bool(_) => {}
        }
    }
    walk("", value, visit);
}
