//! JSON as the user types it.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::number;
use crate::json::tokens;
use crate::text::shorten;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Line {line}, column {column}: {message}")]
pub struct SyntaxError {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
}

#[derive(Clone, Debug)]
pub(super) enum Unread {
    Syntax(SyntaxError),
    /// JSON that a page can read and a [`Value`] cannot hold: a lone surrogate, 1e999, or very deep nesting.
    Opaque,
}

pub(super) fn read(text: &str) -> Result<Value, Unread> {
    serde_json::from_str(text).map_err(|detailed| match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => Unread::Opaque,
        // Skipping over JSON words its errors less well than reading it.
        Err(skipped)
            if skipped.line() == detailed.line() && skipped.column().abs_diff(detailed.column()) < 2 =>
        {
            Unread::Syntax(locate(text, &detailed))
        }
        Err(skipped) => Unread::Syntax(locate(text, &skipped)),
    })
}

fn locate(text: &str, error: &serde_json::Error) -> SyntaxError {
    let full = error.to_string();
    let message = match full.rsplit_once(" at line ").map_or(&*full, |(message, _)| message) {
        _ if error.is_eof() => "the JSON ends too early",
        "key must be a string" => "a key must be in double quotes",
        "expected value" | "expected ident" => "expected a value; text goes in double quotes",
        message => message,
    };
    // The parser counts bytes.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().take_while(|(offset, _)| *offset < error.column()).count();
    SyntaxError { line: error.line().max(1), column: column.max(1), message: message.into() }
}

/// A warning about a part of `text` that the page will not get as written.
pub(super) fn warning(text: &str) -> Option<String> {
    let words = || tokens(text).filter_map(|token| text.get(token));
    // Fifteen digits without an exponent always survive.
    let mut risky = words().filter(|word| word.len() > 15 || word.contains(['e', 'E']));
    risky.find_map(number::rounding).or_else(|| {
        let key = shorten(repeated_key(words())?, 40);
        Some(format!("The page will get only the last {key}: an object has that key twice"))
    })
}

fn repeated_key<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (mut open_objects, mut previous) = (Vec::new(), "");
    words.find_map(|word| {
        let key = std::mem::replace(&mut previous, word);
        match word {
            "{" => open_objects.push(HashSet::new()),
            "}" => drop(open_objects.pop()),
            ":" if !open_objects.last_mut()?.insert(key) => return Some(key),
            _ => {}
        }
        None
    })
}
