//! A page's words on their way to a terminal, so that they cannot move the cursor or forge a line.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();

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

/// As [`safe`], in a style. The style is dropped where the output is not a terminal.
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
