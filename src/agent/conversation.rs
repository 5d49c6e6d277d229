//! The loop of a conversation: offer the tools, hear the model, run its calls, and again.

mod calls;

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use self::calls::Running;
pub use self::calls::{Answer, Consent};
use super::exchange::{Exchange, Heard};
use super::failure::{Failure, FailureKind};
use super::model::Model;
use super::offer::Offer;
use super::reader::{RawCall, Reply, Usage};
use super::request::{Request, suggestion_prompt};
use super::transcript::{Choice, Fate, Status, Step, Turn};
use super::withheld::Withheld;
use super::{SILENCE_LIMIT, result};
use crate::Millis;
use crate::drive::{Machine, Permit, Readiness, Rest, Terms, Tick, Wait};
use crate::recording::{Caller, Recording};

const RETRIES: u32 = 3;
/// A longer wait is left to the user.
const LONGEST_BACKOFF: Millis = 60_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub model: Model,
    /// How many replies the model may give to one request of the user's.
    pub step_limit: u32,
    pub with_debugging: bool,
    /// The date, which a model needs to make sense of "tomorrow".
    pub today: String,
}

#[derive(Debug)]
pub struct Conversation {
    options: Options,
    turns: Vec<Turn>,
    state: State,
    steps_left: u32,
    retries: u32,
    /// What the user has allowed for the whole conversation.
    granted: Vec<Permit>,
    pub(super) terms: Terms,
    call_ids: HashSet<String>,
    withheld: Withheld,
    suggesting: bool,
    /// False once the present model has refused to take tools while it reasons.
    may_reason: bool,
    revision: u64,
}

#[derive(Debug)]
enum State {
    Ended(Ending),
    Preparing(Readiness),
    Asking {
        offer: Offer,
        exchange: Exchange,
        last_heard: Millis,
    },
    Backoff(Millis),
    /// About to take up the next call of the latest step.
    Choosing,
    Consent(Consent),
    Running(Box<Running>),
}

/// Why a conversation has stopped working.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Answered,
    StepLimit,
    Failed,
    Stopped,
}

impl Conversation {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            turns: Vec::new(),
            state: State::Ended(Ending::Answered),
            steps_left: 0,
            retries: 0,
            granted: Vec::new(),
            terms: Terms { attended: true, ..Terms::unattended(Caller::Agent, Millis::INFINITY) },
            call_ids: HashSet::new(),
            withheld: Withheld::default(),
            suggesting: false,
            may_reason: true,
            revision: 0,
        }
    }

    /// A conversation of one step, whose answer is a request that suits the present tools. It can call none.
    pub fn suggesting(options: Options, recording: &Recording) -> Self {
        let prompt = suggestion_prompt(&Withheld::default().offer(recording, options.with_debugging));
        let mut conversation = Self { suggesting: true, ..Self::new(Options { step_limit: 1, ..options }) };
        conversation.ask(prompt);
        conversation
    }

    /// Takes effect at the next request.
    pub fn set_options(&mut self, options: Options) {
        self.may_reason |= options.model != self.options.model;
        self.options = options;
    }

    /// Adds a request and starts on it. A conversation that is at work ignores it.
    pub fn ask(&mut self, text: String) {
        if self.ending().is_some() {
            self.turns.push(Turn::User(text));
            self.resume();
        }
    }

    /// Carries on after a failure, a stop or the limit on steps. No call is made a second time.
    pub fn resume(&mut self) {
        if self.ending().is_some() {
            (self.steps_left, self.retries) = (self.options.step_limit, 0);
            self.enter(State::Preparing(Readiness::of_present_page()));
        }
    }

    /// Ends the request to the model, cancels a running call and skips those that wait.
    pub fn stop(&mut self, tick: &mut Tick) {
        if self.ending().is_some() {
            return;
        }
        self.abandon_call("The user stopped the call. It may have had its effect.", tick);
        if let Some(step) = self.step_mut() {
            if step.status == Status::Streaming {
                step.status = Status::Stopped;
            }
            for choice in step.choices.iter_mut().filter(|choice| choice.answer.is_none()) {
                choice.settle(Fate::Skipped, result::not_run("The user stopped the conversation."));
            }
        }
        self.enter(State::Ended(Ending::Stopped));
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.turns.iter().filter_map(|turn| match turn {
            Turn::Model(step) => Some(&**step),
            Turn::User(_) => None,
        })
    }

    pub fn usage(&self) -> Usage {
        self.steps().filter_map(|step| step.reply.usage).sum()
    }

    /// Rises whenever there is something new to show.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Absent while it is at work.
    pub fn ending(&self) -> Option<Ending> {
        match self.state {
            State::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// The message of the failure that ended it.
    pub fn failure(&self) -> Option<&str> {
        match (self.ending()?, &self.steps().next_back()?.status) {
            (Ending::Failed, Status::Failed(message)) => Some(message),
            _ => None,
        }
    }

    /// What it is doing, for a status line.
    pub fn activity(&self) -> Option<&'static str> {
        Some(match &self.state {
            State::Ended(_) => return None,
            State::Preparing(_) | State::Choosing => "Waiting for the page",
            State::Asking { .. } => "Waiting for the model",
            State::Backoff(_) => "Waiting to try again",
            State::Consent(_) => "Waiting for your consent",
            State::Running(_) if self.waits_for_submit() => "Waiting for you to submit the form in the page",
            State::Running(_) => "Running a tool",
        })
    }

    /// The request that the host should have in flight. It drops any other, and reports on this one with `hear`.
    pub fn request(&self) -> Option<&Rc<Request>> {
        self.steps().next_back().filter(|step| step.status == Status::Streaming)?.request.as_ref()
    }

    /// Takes news of a request. News of one that is no longer wanted is ignored.
    pub fn hear(&mut self, request: &Rc<Request>, heard: Heard, now: Millis) {
        if !self.request().is_some_and(|wanted| Rc::ptr_eq(wanted, request)) {
            return;
        }
        let (State::Asking { offer, exchange, last_heard }, Some(Turn::Model(step))) =
            (&mut self.state, self.turns.last_mut())
        else {
            return;
        };
        *last_heard = now;
        self.revision += 1;
        match exchange.hear(heard, &mut step.reply) {
            Ok(false) => {}
            Ok(true) => {
                step.status = Status::Complete;
                let calls = std::mem::take(&mut step.reply.calls).into_iter();
                step.choices =
                    calls.map(|call| Choice::new(with_own_id(call, &mut self.call_ids), offer)).collect();
                (self.steps_left, self.retries) = (self.steps_left.saturating_sub(1), 0);
                self.state =
                    if step.choices.is_empty() { State::Ended(Ending::Answered) } else { State::Choosing };
            }
            Err(failure) => self.fail(&failure, now),
        }
    }

    /// Adds a turn that happened before the conversation began.
    pub(super) fn recall_text(&mut self, from_user: bool, text: String) {
        self.turns.push(if from_user {
            Turn::User(text)
        } else {
            Turn::Model(Box::new(Step { reply: Reply { text, ..Reply::default() }, ..Step::default() }))
        });
    }

    /// Adds a call that happened before the conversation began, with its result.
    pub(super) fn recall_call(&mut self, name: &str, input: &Value, output: &Value) {
        let choice = Choice {
            written: with_own_id(RawCall { name: name.to_owned(), ..RawCall::default() }, &mut self.call_ids),
            offered: None,
            input: Some(input.clone()).filter(Value::is_object),
            fate: Fate::Pretended,
            answer: Some(result::given(output, self.options.model.result_limit())),
        };
        self.turns.push(Turn::Model(Box::new(Step { choices: vec![choice], ..Step::default() })));
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.revision += 1;
    }

    fn step_mut(&mut self) -> Option<&mut Step> {
        match self.turns.last_mut()? {
            Turn::Model(step) => Some(step),
            Turn::User(_) => None,
        }
    }

    fn send(&mut self, recording: &Recording, now: Millis) {
        let Options { model, today, with_debugging, .. } = &self.options;
        let offer =
            if self.suggesting { Offer::default() } else { self.withheld.offer(recording, *with_debugging) };
        let request = Some(Rc::new(Request::new(model, today, &self.turns, &offer, self.may_reason)));
        self.turns.push(Turn::Model(Box::new(Step {
            request,
            status: Status::Streaming,
            ..Step::default()
        })));
        self.enter(State::Asking { offer, exchange: Exchange::default(), last_heard: now });
    }

    fn fail(&mut self, failure: &Failure, now: Millis) {
        // Older models refuse the setting itself, so only the endpoint can say that it is needed.
        if failure.kind == FailureKind::ToolsWithReasoning && std::mem::take(&mut self.may_reason) {
            self.turns.pop();
            return self.enter(State::Preparing(Readiness::of_present_page()));
        }
        if let Some(Step { request: Some(request), status, .. }) = self.step_mut() {
            *status = Status::Failed(failure.explain(&request.model));
        }
        self.retries += 1;
        let wait = failure.retry_after.unwrap_or(1000.0 * f64::from(1 << self.retries));
        self.enter(if failure.may_pass() && self.retries <= RETRIES && wait <= LONGEST_BACKOFF {
            State::Backoff(now + wait)
        } else {
            State::Ended(Ending::Failed)
        });
    }
}

impl Machine for Conversation {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        loop {
            match &mut self.state {
                State::Ended(_) => return Wait::Owner,
                State::Preparing(readiness) => match readiness.check(tick.recording, None, tick.now) {
                    Rest::NotYet(time) => return Wait::Until(time),
                    _ => self.send(tick.recording, tick.now),
                },
                State::Asking { last_heard, .. } if tick.now < *last_heard + SILENCE_LIMIT => {
                    return Wait::Until(*last_heard + SILENCE_LIMIT);
                }
                State::Asking { .. } => {
                    let detail = format!("It sent nothing for {}.", crate::text::duration(SILENCE_LIMIT));
                    self.fail(&Failure::new(FailureKind::TimedOut, detail), tick.now);
                }
                State::Backoff(time) if tick.now < *time => return Wait::Until(*time),
                State::Backoff(_) => self.enter(State::Preparing(Readiness::of_present_page())),
                State::Choosing => self.take_up_choice(None, tick),
                State::Consent(_) => return Wait::Owner,
                State::Running(_) => {
                    if let Some(wait) = self.watch_call(tick) {
                        return wait;
                    }
                }
            }
        }
    }
}

/// Results are paired with calls by id, and some servers send none, or the same one at every step.
fn with_own_id(mut call: RawCall, taken: &mut HashSet<String>) -> RawCall {
    let mut number = taken.len();
    while call.id.is_empty() || !taken.insert(call.id.clone()) {
        number += 1;
        call.id = format!("call{number:05}");
    }
    call
}
