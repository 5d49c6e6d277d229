//! Finds the shape of each place in a value. It works on demand and remembers, so a recursive schema costs
//! only as much as the value that is on screen.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::shape::{Kind, Shape, Slot};
use super::variants;
use crate::schema::merge::{Merge, bound, keyword};
use crate::schema::{Graph, NodeId, Unchecked, Validator, pattern};

/// Merging steps that any one slot may take, and the reserve that all of them share beyond that.
const OWN_STEPS: usize = 100;
const SPARE_STEPS: usize = 100_000;
/// Each `if` and each pattern of keys has to be compiled.
const MAX_COMPILED: usize = 64;

pub(super) type Checker = Result<Rc<Validator>, Unchecked>;

#[derive(Debug)]
pub(super) struct Catalog {
    pub graph: Rc<Graph>,
    pub root: Rc<Slot>,
    /// For a value about which the schema says nothing.
    untyped: Rc<Slot>,
    spare_steps: Cell<usize>,
    slots: RefCell<HashMap<Vec<NodeId>, Rc<Slot>>>,
    refined: RefCell<HashMap<Vec<NodeId>, Rc<Shape>>>,
    validators: RefCell<HashMap<NodeId, Checker>>,
    key_patterns: RefCell<HashMap<String, Option<Regex>>>,
}

impl Catalog {
    pub fn new(schema: &Value) -> Self {
        let graph = Rc::new(Graph::new(schema));
        let shape = |kind, nodes| Rc::new(Shape::new(&graph, kind, nodes, Vec::new()));
        let mut root = variants::slot(&graph, &[NodeId::ROOT], &mut { SPARE_STEPS });
        // A tool's input is an object unless its schema says otherwise.
        if let [only] = &mut root.variants[..]
            && only.kind == Kind::Any
        {
            *only = shape(Kind::Object, only.nodes.clone());
        }
        let untyped = Slot {
            variants: vec![shape(Kind::Text, Vec::new()), shape(Kind::Any, Vec::new())],
            labels: Rc::new(vec!["string".into(), "JSON".into()]),
            nullable: false,
        };
        Self {
            graph,
            root: Rc::new(root),
            untyped: Rc::new(untyped),
            spare_steps: Cell::new(SPARE_STEPS),
            slots: RefCell::default(),
            refined: RefCell::default(),
            validators: RefCell::default(),
            key_patterns: RefCell::default(),
        }
    }

    pub(crate) fn validator(&self, id: NodeId) -> Checker {
        let mut validators = self.validators.borrow_mut();
        if id != NodeId::ROOT && validators.len() >= MAX_COMPILED && !validators.contains_key(&id) {
            return Err(Unchecked::TooManySteps);
        }
        validators.entry(id).or_insert_with(|| Validator::at(self.graph.clone(), id).map(Rc::new)).clone()
    }

    fn slot(&self, ids: &[NodeId]) -> Rc<Slot> {
        if let Some(slot) = self.slots.borrow().get(ids) {
            return slot.clone();
        }
        let mut budget = self.spare_steps.get() + OWN_STEPS;
        let slot = Rc::new(variants::slot(&self.graph, ids, &mut budget));
        self.spare_steps.set(budget.min(self.spare_steps.get()));
        self.slots.borrow_mut().insert(ids.to_vec(), slot.clone());
        slot
    }

    /// In a list or a map, text is the usual content of a value without a type, and needs no quotes.
    fn entry_slot(&self, ids: &[NodeId]) -> Rc<Slot> {
        let slot = self.slot(ids);
        if matches!(&slot.variants[..], [only] if only.kind == Kind::Any) {
            self.untyped.clone()
        } else {
            slot
        }
    }

    fn singles(&self, shape: &Shape, keyword: &str) -> Vec<NodeId> {
        shape.nodes.iter().filter_map(|&id| self.graph[id].single(keyword)).collect()
    }

    pub(crate) fn key_patterns<'a>(
        &'a self,
        shape: &'a Shape,
    ) -> impl Iterator<Item = (&'a String, &'a NodeId)> {
        shape.nodes.iter().filter_map(|&id| self.graph[id].map("patternProperties")).flatten()
    }

    pub fn member(&self, shape: &Shape, key: &str) -> Rc<Slot> {
        if let Some(ids) = shape.properties.get(key).filter(|ids| !ids.is_empty()) {
            return self.slot(ids);
        }
        let matching = self.key_patterns(shape).filter(|(pattern, _)| self.key_matches(pattern, key));
        let mut ids: Vec<NodeId> = matching.map(|(_, id)| *id).collect();
        if ids.is_empty() {
            ids = self.singles(shape, "additionalProperties");
        }
        self.entry_slot(&ids)
    }

    fn key_matches(&self, written: &str, key: &str) -> bool {
        let mut patterns = self.key_patterns.borrow_mut();
        if !patterns.contains_key(written) && patterns.len() < MAX_COMPILED {
            let compiled = RegexBuilder::new(&pattern::portable(written)).size_limit(1 << 20).build();
            patterns.insert(written.into(), compiled.ok());
        }
        patterns.get(written).and_then(Option::as_ref).is_some_and(|pattern| pattern.is_match(key))
    }

    /// What the keys of a map must be like, if the schema says.
    pub(crate) fn key_slot(&self, shape: &Shape) -> Option<Rc<Slot>> {
        Some(self.singles(shape, "propertyNames")).filter(|ids| !ids.is_empty()).map(|ids| self.slot(&ids))
    }

    /// Whether the form should offer to add keys of the user's own.
    pub(crate) fn is_map(&self, shape: &Shape) -> bool {
        let additional = self.singles(shape, "additionalProperties");
        let declares_keys = shape.nodes.iter().any(|&id| self.graph[id].map("properties").is_some());
        // A nested `properties: {}` is how generators write an object of any keys; at the root it means none.
        let is_bare = shape.properties.is_empty() && !(declares_keys && shape.nodes.contains(&NodeId::ROOT));
        self.key_patterns(shape).next().is_some()
            || if additional.is_empty() {
                is_bare
            } else {
                additional.iter().all(|&id| !self.graph[id].never)
            }
    }

    pub fn item(&self, shape: &Shape, index: usize) -> Rc<Slot> {
        let own = |&id: &NodeId| {
            self.graph[id].list("prefixItems").get(index).copied().or(self.graph[id].single("items"))
        };
        self.entry_slot(&shape.nodes.iter().filter_map(own).collect::<Vec<_>>())
    }

    /// The slot of a key or an index.
    pub fn child(&self, shape: &Shape, key: &str) -> Rc<Slot> {
        match key.parse() {
            Ok(index) if shape.kind == Kind::Array => self.item(shape, index),
            _ => self.member(shape, key),
        }
    }

    /// How many leading items have a schema each.
    pub(crate) fn tuple_length(&self, shape: &Shape) -> usize {
        shape.nodes.iter().map(|&id| self.graph[id].list("prefixItems").len()).max().unwrap_or(0)
    }

    pub(crate) fn max_items(&self, shape: &Shape) -> usize {
        let is_closed = self.singles(shape, "items").iter().any(|&id| self.graph[id].never);
        let most = self.bound(shape, "maxItems").map_or(usize::MAX, |most| most as usize);
        if is_closed { most.min(self.tuple_length(shape)) } else { most }
    }

    /// The schema that one item of an array must fit.
    pub(crate) fn contained(&self, shape: &Shape) -> Option<Rc<Slot>> {
        let contains = self.singles(shape, "contains");
        (!contains.is_empty()).then(|| self.slot(&[contains, self.singles(shape, "items")].concat()))
    }

    pub(crate) fn keyword(&self, shape: &Shape, name: &str) -> Option<&Value> {
        keyword(&self.graph, &shape.nodes, name)
    }

    pub fn bound(&self, shape: &Shape, name: &str) -> Option<f64> {
        bound(&self.graph, &shape.nodes, name)
    }

    /// The variant that suits `value` best; the first among equals.
    pub(crate) fn best_fit(&self, slot: &Slot, value: &Value) -> Option<usize> {
        let fits = slot.variants.iter().enumerate().filter_map(|(index, shape)| {
            let shows_first_item =
                |first| self.item(shape, 0).variants.iter().any(|item| item.kind.shows(first));
            let bonus = shape.kind == Kind::Array && value.get(0).is_some_and(shows_first_item);
            Some((shape.fit(value)?, bonus, std::cmp::Reverse(index)))
        });
        fits.max().map(|(.., index)| index.0)
    }

    /// An object's shape with the `then`, `else` and dependent schemas that `value` brings into force.
    pub(crate) fn refine(&self, shape: &Rc<Shape>, value: &Value) -> Rc<Shape> {
        let Some(members) = value.as_object().filter(|_| shape.kind == Kind::Object) else {
            return shape.clone();
        };
        let mut merge = Merge::default();
        merge.nodes.extend(&shape.nodes);
        let mut next = 0;
        while let Some(&id) = merge.nodes.get_index(next) {
            next += 1;
            let node = &self.graph[id];
            let holds = node.single("if").and_then(|id| Some(self.validator(id).ok()?.accepts(value)));
            let conditional = holds.and_then(|holds| node.single(if holds { "then" } else { "else" }));
            let dependent = node.map("dependentSchemas").into_iter().flatten();
            let dependent = dependent.filter(|(key, _)| members.contains_key(*key)).map(|(_, id)| *id);
            dependent.chain(conditional).for_each(|id| merge.absorb(&self.graph, id));
        }
        if merge.nodes.len() == shape.nodes.len() {
            return shape.clone();
        }
        let mut refined = self.refined.borrow_mut();
        let entry = refined.entry(merge.nodes.into_iter().collect()).or_insert_with_key(|nodes| {
            Rc::new(Shape::new(&self.graph, Kind::Object, nodes.clone(), shape.branches.clone()))
        });
        entry.clone()
    }

    /// Whether `key` must be in `object`, by `required` or because of another key that is.
    pub(crate) fn requires(&self, shape: &Shape, object: &Value, key: &str) -> bool {
        let mut dependencies = shape.nodes.iter().flat_map(|&id| &self.graph[id].dependent_required);
        shape.required.contains(key)
            || dependencies.any(|(cause, keys)| keys.contains(key) && object.get(cause).is_some())
    }
}
