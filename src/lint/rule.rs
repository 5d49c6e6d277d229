//! What a rule is, and how one is run.

use super::calls::CallSubject;
use super::history::History;
use super::linter::Listed;
use super::subject::Subject;
use super::{Finding, Place, Severity};
use crate::probe::Trial;
use crate::source::Use;
use crate::tool::Form;

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// Whether it judges by English words. Such a rule is never an error.
    pub guesses: bool,
    /// What it reports, in one line.
    pub when: &'static str,
    pub why: &'static str,
    /// A script, or HTML when it starts with `<`. A browser test runs both examples of every rule.
    pub bad: &'static str,
    pub good: &'static str,
    pub(crate) checks: &'static [Check],
}

impl Rule {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        super::rules::GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.id == id)
    }

    /// As [`run`], for this rule alone.
    pub(super) fn run(
        &'static self,
        place: &Place,
        findings: &mut Vec<Finding>,
        mut apply: impl FnMut(&Check, &mut Report),
    ) {
        for check in self.checks {
            apply(check, &mut Report { rule: self, place, findings });
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.id)
    }
}

/// What a rule looks at. Each kind is checked again only when that thing changes.
pub(crate) enum Check {
    /// Any definition, registered or refused.
    Tool(fn(&Subject, &mut Report)),
    /// A definition that was written as an object, not as a form.
    Script(fn(&Subject, &mut Report)),
    /// A form with tool attributes.
    Form(fn(&Subject, &Form, &mut Report)),
    /// A form without them.
    PlainForm(fn(&Form, &mut Report)),
    /// The registered tools of a page and its frames.
    Page(fn(&[Listed], &mut Report)),
    History(fn(&History, &mut Report)),
    /// A call that has ended.
    Call(fn(&CallSubject, &mut Report)),
    Source(fn(&Use, &mut Report)),
    /// All the probes of one tool.
    Trials(fn(&[Trial], &mut Report)),
}

/// Where a rule puts its findings. They start at the place of the thing being checked.
pub(crate) struct Report<'a> {
    rule: &'static Rule,
    place: &'a Place,
    findings: &'a mut Vec<Finding>,
}

impl Report<'_> {
    pub(super) fn add(&mut self, message: impl Into<String>, help: impl Into<String>) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding {
            rule: self.rule,
            severity: self.rule.severity,
            message: message.into(),
            help: help.into(),
            snippet: None,
            place: self.place.clone(),
            related: None,
            occurrences: 1,
        });
        &mut self.findings[index]
    }
}

/// Offers every check of every rule to `apply`, which calls those of its kind.
pub(crate) fn run(place: &Place, mut apply: impl FnMut(&Check, &mut Report)) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in Rule::all() {
        rule.run(place, &mut findings, &mut apply);
    }
    findings
}
