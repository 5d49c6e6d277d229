//! Tries how tools behave: on a valid sample, on missing and wrongly typed values, and when cancelled.

mod plan;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::rc::Rc;

pub use self::plan::{Aim, Plan, Probe};
use crate::Millis;
use crate::drive::{Machine, Outbox, Wait};
use crate::recording::{Call, Caller, Document, DocumentId, Outcome, Recording, RequestId, StepKind};
use crate::tool::Tool;

/// How long a call may take unless the user says otherwise.
pub const TIMEOUT: Millis = 10_000.0;
/// A tool that answers sooner cannot be caught at work.
const SLOW_ENOUGH: Millis = 150.0;
/// How long past its usual end a cancelled tool is watched.
const WATCH: Millis = 500.0;

/// A probe and the call that came of it.
#[derive(Clone, Debug)]
pub struct Trial {
    pub aim: Aim,
    pub call: Call,
}

/// What happened to one tool's plan.
#[derive(Clone, Debug)]
pub struct Probed {
    pub plan: Plan,
    pub trials: Vec<Trial>,
    /// Why the plan was not carried out to its end.
    pub cut_short: Option<&'static str>,
}

impl Probed {
    /// How long the valid sample took, if it gave a result.
    fn usual_time(&self) -> Option<Millis> {
        let valid = self.trials.iter().find(|trial| trial.aim == Aim::Valid)?;
        valid
            .call
            .duration
            .filter(|_| matches!(valid.call.outcome, Outcome::Completed | Outcome::ReportedFailure))
    }
}

struct Flight {
    aim: Aim,
    request: RequestId,
    sent: Millis,
    cancelled: bool,
}

/// Carries out tools' plans, one call at a time. Whoever makes it has asked the user.
pub struct Prober {
    /// Each is planned when its turn comes, since planning a thousand at once would take a while.
    waiting: VecDeque<(DocumentId, Rc<Tool>)>,
    /// The tool being probed, and the position of its next probe.
    current: Option<(Probed, usize)>,
    flight: Option<Flight>,
    done: Vec<Probed>,
    timeout: Millis,
}

impl Prober {
    pub fn new(tools: impl IntoIterator<Item = (DocumentId, Rc<Tool>)>, timeout: Millis) -> Self {
        Self { waiting: tools.into_iter().collect(), current: None, flight: None, done: Vec::new(), timeout }
    }

    pub fn done(&self) -> &[Probed] {
        &self.done
    }

    pub fn remaining(&self) -> usize {
        self.waiting.len() + usize::from(self.current.is_some())
    }

    /// Cancels the call in flight and drops the rest.
    pub fn stop(&mut self, recording: &Recording, outbox: &mut Outbox) {
        self.waiting.clear();
        let document = self.current.as_ref().and_then(|(probed, _)| recording.document(probed.plan.document));
        if let Some((flight, document)) = self.flight.take().zip(document) {
            outbox.cancel(document, flight.request);
        }
        self.end_tool(Some("it was stopped"));
    }

    fn end_tool(&mut self, cut_short: Option<&'static str>) {
        self.done.extend(self.current.take().map(|(probed, _)| Probed { cut_short, ..probed }));
    }

    /// Follows the call in flight. Gives the time to look again, or nothing once it has been dealt with.
    fn follow(&mut self, recording: &Recording, now: Millis, outbox: &mut Outbox) -> Option<Millis> {
        let (flight, (probed, _)) = (self.flight.as_mut()?, self.current.as_mut()?);
        let call = recording.requested(flight.request);
        let mut cancel = || {
            if let Some(document) = recording.document(probed.plan.document)
                && !std::mem::replace(&mut flight.cancelled, true)
            {
                outbox.cancel(document, flight.request);
            }
        };
        let deadline = flight.sent + self.timeout;
        let cut_short = match call {
            Some(call) if call.outcome == Outcome::WaitingForSubmit => {
                cancel();
                Some("its form waits for a person to submit it")
            }
            // The tool was never seen to answer, so there is nothing to pass.
            Some(call) if call.outcome == Outcome::Interrupted => Some("the page went away during a call"),
            Some(call)
                if call.outcome == Outcome::Refused
                    && flight.aim == Aim::Valid
                    && call.returned.is_none() =>
            {
                Some("the browser refused the valid sample")
            }
            Some(call) if !call.outcome.is_pending() => {
                let still_working = !call.has_step(&StepKind::Returned) && !call.has_step(&StepKind::Threw);
                let until = flight.sent + probed.usual_time().unwrap_or_default() * 1.5 + WATCH;
                if flight.aim == Aim::Cancel && still_working && now < until {
                    return Some(until);
                }
                None
            }
            _ if now >= deadline => {
                cancel();
                Some("a call did not end in time")
            }
            call => {
                let began = |call: &Call| call.has_step(&StepKind::Execute);
                if flight.aim == Aim::Cancel && call.is_some_and(began) {
                    cancel();
                }
                return Some(deadline);
            }
        };
        probed.trials.extend(call.map(|call| Trial { aim: flight.aim.clone(), call: call.clone() }));
        self.flight = None;
        if cut_short.is_some() {
            self.end_tool(cut_short);
        }
        None
    }
}

impl Machine for Prober {
    fn advance(&mut self, recording: &Recording, now: Millis, outbox: &mut Outbox) -> Wait {
        if let Some(time) = self.follow(recording, now, outbox) {
            return Wait::Until(time);
        }
        loop {
            let Some((probed, next)) = &mut self.current else {
                let Some((document, tool)) = self.waiting.pop_front() else { return Wait::Owner };
                let plan = Plan::new(document, &tool);
                self.current = Some((Probed { plan, trials: Vec::new(), cut_short: None }, 0));
                continue;
            };
            let slow = probed.usual_time().is_some_and(|time| time >= SLOW_ENOUGH);
            let Some(probe) = probed.plan.probes.get(*next).filter(|probe| probe.aim != Aim::Cancel || slow)
            else {
                let unplanned = probed.plan.probes.is_empty();
                self.end_tool(unplanned.then_some("no sample could be made that fits its schema"));
                continue;
            };
            let Some(document) =
                recording.document(probed.plan.document).filter(|it| is_as_planned(it, &probed.plan))
            else {
                self.end_tool(Some("it was removed or changed"));
                continue;
            };
            let request =
                outbox.run(document, &probed.plan.tool.name, probe.input.to_string(), Caller::Probe);
            self.flight = Some(Flight { aim: probe.aim.clone(), request, sent: now, cancelled: false });
            *next += 1;
            return Wait::Until(now + self.timeout);
        }
    }
}

/// The user agreed to the tool in the plan, not to whatever has its name now.
fn is_as_planned(document: &Document, plan: &Plan) -> bool {
    let planned = &plan.tool;
    document.live
        && document.tools.get(&planned.name).is_some_and(|tool| {
            (&tool.description, &tool.input_schema, tool.hints(), tool.is_consequential())
                == (&planned.description, &planned.input_schema, planned.hints(), planned.is_consequential())
        })
}
