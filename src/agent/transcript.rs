//! What has been said and done in a conversation.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;

use super::offer::{Offer, Offered, acceptable};
use super::reader::{RawCall, Reply};
use super::request::Request;
use super::result;
use crate::recording::{CallId, Outcome, Recording};
use crate::secrets::Fields;
use crate::text::shorten;

#[derive(Clone, Debug)]
pub enum Turn {
    User(String),
    Model(Box<Step>),
}

/// One request to the model, its reply, and what came of the calls in it.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Absent for a step that an eval case supplies.
    pub request: Option<Rc<Request>>,
    pub reply: Reply,
    pub status: Status,
    pub choices: Vec<Choice>,
}

/// Only complete steps are sent back to the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    Streaming,
    #[default]
    Complete,
    Failed(String),
    Stopped,
}

/// A call that the model asked for.
#[derive(Clone, Debug)]
pub struct Choice {
    pub written: RawCall,
    /// Absent when the model invented the tool.
    pub offered: Option<Offered>,
    /// Absent when the arguments are not a JSON object.
    pub input: Option<Value>,
    pub fate: Fate,
    /// What the model is told. Every choice has one before the next request.
    pub answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Queued,
    Running,
    Ran(CallId, Outcome),
    /// It could not be run, and the model was told why.
    Corrected(String),
    Declined,
    /// The model was given a stand-in for the result.
    Pretended,
    /// It was sent, and we stopped waiting for it.
    Abandoned(Option<CallId>),
    /// The conversation was stopped first.
    Skipped,
}

impl Step {
    /// Something about the reply's end that the user should know.
    pub fn remark(&self) -> Option<&'static str> {
        match self.reply.finish_reason.as_deref() {
            _ if self.status != Status::Complete => None,
            Some("length") => Some("The reply was cut off at the model's limit of tokens."),
            Some("content_filter") => Some("The provider's content filter cut the reply off."),
            _ if self.is_empty() => Some("The model's reply is empty."),
            _ => None,
        }
    }

    /// The arguments of each call that the model wrote or began to, whether or not it was run.
    pub fn inputs(&self, recording: &Recording) -> impl Iterator<Item = (Cow<'_, str>, Fields)> {
        let chosen = self.choices.iter().map(|choice| {
            let input = choice.input.as_ref().map(|input| input.to_string().into());
            let fields = choice.offered.as_ref().map(|it| recording.fields(&it.tool, it.document));
            (input.unwrap_or((*choice.written.arguments).into()), fields.unwrap_or_default())
        });
        let begun = self.reply.calls.iter().filter(|_| self.status != Status::Complete).map(|call| {
            let tool = recording.tools().find(|(_, tool)| acceptable(&tool.name) == call.name);
            let fields = tool.map(|(document, tool)| recording.fields(tool, document.id));
            ((*call.arguments).into(), fields.unwrap_or_default())
        });
        chosen.chain(begun)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.reply.text.trim().is_empty() && self.choices.is_empty()
    }
}

impl Choice {
    /// A call that cannot be run is settled at once, with a reply that lets the model correct it.
    pub(super) fn new(written: RawCall, offer: &Offer) -> Self {
        let offered = offer.find(&written.name).cloned();
        let input = match written.arguments.trim() {
            "" => Ok(Value::Object(Default::default())),
            text => serde_json::from_str(text),
        };
        let quoted = || shorten(&written.arguments, 300);
        let fault = match (&offered, &input) {
            (None, _) => Some(no_such_tool(&written.name, offer)),
            (_, Ok(Value::Object(_))) => None,
            (_, Ok(_)) => Some(format!("The arguments must be a JSON object. They were: {}", quoted())),
            (_, Err(error)) => {
                Some(format!("The arguments are not valid JSON ({error}). They were: {}", quoted()))
            }
        };
        let input = input.ok().filter(Value::is_object);
        let mut choice = Self { written, offered, input, fate: Fate::Queued, answer: None };
        if let Some(fault) = fault {
            choice.correct(fault);
        }
        choice
    }

    /// The page's name for the tool, or the invented one.
    pub fn name(&self) -> &str {
        self.offered.as_ref().map_or(&self.written.name, |offered| &offered.tool.name)
    }

    pub fn call(&self) -> Option<CallId> {
        match self.fate {
            Fate::Ran(call, _) | Fate::Abandoned(Some(call)) => Some(call),
            _ => None,
        }
    }

    /// Providers refuse a history that holds a name or arguments which they would not have accepted.
    pub(super) fn as_history(&self) -> (String, Value) {
        (acceptable(&self.written.name), self.input.clone().unwrap_or(Value::Object(Default::default())))
    }

    pub(super) fn correct(&mut self, fault: String) {
        self.settle(Fate::Corrected(fault.clone()), result::not_run(&fault));
    }

    pub(super) fn settle(&mut self, fate: Fate, answer: String) {
        self.fate = fate;
        self.answer = Some(answer);
    }
}

fn no_such_tool(name: &str, offer: &Offer) -> String {
    let names: Vec<&str> = offer.tools.iter().map(|offered| offered.alias.as_str()).collect();
    let present = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    format!("There is no tool named {:?}. The page's tools are: {present}.", shorten(name, 128))
}
