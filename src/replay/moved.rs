//! Finds a linked value again in a result that has changed its layout.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::ids::{self, Kind, MIN_UNIQUE_LENGTH, Sign, Spot, word_ranges};
use super::leaves::visit_leaves;
use super::links::Source;
use crate::json::pointer::in_every_item;
use crate::text::words::among;

/// Among more ids than this, none is taken for the one that moved.
const MAX_CANDIDATES: usize = 50;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub path: String,
    pub value: String,
}

/// The recorded and the live result of one step, to look values up in.
pub(super) struct Results {
    sides: [Side; 2],
    changed_places: HashSet<String>,
}

#[derive(Default)]
struct Side {
    /// Its values and their words that are too long to be there by chance.
    long: HashSet<String>,
    /// The ids at each path, with `*` for its positions in lists.
    places: HashMap<String, HashSet<String>>,
    /// The ids, by their positions in lists.
    ids: HashMap<Vec<usize>, Vec<(Candidate, Kind)>>,
}

impl Results {
    pub fn of(tool: &str, sides: [&Value; 2]) -> Self {
        let read = |value| {
            let mut side = Side::default();
            visit_leaves(value, &mut |path, text| {
                let words = word_ranges(text).map(|word| &text[word]).chain([text]);
                side.long.extend(words.filter(|word| word.len() >= MIN_UNIQUE_LENGTH).map(str::to_owned));
                let place = side.places.entry(in_every_item(path)).or_default();
                for id in ids::find(Spot { tool, path }, text) {
                    let found = Candidate { path: path.to_owned(), value: text[id.range].to_owned() };
                    place.insert(found.value.clone());
                    side.ids.entry(positions(path)).or_default().push((found, id.kind));
                }
            });
            side
        };
        let sides = sides.map(read);
        let changed = sides[0].places.iter().filter(|(place, ids)| sides[1].places.get(*place) != Some(ids));
        Self { changed_places: changed.map(|(place, _)| place.clone()).collect(), sides }
    }

    /// Whether the live result has a source's value at its place, or in another item of its list.
    pub fn still_has(&self, source: &Source) -> bool {
        self.sides[1].places.get(&in_every_item(&source.path)).is_some_and(|ids| ids.contains(&source.value))
    }

    /// Whether both results have the same ids in the lists at `path`. A counter that is one further on gives
    /// some that the recording has too.
    pub fn are_same_ids(&self, path: &str) -> bool {
        !self.changed_places.contains(&in_every_item(path))
    }

    /// Whether a recorded and a live id differ just because their list is in another order.
    pub fn has_only_shifted(&self, path: &str, [old, new]: [&str; 2]) -> bool {
        let [recorded, live] = &self.sides;
        self.are_same_ids(path)
            || !ids::is_number(old) && live.long.contains(old) && recorded.long.contains(new)
    }

    /// The one id that is new in the live result and fits best, or else those that it could be.
    pub fn new_place(
        &self,
        source: &Source,
        tool: &str,
        can_be_it: &dyn Fn(&str) -> bool,
    ) -> Result<Candidate, Vec<Candidate>> {
        let [recorded, live] = &self.sides;
        if !ids::is_number(&source.value) && live.long.contains(&source.value) {
            return Ok(Candidate { path: source.path.clone(), value: source.value.clone() });
        }
        let ids = live.ids.get(&positions(&source.path)).filter(|ids| ids.len() <= MAX_CANDIDATES);
        let new = ids.into_iter().flatten().filter(|(found, kind)| {
            let is_new_place =
                found.path == source.path || !recorded.places.contains_key(&in_every_item(&found.path));
            let would_link = source.used_as.as_ref().is_some_and(|used| kind.fits(used, &source.value));
            is_new_place
                && would_link
                && (found.value == source.value || !recorded.long.contains(&found.value))
                && can_be_it(&found.value)
        });
        let rank = |(found, kind): &&(Candidate, Kind)| {
            let narrowed = kind.clone().narrowed();
            let agrees =
                [&source.kind].into_iter().chain(&source.used_as).any(|known| narrowed.agrees(known));
            let is_of_the_call =
                kind.subject.as_ref().is_some_and(|noun| among(noun, "correlation request trace"));
            let is_unlikely = kind.sign == Sign::Possible || is_of_the_call || kind.is_standing(tool);
            let shared_keys =
                found.path.rsplit('/').zip(source.path.rsplit('/')).take_while(|(a, b)| a == b).count();
            (agrees || !is_unlikely).then_some((
                agrees,
                ids::have_one_shape(&source.value, &found.value),
                shared_keys,
            ))
        };
        let best = new.clone().filter_map(|candidate| rank(&candidate)).max();
        let mut likeliest =
            new.clone().filter(|it| best.is_some() && rank(it) == best).map(|(found, _)| found);
        match likeliest.next() {
            Some(first) if likeliest.all(|other| other.value == first.value) => Ok(first.clone()),
            _ => Err(new.map(|(found, _)| found.clone()).collect()),
        }
    }
}

/// Without those of first items, since MCP wraps a whole result in a list of one.
fn positions(path: &str) -> Vec<usize> {
    path.split('/').flat_map(str::parse).filter(|position| *position > 0).collect()
}
