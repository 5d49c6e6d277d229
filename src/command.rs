//! What the core asks of a page, and the shape of the state machines that do the asking.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::recording::{Caller, Document, Recording};
use crate::tool::Registry;

/// Names one of our own calls. [`Recording::requested`] finds the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(pub u64);

/// Sent to the link as JSON. `document` is a [`Document::key`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Run(Run),
    Cancel {
        document: String,
        request: RequestId,
    },
    /// Presses the submit button of a form tool.
    Submit {
        document: String,
        name: String,
    },
    /// Resets a form tool, which is the only way to end another caller's wait.
    Reset {
        document: String,
        name: String,
    },
    Navigate {
        url: String,
    },
    Reload {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub document: String,
    pub request: RequestId,
    pub name: String,
    /// JSON text.
    pub input: String,
    pub caller: Caller,
    #[serde(default)]
    pub registry: Registry,
}

/// Collects commands for the host to send. Asking for consent is the job of whoever fills it.
#[derive(Debug)]
pub struct Outbox {
    next_request: u64,
    commands: Vec<Command>,
}

impl Outbox {
    /// Request ids start from the clock, so two inspectors on one page do not share any.
    pub fn new(now: Millis) -> Self {
        Self { next_request: now as u64 * 1000, commands: Vec::new() }
    }

    pub fn run(&mut self, document: &Document, name: &str, input: String, caller: Caller) -> RequestId {
        self.next_request += 1;
        let request = RequestId(self.next_request);
        let registry = document.tools.get(name).map(|tool| tool.registry).unwrap_or_default();
        self.push(Command::Run(Run {
            document: document.key.clone(),
            request,
            name: name.to_owned(),
            input,
            caller,
            registry,
        }));
        request
    }

    pub fn cancel(&mut self, document: &Document, request: RequestId) {
        self.push(Command::Cancel { document: document.key.clone(), request });
    }

    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn take(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }
}

/// Work that drives a page over time: a replay, a set of probes, a conversation.
///
/// The panel and the command line both call `advance` after each batch of events and when a wait runs out.
pub trait Machine {
    fn advance(&mut self, recording: &Recording, now: Millis, outbox: &mut Outbox) -> Wait;
}

/// When a machine next needs to advance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// At the next event or at this time, whichever comes first.
    Until(Millis),
    /// At the next event, however long that takes.
    Event,
    /// Not until its owner has done something: it is finished, or needs an answer from a user or a model.
    Owner,
}
