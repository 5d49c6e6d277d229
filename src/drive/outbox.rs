//! The only way from the core to a page.

use super::{Permit, Tick};
use crate::Millis;
use crate::recording::{Call, Caller, Command, Recording, RequestId, Run};
use crate::tool::Tool;

/// Collects commands for the host to send. It takes no call or submit without a [`Permit`].
#[derive(Debug)]
pub struct Outbox {
    next_request: u64,
    commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("it was removed or changed")]
pub struct Lapsed;

/// The command that ends a pending call.
#[derive(Clone, Debug, PartialEq)]
pub struct Cancellation(pub(super) Command);

impl Cancellation {
    /// By its own signal if the call is ours, and else by a reset of the form that it waits on.
    pub fn of(recording: &Recording, call: &Call) -> Option<Self> {
        let document = recording.document(call.document).filter(|_| call.outcome.is_pending())?.key.clone();
        match (recording.request_of(call.id), &call.tool.form) {
            (Some(request), _) => Some(Self(Command::Cancel { document, request })),
            (None, Some(_)) => Some(Self(Command::Reset { document, name: call.tool.name.clone() })),
            (None, None) => None,
        }
    }
}

impl Outbox {
    /// Request ids start from the clock, so two inspectors on one page do not share any.
    pub fn new(now: Millis) -> Self {
        Self { next_request: now as u64 * 1000, commands: Vec::new() }
    }

    pub fn cancel(&mut self, cancellation: Cancellation) {
        self.commands.push(cancellation.0);
    }

    pub(crate) fn navigate(&mut self, url: String) {
        self.commands.push(Command::Navigate { url });
    }

    pub fn reload(&mut self) {
        self.commands.push(Command::Reload {});
    }

    pub fn take(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }
}

impl Tick<'_> {
    pub fn run(&mut self, permit: &Permit, input: String, caller: Caller) -> Result<RequestId, Lapsed> {
        let (document, Tool { name, registry, .. }) = permit.target(self.recording).ok_or(Lapsed)?;
        self.outbox.next_request += 1;
        let (document, request) = (document.key.clone(), RequestId(self.outbox.next_request));
        let run = Run { document, request, name: name.clone(), input, caller, registry: *registry };
        self.outbox.commands.push(Command::Run(run));
        Ok(request)
    }

    pub(super) fn submit(&mut self, permit: &Permit) -> Result<(), Lapsed> {
        let (document, tool) = permit.target(self.recording).filter(|_| permit.submits()).ok_or(Lapsed)?;
        self.outbox
            .commands
            .push(Command::Submit { document: document.key.clone(), name: tool.name.clone() });
        Ok(())
    }
}
