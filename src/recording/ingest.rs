//! Reads the link's lines, follows documents as they come and go, and hands each event to its reducer.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::event::{HookEvent, Line, LinkEvent, RelayEvent};
use super::form_calls::FormCalls;
use super::pairing::Pairing;
use super::{Destination, Document, DocumentId, EntryKind, Navigation, Recording};
use crate::Millis;
use crate::tool::Registry;

/// What a live recording needs in order to make sense of the next event.
#[derive(Debug, Default)]
pub(super) struct Capture {
    by_key: HashMap<String, DocumentId>,
    /// Chrome's id for the frame that holds each document.
    pub frames: HashMap<DocumentId, i64>,
    pub catalogs: HashMap<DocumentId, Catalog>,
    pub pairing: Pairing,
    pub forms: FormCalls,
    malformed: u64,
    navigating: bool,
    invalidated: bool,
}

impl Recording {
    /// Takes whole lines from the link. A line that makes no sense is counted and costs nothing else.
    pub fn ingest(&mut self, text: &str) {
        let mut source = None;
        for line in text.lines() {
            match (Line::parse(line), source) {
                (Some(Line::Source(key)), _) => source = self.capture.by_key.get(key).copied(),
                (Some(Line::Link(time, event)), _) => self.on_link(time, event),
                (Some(Line::Relay(time, event)), Some(document)) => self.on_relay(time, document, event),
                (Some(Line::Hook(time, event)), Some(document)) => self.on_hook(time, document, event),
                (Some(_), None) => {}
                (None, _) => {
                    self.capture.malformed += 1;
                    self.revisions.log += 1;
                }
            }
        }
    }

    /// How many messages could not be read. Only a page that subverts the hook sends such.
    pub fn malformed(&self) -> u64 {
        self.capture.malformed
    }

    /// Whether the tab has begun to load another page, which has not replaced this one yet.
    pub(crate) fn is_navigating(&self) -> bool {
        self.capture.navigating
    }

    /// Whether the extension was reloaded under this recording, which then hears nothing more.
    pub fn is_cut_off(&self) -> bool {
        self.capture.invalidated
    }

    fn on_link(&mut self, time: Millis, event: LinkEvent) {
        let find = |key: &str| self.capture.by_key.get(key).copied();
        match event {
            LinkEvent::Document { key, parent, frame, url, how } => {
                // A frame whose parent is unknown is still no top-level page.
                let parent = parent.map(|key| find(&key).or(self.live.first().copied()).unwrap_or_default());
                // Until its relay says better, which may be after its first calls.
                let origin =
                    url::Url::parse(&url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
                let document = Document { key, parent, url, origin, opened: time, ..Document::default() };
                self.enter(document, frame, how);
            }
            LinkEvent::Navigating(navigating) => self.capture.navigating = navigating,
            LinkEvent::Moved { key, url } => {
                let Some(id) = find(&key).filter(|id| self.documents[id.0 as usize].url != url) else {
                    return;
                };
                let document = self.edit(id);
                document.url.clone_from(&url);
                if document.is_top() {
                    let moved = EntryKind::Navigated { url: url.into(), how: Navigation::SameDocument };
                    self.add_entry(time, id, moved);
                }
            }
            LinkEvent::Gone { key } => {
                if let Some(id) = find(&key) {
                    self.leave(time, id);
                    self.interrupt(time, id);
                }
            }
            LinkEvent::Unreachable { key, why } => {
                if let Some(id) = find(&key) {
                    let document = self.edit(id);
                    (document.access, document.listed, document.loaded) = (why, true, true);
                    document.tools.clear();
                    document.refusals.clear();
                    if document.is_top() && self.top().is_none() {
                        self.set_live(id, true);
                    }
                }
            }
            LinkEvent::Sent(run) => {
                if let Some(document) = find(&run.document) {
                    self.on_sent(time, document, run);
                }
            }
            LinkEvent::Undelivered { request } => self.on_undelivered(time, request),
            LinkEvent::Opened { url, linked_data } => {
                self.on_arrival(time, None, Destination { url, linked_data })
            }
            LinkEvent::Dropped { count } => {
                self.add_entry(time, DocumentId::default(), EntryKind::Dropped(count))
            }
            LinkEvent::Invalidated {} => {
                self.capture.invalidated = true;
                self.revisions.tools += 1;
            }
        }
    }

    fn on_relay(&mut self, time: Millis, id: DocumentId, event: RelayEvent) {
        match event {
            RelayEvent::Hello { origin, name, position } => {
                let document = self.edit(id);
                (document.origin, document.name, document.position) = (origin, name, position);
            }
            RelayEvent::Access(access) => self.edit(id).access = access,
            RelayEvent::Ready { linked_data } => {
                let url = self.edit(id).url.clone();
                self.on_arrival(time, Some(id), Destination { url, linked_data });
            }
            RelayEvent::Loaded {} => self.edit(id).loaded = true,
            RelayEvent::Forms(forms) => self.on_forms(id, forms),
            RelayEvent::Frames(frames) => self.edit(id).frames = frames,
            RelayEvent::HotUpdate {} => self.edit(id).add_hot_update(time),
            RelayEvent::Listing {} => self.on_listing(id, Registry::Native),
            RelayEvent::Listed(listing) => self.on_listed(time, id, Registry::Native, listing),
            RelayEvent::Accepted(accepted) => self.on_accepted(id, accepted, true),
            RelayEvent::Settled(settled) => self.on_settled(time, id, settled, true),
            RelayEvent::Activated { name, form } => self.on_activated(time, (id, &name), form),
            RelayEvent::Cancelled { name } => self.on_cancelled(time, (id, &name)),
            RelayEvent::FormSubmitted { name, form } => self.on_form_submitted(time, (id, &name), form),
            RelayEvent::FormDispatched { name, prevented, target } => {
                self.on_form_dispatched(time, (id, &name), prevented, target)
            }
            RelayEvent::FormWaiting { name, form } => self.on_form_waiting(time, (id, &name), form),
            RelayEvent::FormIdle { name, why, invalid } => self.on_form_idle(time, (id, &name), why, invalid),
            RelayEvent::Dropped { count } => self.on_dropped(time, id, count),
        }
    }

    fn on_hook(&mut self, time: Millis, id: DocumentId, event: HookEvent) {
        match event {
            HookEvent::Installed { late } => self.edit(id).hooked = !late,
            HookEvent::Registered(attempt) => self.on_registered(time, id, *attempt),
            HookEvent::Refused { attempt, error } => self.on_refused(time, id, *attempt, &error),
            HookEvent::Unregistered { id: attempt, name, stack } => {
                self.on_unregistered(time, (id, &name), attempt, &stack)
            }
            HookEvent::Announced(pending) => self.edit(id).announces_tools = pending > 0,
            // Only the relay speaks for the browser.
            HookEvent::Listing { registry: Registry::Native }
            | HookEvent::Listed { registry: Registry::Native, .. } => {}
            HookEvent::Listing { registry } => self.on_listing(id, registry),
            HookEvent::Listed { registry, listing } => self.on_listed(time, id, registry, listing),
            HookEvent::Requested(request) => self.on_requested(time, id, request),
            HookEvent::Answered { id: ticket, received, aborted } => {
                self.on_answered(time, (id, ticket), received, aborted)
            }
            HookEvent::Accepted(accepted) => self.on_accepted(id, accepted, false),
            HookEvent::Settled(settled) => self.on_settled(time, id, settled, false),
            HookEvent::Started { id: ticket, name, input } => {
                self.on_started(time, (id, ticket), &name, input)
            }
            HookEvent::Responding { id: ticket, name } => self.on_responding(time, (id, ticket), &name),
            HookEvent::RespondRefused { name } => self.on_respond_refused(time, (id, &name)),
            HookEvent::Aborted { id: ticket } => self.on_aborted(time, (id, ticket)),
            HookEvent::Ended { id: ticket, ms, returned, error } => {
                self.on_ended(time, (id, ticket), ms, returned, error)
            }
            HookEvent::Activated { name } => self.on_activated(time, (id, &name), None),
            HookEvent::Cancelled { name } => self.on_cancelled(time, (id, &name)),
        }
    }

    /// Ids are positions, so an empty document takes each one's place. One that comes back from the browser's
    /// cache is then a new one, and reports everything again.
    pub(super) fn forget_gone_documents(&mut self) {
        let in_use: HashSet<_> =
            self.calls().flat_map(|call| self.with_ancestors(call.document)).map(|it| it.id).collect();
        let present: Vec<_> =
            self.live_documents().map(|it| (it.origin.clone(), it.url.clone(), it.name.clone())).collect();
        for document in self.documents.iter_mut().filter(|it| !it.live && !in_use.contains(&it.id)) {
            let Document { id, key, parent, origin, url, name, .. } = std::mem::take(document);
            self.forgotten.text(&url, &Default::default());
            self.capture.by_key.remove(&key);
            self.capture.catalogs.remove(&id);
            (document.id, document.parent) = (id, parent);
            // What the tab still shows may stay, so that a tool chosen before a reload is still found.
            if present.contains(&(origin.clone(), url.clone(), name.clone())) {
                (document.url, document.name) = (url, name);
            }
            if present.iter().any(|(present, ..)| *present == origin) {
                document.origin = origin;
            }
        }
        self.revisions.tools += 1;
    }

    /// The ids that reach this were all given out by `add_document`.
    pub(super) fn edit(&mut self, id: DocumentId) -> &mut Document {
        self.revisions.tools += 1;
        &mut self.documents[id.0 as usize]
    }

    fn enter(&mut self, document: Document, frame: i64, how: Navigation) {
        let (time, url, top) = (document.opened, document.url.clone(), document.is_top());
        let known = self.capture.by_key.get(&document.key).copied();
        // The link repeats what is present now and then, for a subscriber that starts from there.
        if known.is_some_and(|id| how == Navigation::Present || self.live.contains(&id)) {
            return;
        }
        let in_frame = |id: &DocumentId| self.capture.frames.get(id) == Some(&frame);
        if let Some(replaced) = self.live.iter().copied().find(in_frame) {
            self.leave(time, replaced);
        }
        let id = known.unwrap_or_else(|| {
            let key = document.key.clone();
            let id = self.add_document(document);
            self.capture.by_key.insert(key, id);
            id
        });
        self.capture.frames.insert(id, frame);
        self.set_live(id, true);
        if top {
            let how = if known.is_some() { Navigation::Restore } else { how };
            self.add_entry(time, id, EntryKind::Navigated { url: url.into(), how });
        }
    }

    /// Takes a document and its frames out of the tab. Their calls stay open until their ports close,
    /// since a result can arrive after the next document has.
    fn leave(&mut self, time: Millis, id: DocumentId) {
        let Some(document) = self.document(id).filter(|document| document.live) else { return };
        if !document.is_top() {
            for tool in document.tools.values().cloned().collect::<Vec<_>>() {
                self.add_entry(time, id, EntryKind::Removed(tool));
            }
        }
        let mut leaving = vec![id];
        while let Some(id) = leaving.pop() {
            self.set_live(id, false);
            leaving
                .extend(self.live_documents().filter(|child| child.parent == Some(id)).map(|child| child.id));
        }
    }
}
