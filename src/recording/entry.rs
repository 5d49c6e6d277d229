//! One line of the log.

use std::rc::Rc;

use super::{CallId, DocumentId};
use crate::Millis;
use crate::tool::{Refusal, Tool};

/// Rises in the order in which entries were recorded, which is not always their order in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: EntryId,
    pub time: Millis,
    pub document: DocumentId,
    pub kind: EntryKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EntryKind {
    Call(CallId),
    /// `toolactivated`.
    Activated(Rc<Tool>),
    /// `toolcancel`.
    Cancelled(Rc<Tool>),
    /// A changed definition is a `Removed` and then an `Added`.
    Added(Rc<Tool>),
    Removed(Rc<Tool>),
    Refused(Rc<Refusal>),
    Navigated {
        url: Rc<str>,
        how: Navigation,
    },
    /// This many events were not kept.
    Dropped(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Navigation {
    /// The document was there when recording began.
    Present,
    Load,
    /// From the back/forward cache.
    Restore,
    /// `pushState` or a new fragment.
    SameDocument,
}

impl EntryKind {
    /// What the entry keeps in memory after the page has let go of it.
    pub(super) fn payload_bytes(&self) -> usize {
        let tool = match self {
            Self::Added(tool) => tool,
            Self::Refused(refusal) => &refusal.tool,
            _ => return 0,
        };
        let schemas = tool.input_schema.iter().chain(tool.declared_output_schema());
        tool.description.len() + schemas.map(|schema| schema.text.len()).sum::<usize>()
    }
}
