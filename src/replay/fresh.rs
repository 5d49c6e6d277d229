//! The values that the live page gave in place of recorded ones.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;

use super::Replay;
use super::diff::Diff;
use super::ids::{self, Sign, Spot};
use super::judge::Live;
use super::links::{Met, Source};
use super::moved::{Candidate, Results};
use super::swaps::Swaps;
use crate::secrets::{Shape, placeholder};
use crate::text::count;

/// The most fresh values that a step names.
const NAMED: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Fresh {
    /// By position in the replay's sources. One that the live result lacked has none.
    pub by_source: HashMap<usize, String>,
    /// The sources whose value is no new id, and has changed all the same.
    pub changed: std::collections::HashSet<usize>,
    /// The ids that changed, from recorded to live.
    pub forward: Swaps,
    pub backward: Swaps,
    /// What the live page had where the trace has a placeholder, and in which step, by name.
    pub secrets: HashMap<String, (String, usize)>,
    /// What the trace has up to this step's input, read only as far as needed.
    pub met: (Met, usize),
}

impl Fresh {
    pub fn secret(&self, name: &str) -> Option<&str> {
        self.secrets.get(name).map(|(value, _)| &**value)
    }
}

/// The recorded and the live text at each path.
pub(super) type Pairs = IndexMap<String, [String; 2]>;

impl Replay {
    /// Learns what a step's live result has where the recorded one has a secret, a linked value or a new id.
    pub(super) fn take_fresh(&mut self, step: usize, live: &mut Live, sides: [&Value; 2]) {
        let first = self.sources.partition_point(|source| source.step < step);
        let own = (first..self.sources.len()).take_while(|index| self.sources[*index].step == step);
        let used: Vec<_> = own.filter(|index| self.is_used(*index)).collect();
        let needed: std::collections::HashSet<_> =
            used.iter().map(|index| &*self.sources[*index].path).collect();
        let mut pairs = Pairs::new();
        if !used.is_empty() || sides[0] != sides[1] {
            Diff::new(self, step, None).pair_leaves("", sides[0], sides[1], &mut |path, texts| {
                if texts[0] != texts[1] || needed.contains(path) {
                    pairs.insert(path.to_owned(), texts.map(str::to_owned));
                }
            });
        }
        let tool = self.steps[step].tool.clone();
        let results = OnceCell::new();
        let results = || results.get_or_init(|| Results::of(&tool.name, sides));
        let (secrets, plain): (Vec<_>, Vec<_>) =
            used.into_iter().partition(|index| placeholder::occurs_in(&self.sources[*index].value));

        let (mut lines, mut words) = (Vec::new(), HashMap::new());
        for index in plain {
            let source = &self.sources[index];
            let in_place = pairs.get(&source.path).and_then(|[recorded, live]| {
                let Some(start) = source.within else { return Some(&**live) };
                let words = words.entry(source.path.clone()).or_insert_with(|| {
                    let words = ids::side_by_side(recorded, live).into_iter();
                    words.map(|[own, other]| (own.start, other)).collect::<HashMap<_, _>>()
                });
                Some(&live[words.get(&start)?.clone()])
            });
            // A list in another order still has the item that was chosen from it.
            let is_reordered = || {
                let is_counted = ids::is_number(&source.value) && !self.steps[step].only_reads;
                results().still_has(source) && (!is_counted || results().are_same_ids(&source.path))
            };
            let value = match in_place {
                _ if in_place == Some(&source.value) || is_reordered() => Some(&*source.value),
                value => value.filter(|value| ids::can_stand_for(&source.value, value)),
            };
            let found = value.map(|value| Candidate { path: source.path.clone(), value: value.to_owned() });
            lines.extend(self.carry_or_look(index, found, live, &results));
        }
        live.made = self.take_made(step, live, &pairs, &results);
        for (path, [template, text]) in pairs.iter().filter(|(_, [it, _])| placeholder::occurs_in(it)) {
            let expected = self.expected_text(Spot { tool: &tool.name, path }, template, Some(text));
            let timed = super::times::with_live_times(&expected, text, self.clocks(step, live)).into_owned();
            self.take_secrets(step, &timed, text);
        }
        for index in secrets {
            let source = &self.sources[index];
            let value = placeholder::whole(&source.value).and_then(|secret| self.fresh.secret(secret.name));
            let found = value.map(|value| Candidate { path: source.path.clone(), value: value.to_owned() });
            lines.extend(self.carry_or_look(index, found, live, &results));
        }
        let more = lines.len().saturating_sub(NAMED);
        live.notes.extend(lines.into_iter().take(NAMED));
        live.notes.extend((more > 0).then(|| format!("So it is for {}.", count(more, "more value"))));
    }

    /// Whether a link from this source is on.
    pub(super) fn is_used(&self, source: usize) -> bool {
        self.sources[source].links.iter().any(|(step, link)| self.steps[*step].links[*link].on)
    }

    fn carry_or_look<'r>(
        &mut self,
        index: usize,
        found: Option<Candidate>,
        live: &mut Live,
        results: &dyn Fn() -> &'r Results,
    ) -> Option<String> {
        let source = &self.sources[index];
        let can_be_it = |value: &str| match placeholder::whole(&source.value) {
            Some(secret) => Shape::could_be(self.removed.shape(secret.name), value),
            None => ids::can_stand_for(&source.value, value),
        };
        let found = match found {
            Some(found) => Ok(found),
            // The id in an error is that of the error.
            None if live.call.outcome != self.trace.calls[source.step].outcome => Err(Vec::new()),
            None => results().new_place(source, &self.steps[source.step].tool.name, &can_be_it),
        };
        found
            .map_err(|candidates| live.lost.push((index, candidates)))
            .ok()
            .and_then(|it| self.carry(index, it))
    }

    /// Takes `found` for a source's value. Gives a line if that is news.
    pub(super) fn carry(&mut self, index: usize, found: Candidate) -> Option<String> {
        let Source { step, path, value: recorded, mut kind, used_as, .. } = self.sources[index].clone();
        kind.sign = kind.sign.max(used_as.map(|used| used.sign.min(Sign::Keyed)).unwrap_or_default());
        let Candidate { path: place, value } = found;
        let is_secret = placeholder::occurs_in(&recorded);
        if is_secret {
            self.take_secrets(step, &recorded, &value);
        } else if value != recorded && !self.take_new_id(step, [&recorded, &value], &kind) {
            self.fresh.changed.insert(index);
        }
        let line = if place != path {
            Some(format!("The value of {path} is now at {place}, and later steps take it from there."))
        } else {
            (!is_secret && value != recorded)
                .then(|| format!("{path} is now {value}, which later steps use in place of {recorded}."))
        };
        self.fresh.by_source.insert(index, value);
        line
    }

    /// A recorded text as the live page should have it: on its origin, and with its fresh ids.
    pub(super) fn expected_text<'t>(
        &self,
        spot: Spot,
        recorded: &'t str,
        live: Option<&str>,
    ) -> Cow<'t, str> {
        let text = self.fresh.forward.apply(spot, recorded, live);
        if let Cow::Owned(moved) = self.moved_text(&text) { moved.into() } else { text }
    }
}
