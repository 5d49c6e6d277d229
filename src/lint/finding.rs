//! One thing that is wrong, where it is, and what to do about it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::recording::{CallId, DocumentId};
use crate::text::stack::SourceLocation;
use crate::tool::{Control, ElementId, Form, Tool};

/// Ordered with the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// In `message` and `help`, code stands between backticks: see [`spans`](crate::text::spans). The page's own words are
/// always in such a span, on one line, with control characters spelled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    pub snippet: Option<Snippet>,
    pub place: Place,
    /// The other half of a clash, such as the tool that took the name first.
    pub related: Option<Box<Place>>,
    /// How many calls or registrations showed it.
    pub occurrences: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub document: Option<DocumentId>,
    pub tool: Option<Rc<Tool>>,
    /// A JSON Pointer into the tool's definition, such as `/inputSchema/properties/city`.
    pub pointer: Option<String>,
    /// With its description for people.
    pub element: Option<(ElementId, String)>,
    pub source: Option<SourceLocation>,
    /// The latest call that showed it.
    pub call: Option<CallId>,
}

/// Corrected code to copy, or a difference to read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snippet {
    pub language: Language,
    pub code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Js,
    Html,
    Diff,
}

impl Language {
    pub fn label(self) -> &'static str {
        match self {
            Self::Js => "js",
            Self::Html => "html",
            Self::Diff => "diff",
        }
    }
}

impl Place {
    pub(crate) fn of_tool(document: DocumentId, tool: &Rc<Tool>) -> Self {
        let base = tool.form.as_ref().map(|form| Self::of_form(document, form)).unwrap_or_default();
        Self { document: Some(document), tool: Some(tool.clone()), source: tool.site(), ..base }
    }

    pub(super) fn of_form(document: DocumentId, form: &Form) -> Self {
        let element = Some((form.element, form.selector.clone()));
        Self { document: Some(document), element, ..Self::default() }
    }

    /// Absent also for a tool that has no name.
    pub fn tool_name(&self) -> Option<&str> {
        self.tool.as_ref().map(|tool| tool.name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn selector(&self) -> Option<&str> {
        self.element.as_ref().map(|(_, selector)| selector.as_str())
    }
}

impl Finding {
    /// The same after a reload, after edits that only move the code, and when a message is reworded.
    pub fn key(&self) -> String {
        let place = &self.place;
        let file = place.source.as_ref().filter(|_| place.tool.is_none()).map(|at| at.url.as_str());
        let file = file.map(crate::text::without_query);
        let parts = [place.tool_name(), place.pointer.as_deref(), place.selector(), file];
        format!("{}\n{}", self.rule.id, parts.map(Option::unwrap_or_default).join("\n"))
    }

    /// A form's author never wrote its schema, so a finding on a form has no pointer.
    pub(super) fn at(&mut self, pointer: impl Into<String>) -> &mut Self {
        if self.place.element.is_none() {
            self.place.pointer = Some(pointer.into());
        }
        self
    }

    pub(super) fn on(&mut self, control: &Control) -> &mut Self {
        self.place.element = Some((control.element, control.selector.clone()));
        self
    }

    pub(super) fn js(&mut self, code: impl Into<String>) -> &mut Self {
        self.with(Language::Js, code.into())
    }

    pub(super) fn html(&mut self, code: impl Into<String>) -> &mut Self {
        self.with(Language::Html, code.into())
    }

    pub(super) fn with(&mut self, language: Language, code: String) -> &mut Self {
        self.snippet = Some(Snippet { language, code });
        self
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
}

impl Counts {
    pub fn of(severities: impl IntoIterator<Item = Severity>) -> Self {
        let mut counts = [0; 3];
        severities.into_iter().for_each(|severity| counts[severity as usize] += 1);
        let [errors, warnings, notes] = counts;
        Self { errors, warnings, notes }
    }

    /// The severities that occur, gravest first.
    pub fn present(self) -> impl Iterator<Item = (Severity, usize)> {
        let numbers = [self.errors, self.warnings, self.notes];
        Severity::ALL.into_iter().zip(numbers).filter(|(_, number)| *number > 0)
    }
}

/// "2 errors, 1 note", or "no findings".
impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts: Vec<_> =
            self.present().map(|(severity, number)| crate::text::count(number, severity.label())).collect();
        f.write_str(&if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") })
    }
}
