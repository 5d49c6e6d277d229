//! Takes the steps one by one: get to the page, find the tool, ask if need be, call it, judge it.

use std::collections::HashSet;
use std::rc::Rc;

use super::judge::Live;
use super::place::{Found, is_like};
use super::plan::{Arrival, was_submitted};
use super::{Consent, DEFAULT_TIMEOUT, Forms, Replay, Start, Verdict};
use crate::Millis;
use crate::command::{Command, Machine, Outbox, RequestId, Wait};
use crate::recording::{self, Access, Caller, Document, DocumentId, Recording, StepKind};
use crate::tool::Tool;
use crate::trace::format::{Call, Moment};
use crate::trace::mirrors::Outcome;

/// How long a page gets to redefine a tool after a call, or to bring one after another has failed to come.
const SETTLE: Millis = 1000.0;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Nothing has run.
    #[default]
    Planned,
    Running,
    /// The next step's form is filled in, and a person has to press its button.
    WaitingForSubmit,
    /// The next step is consequential: [`Replay::allow`] or [`Replay::skip`] it.
    NeedsConsent,
    Paused,
    /// It cannot go on, for this reason. Running it again tries the same step.
    Stuck(String),
    Finished,
}

#[derive(Debug, Default)]
pub(super) struct Progress {
    status: Status,
    phase: Phase,
    /// Whether to pause after this step.
    single: bool,
    /// The step that the user has agreed to.
    allowed: Option<usize>,
    /// The top-level document and its URL when the last call was sent.
    last_place: Option<(DocumentId, String)>,
    /// Where steps that have no URL begin.
    start_url: Option<String>,
    notes: Vec<String>,
    /// The documents in which a tool has already failed to come.
    lacking: HashSet<DocumentId>,
    /// The changed definitions that have had their time to change back.
    settled: Vec<Rc<Tool>>,
}

#[derive(Clone, Debug, Default)]
enum Phase {
    #[default]
    Next,
    /// The page may get to the step's URL by itself.
    Following {
        arrival: Arrival,
        until: Millis,
    },
    Loading {
        url: String,
        left: Option<DocumentId>,
        reloaded: bool,
        until: Millis,
    },
    /// `since` is `None` after a pause, which does not count as waiting.
    Finding {
        since: Option<Millis>,
    },
    Calling(Calling),
}

#[derive(Clone, Copy, Debug)]
struct Calling {
    request: RequestId,
    document: DocumentId,
    sent: Millis,
    /// `None` while a person is being waited for.
    until: Option<Millis>,
    /// Whether it has been submitted or cancelled.
    prodded: bool,
}

impl Machine for Replay {
    fn advance(&mut self, recording: &Recording, now: Millis, outbox: &mut Outbox) -> Wait {
        while matches!(self.progress.status, Status::Running | Status::WaitingForSubmit) {
            let step = self.reports.len();
            let wait = match self.progress.phase.clone() {
                Phase::Next => self.begin(step, recording, now, outbox),
                Phase::Following { arrival, until } => {
                    self.follow(step, arrival, until, recording, now, outbox)
                }
                Phase::Loading { .. } => self.await_page(recording, now, outbox),
                Phase::Finding { since } => {
                    self.await_tool(step, since.unwrap_or(now), recording, now, outbox)
                }
                Phase::Calling(calling) => self.await_answer(step, calling, recording, now, outbox),
            };
            if let Some(wait) = wait {
                return wait;
            }
        }
        Wait::Owner
    }
}

impl Replay {
    pub fn status(&self) -> &Status {
        &self.progress.status
    }

    /// Starts or continues, to the end.
    pub fn run(&mut self) {
        self.resume(false);
    }

    /// Starts or continues, for one step.
    pub fn run_one(&mut self) {
        self.resume(true);
    }

    /// Pauses now. A call in progress is cancelled, and is not made again.
    pub fn stop(&mut self, recording: &Recording, outbox: &mut Outbox) {
        if let Phase::Calling(calling) = self.progress.phase {
            cancel(calling, recording, outbox);
            self.conclude(Verdict::NotRun, "It was stopped before it ended.".to_owned());
        }
        if !matches!(self.progress.status, Status::Planned | Status::Finished) {
            self.progress.status = Status::Paused;
        }
    }

    pub fn allow(&mut self) {
        if self.progress.status == Status::NeedsConsent {
            self.progress.allowed = Some(self.reports.len());
            self.progress.status = Status::Running;
        }
    }

    pub fn skip(&mut self) {
        if self.progress.status == Status::NeedsConsent {
            self.progress.status = Status::Running;
            self.conclude(Verdict::NotRun, "It is consequential, and was not allowed.".to_owned());
        }
    }

    fn resume(&mut self, single: bool) {
        self.secrets.iter().for_each(|(name, value)| self.redactor.know(name, value));
        self.progress.single = single;
        self.progress.status =
            if self.reports.len() < self.steps.len() { Status::Running } else { Status::Finished };
        if !matches!(self.progress.phase, Phase::Calling(_)) && self.progress.status == Status::Running {
            // Its waits have run down meanwhile.
            self.progress.phase = match self.progress.phase {
                Phase::Finding { .. } => Phase::Finding { since: None },
                _ => Phase::Next,
            };
        }
    }

    fn timeout(&self) -> Millis {
        self.options.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Like each phase below, it gives `None` when the next phase can start at once.
    fn begin(
        &mut self,
        step: usize,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        let planned = &self.steps[step];
        if let Some(outer) = planned.part_of {
            return self.conclude(
                Verdict::Skipped,
                format!("The page made this call itself, during step {}.", outer + 1),
            );
        }
        self.progress.phase = Phase::Finding { since: Some(now) };
        if step == 0 {
            self.progress.start_url = recording.top().map(|top| top.url.clone());
            return match self.options.start {
                Start::Present => None,
                Start::Recorded => self.open(self.destination(step), recording, now, outbox),
            };
        }
        let arrival = planned.arrival?;
        self.progress.phase = Phase::Following { arrival, until: now + arrival.grace.min(self.timeout()) };
        None
    }

    fn destination(&self, step: usize) -> Result<String, String> {
        match &self.progress.start_url {
            Some(url) if self.steps[step].url.is_empty() => Ok(url.clone()),
            _ => self.url_to_open(step),
        }
    }

    fn follow(
        &mut self,
        step: usize,
        arrival: Arrival,
        until: Millis,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        let url = &self.steps[step].url;
        let arrived = recording.top().is_some_and(|top| {
            let (document, old_url) = self.progress.last_place.as_ref().map(|(id, url)| (*id, url)).unzip();
            let moved = document != Some(top.id) || !arrival.new_document && old_url != Some(&top.url);
            moved && (self.is_url(url, &top.url) || arrival.direct && is_like(url, &top.url))
        });
        let until = if recording.is_navigating() { until + self.timeout() } else { until };
        if !arrived && now < until {
            return Some(Wait::Until(until));
        }
        // Loading a single-page app's URL would lose its state, which is worse than being at another route.
        if arrived || !arrival.new_document && matches!(self.find(step, recording), Found::Document(_)) {
            self.progress.phase = Phase::Finding { since: Some(now) };
            return None;
        }
        match self.destination(step) {
            Err(why) => self.conclude(Verdict::NotRun, why),
            Ok(url) => {
                self.progress.notes.extend(
                    (self.steps[step].case.is_none()).then(|| format!("The replay opened {url} for it.")),
                );
                self.open(Ok(url), recording, now, outbox)
            }
        }
    }

    fn open(
        &mut self,
        url: Result<String, String>,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        let url = match url {
            Ok(url) => url,
            Err(why) => return self.get_stuck(&why),
        };
        // Going to the present URL with a fragment would only scroll.
        let reloaded = url.contains('#') && recording.top().is_some_and(|top| top.url == url);
        outbox.push(if reloaded { Command::Reload {} } else { Command::Navigate { url: url.clone() } });
        let (left, until) = (recording.top().map(|top| top.id), now + self.timeout());
        self.progress.phase = Phase::Loading { url, left, reloaded, until };
        None
    }

    fn await_page(&mut self, recording: &Recording, now: Millis, outbox: &mut Outbox) -> Option<Wait> {
        let Phase::Loading { url, left, reloaded, until } = &mut self.progress.phase else { return None };
        let problem = match recording.top() {
            Some(top) if Some(top.id) == *left || top.access == Access::Connecting => {
                if Some(top.id) == *left
                    && url.contains('#')
                    && top.url == *url
                    && !std::mem::replace(reloaded, true)
                {
                    outbox.push(Command::Reload {});
                }
                None
            }
            Some(top) => match top.access {
                Access::LoadFailed => Some("could not be loaded"),
                Access::Crashed => Some("crashed"),
                Access::Unreadable | Access::FileAccess => Some("is closed to extensions"),
                _ => {
                    self.progress.phase = Phase::Finding { since: Some(now) };
                    return None;
                }
            },
            None => None,
        };
        match problem.or((now >= *until).then_some("did not load in time")) {
            Some(problem) => {
                let why = format!("{url} {problem}.");
                self.get_stuck(&why)
            }
            None => Some(Wait::Until(*until)),
        }
    }

    fn await_tool(
        &mut self,
        step: usize,
        since: Millis,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        self.progress.phase = Phase::Finding { since: Some(since) };
        if recording.is_navigating() && now < since + self.timeout() {
            return Some(Wait::Until(since + self.timeout()));
        }
        let input = match self.input_to_send(step) {
            Ok(input) => input,
            Err(why) => return self.conclude(Verdict::NotRun, why),
        };
        let (name, top) = (&self.steps[step].tool.name, recording.top());
        let document = match self.find(step, recording) {
            Found::Document(document) => document,
            Found::Several(count) => {
                return self.conclude(
                    Verdict::NotRun,
                    format!("{count} frames fit equally well. Give them names or URLs of their own."),
                );
            }
            Found::Missing(why) => {
                let is_again = self.reports.last().is_some_and(|last| last.verdict == Verdict::ToolGone)
                    && self.steps[step - 1].tool.name == *name;
                let patience = match top.is_some_and(|top| self.progress.lacking.contains(&top.id)) {
                    true if is_again => 0.0,
                    true => SETTLE.min(self.timeout()),
                    false => self.timeout(),
                };
                if now < since + patience {
                    return Some(Wait::Until(since + patience));
                }
                self.progress.lacking.extend(top.map(|top| top.id));
                self.progress.last_place = top.map(|top| (top.id, top.url.clone()));
                return self.conclude(Verdict::ToolGone, why);
            }
        };
        let tool = &document.tools[name];
        if !self.progress.settled.iter().any(|settled| Rc::ptr_eq(settled, tool))
            && !self.is_same_tool(step, tool)
        {
            if now < since + SETTLE {
                return Some(Wait::Until(since + SETTLE));
            }
            self.progress.settled.push(tool.clone());
        }
        self.progress.last_place = top.map(|top| (top.id, top.url.clone()));
        if self.needs_consent(step, tool) {
            self.progress.status = Status::NeedsConsent;
            self.progress.phase = Phase::Finding { since: None };
            return None;
        }
        let request = outbox.run(document, name, input, Caller::Replay);
        let until = Some(now + self.patience_for_call(step));
        self.progress.phase =
            Phase::Calling(Calling { request, document: document.id, sent: now, until, prodded: false });
        None
    }

    fn needs_consent(&self, step: usize, live: &Tool) -> bool {
        let planned = self.is_consequential(&self.steps[step].tool);
        let covered =
            self.options.consent == Consent::All || self.options.consent == Consent::Planned && planned;
        (planned || self.is_consequential(live)) && !covered && self.progress.allowed != Some(step)
    }

    fn patience_for_call(&self, step: usize) -> Millis {
        let recorded = self.trace.calls[step].duration.filter(|_| !self.steps[step].waits_for_person);
        self.options
            .timeout
            .unwrap_or(DEFAULT_TIMEOUT + 2.0 * recorded.unwrap_or_default().clamp(0.0, 300_000.0))
    }

    fn await_answer(
        &mut self,
        step: usize,
        mut calling: Calling,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        let (recorded, live) = (&self.trace.calls[step], recording.requested(calling.request));
        let waits = live.is_some_and(|live| live.outcome == recording::Outcome::WaitingForSubmit);
        let overdue = calling.until.is_some_and(|until| now >= until);
        let mut wake = *calling.until.get_or_insert(now + self.patience_for_call(step));
        self.progress.status = Status::Running;
        match (live, recording.document(calling.document)) {
            (Some(live), _) if !live.outcome.is_pending() => {
                // A download has no destination, and then neither has the trace.
                let expects_page = recorded.destination.is_some() || recorded.expect.is_some();
                if overdue
                    || !(expects_page && live.has_step(&StepKind::Navigated) && live.destination.is_none())
                {
                    return self.finish(step, live);
                }
            }
            (Some(live), _) if waits && recorded.outcome == Outcome::WaitingForSubmit => {
                cancel(calling, recording, outbox);
                return self.finish(step, live);
            }
            _ if overdue => {
                cancel(calling, recording, outbox);
                let waited = crate::text::duration(self.patience_for_call(step));
                return self.conclude(Verdict::TimedOut, format!("It gave no answer in {waited}."));
            }
            (Some(live), Some(document)) if !calling.prodded && !live.steps.is_empty() => {
                let (key, name) = (document.key.clone(), live.tool.name.clone());
                let cancelled = recorded.outcome == Outcome::Cancelled && !(waits && was_submitted(recorded));
                if cancelled {
                    // Early, so that a page that is faster today is still at work.
                    let after = (recorded.duration.unwrap_or_default() / 2.0).min(self.timeout() / 2.0);
                    let due = if waits { now } else { calling.sent + after };
                    calling.prodded = now >= due;
                    match (
                        calling.prodded,
                        recorded.lifecycle.iter().any(|(_, moment)| *moment == Moment::Reset),
                    ) {
                        (true, true) => outbox.push(Command::Reset { document: key, name }),
                        (true, false) => cancel(calling, recording, outbox),
                        (false, _) => wake = wake.min(due),
                    }
                } else if waits {
                    return self.attend_form(calling, document, name, recording, outbox);
                }
            }
            _ => {}
        }
        self.progress.phase = Phase::Calling(calling);
        Some(Wait::Until(wake))
    }

    fn attend_form(
        &mut self,
        calling: Calling,
        document: &Document,
        name: String,
        recording: &Recording,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        match self.options.forms {
            Forms::Wait => {
                self.progress.status = Status::WaitingForSubmit;
                self.progress.phase = Phase::Calling(Calling { until: None, ..calling });
                Some(Wait::Event)
            }
            Forms::Submit => {
                outbox.push(Command::Submit { document: document.key.clone(), name });
                self.progress.phase = Phase::Calling(Calling { prodded: true, ..calling });
                None
            }
            Forms::GiveUp => {
                cancel(calling, recording, outbox);
                self.conclude(
                    Verdict::NotRun,
                    "The form waits for a person. --submit-forms presses its button.".to_owned(),
                )
            }
        }
    }

    fn finish(&mut self, step: usize, call: &recording::Call) -> Option<Wait> {
        let notes = std::mem::take(&mut self.progress.notes);
        let mut live = Box::new(Live { id: call.id, call: Call::of(call), tool: call.tool.clone(), notes });
        let (recorded, seen) = self.observations(step, &live);
        live.notes.extend(self.take_fresh(step, &recorded.value, &seen.value));
        live.call.show_to(&mut self.redactor, &self.steps[step].fields);
        let report = self.judge(step, live);
        self.reports.push(report);
        self.move_on()
    }

    /// Ends a step that has no live call to compare.
    fn conclude(&mut self, verdict: Verdict, why: String) -> Option<Wait> {
        let mut notes = std::mem::take(&mut self.progress.notes);
        notes.insert(0, why);
        let report = self.report(verdict, notes);
        self.reports.push(report);
        self.move_on()
    }

    fn move_on(&mut self) -> Option<Wait> {
        self.progress.phase = Phase::Next;
        self.progress.status = match self.progress.single {
            _ if self.reports.len() == self.steps.len() => Status::Finished,
            true => Status::Paused,
            false => Status::Running,
        };
        None
    }

    fn get_stuck(&mut self, why: &str) -> Option<Wait> {
        self.progress.notes.clear();
        self.progress.phase = Phase::Next;
        self.progress.status = Status::Stuck(self.redact(why));
        None
    }
}

fn cancel(calling: Calling, recording: &Recording, outbox: &mut Outbox) {
    if let Some(document) = recording.document(calling.document) {
        outbox.cancel(document, calling.request);
    }
}
