//! Dots in place of the secrets that calls were sent, for text on screen.

use std::borrow::Cow;

use super::redactor::Mode;
use super::{Fields, Redactor};
use crate::json;

/// It reads only the places of inputs, and then only what is shown, so a large result costs nothing.
#[derive(Debug, Default)]
pub struct Mask(Redactor);

impl Mask {
    pub fn count(&self) -> usize {
        self.0.vault.count()
    }

    pub fn learn(&mut self, input: &str, fields: &Fields) {
        self.0.mode = Mode::Learn;
        self.0.json(input, fields);
        self.0.mode = Mode::Mask;
    }

    /// Any text, or JSON that may be cut short.
    pub fn text<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() { text.into() } else { self.0.text(text, &Fields::default()) }
    }

    /// The JSON of one value, which stands under `key`.
    pub fn member<'t>(&mut self, key: &str, value: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() { value.into() } else { self.0.json_at(&[key], value, &Fields::default()) }
    }
}

impl Redactor {
    /// A part of an input or a result. The keys that lead to it may be all that makes it a secret.
    pub(crate) fn json_at<'t>(&mut self, keys: &[&str], text: &'t str, fields: &Fields) -> Cow<'t, str> {
        let open = |key: &&str| match key.parse::<usize>() {
            Ok(_) => "[".to_owned(),
            Err(_) => format!("{{{}:", json::quote(key)),
        };
        let opening: String = keys.iter().map(open).collect();
        match self.json(&[&opening, text].concat(), fields) {
            Cow::Owned(whole) => {
                let last = json::tokens(&whole).take(json::tokens(&opening).count()).last();
                whole[last.map_or(0, |token| token.end)..].to_owned().into()
            }
            Cow::Borrowed(_) => text.into(),
        }
    }
}
