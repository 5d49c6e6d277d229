//! The only way from the core to a page.

use super::Permit;
use crate::Millis;
use crate::recording::{Call, Caller, Command, Recording, RequestId, Run};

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
        match recording.request_of(call.id) {
            Some(request) => Some(Self(Command::Cancel { document, request })),
            None => call
                .tool
                .form
                .is_some()
                .then(|| Self(Command::Reset { document, name: call.tool.name.clone() })),
        }
    }
}

impl Outbox {
    /// Request ids start from the clock, so two inspectors on one page do not share any.
    pub fn new(now: Millis) -> Self {
        Self { next_request: now as u64 * 1000, commands: Vec::new() }
    }

    pub fn run(
        &mut self,
        permit: &Permit,
        recording: &Recording,
        input: String,
        caller: Caller,
    ) -> Result<RequestId, Lapsed> {
        let (document, tool) = permit.target(recording).ok_or(Lapsed)?;
        self.next_request += 1;
        let (document, request, name) =
            (document.key.clone(), RequestId(self.next_request), tool.name.clone());
        self.commands.push(Command::Run(Run {
            document,
            request,
            name,
            input,
            caller,
            registry: tool.registry,
        }));
        Ok(request)
    }

    pub(super) fn submit(&mut self, permit: &Permit, recording: &Recording) -> Result<(), Lapsed> {
        let (document, tool) = permit.target(recording).filter(|_| permit.submits()).ok_or(Lapsed)?;
        self.commands.push(Command::Submit { document: document.key.clone(), name: tool.name.clone() });
        Ok(())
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
