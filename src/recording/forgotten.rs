//! The secrets of calls that have left the log, which later calls can still echo.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Call, Returned};
use crate::secrets::{Fields, Redactor};

/// A sign-in is small, and reading hundreds of megabytes would freeze the panel.
const MAX_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Forgotten(Redactor);

impl Forgotten {
    pub(crate) fn learn_from(&mut self, calls: &[Call]) {
        let mut fields = HashMap::new();
        for call in calls {
            let fields = fields.entry(Rc::as_ptr(&call.tool)).or_insert_with(|| Fields::of(&call.tool));
            let result = match &call.returned {
                Some(Returned::Json(json)) => Some(json),
                _ => None,
            };
            for payload in call.input.iter().chain(result).filter(|payload| payload.text.len() <= MAX_BYTES) {
                self.0.json(&payload.text, fields);
            }
        }
    }

    /// Each one's name and value, in an order that does not vary.
    pub fn list(&self) -> Vec<(String, String)> {
        let mut all: Vec<_> = self.0.secrets().map(|(name, value)| (name.into(), value.into())).collect();
        all.sort();
        all
    }
}
