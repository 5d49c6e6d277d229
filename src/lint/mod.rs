//! Findings: what is wrong with a page's tools, and how to mend it.
//!
//! Each rule is a file in `rules/`. The [`Linter`] hands them tools, forms, calls and histories from a
//! recording; [`crate::scan`] and [`crate::probe`] hand them what they found.

mod calls;
mod finding;
mod history;
mod intent;
mod linter;
mod meta_schema;
mod outline;
mod pausable;
mod policy;
mod reference;
mod rule;
mod rules;
mod subject;
#[cfg(test)]
pub(crate) mod tests;
mod tool_list;
mod words;

pub use self::calls::check_call;
pub use self::finding::{Counts, Finding, Language, Place, Severity, Snippet, spans};
pub use self::linter::{Linter, Scope};
pub use self::policy::{Dismissed, Policy};
pub use self::reference::reference;
pub(crate) use self::rule::{Check, Report, run};
pub use self::rule::{Group, Rule};
pub use self::rules::RULES;
pub use self::subject::Cost;
pub use self::tool_list::{ToolList, ToolListError};
pub(crate) use self::words::quote;
