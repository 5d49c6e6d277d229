//! A page's words inside a sentence of our own.

use std::fmt::Write;

/// Characters that draw nothing, or that reorder their neighbours.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{3164}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
        || c.is_control() && !matches!(c, '\t' | '\n' | '\r')
}

/// A page's words as a code span: short, on one line, and unable to close the span or drive a terminal.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", if text.is_empty() { "\"\"".to_owned() } else { plain(text, 80) })
}

/// As [`quote`], for a sentence of our own that may have a page's words in it.
pub(crate) fn plain(text: &str, limit: usize) -> String {
    let mut shown = String::new();
    for c in super::shorten(text, limit).chars() {
        match c {
            '`' => shown.push('\''),
            '\t' | '\n' | '\r' => shown.push(' '),
            c if is_invisible(c) => _ = write!(shown, "\\u{{{:x}}}", c as u32),
            c => shown.push(c),
        }
    }
    shown
}

/// A message in pieces, each with whether it is code.
pub fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('`').zip([false, true].into_iter().cycle()).filter(|(piece, _)| !piece.is_empty())
}
