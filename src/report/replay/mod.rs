//! The verdicts of replayed traces.

mod json;
#[cfg(feature = "cli")]
mod junit;
pub mod text;

use super::{Format, Output, Report, Status, pretty};
use crate::replay::{self, Replay};

#[derive(Default)]
pub struct Replays {
    pub runs: Vec<Run>,
    /// What went wrong after they had run.
    pub error: Option<String>,
}

/// One trace, and what became of it.
pub struct Run {
    pub file: String,
    pub replay: Replay,
    /// As they were before any update.
    pub reports: Vec<replay::Report>,
    /// Why it ended early.
    pub error: Option<String>,
    pub updated: usize,
}

impl Run {
    fn passed(&self) -> bool {
        self.error.is_none() && self.replay.failures() == 0
    }
}

impl Report for Replays {
    fn render(&self, format: Format) -> Output {
        let body = match format {
            Format::Json => pretty(&json::report(&self.runs)),
            #[cfg(feature = "cli")]
            Format::Junit => junit::report(&self.runs),
            // People are shown each step as it ends: see `text`.
            _ => String::new(),
        };
        let errors =
            self.runs.iter().filter_map(|run| Some(format!("{}: {}", run.file, run.error.as_ref()?)));
        let errors: Vec<_> = errors.chain(self.error.clone()).collect();
        let status = Status::of(errors.is_empty(), self.runs.iter().all(Run::passed));
        Output { body, errors, status, ..Output::default() }
    }
}
