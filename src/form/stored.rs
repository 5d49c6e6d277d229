//! The inputs that are kept for a tool between visits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Editor;
use super::editor::Picks;
use crate::json::pointer;
use crate::json::record::Record;
use crate::secrets::without_secrets;

/// For one origin and tool name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredInputs {
    /// What the form last held, by [`FrameKeys`](super::FrameKeys). `None` is a form that was cleared.
    #[serde(default)]
    frames: BTreeMap<String, Option<StoredInput>>,
    /// Version 1 had one input for all frames. Each has it until its own is changed.
    #[serde(rename = "current", skip_serializing_if = "Option::is_none")]
    shared: Option<StoredInput>,
    named: BTreeMap<String, StoredInput>,
}

impl Record for StoredInputs {
    const VERSION: u64 = 2;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Written")]
pub struct StoredInput {
    /// With a placeholder for each secret.
    pub(super) json: String,
    picks: Picks,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Version1(String),
    Version2 { json: String, picks: Picks },
}

impl From<Written> for StoredInput {
    fn from(written: Written) -> Self {
        match written {
            Written::Version1(json) => Self { json, picks: Picks::new() },
            Written::Version2 { json, picks } => Self { json, picks },
        }
    }
}

impl StoredInput {
    /// A pointer spells out the keys above it, which may be secrets, so a pick stays only with its value.
    fn new(public: &Value, mut picks: Picks) -> Self {
        picks.retain(|at, _| public.pointer(at).is_some());
        Self { json: public.to_string(), picks }
    }
}

impl StoredInputs {
    pub(super) fn current(&self, frame: &str) -> Option<&StoredInput> {
        self.frames.get(frame).unwrap_or(&self.shared).as_ref()
    }

    pub(super) fn keep_current(&mut self, frame: &str, editor: &Editor) {
        self.frames.insert(frame.into(), editor.is_touched().then(|| editor.stored()));
    }

    /// Takes over the current inputs of a record that was written later.
    pub fn catch_up(&mut self, later: Self) {
        self.frames.extend(later.frames);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    pub fn has_same_saved(&self, other: &Self) -> bool {
        self.named == other.named
    }

    pub fn named(&self, name: &str) -> Option<&StoredInput> {
        self.named.get(name)
    }

    /// Saves an input under a name, or deletes the name. Gives what was there.
    pub fn set_named(&mut self, name: &str, input: Option<StoredInput>) -> Option<StoredInput> {
        match input {
            Some(input) => self.named.insert(name.into(), input),
            None => self.named.remove(name),
        }
    }

    /// A field may have been marked as secret since these were stored.
    pub fn remove_secrets(&mut self, editor: &Editor) {
        let current = self.frames.values_mut().flatten().chain(&mut self.shared);
        for input in current.chain(self.named.values_mut()) {
            if let Ok(value) = serde_json::from_str(&input.json) {
                *input = StoredInput::new(&editor.without_secrets(&value), std::mem::take(&mut input.picks));
            }
        }
    }
}

impl Editor {
    /// The last readable input, without secrets. In broken JSON there is no telling what is one.
    pub fn stored(&self) -> StoredInput {
        StoredInput::new(&self.without_secrets(&self.value), self.picks())
    }

    pub(super) fn restore(&mut self, input: &StoredInput) {
        self.load(&input.json);
        self.set_picks(&input.picks);
    }

    pub(super) fn forget_secrets(&mut self) {
        if self.has_form() && self.without_secrets(&self.value) != self.value {
            return self.restore(&self.stored());
        }
        // The branches that the user has left can hold secrets too.
        let mut locals = std::mem::take(&mut self.locals);
        for (at, local) in &mut locals {
            local.shelved.retain(|_, value| !self.holds_secret(at, value));
            local.set_aside.take_if(|value| self.holds_secret(at, value));
        }
        self.locals = locals;
    }

    /// Whether `value` would have a secret if it stood at `at`.
    fn holds_secret(&self, at: &str, value: &Value) -> bool {
        let keys: Vec<_> = pointer::keys(at).collect();
        let input = keys.into_iter().rfold(value.clone(), |inner, key| match key.parse::<usize>() {
            Ok(_) => json!([inner]),
            Err(_) => json!({ key: inner }),
        });
        self.without_secrets(&input) != input
    }

    fn without_secrets(&self, value: &Value) -> Value {
        without_secrets(value, &self.secrets.borrow().fields)
    }
}
