//! Takes the steps one by one: get to the page, find the tool, ask if need be, call it, judge it.

mod calling;
mod own_calls;
mod travel;

use std::collections::HashSet;
use std::rc::Rc;

use self::own_calls::OwnCalls;
use super::{Replay, Report, Verdict};
use crate::Millis;
use crate::drive::{Action, Invocation, Machine, Outbox, Permit, Readiness, Tick, Wait, waits};
use crate::recording::{CallId, DocumentId};
use crate::replay::Forms;
use crate::replay::plan::Arrival;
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
    own_calls: OwnCalls,
    /// When the page of the first call was opened.
    began: Option<Millis>,
    /// The time of the last tick, if a step was judged in it and the next has begun to wait.
    stale: Option<Millis>,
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
    Calling(Box<Invocation>),
    /// The page is making the step's call itself.
    Watching {
        call: CallId,
        until: Millis,
    },
}

impl Phase {
    /// The time that its wait is measured by.
    fn time(&mut self) -> Option<&mut Millis> {
        match self {
            Self::Following { until, .. } | Self::Loading { until, .. } | Self::Watching { until, .. } => {
                Some(until)
            }
            Self::Finding { since } => since.as_mut(),
            Self::Next | Self::Calling(_) => None,
        }
    }
}

impl Machine for Replay {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        // Judging a large result takes time, which is not the page's.
        if let (Some(stale), Some(time)) = (self.progress.stale.take(), self.progress.phase.time()) {
            *time += tick.now - stale;
        }
        let first = self.reports.len();
        while matches!(self.progress.status, Status::Running | Status::WaitingForSubmit) {
            let step = self.reports.len();
            // A phase gives `None` when the next one can start at once.
            let wait = match self.progress.phase.clone() {
                Phase::Next => self.begin(step, tick),
                Phase::Following { arrival, until } => self.follow(step, arrival, until, tick),
                Phase::Loading { .. } => self.await_page(tick),
                Phase::Finding { since } => self.await_tool(step, since.unwrap_or(tick.now), tick),
                Phase::Calling(invocation) => self.await_answer(invocation, tick),
                Phase::Watching { call, until } => self.await_own_call(call, until, tick),
            };
            if let Some(wait) = wait {
                self.progress.stale =
                    (step > first && self.progress.phase.time().is_some()).then_some(tick.now);
                return self.progress.stale.map_or(wait, Wait::Until);
            }
        }
        Wait::Owner
    }
}

impl Replay {
    pub fn status(&self) -> &Status {
        &self.progress.status
    }

    /// The live definition that the user is being asked about.
    pub fn question(&self) -> Option<&Tool> {
        self.progress.question.as_ref().map(|action| &*action.tool)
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
        self.progress.stale = None;
        if !matches!(self.progress.phase, Phase::Calling(_) | Phase::Watching { .. })
            && self.progress.status == Status::Running
        {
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
        let report = self.without_secrets(Report::new(verdict, notes));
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
