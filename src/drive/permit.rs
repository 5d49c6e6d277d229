//! Whether a tool may run.

use std::rc::Rc;

use crate::recording::{Call, Document, DocumentId, Recording, ToolKey};
use crate::tool::{Contract, Tool};

/// Ordered with the gravest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    ReadOnly,
    Writes,
    Consequential,
}

impl Risk {
    /// `submits` is whether we would press a form's button. Forms have no hints, so posting one counts.
    pub fn of(tool: &Tool, submits: bool) -> Self {
        if tool.is_consequential() || submits && tool.form.as_ref().is_some_and(|form| form.posts()) {
            Self::Consequential
        } else if tool.is_read_only() {
            Self::ReadOnly
        } else {
            Self::Writes
        }
    }
}

/// A call that someone wants made. Without a permit, it is what the user is asked about.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub document: DocumentId,
    pub tool: Rc<Tool>,
    origin: String,
    risk: Risk,
    submits: bool,
}

/// Leave to make one kind of call: of this definition, on this origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Permit(Action);

impl Action {
    pub fn new(document: &Document, tool: &Rc<Tool>, submits: bool) -> Self {
        Self { document: document.id, ..Self::planned(&document.origin, tool, submits) }
    }

    /// One that a plan shows, before its page is open.
    pub(crate) fn planned(origin: &str, tool: &Rc<Tool>, submits: bool) -> Self {
        let (document, risk) = (DocumentId::default(), Risk::of(tool, submits));
        Self { document, tool: tool.clone(), origin: origin.to_owned(), risk, submits }
    }

    /// A call of the tool that `key` names, or of the one that took its place in a reload.
    pub fn present(recording: &Recording, key: &ToolKey) -> Option<Self> {
        recording.present_tool(key).map(|(document, tool)| Self::new(document, tool, false))
    }

    /// An earlier call once more, or why it cannot be repeated.
    pub fn repeat(recording: &Recording, call: &Call) -> Result<Self, &'static str> {
        if call.input.as_ref().ok_or("Its input was not captured.")?.is_cut() {
            return Err("Only the start of its input was captured.");
        }
        let action = Self::present(recording, &ToolKey::new(call.document, &call.tool));
        Ok(action.ok_or("The page does not have this tool now.")?.at_least(Risk::of(&call.tool, false)))
    }

    /// A tool that was riskier when it was recorded still counts as that.
    pub(crate) fn at_least(self, risk: Risk) -> Self {
        Self { risk: self.risk.max(risk), ..self }
    }

    pub fn key(&self) -> ToolKey {
        ToolKey::new(self.document, &self.tool)
    }

    pub fn risk(&self) -> Risk {
        self.risk
    }

    /// The one decision. `unasked` is the most that may run without a question, and `granted` holds the user's
    /// earlier answers. The error is the question to ask.
    pub fn permit<'a>(
        self,
        unasked: Risk,
        granted: impl IntoIterator<Item = &'a Permit>,
    ) -> Result<Permit, Self> {
        if self.risk <= unasked || granted.into_iter().any(|permit| permit.0.covers(&self)) {
            Ok(Permit(self))
        } else {
            Err(self)
        }
    }

    /// The user was shown this action, and said yes.
    pub fn approve(self) -> Permit {
        Permit(self)
    }

    /// Whether agreeing to this is agreeing to `other`. Even a new description makes it another question.
    pub fn covers(&self, other: &Self) -> bool {
        (&self.origin, &self.tool.name) == (&other.origin, &other.tool.name)
            && self.risk >= other.risk
            && self.submits >= other.submits
            && (Rc::ptr_eq(&self.tool, &other.tool) || Contract::diff(&self.tool, &other.tool).is_empty())
    }
}

impl Permit {
    pub(crate) fn action(&self) -> &Action {
        &self.0
    }

    pub(super) fn submits(&self) -> bool {
        self.0.submits
    }

    /// Its document and the tool that is there now, if that is still the one that was permitted.
    pub(super) fn target<'a>(&self, recording: &'a Recording) -> Option<(&'a Document, &'a Tool)> {
        let document = recording.document(self.0.document).filter(|document| document.live)?;
        let tool = document.tools.get(&self.0.tool.name)?;
        self.0.covers(&Action::new(document, tool, self.0.submits)).then_some((document, tool))
    }
}
