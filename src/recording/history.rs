//! The calls of one tool: those from before a reload too, and none of a namesake in another frame or site.

use std::collections::BTreeMap;

use super::{Call, CallId, Caller, DocumentId, Recording, Tally, ToolKey};

/// The calls of every tool that had one name.
#[derive(Debug, Default)]
pub(super) struct Namesakes {
    pub calls: Vec<CallId>,
    pub by_document: BTreeMap<DocumentId, History>,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub tally: Tally,
    calls: Vec<CallId>,
    yours: Option<CallId>,
}

impl Namesakes {
    pub fn add(&mut self, call: &Call) {
        self.calls.push(call.id);
        let history = self.by_document.entry(call.document).or_default();
        history.tally.add(call.outcome);
        history.calls.push(call.id);
        if call.caller == Caller::You {
            history.yours = Some(call.id);
        }
    }
}

impl Recording {
    pub fn tally_of(&self, tool: &ToolKey) -> Tally {
        self.histories(tool).map(|history| history.tally).sum()
    }

    /// At most `limit` of them, newest first.
    pub fn latest_calls(&self, tool: &ToolKey, limit: usize) -> Vec<&Call> {
        let mut ids: Vec<_> = self.histories(tool).flat_map(|it| it.calls.iter().rev().take(limit)).collect();
        ids.sort_unstable();
        ids.into_iter().rev().take(limit).filter_map(|id| self.call(*id)).collect()
    }

    /// The last call that the user ran from the form.
    pub fn your_call(&self, tool: &ToolKey) -> Option<&Call> {
        self.call(self.histories(tool).filter_map(|history| history.yours).max()?)
    }

    /// Whether the tool of that name in `old` is `tool`, or has become it.
    pub(crate) fn continues(&self, old: DocumentId, tool: &ToolKey) -> bool {
        let present = || self.present_tool(&ToolKey { document: old, name: tool.name.clone() });
        old == tool.document || present().is_some_and(|(document, _)| document.id == tool.document)
    }

    /// Sorts documents by when their frames were made, which does not depend on which one loaded first.
    pub(crate) fn frame_order(&self, id: DocumentId) -> impl Ord + use<> {
        (self.capture.frames.get(&id).copied(), id)
    }

    fn histories(&self, tool: &ToolKey) -> impl Iterator<Item = &History> {
        let all = self.by_tool.get(&tool.name).into_iter().flat_map(|namesakes| &namesakes.by_document);
        all.filter(|(document, _)| self.continues(**document, tool)).map(|(_, history)| history)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::drive::Outbox;
    use crate::recording::testing::Tab;

    fn register(tab: &mut Tab) -> ToolKey {
        tab.register(json!({ "name": "find" }));
        let (document, tool) = tab.recording.tools().last().unwrap();
        ToolKey::new(document.id, tool)
    }

    #[test]
    fn calls_outlast_a_reload_and_stay_with_their_frame_and_site() {
        let mut tab = Tab::new("https://a.test/");
        register(&mut tab);
        let early = tab.call("find", json!({}), Err("No"));
        tab.navigate("https://a.test/");
        let top = register(&mut tab);
        let late = tab.call("find", json!({}), Ok(json!(1)));
        tab.add_frame("https://a.test/widget");
        let framed = register(&mut tab);
        tab.call("find", json!({}), Ok(json!(1)));
        let counts =
            |tab: &Tab, tool| (tab.recording.tally_of(tool).total(), tab.recording.tally_of(tool).failed());
        assert_eq!([counts(&tab, &top), counts(&tab, &framed)], [(2, 1), (1, 0)]);
        assert_eq!(Vec::from_iter(tab.recording.latest_calls(&top, 5).iter().map(|it| it.id)), [late, early]);

        tab.navigate("https://b.test/");
        let foreign = register(&mut tab);
        assert_eq!(counts(&tab, &foreign), (0, 0));
    }

    #[test]
    fn your_call_is_found_behind_those_of_others() {
        let (mut tab, mut outbox) = (Tab::new("https://a.test/"), Outbox::new(0.0));
        let tool = register(&mut tab);
        tab.call_by_page("find");
        assert_eq!(tab.recording.your_call(&tool), None);
        tab.tick(0.0, &mut outbox).run(&tab.action("find").approve(), "{}".into(), Caller::You).unwrap();
        tab.obey(&outbox.take()[0], |_, _| Ok(json!("mine")));
        (0..3).for_each(|_| tab.call_by_page("find"));
        assert!(tab.recording.latest_calls(&tool, 2).iter().all(|call| call.caller == Caller::Page));
        assert_eq!(&*tab.recording.your_call(&tool).unwrap().result().unwrap().text, "\"mine\"");
    }
}
