//! `export`: a trace in another format.

use std::process::ExitCode;

use webmcp_inspector::pace::at_once;
use webmcp_inspector::report::export::Format;
use webmcp_inspector::secrets::Redactor;
use webmcp_inspector::trace::Trace;

use crate::verbs::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// A trace file, or - for standard input
    trace: PathBuf,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,
    /// For evals: what a user would ask for to get these calls
    #[arg(long)]
    prompt: Option<String>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, marks: &Marks) -> Result<ExitCode> {
    ensure!(args.prompt.is_none() || args.to == Format::Evals, "--prompt is only for --to evals");
    let text = files::read_text(&args.trace)?;
    let mut trace =
        Trace::parse_steps(&text).with_context(|| format!("cannot open {}", args.trace.display()))?;
    terminal::doubts(&args.trace, &mut trace);
    let mut redactor = Redactor::new(marks);
    let trace = trace.without_secrets(&mut redactor);
    let exported =
        at_once(args.to.write(&trace, &redactor.prompt(args.prompt.as_deref().unwrap_or_default())))?;
    match &args.output {
        Some(path) => files::write(path, &exported)?,
        None => terminal::print_document(&exported)?,
    }
    if args.to == Format::Evals && args.prompt.is_none() {
        terminal::note("The case has an empty prompt, because a trace holds none. Give one with --prompt.");
    }
    Some(args.to.with_removals("", &trace, &exported))
        .filter(|it| !it.is_empty())
        .inspect(|it| terminal::note(it));
    Ok(ExitCode::SUCCESS)
}
