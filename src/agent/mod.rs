//! A conversation in which a model works through the page's tools, and evals that score its choices.
//!
//! The host does the I/O: it carries out [`Conversation::request`] and reports back with [`Conversation::hear`].

mod builtin;
mod cases;
mod conversation;
mod exchange;
mod failure;
mod model;
mod offer;
mod parameters;
mod reader;
mod request;
mod result;
mod scorecard;
pub mod settings;
#[cfg(test)]
mod tests;
mod transcript;
mod trial;
mod withheld;

pub use self::conversation::{Answer, Consent, Conversation, Ending, Options};
pub use self::exchange::Heard;
pub use self::failure::{Failure, FailureKind};
pub use self::model::{Endpoint, Model, ModelError, PRESETS, Remote};
pub use self::reader::{Head, Usage};
pub use self::request::Request;
pub(crate) use self::scorecard::Miss;
pub use self::scorecard::Scorecard;
pub use self::transcript::{Choice, Fate, Status, Step, Turn};
pub use self::trial::Trial;

pub const DEFAULT_STEP_LIMIT: u32 = 10;
/// How long a model may send nothing. A local one can take minutes to load and to read a long prompt.
pub(crate) const SILENCE_LIMIT: crate::Millis = 300_000.0;
