//! A conversation as an evals.json.

use super::conversation::Conversation;
use super::transcript::{Choice, Status, Turn};
use crate::evals::{self, Case, ExpectedCall, Message, Role};
use crate::pace::at_once;
use crate::recording::{CallId, Recording};
use crate::trace::{Draft, TraceError};

#[derive(Debug, thiserror::Error)]
pub enum CasesError {
    #[error("its calls have been cleared from the log")]
    Cleared,
    #[error(transparent)]
    Trace(#[from] TraceError),
}

impl Conversation {
    /// The calls that reached the page, in their order.
    pub fn calls(&self, recording: &Recording) -> Result<Vec<CallId>, CasesError> {
        let calls = self.steps().flat_map(|step| &step.choices).filter_map(Choice::call);
        calls.map(|call| recording.call(call).map(|_| call).ok_or(CasesError::Cleared)).collect()
    }

    /// A case for each request that got a reply, with what came before it as its messages, and no secrets.
    pub fn to_evals(&self, recording: &Recording) -> Result<String, CasesError> {
        let mut redactor = recording.redactor();
        // A call that was declined or stopped is in no trace, and its secrets are in the prompt all the same.
        for (input, fields) in self.steps().flat_map(|step| step.inputs(recording)) {
            redactor.json(&input, &fields);
        }
        let trace = at_once(Draft::of(recording, Some(&self.calls(recording)?)).finish(&mut redactor));
        let mut calls = at_once(trace.expected_calls())?.into_iter();
        let (mut cases, mut history) = (Vec::new(), Vec::new());
        let mut said = |role, text: &str| Message::Message { role, content: redactor.prompt(text) };
        for exchange in self.turns().chunk_by(|_, next| matches!(next, Turn::Model(_))) {
            let (mut messages, mut expected, mut answered) = (Vec::new(), Vec::new(), false);
            for turn in exchange {
                match turn {
                    Turn::User(text) => {
                        history.push(said(Role::User, text));
                        messages.clone_from(&history);
                    }
                    Turn::Model(step) if step.status == Status::Complete => {
                        answered = true;
                        if !step.reply.text.trim().is_empty() {
                            history.push(said(Role::Model, &step.reply.text));
                        }
                        for call in calls.by_ref().take(step.choices.iter().filter_map(Choice::call).count())
                        {
                            history.extend(as_messages(&call));
                            expected.push(call);
                        }
                    }
                    Turn::Model(_) => {}
                }
            }
            cases.extend(answered.then(|| Case { messages, ..Case::new("", expected) }));
        }
        Ok(evals::write(&cases))
    }
}

fn as_messages(call: &ExpectedCall) -> [Message; 2] {
    let name = || call.function_name.clone();
    [
        Message::FunctionCall {
            role: Role::Model,
            name: name(),
            arguments: call.arguments.clone().unwrap_or_default(),
        },
        Message::FunctionResponse {
            role: Role::User,
            name: name(),
            response: call.mock_output.clone().unwrap_or_default(),
        },
    ]
}
