//! What the log says of each tool's registrations, kept up to date an entry at a time.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::{Check, Finding, Place, run};
use crate::Millis;
use crate::recording::{EntryId, EntryKind, Recording, ToolKey};
use crate::schema::Change;
use crate::tool::{Contract, Tool};

/// Registrations count as a burst when they fall within this time.
pub(crate) const BURST: Millis = 10_000.0;

pub(crate) struct History {
    pub latest: Rc<Tool>,
    /// How the definition differed at its latest change.
    pub last_change: Vec<Change>,
    pub changes: u32,
    /// The most registrations of an unchanged definition within [`BURST`].
    pub longest_burst: u32,
    recent: VecDeque<Millis>,
}

impl History {
    fn add(&mut self, tool: &Rc<Tool>, time: Millis) {
        let before = std::mem::replace(&mut self.latest, tool.clone());
        let changes = Contract::diff(&before, tool);
        let is_same = changes.is_empty();
        // Only the hook sees what the browser drops, and it may have seen one registration alone.
        let is_seen_alike = before.written.is_some() == tool.written.is_some();
        let counts = |change: &Change| match change.path.split('/').nth(1) {
            // A form's schema follows its controls, and is meant to.
            Some("inputSchema") => tool.form.is_none(),
            Some("title" | "description") => true,
            // A polyfill's tool is known as a form only after it is listed.
            Some("kind") => false,
            _ => is_seen_alike,
        };
        let changes: Vec<_> = changes.into_iter().filter(counts).collect();
        if !changes.is_empty() {
            self.last_change = changes;
            self.changes += 1;
        } else if is_same {
            self.recent.push_back(time);
            self.recent.drain(..self.recent.partition_point(|then| *then < time - BURST));
            self.longest_burst = self.longest_burst.max(self.recent.len() as u32);
        }
    }
}

/// Absent while out of date.
type Found = Option<Vec<Rc<Finding>>>;

#[derive(Default)]
pub(super) struct Histories {
    next: EntryId,
    tools: BTreeMap<ToolKey, (History, Found)>,
}

impl Histories {
    /// Takes in the new entries. Returns whether a history changed.
    pub fn read(&mut self, recording: &Recording) -> bool {
        let (first, mut changed) = (self.next, false);
        for entry in recording.entries().iter().filter(|entry| entry.id >= first) {
            self.next = self.next.max(EntryId(entry.id.0 + 1));
            let EntryKind::Added(tool) = &entry.kind else { continue };
            let key = ToolKey::new(entry.document, tool);
            if let Some((history, findings)) = self.tools.get_mut(&key) {
                if recording.document(entry.document).is_some_and(|it| it.is_hot_reload(entry.time)) {
                    history.latest = tool.clone();
                } else {
                    history.add(tool, entry.time);
                }
                (*findings, changed) = (None, true);
            } else {
                let (latest, recent) = (tool.clone(), VecDeque::new());
                let history =
                    History { latest, last_change: Vec::new(), changes: 0, longest_burst: 0, recent };
                self.tools.insert(key, (history, Some(Vec::new())));
            }
        }
        changed
    }

    /// Checks the histories that changed. Returns whether it got through them all.
    pub fn check(&mut self, out_of_time: &mut dyn FnMut() -> bool) -> bool {
        for (key, (history, findings)) in self.tools.iter_mut().filter(|(_, (_, found))| found.is_none()) {
            let found = run!(Check::History, &Place::of_tool(key.document, &history.latest), history);
            *findings = Some(found.into_iter().map(Rc::new).collect());
            if out_of_time() {
                return false;
            }
        }
        true
    }

    pub fn retain(&mut self, keep: impl Fn(&ToolKey) -> bool) {
        self.tools.retain(|key, _| keep(key));
    }

    pub fn findings(&self) -> impl Iterator<Item = &Rc<Finding>> {
        self.tools.values().flat_map(|(_, findings)| findings.iter().flatten())
    }
}
