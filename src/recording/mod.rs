//! Everything seen in a tab: events folded into documents, tools, calls and a log.

mod call;
mod catalog;
mod command;
mod cross_frame;
mod diagnosis;
mod document;
mod entry;
mod event;
mod form_calls;
mod form_input;
mod frames;
mod history;
mod ingest;
mod outcome;
mod pairing;
mod rows;
mod search;
mod secrets;
mod selection;
mod summary;
mod tally;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod tool_filter;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use self::call::*;
pub(crate) use self::command::RequestId;
pub use self::command::{Command, Run};
pub use self::document::{Access, Document, DocumentId, ToolKey};
pub use self::entry::{Entry, EntryId, EntryKind, Navigation};
pub use self::rows::{Kind, LogFilter, LogRows, Row};
pub use self::secrets::InputCursor;
pub use self::selection::Selection;
pub(crate) use self::tally::Tally;
pub use self::tool_filter::Rank;
use crate::Millis;
use crate::secrets::{Marks, Redactor};
use crate::tool::Tool;

/// Past either limit, the oldest quarter of the log goes, and an entry says so.
const MAX_ENTRIES: usize = 500_000;
const MAX_PAYLOAD_BYTES: usize = 512 << 20;

#[derive(Debug, Default)]
pub struct Recording {
    documents: Vec<Document>,
    live: Vec<DocumentId>,
    calls: BTreeMap<CallId, Call>,
    entries: Vec<Entry>,
    requests: HashMap<RequestId, CallId>,
    next_call: u32,
    next_entry: u32,
    payload_bytes: usize,
    tally: Tally,
    by_tool: HashMap<String, history::Namesakes>,
    revisions: Revisions,
    capture: ingest::Capture,
    /// Knows the secrets of the calls that have left the log.
    forgotten: Redactor,
    /// The user's word on what is secret, for all that is made of this recording.
    pub marks: Marks,
}

/// Counters that rise with each change, so that a view can tell whether to draw again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revisions {
    /// Documents, tools, forms and refusals.
    pub tools: u64,
    /// Calls and entries.
    pub log: u64,
}

impl Recording {
    /// Every document seen, gone or not, oldest first.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.get(id.0 as usize)
    }

    /// `id` and the documents around it, from the inside out.
    pub(crate) fn with_ancestors(&self, id: DocumentId) -> impl Iterator<Item = &Document> {
        let outer = |inner: &&Document| self.document(inner.parent.filter(|parent| *parent < inner.id)?);
        std::iter::successors(self.document(id), outer)
    }

    /// The documents in the tab now, the top one first.
    pub fn live_documents(&self) -> impl Iterator<Item = &Document> {
        self.live.iter().filter_map(|id| self.document(*id))
    }

    pub fn top(&self) -> Option<&Document> {
        self.live_documents().next().filter(|document| document.is_top())
    }

    /// The tools in the tab now, by document and then by name.
    pub fn tools(&self) -> impl Iterator<Item = (&Document, &Rc<Tool>)> {
        self.live_documents().flat_map(|document| document.tools.values().map(move |tool| (document, tool)))
    }

    /// The live tool that `key` names or, once its document has gone, the same tool in the one that took its place.
    pub fn present_tool(&self, key: &ToolKey) -> Option<(&Document, &Rc<Tool>)> {
        let old = self.document(key.document)?;
        if old.live {
            return Some((old, old.tools.get(&key.name)?));
        }
        let took_its_place = |new: &&Document| {
            let same_frame = new.is_top() == old.is_top()
                && (old.is_top() || (new.address(), &new.name) == (old.address(), &old.name));
            // An identical frame that was there at the same time as the old one did not replace it.
            let beside = !old.is_top()
                && new.parent == old.parent
                && self.capture.frames.get(&new.id) != self.capture.frames.get(&old.id);
            same_frame && new.origin == old.origin && !beside
        };
        // A query may be all that tells two frames apart, or may be new at each load.
        let is_by_query = |it: &Document| {
            !old.is_top() && it.id != old.id && it.parent == old.parent && it.address() == old.address()
        };
        let needs_query = self
            .documents
            .iter()
            .any(|it| is_by_query(it) && self.capture.frames.get(&it.id) != self.capture.frames.get(&old.id));
        let mut replacements = self
            .live_documents()
            .filter(|new| took_its_place(new) && (!needs_query || new.url == old.url))
            .filter_map(|new| Some((new, new.tools.get(&key.name)?)));
        replacements.next().filter(|_| replacements.next().is_none())
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.calls.values()
    }

    /// The calls from `first` on, for work that keeps up with the recording.
    pub(crate) fn calls_from(&self, first: CallId) -> impl Iterator<Item = &Call> {
        self.calls.range(first..).map(|(_, call)| call)
    }

    /// The calls of every tool that had this name, oldest first.
    pub fn calls_named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Call> {
        self.by_tool.get(name).into_iter().flat_map(|it| &it.calls).filter_map(|id| self.call(*id))
    }

    pub fn call(&self, id: CallId) -> Option<&Call> {
        self.calls.get(&id)
    }

    /// One of our own calls, from the moment the link has sent it. It is pending until its caller has an answer.
    pub(crate) fn requested(&self, request: RequestId) -> Option<&Call> {
        self.call(*self.requests.get(&request)?)
    }

    /// The request behind one of our own calls, to cancel it by.
    pub(crate) fn request_of(&self, call: CallId) -> Option<RequestId> {
        self.capture.pairing.request_of(call)
    }

    /// The log, in time order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    /// Adds a document and gives it its id. Live events and imported traces both come through these three.
    pub(crate) fn add_document(&mut self, document: Document) -> DocumentId {
        let (id, live) = (DocumentId(self.documents.len() as u32), document.live);
        self.documents.push(Document { id, ..document });
        if live {
            self.set_live(id, true);
        }
        id
    }

    /// Adds a call with its log entry, and gives it its id.
    pub(crate) fn add_call(&mut self, call: Call) -> CallId {
        let id = CallId(self.next_call);
        self.next_call += 1;
        let (started, document) = (call.started, call.document);
        self.index(Call { id, ..call });
        self.add_entry(started, document, EntryKind::Call(id));
        id
    }

    pub(crate) fn add_entry(&mut self, time: Millis, document: DocumentId, kind: EntryKind) {
        if self.entries.len() >= MAX_ENTRIES || self.payload_bytes >= MAX_PAYLOAD_BYTES {
            let dropped = self.forget_oldest(self.entries.len().div_ceil(4), |_| false);
            let oldest = self.entries.first().map_or(time, |entry| entry.time);
            self.insert_entry(oldest - 1.0, document, EntryKind::Dropped(dropped));
        }
        self.insert_entry(time, document, kind);
    }

    /// Empties the log and forgets the pages that have gone, but for the calls that have not ended.
    pub fn clear(&mut self) {
        self.forget_oldest(self.entries.len(), |call| call.outcome.is_pending());
        self.forget_gone_documents();
    }

    fn insert_entry(&mut self, time: Millis, document: DocumentId, kind: EntryKind) {
        self.payload_bytes += kind.payload_bytes();
        let position = self.entries.partition_point(|entry| entry.time <= time);
        self.entries.insert(position, Entry { id: EntryId(self.next_entry), time, document, kind });
        self.next_entry += 1;
        self.revisions.log += 1;
    }

    fn index(&mut self, call: Call) {
        self.by_tool.entry(call.tool.name.clone()).or_default().add(&call);
        self.tally.add(call.outcome);
        self.payload_bytes += call.payload_bytes();
        self.calls.insert(call.id, call);
    }

    /// Changes a call, keeping the counts true. A call that the log has forgotten is passed over.
    fn update_call(&mut self, id: CallId, change: impl FnOnce(&mut Call)) {
        let Some(call) = self.calls.get_mut(&id) else { return };
        let before = call.outcome;
        self.payload_bytes -= call.payload_bytes();
        change(call);
        self.payload_bytes += call.payload_bytes();
        self.revisions.log += 1;
        if call.outcome != before {
            let of_tool =
                self.by_tool.get_mut(&call.tool.name).and_then(|it| it.by_document.get_mut(&call.document));
            for tally in of_tool.map(|history| &mut history.tally).into_iter().chain([&mut self.tally]) {
                tally.remove(before);
                tally.add(call.outcome);
            }
        }
    }

    /// Gives the number of events that the forgotten entries stood for.
    fn forget_oldest(&mut self, count: usize, spare: fn(&Call) -> bool) -> u64 {
        let mut calls = std::mem::take(&mut self.calls);
        let (mut forgotten, mut forgotten_calls) = (0, Vec::new());
        let gone = self.entries.extract_if(..count, |entry| match entry.kind {
            EntryKind::Call(id) if calls.get(&id).is_some_and(spare) => false,
            EntryKind::Call(id) => {
                forgotten_calls.extend(calls.remove(&id));
                true
            }
            _ => true,
        });
        for entry in gone {
            forgotten += if let EntryKind::Dropped(count) = entry.kind { count } else { 1 };
            if let (EntryKind::Navigated { url, .. }, Some(document)) =
                (entry.kind, self.documents.get_mut(entry.document.0 as usize))
            {
                document.forgotten_url = Some(url.to_string());
            }
        }
        self.keep_secrets_of(&forgotten_calls);
        self.requests.retain(|_, id| calls.contains_key(id));
        self.capture.pairing.keep_only(&calls);
        self.tally = Tally::default();
        self.payload_bytes = self.entries.iter().map(|entry| entry.kind.payload_bytes()).sum();
        self.by_tool.clear();
        calls.into_values().for_each(|call| self.index(call));
        self.revisions.log += 1;
        forgotten
    }

    fn set_live(&mut self, id: DocumentId, live: bool) {
        let Some(document) = self.documents.get_mut(id.0 as usize) else { return };
        document.live = live;
        self.live.retain(|other| *other != id);
        if live {
            self.live.insert(if document.is_top() { 0 } else { self.live.len() }, id);
        }
        self.revisions.tools += 1;
    }
}
