//! How two schemas differ in meaning. How they are spelt, ordered or split into `$ref`s does not count.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::keywords::{ANNOTATIONS, Type};
use super::merge::{Merge, bound, constants, keyword, split, types};
use super::references::REFERRING;
use super::{Graph, Node, NodeId};
use crate::json::pointer::child;
use crate::text::words::among;

/// Past either limit, the schemas are compared as they are written.
const MAX_STEPS: usize = 300_000;
const MAX_DEPTH: usize = 64;

/// Ordered with the gravest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Impact {
    Wording,
    Compatible,
    /// A caller that relied on the old definition may now fail, or do harm.
    Breaking,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub impact: Impact,
    /// A JSON Pointer to where it is written: in the new definition, or in the old one if only that has it.
    pub path: String,
    /// What each side has there.
    pub values: [Option<Value>; 2],
}

/// An input breaks its callers by admitting less, and an output by admitting more.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Input,
    Output,
}

pub(crate) fn diff(roots: [&Value; 2], direction: Direction) -> Vec<Change> {
    let written = super::written::diff(roots);
    if written.iter().all(|change| change.impact == Impact::Wording) {
        return written;
    }
    let graphs = roots.map(Graph::new);
    // What a reference that cannot be followed leads to may be just what changed.
    let mut unread = graphs.iter().flat_map(|graph| &graph.nodes).flat_map(|node| node.unread.keys());
    if unread.any(|keyword| among(keyword, REFERRING)) {
        return written;
    }
    let (narrower, wider) = match direction {
        Direction::Input => (Impact::Breaking, Impact::Compatible),
        Direction::Output => (Impact::Compatible, Impact::Breaking),
    };
    let mut differ = Differ { graphs: &graphs, narrower, wider, known: HashMap::new(), steps: MAX_STEPS };

    let change = |(impact, places): &Note| Change {
        impact: *impact,
        path: places[1].clone().or(places[0].clone()).unwrap_or_default(),
        values: [0, 1].map(|side| roots[side].pointer(places[side].as_ref()?).cloned()),
    };
    differ.compare([&[NodeId::ROOT]; 2], 0).map_or(written, |notes| notes.iter().map(change).collect())
}

/// A change, and where the old side and the new have it.
type Note = (Impact, [Option<String>; 2]);

/// The schemas that apply together on the old side, and on the new.
type Pair<'a> = [&'a [NodeId]; 2];

/// One type of value that a schema admits, by one way through its unions.
struct Case<'a> {
    kind: Type,
    nodes: Vec<NodeId>,
    /// With the title of each, if they are listed.
    values: Option<IndexMap<&'a Value, Option<&'a Value>>>,
}

/// Its methods give `None` past a limit, and for a schema that contradicts itself.
struct Differ<'a> {
    graphs: &'a [Graph; 2],
    narrower: Impact,
    wider: Impact,
    known: HashMap<[Vec<NodeId>; 2], Rc<[Note]>>,
    steps: usize,
}

impl<'a> Differ<'a> {
    fn compare(&mut self, ids: Pair, depth: usize) -> Option<Rc<[Note]>> {
        let key = ids.map(<[_]>::to_vec);
        if ids == [&[]; 2] || self.known.contains_key(&key) {
            return Some(self.known.get(&key).cloned().unwrap_or_default());
        }
        (depth < MAX_DEPTH).then_some(())?;
        // Where a recursive schema meets this pair again, there is nothing more to find.
        self.known.insert(key.clone(), Rc::default());
        let cases = [self.cases(0, ids[0], depth)?, self.cases(1, ids[1], depth)?];
        // Each case that a caller may send, or get, needs its counterpart on the other side.
        let (own, other) = if self.narrower == Impact::Breaking { (0, 1) } else { (1, 0) };
        let (mut notes, mut matched) = (IndexSet::new(), HashSet::new());
        let places = self.places_of_types(ids);
        let nodes = |side: usize| cases[side].iter().flat_map(|case| &case.nodes);
        let is_exclusive = |side| nodes(side).any(|&id| !self.graphs[side][id].list("oneOf").is_empty());
        if is_exclusive(0) != is_exclusive(1)
            && [0, 1].iter().all(|&side| may_overlap(&self.graphs[side], &cases[side]))
        {
            notes.insert((if is_exclusive(1) { self.narrower } else { self.wider }, places.clone()));
        }
        for (position, case) in cases[own].iter().enumerate() {
            let mut candidates = Vec::new();
            // Most branches stay where they were, so the search starts there.
            let all = cases[other].iter().enumerate().cycle().skip(position).take(cases[other].len());
            for (at, like) in all.filter(|(_, it)| is_like(it.kind, case.kind)) {
                let found = self.compare_cases(if own == 0 { [case, like] } else { [like, case] }, depth)?;
                let breaks = found.iter().filter(|(impact, _)| *impact == Impact::Breaking).count();
                let cost = (breaks, found.len(), matched.contains(&at));
                candidates.push((cost, at, found));
                if cost == (0, 0, false) {
                    break;
                }
            }
            match candidates.into_iter().min() {
                Some((_, at, found)) => (matched.insert(at), notes.extend(found)).1,
                None => _ = notes.insert((Impact::Breaking, places.clone())),
            }
        }
        notes.extend((matched.len() < cases[other].len()).then_some((Impact::Compatible, places)));
        self.steps = self.steps.checked_sub(notes.len())?;
        let notes: Rc<[_]> = notes.into_iter().collect();
        self.known.insert(key, notes.clone());
        Some(notes)
    }

    fn cases(&mut self, side: usize, ids: &[NodeId], depth: usize) -> Option<Vec<Case<'a>>> {
        let (graph, mut cases, mut is_never) = (&self.graphs[side], Vec::<Case>::new(), false);
        // A tool's input is an object, so one side's saying so at the root is no news.
        let is_object = depth == 0
            && self.narrower == Impact::Breaking
            && self.graphs.iter().any(|graph| graph[NodeId::ROOT].types == [Type::Object]);
        let any = if is_object { &[Type::Object][..] } else { &Type::ALL };
        for merge in split(graph, ids, true, &mut self.steps)? {
            let (nodes, listed) = (Vec::from_iter(merge.nodes.iter().copied()), merge.constants(graph));
            self.steps = self.steps.checked_sub(listed.as_ref().map_or(0, IndexMap::len))?;
            if nodes.iter().any(|&id| graph[id].never) {
                is_never = true;
                continue;
            }
            let kinds = types(graph, &nodes).unwrap_or(any.to_vec());
            for &kind in kinds.iter().filter(|kind| **kind != Type::Integer || !kinds.contains(&Type::Number))
            {
                let of_kind = |all: &IndexMap<&'a Value, _>| {
                    all.iter().map(|(a, b)| (*a, *b)).filter(|(it, _)| kind.admits(it)).collect()
                };
                let values: Option<IndexMap<_, _>> = listed.as_ref().map(of_kind);
                // Constants mean the same in one branch as in several.
                match (cases.iter_mut().find(|it| it.kind == kind && it.values.is_some()), values) {
                    (_, Some(values)) if values.is_empty() => {}
                    (Some(earlier), Some(values)) => {
                        earlier.values.get_or_insert_default().extend(values);
                        earlier.nodes.extend(&nodes);
                    }
                    (_, values) => cases.push(Case { kind, nodes: nodes.clone(), values }),
                }
            }
        }
        (is_never || !cases.is_empty()).then_some(cases)
    }

    fn compare_cases(&mut self, cases: [&Case; 2], depth: usize) -> Option<Vec<Note>> {
        let (ids, kind, graphs) = (cases.map(|case| &case.nodes[..]), cases[0].kind, self.graphs);
        let nodes = |side: usize| ids[side].iter().map(move |&id| &graphs[side][id]);
        let size = |side| nodes(side).map(|it| 1 + it.links().count() + it.required.len()).sum::<usize>();
        self.steps =
            self.steps.checked_sub(size(0) + size(1) + cases[0].values.as_ref().map_or(0, IndexMap::len))?;
        // What is said beside a nullable type is about the other type.
        if kind == Type::Null {
            return Some(Vec::new());
        }
        let (mut notes, mut inner) = (self.compare_values(cases), Vec::new());
        for name in keywords_of(kind).split(' ').chain(["format", "unread", "remarks"]) {
            let [old, new] =
                [0, 1].map(|side| nodes(side).flat_map(|node| rules(node, name)).collect::<IndexSet<_>>());
            let bounds = [0, 1]
                .map(|side| bound(&self.graphs[side], ids[side], name).filter(|_| name != "multipleOf"));
            let is_upper = name.starts_with("max") || name == "exclusiveMaximum";
            let (gained, lost) = (new.difference(&old).next(), old.difference(&new).next());
            let impact = match bounds {
                [Some(old), Some(new)] if old == new => None,
                [Some(old), Some(new)] => {
                    Some(if is_upper == (new < old) { self.narrower } else { self.wider })
                }
                _ if name == "unread" => gained.or(lost).map(|_| Impact::Breaking),
                _ if name == "remarks" => gained.or(lost).map(|_| Impact::Compatible),
                _ => gained.map(|_| self.narrower).max(lost.map(|_| self.wider)),
            };
            notes.extend(impact.map(|impact| (impact, self.places(ids, name))));
            let mut children = IndexMap::<_, [Vec<NodeId>; 2]>::new();
            for side in [0, 1] {
                for (key, id) in nodes(side).flat_map(|node| node.children(name)) {
                    children.entry(key).or_default()[side].push(id);
                }
            }
            inner.extend(children.into_values().map(|ids| (name, ids)));
        }
        for (name, [old, new]) in inner {
            let place = |side: usize, ids: &[NodeId]| Some(self.graphs[side][*ids.first()?].location.clone());
            match name {
                "properties" if old.is_empty() => notes.push((Impact::Compatible, [None, place(1, &new)])),
                "properties" if new.is_empty() => notes.push((Impact::Breaking, [place(0, &old), None])),
                _ => notes.extend_from_slice(&self.compare([&old, &new], depth + 1)?),
            }
        }
        for name in ["not", "if", "contains"] {
            notes.extend(self.compare_conditions(ids, name, depth + 1)?);
        }
        Some(notes)
    }

    /// The listed values, and what is said about them.
    fn compare_values(&self, cases: [&Case; 2]) -> Vec<Note> {
        let ids = cases.map(|case| &case.nodes[..]);
        let sides = |name| [0, 1].map(|side| keyword(&self.graphs[side], ids[side], name));
        // A value that only one side lists.
        let only = |side: usize| {
            let (own, other) = (cases[side].values.as_ref()?, cases[1 - side].values.as_ref()?);
            own.keys().copied().find(|value| !other.contains_key(*value))
        };
        let impacts = match [&cases[0].values, &cases[1].values] {
            [Some(old), Some(new)] => vec![
                only(0).map(|_| self.narrower),
                only(1).map(|_| self.wider),
                old.iter()
                    .any(|(value, title)| new.get(value).is_some_and(|it| it != title))
                    .then_some(Impact::Wording),
            ],
            [None, None] if cases[0].kind == cases[1].kind => Vec::new(),
            [None, None] if cases[1].kind == Type::Number => vec![Some(self.wider)],
            [None, _] => vec![Some(self.narrower)],
            [Some(_), None] => vec![Some(self.wider)],
        };
        let writer = |side: usize| {
            let value = only(side);
            let place = |node: &Node| match node.get("const") {
                Some(own) => (Some(own) == value).then(|| child(&node.location, "const")),
                None => node.get("enum").map(|_| child(&node.location, "enum")),
            };
            ids[side].iter().find_map(|&id| place(&self.graphs[side][id]))
        };
        let places = || {
            Some([0, 1].map(writer))
                .filter(|it| *it != [None, None])
                .unwrap_or_else(|| self.places_of_types(ids))
        };
        let annotations =
            ANNOTATIONS.split(' ').filter(|name| sides(name)[0] != sides(name)[1]).map(|name| {
                let is_wording = among(name, "title description examples example deprecated");
                (if is_wording { Impact::Wording } else { Impact::Compatible }, self.places(ids, name))
            });
        impacts.into_iter().flatten().map(|impact| (impact, places())).chain(annotations).collect()
    }

    /// These do not merge as other rules do, so each is matched with one that means the same.
    fn compare_conditions(&mut self, ids: Pair, name: &str, depth: usize) -> Option<Vec<Note>> {
        let graphs = self.graphs;
        let [old, mut new] = [0, 1].map(|side| {
            let nodes = ids[side].iter().map(|&id| &graphs[side][id]);
            Vec::from_iter(nodes.filter_map(|node| Some((node, node.single(name)?))))
        });
        let place = |node: &Node| Some(child(&node.location, name));
        let mut notes = Vec::new();
        'old: for (node, test) in old {
            for at in 0..new.len() {
                if self.compare([&[test], &[new[at].1]], depth)?.iter().all(|it| it.0 == Impact::Wording) {
                    let (other, _) = new.remove(at);
                    for branch in ["then", "else"].into_iter().filter(|_| name == "if") {
                        let [old, new] = [node, other].map(|node| node.single(branch));
                        notes.extend_from_slice(&self.compare([old.as_slice(), new.as_slice()], depth)?);
                    }
                    continue 'old;
                }
            }
            notes.push((self.wider, [place(node), None]));
        }
        notes.extend(new.iter().map(|(node, _)| (self.narrower, [None, place(node)])));
        Some(notes)
    }

    /// Where each side has a keyword, or the schema that has `unread` parts or `remarks`.
    fn places(&self, ids: Pair, name: &str) -> [Option<String>; 2] {
        [0, 1].map(|side| {
            let mut nodes = ids[side].iter().map(|&id| &self.graphs[side][id]);
            match name {
                "unread" | "remarks" => {
                    nodes.max_by_key(|it| rules(it, name).len()).map(|it| it.location.clone())
                }
                _ => nodes
                    .find(|node| node.get(name).is_some() || !rules(node, name).is_empty())
                    .map(|node| child(&node.location, name)),
            }
        })
    }

    /// The schema on each side that says what kinds of value there are.
    fn places_of_types(&self, ids: Pair) -> [Option<String>; 2] {
        [0, 1].map(|side| {
            let (graph, mut merge) = (&self.graphs[side], Merge::default());
            ids[side].iter().for_each(|&id| merge.absorb(graph, id));
            let is_own = |node: &&Node| {
                node.reference.is_none() && node.list("allOf").is_empty()
                    || !node.types.is_empty()
                    || constants(node).is_some()
            };
            merge.nodes.iter().map(|&id| &graph[id]).find(is_own).map(|node| node.location.clone())
        })
    }
}

/// Whether a value may fit two cases, which `oneOf` refuses and `anyOf` allows. A type or a tag sets them apart.
fn may_overlap(graph: &Graph, cases: &[Case]) -> bool {
    let tag = |case: &Case| {
        let mut properties = case.nodes.iter().filter_map(|&id| graph[id].map("properties")).flatten();
        properties.find_map(|(key, &id)| Some((key, constants(&graph[id]).filter(|all| all.len() == 1)?)))
    };
    let tags: Vec<_> = cases.iter().map(|case| (case.kind, tag(case))).collect();
    tags.iter().enumerate().any(|(at, (kind, tag))| {
        let is_apart =
            |other: &Option<(_, _)>| tag.zip(*other).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        tags[..at].iter().any(|(earlier, other)| is_like(*kind, *earlier) && !is_apart(other))
    })
}

fn is_like(one: Type, other: Type) -> bool {
    one == other || [one, other].iter().all(|kind| matches!(kind, Type::Number | Type::Integer))
}

fn keywords_of(kind: Type) -> &'static str {
    match kind {
        Type::String => "minLength maxLength pattern",
        Type::Number | Type::Integer => "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
        Type::Array => {
            "minItems maxItems minContains maxContains uniqueItems prefixItems items unevaluatedItems"
        }
        Type::Object => {
            "required dependentRequired minProperties maxProperties properties patternProperties \
            additionalProperties unevaluatedProperties propertyNames dependentSchemas"
        }
        Type::Boolean | Type::Null => "",
    }
}

/// What a schema demands with a keyword that holds no schema, as texts that can be compared in any order.
fn rules(node: &Node, name: &str) -> Vec<String> {
    let causes = node.dependent_required.iter();
    match name {
        "required" => node.required.iter().cloned().collect(),
        "dependentRequired" => causes.flat_map(|(key, all)| all.iter().map(|it| child(key, it))).collect(),
        "unread" => node.unread.iter().map(|(keyword, value)| format!("{keyword}{value}")).collect(),
        "remarks" => node.remarks.iter().map(|(keyword, value)| format!("{keyword}{value}")).collect(),
        _ => node.get(name).filter(|value| **value != false).map(Value::to_string).into_iter().collect(),
    }
}
