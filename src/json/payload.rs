//! Text from a page, kept as it came and parsed only when something needs it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A schema, input or result. One that cannot be parsed spoils nothing but itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    pub text: Rc<str>,
    /// The whole text's length in UTF-16 units, when `text` is only its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub full_length: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PayloadError {
    #[error("only the start of its {0} characters was captured")]
    Cut(u64),
    #[error("it is nested more than 127 levels deep")]
    TooDeep,
    #[error("it cannot be read as JSON: {0}")]
    Unreadable(String),
}

impl Payload {
    pub fn whole(text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), full_length: None }
    }

    pub fn of(value: &Value) -> Self {
        Self::whole(value.to_string())
    }

    pub fn is_cut(&self) -> bool {
        self.full_length.is_some()
    }

    /// The whole text's length as JavaScript counts it.
    pub fn length(&self) -> u64 {
        self.full_length.unwrap_or_else(|| self.text.encode_utf16().count() as u64)
    }

    pub(crate) fn value_or_text(&self) -> Value {
        self.parse().unwrap_or_else(|_| (*self.text).into())
    }

    pub fn parse(&self) -> Result<Value, PayloadError> {
        if let Some(length) = self.full_length {
            return Err(PayloadError::Cut(length));
        }
        serde_json::from_str(&self.text).map_err(|error| match error.to_string() {
            message if message.starts_with("recursion limit") => PayloadError::TooDeep,
            message => PayloadError::Unreadable(message),
        })
    }
}
