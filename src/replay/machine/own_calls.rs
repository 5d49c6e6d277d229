//! The steps that the page makes again by itself. Making them as well would charge twice.

use std::collections::{HashMap, VecDeque};

use super::Phase;
use crate::Millis;
use crate::drive::{Tick, Wait};
use crate::recording::{CallId, Caller, Caveat, Recording};
use crate::replay::{Replay, Verdict};
use crate::secrets::placeholder;
use crate::trace::Body;
use crate::trace::mirrors;

/// How many calls of one tool are searched for the one with the recorded input.
const LOOK_AHEAD: usize = 256;

#[derive(Debug, Default)]
pub(super) struct OwnCalls {
    next: CallId,
    /// Those that stand for no step yet, by tool.
    unclaimed: HashMap<String, VecDeque<CallId>>,
}

pub(super) enum OwnCall {
    Made(CallId),
    /// It may yet come, until this time.
    Due(Millis),
    Absent,
}

impl OwnCalls {
    /// For the calls that come after those in `recording`.
    pub fn after(recording: &Recording) -> Self {
        let next = recording.calls().next_back().map(|last| CallId(last.id.0 + 1)).unwrap_or_default();
        Self { next, ..Self::default() }
    }

    fn catch_up(&mut self, recording: &Recording) {
        for call in recording.calls_from(self.next) {
            self.next = CallId(call.id.0 + 1);
            if call.caller == Caller::Page && !call.caveats.contains(&Caveat::UnknownTool) {
                self.unclaimed.entry(call.tool.name.clone()).or_default().push_back(call.id);
            }
        }
    }
}

impl Replay {
    pub(super) fn own_call(&mut self, step: usize, tick: &Tick) -> OwnCall {
        let (planned, recorded) = (&self.steps[step], &self.trace.calls[step]);
        if recorded.caller != mirrors::Caller::Page {
            return OwnCall::Absent;
        }
        self.progress.own_calls.catch_up(tick.recording);
        if let Some(calls) = self.progress.own_calls.unclaimed.get_mut(&planned.tool.name) {
            let input = |id: &CallId| tick.recording.call(*id)?.input.as_ref().map(Body::json);
            let same = calls.iter().take(LOOK_AHEAD).position(|id| input(id) == recorded.input);
            // Its input may have a fresh id. Only a call that is harmless and surely no part of another is made anyway.
            let any = (!planned.only_reads || planned.part_of.is_some()).then_some(0);
            if let Some(id) = same.or(any).and_then(|position| calls.remove(position)) {
                return OwnCall::Made(id);
            }
        }
        let due = planned
            .follows
            .and_then(|(cause, delay)| Some(self.reports.get(cause)?.live.as_ref()?.clock.end + delay));
        due.filter(|due| tick.now < *due).map_or(OwnCall::Absent, OwnCall::Due)
    }

    /// Why a call that may be a part of another step must not be made without it.
    pub(super) fn is_orphaned(&self, step: usize) -> Option<String> {
        let outer = self.steps[step].part_of.filter(|_| !self.steps[step].only_reads)?;
        let outcome = self.reports[outer].live.as_ref().map(|live| live.call.outcome);
        (outcome != Some(self.trace.calls[outer].outcome))
            .then(|| format!("It may be a part of step {}, which did not go as recorded.", outer + 1))
    }

    /// Later steps may need what it gives.
    pub(super) fn await_own_call(&mut self, id: CallId, until: Millis, tick: &Tick) -> Option<Wait> {
        let step = self.reports.len();
        let Some(call) = tick.recording.call(id) else {
            return self.conclude(Verdict::Skipped, "The page made this call itself.".to_owned());
        };
        let was_pending = crate::recording::Outcome::from(self.trace.calls[step].outcome).is_pending();
        if call.outcome.is_pending() && !was_pending && tick.now < until {
            self.progress.phase = Phase::Watching { call: id, until };
            return Some(Wait::Until(until));
        }
        let during = self.steps[step].part_of.map(|outer| format!(", during step {}", outer + 1));
        self.progress.notes.push(format!("The page made this call itself{}.", during.unwrap_or_default()));
        let input = call
            .input
            .as_ref()
            .map(Body::json)
            .filter(|live| Some(live.text()) != self.input_to_show(step).as_deref());
        let has_secret = placeholder::occurs_in(self.input(step).unwrap_or_default());
        self.progress.notes.extend(
            (input.is_some() && !has_secret).then(|| "Its input was not the recorded one.".to_owned()),
        );
        self.finish(step, call, tick)
    }
}
