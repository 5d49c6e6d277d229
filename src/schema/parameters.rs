//! The one list of the parameters that a caller can send, by path.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use super::References;
use super::outline::{
    BRANCHES, CONDITIONAL, ITEMS, Keywords, MAX_POINTER, MEMBERS, facets, list, place, subschemas, text,
    types,
};
use crate::text::words::among;

/// How often a schema is read again for another path, since references can multiply paths without end.
const MAX_REPEATS: usize = 2_000;
/// In characters.
const MAX_OPENING: usize = 500;

/// One declaration of a property. Each branch of a union has its own.
pub(crate) struct Parameter<'a> {
    pub name: &'a str,
    /// As an author would say it: `passengers[].age`, `headers.*.value`.
    pub path: String,
    pub is_top_level: bool,
    /// Where it is written.
    pub pointer: String,
    pub schema: &'a Value,
    /// The schemas that describe its value, its own first.
    pub facets: Vec<&'a Keywords>,
    /// Whether it adds no parameter: it narrows another entry, or is another path to the same `$ref`.
    pub is_repeat: bool,
}

impl<'a> Parameter<'a> {
    pub fn description(&self) -> Option<&'a str> {
        self.facets.iter().filter_map(|facet| text(facet, "description")).find(|text| !text.trim().is_empty())
    }

    /// As much of the description as a guess reads. A reference can give one long text to many parameters.
    pub(crate) fn opening(&self) -> Cow<'a, str> {
        crate::text::shorten(self.description().unwrap_or_default(), MAX_OPENING)
    }

    pub(crate) fn has_any(&self, keywords: &[&str]) -> bool {
        self.facets.iter().any(|facet| keywords.iter().any(|keyword| facet.contains_key(*keyword)))
    }

    pub(crate) fn may_be(&self, kind: &str) -> bool {
        self.facets.iter().any(|facet| types(facet).any(|name| name == kind))
    }
}

/// How a schema was reached.
#[derive(Default)]
struct Visit<'a> {
    pointer: String,
    path: String,
    depth: usize,
    /// The properties of the schema that it is a branch of. A branch only narrows those.
    outer: Option<&'a Keywords>,
    is_conditional: bool,
}

/// The properties at every depth, parents first. A recursive schema is listed as far as its first turn.
pub(crate) fn parameters<'a>(root: &'a Value, pointer: &str) -> Vec<Parameter<'a>> {
    let references = References::of(root);
    let (mut found, mut seen, mut repeats) = (Vec::new(), HashSet::new(), 0..MAX_REPEATS);
    let mut ancestors = IndexSet::new();
    let mut waiting = vec![(root, Visit { pointer: pointer.into(), ..Visit::default() })];
    while let Some((schema, visit)) = waiting.pop() {
        let Some(keywords) = schema.as_object().filter(|_| visit.pointer.len() <= MAX_POINTER) else {
            continue;
        };
        ancestors.truncate(visit.depth);
        let is_again = !seen.insert(std::ptr::from_ref(keywords));
        if !ancestors.insert(std::ptr::from_ref(keywords)) || is_again && repeats.start == repeats.end {
            continue;
        }
        let (first, depth) = (waiting.len(), visit.depth + 1);
        let declared = keywords.get("properties").and_then(Value::as_object);
        for (keyword, key, schema) in subschemas(keywords, |it| !among(it, "$defs definitions")) {
            if is_again && repeats.next().is_none() {
                break;
            }
            let pointer = place(&visit.pointer, keyword, key.as_deref());
            let mut next = Visit { pointer, path: visit.path.clone(), depth, outer: None, ..visit };
            match key {
                Some(Cow::Borrowed(name)) if keyword == "properties" => {
                    let is_top_level = visit.path.is_empty();
                    next.path =
                        if is_top_level { name.into() } else { format!("{}.{name}", tail(&visit.path)) };
                    let is_repeat = is_again || visit.outer.is_some_and(|outer| outer.contains_key(name));
                    let (path, pointer, facets) =
                        (next.path.clone(), next.pointer.clone(), facets(&references, schema, ""));
                    let parameter =
                        Parameter { name, path, is_top_level, pointer, schema, facets, is_repeat };
                    found.push((parameter, visit.is_conditional));
                }
                _ if among(keyword, ITEMS) => next.path += "[]",
                _ if among(keyword, MEMBERS) => next.path += ".*",
                _ if among(keyword, BRANCHES) => next.outer = declared.or(visit.outer),
                _ if among(keyword, CONDITIONAL) => next.is_conditional = true,
                _ => continue,
            }
            waiting.push((schema, next));
        }
        if let Some((schema, there)) = references.follow(keywords) {
            let pointer = there.map_or(visit.pointer, |there| format!("{pointer}{there}"));
            waiting.push((schema, Visit { pointer, depth, ..visit }));
        }
        waiting[first..].reverse();
    }
    let plain: HashSet<_> =
        found.iter().filter(|(_, is_conditional)| !is_conditional).map(|(it, _)| it.path.clone()).collect();
    let marked = |(it, is_conditional): (Parameter<'a>, bool)| Parameter {
        is_repeat: it.is_repeat || is_conditional && plain.contains(&it.path),
        ..it
    };
    found.into_iter().map(marked).collect()
}

/// A chain of references can make a path of any length, and only its end helps.
fn tail(path: &str) -> String {
    match path.char_indices().nth_back(48) {
        Some((start, _)) if start > 0 => format!("…{}", &path[start..]),
        _ => path.to_owned(),
    }
}

/// The top-level names that must be sent whichever branch is taken.
pub(crate) fn required(root: &Value) -> IndexSet<&str> {
    fn of<'a>(references: &References<'a>, schema: &'a Value, budget: &mut usize) -> IndexSet<&'a str> {
        let Some(keywords) = schema.as_object().filter(|_| *budget > 0) else { return Default::default() };
        *budget -= 1;
        let mut names: IndexSet<_> = list(keywords, "required").iter().filter_map(Value::as_str).collect();
        let target = references.follow(keywords).map(|(target, _)| target);
        for part in target.into_iter().chain(list(keywords, "allOf")) {
            names.extend(of(references, part, budget));
        }
        for union in ["anyOf", "oneOf"] {
            let each = list(keywords, union).iter().map(|branch| of(references, branch, budget));
            names.extend(each.reduce(|all, next| &all & &next).unwrap_or_default());
        }
        names
    }
    // The budget ends any cycle of references.
    of(&References::of(root), root, &mut 256)
}
