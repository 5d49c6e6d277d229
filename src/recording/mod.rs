//! Everything seen in a tab: events folded into documents, tools, calls and a log.

mod call;
mod document;
mod entry;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use self::call::*;
pub use self::document::{Access, Document, DocumentId, ToolKey};
pub use self::entry::{Entry, EntryId, EntryKind, Navigation};
use crate::Millis;
use crate::command::RequestId;
use crate::tool::Tool;

#[derive(Debug, Default)]
pub struct Recording {
    documents: Vec<Document>,
    calls: BTreeMap<CallId, Call>,
    entries: Vec<Entry>,
    requests: HashMap<RequestId, CallId>,
}

impl Recording {
    /// Every document seen, gone or not, oldest first.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.get(id.0 as usize)
    }

    /// The documents in the tab now, the top one first.
    pub fn live_documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.live)
    }

    pub fn top(&self) -> Option<&Document> {
        self.live_documents().find(|document| document.is_top())
    }

    /// The tools in the tab now, by document and then by name.
    pub fn tools(&self) -> impl Iterator<Item = (&Document, &Rc<Tool>)> {
        self.live_documents().flat_map(|document| document.tools.values().map(move |tool| (document, tool)))
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.calls.values()
    }

    /// The calls from `first` on, for work that keeps up with the recording.
    pub fn calls_from(&self, first: CallId) -> impl Iterator<Item = &Call> {
        self.calls.range(first..).map(|(_, call)| call)
    }

    pub fn call(&self, id: CallId) -> Option<&Call> {
        self.calls.get(&id)
    }

    /// One of our own calls, from the moment the link has sent it.
    pub fn requested(&self, request: RequestId) -> Option<&Call> {
        self.call(*self.requests.get(&request)?)
    }

    /// The log, in time order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Adds a document and gives it its id. Live events and imported traces both come through these three.
    pub fn add_document(&mut self, document: Document) -> DocumentId {
        let id = DocumentId(self.documents.len() as u32);
        self.documents.push(Document { id, ..document });
        id
    }

    /// Adds a call with its log entry, and gives it its id.
    pub fn add_call(&mut self, call: Call) -> CallId {
        let id = CallId(self.calls.len() as u32);
        self.add_entry(call.started, call.document, EntryKind::Call(id));
        self.calls.insert(id, Call { id, ..call });
        id
    }

    pub fn add_entry(&mut self, time: Millis, document: DocumentId, kind: EntryKind) {
        let id = EntryId(self.entries.len() as u32);
        let position = self.entries.partition_point(|entry| entry.time <= time);
        self.entries.insert(position, Entry { id, time, document, kind });
    }
}
