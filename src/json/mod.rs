//! JSON as text: payloads, pointers, tokens, layout and stored records.

mod layout;
mod payload;
pub mod pointer;
pub mod record;
mod tokens;
pub mod tree;

pub(crate) use self::layout::{compact_items, lay_out};
pub use self::payload::Payload;
pub(crate) use self::payload::PayloadError;
pub(crate) use self::tokens::{Scalar, Segment, embedded, quote, rewrite, splice, tokens};

pub(crate) fn compact(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

pub(crate) fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string")
}

/// A value's type as JSON names it.
pub(crate) fn type_name(value: &serde_json::Value) -> &'static str {
    use serde_json::Value;
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
