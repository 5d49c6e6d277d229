//! The evals.json format of Google's webmcp-evals: prompts, the calls that they should lead to, and matchers.

mod matcher;
mod score;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use self::matcher::{example, is_matcher, matches, mismatches};
pub(crate) use self::score::ActualCall;
use crate::json::{is_note, syntax_fault};

/// The most members of an `unordered` group that has groups in it, as in webmcp-evals.
const MAX_NESTED_UNORDERED: usize = 15;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub messages: Vec<Message>,
    /// In order. `None` means that no tool should be called.
    #[serde(deserialize_with = "Option::deserialize")]
    pub expected_call: Option<Vec<Expected>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message {
    Message { role: Role, content: String },
    FunctionCall { role: Role, name: String, arguments: Value },
    FunctionResponse { role: Role, name: String, response: Value },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Model,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an expected call needs a functionName, or an ordered or unordered list")]
pub enum Expected {
    Call(Box<ExpectedCall>),
    Ordered { ordered: Vec<Expected> },
    Unordered { unordered: Vec<Expected> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExpectedCall {
    pub function_name: String,
    /// `None` accepts any arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// What to tell the model when the tool is not really run.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub mock_output: Option<Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(flatten, skip_serializing)]
    pub unknown: Map<String, Value>,
}

/// For an optional member whose value may be `null`.
pub(crate) fn present<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de>,
{
    T::deserialize(deserializer).map(Some)
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvalsError {
    #[error("the file is cut off: its JSON ends too early")]
    CutOff,
    #[error("the file is not JSON: {0}")]
    NotJson(String),
    #[error("the file is not an evals.json, which is an array of cases with messages and expectedCall: {0}")]
    Shape(String),
    #[error("case {case}: {problem}")]
    Case { case: usize, problem: String },
}

pub fn parse(text: &str) -> Result<Vec<Case>, EvalsError> {
    let cases: Vec<Case> = serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => EvalsError::CutOff,
        serde_json::error::Category::Data => EvalsError::Shape(error.to_string()),
        _ => EvalsError::NotJson(syntax_fault(text, &error)),
    })?;
    for (index, case) in cases.iter().enumerate() {
        let checked = case.expected_call.iter().flatten().try_for_each(Expected::check);
        checked.map_err(|problem| EvalsError::Case { case: index + 1, problem })?;
    }
    Ok(cases)
}

/// The text of an evals.json. Secrets are the caller's to remove: `report::export` does it for a trace.
pub fn write(cases: &[Case]) -> String {
    crate::json::pretty(&cases) + "\n"
}

impl Case {
    /// A prompt that should lead to these calls, in this order.
    pub fn new(prompt: &str, calls: impl IntoIterator<Item = ExpectedCall>) -> Self {
        let calls: Vec<_> = calls.into_iter().map(|call| Expected::Call(call.into())).collect();
        Self {
            name: None,
            messages: vec![Message::Message { role: Role::User, content: prompt.to_owned() }],
            expected_call: (!calls.is_empty()).then_some(calls),
        }
    }

    /// The user's last message.
    pub fn prompt(&self) -> Option<&str> {
        self.messages.iter().rev().find_map(|message| match message {
            Message::Message { role: Role::User, content } => Some(content.as_str()),
            _ => None,
        })
    }

    /// Its name, or else its prompt.
    pub fn title(&self) -> &str {
        self.name.as_deref().or(self.prompt()).unwrap_or_default()
    }

    /// Every expected call, optional or not, in the order of the file.
    pub fn calls(&self) -> Vec<&ExpectedCall> {
        self.expected_call.iter().flatten().flat_map(Expected::calls).collect()
    }
}

impl ExpectedCall {
    fn check(&self) -> Result<(), String> {
        // A misspelt `arguments` would otherwise accept any.
        if let Some(key) = self.unknown.keys().find(|key| !is_note(key)) {
            return Err(format!(
                "an expected call has {key:?}, and can have functionName, arguments, result, mockOutput and optional"
            ));
        }
        self.arguments.iter().chain(&self.result).try_for_each(matcher::check)
    }
}

impl Expected {
    fn calls(&self) -> Vec<&ExpectedCall> {
        match self {
            Self::Call(call) => vec![call],
            Self::Ordered { ordered: members } | Self::Unordered { unordered: members } => {
                members.iter().flat_map(Self::calls).collect()
            }
        }
    }

    fn as_call(&self) -> Option<&ExpectedCall> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    fn check(&self) -> Result<(), String> {
        match self {
            Self::Call(call) => call.check(),
            Self::Unordered { unordered }
                if unordered.len() > MAX_NESTED_UNORDERED
                    && unordered.iter().any(|member| member.as_call().is_none()) =>
            {
                Err(format!(
                    "an unordered group with groups in it can have {MAX_NESTED_UNORDERED} members at most"
                ))
            }
            Self::Ordered { ordered: members } | Self::Unordered { unordered: members } => {
                members.iter().try_for_each(Self::check)
            }
        }
    }
}
