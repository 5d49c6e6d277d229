//! The inputs that are kept for a tool between visits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Editor;
use crate::secrets::without_secrets;
use crate::tool::Tool;

const VERSION: u32 = 1;

/// Each input is JSON text, and has no secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredInputs {
    version: u32,
    current: Option<String>,
    named: BTreeMap<String, String>,
}

impl Default for StoredInputs {
    fn default() -> Self {
        Self { version: VERSION, current: None, named: BTreeMap::new() }
    }
}

impl StoredInputs {
    /// `None` for a record that is damaged or from a later release, which must then be left as it is.
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|stored: &Self| stored.version == VERSION)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// What the form last held.
    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    pub fn keep_current(&mut self, tool: &Tool, editor: &Editor) {
        self.current = editor.is_touched().then(|| storable(tool, editor));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    pub fn named(&self, name: &str) -> Option<&str> {
        self.named.get(name).map(String::as_str)
    }

    pub fn save(&mut self, name: &str, tool: &Tool, editor: &Editor) {
        self.named.insert(name.into(), storable(tool, editor));
    }

    pub fn delete(&mut self, name: &str) {
        self.named.remove(name);
    }
}

/// Broken JSON is never stored: there is no telling which part of it is a secret.
fn storable(tool: &Tool, editor: &Editor) -> String {
    without_secrets(tool, editor.value()).to_string()
}
