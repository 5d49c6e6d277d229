//! What a schema asks of one value, once its `$ref`s and `allOf`s are merged and its unions are split.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::about::About;
use crate::schema::merge::constants;
use crate::schema::{Graph, NodeId};
use crate::text::shorten;

const MAX_TAG_VALUES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub value: Value,
    pub label: String,
}

impl Choice {
    pub(super) fn new(value: &Value, title: Option<&str>) -> Self {
        let plain = plain(value);
        let label = match title.map(str::trim) {
            Some(title) if !title.is_empty() && title != plain => {
                format!("{} ({plain})", shorten(title, 120))
            }
            _ => plain,
        };
        Self { value: value.clone(), label }
    }
}

/// A string without its quotes, unless it could then be taken for something else.
pub(super) fn plain(value: &Value) -> String {
    let text = match value {
        Value::String(text) if is_unmistakable(text) => text.clone(),
        _ => value.to_string(),
    };
    shorten(&text, 120).into_owned()
}

fn is_unmistakable(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    Number { whole: bool },
    Boolean,
    Choice(Rc<Vec<Choice>>),
    Object,
    Array,
    Any,
}

impl Kind {
    /// Whether this kind's control can show `value` without changing it.
    pub(crate) fn shows(&self, value: &Value) -> bool {
        match self {
            // A browser's text controls turn a carriage return into a line feed.
            Self::Text => value.as_str().is_some_and(|text| !text.contains('\r')),
            Self::Number { .. } => value.is_number(),
            Self::Boolean => value.is_boolean(),
            Self::Object => value.is_object(),
            Self::Array => value.is_array(),
            Self::Choice(_) | Self::Any => true,
        }
    }

    pub(crate) fn is_container(&self) -> bool {
        matches!(self, Self::Object | Self::Array)
    }
}

/// One alternative for a value.
#[derive(Debug)]
pub(super) struct Shape {
    pub kind: Kind,
    /// The schemas that all apply.
    pub nodes: Vec<NodeId>,
    /// The union branches that lead here.
    pub branches: Vec<NodeId>,
    pub about: Rc<About>,
    /// Declared keys with their schemas, then required keys that have none.
    pub properties: IndexMap<String, Vec<NodeId>>,
    pub required: IndexSet<String>,
    /// Keys that must hold one of a few constants, which may tell this alternative from others.
    pub tags: IndexMap<String, Vec<Value>>,
}

impl Shape {
    pub fn new(graph: &Graph, kind: Kind, nodes: Vec<NodeId>, branches: Vec<NodeId>) -> Self {
        let mut properties = IndexMap::<String, Vec<NodeId>>::new();
        let mut required = IndexSet::new();
        for node in nodes.iter().map(|&id| &graph[id]).filter(|_| kind == Kind::Object) {
            for (key, &id) in node.map("properties").into_iter().flatten() {
                properties.entry(key.clone()).or_default().push(id);
            }
            required.extend(node.required.iter().cloned());
        }
        for key in &required {
            properties.entry(key.clone()).or_default();
        }
        let tags = (properties.iter())
            .filter_map(|(key, ids)| Some((key.clone(), ids.iter().find_map(|&id| tag(graph, id))?.to_vec())))
            .collect();
        let about = Rc::new(About::new(graph, &kind, &nodes));
        Self { kind, nodes, branches, about, properties, required, tags }
    }

    /// How well `value` suits this alternative, to choose among several. `None` if it cannot show it.
    pub(crate) fn fit(&self, value: &Value) -> Option<i64> {
        const DECISIVE: i64 = 1_000_000;
        let score = |matches: bool, weight: i64| if matches { weight } else { -weight };
        self.kind.shows(value).then(|| match (&self.kind, value) {
            (Kind::Choice(choices), _) if choices.iter().any(|choice| choice.value == *value) => i64::MAX,
            (Kind::Choice(_), _) => i64::MIN,
            (Kind::Any, _) => i64::MIN + 1,
            (Kind::Number { whole: true }, _) => score(value.as_f64().is_some_and(|n| n.fract() == 0.0), 1),
            (_, Value::Object(members)) => {
                let tags = self.tags.iter().filter_map(|(key, tag)| {
                    Some(score(tag.contains(members.get(key)?), if tag.len() == 1 { DECISIVE } else { 100 }))
                });
                let keys = members.keys().map(|key| score(self.properties.contains_key(key), 2));
                let missing = self.required.iter().filter(|key| !members.contains_key(*key)).map(|_| -1);
                tags.chain(keys).chain(missing).sum()
            }
            _ => 0,
        })
    }
}

fn tag(graph: &Graph, id: NodeId) -> Option<&[Value]> {
    let values = constants(&graph[id]).or_else(|| constants(&graph[graph[id].reference?]));
    values.filter(|values| (1..=MAX_TAG_VALUES).contains(&values.len()))
}

/// Everything that may stand at one place.
#[derive(Debug)]
pub(super) struct Slot {
    /// Never empty.
    pub variants: Vec<Rc<Shape>>,
    /// A name for each variant, when there are several.
    pub labels: Rc<Vec<String>>,
    pub nullable: bool,
}
