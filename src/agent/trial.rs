//! One run of an eval case: a conversation with nobody there to ask.

use serde_json::Value;

use super::conversation::{Answer, Conversation, Options};
use super::transcript::{Choice, Fate};
use crate::Millis;
use crate::drive::{Machine, Risk, Terms, Tick, Wait};
use crate::evals::{ActualCall, Case, Message, Role};
use crate::recording::{Caller, Received, Recording};

/// Waits for its owner when it is over, and whenever the conversation has a request for the model.
pub struct Trial<'a> {
    pub conversation: Conversation,
    case: &'a Case,
    /// The most that really runs. A riskier call is only scored.
    allowed: Risk,
    /// The expected calls whose `mockOutput` has been given, by position.
    mocked: Vec<usize>,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, options: Options, allowed: Risk, call_timeout: Millis) -> Self {
        let mut conversation = Conversation::new(options);
        conversation.terms = Terms::unattended(Caller::Agent, call_timeout);
        let mut responses: Vec<(&String, &Value)> = (case.messages.iter())
            .filter_map(|message| match message {
                Message::FunctionResponse { name, response, .. } => Some((name, response)),
                _ => None,
            })
            .collect();
        for message in &case.messages {
            match message {
                Message::Message { role, content } => {
                    conversation.recall_text(*role == Role::User, content.clone())
                }
                Message::FunctionCall { name, arguments, .. } => {
                    let position = responses.iter().position(|(answered, _)| *answered == name);
                    let response = position.map_or(&Value::Null, |position| responses.remove(position).1);
                    conversation.recall_call(name, arguments, response);
                }
                Message::FunctionResponse { .. } => {}
            }
        }
        conversation.resume();
        Self { conversation, case, allowed, mocked: Vec::new() }
    }

    /// What the model chose in this run, whether or not it could be run.
    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.conversation.steps().filter(|step| step.request.is_some()).flat_map(|step| &step.choices)
    }

    /// Whether the model had the chance to choose this tool, at any step.
    pub(crate) fn was_offered(&self, name: &str) -> bool {
        let mut requests = self.conversation.steps().filter_map(|step| step.request.as_ref());
        requests.any(|request| request.tools.iter().any(|tool| tool == name))
    }

    pub fn calls(&self, recording: &Recording) -> Vec<ActualCall> {
        self.choices().map(|choice| actual_call(choice, &self.conversation, recording)).collect()
    }

    /// The `mockOutput` of the first expected call that fits, preferring one that has not been used.
    fn stand_in(&mut self, name: &str, arguments: &Value) -> Value {
        let actual = ActualCall { name: name.to_owned(), arguments: arguments.clone(), result: None };
        let candidates = self.case.calls().into_iter().enumerate().filter_map(|(position, expected)| {
            let output = expected.mock_output.as_ref().filter(|_| expected.function_name == name)?;
            Some(((!expected.accepts(&actual), self.mocked.contains(&position), position), output))
        });
        let Some(((.., position), output)) = candidates.min_by_key(|(rank, _)| *rank) else {
            return "Done.".into();
        };
        self.mocked.push(position);
        output.clone()
    }
}

impl Machine for Trial<'_> {
    fn advance(&mut self, tick: &mut Tick) -> Wait {
        loop {
            let wait = self.conversation.advance(tick);
            let Some(consent) = self.conversation.consent().cloned() else {
                return if self.conversation.request().is_some() { Wait::Owner } else { wait };
            };
            let answer = match consent.action.permit(self.allowed, []) {
                Ok(_) => Answer::Once,
                Err(action) => Answer::Pretend(self.stand_in(&action.tool.name, &consent.input)),
            };
            self.conversation.answer(answer, tick);
        }
    }
}

fn actual_call(choice: &Choice, conversation: &Conversation, recording: &Recording) -> ActualCall {
    let received = choice.call().and_then(|call| recording.call(call)?.received_or_inferred());
    let result = match (&choice.fate, received) {
        (Fate::Pretended, _) => None,
        (Fate::Ran(..), Some((Received::Text(text), _))) => Some(text.value_or_text()),
        (Fate::Ran(..), Some((Received::Error(error), _))) => Some(error.to_string().into()),
        _ => Some(Value::Null),
    };
    let input = choice.input.as_ref().map(|input| conversation.with_secrets(input));
    let arguments = input.unwrap_or_else(|| choice.written.arguments.as_str().into());
    ActualCall { name: choice.name().to_owned(), arguments, result }
}
