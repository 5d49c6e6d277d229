//! The command line: arguments, a browser, files and reports around the core.

mod address;
mod browser;
mod config;
mod embedded;
mod files;
mod playground;
mod session;
mod terminal;
mod verbs;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use webmcp_inspector::report::Status;

use self::terminal::show;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Exit code: 0 if all is well, 1 if the page or file fell short, 2 if the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    /// Rule levels, exceptions and secret fields [default: the nearest webmcp-inspector.toml, from here upwards]
    #[arg(long, value_name = "FILE", global = true, display_order = 900)]
    config: Option<PathBuf>,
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
    run(Cli::parse()).unwrap_or_else(|error| {
        terminal::error(&format!("{error:#}"));
        ExitCode::from(Status::Failed as u8)
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let policy = || config::read(cli.config.clone());
    let marks = || policy().map(|policy| policy.marks());
    match cli.verb {
        Verb::Open(args) => verbs::open::run(args),
        Verb::Unpack(args) => verbs::unpack::run(args),
        Verb::Export(args) => verbs::export::run(args, &marks()?),
        Verb::List(args) => show(&verbs::list::run(&args, marks()?)?, args.format),
        Verb::Call(args) => show(&verbs::call::run(&args, marks()?)?, args.format),
        Verb::Lint(args) => show(&verbs::lint::run(&args, policy()?)?, args.report.format),
        Verb::Probe(args) => show(&*verbs::probe::run(&args, policy()?)?, args.report.format),
        Verb::Scan(args) => show(&verbs::scan::run(&args, policy()?)?, args.report.format),
        Verb::Replay(args) => show(&verbs::replay::run(&args, &marks()?, terminal::print)?, args.format),
        Verb::Eval(args) => show(&verbs::eval::run(&args, marks()?)?, args.format),
    }
}
