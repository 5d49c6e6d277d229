//! The rows of the Log view: entries filtered, with bursts of registrations folded.

use std::collections::HashSet;

use regex::{Regex, RegexBuilder};

use super::{Call, Entry, EntryId, EntryKind, Outcome, Recording};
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
    /// Looked for in names, inputs, results and errors, whatever its case.
    pub text: String,
    pub kind: Kind,
    pub outcome: Option<Outcome>,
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

/// Remembers which finished entries match the text, so that a growing log is not searched again.
#[derive(Debug, Default)]
pub struct LogRows {
    text: String,
    pattern: Option<Regex>,
    /// By entry id, from `first_id` on.
    matches: Vec<Option<bool>>,
    first_id: u32,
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
            let pattern = (!text.is_empty())
                .then(|| RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build().ok());
            let first_id = entries.iter().map(|entry| entry.id.0).min().unwrap_or_default();
            *self = Self { text: text.to_owned(), pattern: pattern.flatten(), matches: Vec::new(), first_id };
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
        if !of_kind || filter.outcome.is_some_and(|outcome| call().is_none_or(|call| call.outcome != outcome))
        {
            return false;
        }
        let Some(pattern) = &self.pattern else { return self.text.is_empty() };
        let slot = entry.id.0.saturating_sub(self.first_id) as usize;
        if let Some(Some(known)) = self.matches.get(slot) {
            return *known;
        }
        let call = call();
        let found = match &entry.kind {
            EntryKind::Call(_) => call.is_some_and(|call| call_matches(call, pattern)),
            EntryKind::Activated(tool) => pattern.is_match(&tool.name) || pattern.is_match("toolactivated"),
            EntryKind::Cancelled(tool) => pattern.is_match(&tool.name) || pattern.is_match("toolcancel"),
            EntryKind::Added(tool) | EntryKind::Removed(tool) => pattern.is_match(&tool.name),
            EntryKind::Refused(refusal) => {
                pattern.is_match(&refusal.tool.name) || pattern.is_match(refusal.reason())
            }
            EntryKind::Navigated { url, .. } => pattern.is_match(url),
            EntryKind::Dropped(_) => true,
        };
        if found || call.is_none_or(|call| call.returned.is_some() || call.error.is_some()) {
            self.matches.resize(self.matches.len().max(slot + 1), None);
            self.matches[slot] = Some(found);
        }
        found
    }
}

fn call_matches(call: &Call, pattern: &Regex) -> bool {
    let mut texts = call.input.iter().chain(call.result()).map(|it| &*it.text).chain([&*call.tool.name]);
    texts.any(|text| pattern.is_match(text))
        || call.any_error().is_some_and(|it| pattern.is_match(&it.to_string()))
}
