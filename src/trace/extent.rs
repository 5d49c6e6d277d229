//! Which parts of a recording go into a trace. Pages that its calls do not need are nobody's business.

use std::collections::BTreeSet;

use crate::recording::{CallId, Document, DocumentId, Entry, EntryKind, Recording};

pub(super) struct Extent {
    calls: BTreeSet<CallId>,
    pub documents: BTreeSet<DocumentId>,
    /// Whether it has registrations and the like, and not only calls and navigations.
    has_events: bool,
}

impl Extent {
    pub fn of(recording: &Recording, selection: Option<&[CallId]>) -> Self {
        let calls: BTreeSet<_> = match selection {
            Some(selected) => selected.iter().copied().collect(),
            None => recording.calls().map(|call| call.id).collect(),
        };
        let mut documents = documents_of(recording, &calls);
        // The page that the calls ended on is what `lint` and the Tools view show of a trace.
        let is_their_site = |top: &&Document| {
            let mut pages = documents.iter().filter_map(|id| recording.document(*id));
            calls.is_empty() || selection.is_none() && pages.any(|page| page.origin == top.origin)
        };
        if let Some(top) = recording.top().filter(is_their_site) {
            let matters =
                |it: &&Document| it.origin == top.origin || !it.tools.is_empty() || !it.refusals.is_empty();
            let present = recording.live_documents().filter(matters);
            documents.extend(present.flat_map(|it| recording.with_ancestors(it.id)).map(|it| it.id));
        }
        Self { calls, documents, has_events: selection.is_none() }
    }

    /// The other calls, with every page. `None` if nothing is left out.
    pub fn rest(&self, recording: &Recording) -> Option<Self> {
        let calls: BTreeSet<_> =
            recording.calls().map(|it| it.id).filter(|id| !self.calls.contains(id)).collect();
        let documents: BTreeSet<_> = recording.documents().iter().map(|document| document.id).collect();
        (!calls.is_empty() || documents != self.documents).then_some(Self {
            calls,
            documents,
            has_events: false,
        })
    }

    /// Whatever its document.
    pub fn has(&self, entry: &Entry) -> bool {
        match &entry.kind {
            EntryKind::Call(id) => self.calls.contains(id),
            EntryKind::Navigated { .. } => true,
            _ => self.has_events,
        }
    }
}

/// The documents in which these calls ran, those around them, and the frames that a replay could take for them.
fn documents_of(recording: &Recording, calls: &BTreeSet<CallId>) -> BTreeSet<DocumentId> {
    let own: BTreeSet<_> =
        calls.iter().filter_map(|id| recording.call(*id)).map(|call| call.document).collect();
    let mut kept: BTreeSet<_> =
        own.into_iter().flat_map(|id| recording.with_ancestors(id)).map(|it| it.id).collect();
    let frames = || recording.documents().iter().filter(|document| !document.is_top());
    let places: BTreeSet<_> = frames()
        .filter(|frame| kept.contains(&frame.id))
        .map(|frame| (frame.parent, &frame.origin))
        .collect();
    let alike =
        frames().filter(|frame| !frame.tools.is_empty() && places.contains(&(frame.parent, &frame.origin)));
    kept.extend(alike.map(|frame| frame.id));
    kept
}
