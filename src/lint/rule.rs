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
    pub(super) grade: Grade,
    /// What it reports, in one line.
    pub when: &'static str,
    pub why: &'static str,
    /// A script, or HTML when it starts with `<`. A browser test runs both examples of every rule.
    pub bad: &'static str,
    pub good: &'static str,
    pub(crate) checks: &'static [Check],
}

/// A rule that judges by English words only guesses, and so is never an error.
#[derive(Clone, Copy)]
pub(super) enum Grade {
    Error,
    Warning,
    Note,
    GuessedWarning,
    GuessedNote,
}

impl Rule {
    pub fn severity(&self) -> Severity {
        match self.grade {
            Grade::Error => Severity::Error,
            Grade::Warning | Grade::GuessedWarning => Severity::Warning,
            Grade::Note | Grade::GuessedNote => Severity::Note,
        }
    }

    pub fn guesses(&self) -> bool {
        matches!(self.grade, Grade::GuessedWarning | Grade::GuessedNote)
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        super::rules::GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.id == id)
    }

    /// Offers each of its checks to `apply`, which calls those of its kind.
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
            severity: self.rule.severity(),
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

/// The findings of every check of one kind, as in `run!(Check::Source, &place, found)`.
macro_rules! run {
    ($kind:path, $place:expr, $subject:expr) => {{
        let (place, mut findings) = ($place, Vec::new());
        for rule in $crate::lint::Rule::all() {
            rule.run(place, &mut findings, |check, report| {
                if let $kind(check) = check {
                    check($subject, report)
                }
            });
        }
        findings
    }};
}
pub(super) use run;
