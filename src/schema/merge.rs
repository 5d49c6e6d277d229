//! Follows `$ref`, `allOf` and unions in a [`Graph`], and says what schemas that apply together demand.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Graph, Node, NodeId, Type};

const MAX_ALTERNATIVES: usize = 200;

/// Schemas that apply together, and the unions among them that are still to be split.
#[derive(Clone, Default)]
pub(crate) struct Merge<'a> {
    pub nodes: IndexSet<NodeId>,
    pub branches: Vec<NodeId>,
    unions: VecDeque<&'a [NodeId]>,
    /// A union of constants, which is one dropdown however long it is.
    labelled: &'a [NodeId],
    /// Whether a union whose branches only add rules is split too.
    with_rules: bool,
}

impl<'a> Merge<'a> {
    /// Adds a schema, with all that its `$ref` and `allOf` bring.
    pub(crate) fn absorb(&mut self, graph: &'a Graph, id: NodeId) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if !self.nodes.insert(id) {
                continue;
            }
            let node = &graph[id];
            pending.extend(node.list("allOf").iter().rev().chain(&node.reference));
            for union in
                [node.list("oneOf"), node.list("anyOf")].into_iter().filter(|union| !union.is_empty())
            {
                if self.labelled.is_empty() && union.iter().all(|&id| constants(&graph[id]).is_some()) {
                    self.labelled = union;
                } else if self.with_rules || union.iter().any(|&id| shapes_the_value(&graph[id])) {
                    self.unions.push_back(union);
                }
            }
        }
    }

    /// The constants on which all its schemas agree, each with its title; `None` if none lists any.
    pub(crate) fn constants(&self, graph: &'a Graph) -> Option<IndexMap<&'a Value, Option<&'a Value>>> {
        let of = |&id: &NodeId, is_titled: bool| {
            let values = constants(&graph[id])?;
            let title = graph[id].get("title").filter(|_| is_titled && values.len() == 1);
            Some(values.iter().map(move |value| (value, title)))
        };
        let titled = self.labelled.iter().filter_map(|id| of(id, true)).flatten();
        let plain = self.nodes.iter().filter_map(|id| Some(of(id, false)?.collect::<IndexMap<_, _>>()));
        (!self.labelled.is_empty()).then(|| titled.collect()).into_iter().chain(plain).reduce(
            |mut ours, theirs| {
                ours.retain(|value, _| theirs.contains_key(value));
                ours
            },
        )
    }
}

/// False for a branch such as `{required: ["a"]}`, which only adds a rule and needs no picker.
fn shapes_the_value(node: &Node) -> bool {
    !node.types.is_empty()
        || node.reference.is_some()
        || constants(node).is_some()
        || node.map("properties").is_some()
        || node.single("items").is_some()
        || node.get("format").is_some()
        || ["allOf", "anyOf", "oneOf", "prefixItems"].iter().any(|keyword| !node.list(keyword).is_empty())
}

/// The alternatives where all of `ids` apply, or `None` if finding them uses up `budget`.
pub(crate) fn split<'a>(
    graph: &'a Graph,
    ids: &[NodeId],
    with_rules: bool,
    budget: &mut usize,
) -> Option<Vec<Merge<'a>>> {
    let mut whole = Merge { with_rules, ..Merge::default() };
    ids.iter().for_each(|&id| whole.absorb(graph, id));
    let (mut pending, mut done) = (vec![whole], Vec::new());
    while let Some(mut merge) = pending.pop() {
        let union = merge.unions.pop_front();
        let cost = merge.nodes.len().saturating_mul(union.map_or(1, <[_]>::len));
        *budget = budget.saturating_sub(cost);
        if *budget == 0 || done.len() >= MAX_ALTERNATIVES {
            return None;
        }
        let Some(union) = union else {
            done.push(merge);
            continue;
        };
        for &branch in union.iter().rev() {
            let mut taken = merge.clone();
            taken.branches.push(branch);
            taken.absorb(graph, branch);
            pending.push(taken);
        }
    }
    Some(done)
}

/// The types on which all of `nodes` agree; `None` if none names any.
pub(crate) fn types(graph: &Graph, nodes: &[NodeId]) -> Option<Vec<Type>> {
    let lists = nodes.iter().map(|&id| graph[id].types.clone()).filter(|types| !types.is_empty());
    lists.reduce(|ours, theirs| {
        let shared = ours.into_iter().filter_map(|kind| match kind {
            _ if theirs.contains(&kind) => Some(kind),
            Type::Number if theirs.contains(&Type::Integer) => Some(Type::Integer),
            Type::Integer if theirs.contains(&Type::Number) => Some(Type::Integer),
            _ => None,
        });
        shared.collect()
    })
}

pub(crate) fn implied_type(graph: &Graph, nodes: &[NodeId]) -> Option<Type> {
    nodes.iter().map(|&id| &graph[id]).find_map(|node| {
        let has = |keywords: &[&str]| {
            keywords
                .iter()
                .any(|key| node.get(key).is_some() || node.single(key).is_some() || node.map(key).is_some())
        };
        if has(&["properties", "additionalProperties", "patternProperties"]) || !node.required.is_empty() {
            Some(Type::Object)
        } else if has(&["items", "minItems", "maxItems"]) || !node.list("prefixItems").is_empty() {
            Some(Type::Array)
        } else if has(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]) {
            Some(Type::Number)
        } else {
            has(&["pattern", "format", "minLength", "maxLength"]).then_some(Type::String)
        }
    })
}

/// The first value that any of `nodes` gives a keyword.
pub(crate) fn keyword<'a>(graph: &'a Graph, nodes: &[NodeId], keyword: &str) -> Option<&'a Value> {
    nodes.iter().find_map(|&id| graph[id].get(keyword))
}

/// The tightest of the bounds that `nodes` set with a keyword.
pub(crate) fn bound(graph: &Graph, nodes: &[NodeId], keyword: &str) -> Option<f64> {
    let is_upper = keyword.starts_with("max") || keyword == "exclusiveMaximum";
    let values = nodes.iter().filter_map(|&id| graph[id].get(keyword)?.as_f64());
    values.reduce(if is_upper { f64::min } else { f64::max })
}

/// The values of `const` or `enum`.
pub(crate) fn constants(node: &Node) -> Option<&[Value]> {
    node.get("const").map(std::slice::from_ref).or_else(|| Some(node.get("enum")?.as_array()?))
}
