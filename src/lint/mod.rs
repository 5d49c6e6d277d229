//! Findings: what is wrong with a page's tools, and how to mend it.
//!
//! Each rule is a file in `rules/`. The [`Linter`] hands them tools, forms, calls and histories from a
//! recording; `given` hands them a tool list, a use in source code and the calls of probes.

mod calls;
mod finding;
mod given;
mod history;
mod linter;
mod meta_schema;
mod policy;
mod rule;
mod rules;
mod subject;
#[cfg(test)]
pub(crate) mod tests;
mod words;

pub use self::calls::check_call;
pub use self::finding::{Counts, Finding, Language, Place, Severity, Snippet};
pub use self::given::{check_list, check_page_source, check_probes, check_source};
pub use self::linter::{Linter, Scope};
pub use self::policy::{Dismissed, Policy};
pub use self::rule::Rule;
use self::rule::{Check, run};
pub use self::subject::Cost;
