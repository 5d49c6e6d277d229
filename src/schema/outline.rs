//! A schema as it is written, mistakes and all: its subschemas, and which of them describe one value.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::References;
use super::keywords::{ALL, Holds};
use crate::json::pointer::child;
use crate::text::words::among;

/// The subschemas under these describe the same value as their parent: the second kind only under a condition.
pub(super) const BRANCHES: &str = "allOf anyOf oneOf";
pub(super) const CONDITIONAL: &str = "if then else dependentSchemas dependencies";
/// The subschemas under these describe the items of an array, and the members of a map.
pub(super) const ITEMS: &str = "items prefixItems additionalItems unevaluatedItems contains";
pub(super) const MEMBERS: &str = "additionalProperties patternProperties unevaluatedProperties";

/// How many schemas are consulted about one value, so that a web of references stays cheap.
const MAX_FACETS: usize = 64;

/// Nothing is read below a pointer of more bytes than this, since every pointer there would repeat it.
pub(super) const MAX_POINTER: usize = 2_000;

pub type Keywords = Map<String, Value>;

/// A subschema that is an object.
pub struct Node<'a> {
    pub pointer: String,
    pub schema: &'a Value,
    pub keywords: &'a Keywords,
    /// Whether it describes the same value as its parent, as a branch of `anyOf` does.
    pub in_place: bool,
    pub parent: Option<usize>,
}

/// Every subschema where it is written, parents first. References are not followed.
pub(crate) fn nodes<'a>(root: &'a Value, pointer: &str) -> Vec<Node<'a>> {
    let mut nodes = Vec::new();
    let mut waiting = vec![(pointer.to_owned(), root, false, None)];
    while let Some((pointer, schema, in_place, parent)) = waiting.pop() {
        let Some(keywords) = schema.as_object().filter(|_| pointer.len() <= MAX_POINTER) else { continue };
        for (keyword, key, inner) in subschemas(keywords, |_| true).rev() {
            let in_place = among(keyword, BRANCHES) || among(keyword, CONDITIONAL) || keyword == "not";
            waiting.push((place(&pointer, keyword, key.as_deref()), inner, in_place, Some(nodes.len())));
        }
        nodes.push(Node { pointer, schema, keywords, in_place, parent });
    }
    nodes
}

/// The schemas directly inside one, each with its keyword and its key or position under that.
pub(super) fn subschemas(
    keywords: &Keywords,
    wanted: impl Fn(&str) -> bool,
) -> impl DoubleEndedIterator<Item = (&str, Option<Cow<'_, str>>, &Value)> {
    let nested = keywords.iter().filter(|(_, value)| value.is_object() || value.is_array());
    nested.filter(move |(keyword, _)| wanted(keyword)).flat_map(|(keyword, value)| {
        let holds = |kind, also: &str| keyword == also || ALL.get(keyword.as_str()) == Some(&kind);
        let named =
            value.as_object().filter(|_| holds(Holds::SchemasByName, "dependencies")).into_iter().flatten();
        let listed =
            value.as_array().filter(|_| holds(Holds::Schemas, "items")).map_or(&[][..], Vec::as_slice);
        let only = (value.is_object() && holds(Holds::Schema, "items")).then_some((None, value));
        let listed = listed.iter().enumerate().map(|(at, schema)| (Some(at.to_string().into()), schema));
        let all = named.map(|(key, schema)| (Some(key.into()), schema)).chain(listed).chain(only);
        all.map(move |(key, schema)| (keyword.as_str(), key, schema))
    })
}

pub(super) fn place(parent: &str, keyword: &str, key: Option<&str>) -> String {
    key.into_iter().fold(child(parent, keyword), |keyword, key| child(&keyword, key))
}

/// `schema`, and the schemas that its `$ref`, its branches and the subschemas under `also` lead to.
pub(crate) fn facets<'a>(references: &References<'a>, schema: &'a Value, also: &str) -> Vec<&'a Keywords> {
    let mut found: Vec<&Keywords> = schema.as_object().into_iter().collect();
    let mut next = 0;
    while let Some(&keywords) = found.get(next) {
        next += 1;
        let target = references.follow(keywords).map(|(target, _)| target);
        let inner =
            subschemas(keywords, |it| [BRANCHES, CONDITIONAL, also].iter().any(|list| among(it, list)));
        for facet in target.into_iter().chain(inner.map(|(.., schema)| schema)).filter_map(Value::as_object) {
            if found.len() == MAX_FACETS {
                return found;
            }
            if !found.iter().any(|known| std::ptr::eq(*known, facet)) {
                found.push(facet);
            }
        }
    }
    found
}

pub fn text<'a>(keywords: &'a Keywords, keyword: &str) -> Option<&'a str> {
    keywords.get(keyword)?.as_str()
}

pub fn list<'a>(keywords: &'a Keywords, keyword: &str) -> &'a [Value] {
    keywords.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub(crate) fn properties(keywords: &Keywords) -> impl Iterator<Item = (&String, &Value)> + Clone {
    keywords.get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// The names in `type`, which is one name or a list.
pub fn types(keywords: &Keywords) -> impl Iterator<Item = &str> {
    text(keywords, "type").into_iter().chain(list(keywords, "type").iter().filter_map(Value::as_str))
}
