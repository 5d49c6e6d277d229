//! A page's words in Markdown. They go into code spans and code blocks, where they stay text.

use super::terminal::{safe, safe_lines};
use crate::text::{shorten, spans};

/// The most characters of one code span, input, result or schema.
pub(crate) const MAX_BLOCK: usize = 4000;

pub(crate) fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", safe_lines(text.strip_suffix('\n').unwrap_or(text)))
}

pub fn code(text: &str) -> String {
    let text = safe(&shorten(text, MAX_BLOCK)).into_owned();
    let fence = fence(&text, 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// More backticks than any run of them in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// A finding's message. A validator's sentence in it can quote a schema outside a code span.
pub fn prose(text: &str) -> String {
    let escape = |piece: &str| {
        let escaped = |c| "\\*_[]<>&~@#!$".contains(c).then_some('\\').into_iter().chain([c]);
        let text: String = safe(piece).chars().flat_map(escaped).collect();
        text.replace("://", "\\://").replace("www.", "www\\.")
    };
    spans(text).map(|(piece, is_code)| if is_code { code(piece) } else { escape(piece) }).collect()
}
