//! Standard output and standard error. Nothing else writes to them.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use webmcp_inspector::report::terminal::{RED, paint, safe_lines};
use webmcp_inspector::report::{Format, Report};
use webmcp_inspector::secrets::without_url_secrets;
use webmcp_inspector::trace::Trace;

/// Reads a `--format` that is text, JSON or one of `more`.
pub fn formats(more: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let names = [Format::Text, Format::Json].iter().chain(more).filter_map(Format::to_possible_value);
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, false))
}

pub fn show(report: &dyn Report, format: Format) -> Result<ExitCode> {
    let output = report.render(format);
    if !output.body.is_empty() {
        if format == Format::Text { print(&output.body) } else { print_document(&output.body) }?;
    }
    output.notes.iter().for_each(|text| if output.shows_secrets { write_note(text) } else { note(text) });
    output.errors.iter().for_each(|text| error(text));
    Ok(ExitCode::from(output.status as u8))
}

/// Prints styled text and a line break. Outside text in it must have been made safe.
pub fn print(text: &str) -> Result<()> {
    write_line(anstream::stdout().lock(), text)
}

/// Prints a file's contents: as they are into a pipe or a file, and made safe on a terminal.
pub fn print_document(text: &str) -> Result<()> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let stdout = io::stdout().lock();
    if stdout.is_terminal() { write_line(stdout, &safe_lines(text)) } else { write_line(stdout, text) }
}

fn write_line(mut stream: impl Write, text: &str) -> Result<()> {
    match writeln!(stream, "{text}").and_then(|()| stream.flush()) {
        // The reader, `head` for example, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

/// Whether a person reads standard output, and not a file, a program or CI's log.
pub fn is_watched() -> bool {
    io::stdout().is_terminal()
}

/// Progress or advice, on stderr. The text is made safe here, and its URLs lose their secrets.
pub fn note(text: &str) {
    write_note(&without_url_secrets(text));
}

/// What was written into a trace to have an effect, and has none.
pub fn doubts(path: &Path, trace: &mut Trace) {
    trace.doubts().iter().for_each(|doubt| note(&format!("{}: {doubt}", path.display())));
}

fn write_note(text: &str) {
    _ = writeln!(io::stderr(), "{}", safe_lines(text));
}

pub fn error(text: &str) {
    _ = writeln!(anstream::stderr(), "{} {}", paint(RED, "error:"), safe_lines(&without_url_secrets(text)));
}
