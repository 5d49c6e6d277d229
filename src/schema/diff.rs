//! How two schemas differ in meaning. How they are spelt, ordered or split into `$ref`s does not count.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::keywords::{ANNOTATIONS, Type};
use super::merge::{Merge, bound, constants, implied_type, keyword, split, types};
use super::{Graph, Node, NodeId};
use crate::json::pointer::child;
use crate::text::quote;
use crate::text::words::among;

/// Past either limit, a schema whose text changed counts as broken.
const MAX_STEPS: usize = 500_000;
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
    pub message: String,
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
    let graphs = roots.map(Graph::new);
    let (narrower, wider) = match direction {
        Direction::Input => (Impact::Breaking, Impact::Compatible),
        Direction::Output => (Impact::Compatible, Impact::Breaking),
    };
    let mut differ = Differ { graphs: &graphs, narrower, wider, known: HashMap::new(), steps: MAX_STEPS };
    let whole = || {
        Note::new(
            Impact::Breaking,
            [Some(String::new()), Some(String::new())],
            "It changed, and is too intricate to compare.",
        )
    };
    let notes = differ.compare([&[NodeId::ROOT]; 2], 0).unwrap_or_else(|| [whole()].into());
    let change = |Note { impact, places, message }: &Note| Change {
        impact: *impact,
        path: places[1].clone().or(places[0].clone()).unwrap_or_default(),
        message: message.clone(),
        values: [0, 1].map(|side| roots[side].pointer(places[side].as_ref()?).cloned()),
    };
    notes.iter().map(change).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Note {
    impact: Impact,
    places: [Option<String>; 2],
    message: String,
}

impl Note {
    fn new(impact: Impact, places: [Option<String>; 2], message: impl Into<String>) -> Self {
        Self { impact, places, message: message.into() }
    }
}

/// The schemas that apply together on the old side, and on the new.
type Pair<'a> = [&'a [NodeId]; 2];

/// One type of value that a schema admits, by one way through its unions.
struct Case<'a> {
    kind: Type,
    nodes: Vec<NodeId>,
    /// With the title of each, if they are listed.
    values: Option<IndexMap<&'a Value, Option<&'a Value>>>,
}

/// Its methods give `None` past a limit.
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
        let cases = [self.cases(0, ids[0])?, self.cases(1, ids[1])?];
        // Each case that a caller may send, or get, needs its counterpart on the other side.
        let (own, other) = if self.narrower == Impact::Breaking { (0, 1) } else { (1, 0) };
        let (mut notes, mut matched) = (IndexSet::new(), HashSet::new());
        let places = self.places_of_types(ids);
        let unmatched = |side: usize, impact, case: &Case| {
            let verb = ["no longer", "now"][side];
            Note::new(
                impact,
                places.clone(),
                format!("It {verb} has an alternative that is {}.", case.kind.phrase()),
            )
        };
        for case in &cases[own] {
            let mut candidates = Vec::new();
            for (at, candidate) in
                cases[other].iter().enumerate().filter(|(_, it)| is_like(it.kind, case.kind))
            {
                let found =
                    self.compare_cases(if own == 0 { [case, candidate] } else { [candidate, case] }, depth)?;
                let is_same = found.is_empty();
                candidates.push((at, found));
                if is_same && !matched.contains(&at) {
                    break;
                }
            }
            let cost = |(at, found): &(usize, Vec<Note>)| {
                (
                    found.iter().filter(|it| it.impact == Impact::Breaking).count(),
                    found.len(),
                    matched.contains(at),
                )
            };
            match candidates.into_iter().min_by_key(cost) {
                Some((at, found)) => (matched.insert(at), notes.extend(found)).1,
                None => _ = notes.insert(unmatched(own, Impact::Breaking, case)),
            }
        }
        let left = cases[other].iter().enumerate().filter(|(at, _)| !matched.contains(at));
        notes.extend(left.map(|(_, case)| unmatched(other, Impact::Compatible, case)));
        self.steps = self.steps.checked_sub(notes.len())?;
        let notes: Rc<[_]> = notes.into_iter().collect();
        self.known.insert(key, notes.clone());
        Some(notes)
    }

    fn cases(&mut self, side: usize, ids: &[NodeId]) -> Option<Vec<Case<'a>>> {
        let (graph, mut cases) = (&self.graphs[side], Vec::<Case>::new());
        for merge in split(graph, ids, true, &mut self.steps)? {
            let (nodes, listed) = (Vec::from_iter(merge.nodes.iter().copied()), merge.constants(graph));
            let mut kinds = (types(graph, &nodes).or(implied_type(graph, &nodes).map(|only| vec![only])))
                .unwrap_or(Type::ALL.to_vec());
            let has_numbers = kinds.contains(&Type::Number);
            kinds.retain(|kind| {
                !(has_numbers && *kind == Type::Integer) && nodes.iter().all(|&id| !graph[id].never)
            });
            for kind in kinds {
                let of_kind = |listed: &IndexMap<&'a Value, _>| {
                    listed.clone().into_iter().filter(|(it, _)| kind.admits(it)).collect()
                };
                let values: Option<IndexMap<_, _>> = listed.as_ref().map(of_kind);
                // Constants mean the same in one branch as in several.
                let earlier = cases.iter_mut().find_map(|it| it.values.as_mut().filter(|_| it.kind == kind));
                match (earlier, values) {
                    (_, Some(values)) if values.is_empty() => {}
                    (Some(earlier), Some(values)) => earlier.extend(values),
                    (_, values) => cases.push(Case { kind, nodes: nodes.clone(), values }),
                }
            }
        }
        Some(cases)
    }

    fn compare_cases(&mut self, cases: [&Case; 2], depth: usize) -> Option<Vec<Note>> {
        self.steps = self.steps.checked_sub(1)?;
        let (ids, kind) = (cases.map(|case| &case.nodes[..]), cases[0].kind);
        let mut notes = if kind == Type::Null { Vec::new() } else { self.compare_values(cases) };
        let (graphs, mut inner) = (self.graphs, Vec::new());
        for name in keywords_of(kind).split(' ').chain(["unread"]) {
            let nodes = |side: usize| ids[side].iter().map(move |&id| &graphs[side][id]);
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
                _ => gained.map(|_| self.narrower).max(lost.map(|_| self.wider)),
            };
            notes.extend(impact.map(|impact| match name {
                "unread" => {
                    Note::new(impact, self.places(ids, ""), "A part that cannot be read as a schema changed.")
                }
                "required" => {
                    let (key, verb) =
                        gained.map(|key| (key, "now")).or(lost.map(|key| (key, "no longer"))).unzip();
                    let key = quote(key.map_or("", String::as_str));
                    Note::new(
                        impact,
                        self.places(ids, name),
                        format!("{key} is {} required.", verb.unwrap_or_default()),
                    )
                }
                _ => Note::new(impact, self.places(ids, name), format!("Its `{name}` changed.")),
            }));
            let mut children = IndexMap::<_, [Vec<NodeId>; 2]>::new();
            for side in [0, 1] {
                for (key, id) in nodes(side).flat_map(|node| node.children(name)) {
                    children.entry(key).or_default()[side].push(id);
                }
            }
            inner.extend(children.into_iter().map(|(key, ids)| (name, key, ids)));
        }
        for (name, key, [old, new]) in inner {
            let place = |side: usize, ids: &[NodeId]| Some(self.graphs[side][*ids.first()?].location.clone());
            let (places, key) = ([place(0, &old), place(1, &new)], quote(&key));
            match name {
                "properties" if old.is_empty() => {
                    notes.push(Note::new(Impact::Compatible, places, format!("{key} was added.")))
                }
                "properties" if new.is_empty() => {
                    notes.push(Note::new(Impact::Breaking, places, format!("{key} was removed.")))
                }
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
        let (ids, mut notes) = (cases.map(|case| &case.nodes[..]), Vec::new());
        let has = |name| [0, 1].iter().any(|&side| keyword(&self.graphs[side], ids[side], name).is_some());
        let places = || {
            ["enum", "const"]
                .into_iter()
                .find(|name| has(name))
                .map_or_else(|| self.places_of_types(ids), |name| self.places(ids, name))
        };
        let mut note = |impact, message: String| notes.push(Note::new(impact, places(), message));
        match [&cases[0].values, &cases[1].values] {
            [Some(old), Some(new)] => {
                for (from, to, impact, verb) in
                    [(old, new, self.narrower, "no longer"), (new, old, self.wider, "now")]
                {
                    if let Some(value) = from.keys().find(|value| !to.contains_key(*value)) {
                        note(impact, format!("It {verb} has the value {}.", quote(&value.to_string())));
                    }
                }
                if old.iter().any(|(value, title)| new.get(value).is_some_and(|other| other != title)) {
                    note(Impact::Wording, "The title of a value changed.".into());
                }
            }
            [None, Some(_)] => note(self.narrower, "It now has only listed values.".into()),
            [Some(_), None] => note(self.wider, "It no longer has only listed values.".into()),
            [None, None] if cases[0].kind == cases[1].kind => {}
            [None, None] => {
                let impact = if cases[1].kind == Type::Integer { self.narrower } else { self.wider };
                note(impact, format!("It is now {}.", cases[1].kind.phrase()));
            }
        }
        for name in ANNOTATIONS {
            if keyword(&self.graphs[0], ids[0], name) != keyword(&self.graphs[1], ids[1], name) {
                let impact = if among(name, "title description examples example deprecated") {
                    Impact::Wording
                } else {
                    Impact::Compatible
                };
                notes.push(Note::new(impact, self.places(ids, name), format!("Its `{name}` changed.")));
            }
        }
        notes
    }

    /// These do not merge as other rules do, so each is matched with one that means the same.
    fn compare_conditions(&mut self, ids: Pair, name: &str, depth: usize) -> Option<Vec<Note>> {
        let graphs = self.graphs;
        let [old, mut new] = [0, 1].map(|side| {
            Vec::from_iter(
                ids[side]
                    .iter()
                    .map(|&id| &graphs[side][id])
                    .filter_map(|node| Some((node, node.single(name)?))),
            )
        });
        let place = |node: &Node| Some(child(&node.location, name));
        let mut notes = Vec::new();
        'old: for (node, test) in old {
            for at in 0..new.len() {
                if self.compare([&[test], &[new[at].1]], depth)?.iter().all(|it| it.impact == Impact::Wording)
                {
                    let (other, _) = new.remove(at);
                    for branch in ["then", "else"].into_iter().filter(|_| name == "if") {
                        let [old, new] = [node, other].map(|node| node.single(branch));
                        notes.extend_from_slice(&self.compare([old.as_slice(), new.as_slice()], depth)?);
                    }
                    continue 'old;
                }
            }
            notes.push(Note::new(self.wider, [place(node), None], format!("One `{name}` is gone.")));
        }
        notes.extend(new.iter().map(|(node, _)| {
            Note::new(self.narrower, [None, place(node)], format!("It has a new `{name}`."))
        }));
        Some(notes)
    }

    /// Where each side has a keyword, or with `""` what cannot be read.
    fn places(&self, ids: Pair, name: &str) -> [Option<String>; 2] {
        [0, 1].map(|side| {
            let mut nodes = ids[side].iter().map(|&id| &self.graphs[side][id]);
            match name {
                "" => nodes.find(|node| !node.unread.is_empty()).map(|node| node.location.clone()),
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

fn is_like(one: Type, other: Type) -> bool {
    one == other || [one, other].iter().all(|kind| matches!(kind, Type::Number | Type::Integer))
}

fn keywords_of(kind: Type) -> &'static str {
    match kind {
        Type::String => "minLength maxLength pattern format",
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
    match name {
        "required" => node.required.iter().cloned().collect(),
        "dependentRequired" => node
            .dependent_required
            .iter()
            .flat_map(|(key, names)| names.iter().map(move |it| child(key, it)))
            .collect(),
        "unread" => node.unread.iter().map(|(keyword, value)| format!("{keyword}{value}")).collect(),
        _ => node.get(name).filter(|value| **value != false).map(Value::to_string).into_iter().collect(),
    }
}
