//! Where a schema's `$ref`s lead. Nothing is fetched.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

pub(super) const REFERRING: &str = "$ref $dynamicRef $recursiveRef";

pub(crate) struct References<'a> {
    root: &'a Value,
    anchors: OnceCell<HashMap<String, &'a Value>>,
}

impl<'a> References<'a> {
    pub fn of(root: &'a Value) -> Self {
        Self { root, anchors: OnceCell::new() }
    }

    /// `reference` without the root's own `$id`.
    pub(crate) fn local<'r>(&self, reference: &'r str) -> &'r str {
        match reference.strip_prefix(self.root["$id"].as_str().unwrap_or_default().trim_end_matches('#')) {
            Some("") => "#",
            Some(rest) if rest.starts_with('#') => rest,
            _ => reference,
        }
    }

    /// Where a schema's own reference leads, if it has one.
    pub(super) fn follow<'r>(
        &self,
        schema: &'r Map<String, Value>,
    ) -> Option<(&'a Value, Option<Cow<'r, str>>)> {
        self.resolve(REFERRING.split(' ').find_map(|keyword| schema.get(keyword))?.as_str()?)
    }

    /// The schema that it names, with that schema's JSON Pointer unless it is named by an anchor.
    pub(crate) fn resolve<'r>(&self, reference: &'r str) -> Option<(&'a Value, Option<Cow<'r, str>>)> {
        let local = self.local(reference);
        let pointer =
            local.strip_prefix('#').and_then(|fragment| percent_decode_str(fragment).decode_utf8().ok());
        match pointer.as_ref().and_then(|pointer| self.root.pointer(pointer)) {
            Some(target) => Some((target, pointer)),
            None => Some((self.anchors.get_or_init(|| anchors(self.root)).get(local)?, None)),
        }
    }
}

/// The schemas that have a name of their own, by the `$ref` that would reach them.
fn anchors(root: &Value) -> HashMap<String, &Value> {
    let mut found = HashMap::new();
    for value in crate::json::descendants(root) {
        for (keyword, prefix) in [("$anchor", "#"), ("$dynamicAnchor", "#"), ("$id", "")] {
            if let Some(name) = value.get(keyword).and_then(Value::as_str) {
                found.entry([prefix, name].concat()).or_insert(value);
            }
        }
    }
    found
}
