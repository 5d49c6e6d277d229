//! The calls of a step, one at a time: consent, running, and the answer to the model.

use serde_json::Value;

use super::{Conversation, Ending, State};
use crate::agent::result;
use crate::agent::transcript::{Choice, Fate};
use crate::drive::{self, Action, Invocation, Machine, Permit, Readiness, Rest, Risk, Tick, Wait};
use crate::recording::{DocumentId, Recording};

/// A call that waits for the user.
#[derive(Clone, Debug)]
pub struct Consent {
    pub action: Action,
    /// The label of the tool's document.
    pub place: String,
    pub input: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Once,
    /// This definition on this origin, unless it is consequential.
    ForConversation,
    Decline,
    /// Does not run it, and gives the model this as its result.
    Pretend(Value),
}

#[derive(Debug)]
pub(super) struct Running {
    invocation: Invocation,
    /// The page before the call, to tell whether it navigated.
    page: Option<(DocumentId, String)>,
    /// Of the page after the call, so that the next step sees what this one led to.
    readiness: Readiness,
}

impl Conversation {
    pub fn consent(&self) -> Option<&Consent> {
        match &self.state {
            State::Consent(consent) => Some(consent),
            _ => None,
        }
    }

    pub fn answer(&mut self, answer: Answer, tick: &mut Tick) {
        let Some(action) = self.consent().map(|consent| consent.action.clone()) else { return };
        let limit = self.options.model.result_limit();
        self.enter(State::Choosing);
        let Some(choice) = self.choice_mut() else { return };
        match answer {
            Answer::Decline => choice.settle(
                Fate::Declined,
                result::not_run("The user declined this call. Do not try it again unless they ask."),
            ),
            Answer::Pretend(output) => choice.settle(Fate::Pretended, result::given(&output, limit)),
            Answer::Once | Answer::ForConversation => {
                let is_standing = answer == Answer::ForConversation && action.risk() < Risk::Consequential;
                let permit = action.approve();
                self.granted.extend(is_standing.then(|| permit.clone()));
                self.take_up_choice(Some(&permit), tick);
            }
        }
    }

    pub(super) fn waits_for_submit(&self) -> bool {
        matches!(&self.state, State::Running(running) if running.invocation.waits_for_submit())
    }

    /// Cancels the running call and gives the model this reason. One that has ended keeps its result.
    pub(super) fn abandon_call(&mut self, reason: &str, tick: &mut Tick) {
        let State::Running(running) = &mut self.state else { return };
        let is_timed_out = running.invocation.ending() == Some(drive::Ending::TimedOut);
        match running.invocation.call(tick.recording) {
            Some(call) if !call.outcome.is_pending() && !is_timed_out => self.conclude_call(tick.recording),
            call => {
                let fate = Fate::Abandoned(call.map(|call| call.id));
                running.invocation.cancel(tick.outbox);
                self.settle_choice(fate, result::unknown(reason));
            }
        }
    }

    /// A choice's arguments as the page gets them.
    pub(in crate::agent) fn with_secrets(&self, arguments: &Value) -> Value {
        self.withheld.restore(arguments)
    }

    /// The first call of the latest step that has no answer yet.
    fn choice_mut(&mut self) -> Option<&mut Choice> {
        self.step_mut()?.choices.iter_mut().find(|choice| choice.answer.is_none())
    }

    fn settle_choice(&mut self, fate: Fate, answer: String) {
        if let Some(choice) = self.choice_mut() {
            choice.settle(fate, answer);
        }
        self.enter(State::Choosing);
    }

    /// `approved` is what the user has just agreed to.
    pub(super) fn take_up_choice(&mut self, approved: Option<&Permit>, tick: &mut Tick) {
        let next = self.choice_mut().and_then(|choice| choice.offered.clone().zip(choice.input.clone()));
        let Some((offered, input)) = next else {
            let more = self.steps_left > 0;
            return self.enter(if more {
                State::Preparing(Readiness::of_present_page())
            } else {
                State::Ended(Ending::StepLimit)
            });
        };
        let input = self.with_secrets(&input);
        // The page may have changed since the offer. A tool of that name in another document is another tool.
        let document = tick.recording.document(offered.document).filter(|document| document.live);
        let found = document.and_then(|document| Some((document, document.tools.get(&offered.tool.name)?)));
        let Some((document, tool)) = found else { return self.refuse_choice() };
        let granted = self.granted.iter().chain(approved);
        let permit = match Action::new(document, tool, false).permit(Risk::ReadOnly, granted) {
            Ok(permit) => permit,
            Err(action) => {
                return self.enter(State::Consent(Consent { action, place: document.label(), input }));
            }
        };
        let Ok(invocation) = Invocation::start(permit, input.to_string(), self.terms, tick) else {
            return self.refuse_choice();
        };
        if let Some(choice) = self.choice_mut() {
            choice.fate = Fate::Running;
        }
        let page = tick.recording.top().map(|top| (top.id, top.url.clone()));
        let readiness = Readiness::after_call(tick.recording.top().unwrap_or(document).id);
        self.enter(State::Running(Box::new(Running { invocation, page, readiness })));
    }

    fn refuse_choice(&mut self) {
        if let Some(choice) = self.choice_mut() {
            choice.correct("The page changed, and this tool went away before it could run.".into());
        }
        self.enter(State::Choosing);
    }

    /// How long to wait for the running call, or `None` when it has been answered.
    pub(super) fn watch_call(&mut self, tick: &mut Tick) -> Option<Wait> {
        let State::Running(running) = &mut self.state else { return None };
        let Running { invocation, readiness, .. } = &mut **running;
        let waited = invocation.waits_for_submit();
        let wait = invocation.advance(tick);
        self.revision += u64::from(waited != invocation.waits_for_submit());
        let reason = match invocation.ending() {
            None => return Some(wait),
            Some(drive::Ending::Unsubmitted) => {
                "The form is filled in. The user will look it over and submit it."
            }
            Some(drive::Ending::TimedOut) if invocation.call(tick.recording).is_none() => {
                "Nothing was heard of the call."
            }
            Some(drive::Ending::TimedOut) => "The tool took too long, and was cancelled.",
            Some(drive::Ending::Crashed) => "The page crashed during the call.",
            Some(drive::Ending::Answered) => {
                match readiness.check(tick.recording, None, tick.now) {
                    Rest::NotYet(time) => return Some(Wait::Until(time)),
                    _ => self.conclude_call(tick.recording),
                }
                return None;
            }
        };
        self.abandon_call(reason, tick);
        None
    }

    /// Gives the model the result of the running call, which has ended.
    fn conclude_call(&mut self, recording: &Recording) {
        let State::Running(running) = &self.state else { return };
        let Some(call) = running.invocation.call(recording) else { return };
        let moved = recording.top().filter(|top| running.page != Some((top.id, top.url.clone())));
        let (url, limit) = (moved.map(|top| top.url.as_str()), self.options.model.result_limit());
        let answer = result::of_call(call, recording, url, limit, &mut self.withheld);
        self.settle_choice(Fate::Ran(call.id, call.outcome), answer);
    }
}
