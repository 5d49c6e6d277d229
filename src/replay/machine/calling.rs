//! Finding a step's tool, calling it, and seeing the call to its end.

use std::rc::Rc;

use super::own_calls::OwnCall;
use super::{Phase, Status};
use crate::Millis;
use crate::drive::{Action, Ending, Invocation, Machine, Permit, Risk, Terms, Tick, Wait, waits};
use crate::recording::{self, Access, Caller, Document, ToolKey};
use crate::replay::judge::Live;
use crate::replay::place::{Found, site_of};
use crate::replay::plan::was_submitted;
use crate::replay::times::Clock;
use crate::replay::{Consent, Forms, Replay, Verdict};
use crate::schema::Impact;
use crate::tool::Tool;
use crate::trace::format::{Call, Moment};
use crate::trace::mirrors::Outcome;

const NOBODY_SUBMITS: &str = "The form waits for a person. --submit-forms presses its button.";

impl Replay {
    pub(super) fn await_tool(&mut self, step: usize, since: Millis, tick: &mut Tick) -> Option<Wait> {
        self.progress.phase = Phase::Finding { since: Some(since) };
        if tick.recording.top().is_some_and(|top| top.access == Access::Crashed) {
            return self.get_stuck("The page crashed.");
        }
        match self.own_call(step, tick) {
            OwnCall::Made(call) => {
                return self.await_own_call(call, tick.now + self.patience_for_call(step), tick);
            }
            OwnCall::Due(time) => return Some(Wait::Until(time)),
            OwnCall::Absent => {}
        }
        if tick.recording.is_navigating() && tick.now < since + self.timeout() {
            return Some(Wait::Until(since + self.timeout()));
        }
        let input = match self.is_orphaned(step).map_or_else(|| self.input_to_send(step), Err) {
            Ok(input) => input,
            Err(why) => return self.conclude(Verdict::NotRun, why),
        };
        let (name, top) = (&self.steps[step].tool.name, tick.recording.top());
        let document = match self.find(step, tick.recording) {
            Found::Document(document) => document,
            Found::Several(count) => {
                let why = format!("{count} frames fit equally well. Give them names or URLs of their own.");
                return self.conclude(Verdict::NotRun, why);
            }
            Found::Missing(why) => {
                let is_again = self.reports.last().is_some_and(|last| last.verdict == Verdict::ToolGone)
                    && self.steps[step - 1].tool.name == *name;
                let patience = match top.is_some_and(|top| self.progress.lacking.contains(&top.id)) {
                    true if is_again => 0.0,
                    true => waits::REDEFINITION.min(self.timeout()),
                    false => self.timeout(),
                };
                if tick.now < since + patience {
                    return Some(Wait::Until(since + patience));
                }
                self.progress.lacking.extend(top.map(|top| top.id));
                self.note_place(step, top);
                return self.conclude(Verdict::ToolGone, why);
            }
        };
        // Until the page has loaded, a frame that fits better may yet come.
        let deadline = since + self.patience_for_load(step);
        if self.progress.readiness.is_loading(document, deadline, tick) {
            return Some(Wait::Until(deadline));
        }
        let tool = &document.tools[name];
        if !self.progress.settled.iter().any(|settled| Rc::ptr_eq(settled, tool))
            && !self.tool_changes(step, tool, Impact::Compatible).is_empty()
        {
            if tick.now < since + waits::REDEFINITION {
                return Some(Wait::Until(since + waits::REDEFINITION));
            }
            self.progress.settled.push(tool.clone());
        }
        self.note_place(step, top);
        if let Err(why) = self.keep_secrets_home(step, false, &site_of(document, tick.recording)) {
            return self.conclude(Verdict::NotRun, why);
        }
        self.progress.phase = Phase::Finding { since: None };
        let permit = self.permit(step, document, tool)?;
        let unmade =
            |outer| format!("The page did not make this call during step {}, so the replay did.", outer + 1);
        self.progress.notes.extend(self.steps[step].part_of.map(unmade));
        // A download has no destination, and then neither has the trace.
        let (recorded, timeout) = (&self.trace.calls[step], self.patience_for_call(step));
        let destination =
            if recorded.destination.is_some() || recorded.expect.is_some() { timeout } else { 0.0 };
        let terms = Terms { destination, ..Terms::unattended(Caller::Replay, timeout) };
        match Invocation::start(permit, input, terms, tick) {
            Ok(invocation) => self.progress.phase = Phase::Calling(Box::new(invocation)),
            Err(lapsed) => return self.conclude(Verdict::NotRun, format!("It was not sent, as {lapsed}.")),
        }
        None
    }

    /// A call that overlapped another is no point of departure: that other may have left the page already.
    fn note_place(&mut self, step: usize, top: Option<&Document>) {
        if self.steps[step].part_of.is_none() {
            self.progress.last_place = top.map(|top| (top.id, top.url.clone()));
        }
    }

    /// Without one, the replay is left asking for it.
    fn permit(&mut self, step: usize, document: &Document, tool: &Rc<Tool>) -> Option<Permit> {
        let (recorded, planned) = (&self.trace.calls[step], &self.steps[step].tool);
        let (submits, risk) = (
            self.options.forms == Forms::Submit && !is_left_unsubmitted(recorded),
            self.risk_of(&self.steps[step]),
        );
        let in_plan = (self.options.consent == Consent::Planned).then(|| {
            let origin = self.moved_origin(&self.trace.pages[recorded.page].origin);
            Action::planned(origin, planned, submits).at_least(risk).approve()
        });
        let unasked = if self.options.consent == Consent::All { Risk::Consequential } else { Risk::Writes };
        // A form that we leave unsubmitted does nothing, whatever it is called.
        let guessed = if submits || self.options.forms != Forms::Submit { self.risk(tool) } else { risk };
        let action = Action::new(document, tool, submits).at_least(risk.max(guessed));
        match action.permit(unasked, in_plan.iter().chain(&self.progress.approved)) {
            Ok(permit) => return Some(permit),
            Err(question) => {
                (self.progress.status, self.progress.question) = (Status::NeedsConsent, Some(question))
            }
        }
        None
    }

    /// A page that never loaded while it was recorded, for an image that does not come, is unlikely to now.
    fn patience_for_load(&self, step: usize) -> Millis {
        let page = &self.trace.pages[self.trace.calls[step].page];
        let never_loads = page.parent.is_none() && page.present && page.listed && !page.loaded;
        if never_loads { waits::REDEFINITION.min(self.timeout()) } else { self.timeout() }
    }

    fn patience_for_call(&self, step: usize) -> Millis {
        let recorded = self.trace.calls[step].duration.filter(|_| !self.steps[step].waits_for_person);
        self.options.timeout.unwrap_or(waits::STEP + 2.0 * recorded.unwrap_or_default().clamp(0.0, 300_000.0))
    }

    pub(super) fn await_answer(&mut self, mut invocation: Box<Invocation>, tick: &mut Tick) -> Option<Wait> {
        let step = self.reports.len();
        // A form that the trace leaves unsubmitted is seen to below.
        invocation.terms.attended =
            self.options.forms != Forms::GiveUp || is_left_unsubmitted(&self.trace.calls[step]);
        let mut wait = Some(invocation.advance(tick));
        let (recorded, waits) = (&self.trace.calls[step], invocation.waits_for_submit());
        let is_as_recorded = waits && recorded.outcome == Outcome::WaitingForSubmit;
        if is_as_recorded || invocation.ending().is_some() {
            invocation.cancel(tick.outbox);
            return match (invocation.ending(), invocation.call(tick.recording)) {
                (Some(Ending::Answered) | None, Some(live)) => self.finish(step, live, tick),
                (Some(Ending::Crashed), _) => {
                    self.conclude(Verdict::Crashed, "The page crashed before it answered.".to_owned());
                    self.get_stuck(&format!("The page crashed in step {}.", step + 1))
                }
                (Some(Ending::Unsubmitted), _) => self.conclude(Verdict::NotRun, NOBODY_SUBMITS.to_owned()),
                _ => {
                    let waited = crate::text::duration(invocation.terms.timeout);
                    self.conclude(Verdict::TimedOut, format!("It gave no answer in {waited}."))
                }
            };
        }
        self.progress.status = Status::Running;
        let live = invocation.call(tick.recording).filter(|live| !live.steps.is_empty());
        let target =
            live.and_then(|live| tick.recording.present_tool(&ToolKey::new(live.document, &live.tool)));
        if live.is_some() && recorded.outcome == Outcome::Cancelled && !(waits && was_submitted(recorded)) {
            // Early, so that a page that is faster today is still at work.
            let due =
                invocation.sent + (recorded.duration.unwrap_or_default() / 2.0).min(self.timeout() / 2.0);
            if !waits && tick.now < due {
                wait = Some(Wait::Until(due));
            } else if recorded.lifecycle.iter().any(|(_, moment)| *moment == Moment::Reset) {
                invocation.reset(tick.outbox);
            } else {
                invocation.cancel(tick.outbox);
            }
        } else if waits && self.options.forms == Forms::Wait {
            self.progress.status = Status::WaitingForSubmit;
        } else if let Some((document, tool)) = target.filter(|_| waits && self.options.forms == Forms::Submit)
        {
            // The user chose to have it submitted after it was sent, which its permit does not cover.
            match self.permit(step, document, tool) {
                Some(permit) => invocation.submit(&permit, tick),
                None => wait = None,
            }
        }
        // What was just sent may have changed how long it can wait.
        let wait = wait.map(|wait| if wait == Wait::Event { invocation.advance(tick) } else { wait });
        self.progress.phase = Phase::Calling(invocation);
        wait
    }

    pub(super) fn finish(&mut self, step: usize, call: &recording::Call, tick: &Tick) -> Option<Wait> {
        let document = tick.recording.document(call.document);
        let first = *self.progress.began.get_or_insert(document.map_or(call.started, |it| it.opened));
        let mut live = Box::new(Live {
            id: call.id,
            call: Call::of(call),
            tool: call.tool.clone(),
            site: document.map(|it| site_of(it, tick.recording)).unwrap_or_default(),
            clock: Clock {
                first,
                start: call.started,
                end: call.started + call.duration.unwrap_or_default(),
            },
            made: Vec::new(),
            lost: Vec::new(),
            notes: std::mem::take(&mut self.progress.notes),
        });
        let (recorded, seen) = self.observations(step, &live);
        self.take_fresh(step, &mut live, [&recorded.value, &seen.value]);
        live.call.show_to(&mut self.redactor, &self.steps[step].fields);
        let report = self.judge(step, live);
        self.reports.push(report);
        self.move_on()
    }
}

fn is_left_unsubmitted(recorded: &Call) -> bool {
    matches!(recorded.outcome, Outcome::WaitingForSubmit | Outcome::Cancelled) && !was_submitted(recorded)
}
