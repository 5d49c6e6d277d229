//! The fields that the user has marked as secret, or as not secret.

use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize};

use crate::json::record::Record;

/// The `[[fields]]` of webmcp-inspector.toml, and what the panel stores.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    pub fields: Rc<[Mark]>,
}

impl Record for Marks {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// Left out, it is for every origin.
    pub origin: Option<String>,
    pub tool: String,
    /// A JSON Pointer into the input and the result, in which `*` is any one segment.
    #[serde(deserialize_with = "pointer")]
    pub path: String,
    pub secret: bool,
}

fn pointer<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let path = String::deserialize(deserializer)?;
    let error = || serde::de::Error::custom("a path is a JSON Pointer, such as \"/card/code\"");
    path.starts_with('/').then_some(path).ok_or_else(error)
}

impl Marks {
    /// Takes the place of any other mark on that field.
    pub fn set(&mut self, mark: Mark) {
        let is_other =
            |it: &&Mark| (&it.origin, &it.tool, &it.path) != (&mark.origin, &mark.tool, &mark.path);
        self.fields = self.fields.iter().filter(is_other).cloned().chain([mark.clone()]).collect();
    }

    pub(super) fn on(&self, origin: &str, tool: &str) -> Vec<Mark> {
        let is_there = |mark: &Mark| mark.origin.as_ref().is_none_or(|it| it.trim_end_matches('/') == origin);
        self.fields.iter().filter(|mark| mark.tool == tool && is_there(mark)).cloned().collect()
    }
}
