//! Secrets in plain text, known by their shape or by the words around them.

mod label;
pub(super) mod links;
pub(super) mod markup;
pub(super) mod pairs;
pub(super) mod tokens;

use std::ops::Range;

use regex::Regex;

pub(super) struct Find<'a> {
    pub range: Range<usize>,
    /// What to name it after.
    pub key: std::borrow::Cow<'a, str>,
    /// Whether it is part of a URL, and so percent-encoded.
    pub in_url: bool,
}

impl<'a> Find<'a> {
    fn plain(range: Range<usize>, key: &'a str) -> Self {
        Self { range, key: key.into(), in_url: false }
    }
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constants")
}

/// At most the last `length` bytes of `text`, so that looking back costs the same anywhere.
fn tail(text: &str, length: usize) -> &str {
    (text.len().saturating_sub(length)..).find_map(|start| text.get(start..)).unwrap_or_default()
}
