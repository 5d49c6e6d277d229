//! Typed values in, text out: what each verb found, and a trace in other tools' formats.

mod call;
pub mod export;
mod findings;
mod markdown;
mod plans;
pub mod replay;
mod scores;
pub mod terminal;
mod tools;

pub use self::call::Called;
pub use self::findings::{Findings, Subject};
pub use self::plans::Plans;
pub use self::scores::Scores;
pub use self::tools::Listing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Json,
    Sarif,
    Markdown,
    Junit,
}

/// What a verb returns.
pub trait Report {
    /// A format that it does not have gives text.
    fn render(&self, format: Format) -> Output;
}

#[derive(Debug, Default)]
pub struct Output {
    /// For standard output. As [`Format::Text`] it has styles, and outside text in it has been made safe.
    pub body: String,
    /// For standard error, as are `errors`.
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    pub status: Status,
    /// Whether the user is to see the notes as they are. Otherwise the URLs in them lose their secrets.
    pub shows_secrets: bool,
}

/// The exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Passed = 0,
    /// A failed call, an error finding, a difference.
    FellShort = 1,
    /// The job could not be done. clap uses the same code for bad arguments.
    Failed = 2,
}

impl Status {
    fn of(was_done: bool, passed: bool) -> Self {
        match (was_done, passed) {
            (false, _) => Self::Failed,
            (true, false) => Self::FellShort,
            (true, true) => Self::Passed,
        }
    }
}

fn pretty(value: &impl serde::Serialize) -> String {
    terminal::safe_lines(&crate::json::pretty(value))
}
