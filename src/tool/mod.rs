//! A tool's definition, and the attempts that did not become one.

mod badge;
mod contract;
mod intent;
mod list;
mod markup;
mod refusal;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::badge::Badge;
pub(crate) use self::contract::Contract;
pub(crate) use self::intent::{Effect, Intent};
pub use self::list::ToolList;
pub use self::markup::{Control, ElementId, Form};
pub(crate) use self::refusal::Cause;
pub use self::refusal::{Obstacle, Refusal};
use crate::json::Payload;
use crate::text::stack::SourceLocation;

/// A tool as agents see it, with what we know of how the page wrote it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub title: String,
    pub description: String,
    pub input_schema: Option<Payload>,
    pub output_schema: Option<Payload>,
    /// As the browser or polyfill reports them. See also [`Tool::hints`].
    pub annotations: Annotations,
    /// Its hints came through something that drops `consequentialHint`, and the page's own were not seen.
    pub hints_filtered: bool,
    #[serde(skip)]
    pub registry: Registry,
    /// Present for a script tool whose registration the hook saw.
    #[serde(skip)]
    pub written: Option<Rc<Written>>,
    /// Present for a form tool.
    #[serde(skip)]
    pub form: Option<Rc<Form>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Annotations {
    pub read_only_hint: bool,
    pub untrusted_content_hint: bool,
    pub consequential_hint: bool,
    pub debugging: bool,
}

/// Who keeps the tool. A page can have all three at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Registry {
    #[default]
    Native,
    /// A script's own `document.modelContext`.
    Polyfill,
    /// A script's own `navigator.modelContext`, from before the API moved to `document`.
    Legacy,
}

/// What the page passed to `registerTool`, including what the browser ignores.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Written {
    /// The definition's keys.
    pub members: Vec<String>,
    /// The keys of `annotations`.
    pub annotation_keys: Vec<String>,
    pub annotations: Annotations,
    /// Chrome 156 drops this, so it can be here and not on the tool.
    pub output_schema: Option<Payload>,
    pub exposed_to: Vec<String>,
    /// The stack at the time of registration.
    pub stack: String,
}

impl Tool {
    /// Each hint that the page wrote or the browser reports: polyfills drop some on the way.
    pub(crate) fn hints(&self) -> Annotations {
        let (reported, written) =
            (self.annotations, self.written.as_ref().map(|w| w.annotations).unwrap_or_default());
        Annotations {
            read_only_hint: reported.read_only_hint || written.read_only_hint,
            untrusted_content_hint: reported.untrusted_content_hint || written.untrusted_content_hint,
            consequential_hint: reported.consequential_hint || written.consequential_hint,
            debugging: reported.debugging || written.debugging,
        }
    }

    /// Whether the page may have marked it consequential without our seeing it.
    pub(crate) fn may_have_lost_hint(&self) -> bool {
        let hints = self.hints();
        self.hints_filtered && !hints.read_only_hint && !hints.consequential_hint
    }

    /// Whether a call may be hard to undo. Forms have no hints, so one that posts itself counts.
    pub(crate) fn is_consequential(&self) -> bool {
        self.hints().consequential_hint
            || self.may_have_lost_hint()
            || self.form.as_ref().is_some_and(|form| form.autosubmit && form.posts())
    }

    /// Why it needs consent, to follow its name.
    pub fn consequence(&self) -> &'static str {
        if self.may_have_lost_hint() {
            "may be consequential (the page's polyfill or the browser drops that hint)"
        } else {
            "is consequential"
        }
    }

    /// A tool that also claims to be consequential is not.
    pub(crate) fn is_read_only(&self) -> bool {
        self.hints().read_only_hint && !self.is_consequential()
    }

    /// The output schema, even where the browser dropped it.
    pub fn declared_output_schema(&self) -> Option<&Payload> {
        self.output_schema.as_ref().or_else(|| self.written.as_ref()?.output_schema.as_ref())
    }

    /// Its form or its line, for people.
    pub(crate) fn place(&self) -> Option<String> {
        self.form.as_ref().map(|form| form.selector.clone()).or_else(|| Some(self.site()?.to_string()))
    }

    /// The line that registered it.
    pub fn site(&self) -> Option<SourceLocation> {
        crate::text::stack::frames(&self.written.as_ref()?.stack).find_map(|frame| frame.location)
    }
}

/// Chrome's rule for tool names.
pub(crate) fn is_valid_name(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}
