//! Edits JSON as text, so that it may be cut off, invalid or nested to any depth, and keeps all but the edits.

use std::borrow::Cow;
use std::ops::Range;

/// The ranges of `text`'s strings, punctuation marks and bare words.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let is_mark = |byte: &u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':');
    std::iter::from_fn(move || {
        let start = at + bytes.get(at..)?.iter().position(|byte| !byte.is_ascii_whitespace())?;
        at = start + 1;
        if bytes[start] == b'"' {
            while let Some(byte) = bytes.get(at) {
                at += if *byte == b'\\' { 2 } else { 1 };
                if *byte == b'"' {
                    break;
                }
            }
            at = at.min(bytes.len());
        } else if !is_mark(&bytes[start]) {
            let ends = |byte: &u8| is_mark(byte) || *byte == b'"' || byte.is_ascii_whitespace();
            at = bytes[at..].iter().position(ends).map_or(bytes.len(), |length| at + length);
        }
        Some(start..at)
    })
}

#[derive(Clone)]
pub enum Segment<'a> {
    /// With the position at which its object begins.
    Key(Cow<'a, str>, usize),
    Index(usize),
}

impl Segment<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Key(key, _) => Cow::Borrowed(key),
            Self::Index(index) => index.to_string().into(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Key(&'a str),
    String(&'a str),
    /// A number, `true`, `false` or `null`, or a word that is not JSON.
    Bare(&'a str),
}

impl Scalar<'_> {
    /// The JSON for `text` in its place. A number stays one if it can.
    pub(crate) fn replaced_by(self, text: &str) -> String {
        let is_number = matches!(self, Self::Bare(_)) && text.parse::<serde_json::Number>().is_ok();
        if is_number { text.to_owned() } else { quote(text) }
    }
}

/// Replaces each key and value for which `edit` gives JSON text. It is told the path, which for a key ends in
/// that key.
pub(crate) fn rewrite<'a>(
    text: &'a str,
    mut edit: impl FnMut(&[Segment<'a>], Scalar) -> Option<String>,
) -> Cow<'a, str> {
    let (mut path, mut edits, mut expects_key) = (Vec::new(), Vec::new(), false);
    for range in tokens(text) {
        let token = &text[range.clone()];
        let was_key = std::mem::take(&mut expects_key);
        let mut replacement = None;
        match (token, path.last_mut()) {
            ("{", _) => {
                path.push(Segment::Key("".into(), range.start));
                expects_key = true;
            }
            ("[", _) => path.push(Segment::Index(0)),
            ("}" | "]", _) => drop(path.pop()),
            (",", Some(Segment::Index(index))) => *index += 1,
            (",", Some(Segment::Key(..))) => expects_key = true,
            ("," | ":", _) => {}
            (_, Some(Segment::Key(last, _))) if was_key => {
                let key = if token.starts_with('"') { unquote(token) } else { token.into() };
                last.clone_from(&key);
                replacement = edit(&path, Scalar::Key(&key));
            }
            _ if token.starts_with('"') => replacement = edit(&path, Scalar::String(&unquote(token))),
            _ => replacement = edit(&path, Scalar::Bare(token)),
        }
        edits.extend(replacement.map(|replacement| (range, replacement)));
    }
    splice(text, edits)
}

/// Applies edits that are in order and do not overlap.
pub(crate) fn splice(text: &str, edits: Vec<(Range<usize>, String)>) -> Cow<'_, str> {
    if edits.is_empty() {
        return text.into();
    }
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        result.push_str(&text[copied..range.start]);
        result.push_str(&replacement);
        copied = range.end;
    }
    (result + &text[copied..]).into()
}

pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Where JSON begins inside other text, as in `Bad request: {"user":"ada"}`.
pub fn embedded(text: &str) -> Option<usize> {
    text.match_indices(['{', '[']).map(|(at, _)| at).find(|at| text[at + 1..].trim_start().starts_with('"'))
}

/// A string token's text. It may lack its closing quote, and a lone surrogate becomes U+FFFD.
pub(super) fn unquote(token: &str) -> Cow<'_, str> {
    let inner = &token[1..];
    if !inner.contains('\\') {
        return inner.strip_suffix('"').unwrap_or(inner).into();
    }
    if let Ok(text) = serde_json::from_str::<String>(token) {
        return text.into();
    }
    let (mut units, mut letters) = (Vec::new(), inner.chars());
    while let Some(letter) = letters.next().filter(|letter| *letter != '"') {
        let letter = match (letter == '\\').then(|| letters.next()) {
            None => letter,
            Some(None) => break,
            Some(Some('u')) => {
                units.extend(u16::from_str_radix(&letters.by_ref().take(4).collect::<String>(), 16));
                continue;
            }
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(Some('b')) => '\u{8}',
            Some(Some('f')) => '\u{c}',
            Some(Some(other)) => other,
        };
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units).into()
}
