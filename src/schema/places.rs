//! Which subschemas may describe the value at a path, for a schema of any depth and with any references.

use std::collections::HashMap;

use serde_json::Value;

use super::References;
use super::outline::{BRANCHES, CONDITIONAL, ITEMS, Keywords, MEMBERS, subschemas};
use crate::json::{Segment, descendants};
use crate::text::words::among;

/// A note on each subschema, and the ways from one to the next.
#[derive(Debug)]
pub(crate) struct Places<T> {
    nodes: Vec<Node<T>>,
    /// By name, the properties to which no path leads. They may be meant for any value of that name.
    strays: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
struct Node<T> {
    note: T,
    /// Its branches, and what it refers to.
    same: Vec<usize>,
    /// Its properties, and a tuple's items.
    named: HashMap<String, usize>,
    items: Vec<usize>,
    other_members: Vec<usize>,
}

impl<T> Places<T> {
    pub fn new(root: &Value, note: impl Fn(&Keywords) -> T) -> Self {
        let references = References::of(root);
        let mut places = Self { nodes: Vec::new(), strays: HashMap::new() };
        let (mut found, mut ids) = (Vec::new(), HashMap::new());
        let mut id = |schema, found: &mut Vec<_>| {
            *ids.entry(std::ptr::from_ref::<Keywords>(schema)).or_insert_with(|| {
                found.push(schema);
                found.len() - 1
            })
        };
        let unreached = descendants(root).filter(|value| value["properties"].is_object());
        for (turn, start) in [root].into_iter().chain(unreached).filter_map(Value::as_object).enumerate() {
            id(start, &mut found);
            while let Some(&keywords) = found.get(places.nodes.len()) {
                let (same, named, items, other_members) = Default::default();
                let mut node = Node { note: note(keywords), same, named, items, other_members };
                let target = references.follow(keywords).map(|(target, _)| ("allOf", None, target));
                let is_read =
                    |keyword: &str| !among(keyword, "$defs definitions not contentSchema propertyNames");
                for (keyword, key, schema) in subschemas(keywords, is_read).chain(target) {
                    let Some(inner) = schema.as_object().map(|schema| id(schema, &mut found)) else {
                        continue;
                    };
                    match key {
                        _ if among(keyword, BRANCHES) || among(keyword, CONDITIONAL) => node.same.push(inner),
                        _ if among(keyword, MEMBERS) => node.other_members.push(inner),
                        Some(key) => _ = node.named.insert(key.into_owned(), inner),
                        None => node.items.extend(among(keyword, ITEMS).then_some(inner)),
                    }
                }
                for (name, inner) in node.named.iter().filter(|_| turn > 0) {
                    places.strays.entry(name.clone()).or_default().push(*inner);
                }
                places.nodes.push(node);
            }
        }
        places
    }

    /// The notes on each value along `path`, each with the number of segments that lead to it.
    pub fn along(&self, path: &[Segment]) -> Vec<(usize, &T)> {
        let mut notes = Vec::new();
        let mut here = self.with_branches(Vec::from_iter((!self.nodes.is_empty()).then_some(0)));
        for (passed, segment) in path.iter().enumerate() {
            if here.is_empty() && self.strays.is_empty() {
                break;
            }
            let key = segment.text();
            let mut next = self.strays.get(&*key).cloned().unwrap_or_default();
            for node in here.iter().map(|id| &self.nodes[*id]) {
                match (node.named.get(&*key), segment) {
                    (Some(named), _) => next.push(*named),
                    (None, Segment::Index(_)) => next.extend(&node.items),
                    (None, Segment::Key(..)) => next.extend(&node.other_members),
                }
            }
            here = self.with_branches(next);
            notes.extend(here.iter().map(|id| (passed + 1, &self.nodes[*id].note)));
        }
        notes
    }

    fn with_branches(&self, ids: Vec<usize>) -> indexmap::IndexSet<usize> {
        let (mut all, mut next) = (indexmap::IndexSet::from_iter(ids), 0);
        while let Some(&id) = all.get_index(next) {
            all.extend(&self.nodes[id].same);
            next += 1;
        }
        all
    }
}
