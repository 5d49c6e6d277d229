//! Tries how tools behave: on a valid sample, on missing and wrongly typed values, and when cancelled.

mod plan;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

pub(crate) use self::plan::Aim;
pub use self::plan::{Plan, Probe};
use crate::Millis;
use crate::drive::{Ending, Invocation, Lapsed, Machine, Outbox, Permit, Terms, Tick, Wait};
use crate::recording::{Call, Caller, Outcome, StepKind};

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
        let valid = &self.trials.iter().find(|trial| trial.aim == Aim::Valid)?.call;
        valid.duration.filter(|_| matches!(valid.outcome, Outcome::Completed | Outcome::ReportedFailure))
    }
}

/// Carries out tools' plans, one call at a time.
#[derive(Default)]
pub struct Prober {
    /// Each is planned when its turn comes, since planning a thousand at once would take a while.
    waiting: VecDeque<Permit>,
    /// The tool being probed, and the position of its next probe.
    current: Option<(Permit, Probed, usize)>,
    running: Option<(Aim, Invocation)>,
    done: Vec<Probed>,
    timeout: Millis,
}

impl Prober {
    pub fn new(permits: impl IntoIterator<Item = Permit>, timeout: Millis) -> Self {
        Self { waiting: permits.into_iter().collect(), timeout, ..Self::default() }
    }

    pub fn done(&self) -> &[Probed] {
        &self.done
    }

    pub fn remaining(&self) -> usize {
        self.waiting.len() + usize::from(self.current.is_some())
    }

    /// Cancels the running call and drops the rest.
    pub fn stop(&mut self, outbox: &mut Outbox) {
        self.waiting.clear();
        if let Some((_, mut invocation)) = self.running.take() {
            invocation.cancel(outbox);
        }
        self.end_tool(Some("it was stopped"));
    }

    fn end_tool(&mut self, cut_short: Option<&'static str>) {
        self.done.extend(self.current.take().map(|(_, probed, _)| Probed { cut_short, ..probed }));
    }

    /// Follows the running call. Gives nothing once it has been dealt with.
    fn follow(&mut self, tick: &mut Tick) -> Option<Wait> {
        let ((aim, invocation), (_, probed, _)) = (self.running.as_mut()?, self.current.as_mut()?);
        let wait = invocation.advance(tick);
        let has = |step| invocation.call(tick.recording).is_some_and(|call| call.has_step(&step));
        let is_working = has(StepKind::Execute) && !has(StepKind::Returned) && !has(StepKind::Threw);
        if invocation.ending() == Some(Ending::Unsubmitted) || *aim == Aim::Cancel && is_working {
            invocation.cancel(tick.outbox);
        }
        let call = invocation.call(tick.recording);
        let watched_until = invocation.sent + probed.usual_time().unwrap_or_default() * 1.5 + WATCH;
        let cut_short = match (invocation.ending(), call.map(|call| (call.outcome, &call.returned))) {
            (None, _) => return Some(wait),
            (Some(Ending::Unsubmitted), _) => Some("its form waits for a person to submit it"),
            (Some(Ending::TimedOut), _) => Some("a call did not end in time"),
            (Some(Ending::Crashed), _) => Some("the page crashed"),
            // The tool was never seen to answer, so there is nothing to pass.
            (_, Some((Outcome::Interrupted, _))) => Some("the page went away during a call"),
            (_, Some((Outcome::Refused, None))) if *aim == Aim::Valid => {
                Some("the browser refused the valid sample")
            }
            _ if *aim == Aim::Cancel && is_working && tick.now < watched_until => {
                return Some(Wait::Until(watched_until));
            }
            _ => None,
        };
        probed.trials.extend(call.map(|call| Trial { aim: aim.clone(), call: call.clone() }));
        self.running = None;
        if cut_short.is_some() {
            self.end_tool(cut_short);
        }
        None
    }
}

impl Machine for Prober {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        loop {
            if let Some(wait) = self.follow(tick) {
                return wait;
            }
            let Some((permit, probed, next)) = &mut self.current else {
                let Some(permit) = self.waiting.pop_front() else { return Wait::Owner };
                let plan = Plan::new(permit.action());
                self.current = Some((permit, Probed { plan, trials: Vec::new(), cut_short: None }, 0));
                continue;
            };
            let slow = probed.usual_time().is_some_and(|time| time >= SLOW_ENOUGH);
            let Some(probe) = probed.plan.probes.get(*next).filter(|probe| probe.aim != Aim::Cancel || slow)
            else {
                let unplanned = probed.plan.probes.is_empty();
                self.end_tool(unplanned.then_some("no sample could be made that fits its schema"));
                continue;
            };
            *next += 1;
            let terms = Terms { destination: 0.0, ..Terms::unattended(Caller::Probe, self.timeout) };
            match Invocation::start(permit.clone(), probe.input.to_string(), terms, tick) {
                Ok(invocation) => self.running = Some((probe.aim.clone(), invocation)),
                Err(Lapsed) => self.end_tool(Some("it was removed or changed")),
            }
        }
    }
}
