//! One of our own calls, from its sending to its end.

use super::{Cancellation, Lapsed, Machine, Outbox, Permit, Tick, Wait, waits};
use crate::Millis;
use crate::recording::{Access, Call, Caller, Command, Outcome, Received, Recording, RequestId, StepKind};

#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub caller: Caller,
    /// It is cancelled after this long. A wait for a person does not count.
    pub timeout: Millis,
    /// Whether a person is there to submit a form that waits.
    pub attended: bool,
    /// How long a form that waits, with nobody there, is left for the page to submit itself.
    pub own_submit: Millis,
    /// How long to wait for the page that a form leads to.
    pub destination: Millis,
}

impl Terms {
    pub fn unattended(caller: Caller, timeout: Millis) -> Self {
        Self { caller, timeout, attended: false, own_submit: 0.0, destination: waits::AFTERMATH }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The call's outcome says how.
    Answered,
    /// Its form waits for a person, and none is there. It is left so until it is cancelled.
    Unsubmitted,
    /// It was cancelled for taking too long.
    TimedOut,
    /// The page crashed before it was answered.
    Crashed,
}

/// A form that waits is submitted if the permit allows that.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub(crate) terms: Terms,
    pub(crate) sent: Millis,
    permit: Permit,
    document: String,
    request: RequestId,
    stage: Stage,
    /// When the stage began.
    since: Millis,
    /// A copy, since the user may clear the log before the owner is done with it.
    answered: Option<Box<Call>>,
    is_cancelled: bool,
    is_submitted: bool,
    ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// The time that we take to get it to the page is not the tool's.
    Sending,
    Running,
    WaitingForSubmit,
    Answered,
    TimedOut,
}

impl Invocation {
    pub fn start(permit: Permit, input: String, terms: Terms, tick: &mut Tick) -> Result<Self, Lapsed> {
        let request = tick.run(&permit, input, terms.caller)?;
        let document = tick.recording.document(permit.action().document).ok_or(Lapsed)?.key.clone();
        let (answered, is_cancelled, is_submitted, ending) = Default::default();
        let (stage, sent, since) = (Stage::Sending, tick.now, tick.now);
        Ok(Self {
            terms,
            sent,
            permit,
            document,
            request,
            stage,
            since,
            answered,
            is_cancelled,
            is_submitted,
            ending,
        })
    }

    /// Absent until the link has sent it.
    pub fn call<'a>(&'a self, recording: &'a Recording) -> Option<&'a Call> {
        recording.requested(self.request).or(self.answered.as_deref())
    }

    /// Absent until it is over.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub(crate) fn waits_for_submit(&self) -> bool {
        self.stage == Stage::WaitingForSubmit
    }

    /// For leave to submit that came after the call was sent.
    pub(crate) fn submit(&mut self, permit: &Permit, tick: &mut Tick) {
        self.is_submitted = self.is_submitted || tick.submit(permit).is_ok();
    }

    /// Does nothing a second time, or to a call that has been answered.
    pub(crate) fn cancel(&mut self, outbox: &mut Outbox) {
        self.end_by(Command::Cancel { document: self.document.clone(), request: self.request }, outbox);
    }

    /// Cancels it as a person would, by resetting its form.
    pub(crate) fn reset(&mut self, outbox: &mut Outbox) {
        let name = self.permit.action().tool.name.clone();
        self.end_by(Command::Reset { document: self.document.clone(), name }, outbox);
    }

    fn end_by(&mut self, command: Command, outbox: &mut Outbox) {
        if self.answered.is_none() && !std::mem::replace(&mut self.is_cancelled, true) {
            outbox.cancel(Cancellation(command));
        }
    }
}

impl Machine for Invocation {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        let call = tick.recording.requested(self.request);
        if let Some(call) = call.filter(|call| !call.outcome.is_pending()) {
            self.answered = Some(Box::new(call.clone()));
        }
        let waits = call.is_some_and(|call| call.outcome == Outcome::WaitingForSubmit) && !self.is_cancelled;
        if waits && self.ending.is_none() {
            self.submit(&self.permit.clone(), tick);
        }
        let timeout = if call.is_some() { self.terms.timeout } else { waits::DELIVERY };
        let stage = match self.stage {
            Stage::TimedOut => Stage::TimedOut,
            _ if self.answered.is_some() => Stage::Answered,
            _ if waits && !self.is_submitted => Stage::WaitingForSubmit,
            Stage::Sending if call.is_some() => Stage::Running,
            Stage::Sending | Stage::Running if tick.now >= self.since + timeout => Stage::TimedOut,
            Stage::Sending => Stage::Sending,
            _ => Stage::Running,
        };
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.since = tick.now;
        }
        let (top, is_cut_off) = (tick.recording.top(), self.answered.as_deref().is_some_and(is_cut_off));
        let (patience, ending) = match stage {
            _ if self.ending.is_some() => return Wait::Owner,
            Stage::Sending | Stage::Running => return Wait::Until(self.since + timeout),
            Stage::WaitingForSubmit if self.terms.attended => return Wait::Event,
            Stage::WaitingForSubmit => (self.terms.own_submit.min(timeout), Ending::Unsubmitted),
            Stage::Answered if is_cut_off && top.is_some_and(|top| top.access == Access::Crashed) => {
                (0.0, Ending::Crashed)
            }
            // Only what comes in the page's place tells a navigation from a crash.
            Stage::Answered if is_cut_off && top.is_none() => (waits::AFTERMATH, Ending::Answered),
            Stage::Answered if self.answered.as_deref().is_some_and(is_leaving) => {
                (self.terms.destination, Ending::Answered)
            }
            Stage::Answered => (0.0, Ending::Answered),
            Stage::TimedOut => {
                self.cancel(tick.outbox);
                (if self.answered.is_none() { waits::AFTERMATH } else { 0.0 }, Ending::TimedOut)
            }
        };
        if tick.now < self.since + patience {
            return Wait::Until(self.since + patience);
        }
        self.ending = Some(ending);
        Wait::Owner
    }
}

/// Whether its document went before its caller had an answer.
fn is_cut_off(call: &Call) -> bool {
    call.received.is_none() && call.destination.is_none()
}

/// Whether a form is on its way to a page. Its caller can get `null` before the relay reports the navigation.
fn is_leaving(call: &Call) -> bool {
    let got_null = call.tool.form.is_some() && matches!(call.received, Some(Received::Null));
    call.destination.is_none() && (got_null || call.has_step(&StepKind::Navigated))
}
