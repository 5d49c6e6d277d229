//! The text that stands where a secret was: `{{secret:NAME}}`, with `:number` or `:url` after the name when the
//! value was a JSON number or was percent-encoded.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::json::{self, Scalar};

const OPENING: &str = "{{secret:";
const RESERVED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// How many layers of JSON inside strings are opened.
pub(super) const MAX_LAYERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    Number,
    Url,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub name: &'a str,
    pub spelling: Spelling,
}

pub fn write(name: &str, spelling: Spelling) -> String {
    let suffix = match spelling {
        Spelling::Plain => "",
        Spelling::Number => ":number",
        Spelling::Url => ":url",
    };
    [OPENING, name, suffix, "}}"].concat()
}

pub fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    let searched = if text.contains('{') { text } else { "" };
    searched.match_indices(OPENING).filter_map(move |(start, _)| {
        let rest = &text[start + OPENING.len()..];
        let (name, rest) = rest.split_at(rest.find(|c| !matches!(c, 'A'..='Z' | '0'..='9' | '_'))?);
        let endings = [("}}", Spelling::Plain), (":number}}", Spelling::Number), (":url}}", Spelling::Url)];
        let (ending, spelling) = endings.into_iter().find(|(ending, _)| rest.starts_with(ending))?;
        let range = start..text.len() - rest.len() + ending.len();
        (!name.is_empty()).then_some(Placeholder { range, name, spelling })
    })
}

pub(crate) fn occurs_in(text: &str) -> bool {
    find(text).next().is_some()
}

/// The placeholder that `text` consists of.
pub fn whole(text: &str) -> Option<Placeholder<'_>> {
    find(text).next().filter(|found| found.range == (0..text.len()))
}

/// Gives a secret's value by its name.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

/// Puts the known secrets back into JSON text.
pub(crate) fn restore_json<'t>(text: &'t str, lookup: Lookup) -> Cow<'t, str> {
    restore_layer(text, lookup, 0)
}

/// Puts the known secrets back into plain text, such as a URL.
pub(crate) fn restore_text<'t>(text: &'t str, lookup: Lookup) -> Cow<'t, str> {
    let edits = find(text).filter_map(|found| {
        let value = lookup(found.name)?;
        let encoded = found.spelling == Spelling::Url;
        Some((found.range, if encoded { url_encoded(value) } else { value.to_owned() }))
    });
    json::splice(text, edits.collect())
}

pub(crate) fn url_encoded(value: &str) -> String {
    utf8_percent_encode(value, RESERVED_IN_URLS).to_string()
}

fn restore_layer<'t>(text: &'t str, lookup: Lookup, layer: usize) -> Cow<'t, str> {
    if !occurs_in(text) {
        return text.into();
    }
    json::rewrite(text, |_, scalar| {
        let (Scalar::Key(string) | Scalar::String(string)) = scalar else { return None };
        let first = find(string).next()?;
        if first.spelling == Spelling::Number && first.range.len() == string.len() {
            let number = lookup(first.name)?.trim();
            if number.parse::<serde_json::Number>().is_ok() {
                return Some(number.to_owned());
            }
        }
        let is_json = layer < MAX_LAYERS
            && json::embedded(string).is_some()
            && serde_json::from_str::<serde::de::IgnoredAny>(string).is_ok();
        let restored =
            if is_json { restore_layer(string, lookup, layer + 1) } else { restore_text(string, lookup) };
        Some(json::quote(&restored))
    })
}

/// If `actual` is `template` with something for each placeholder, those somethings, in order.
pub(crate) fn capture<'t, 'a>(template: &'t str, actual: &'a str) -> Option<Vec<(Placeholder<'t>, &'a str)>> {
    let mut holes = find(template).peekable();
    let mut rest = actual.strip_prefix(&template[..holes.peek()?.range.start])?;
    let mut captured = Vec::new();
    while let Some(hole) = holes.next() {
        let value = match holes.peek() {
            None => rest.strip_suffix(&template[hole.range.end..])?,
            Some(next) => {
                let (value, after) = rest.split_once(&template[hole.range.end..next.range.start])?;
                rest = after;
                value
            }
        };
        captured.push((hole, value));
    }
    Some(captured)
}
