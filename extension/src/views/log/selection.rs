//! Which calls a click or a key in the log selects.

use std::collections::BTreeSet;

use webmcp_inspector::recording::{CallId, Entry, EntryId, EntryKind, Row};

use crate::store::store;

#[derive(Default)]
pub struct Selection {
    /// The range that Shift is drawing.
    range: Option<Range>,
}

struct Range {
    from: EntryId,
    to: EntryId,
    /// What was selected when it began.
    besides: BTreeSet<CallId>,
}

impl Selection {
    /// Chooses an entry. `extend` selects the calls up to it, and `toggle` adds or removes its own.
    pub fn choose(&mut self, rows: &[Row], entry: EntryId, extend: bool, toggle: bool) {
        let (chosen, selected) = (store().choices().entry, store().choices().calls.clone());
        // Another view may have chosen an entry since.
        let begun = self.range.take().filter(|range| Some(range.to) == chosen);
        let calls = match chosen.filter(|_| extend) {
            Some(chosen) => {
                let (from, besides) = begun.map_or((chosen, selected), |range| (range.from, range.besides));
                let calls = &besides | &calls_between(rows, from, entry);
                self.range = Some(Range { from, to: entry, besides });
                calls
            }
            None if toggle => &selected ^ &calls_between(rows, entry, entry),
            None => calls_between(rows, entry, entry),
        };
        store().choose(|choices| (choices.entry, choices.calls) = (Some(entry), calls));
    }
}

/// It goes by ids, since the log may have moved on from the frame that `rows` were drawn in.
fn calls_between(rows: &[Row], from: EntryId, to: EntryId) -> BTreeSet<CallId> {
    let recording = store().recording();
    let entries = recording.entries();
    let position = |id| entries.iter().rposition(|entry| entry.id == id);
    let call = |entry: &Entry| if let EntryKind::Call(call) = entry.kind { Some(call) } else { None };
    let Some(to) = position(to) else { return BTreeSet::new() };
    let from = position(from).unwrap_or(to);
    let shown = rows.iter().map(|row| row.entry()).filter(|at| (from.min(to)..=from.max(to)).contains(at));
    shown.chain([to]).filter_map(|at| call(&entries[at])).collect()
}
