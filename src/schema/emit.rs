//! Writes a [`Graph`] out as a well-formed draft 2020-12 schema for the validator.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::graph::{Gap, Graph, NodeId};
use super::{keywords, pattern};
use crate::json::pointer;
use crate::text::words::among;

/// Each takes time to compile.
const MAX_PATTERNS: usize = 200;

#[derive(Default)]
pub(super) struct Emitted {
    pub schema: Value,
    /// The branches of each `anyOf` and `oneOf`, by its place in `schema`.
    pub unions: HashMap<String, Vec<NodeId>>,
    /// Each pattern in `schema`, and how its author wrote it.
    pub patterns: HashMap<String, String>,
    pub gaps: Vec<Gap>,
}

/// The schema at `root`, without the patterns in `refused`.
pub(super) fn emit(graph: &Graph, root: NodeId, refused: &HashSet<String>) -> Emitted {
    let loose = loose_nodes(graph, refused);
    let mut emitter = Emitter { graph, refused, loose, shared: IndexSet::new(), out: Emitted::default() };
    let mut schema = emitter.members(root, "");
    let mut definitions = Map::new();
    while let Some(&id) = emitter.shared.get_index(definitions.len()) {
        definitions.insert(id.0.to_string(), emitter.members(id, &format!("/$defs/{}", id.0)));
    }
    if let Some(members) = schema.as_object_mut().filter(|_| !definitions.is_empty()) {
        members.insert("$defs".into(), definitions.into());
    }
    Emitted { schema, ..emitter.out }
}

/// The schemas that admit too much because something in or below them is left out.
fn loose_nodes(graph: &Graph, refused: &HashSet<String>) -> HashSet<NodeId> {
    let ids = || (0..graph.nodes.len()).map(NodeId);
    let has_refused_pattern = |id| {
        graph[id].get("pattern").and_then(Value::as_str).is_some_and(|pattern| refused.contains(pattern))
    };
    let mut pending: Vec<NodeId> =
        ids().filter(|&id| !graph[id].unread.is_empty() || has_refused_pattern(id)).collect();
    let mut loose = HashSet::new();
    if pending.is_empty() {
        return loose;
    }
    let mut parents = vec![Vec::new(); graph.nodes.len()];
    ids().for_each(|id| graph[id].links().for_each(|child| parents[child.0].push(id)));
    while let Some(id) = pending.pop() {
        if loose.insert(id) {
            pending.extend(&parents[id.0]);
        }
    }
    loose
}

struct Emitter<'a> {
    graph: &'a Graph,
    refused: &'a HashSet<String>,
    loose: HashSet<NodeId>,
    shared: IndexSet<NodeId>,
    out: Emitted,
}

impl Emitter<'_> {
    fn reference(&mut self, id: NodeId) -> String {
        self.shared.insert(id);
        format!("#/$defs/{}", id.0)
    }

    fn child(&mut self, id: NodeId, place: &str) -> Value {
        if self.graph[id].shared { json!({ "$ref": self.reference(id) }) } else { self.members(id, place) }
    }

    fn skip(&mut self, id: NodeId, keyword: &str, reason: &str) {
        let location = pointer::child(&self.graph[id].location, keyword);
        self.out.gaps.push(Gap { location, reason: reason.into() });
    }

    fn pattern(&mut self, id: NodeId, keyword: &str, written: &str) -> Option<String> {
        let portable = pattern::portable(written);
        if self.refused.contains(written) {
            self.skip(id, keyword, "is not a regular expression that can be run here");
        } else if self.out.patterns.len() >= MAX_PATTERNS && !self.out.patterns.contains_key(&portable) {
            self.skip(id, keyword, &format!("is past the first {MAX_PATTERNS} patterns"));
        } else {
            self.out.patterns.insert(portable.clone(), written.into());
            return Some(portable);
        }
        None
    }

    fn members(&mut self, id: NodeId, place: &str) -> Value {
        if self.graph[id].never {
            return Value::Bool(false);
        }
        let mut members = self.assertions(id);
        self.add_singles(id, place, &mut members);
        self.add_lists(id, place, &mut members);
        self.add_maps(id, place, &mut members);
        members.into()
    }

    fn assertions(&mut self, id: NodeId) -> Map<String, Value> {
        let node = &self.graph[id];
        let list = |names: &IndexSet<String>| names.iter().map(String::as_str).collect::<Value>();
        let mut members = Map::new();
        for (keyword, value) in &node.keywords {
            let kept = match (keyword.as_str(), value) {
                ("pattern", Value::String(written)) => self.pattern(id, keyword, written).map(Value::from),
                (keyword, _) if among(keyword, keywords::ANNOTATIONS) => None,
                _ => Some(value.clone()),
            };
            members.extend(kept.map(|value| (keyword.clone(), value)));
        }
        match node.types[..] {
            [] => None,
            [only] => members.insert("type".into(), only.name().into()),
            _ => members.insert("type".into(), node.types.iter().map(|kind| kind.name()).collect()),
        };
        if !node.required.is_empty() {
            members.insert("required".into(), list(&node.required));
        }
        if !node.dependent_required.is_empty() {
            let lists = node.dependent_required.iter().map(|(key, names)| (key.clone(), list(names)));
            members.insert("dependentRequired".into(), lists.collect());
        }
        if let Some(target) = node.reference {
            members.insert("$ref".into(), self.reference(target).into());
        }
        members
    }

    fn add_singles(&mut self, id: NodeId, place: &str, members: &mut Map<String, Value>) {
        for &(keyword, child) in &self.graph[id].singles {
            // Under these, a schema that admits too much would make a good value look bad.
            let would_mislead = match keyword {
                "not" | "if" => self.loose.contains(&child),
                "unevaluatedProperties" | "unevaluatedItems" => self.loose.contains(&id),
                _ => false,
            };
            if would_mislead {
                self.skip(id, keyword, "depends on a part that is not checked");
            } else {
                members.insert(keyword.into(), self.child(child, &pointer::child(place, keyword)));
            }
        }
    }

    fn add_lists(&mut self, id: NodeId, place: &str, members: &mut Map<String, Value>) {
        let node = &self.graph[id];
        for (written, children) in &node.lists {
            let mut keyword = *written;
            // Branches that admit too much may overlap, through no fault of the value.
            if keyword == "oneOf" && children.iter().any(|child| self.loose.contains(child)) {
                if !node.list("anyOf").is_empty() {
                    continue;
                }
                keyword = "anyOf";
            }
            let place = pointer::child(place, keyword);
            let schemas = children
                .iter()
                .enumerate()
                .map(|(index, &child)| self.child(child, &format!("{place}/{index}")));
            members.insert(keyword.into(), schemas.collect());
            if matches!(keyword, "anyOf" | "oneOf") {
                self.out.unions.insert(place, children.clone());
            }
        }
    }

    fn add_maps(&mut self, id: NodeId, place: &str, members: &mut Map<String, Value>) {
        for (keyword, children) in &self.graph[id].maps {
            let place = pointer::child(place, keyword);
            let mut schemas = Map::new();
            for (key, &child) in children {
                let is_pattern = *keyword == "patternProperties";
                let Some(key) = (if is_pattern { self.pattern(id, keyword, key) } else { Some(key.clone()) })
                else {
                    // Without the pattern there is no telling which keys are additional.
                    members.remove("additionalProperties");
                    members.remove("unevaluatedProperties");
                    continue;
                };
                let schema = self.child(child, &pointer::child(&place, &key));
                schemas.insert(key, schema);
            }
            members.insert((*keyword).into(), schemas.into());
        }
    }
}
