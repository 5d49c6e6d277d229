//! Why an attempt did not become a tool, and what to do about it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{ElementId, Tool};

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The definition as far as the page wrote one, with its `written` or its `form`.
    pub tool: Rc<Tool>,
    pub cause: Cause,
    /// The browser's own words. It has none for a form.
    pub error: Option<String>,
    pub obstacle: Option<Obstacle>,
}

/// What keeps a frame from offering tools, where the `<iframe>`s around it are known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacle {
    pub reason: String,
    pub fix: String,
    /// The `<iframe>` to edit, after the position of its document. A trace has only its selector.
    pub element: Option<(u32, ElementId)>,
    pub selector: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    NameMissing,
    NameInvalid,
    NameDuplicate,
    DescriptionMissing,
    ExecuteMissing,
    SchemaCircular,
    SchemaNotObject,
    SignalAborted,
    ExposedTo,
    Policy,
    FrameNotAllowed,
    DocumentDomain,
    /// A form in a document that has no WebMCP at all.
    ApiMissing,
    Other,
}

impl Refusal {
    pub(crate) fn new(tool: Rc<Tool>, cause: Cause) -> Self {
        Self { tool, cause, error: None, obstacle: None }
    }

    /// Whether it stands for a whole frame, in which nothing could even be tried.
    pub fn is_of_a_frame(&self) -> bool {
        self.cause == Cause::ApiMissing && self.tool.form.is_none()
    }

    pub fn reason(&self) -> &str {
        self.obstacle.as_ref().map_or_else(|| self.reason_by_cause(), |obstacle| &obstacle.reason)
    }

    pub fn fix(&self) -> &str {
        self.obstacle.as_ref().map_or(self.fix_by_cause(), |obstacle| &obstacle.fix)
    }

    /// The tool that holds the name which it wanted, among those of its document.
    pub fn rival<'a>(&self, tools: &'a BTreeMap<String, Rc<Tool>>) -> Option<&'a Rc<Tool>> {
        tools.get(&self.tool.name).filter(|_| self.cause == Cause::NameDuplicate)
    }

    fn reason_by_cause(&self) -> &str {
        let form = self.tool.form.is_some();
        match self.cause {
            Cause::NameMissing if form => "The form has tooldescription but no toolname.",
            Cause::NameMissing => "The tool has no name.",
            Cause::NameInvalid if self.tool.name.is_empty() => "The name is empty.",
            Cause::NameInvalid if self.tool.name.contains(' ') => "Names cannot contain a space.",
            Cause::NameInvalid if self.tool.name.chars().count() > 128 => {
                "The name is longer than 128 characters."
            }
            Cause::NameInvalid => "The name has a character that is not allowed.",
            Cause::NameDuplicate => "The name was already taken in this document.",
            Cause::DescriptionMissing if form => "The form has toolname but no tooldescription.",
            Cause::DescriptionMissing => "The tool has no description.",
            Cause::ExecuteMissing => "The tool has no execute function.",
            Cause::SchemaCircular => "The input schema is circular, so it cannot be written as JSON.",
            Cause::SchemaNotObject => "The input schema is not an object that can be written as JSON.",
            Cause::SignalAborted => "Its signal was already aborted.",
            Cause::ExposedTo => "exposedTo has an entry that is not a secure origin.",
            Cause::Policy => "The permissions policy turns \"tools\" off in this document.",
            Cause::FrameNotAllowed => "This cross-origin frame has not been allowed to offer tools.",
            Cause::DocumentDomain => "WebMCP is off where document.domain can be set.",
            Cause::ApiMissing => "This document has no WebMCP.",
            Cause::Other => {
                self.error.as_deref().unwrap_or("The browser does not list it, and gives no reason.")
            }
        }
    }

    fn fix_by_cause(&self) -> &'static str {
        let form = self.tool.form.is_some();
        match self.cause {
            Cause::NameMissing if form => "Add a toolname attribute to the form.",
            Cause::NameMissing | Cause::NameInvalid => {
                "Use a name of 1 to 128 letters (A to Z), digits, _, . and -."
            }
            Cause::NameDuplicate if form => {
                "Give the form a toolname of its own. It is not promoted when the other tool goes."
            }
            Cause::NameDuplicate => {
                "Choose another name, or abort the first registration's signal before this one."
            }
            Cause::DescriptionMissing if form => {
                "Add a tooldescription attribute that says what the form does."
            }
            Cause::DescriptionMissing => "Add a description that says what the tool does and when to use it.",
            Cause::ExecuteMissing => "Add execute(input), which does the work and returns the result.",
            Cause::SchemaCircular => {
                "Describe recursion with $ref instead of an object that contains itself."
            }
            Cause::SchemaNotObject => "Pass a plain JSON Schema object as inputSchema, or leave it out.",
            Cause::SignalAborted => "Make a new AbortController for each registration.",
            Cause::ExposedTo => "List whole origins such as https://example.com. * is not allowed.",
            Cause::Policy => "Allow it in the Permissions-Policy header: tools=(self).",
            Cause::FrameNotAllowed => {
                "Add allow=\"tools\" to the <iframe>, and let the parent's Permissions-Policy allow this origin."
            }
            Cause::DocumentDomain => "Remove the Origin-Agent-Cluster: ?0 header.",
            Cause::ApiMissing => {
                "Serve it over HTTPS or from localhost, with WebMCP turned on in the browser."
            }
            Cause::Other => "Check the definition against the WebMCP specification.",
        }
    }
}
