//! The Log's text filter. It finds what a row shows, and the rest of a call's input, result and error.

use std::collections::HashSet;

use regex::{Regex, RegexBuilder};

use super::{Call, Caller, DocumentId, Entry, EntryKind, Outcome, Recording};
use crate::json::quote;

#[derive(Debug)]
pub(super) struct Search {
    pattern: Regex,
    /// The labels that match.
    callers: Vec<Caller>,
    outcomes: Vec<Outcome>,
    frames: HashSet<DocumentId>,
    /// Which entries match, by id from `first_id` on, so that a growing log is not searched again.
    known: Vec<Option<bool>>,
    first_id: u32,
}

impl Search {
    /// `None` for a text that is too long to look for.
    pub fn new(text: &str, recording: &Recording) -> Option<Self> {
        // Inside a JSON string, quotes and backslashes are escaped.
        let quoted = quote(text);
        let spellings = [text, &quoted[1..quoted.len() - 1]].map(regex::escape).join("|");
        let pattern = RegexBuilder::new(&spellings).case_insensitive(true).build().ok()?;
        Some(Self {
            callers: Caller::ALL.into_iter().filter(|it| pattern.is_match(it.label())).collect(),
            outcomes: Outcome::ALL.into_iter().filter(|it| pattern.is_match(it.label())).collect(),
            frames: HashSet::new(),
            known: Vec::new(),
            first_id: recording.entries().iter().map(|entry| entry.id.0).min().unwrap_or_default(),
            pattern,
        })
    }

    /// Before each pass over the log, since frames come and move.
    pub fn read_frames(&mut self, recording: &Recording) {
        let frames = recording.documents().iter().filter(|it| !it.is_top());
        self.frames = frames.filter(|it| self.pattern.is_match(&it.label())).map(|it| it.id).collect();
    }

    /// `call` is the entry's, if it has one.
    pub fn finds(&mut self, entry: &Entry, call: Option<&Call>) -> bool {
        if call.is_some_and(|call| self.finds_label(call)) {
            return true;
        }
        let slot = entry.id.0.saturating_sub(self.first_id) as usize;
        if let Some(Some(known)) = self.known.get(slot) {
            return *known;
        }
        let found = call.map_or_else(|| self.finds_event(&entry.kind), |call| self.finds_data(call));
        // A form's input can be rebuilt until it ends, and a cancelled tool can still answer.
        let is_final = |call: &Call| {
            call.returned.is_some()
                || call.error.is_some()
                || found && call.input.is_some() && call.tool.form.is_none()
        };
        if call.is_none_or(is_final) {
            self.known.resize(self.known.len().max(slot + 1), None);
            self.known[slot] = Some(found);
        }
        found
    }

    /// These can change after the tool has answered.
    fn finds_label(&self, call: &Call) -> bool {
        self.callers.contains(&call.caller)
            || self.outcomes.contains(&call.outcome)
            || self.frames.contains(&call.document)
            || call.destination.as_ref().is_some_and(|to| self.pattern.is_match(&to.url))
    }

    fn finds_data(&self, call: &Call) -> bool {
        let has = |text: &str| self.pattern.is_match(text);
        has(&call.tool.name)
            || has(call.input_summary())
            || call.any_error().is_some_and(|error| has(&error.to_string()))
            || call.result().is_some_and(|it| has(&it.text) || it.unwrapped().is_some_and(|it| has(&it.text)))
            || call.output_summary().is_some_and(|text| has(&text))
    }

    fn finds_event(&self, kind: &EntryKind) -> bool {
        let (what, subject) = kind.summary();
        self.pattern.is_match(&format!("{what} {subject}"))
            || match kind {
                EntryKind::Refused(refusal) => self.pattern.is_match(refusal.reason()),
                EntryKind::Navigated { url, .. } => self.pattern.is_match(url),
                // What was dropped might have matched.
                EntryKind::Dropped(_) => true,
                _ => false,
            }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recording::testing::Tab;
    use crate::recording::{Destination, LogFilter, LogRows};

    /// The names of the calls, and the words of the events.
    fn found(rows: &mut LogRows, tab: &Tab, filter: &LogFilter) -> Vec<String> {
        let rows = rows.compute(&tab.recording, filter, &HashSet::new());
        let words = rows.iter().map(|row| match &tab.recording.entries()[row.entry()].kind {
            EntryKind::Call(id) => tab.recording.call(*id).unwrap().tool.name.clone(),
            event => event.summary().0.into(),
        });
        words.collect()
    }

    fn text(text: &str) -> LogFilter {
        LogFilter { text: text.into(), ..LogFilter::default() }
    }

    #[test]
    fn finds_whatever_a_row_shows() {
        let mut tab = Tab::new("https://a.test/");
        ["a", "b", "c"].into_iter().for_each(|name| tab.register(json!({ "name": name })));
        let first = tab.call("a", json!({ "q": r#"the "Dune" C:\books"# }), Err("Gone"));
        tab.recording.update_call(first, |call| {
            call.destination =
                Some(Destination { url: "https://a.test/thanks".into(), linked_data: vec![] }.into());
        });
        let inside = "{\n \"sku\": 7, \"note\": \"a \\\"b\\\"\" }";
        tab.call("b", json!({}), Ok(json!({ "content": [{ "type": "text", "text": inside }] })));
        tab.call_by_page("c");
        tab.add_frame("https://pay.test/widget");
        tab.register(json!({ "name": "d" }));
        tab.call("d", json!({}), Ok(json!(1)));
        let mut rows = LogRows::default();
        for (typed, expected) in [
            (r#""dune" c:\"#, "a"),
            (r#"\"Dune\""#, "a"),
            ("a.test/thanks", "a"),
            ("threw", "a"),
            (r#""sku":7"#, "b"),
            (r#"a "b""#, "b"),
            ("page", "c"),
            ("iframe · pay", "d"),
            ("registered b", "Registered"),
        ] {
            assert_eq!(found(&mut rows, &tab, &text(typed)), [expected], "{typed}");
        }
        assert_eq!(
            found(&mut rows, &tab, &LogFilter { caller: Some(Caller::External), ..text("") }),
            ["a", "b", "d"]
        );
    }

    #[test]
    fn a_call_stops_matching_when_its_row_changes() {
        let (mut tab, mut rows) = (Tab::new("https://a.test/"), LogRows::default());
        tab.register(json!({ "name": "a" }));
        let id = tab.start("a", &json!({}));
        assert_eq!(found(&mut rows, &tab, &text("running")), ["a"]);
        tab.end(id, &Ok(json!(1)));
        assert_eq!(found(&mut rows, &tab, &text("running")), [""; 0]);
    }
}
