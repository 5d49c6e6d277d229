//! The parts of a schema that rules look at: every subschema, and every parameter that an agent can send.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::json::pointer::child;
use crate::schema::resolve;

pub const ONE_SCHEMA: &str = "items additionalProperties additionalItems unevaluatedItems unevaluatedProperties \
    contains propertyNames contentSchema not if then else";
pub const SCHEMA_LISTS: &str = "allOf anyOf oneOf prefixItems";
pub const SCHEMA_MAPS: &str = "properties patternProperties dependentSchemas $defs definitions";

/// How many schemas are consulted about one value, so that a web of references stays cheap.
const MAX_FACETS: usize = 64;

/// In characters.
const MAX_OPENING: usize = 500;
/// Nothing is read below a pointer of more bytes than this, since every pointer there would repeat it.
const MAX_POINTER: usize = 2_000;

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
pub fn nodes<'a>(root: &'a Value, pointer: &str) -> Vec<Node<'a>> {
    let mut nodes = Vec::new();
    let mut waiting = vec![(pointer.to_owned(), root, false, None)];
    while let Some((pointer, schema, in_place, parent)) = waiting.pop() {
        let Some(keywords) = schema.as_object().filter(|_| pointer.len() <= MAX_POINTER) else { continue };
        let (first, parent_of_next) = (waiting.len(), Some(nodes.len()));
        for (keyword, value) in keywords.iter().filter(|(_, value)| value.is_object() || value.is_array()) {
            let is = |list| super::words::among(keyword, list);
            let same_value = is("allOf anyOf oneOf not if then else dependentSchemas");
            let here = child(&pointer, keyword);
            let mut push = |pointer, schema| waiting.push((pointer, schema, same_value, parent_of_next));
            match value {
                Value::Object(map) if is(SCHEMA_MAPS) => {
                    map.iter().for_each(|(name, schema)| push(child(&here, name), schema));
                }
                Value::Array(list) if is(SCHEMA_LISTS) || keyword == "items" => {
                    list.iter()
                        .enumerate()
                        .for_each(|(index, schema)| push(format!("{here}/{index}"), schema));
                }
                _ if is(ONE_SCHEMA) => push(here, value),
                _ => {}
            }
        }
        waiting[first..].reverse();
        nodes.push(Node { pointer, schema, keywords, in_place, parent });
    }
    nodes
}

/// `schema` and the schemas that describe the same value through `$ref`, `allOf`, `anyOf` and `oneOf`.
pub fn facets<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Keywords> {
    let mut found: Vec<&Keywords> = schema.as_object().into_iter().collect();
    let mut next = 0;
    while let Some(&keywords) = found.get(next) {
        next += 1;
        let target = text(keywords, "$ref").and_then(|reference| resolve(root, reference));
        let branches = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| list(keywords, keyword));
        for facet in target.into_iter().chain(branches).filter_map(Value::as_object) {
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

pub fn properties(keywords: &Keywords) -> impl Iterator<Item = (&String, &Value)> + Clone {
    keywords.get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// The names in `type`, which is one name or a list.
pub fn types(keywords: &Keywords) -> impl Iterator<Item = &str> {
    text(keywords, "type").into_iter().chain(list(keywords, "type").iter().filter_map(Value::as_str))
}

pub struct Parameter<'a> {
    pub name: &'a str,
    /// As an author would say it: `passengers[].age`.
    pub path: String,
    pub pointer: String,
    /// Its own keywords come first. See [`facets`].
    pub facets: Vec<&'a Keywords>,
}

impl<'a> Parameter<'a> {
    pub fn description(&self) -> Option<&'a str> {
        self.facets.iter().filter_map(|facet| text(facet, "description")).find(|text| !text.trim().is_empty())
    }

    /// As much of the description as a guess reads. A reference can give one long text to many parameters.
    pub fn opening(&self) -> Cow<'a, str> {
        crate::text::shorten(self.description().unwrap_or_default(), MAX_OPENING)
    }

    pub fn has_any(&self, keywords: &[&str]) -> bool {
        self.facets.iter().any(|facet| keywords.iter().any(|keyword| facet.contains_key(*keyword)))
    }

    pub fn may_be(&self, kind: &str) -> bool {
        self.facets.iter().any(|facet| types(facet).any(|name| name == kind))
    }
}

/// The properties at every depth. One that several references lead to is given once, where it is written.
pub fn parameters<'a>(root: &'a Value, pointer: &str) -> Vec<Parameter<'a>> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    // With each schema go the properties of the one that it is a branch of: a branch only narrows those.
    let mut waiting = vec![(root, pointer.to_owned(), String::new(), None::<&Keywords>)];
    while let Some((schema, here, path, outer)) = waiting.pop() {
        let Some(keywords) = schema.as_object().filter(|_| here.len() <= MAX_POINTER) else { continue };
        if !seen.insert(std::ptr::from_ref(keywords)) {
            continue;
        }
        let first = waiting.len();
        for (name, schema) in properties(keywords).filter(|(_, schema)| schema.is_object()) {
            let pointer = child(&child(&here, "properties"), name);
            let path = if path.is_empty() { name.clone() } else { format!("{}.{name}", tail(&path)) };
            waiting.push((schema, pointer.clone(), path.clone(), None));
            if !outer.is_some_and(|outer| outer.contains_key(name)) {
                found.push(Parameter { name, path, pointer, facets: facets(root, schema) });
            }
        }
        for (keyword, suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
            let inner = keywords.get(keyword).filter(|schema| schema.is_object());
            waiting.extend(inner.map(|schema| (schema, child(&here, keyword), path.clone() + suffix, None)));
        }
        let declared = keywords.get("properties").and_then(Value::as_object).or(outer);
        for keyword in ["allOf", "anyOf", "oneOf", "prefixItems", "items"] {
            let (suffix, outer) = if keyword.ends_with("Of") { ("", declared) } else { ("[]", None) };
            for (index, branch) in list(keywords, keyword).iter().enumerate() {
                waiting.push((branch, format!("{here}/{keyword}/{index}"), path.clone() + suffix, outer));
            }
        }
        if let Some(reference) = text(keywords, "$ref")
            && let Some(target) = resolve(root, reference)
        {
            let fragment = reference.strip_prefix('#').filter(|rest| rest.starts_with('/'));
            let decoded = fragment.map(|rest| percent_encoding::percent_decode_str(rest).decode_utf8_lossy());
            let there = decoded.map_or(here, |rest| format!("{pointer}{rest}"));
            waiting.push((target, there, path, outer));
        }
        waiting[first..].reverse();
    }
    found
}

/// A chain of references can make a path of any length, and only its end helps.
fn tail(path: &str) -> String {
    match path.char_indices().nth_back(48) {
        Some((start, _)) if start > 0 => format!("…{}", &path[start..]),
        _ => path.to_owned(),
    }
}
