//! JSON as text: payloads, pointers, tokens, layout and stored records.

mod envelope;
mod layout;
mod payload;
pub mod pointer;
pub mod record;
mod syntax;
mod tokens;
pub mod tree;

use serde_json::Value;

pub(crate) use self::layout::{compact_items, lay_out};
pub use self::payload::Payload;
pub(crate) use self::payload::PayloadError;
pub(crate) use self::syntax::{is_note, syntax_fault};
pub(crate) use self::tokens::{Scalar, Segment, embedded, quote, rewrite, splice, tokens};

pub(crate) fn compact(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

pub(crate) fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string")
}

/// `root` and every value inside it, parents first.
pub(crate) fn descendants(root: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let value = pending.pop()?;
        pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
        pending.extend(value.as_array().into_iter().flatten());
        Some(value)
    })
}

/// A value's type as JSON names it.
pub(crate) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
