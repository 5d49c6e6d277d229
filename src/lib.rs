//! The inspector's logic, shared by the panel and the command line. It has no I/O, clock, browser or UI.

pub mod agent;
pub mod command;
pub mod evals;
pub mod export;
pub mod form;
pub mod json_tree;
pub mod lint;
pub mod pace;
pub mod payload;
pub mod probe;
mod protocol;
pub mod recording;
pub mod replay;
pub mod scan;
pub mod schema;
pub mod secrets;
pub mod stack;
pub mod text;
pub mod tool;
pub mod trace;

/// Milliseconds: since the Unix epoch for a time, else a length of time.
pub type Millis = f64;
