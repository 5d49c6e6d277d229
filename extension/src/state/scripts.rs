//! Reads the inspected page's scripts from DevTools, and runs the source matcher over them.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::lint::check_page_source;
use webmcp_inspector::recording::DocumentId;
use webmcp_inspector::source::{self, Syntax, Use, is_page_source};
use webmcp_inspector::text::count;

use super::findings::{Extra, findings};
use super::signal::Signal;
use super::store;
use crate::host;
use crate::host::pace::in_slices;

#[derive(Default)]
pub struct Outcome {
    document: DocumentId,
    pub uses: Vec<Use>,
    read: usize,
    unreadable: usize,
}

#[derive(Default)]
pub struct Scripts {
    pub running: Cell<bool>,
    latest: RefCell<Option<Rc<Outcome>>>,
    pub changed: Signal,
}

fn top() -> Option<DocumentId> {
    store().live().top().map(|top| top.id)
}

impl Scripts {
    /// Of the page that is in the tab now.
    pub fn outcome(&self) -> Option<Rc<Outcome>> {
        self.latest.borrow().clone().filter(|outcome| Some(outcome.document) == top())
    }

    pub fn start(&'static self) {
        let Some(document) = top().filter(|_| host::in_devtools()) else { return };
        if self.running.replace(true) {
            return;
        }
        self.changed.notify();
        spawn_local(async move {
            let outcome = read_page(document).await;
            let mut found: Vec<_> = outcome.uses.iter().flat_map(check_page_source).collect();
            found.iter_mut().for_each(|finding| finding.place.document = Some(document));
            if top() == Some(document) {
                findings().add_extra(Extra::Scripts, found, |_| true);
            }
            self.latest.replace(Some(Rc::new(outcome)));
            self.running.set(false);
            self.changed.notify();
        });
    }
}

async fn read_page(document: DocumentId) -> Outcome {
    let (mut outcome, mut seen) = (Outcome { document, ..Outcome::default() }, HashSet::new());
    for resource in host::resources().await {
        let syntax = match resource.kind().as_deref() {
            Some("script") => Syntax::Script,
            Some("document") => Syntax::Markup,
            _ => continue,
        };
        let Some(url) = resource.url().filter(|url| is_page_source(url) && seen.insert(url.clone())) else {
            continue;
        };
        let Some(text) = resource.text().await else {
            outcome.unreadable += 1;
            continue;
        };
        outcome.uses.extend(in_slices(source::scan(&text, syntax, &url)).await);
        outcome.read += 1;
    }
    outcome
}

impl Outcome {
    pub fn describe(&self) -> String {
        let unreadable = match self.unreadable {
            0 => String::new(),
            number => format!(" DevTools has no text for {number} more: reload the page to get it."),
        };
        format!("{} of WebMCP in {}.{unreadable}", count(self.uses.len(), "use"), count(self.read, "file"))
    }
}
