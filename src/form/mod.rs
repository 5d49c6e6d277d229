//! The model behind a schema-driven form.
//!
//! An [`Editor`] holds one JSON value. The form is a list of [`Row`]s derived from that value and the schema,
//! and an [`Edit`] changes one place in it, so whatever the schema does not describe passes through untouched.

mod about;
mod blank;
mod catalog;
mod conditions;
mod edit;
mod editor;
mod frame_keys;
mod instant;
mod json_text;
mod number;
mod row;
mod sample;
mod shape;
mod sheet;
pub mod snippet;
mod stored;
#[cfg(test)]
mod tests;
mod variants;
mod withheld;
mod workspace;

pub use self::about::{About, TextKind};
pub use self::edit::Edit;
pub use self::editor::{Blocked, Editor};
pub use self::frame_keys::FrameKeys;
pub use self::instant::Instant;
pub use self::json_text::SyntaxError;
pub use self::row::{Control, Label, Picker, Presence, Row, Selected};
pub(crate) use self::sample::sample;
pub use self::shape::Choice;
pub use self::sheet::Sheet;
pub use self::stored::{StoredInput, StoredInputs};
pub use self::workspace::{Undo, Workspace};
