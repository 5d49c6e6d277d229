//! The calls of a step, one at a time: consent, running, and the answer to the model.

use std::rc::Rc;

use serde_json::Value;

use super::{Conversation, Ending, State};
use crate::Millis;
use crate::agent::result;
use crate::agent::settle::Settling;
use crate::agent::transcript::{Choice, Fate};
use crate::drive::{Outbox, Wait};
use crate::recording::{Call, Caller, DocumentId, Outcome, Recording, RequestId};
use crate::tool::Tool;

/// How long the link may take to report that it has sent a call.
const DELIVERY_LIMIT: Millis = 10_000.0;

/// A call that waits for the user.
#[derive(Clone, Debug)]
pub struct Consent {
    pub tool: Rc<Tool>,
    /// The label of the tool's document.
    pub place: String,
    pub input: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Once,
    /// This tool of this origin, for as long as it is not consequential.
    ForConversation,
    Decline,
    /// Does not run it, and gives the model this as its result.
    Pretend(Value),
}

#[derive(Debug)]
pub(super) struct Running {
    request: RequestId,
    document: DocumentId,
    sent: Millis,
    /// The page before the call, to tell whether it navigated.
    page: Option<(DocumentId, String)>,
    waits_for_submit: bool,
    /// A copy, since the user may clear the log while the page settles.
    ended: Option<(Box<Call>, Settling)>,
}

impl Conversation {
    pub fn consent(&self) -> Option<&Consent> {
        match &self.state {
            State::Consent(consent) => Some(consent),
            _ => None,
        }
    }

    pub fn answer(&mut self, answer: Answer, recording: &Recording, now: Millis, outbox: &mut Outbox) {
        let Some(tool) = self.consent().map(|consent| consent.tool.clone()) else { return };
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
                let document =
                    choice.offered.as_ref().and_then(|offered| recording.document(offered.document));
                if let Some(document) =
                    document.filter(|_| answer != Answer::Once && !tool.is_consequential())
                {
                    self.allowed.insert((document.origin.clone(), tool.name.clone()));
                }
                self.take_up_choice(Some(&tool), recording, now, outbox);
            }
        }
    }

    pub fn waits_for_submit(&self) -> bool {
        matches!(&self.state, State::Running(running) if running.waits_for_submit)
    }

    /// When the call that has not ended yet was sent.
    pub fn running_since(&self) -> Option<Millis> {
        match &self.state {
            State::Running(Running { sent, ended: None, .. }) => Some(*sent),
            _ => None,
        }
    }

    /// Cancels the running call and gives the model this reason. One that has ended keeps its result.
    pub fn abandon_call(&mut self, reason: &str, recording: &Recording, outbox: &mut Outbox) {
        self.conclude_call(recording);
        let State::Running(running) = &self.state else { return };
        if let Some(document) = recording.document(running.document) {
            outbox.cancel(document, running.request);
        }
        let call = recording.requested(running.request).map(|call| call.id);
        self.settle_choice(Fate::Abandoned(call), result::unknown(reason));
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

    /// `approved` is the definition that the user has just agreed to run.
    pub(super) fn take_up_choice(
        &mut self,
        approved: Option<&Tool>,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) {
        let next = self.choice_mut().and_then(|choice| choice.offered.clone().zip(choice.input.clone()));
        let Some((offered, input)) = next else {
            let more = self.steps_left > 0;
            return self.enter(if more {
                State::Preparing(Settling::default())
            } else {
                State::Rest(Ending::StepLimit)
            });
        };
        let input = self.with_secrets(&input);
        // The page may have changed since the offer. A tool of that name in another document is another tool.
        let document = recording.document(offered.document).filter(|document| document.live);
        let Some((document, tool)) =
            document.and_then(|document| Some((document, document.tools.get(&offered.tool.name)?)))
        else {
            if let Some(choice) = self.choice_mut() {
                choice.correct("The page changed, and this tool went away before it could run.".into());
            }
            return self.enter(State::Choosing);
        };
        let may_run = match approved {
            Some(approved) => approved.is_consequential() || !tool.is_consequential(),
            None if tool.is_consequential() => false,
            None => {
                tool.is_read_only() || self.allowed.contains(&(document.origin.clone(), tool.name.clone()))
            }
        };
        if !may_run {
            return self.enter(State::Consent(Consent {
                tool: tool.clone(),
                place: document.label(),
                input,
            }));
        }
        if let Some(choice) = self.choice_mut() {
            choice.fate = Fate::Running;
        }
        self.enter(State::Running(Running {
            request: outbox.run(document, &tool.name, input.to_string(), Caller::Agent),
            document: document.id,
            sent: now,
            page: recording.top().map(|top| (top.id, top.url.clone())),
            waits_for_submit: false,
            ended: None,
        }));
    }

    /// How long to wait for the running call, or `None` when it has been answered.
    pub(super) fn watch_call(&mut self, recording: &Recording, now: Millis) -> Option<Wait> {
        let State::Running(running) = &mut self.state else { return None };
        let call = recording.requested(running.request);
        let waits_for_submit = call.is_some_and(|call| call.outcome == Outcome::WaitingForSubmit);
        if std::mem::replace(&mut running.waits_for_submit, waits_for_submit) != waits_for_submit {
            self.revision += 1;
        }
        let top = running.page.as_ref().map_or(running.document, |(top, _)| *top);
        let settling = match (call, &mut running.ended) {
            (_, Some((_, settling))) => settling,
            (Some(call), None) if call.outcome.is_pending() => return Some(Wait::Event),
            (Some(call), ended) => &mut ended.insert((Box::new(call.clone()), Settling::after_call(top))).1,
            (None, None) if now < running.sent + DELIVERY_LIMIT => {
                return Some(Wait::Until(running.sent + DELIVERY_LIMIT));
            }
            (None, None) => {
                self.settle_choice(Fate::Abandoned(None), result::unknown("Nothing was heard of the call."));
                return None;
            }
        };
        if let Some(time) = settling.until(recording, now) {
            return Some(Wait::Until(time));
        }
        self.conclude_call(recording);
        None
    }

    /// Gives the model the result of the running call, if it has ended.
    fn conclude_call(&mut self, recording: &Recording) {
        let State::Running(running) = &self.state else { return };
        let ended = recording.requested(running.request).filter(|call| !call.outcome.is_pending());
        let Some(call) = ended.or(running.ended.as_ref().map(|(call, _)| &**call)) else { return };
        let moved = recording.top().filter(|top| running.page != Some((top.id, top.url.clone())));
        let (url, limit) = (moved.map(|top| top.url.as_str()), self.options.model.result_limit());
        let answer = result::of_call(call, url, limit, &mut self.withheld);
        self.settle_choice(Fate::Ran(call.id, call.outcome), answer);
    }
}
