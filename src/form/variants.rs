//! Splits schemas into the alternatives that a user can pick from.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::Value;

use super::shape::{Choice, Kind, Shape, Slot, constants, keyword, plain};
use crate::schema::{Graph, Node, NodeId, Type};
use crate::text::shorten;

const MAX_VARIANTS: usize = 200;

/// Schemas that apply together, and the unions among them that are still to be split.
#[derive(Clone, Default)]
pub(super) struct Merge<'a> {
    pub nodes: IndexSet<NodeId>,
    branches: Vec<NodeId>,
    unions: VecDeque<&'a [NodeId]>,
    /// A union of constants, which is one dropdown however long it is.
    labelled: &'a [NodeId],
}

impl<'a> Merge<'a> {
    /// Adds a schema, with all that its `$ref` and `allOf` bring.
    pub fn absorb(&mut self, graph: &'a Graph, id: NodeId) {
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
                } else if union.iter().any(|&id| shapes_the_value(&graph[id])) {
                    self.unions.push_back(union);
                }
            }
        }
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

/// The slot where all of `ids` apply. Splitting spends `budget`; a slot that exhausts it takes any JSON.
pub(super) fn slot(graph: &Graph, ids: &[NodeId], budget: &mut usize) -> Slot {
    let mut variants: Vec<Shape> = Vec::new();
    let mut nullable = false;
    for merge in split(graph, ids, budget).unwrap_or_default() {
        let nodes: Vec<NodeId> = merge.nodes.into_iter().collect();
        if nodes.iter().any(|&id| graph[id].never) {
            continue;
        }
        let (kinds, allows_null) = kinds(graph, &nodes, merge.labelled);
        nullable |= allows_null;
        for kind in kinds {
            if !joins_a_dropdown(&mut variants, &kind) {
                variants.push(Shape::new(graph, kind, nodes.clone(), merge.branches.clone()));
            }
        }
    }
    if variants.is_empty() {
        let only_null = || Kind::Choice(Rc::new(vec![Choice::new(&Value::Null, None)]));
        let kind = if std::mem::take(&mut nullable) { only_null() } else { Kind::Any };
        variants.push(Shape::new(graph, kind, ids.to_vec(), Vec::new()));
    }
    let labels = Rc::new(if variants.len() > 1 { labels(graph, &variants) } else { Vec::new() });
    Slot { variants: variants.into_iter().map(Rc::new).collect(), labels, nullable }
}

fn split<'a>(graph: &'a Graph, ids: &[NodeId], budget: &mut usize) -> Option<Vec<Merge<'a>>> {
    let mut whole = Merge::default();
    ids.iter().for_each(|&id| whole.absorb(graph, id));
    let (mut pending, mut done) = (vec![whole], Vec::new());
    while let Some(mut merge) = pending.pop() {
        let union = merge.unions.pop_front();
        let cost = merge.nodes.len().saturating_mul(union.map_or(1, <[_]>::len));
        *budget = budget.saturating_sub(cost);
        if *budget == 0 || done.len() >= MAX_VARIANTS {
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

/// Constants from several branches share one dropdown.
fn joins_a_dropdown(variants: &mut [Shape], kind: &Kind) -> bool {
    let Kind::Choice(more) = kind else { return false };
    variants.iter_mut().any(|variant| {
        let Kind::Choice(choices) = &mut variant.kind else { return false };
        Rc::make_mut(choices).extend(more.iter().cloned());
        variant.branches.clear();
        true
    })
}

/// The kinds of value that `nodes` allow, and whether null is one.
fn kinds(graph: &Graph, nodes: &[NodeId], labelled: &[NodeId]) -> (Vec<Kind>, bool) {
    let declared = types(graph, nodes);
    if let Some(mut choices) = choices(graph, nodes, labelled) {
        let was_empty = choices.is_empty();
        choices.retain(|choice| {
            declared.as_ref().is_none_or(|all| all.iter().any(|one| one.admits(&choice.value)))
        });
        let allows_null = choices.iter().any(|choice| choice.value.is_null());
        choices.retain(|choice| !choice.value.is_null());
        let kind = (was_empty || !choices.is_empty()).then(|| Kind::Choice(Rc::new(choices)));
        return (kind.into_iter().collect(), allows_null);
    }
    let Some(types) = declared.or_else(|| implied_type(graph, nodes).map(|only| vec![only])) else {
        return (vec![Kind::Any], false);
    };
    let kinds = types.iter().filter_map(|kind| match kind {
        Type::String => Some(Kind::Text),
        Type::Number => Some(Kind::Number { whole: false }),
        Type::Integer => (!types.contains(&Type::Number)).then_some(Kind::Number { whole: true }),
        Type::Boolean => Some(Kind::Boolean),
        Type::Object => Some(Kind::Object),
        Type::Array => Some(Kind::Array),
        Type::Null => None,
    });
    (kinds.collect(), types.contains(&Type::Null))
}

/// The types on which all of `nodes` agree; `None` if none names any.
fn types(graph: &Graph, nodes: &[NodeId]) -> Option<Vec<Type>> {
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

fn implied_type(graph: &Graph, nodes: &[NodeId]) -> Option<Type> {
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

/// The constants on which all of `nodes` agree; `None` if none lists any.
fn choices(graph: &Graph, nodes: &[NodeId], labelled: &[NodeId]) -> Option<Vec<Choice>> {
    let of = |node: &Node, title: Option<&str>| -> Option<Vec<Choice>> {
        let values = constants(node)?;
        Some(values.iter().map(|value| Choice::new(value, title.filter(|_| values.len() == 1))).collect())
    };
    let titled =
        labelled.iter().filter_map(|&id| of(&graph[id], graph[id].get("title").and_then(Value::as_str)));
    let titled = (!labelled.is_empty()).then(|| titled.flatten().collect::<Vec<_>>());
    titled.into_iter().chain(nodes.iter().filter_map(|&id| of(&graph[id], None))).reduce(
        |mut ours, theirs| {
            let allowed: HashSet<&Value> = theirs.iter().map(|choice| &choice.value).collect();
            ours.retain(|choice| allowed.contains(&choice.value));
            ours
        },
    )
}

fn labels(graph: &Graph, variants: &[Shape]) -> Vec<String> {
    let mut seen = HashMap::<String, usize>::new();
    let numbered = variants.iter().map(|variant| {
        let label = shorten(&label(graph, variant, variants), 60).into_owned();
        let uses = seen.entry(label.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses == 1 { label } else { format!("{label} ({uses})") }
    });
    numbered.collect()
}

/// The best name that tells a variant from the others: its title, tag, definition, own keys or type.
fn label(graph: &Graph, variant: &Shape, all: &[Shape]) -> String {
    // A branch's schemas follow it in `nodes`. A branch that lists several types names none of them.
    let is_whole_branch = all.iter().filter(|other| other.branches == variant.branches).count() == 1;
    let start = variant.branches.last().and_then(|branch| variant.nodes.iter().position(|id| id == branch));
    let own = start.filter(|_| is_whole_branch).map_or(&[][..], |start| &variant.nodes[start..]);
    let title = keyword(graph, own, "title").and_then(Value::as_str).map(String::from);
    let tag = || {
        let others =
            || all.iter().filter(|other| !std::ptr::eq(*other, variant) && other.kind == Kind::Object);
        let (_, values) = variant.tags.iter().find(|(key, values)| {
            let differs =
                |other: &Shape| other.tags.get(*key).map_or(values.len() == 1, |theirs| theirs != *values);
            others().all(differs) && (values.len() == 1 || others().next().is_some())
        })?;
        Some(values.iter().map(plain).collect::<Vec<_>>().join(" | "))
    };
    let definition =
        || own.iter().find_map(|&id| graph[id].name.clone()).filter(|name| !name.starts_with("__"));
    title.or_else(tag).or_else(definition).unwrap_or_else(|| match &variant.kind {
        Kind::Text => match keyword(graph, &variant.nodes, "format").and_then(Value::as_str) {
            Some(format) => format!("string ({format})"),
            None => "string".into(),
        },
        Kind::Number { whole } => if *whole { "integer" } else { "number" }.into(),
        Kind::Boolean => "boolean".into(),
        Kind::Choice(choices) => {
            choices.iter().take(8).map(|choice| &*choice.label).collect::<Vec<_>>().join(" | ")
        }
        Kind::Object if variant.properties.is_empty() => "object".into(),
        Kind::Object => {
            let mut keys: Vec<&str> = variant.properties.keys().map(String::as_str).take(50).collect();
            keys.sort_by_key(|key| all.iter().all(|other| other.properties.contains_key(*key)));
            format!("{{{}}}", keys.join(", "))
        }
        Kind::Array => {
            let items = variant.nodes.iter().find_map(|&id| graph[id].single("items"));
            items
                .and_then(|id| graph[id].types.first())
                .map_or("array".into(), |kind| format!("array of {}", kind.name()))
        }
        Kind::Any => "JSON".into(),
    })
}
