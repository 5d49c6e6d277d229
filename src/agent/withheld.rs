//! Keeps the page's and the user's secrets from the model, which passes them on by their placeholders.

use std::collections::HashSet;

use serde_json::Value;

use super::offer::Offer;
use crate::json::Payload;
use crate::recording::{Call, Caller, InputCursor, Recording};
use crate::secrets::{Fields, Redactor, placeholder};

/// Read-only tools run unasked, so nobody has looked at a result before it leaves.
#[derive(Debug, Default)]
pub(super) struct Withheld {
    redactor: Redactor,
    cursor: InputCursor,
    /// The names that the model was told. By guessing another, it could send a password that the user typed.
    told: HashSet<String>,
}

impl Withheld {
    /// A page can echo what other callers have sent it.
    pub fn catch_up(&mut self, recording: &Recording) {
        recording.read_inputs(&mut self.cursor, |call, input, fields| {
            if call.caller != Caller::Agent {
                self.redactor.json(input, fields);
            }
        });
        recording.forgotten_secrets().iter().for_each(|(name, value)| self.redactor.learn(name, value));
    }

    pub(crate) fn hide(&mut self, result: &Payload, call: &Call, recording: &Recording) -> Payload {
        let fields = recording.fields(&call.tool, call.document);
        // An echo may come before the secret itself.
        self.redactor.text(&result.text, &fields);
        let text = if result.is_cut() { self.redactor.cut_end(&result.text) } else { (*result.text).into() };
        Payload { text: self.hide_text(&text, &fields).into(), ..result.clone() }
    }

    /// The page's tools, whose definitions can hold a secret too.
    pub fn offer(&mut self, recording: &Recording, with_debugging: bool) -> Offer {
        self.catch_up(recording);
        let mut offer = Offer::of(recording, with_debugging);
        for offered in &mut offer.tools {
            let fields = recording.fields(&offered.tool, offered.document);
            offered.description = self.hide_text(&offered.description, &fields);
            let schema = offered.parameters.to_string();
            let hidden = self.redactor.schema(&schema, &fields);
            self.note_told(&schema, &hidden);
            offered.parameters = serde_json::from_str(&hidden).unwrap_or_default();
        }
        offer
    }

    pub(crate) fn hide_text(&mut self, text: &str, fields: &Fields) -> String {
        let hidden = self.redactor.text(text, fields).into_owned();
        self.note_told(text, &hidden);
        hidden
    }

    fn note_told(&mut self, text: &str, hidden: &str) {
        // A page can write a placeholder too.
        let forged: HashSet<_> = placeholder::find(text).map(|found| found.name).collect();
        let names = placeholder::find(hidden).map(|found| found.name).filter(|name| !forged.contains(name));
        self.told.extend(names.map(str::to_owned));
    }

    /// The arguments that the model meant.
    pub fn restore(&self, arguments: &Value) -> Value {
        let told = || self.redactor.secrets().filter(|(name, _)| self.told.contains(*name));
        let value_of = |wanted: &str| told().find(|(name, _)| *name == wanted).map(|(_, value)| value);
        serde_json::from_str(&placeholder::restore_json(&arguments.to_string(), &value_of))
            .unwrap_or_else(|_| arguments.clone())
    }
}
