//! The rows of the Log view: entries filtered, with bursts of registrations folded.

use std::collections::HashSet;

use super::search::Search;
use super::{Caller, Entry, EntryId, EntryKind, Outcome, Recording};
use crate::Millis;

/// This many registrations in a row, each within the gap of the one before, fold into one row.
const BURST: usize = 3;
const BURST_GAP: Millis = 250.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    All,
    Calls,
    Events,
    Problems,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LogFilter {
    /// Its case does not matter.
    pub text: String,
    pub kind: Kind,
    pub outcome: Option<Outcome>,
    pub caller: Option<Caller>,
}

impl Caller {
    pub const ALL: [Self; 6] =
        [Self::You, Self::Replay, Self::Probe, Self::Agent, Self::Page, Self::External];
}

/// `entry` is a position in [`Recording::entries`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    Entry {
        entry: u32,
        in_burst: bool,
    },
    /// Heads a burst. Its members follow when it is open.
    Burst {
        entry: u32,
        added: u32,
        removed: u32,
        open: bool,
    },
}

/// Keeps its search for as long as the text stays the same.
#[derive(Debug, Default)]
pub struct LogRows {
    text: String,
    search: Option<Search>,
}

impl Row {
    pub fn entry(self) -> usize {
        let (Self::Entry { entry, .. } | Self::Burst { entry, .. }) = self;
        entry as usize
    }
}

impl LogRows {
    /// `open` holds the first entry of each burst that the user has unfolded.
    pub fn compute(
        &mut self,
        recording: &Recording,
        filter: &LogFilter,
        open: &HashSet<EntryId>,
    ) -> Vec<Row> {
        let entries = recording.entries();
        let text = filter.text.trim();
        if self.text != text {
            let search = (!text.is_empty()).then(|| Search::new(text, recording)).flatten();
            *self = Self { text: text.to_owned(), search };
        }
        if let Some(search) = &mut self.search {
            search.read_frames(recording);
        }
        let shown: Vec<u32> = (0..)
            .zip(entries)
            .filter(|(_, entry)| self.passes(recording, entry, filter))
            .map(|(position, _)| position)
            .collect();

        let at = |position: u32| &entries[position as usize];
        let is_change = |entry: &Entry| matches!(entry.kind, EntryKind::Added(_) | EntryKind::Removed(_));
        let in_one_burst = |a: &u32, b: &u32| {
            is_change(at(*a)) && is_change(at(*b)) && at(*b).time - at(*a).time <= BURST_GAP
        };
        let mut rows = Vec::with_capacity(shown.len());
        for run in shown.chunk_by(in_one_burst) {
            let in_burst = run.len() >= BURST && text.is_empty();
            let open = !in_burst || open.contains(&at(run[0]).id);
            if in_burst {
                let added =
                    run.iter().filter(|position| matches!(at(**position).kind, EntryKind::Added(_))).count()
                        as u32;
                rows.push(Row::Burst { entry: run[0], added, removed: run.len() as u32 - added, open });
            }
            if open {
                rows.extend(run.iter().map(|&entry| Row::Entry { entry, in_burst }));
            }
        }
        rows
    }

    fn passes(&mut self, recording: &Recording, entry: &Entry, filter: &LogFilter) -> bool {
        let id = if let EntryKind::Call(id) = entry.kind { Some(id) } else { None };
        let call = || id.and_then(|id| recording.call(id));
        let of_kind = match filter.kind {
            Kind::All => true,
            Kind::Calls => id.is_some(),
            Kind::Events => id.is_none(),
            Kind::Problems => {
                matches!(entry.kind, EntryKind::Refused(_) | EntryKind::Dropped(_))
                    || call()
                        .is_some_and(|call| call.outcome.is_failure() || call.outcome == Outcome::Interrupted)
            }
        };
        of_kind
            && filter.outcome.is_none_or(|outcome| call().is_some_and(|call| call.outcome == outcome))
            && filter.caller.is_none_or(|caller| call().is_some_and(|call| call.caller == caller))
            && self.search.as_mut().map_or(self.text.is_empty(), |search| search.finds(entry, call()))
    }
}
