//! The inputs that are kept for a tool between visits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shape::Slot;
use super::{Editor, TextKind};
use crate::json::pointer;
use crate::json::record::Record;
use crate::secrets::without_secrets;
use crate::tool::Tool;

/// Each input is JSON text, and has no secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredInputs {
    current: Option<String>,
    named: BTreeMap<String, String>,
}

impl Record for StoredInputs {}

impl StoredInputs {
    /// What the form last held.
    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    pub fn keep_current(&mut self, tool: &Tool, editor: &Editor) {
        self.current = editor.is_touched().then(|| editor.public_value(tool).to_string());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    pub fn named(&self, name: &str) -> Option<&str> {
        self.named.get(name).map(String::as_str)
    }

    pub fn save(&mut self, name: &str, tool: &Tool, editor: &Editor) {
        self.named.insert(name.into(), editor.public_value(tool).to_string());
    }

    pub fn delete(&mut self, name: &str) {
        self.named.remove(name);
    }
}

impl Editor {
    pub(crate) fn forget_secrets(&mut self, tool: &Tool) {
        let public = self.public_value(tool);
        if public != self.value && self.has_form() {
            self.replace(public);
        }
    }

    /// The last readable input, without secrets. In broken JSON there is no telling what is one.
    fn public_value(&self, tool: &Tool) -> Value {
        let mut value = self.value.clone();
        self.remove_masked("", &self.catalog.root, &mut value);
        without_secrets(tool, &value)
    }

    /// The form follows `$ref`s and unions to any depth, so it can know of secrets that a name does not show.
    /// False if `value` is one itself.
    fn remove_masked(&self, at: &str, slot: &Slot, value: &mut Value) -> bool {
        let variant = self.variant(at, slot, Some(value)).unwrap_or(0);
        let shape = self.catalog.refine(&slot.variants[variant], value);
        let keep = |key: &str, entry: &mut Value| {
            self.remove_masked(&pointer::child(at, key), &self.catalog.child(&shape, key), entry)
        };
        let mut indices = (0usize..).map(|index| index.to_string());
        match value {
            Value::Object(members) => members.retain(|key, member| keep(key, member)),
            Value::Array(items) => {
                items.retain_mut(|item| indices.next().is_some_and(|key| keep(&key, item)))
            }
            _ => {}
        }
        shape.about.text_kind != TextKind::Secret
    }
}
