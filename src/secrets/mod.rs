//! Finds secrets and takes them out.
//!
//! A [`Redactor`] replaces each secret with a [`placeholder`] and remembers it, so text that it is shown later
//! loses that secret's echoes too. To catch an echo that came first, show it everything twice.

mod base64;
mod escapes;
mod names;
mod patterns;
pub mod placeholder;
mod redactor;
#[cfg(test)]
mod tests;
mod vault;

use serde_json::Value;

pub use self::names::Fields;
pub(crate) use self::names::{is_secret_control, is_secret_name};
pub use self::redactor::Redactor;
use crate::tool::Tool;

/// `input` without the values that are or contain a secret, for storage.
pub fn without_secrets(tool: &Tool, input: &Value) -> Value {
    let (fields, text) = (Fields::of(tool), input.to_string());
    let mut redactor = Redactor::default();
    redactor.json(&text, &fields);
    if redactor.is_empty() {
        return input.clone();
    }
    let mut value = serde_json::from_str(&redactor.json(&text, &fields)).unwrap_or_default();
    if keep_public(&mut value) { value } else { Value::Null }
}

/// Removes what holds a placeholder. False if that is `value` itself.
fn keep_public(value: &mut Value) -> bool {
    match value {
        Value::String(text) => return !placeholder::occurs_in(text),
        Value::Array(items) => items.retain_mut(keep_public),
        Value::Object(members) => {
            members.retain(|key, member| !placeholder::occurs_in(key) && keep_public(member));
        }
        _ => {}
    }
    true
}
