//! Takes the steps one by one: get to the page, find the tool, ask if need be, call it, judge it.

mod calling;
mod travel;

use std::collections::HashSet;
use std::rc::Rc;

use super::{Replay, Verdict};
use crate::Millis;
use crate::drive::{Action, Invocation, Machine, Outbox, Permit, Readiness, Tick, Wait, waits};
use crate::recording::DocumentId;
use crate::replay::Forms;
use crate::tool::Tool;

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
    /// What the user is being asked about, and what they have agreed to for this step.
    question: Option<Action>,
    approved: Option<Permit>,
    /// The step that the user has declined, so that the page that followed it is not opened unasked.
    declined: Option<usize>,
    readiness: Readiness,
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
    Calling(Box<Invocation>),
}

impl Machine for Replay {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        while matches!(self.progress.status, Status::Running | Status::WaitingForSubmit) {
            let step = self.reports.len();
            // A phase gives `None` when the next one can start at once.
            let wait = match self.progress.phase.clone() {
                Phase::Next => self.begin(step, tick),
                Phase::Following { until } => self.follow(step, until, tick),
                Phase::Loading { .. } => self.await_page(tick),
                Phase::Finding { since } => self.await_tool(step, since.unwrap_or(tick.now), tick),
                Phase::Calling(invocation) => self.await_answer(invocation, tick),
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

    /// Starts, continues or starts over, to the end.
    pub fn run(&mut self) {
        self.resume(false);
    }

    /// The same for one step.
    pub fn run_one(&mut self) {
        self.resume(true);
    }

    /// Pauses now. A call in progress is cancelled, and is not made again.
    pub fn stop(&mut self, outbox: &mut Outbox) {
        if let Phase::Calling(invocation) = &mut self.progress.phase {
            invocation.cancel(outbox);
            self.conclude(Verdict::NotRun, "It was stopped before it ended.".to_owned());
        }
        if !matches!(self.progress.status, Status::Planned | Status::Finished) {
            self.progress.status = Status::Paused;
        }
    }

    pub fn allow(&mut self) {
        if self.progress.status == Status::NeedsConsent {
            self.progress.approved = self.progress.question.take().map(Action::approve);
            self.progress.status = Status::Running;
        }
    }

    /// Declines the step. A form that is already filled in is left to a person instead.
    pub fn skip(&mut self) {
        if self.progress.status == Status::NeedsConsent {
            self.progress.status = Status::Running;
            if let Phase::Calling(_) = self.progress.phase {
                return self.set_forms(Forms::Wait);
            }
            self.progress.declined = Some(self.reports.len());
            self.conclude(Verdict::NotRun, "It is consequential, and was not allowed.".to_owned());
        }
    }

    fn resume(&mut self, single: bool) {
        if self.progress.status == Status::Finished {
            self.rewind();
        }
        self.secrets.iter().for_each(|(name, value)| self.redactor.know(name, value));
        self.progress.single = single;
        self.progress.status =
            if self.reports.len() < self.steps.len() { Status::Running } else { Status::Finished };
        if !matches!(self.progress.phase, Phase::Calling(_)) && self.progress.status == Status::Running {
            // Its waits start afresh after a pause.
            self.progress.phase = match self.progress.phase {
                Phase::Finding { .. } => Phase::Finding { since: None },
                _ => Phase::Next,
            };
        }
    }

    fn timeout(&self) -> Millis {
        self.options.timeout.unwrap_or(waits::STEP)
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
        (self.progress.phase, self.progress.approved) = (Phase::Next, None);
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
