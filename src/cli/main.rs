//! The command line: arguments, a browser, files and reports around the core.

mod address;
mod browser;
mod embedded;
mod files;
mod playground;
mod session;
mod terminal;
mod verbs;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The page or file fell short: a failed call, an error finding, a difference.
const FELL_SHORT: u8 = 1;
/// The job could not be done. clap uses the same code for bad arguments.
const COULD_NOT: u8 = 2;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Exit code: 0 if all is well, 1 if the page or file fell short, 2 if the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Start Chrome with WebMCP on and the inspector showing
    Open(verbs::open::Args),
    /// Write the extension's folder, for "Load unpacked"
    Unpack(verbs::unpack::Args),
    /// Print a page's tools
    List(verbs::list::Args),
    /// Call one of a page's tools
    Call(verbs::call::Args),
    /// Find mistakes in pages, tool lists and traces
    Lint(verbs::lint::Args),
    /// Try how a page's tools behave on good and bad input
    Probe(verbs::probe::Args),
    /// Find WebMCP use in source files
    Scan(verbs::scan::Args),
    /// Run a trace's calls again and compare the results
    Replay(verbs::replay::Args),
    /// Convert a trace to another format
    Export(verbs::export::Args),
    /// Run prompts through a model and score the tools that it chooses
    Eval(verbs::eval::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().verb {
        Verb::Open(args) => verbs::open::run(args),
        Verb::Unpack(args) => verbs::unpack::run(args),
        Verb::List(args) => verbs::list::run(args),
        Verb::Call(args) => verbs::call::run(args),
        Verb::Lint(args) => verbs::lint::run(args),
        Verb::Probe(args) => verbs::probe::run(args),
        Verb::Scan(args) => verbs::scan::run(args),
        Verb::Replay(args) => verbs::replay::run(args),
        Verb::Export(args) => verbs::export::run(args),
        Verb::Eval(args) => verbs::eval::run(args),
    };
    outcome.unwrap_or_else(|error| {
        terminal::error(&format!("{error:#}"));
        ExitCode::from(COULD_NOT)
    })
}

/// The exit code of a verb that did its job.
fn verdict(all_is_well: bool) -> ExitCode {
    if all_is_well { ExitCode::SUCCESS } else { ExitCode::from(FELL_SHORT) }
}
