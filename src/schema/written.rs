//! How two schemas differ as they are written, but for the order of keys: for when their meaning is out of reach.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use super::{Change, Impact, outline};
use crate::json::pointer::child;

/// All but the text of a title or a description counts as breaking.
pub(super) fn diff(roots: [&Value; 2]) -> Vec<Change> {
    let nodes = roots.iter().flat_map(|root| outline::nodes(root, ""));
    let schemas: HashSet<_> = nodes.map(|node| node.pointer).collect();
    let (mut changes, mut waiting) = (Vec::new(), vec![(String::new(), roots.map(Some))]);
    while let Some((path, values)) = waiting.pop() {
        match values {
            [old, new] if old == new => {}
            [Some(Value::Object(old)), Some(Value::Object(new))] => {
                let keys: IndexSet<_> = old.keys().chain(new.keys()).collect();
                waiting.extend(
                    keys.into_iter().rev().map(|key| (child(&path, key), [old.get(key), new.get(key)])),
                );
            }
            [Some(Value::Array(old)), Some(Value::Array(new))] if old.len() == new.len() => {
                waiting.extend(
                    (0..old.len()).rev().map(|at| (format!("{path}/{at}"), [old.get(at), new.get(at)])),
                );
            }
            _ => {
                let owner = path.strip_suffix("/description").or(path.strip_suffix("/title"));
                let impact = if owner.is_some_and(|it| schemas.contains(it)) {
                    Impact::Wording
                } else {
                    Impact::Breaking
                };
                changes.push(Change { impact, path, values: values.map(|value| value.cloned()) });
            }
        }
    }
    changes
}
