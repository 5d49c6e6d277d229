//! The inputs that are kept for a tool between visits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Editor;
use crate::json::record::Record;
use crate::secrets::without_secrets;

/// Each input is JSON text, with a placeholder for each secret.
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

    pub fn keep_current(&mut self, editor: &Editor) {
        self.current = editor.is_touched().then(|| editor.public_value().to_string());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    pub fn named(&self, name: &str) -> Option<&str> {
        self.named.get(name).map(String::as_str)
    }

    pub fn save(&mut self, name: &str, editor: &Editor) {
        self.named.insert(name.into(), editor.public_value().to_string());
    }

    /// After a field was marked as secret, which it was not when these were stored.
    pub fn remove_secrets(&mut self, editor: &Editor) {
        for text in self.current.iter_mut().chain(self.named.values_mut()) {
            if let Ok(value) = serde_json::from_str(text) {
                *text = editor.without_secrets(&value).to_string();
            }
        }
    }

    pub fn delete(&mut self, name: &str) {
        self.named.remove(name);
    }
}

impl Editor {
    pub(crate) fn forget_secrets(&mut self) {
        let public = self.public_value();
        if public != self.value && self.has_form() {
            self.replace(public);
        }
    }

    /// The last readable input, without secrets. In broken JSON there is no telling what is one.
    fn public_value(&self) -> Value {
        self.without_secrets(&self.value)
    }

    fn without_secrets(&self, value: &Value) -> Value {
        without_secrets(value, &self.secrets.borrow().fields)
    }
}
