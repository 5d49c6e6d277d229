//! Drives a page: whether a tool may run, when its call is over, and when the page is ready.

mod activity;
mod invocation;
mod outbox;
mod permit;
mod readiness;
#[cfg(test)]
mod tests;
pub mod waits;

pub use self::activity::{Activity, Repeats, Request, Timer};
pub use self::invocation::{Ending, Invocation, Terms};
pub(crate) use self::outbox::Lapsed;
pub use self::outbox::{Cancellation, Outbox};
pub use self::permit::{Action, Permit, Risk};
pub use self::readiness::{Readiness, Rest};
use crate::Millis;
use crate::recording::Recording;

/// Work that drives a page over time: a call, a replay, a set of probes, a conversation.
///
/// The panel and the command line both call `advance` after each batch of events and when a wait runs out.
pub trait Machine {
    fn advance(&mut self, tick: &mut Tick) -> Wait;
}

/// What a machine has while it advances: all that is known of the page, the time, and the way to the page.
pub struct Tick<'a> {
    pub recording: &'a Recording,
    pub now: Millis,
    pub outbox: &'a mut Outbox,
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
