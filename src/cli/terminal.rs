//! Output. A page's words pass through here, so that they cannot move the cursor or forge a line.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Outside text on one line, with control and direction characters written as `\u001b`.
pub fn safe(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// As [`safe`], keeping line breaks and tabs.
pub fn safe_lines(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |character| matches!(character, '\n' | '\t')).into_owned()
}

/// As [`safe_lines`], with every line indented.
pub fn indented(text: &str, columns: usize) -> String {
    let lines: Vec<_> = safe_lines(text).lines().map(|line| format!("{:columns$}{line}", "")).collect();
    lines.join("\n")
}

/// As [`safe`], in a style. [`print`] drops the style when the output is not a terminal.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", safe(text))
}

/// The escapes are JSON's, so JSON text keeps its meaning.
fn escape(text: &str, keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    let acts = |character: char| {
        (character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
            && !keep(character)
    };
    if !text.contains(acts) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            _ if !acts(character) => escaped.push(character),
            '\n' => escaped.push_str("\\n"),
            _ => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
        }
    }
    escaped.into()
}

/// Prints a report and a line break. Outside text in it must have been through [`safe`] or its kin.
pub fn print(report: &str) -> Result<()> {
    write_line(anstream::stdout().lock(), report)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    write_line(io::stdout().lock(), &safe_lines(&serde_json::to_string_pretty(value)?))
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

/// Progress or advice, on stderr. The text is made safe here.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "{}", safe_lines(text));
}

pub fn error(text: &str) {
    _ = writeln!(anstream::stderr(), "{} {}", paint(RED, "error:"), safe_lines(text));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_terminal_would_obey_becomes_text() {
        assert_eq!(safe("a\x1b[2J\r\n\u{9b}\u{202e}é"), "a\\u001b[2J\\u000d\\n\\u009b\\u202eé");
        assert_eq!(indented("a\r\nb\rc\x07", 2), "  a\n  b\\u000dc\\u0007");
    }

    #[test]
    fn json_made_safe_has_the_same_value() {
        let value = serde_json::json!({ "text": "\x1b\x7f\u{9b}\u{202e}\r\n\\" });
        let text = safe_lines(&serde_json::to_string_pretty(&value).unwrap());
        assert!(text.is_ascii() && !text.contains('\x7f'));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), value);
    }
}
