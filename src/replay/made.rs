//! The ids that a call made, which are new in every replay and so are compared by their shape.

use std::collections::HashMap;

use super::Replay;
use super::fresh::Pairs;
use super::ids::{self, Kind, MIN_UNIQUE_LENGTH, Sign, Spot, word_ranges};
use super::judge::{Live, observe};
use super::leaves::visit_leaves;
use super::links::uses;
use super::moved::Results;
use crate::json::{self, Scalar};
use crate::trace::mirrors::Outcome;

impl Replay {
    /// From here on, each live id is expected wherever the trace has the recorded one. Gives their paths.
    pub(super) fn take_made<'r>(
        &mut self,
        step: usize,
        live: &Live,
        pairs: &Pairs,
        results: &dyn Fn() -> &'r Results,
    ) -> Vec<String> {
        let (tool, mut paths) = (self.steps[step].tool.clone(), Vec::new());
        if self.steps[step].only_reads || live.tool.is_read_only() {
            return paths;
        }
        // The numbers in a failure are those of its cause.
        let least = if live.call.outcome == Outcome::Completed { Sign::Named } else { Sign::Generated };
        // With its links off, a value is compared as it was recorded.
        let own = &self.sources[self.sources.partition_point(|source| source.step < step)..];
        let linked =
            own.iter().take_while(|source| source.step == step).filter(|source| !source.links.is_empty());
        let mut held = super::links::Met::default();
        linked.for_each(|source| held.add(&source.value, &source.kind));

        for (path, [recorded, seen]) in pairs.iter().filter(|(_, [recorded, seen])| recorded != seen) {
            for ([old, new], kind) in changed_ids(Spot { tool: &tool.name, path }, [recorded, seen]) {
                let is_made = kind.sign >= least
                    && (kind.subject.is_some() || !ids::only_shows(&tool.name))
                    && (ids::looks_made(old) || ids::looks_made(new))
                    && !held.has(old, &kind)
                    && !results().has_only_shifted(path, [old, new])
                    && !self.was_met(step, old, &kind);
                paths.extend((is_made && self.take_new_id(step, [old, new], &kind)).then(|| path.clone()));
            }
        }
        paths.dedup();
        paths
    }

    /// Whether a live value is just another run's id in the recorded one's place. If so, it is expected from here on.
    pub(super) fn take_new_id(&mut self, step: usize, [old, new]: [&str; 2], kind: &Kind) -> bool {
        let (planned, own) = (&self.steps[step], &kind.clone().narrowed());
        let is_standing =
            kind.is_standing(&planned.tool.name) || planned.only_reads && kind.is_of_standing_kind();
        let is_new = kind.sign > Sign::Possible
            && !is_standing
            && ids::have_one_shape(old, new)
            && !self.fresh.forward.has(old, own)
            && !self.fresh.backward.has(new, own)
            && (self.fresh.forward.has(new, own) || !self.was_met(step, new, kind));
        if is_new {
            self.fresh.forward.add(old, new, kind);
            self.fresh.backward.add(new, old, kind);
        }
        is_new
    }

    /// Whether the trace has it before this step's result.
    fn was_met(&mut self, step: usize, value: &str, kind: &Kind) -> bool {
        self.read_up_to(step);
        self.fresh.met.0.has(value, &kind.clone().narrowed())
    }

    fn read_up_to(&mut self, step: usize) {
        let (met, next) = &mut self.fresh.met;
        for index in std::mem::replace(next, step + 1)..=step {
            if let Some((call, step)) =
                index.checked_sub(1).map(|at| (&self.trace.calls[at], &self.steps[at]))
            {
                visit_leaves(&observe(call, &step.tool, false).value, &mut |path, text| {
                    let found = ids::find(Spot { tool: &step.tool.name, path }, text);
                    found.into_iter().for_each(|id| met.add(&text[id.range], &id.kind.narrowed()));
                });
            }
            let (call, step) = (&self.trace.calls[index], &self.steps[index]);
            // What a tool sent to another may be what it had just made.
            if step.part_of.is_none() {
                uses(step, call).iter().for_each(|used| met.add(&used.value, &used.kind));
                json::rewrite(call.input.as_ref().map_or("", |input| input.text()), |_, scalar| {
                    if let Scalar::String(text) = scalar
                        && text.len() >= MIN_UNIQUE_LENGTH
                        && !text.contains(' ')
                    {
                        met.add(text, &Kind::default());
                    }
                    None
                });
            }
        }
    }
}

/// The ids that differ between two texts. A random one can happen to look like a word, so either side may say so.
fn changed_ids<'t>(spot: Spot, texts: [&'t str; 2]) -> Vec<([&'t str; 2], Kind)> {
    let kinds = texts.map(|text| {
        ids::find(spot, text).into_iter().map(|id| (id.range, id.kind)).collect::<HashMap<_, _>>()
    });
    // Under an id's key, base64 is one value. A URL is still made of words.
    let is_one_value = word_ranges(texts[0]).nth(1).is_none()
        || spot.is_keyed() && !texts[0].contains("://") && !texts[0].contains(' ');
    let ranges = if is_one_value {
        vec![texts.map(|text| 0..text.len())]
    } else {
        ids::side_by_side(texts[0], texts[1])
    };
    let changed = ranges.into_iter().filter_map(|[old, new]| {
        let kind =
            [kinds[1].get(&new), kinds[0].get(&old)].into_iter().flatten().max_by_key(|kind| kind.sign)?;
        let values = [&texts[0][old], &texts[1][new]];
        (values[0] != values[1]).then(|| (values, kind.clone()))
    });
    changed.collect()
}
