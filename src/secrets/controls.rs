//! Which of a form's controls hide their text.

use std::collections::HashMap;

use super::names::Names;
use super::places::{Judge, Verdict};
use super::{Fields, Marks};
use crate::json::{Segment, pointer};
use crate::tool::Tool;

/// For one tool. A form asks about every row at every keystroke.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    pub fields: Fields,
    names: Names,
    /// By pointer: whether any text there is a secret, and whether any digits are.
    takes: HashMap<String, (bool, bool)>,
}

impl Controls {
    pub fn of(tool: &Tool) -> Self {
        Self { fields: Fields::of(tool, "", &Marks::default()), ..Self::default() }
    }

    pub fn set_marks(&mut self, tool: &Tool, origin: &str, marks: &Marks) {
        self.fields.marks = marks.on(origin, &tool.name);
        self.takes.clear();
    }

    /// A field that is there to take a secret hides it from its first letter. A doubtful one goes by its text.
    pub fn hides(&mut self, at: &str, text: &str) -> bool {
        let mut is_secret = |value| {
            let keys = pointer::keys(at);
            let path: Vec<_> =
                keys.map(|key| key.parse().map_or(Segment::Key(key, 0), Segment::Index)).collect();
            matches!(
                Judge::new("", &self.fields).judge(&path, value, false, &mut self.names),
                Verdict::Secret(_)
            )
        };
        let (takes_text, takes_digits) = self.takes.get(at).copied().unwrap_or_else(|| {
            let takes = (is_secret("word"), is_secret("0000") && is_secret("000000"));
            *self.takes.entry(at.to_owned()).or_insert(takes)
        });
        takes_text
            || takes_digits && text.bytes().all(|byte| byte.is_ascii_digit())
            || !text.is_empty() && is_secret(text)
    }
}
