//! Which calls a click or a key in the log selects.

use std::collections::BTreeSet;

use super::{CallId, Entry, EntryId, EntryKind, Recording, Row};

#[derive(Debug, Default)]
pub struct Selection {
    /// The entry whose details are shown.
    pub entry: Option<EntryId>,
    pub calls: BTreeSet<CallId>,
    /// Where the range that Shift is drawing began, and what was selected then.
    range: Option<(EntryId, BTreeSet<CallId>)>,
}

impl Selection {
    pub fn of_call(recording: &Recording, call: CallId) -> Self {
        let entry = recording.entries().iter().rfind(|entry| entry.kind == EntryKind::Call(call));
        Self { entry: entry.map(|entry| entry.id), calls: [call].into(), range: None }
    }

    /// Chooses an entry. `extend` selects the calls up to it, and `toggle` adds or removes its own.
    pub fn choose(
        &mut self,
        recording: &Recording,
        rows: &[Row],
        entry: EntryId,
        extend: bool,
        toggle: bool,
    ) {
        let (begun, between) =
            (self.range.take(), |from| calls_between(recording.entries(), rows, from, entry));
        self.calls = match self.entry.replace(entry).filter(|_| extend) {
            Some(chosen) => {
                let (from, besides) = self.range.insert(begun.unwrap_or((chosen, self.calls.clone())));
                &*besides | &between(*from)
            }
            None if toggle => &self.calls ^ &between(entry),
            None => between(entry),
        };
    }
}

/// It goes by ids, since the log may have moved on from the frame that `rows` were drawn in.
fn calls_between(entries: &[Entry], rows: &[Row], from: EntryId, to: EntryId) -> BTreeSet<CallId> {
    let position = |id| entries.iter().rposition(|entry| entry.id == id);
    let call = |entry: &Entry| if let EntryKind::Call(call) = entry.kind { Some(call) } else { None };
    let Some(to) = position(to) else { return BTreeSet::new() };
    let from = position(from).unwrap_or(to);
    let shown = rows.iter().map(|row| row.entry()).filter(|at| (from.min(to)..=from.max(to)).contains(at));
    shown.chain([to]).filter_map(|at| call(&entries[at])).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recording::testing::Tab;
    use crate::recording::{Kind, LogFilter, LogRows};

    #[test]
    fn shift_draws_a_range_beside_what_ctrl_selected() {
        let mut tab = Tab::new("https://shop.example/");
        (0..5).for_each(|n| _ = tab.call("a", json!({}), Ok(json!(n))));
        let filter = LogFilter { kind: Kind::Calls, ..LogFilter::default() };
        let rows = LogRows::default().compute(&tab.recording, &filter, &Default::default());
        let mut selection = Selection::of_call(&tab.recording, CallId(0));
        let mut click = |row: usize, extend, toggle| {
            let entry = tab.recording.entries()[rows[row].entry()].id;
            selection.choose(&tab.recording, &rows, entry, extend, toggle);
            Vec::from_iter(selection.calls.iter().map(|call| call.0))
        };
        assert_eq!(click(2, false, true), [0, 2]);
        assert_eq!(click(4, true, false), [0, 2, 3, 4]);
        assert_eq!(click(3, true, false), [0, 2, 3]);
        assert_eq!(click(0, false, true), [2, 3]);
        assert_eq!(click(1, false, false), [1]);
    }
}
