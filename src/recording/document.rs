//! One document of the inspected tab: a top-level page or a frame's contents.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::frames::Frame;
use crate::Millis;
use crate::text::stack::SourceLocation;
use crate::tool::{Form, Refusal, Registry, Tool};

/// Its position in [`Recording::documents`](super::Recording::documents).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub u32);

/// A tool's identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ToolKey {
    pub document: DocumentId,
    pub name: String,
}

impl ToolKey {
    pub fn new(document: DocumentId, tool: &Tool) -> Self {
        Self { document, name: tool.name.clone() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub id: DocumentId,
    /// Chrome's id for it, which commands are addressed to.
    pub key: String,
    /// Absent for a top-level page.
    pub parent: Option<DocumentId>,
    /// The present URL: it follows `pushState`.
    pub url: String,
    /// Its URL where the log now begins, once the entry that gave it has gone.
    pub(crate) forgotten_url: Option<String>,
    pub origin: String,
    /// The frame's `name`.
    pub name: String,
    pub opened: Millis,
    /// Whether it is in the tab now. One that has gone keeps its last tools.
    pub live: bool,
    /// Whether its `load` event has fired, and the tools that it had by then are listed.
    pub loaded: bool,
    /// Whether its tools and forms have been reported at least once.
    pub listed: bool,
    /// Whether the hook was there before the page's first script.
    pub hooked: bool,
    pub access: Access,
    /// The page's own implementations of WebMCP.
    pub polyfills: Vec<Registry>,
    pub tools: BTreeMap<String, Rc<Tool>>,
    pub refusals: Vec<Rc<Refusal>>,
    pub forms: Vec<Rc<Form>>,
    /// How many tools were left out, being over the limit.
    pub tools_over_limit: usize,
    /// Whether it has said, by `waitForToolsUntil`, that more tools are on their way.
    pub announces_tools: bool,
    /// The tools that it had, with the last to go last, and the line that removed each.
    pub(crate) removed: IndexMap<String, Option<SourceLocation>>,
    pub(crate) hot_updates: Vec<Millis>,
    pub(crate) frames: Vec<Frame>,
    /// Among its parent's frames.
    pub(crate) position: Option<usize>,
}

/// Whether the browser's own WebMCP works in a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    /// It has not answered yet.
    #[default]
    Connecting,
    Native,
    FlagOff,
    Insecure,
    Policy,
    DocumentDomain,
    /// Extensions may not run scripts in it.
    Unreadable,
    /// A `file:` page, and the extension may not read those.
    FileAccess,
    /// It is Chrome's error page.
    LoadFailed,
    Crashed,
}

impl Document {
    pub fn is_top(&self) -> bool {
        self.parent.is_none()
    }

    /// Whether it will never report anything.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        matches!(self.access, Access::Unreadable | Access::FileAccess | Access::LoadFailed | Access::Crashed)
    }

    /// Whether its tools are known, or never will be.
    pub(crate) fn has_answered(&self) -> bool {
        self.listed || self.is_out_of_reach()
    }

    /// "top · localhost:8080", "iframe · pay.example.com/widget".
    pub fn label(&self) -> String {
        format!("{} · {}", if self.is_top() { "top" } else { "iframe" }, self.address())
    }

    /// "pay.example.com/widget".
    pub(super) fn address(&self) -> &str {
        crate::text::short_url(crate::text::without_query(&self.url)).trim_end_matches('/')
    }

    pub(super) fn add_hot_update(&mut self, time: Millis) {
        const KEPT: usize = 1_000;
        if self.hot_updates.len() >= KEPT {
            self.hot_updates.remove(0);
        }
        self.hot_updates.push(time);
    }

    /// Whether a development server swapped a module just before.
    pub(crate) fn is_hot_reload(&self, time: Millis) -> bool {
        /// A framework runs the new module and its effects at once, or nearly.
        const LATEST: Millis = 3_000.0;
        /// The module is reported when it has come, which can be after it ran.
        const EARLIEST: Millis = -100.0;
        self.hot_updates.iter().any(|update| (EARLIEST..LATEST).contains(&(time - update)))
    }
}
