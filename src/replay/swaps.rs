//! Ids to put in place of others: the live ones for the recorded, or the other way round.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::ids::{self, Kind, MIN_UNIQUE_LENGTH, Sign, Spot, word_ranges};
use crate::json;

/// A cart and a todo can both have had the id 1, so each value has a list.
#[derive(Debug, Default)]
pub(super) struct Swaps(HashMap<String, Vec<(String, Kind)>>);

impl Swaps {
    pub fn add(&mut self, from: &str, to: &str, kind: &Kind) {
        self.0.entry(from.to_owned()).or_default().push((to.to_owned(), kind.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, value: &str, kind: &Kind) -> bool {
        self.0.get(value).is_some_and(|swaps| swaps.iter().any(|(_, known)| known.fits(kind, value)))
    }

    /// `other` is what the other side has at this spot, which settles what a number stands for.
    pub fn apply<'t>(&self, spot: Spot, text: &'t str, other: Option<&str>) -> Cow<'t, str> {
        let whole = self.0.contains_key(text).then_some(0..text.len());
        let words =
            word_ranges(text).filter(|word| whole.is_none() && self.0.contains_key(&text[word.clone()]));
        let ranges: Vec<_> =
            if self.0.is_empty() { Vec::new() } else { whole.clone().into_iter().chain(words).collect() };
        if ranges.is_empty() {
            return text.into();
        }
        let kinds: HashMap<_, _> = ids::find(spot, text).into_iter().map(|id| (id.range, id.kind)).collect();
        let others: HashMap<Range<usize>, &str> = match (other, whole) {
            (Some(other), Some(whole)) => [(whole, other)].into(),
            (Some(other), None) => {
                ids::side_by_side(text, other).into_iter().map(|[own, its]| (own, &other[its])).collect()
            }
            (None, _) => HashMap::new(),
        };
        let edits = ranges.into_iter().filter_map(|range| {
            let (value, other) = (&text[range.clone()], others.get(&range).copied());
            let swap = self.choose(spot, value, kinds.get(&range), other)?;
            Some((range, swap.to_owned()))
        });
        json::splice(text, edits.collect())
    }

    fn choose(&self, spot: Spot, value: &str, kind: Option<&Kind>, other: Option<&str>) -> Option<&str> {
        let mut swaps = self.0.get(value)?.iter();
        if value.len() >= MIN_UNIQUE_LENGTH && !ids::is_number(value) {
            return swaps.next().map(|(to, _)| &**to);
        }
        // An id of 1 is not every 1. But a `parentId` that changed just as a todo's did is that todo's.
        let kind = kind?;
        let may_refer = kind.sign > Sign::Possible && !kind.is_standing(spot.tool);
        let narrowed = kind.clone().narrowed();
        // Where both sides have the same number, it takes a name to tell that it should have changed.
        if other == Some(value) {
            let is_named = may_refer
                && !spot.is_in_list()
                && (kind.subject.is_some() || !ids::makes_something(spot.tool));
            return swaps
                .find(|(_, known)| is_named && known.clone().narrowed().agrees(&narrowed))
                .map(|(to, _)| &**to);
        }
        let seen = swaps
            .clone()
            .find(|(to, known)| other == Some(to) && (may_refer || known.fits(&narrowed, value)));
        seen.or_else(|| swaps.find(|(_, known)| known.fits(&narrowed, value))).map(|(to, _)| &**to)
    }
}
