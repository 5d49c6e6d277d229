//! Splits schemas into the alternatives that a user can pick from.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::shape::{Choice, Kind, Shape, Slot, plain};
use crate::schema::merge::{Merge, implied_type, keyword, split, types};
use crate::schema::{Graph, NodeId, Type};
use crate::text::shorten;

/// The slot where all of `ids` apply. Splitting spends `budget`; a slot that exhausts it takes any JSON.
pub(super) fn slot(graph: &Graph, ids: &[NodeId], budget: &mut usize) -> Slot {
    let mut variants: Vec<Shape> = Vec::new();
    let mut nullable = false;
    for merge in split(graph, ids, false, budget).unwrap_or_default() {
        let nodes: Vec<NodeId> = merge.nodes.iter().copied().collect();
        if nodes.iter().any(|&id| graph[id].never) {
            continue;
        }
        let (kinds, allows_null) = kinds(graph, &nodes, &merge);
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
fn kinds(graph: &Graph, nodes: &[NodeId], merge: &Merge) -> (Vec<Kind>, bool) {
    let declared = types(graph, nodes);
    if let Some(listed) = merge.constants(graph) {
        let choice = |(value, title): (_, Option<&Value>)| Choice::new(value, title.and_then(Value::as_str));
        let mut choices: Vec<_> = listed.into_iter().map(choice).collect();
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
