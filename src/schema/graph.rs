//! A schema of any draft from 4 to 2020-12, read once into one dialect. What is malformed is left out and
//! listed, so that nothing built on the graph has to doubt it.

use std::collections::{HashMap, VecDeque};
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::References;
use super::keywords::{self, Holds, Type};
use crate::json::pointer;
use crate::text::shorten;
use crate::text::words::among;

const MAX_NODES: usize = 20_000;
/// Schemas inside schemas. The validator recurses this deep on WebAssembly's small stack.
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(super) usize);

impl NodeId {
    pub(crate) const ROOT: Self = Self(0);
}

/// One schema, in the vocabulary of draft 2020-12.
#[derive(Debug, Default)]
pub struct Node {
    /// The schema `false`.
    pub never: bool,
    /// Empty when any type will do.
    pub types: Vec<Type>,
    pub required: IndexSet<String>,
    pub dependent_required: IndexMap<String, IndexSet<String>>,
    pub reference: Option<NodeId>,
    /// Its key under `$defs` or `definitions`.
    pub name: Option<String>,
    /// The other assertions and the annotations.
    pub(super) keywords: Map<String, Value>,
    pub(super) singles: Vec<(&'static str, NodeId)>,
    pub(super) lists: Vec<(&'static str, Vec<NodeId>)>,
    pub(super) maps: Vec<(&'static str, IndexMap<String, NodeId>)>,
    /// Whether a `$ref` points here.
    pub(super) shared: bool,
    /// What was left out of it, by keyword, so that it admits more than its author meant. `""` is all of it.
    pub(super) unread: Map<String, Value>,
    /// What it says that limits no value, and that is no annotation: an agent reads that too.
    pub(super) remarks: Map<String, Value>,
    pub(super) location: String,
}

impl Node {
    pub fn get(&self, keyword: &str) -> Option<&Value> {
        self.keywords.get(keyword)
    }

    pub(crate) fn single(&self, keyword: &str) -> Option<NodeId> {
        self.singles.iter().find(|(name, _)| *name == keyword).map(|(_, id)| *id)
    }

    pub fn list(&self, keyword: &str) -> &[NodeId] {
        self.lists.iter().find(|(name, _)| *name == keyword).map_or(&[], |(_, ids)| ids)
    }

    pub fn map(&self, keyword: &str) -> Option<&IndexMap<String, NodeId>> {
        self.maps.iter().find(|(name, _)| *name == keyword).map(|(_, ids)| ids)
    }

    /// The schemas under a keyword of any shape, each with its key or position.
    pub(super) fn children(&self, keyword: &str) -> impl Iterator<Item = (String, NodeId)> {
        let listed = self.single(keyword).into_iter().chain(self.list(keyword).iter().copied());
        let named = self.map(keyword).into_iter().flatten().map(|(key, id)| (key.clone(), *id));
        listed.enumerate().map(|(at, id)| (at.to_string(), id)).chain(named)
    }

    /// Every schema that this one holds or refers to.
    pub(super) fn links(&self) -> impl Iterator<Item = NodeId> {
        let singles = self.singles.iter().map(|(_, id)| id);
        let lists = self.lists.iter().flat_map(|(_, ids)| ids);
        let maps = self.maps.iter().flat_map(|(_, ids)| ids.values());
        singles.chain(lists).chain(maps).chain(&self.reference).copied()
    }
}

/// A part of a schema that is not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// A pointer into the schema.
    pub location: String,
    pub reason: String,
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{} {}", shorten(&self.location, 120), self.reason)
    }
}

#[derive(Debug)]
pub struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) gaps: Vec<Gap>,
}

impl Graph {
    pub fn new(schema: &Value) -> Self {
        let dialect = schema.get("$schema").and_then(Value::as_str).unwrap_or_default();
        let mut reader = Reader {
            references: References::of(schema),
            ref_stands_alone: dialect.contains("/draft-0"),
            graph: Self { nodes: Vec::new(), gaps: Vec::new() },
            schema,
            id: NodeId::ROOT,
            depth: 0,
            ids: HashMap::new(),
            queue: VecDeque::new(),
        };
        reader.enqueue(schema, String::new(), 0);
        while let Some(next) = reader.queue.pop_front() {
            (reader.id, reader.schema, reader.depth) = next;
            reader.read();
        }
        reader.graph
    }

    /// Whether the value can decide which schemas apply to an object.
    pub(crate) fn has_conditions(&self) -> bool {
        self.nodes.iter().any(|node| node.single("if").is_some() || node.map("dependentSchemas").is_some())
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

/// Reads breadth first from a queue, so no schema can exhaust the stack.
struct Reader<'a> {
    references: References<'a>,
    /// Up to draft 7, the assertions beside a `$ref` do not count.
    ref_stands_alone: bool,
    graph: Graph,
    /// The schema that is being read, its node and its depth.
    schema: &'a Value,
    id: NodeId,
    depth: usize,
    ids: HashMap<*const Value, NodeId>,
    queue: VecDeque<(NodeId, &'a Value, usize)>,
}

impl<'a> Reader<'a> {
    fn enqueue(&mut self, schema: &'a Value, location: String, depth: usize) -> NodeId {
        *self.ids.entry(schema).or_insert_with(|| {
            let id = NodeId(self.graph.nodes.len());
            self.graph.nodes.push(Node { location, ..Node::default() });
            self.queue.push_back((id, schema, depth));
            id
        })
    }

    fn node(&mut self) -> &mut Node {
        &mut self.graph.nodes[self.id.0]
    }

    fn skip(&mut self, keyword: Option<&str>, reason: String) {
        let node = &mut self.graph.nodes[self.id.0];
        let unread = keyword.map_or(self.schema, |keyword| &self.schema[keyword]);
        node.unread.insert(keyword.unwrap_or_default().into(), unread.clone());
        let location =
            keyword.map_or_else(|| node.location.clone(), |key| pointer::child(&node.location, key));
        self.graph.gaps.push(Gap { location, reason });
    }

    fn expected(&mut self, keyword: &str, wanted: &str) {
        self.skip(Some(keyword), format!("should be {wanted}"));
    }

    fn read(&mut self) {
        let members = match self.schema {
            Value::Bool(allowed) => return self.node().never = !allowed,
            Value::Object(_) if self.depth >= MAX_DEPTH => {
                return self.skip(None, format!("is nested more than {MAX_DEPTH} schemas deep"));
            }
            Value::Object(_) if self.id.0 >= MAX_NODES => {
                return self.skip(None, format!("is past the first {MAX_NODES} schemas"));
            }
            Value::Object(members) => members,
            _ => return self.skip(None, "is not a schema".into()),
        };
        let only_ref = self.ref_stands_alone && members.contains_key("$ref");
        for (keyword, value) in members {
            if among(keyword, keywords::ANNOTATIONS) {
                self.node().keywords.insert(keyword.clone(), value.clone());
            } else if !only_ref || keyword == "$ref" {
                self.read_keyword(keyword, value);
            } else if !keyword.starts_with('$') && keyword != "definitions" {
                self.node().remarks.insert(keyword.clone(), value.clone());
            }
        }
        // OpenAPI 3.0's way to allow null, which generated tools inherit.
        let (is_nullable, types) = (self.schema["nullable"] == true, &mut self.node().types);
        if is_nullable && !types.is_empty() && !types.contains(&Type::Null) {
            types.push(Type::Null);
        }
    }

    fn read_keyword(&mut self, keyword: &str, value: &'a Value) {
        let is_tuple = self.schema.get("items").is_some_and(Value::is_array);
        match (keyword, value) {
            _ if among(keyword, super::references::REFERRING) => self.read_reference(keyword, value),
            ("type", _) => self.read_types(value),
            // How Zod writes `undefined` and `never`.
            ("not", Value::Object(members)) if members.is_empty() => self.node().never = true,
            ("required", _) => match names(value) {
                Some(names) => self.node().required = names,
                None => self.expected(keyword, "a list of names"),
            },
            ("dependencies" | "dependentRequired", _) => self.read_dependencies(keyword, value),
            ("items", Value::Array(items)) if items.is_empty() => {}
            ("items", Value::Array(_)) => self.read_list(keyword, "prefixItems", value),
            ("additionalItems", _) if is_tuple => self.read_single(keyword, "items", value),
            // Draft 4 makes a bound exclusive with a flag.
            ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(exclusive)) => {
                let bound =
                    self.schema.get(if keyword == "exclusiveMinimum" { "minimum" } else { "maximum" });
                if let Some(bound) = bound.filter(|bound| *exclusive && bound.is_number()) {
                    self.node().keywords.insert(keyword.into(), bound.clone());
                }
            }
            _ if keyword.starts_with('$') || among(keyword, "definitions nullable") => {}
            _ => match (keywords::ALL.get_key_value(keyword), value.as_object()) {
                (None | Some((&("readOnly" | "additionalItems" | "contentSchema"), _)), _) => {
                    self.node().remarks.insert(keyword.into(), value.clone());
                }
                (Some((name, Holds::Schema)), _) => self.read_single(keyword, name, value),
                (Some((name, Holds::Schemas)), _) => self.read_list(keyword, name, value),
                (Some((name, Holds::SchemasByName)), Some(map)) => self.read_map(keyword, name, map.iter()),
                (Some((_, holds)), _) => match holds.check(value) {
                    (true, _) => drop(self.node().keywords.insert(keyword.into(), value.clone())),
                    (false, wanted) => self.expected(keyword, &wanted.replace('`', "")),
                },
            },
        }
    }

    fn read_types(&mut self, value: &Value) {
        let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let types: Option<Vec<Type>> = listed.iter().map(|name| Type::named(name.as_str()?)).collect();
        let Some(types) = types.filter(|types| !types.is_empty()) else {
            return self.expected("type", "a JSON type in lower case, such as \"string\"");
        };
        self.node().types = Vec::from_iter(IndexSet::<Type>::from_iter(types));
    }

    fn read_single(&mut self, written: &str, keyword: &'static str, value: &'a Value) {
        let child =
            self.enqueue(value, pointer::child(&self.graph[self.id].location, written), self.depth + 1);
        self.node().singles.push((keyword, child));
    }

    fn read_list(&mut self, written: &str, keyword: &'static str, value: &'a Value) {
        let Some(schemas) = value.as_array().filter(|schemas| !schemas.is_empty()) else {
            return self.expected(written, "a list of one or more schemas");
        };
        let location = pointer::child(&self.graph[self.id].location, written);
        let children = (schemas.iter().enumerate())
            .map(|(index, schema)| self.enqueue(schema, format!("{location}/{index}"), self.depth + 1))
            .collect();
        self.node().lists.push((keyword, children));
    }

    fn read_map(
        &mut self,
        written: &str,
        keyword: &'static str,
        members: impl Iterator<Item = (&'a String, &'a Value)>,
    ) {
        let location = pointer::child(&self.graph[self.id].location, written);
        let children = members
            .map(|(key, schema)| {
                (key.clone(), self.enqueue(schema, pointer::child(&location, key), self.depth + 1))
            })
            .collect();
        let maps = &mut self.node().maps;
        match maps.iter_mut().find(|(name, _)| *name == keyword) {
            Some((_, earlier)) => earlier.extend(children),
            None => maps.push((keyword, children)),
        }
    }

    /// Draft 7's `dependencies` mixes lists of names with schemas.
    fn read_dependencies(&mut self, keyword: &str, value: &'a Value) {
        let Some(members) = value.as_object() else { return self.expected(keyword, "an object") };
        let lists = members.iter().filter_map(|(key, value)| Some((key.clone(), names(value)?)));
        self.node().dependent_required.extend(lists);
        let schemas = members.iter().filter(|(_, value)| names(value).is_none());
        self.read_map(keyword, "dependentSchemas", schemas);
    }

    fn read_reference(&mut self, keyword: &str, value: &Value) {
        let Some(reference) = value.as_str() else { return self.expected(keyword, "a string") };
        let Some((target, location)) = self.references.resolve(reference) else {
            let is_local = self.references.local(reference).starts_with('#');
            let reason = if is_local { "which does not exist" } else { "which is never fetched" };
            return self.skip(Some(keyword), format!("points to {}, {reason}", shorten(reference, 120)));
        };
        let location = location.unwrap_or(reference.trim_start_matches('#').into());
        let target = self.enqueue(target, location.to_string(), 0);
        let node = &mut self.graph.nodes[target.0];
        node.shared = true;
        if let Some(("/$defs" | "/definitions", name)) = pointer::split(&location) {
            node.name = Some(name.into());
        }
        self.node().reference = Some(target);
    }
}

fn names(value: &Value) -> Option<IndexSet<String>> {
    value.as_array()?.iter().map(|name| name.as_str().map(String::from)).collect()
}
