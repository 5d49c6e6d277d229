//! Collects findings under the project's configuration, takes secrets out of them, and prints them.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Map, Value, json};
use webmcp_inspector::lint::{Counts, Finding, Language, Place, Policy, Severity, Snippet};
use webmcp_inspector::recording::Recording;
use webmcp_inspector::secrets::{Fields, Redactor};
use webmcp_inspector::text::stack::SourceLocation;
use webmcp_inspector::text::{count, spans};
use webmcp_inspector::trace::Trace;

use crate::session::Session;
use crate::{files, terminal};

const CONFIG_FILE: &str = "webmcp-inspector.toml";

#[derive(clap::Args)]
pub struct ReportArgs {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Fail on these too, and not only on errors
    #[arg(long, value_enum, value_name = "LEVEL")]
    deny: Option<Deny>,
    /// Rule levels and exceptions [default: the nearest webmcp-inspector.toml, from here upwards]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Deny {
    Warnings,
    Notes,
}

/// A finding as it is printed.
#[derive(Serialize)]
pub struct Item {
    pub rule: &'static str,
    pub severity: Severity,
    pub tool: Option<String>,
    pub message: String,
    pub help: String,
    pub fix: Option<Snippet>,
    /// The argument that it came from.
    pub input: String,
    #[serde(flatten)]
    pub place: Where,
    pub related: Option<Where>,
    pub occurrences: u32,
}

#[derive(Serialize)]
pub struct Where {
    /// The URL of the page or frame.
    pub document: Option<String>,
    pub pointer: Option<String>,
    pub element: Option<String>,
    pub source: Option<SourceLocation>,
}

impl Where {
    /// `file:line:column`, or else the document.
    pub fn address(&self) -> Option<String> {
        let source = self.source.as_ref().map(|at| format!("{}:{}:{}", at.url, at.line, at.column));
        source.or_else(|| self.document.clone())
    }

    /// Within the tool or the document.
    pub fn part(&self) -> Option<&str> {
        self.pointer.as_deref().or(self.element.as_deref())
    }
}

/// An input that could not be checked, or had nothing to check.
#[derive(Serialize)]
pub struct Problem {
    pub input: String,
    pub reason: String,
    #[serde(skip)]
    pub is_failure: bool,
}

pub struct Report {
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
    /// How many tools were checked.
    pub tools: usize,
    /// How many findings the configuration left out.
    silenced: usize,
    format: Format,
    fails_on: Severity,
    policy: Policy,
    redactor: Redactor,
}

impl Report {
    pub fn new(args: &ReportArgs) -> Result<Self> {
        let fails_on = match args.deny {
            None => Severity::Error,
            Some(Deny::Warnings) => Severity::Warning,
            Some(Deny::Notes) => Severity::Note,
        };
        Ok(Self {
            items: Vec::new(),
            problems: Vec::new(),
            tools: 0,
            silenced: 0,
            format: args.format,
            fails_on,
            policy: read_policy(args.config.clone())?,
            redactor: Redactor::default(),
        })
    }

    /// Findings in a file.
    pub fn add(&mut self, input: &str, findings: Vec<Finding>) {
        self.add_all(input, &Recording::default(), findings);
    }

    /// Findings in a page or a trace, whose calls say which secrets to look out for.
    pub fn add_recorded(&mut self, input: &str, recording: &Recording, findings: Vec<Finding>) {
        self.redactor = Trace::and_secrets_of(recording, None).1;
        self.add_all(input, recording, findings);
    }

    fn add_all(&mut self, input: &str, recording: &Recording, findings: Vec<Finding>) {
        let shown_input = self.url(input);
        for finding in findings {
            let place = self.locate(recording, &finding.place);
            let sources = [Some(input), place.document.as_deref(), place.source.as_ref().map(|at| &*at.url)];
            let Some(severity) = self.policy.severity(&finding, sources.into_iter().flatten()) else {
                self.silenced += 1;
                continue;
            };
            let fix = finding.snippet.clone().map(|snippet| match snippet.language {
                Language::Js => snippet,
                Language::Html | Language::Diff => Snippet { code: self.public(&snippet.code), ..snippet },
            });
            let item = Item {
                rule: finding.rule.id,
                severity,
                tool: finding.place.tool_name().map(str::to_owned),
                message: self.message(&finding.message),
                help: finding.help.clone(),
                fix,
                input: shown_input.clone(),
                place,
                related: finding.related.as_ref().map(|place| self.locate(recording, place)),
                occurrences: finding.occurrences,
            };
            self.items.push(item);
        }
    }

    fn locate(&mut self, recording: &Recording, place: &Place) -> Where {
        Where {
            document: place
                .document
                .and_then(|id| recording.document(id))
                .map(|document| self.url(&document.url)),
            pointer: place.pointer.clone(),
            // A form is named by its `action`, which is a URL.
            element: place.selector().map(|selector| self.url(selector)),
            source: place.source.as_ref().map(|at| SourceLocation { url: self.url(&at.url), ..*at }),
        }
    }

    pub fn public(&mut self, text: &str) -> String {
        self.redactor.text(text, &Fields::default()).into_owned()
    }

    fn url(&mut self, url: &str) -> String {
        if url.contains(['?', '#', '@', ':']) { self.public(url) } else { url.to_owned() }
    }

    /// Only the code spans are the page's words. One that was shortened may end in half a secret.
    fn message(&mut self, message: &str) -> String {
        let piece = |(text, is_code): (&str, bool)| match (is_code, text.strip_suffix('…')) {
            (false, _) => text.to_owned(),
            (true, None) => format!("`{}`", self.public(text)),
            (true, Some(start)) => {
                let start = self.public(start);
                format!("`{}…`", self.redactor.cut_end(&start))
            }
        };
        spans(message).map(piece).collect()
    }

    pub fn could_not_check(&mut self, input: &str, error: &anyhow::Error) {
        self.add_problem(input, &format!("{error:#}"), true);
    }

    pub fn fell_short(&mut self, input: &str, reason: &str) {
        self.add_problem(input, reason, false);
    }

    /// A look at a part of a page is no pass for the whole.
    pub fn add_unseen(&mut self, input: &str, session: &Session) {
        if let Some(unseen) = &session.unseen {
            self.fell_short(input, unseen);
        }
        let left_out = session.recording.live_documents().map(|document| document.tools_over_limit).sum();
        if left_out > 0 {
            self.fell_short(input, &format!("Over the limit, and not checked: {}.", count(left_out, "tool")));
        }
    }

    fn add_problem(&mut self, input: &str, reason: &str, is_failure: bool) {
        let problem = Problem { input: self.url(input), reason: self.public(reason), is_failure };
        self.problems.push(problem);
    }

    pub fn counts(&self) -> Counts {
        Counts::of(self.items.iter().map(|item| item.severity))
    }

    /// `checked` says what was looked at, as in "3 tools". `more` are further members for JSON.
    pub fn print(self, checked: &str, more: Map<String, Value>) -> Result<ExitCode> {
        let mut summary = format!("Checked {checked}: {}.", self.counts());
        if self.silenced > 0 {
            summary += &format!(" The configuration left out {}.", self.silenced);
        }
        let failed = self.problems.iter().any(|problem| problem.is_failure);
        match self.format {
            // "No findings" would read as a pass.
            Format::Text if self.items.is_empty() && self.tools == 0 && !self.problems.is_empty() => {}
            Format::Text => terminal::print(&super::text::write(&self, &summary))?,
            Format::Markdown => terminal::print_document(&super::markdown::write(&self, &summary))?,
            Format::Sarif => terminal::print_json(&super::sarif::write(&self))?,
            Format::Json => {
                let mut json =
                    json!({ "findings": self.items, "summary": self.counts(), "problems": self.problems });
                json.as_object_mut().into_iter().for_each(|members| members.extend(more.clone()));
                terminal::print_json(&json)?;
            }
        }
        for Problem { input, reason, is_failure } in &self.problems {
            terminal::error(&if *is_failure { reason.clone() } else { format!("{input}: {reason}") });
        }
        let passes = self.problems.is_empty() && self.items.iter().all(|item| item.severity > self.fails_on);
        Ok(if failed { ExitCode::from(crate::COULD_NOT) } else { crate::verdict(passes) })
    }
}

fn read_policy(chosen: Option<PathBuf>) -> Result<Policy> {
    let nearest = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|path| path.is_file())
    };
    let Some(path) = chosen.or_else(nearest) else { return Ok(Policy::default()) };
    let text = files::read_text(&path)?;
    let read = || {
        // The version first: a newer file would otherwise be blamed for its new keys.
        let version = toml::from_str::<toml::Table>(&text)?.get("version").and_then(toml::Value::as_integer);
        ensure!(version.is_none_or(|version| version <= 1), "it is for a newer version of webmcp-inspector");
        Ok(toml::from_str(&text)?)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}
