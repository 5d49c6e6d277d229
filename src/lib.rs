//! The inspector's logic, shared by the panel and the command line. It has no I/O, clock, browser or UI.
//!
//! The modules are layers, listed in `tests/layers.rs`: each uses only those before it.

pub mod agent;
pub mod drive;
pub mod evals;
pub mod form;
pub mod json;
pub mod lint;
pub mod pace;
pub mod probe;
pub mod recording;
pub mod replay;
pub mod report;
pub mod schema;
pub mod secrets;
pub mod source;
#[cfg(test)]
mod testing;
pub mod text;
pub mod tool;
pub mod trace;

/// Milliseconds: since the Unix epoch for a time, else a length of time.
pub type Millis = f64;
