//! Drives a page.

use crate::Millis;
use crate::recording::{Caller, Command, Document, Recording, RequestId, Run};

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
