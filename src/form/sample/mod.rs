//! Writes a plausible input that the schema accepts.
//!
//! Each place has a short list of candidates, best first. The search takes the first of each, asks the
//! validator, and moves on to the next candidate only where it complains.

mod numbers;
mod pattern;
mod words;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::{Map, Value};

use super::catalog::Catalog;
use super::shape::{Kind, Shape, Slot};
use crate::json::pointer;
use crate::schema::{NodeId, Problem};

const MAX_ROUNDS: usize = 60;
/// Values written in all rounds together.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 32;
/// Optional keys are filled down to this depth.
const OPTIONAL_DEPTH: usize = 3;
/// Past this many values, only the top level gets optional keys.
const ENOUGH_VALUES: usize = 100;

/// An input that `schema` accepts, as far as it can be checked, or `None`.
pub(crate) fn sample(schema: &Value) -> Option<Value> {
    search(&Catalog::new(schema), 0)
}

/// Starts from the root's variant number `first`.
pub(super) fn search(catalog: &Catalog, first: usize) -> Option<Value> {
    attempt(catalog, first, false).or_else(|| attempt(catalog, first, true))
}

fn attempt(catalog: &Catalog, first: usize, may_set_apart: bool) -> Option<Value> {
    let validator = catalog.validator(NodeId::ROOT).ok()?;
    let mut search = Search {
        catalog,
        turns: HashMap::from([(String::new(), Turn { variant: first, candidate: 0 })]),
        demanded: HashSet::new(),
        picked: HashMap::new(),
        ancestors: Vec::new(),
        values_left: MAX_VALUES,
        may_set_apart,
    };
    for _ in 0..MAX_ROUNDS {
        search.picked.clear();
        let value = search.value("", &catalog.root, Context { name: "", nth: 0 })?;
        let is_chosen =
            |at: &str, branch| search.picked.get(at).is_some_and(|shape| shape.branches.contains(&branch));
        let problems = validator.check_branches(&value, &is_chosen).ok()?;
        if problems.is_empty() {
            return Some(value);
        }
        search.learn(&value, &problems);
    }
    None
}

/// A key for a new entry of a map: one that its schema suggests, or `key`, `key2` and so on.
pub(super) fn unused_key(catalog: &Catalog, shape: &Shape, members: &Map<String, Value>) -> String {
    let is_free = |key: &String| !members.contains_key(key) && !shape.properties.contains_key(key);
    let suggested = (0..=members.len().min(100)).filter_map(|nth| match catalog.key_slot(shape) {
        Some(slot) => {
            let names = &slot.variants[0];
            let has_rules = matches!(names.kind, Kind::Choice(_)) || !names.about.rules.is_empty();
            let keys = literals(catalog, names, Context { name: "key", nth });
            let is_allowed = |key: &&Value| {
                names.nodes.iter().all(|&id| catalog.validator(id).is_ok_and(|rules| rules.accepts(key)))
            };
            keys.iter().filter(|_| has_rules).find(is_allowed)?.as_str().map(String::from)
        }
        None => pattern::matching(catalog.key_patterns(shape).next()?.0, 1, nth),
    });
    let numbered = (1usize..).map(|number| if number == 1 { "key".into() } else { format!("key{number}") });
    suggested.chain(numbered).find(is_free).unwrap_or_default()
}

/// What a value's surroundings suggest.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The nearest key.
    name: &'a str,
    /// Its index in the nearest array, so that items differ.
    nth: usize,
}

#[derive(Clone, Copy, Default)]
struct Turn {
    variant: usize,
    candidate: usize,
}

/// Which optional keys an object gets.
#[derive(Clone, Copy)]
enum Optional {
    All,
    None,
    Only(usize),
}

struct Search<'a> {
    catalog: &'a Catalog,
    turns: HashMap<String, Turn>,
    /// Optional keys that turned out to be needed.
    demanded: HashSet<String>,
    /// The shape of each value of this round.
    picked: HashMap<String, Rc<Shape>>,
    ancestors: Vec<Rc<Shape>>,
    values_left: usize,
    /// A last resort, since it writes keys that mean nothing.
    may_set_apart: bool,
}

impl Search<'_> {
    fn learn(&mut self, value: &Value, problems: &[Problem]) {
        let places: HashSet<&str> = problems.iter().map(|problem| problem.pointer.as_str()).collect();
        let mut blamed = HashSet::new();
        for &at in &places {
            if value.pointer(at).is_some() {
                blamed.insert(at);
            } else if !self.demanded.insert(at.into()) {
                blamed.extend(pointer::split(at).map(|(parent, _)| parent));
            }
        }
        // Mending a part may mend the whole.
        let is_inside =
            |inner: &str, outer| pointer::within(inner, outer).is_some_and(|rest| !rest.is_empty());
        for &at in blamed.iter().filter(|at| !blamed.iter().any(|other| is_inside(other, at))) {
            self.turns.entry(at.into()).or_default().candidate += 1;
        }
    }

    /// The current candidate for a place, or `None` once all have failed.
    fn value(&mut self, at: &str, slot: &Slot, context: Context) -> Option<Value> {
        let mut turn = self.turns.get(at).copied().unwrap_or_default();
        while let Some(shape) = slot.variants.get(turn.variant) {
            self.values_left = self.values_left.checked_sub(1)?;
            if let Some(value) = self.candidate(at, slot, shape, turn.candidate, context) {
                self.picked.insert(at.into(), shape.clone());
                return Some(value);
            }
            turn = Turn { variant: turn.variant + 1, candidate: 0 };
            self.turns.retain(|other, _| pointer::within(other, at).is_none());
            self.demanded.retain(|other| pointer::within(other, at).is_none_or(str::is_empty));
            self.turns.insert(at.into(), turn);
        }
        (slot.nullable && turn.candidate == 0).then_some(Value::Null)
    }

    fn candidate(
        &mut self,
        at: &str,
        slot: &Slot,
        shape: &Rc<Shape>,
        index: usize,
        context: Context,
    ) -> Option<Value> {
        let mut literals = literals(self.catalog, shape, context);
        if index < literals.len() {
            // A problem inside a given value is that value's own.
            let is_blamed = |(other, turn): (&String, &Turn)| {
                turn.candidate > 0 && pointer::within(other, at).is_some_and(|rest| !rest.is_empty())
            };
            let is_demanded =
                |other: &String| pointer::within(other, at).is_some_and(|rest| !rest.is_empty());
            let has_parts = literals[index].is_object() || literals[index].is_array();
            if !(has_parts && (self.turns.iter().any(is_blamed) || self.demanded.iter().any(is_demanded))) {
                return Some(literals.swap_remove(index));
            }
        }
        let index = index.saturating_sub(literals.len());
        if !shape.kind.is_container() || self.ancestors.len() >= MAX_DEPTH || self.recurs(shape) > 1 {
            return None;
        }
        self.ancestors.push(shape.clone());
        let optional_keys = shape.properties.len() - shape.required.len();
        let value = match (&shape.kind, index) {
            (Kind::Array, 0 | 1) => self.array(at, shape, index == 0, context),
            (Kind::Object, 0) => self.object(at, shape, Optional::All, context),
            (Kind::Object, 1) => self.object(at, shape, Optional::None, context),
            (Kind::Object, _) if index - 2 < optional_keys => {
                self.object(at, shape, Optional::Only(index - 2), context)
            }
            (Kind::Object, _) if index - 2 == optional_keys && self.may_set_apart => {
                self.object(at, shape, Optional::All, context).map(|value| self.set_apart(value, shape, slot))
            }
            _ => None,
        };
        self.ancestors.pop();
        value
    }

    /// Where a `oneOf`'s objects require nothing, the only way to fit just one is to break each of the others.
    fn set_apart(&self, mut object: Value, shape: &Shape, slot: &Slot) -> Value {
        for other in &slot.variants {
            let refuses_null = |key: &&String| {
                let member = self.catalog.member(other, key);
                !shape.properties.contains_key(*key) && !member.nullable
            };
            if let Some((members, key)) =
                object.as_object_mut().zip(other.properties.keys().find(refuses_null))
            {
                members.insert(key.clone(), Value::Null);
            }
        }
        object
    }

    fn recurs(&self, shape: &Rc<Shape>) -> usize {
        self.ancestors.iter().filter(|ancestor| Rc::ptr_eq(ancestor, shape)).count()
    }

    /// Whether a value that could be left out would make the sample more useful.
    fn is_worth_filling(&self, slot: &Slot, name: &str) -> bool {
        let (depth, first) = (self.ancestors.len(), &slot.variants[0]);
        (depth <= 1 || depth <= OPTIONAL_DEPTH && self.picked.len() < ENOUGH_VALUES)
            && self.recurs(first) == 0
            && self.catalog.keyword(first, "deprecated") != Some(&Value::Bool(true))
            && !words::is_issued_by_the_page(name)
    }

    fn object(&mut self, at: &str, shape: &Rc<Shape>, optional: Optional, context: Context) -> Option<Value> {
        let value = self.members(at, shape, optional, context)?;
        let refined = self.catalog.refine(shape, &value);
        if Rc::ptr_eq(&refined, shape) { Some(value) } else { self.members(at, &refined, optional, context) }
    }

    fn members(&mut self, at: &str, shape: &Shape, optional: Optional, context: Context) -> Option<Value> {
        let mut members = Map::new();
        let mut optional_index = 0..;
        let demanded = self
            .demanded
            .iter()
            .filter_map(|other| pointer::split(other).filter(|(parent, _)| *parent == at));
        let mut undeclared: Vec<String> = demanded
            .map(|(_, key)| key.into_owned())
            .filter(|key| !shape.properties.contains_key(key))
            .collect();
        undeclared.sort();
        for key in shape.properties.keys().chain(&undeclared) {
            let (slot, place) = (self.catalog.member(shape, key), pointer::child(at, key));
            let is_required = shape.required.contains(key);
            let is_wanted = is_required
                || match optional {
                    Optional::All => self.is_worth_filling(&slot, key),
                    Optional::None => false,
                    Optional::Only(index) => optional_index.next() == Some(index),
                }
                || self.demanded.contains(&place);
            match is_wanted.then(|| self.value(&place, &slot, Context { name: key, ..context })).flatten() {
                Some(value) => drop(members.insert(key.clone(), value)),
                None if is_required => return None,
                None => {}
            }
        }
        let shows_an_entry = matches!(optional, Optional::All)
            && !at.is_empty()
            && shape.properties.is_empty()
            && self.catalog.is_map(shape);
        let least = self.catalog.bound(shape, "minProperties").map_or(0, |least| least as usize);
        while members.len() < least.max(shows_an_entry.into()).min(200) {
            let key = unused_key(self.catalog, shape, &members);
            let context = Context { name: "value", nth: members.len() };
            let Some(value) =
                self.value(&pointer::child(at, &key), &self.catalog.member(shape, &key), context)
            else {
                break;
            };
            members.insert(key, value);
        }
        Some(members.into())
    }

    fn array(&mut self, at: &str, shape: &Shape, is_generous: bool, context: Context) -> Option<Value> {
        let count = |keyword| self.catalog.bound(shape, keyword).map(|count| count as usize);
        let contained = self.catalog.contained(shape);
        let (tuple, containing) = (
            self.catalog.tuple_length(shape),
            contained.as_ref().map_or(0, |_| count("minContains").unwrap_or(1)),
        );
        let least = count("minItems").unwrap_or(0).max(if containing > 0 {
            tuple.saturating_add(containing)
        } else {
            0
        });
        let recurs = self.recurs(&self.catalog.item(shape, 0).variants[0]) > 0;
        let wanted = if is_generous && !recurs { least.max(tuple).max(1) } else { least };
        let mut items = Vec::new();
        for index in 0..wanted.min(self.catalog.max_items(shape)) {
            let slot = contained.clone().filter(|_| index >= tuple && index - tuple < containing);
            let slot = slot.unwrap_or_else(|| self.catalog.item(shape, index));
            match self.value(&format!("{at}/{index}"), &slot, Context { nth: index, ..context }) {
                Some(item) => items.push(item),
                None if index < least => return None,
                None => break,
            }
        }
        Some(items.into())
    }
}

/// Ready-made values for a shape: the schema's own examples and default, then ours.
fn literals(catalog: &Catalog, shape: &Shape, context: Context) -> Vec<Value> {
    let examples = catalog.keyword(shape, "examples").and_then(Value::as_array).into_iter().flatten().take(5);
    let given = examples.chain(catalog.keyword(shape, "example")).chain(&shape.about.default);
    let says_something = |value: &&Value| match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => true,
    };
    let given = given.filter(says_something).filter(|value| shape.kind.shows(value));
    let mut values: Vec<Value> = given.skip(context.nth).cloned().collect();
    match &shape.kind {
        Kind::Text | Kind::Any => {
            values.extend(words::candidates(catalog, shape, context).into_iter().map(Value::from))
        }
        Kind::Number { whole } => values.extend(numbers::candidates(catalog, shape, *whole, context)),
        Kind::Boolean => values.extend([context.nth % 2 == 1, context.nth % 2 != 1].map(Value::from)),
        Kind::Choice(choices) => {
            // An empty option is usually a select's "Choose one".
            let (empty, real): (Vec<_>, Vec<_>) =
                choices.iter().map(|choice| &choice.value).partition(|value| *value == "");
            let rotated = real.iter().cycle().skip(context.nth % real.len().max(1)).take(real.len().min(12));
            values.extend(rotated.chain(&empty).map(|value| (*value).clone()));
        }
        Kind::Object | Kind::Array => {}
    }
    if shape.kind == Kind::Any {
        values.extend([1.into(), true.into(), Map::new().into(), Value::Array(Vec::new()), Value::Null]);
    }
    values
}
