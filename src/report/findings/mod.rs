//! Collects findings under the project's configuration, and takes secrets out of them.

mod markdown;
#[cfg(feature = "cli")]
mod sarif;
mod text;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Format, Output, Report, Status, pretty};
use crate::lint::{Counts, Finding, Place, Policy, Severity, Snippet};
use crate::probe::Probed;
use crate::recording::Recording;
use crate::secrets::{Fields, Redactor};
use crate::source::Use;
use crate::text::count;
use crate::text::stack::SourceLocation;
use crate::trace::Draft;

/// A finding as it is printed.
#[derive(Serialize, Deserialize)]
struct Item {
    rule: String,
    severity: Severity,
    tool: Option<String>,
    message: String,
    help: String,
    fix: Option<Snippet>,
    /// The argument that it came from.
    input: String,
    #[serde(flatten)]
    place: Where,
    related: Option<Where>,
    occurrences: u32,
}

#[derive(Serialize, Deserialize)]
struct Where {
    /// The URL of the page or frame.
    document: Option<String>,
    pointer: Option<String>,
    element: Option<String>,
    source: Option<SourceLocation>,
}

impl Where {
    fn of(recording: &Recording, place: &Place) -> Self {
        Self {
            document: place.document.and_then(|id| recording.document(id)).map(|it| it.url.clone()),
            pointer: place.pointer.clone(),
            element: place.selector().map(str::to_owned),
            source: place.source.clone(),
        }
    }

    /// `file:line:column`, or else the document.
    fn address(&self) -> Option<String> {
        self.source.as_ref().map(SourceLocation::in_full).or_else(|| self.document.clone())
    }

    /// Within the tool or the document.
    fn part(&self) -> Option<&str> {
        self.pointer.as_deref().or(self.element.as_deref())
    }
}

/// An input that could not be checked, or had nothing to check.
#[derive(Serialize)]
struct Problem {
    input: String,
    reason: String,
    #[serde(skip)]
    is_failure: bool,
}

/// What `lint`, `probe` and `scan` found.
pub struct Findings {
    pub subject: Subject,
    /// How many tools were checked.
    pub tools: usize,
    items: Vec<Item>,
    problems: Vec<Problem>,
    /// How many findings the configuration left out.
    silenced: usize,
    fails_on: Severity,
    policy: Policy,
    redactor: Redactor,
}

/// What was looked at.
#[derive(Default)]
pub enum Subject {
    #[default]
    Tools,
    Probes(Vec<Probed>),
    /// The number of files, and what is in them.
    Files(usize, Vec<Use>),
}

impl Findings {
    pub fn new(policy: Policy, fails_on: Severity) -> Self {
        let (subject, tools, items, problems, silenced, redactor) = Default::default();
        Self { subject, tools, items, problems, silenced, fails_on, policy, redactor }
    }

    /// Findings in a file.
    pub fn add(&mut self, input: &str, findings: Vec<Finding>) {
        self.add_all(input, &Recording::default(), findings);
    }

    /// Findings in a page or a trace, whose calls say which secrets to look out for.
    pub fn add_recorded(&mut self, input: &str, recording: &Recording, findings: Vec<Finding>) {
        self.redactor = Draft::of(recording, None).redactor(Redactor::new(&self.policy.marks()));
        self.add_all(input, recording, findings);
    }

    fn add_all(&mut self, input: &str, recording: &Recording, findings: Vec<Finding>) {
        for finding in findings {
            let place = Where::of(recording, &finding.place);
            let sources = [Some(input), place.document.as_deref(), place.source.as_ref().map(|at| &*at.url)];
            // An exception may be written from a report, which has the URL without its secrets.
            let named = if self.policy.has_exceptions() { &sources[..] } else { &[] };
            let public: Vec<_> = named.iter().flatten().map(|source| self.public(source)).collect();
            let sources = sources.into_iter().flatten().chain(public.iter().map(String::as_str));
            let Some(severity) = self.policy.severity(&finding, sources) else {
                self.silenced += 1;
                continue;
            };
            let item = Item {
                rule: finding.rule.id.to_owned(),
                severity,
                tool: finding.place.tool_name().map(str::to_owned),
                related: finding.related.as_ref().map(|place| Where::of(recording, place)),
                message: finding.message,
                help: finding.help,
                fix: finding.snippet,
                input: input.to_owned(),
                place,
                occurrences: finding.occurrences,
            };
            let own = |member: &str, text: &str| (member == "rule").then(|| text.to_owned());
            self.items.push(self.redactor.whole(&item, &Fields::default(), own).unwrap_or(item));
        }
    }

    fn public(&mut self, text: &str) -> String {
        self.redactor.text(text, &Fields::default()).into_owned()
    }

    pub fn could_not_check(&mut self, input: &str, error: &dyn std::fmt::Display) {
        self.add_problem(input, &format!("{error:#}"), true);
    }

    pub fn fell_short(&mut self, input: &str, reason: &str) {
        self.add_problem(input, reason, false);
    }

    /// A page passes only if it has tools, and all of it was seen.
    pub fn add_unseen(&mut self, input: &str, recording: &Recording, unseen: Option<&str>) {
        if recording.tools().next().is_none() {
            self.fell_short(input, &recording.why_no_tools().to_string());
        }
        if let Some(unseen) = unseen {
            self.fell_short(input, unseen);
        }
        let left_out = recording.live_documents().map(|document| document.tools_over_limit).sum();
        if left_out > 0 {
            self.fell_short(input, &format!("Over the limit, and not checked: {}.", count(left_out, "tool")));
        }
    }

    fn add_problem(&mut self, input: &str, reason: &str, is_failure: bool) {
        let problem = Problem { input: self.public(input), reason: self.public(reason), is_failure };
        self.problems.push(problem);
    }
}

impl Report for Findings {
    fn render(&self, format: Format) -> Output {
        let (counts, tools) =
            (Counts::of(self.items.iter().map(|item| item.severity)), count(self.tools, "tool"));
        let (checked, more) = match &self.subject {
            Subject::Tools => (tools, None),
            Subject::Probes(probed) => {
                let calls = Vec::from_iter(probed.iter().flat_map(|probed| &probed.trials).map(|trial| {
                    json!({ "tool": trial.call.tool.name, "probe": trial.aim.to_string(), "status": trial.call.outcome })
                }));
                (format!("{tools} with {}", count(calls.len(), "call")), Some(("probes", calls)))
            }
            Subject::Files(files, uses) => {
                let uses = uses.iter().map(|Use { kind, name, source }| {
                    json!({ "kind": kind, "name": name, "file": source.url, "line": source.line, "column": source.column })
                });
                (count(*files, "file"), Some(("uses", uses.collect())))
            }
        };
        let mut summary = format!("Checked {checked}: {counts}.");
        if self.silenced > 0 {
            summary += &format!(" The configuration left out {}.", self.silenced);
        }
        let body = match format {
            Format::Markdown => markdown::write(self, &summary),
            #[cfg(feature = "cli")]
            Format::Sarif => pretty(&sarif::write(self)),
            Format::Json => {
                let mut json =
                    json!({ "findings": self.items, "summary": counts, "problems": self.problems });
                more.into_iter().for_each(|(key, list)| json[key] = list.into());
                pretty(&json)
            }
            _ => text::write(self, &summary),
        };
        let error = |Problem { input, reason, is_failure }: &Problem| {
            if *is_failure { reason.clone() } else { format!("{input}: {reason}") }
        };
        let passed = self.problems.is_empty() && self.items.iter().all(|item| item.severity > self.fails_on);
        let status = Status::of(self.problems.iter().all(|problem| !problem.is_failure), passed);
        Output { body, errors: self.problems.iter().map(error).collect(), status, ..Output::default() }
    }
}
