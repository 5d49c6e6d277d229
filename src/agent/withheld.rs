//! Keeps the secrets in results from the model, which passes them on by their placeholders.

use serde_json::Value;

use crate::json::Payload;
use crate::secrets::{Fields, Redactor, placeholder};
use crate::tool::Tool;

/// Read-only tools run unasked, so nobody has looked at a result before it leaves.
#[derive(Debug, Default)]
pub(super) struct Withheld(Redactor);

impl Withheld {
    pub(crate) fn hide(&mut self, result: &Payload, tool: &Tool) -> Payload {
        let fields = Fields::of(tool);
        // An echo may come before the secret itself.
        self.0.text(&result.text, &fields);
        let text = if result.is_cut() { self.0.cut_end(&result.text) } else { (*result.text).into() };
        Payload { text: self.0.text(&text, &fields).into(), ..result.clone() }
    }

    pub(crate) fn hide_in_url(&mut self, url: &str) -> String {
        self.0.text(url, &Fields::default()).into_owned()
    }

    /// The arguments that the model meant.
    pub fn restore(&self, arguments: &Value) -> Value {
        let value_of =
            |wanted: &str| self.0.secrets().find(|(name, _)| *name == wanted).map(|(_, value)| value);
        serde_json::from_str(&placeholder::restore_json(&arguments.to_string(), &value_of))
            .unwrap_or_else(|_| arguments.clone())
    }
}
