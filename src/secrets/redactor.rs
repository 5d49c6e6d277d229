//! Replaces the secrets in JSON and in plain text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::escapes::Escaping;
use super::names::{Fields, is_secret_name};
use super::placeholder::{self, MAX_LAYERS, Spelling};
use super::vault::{SHORT, Vault};
use super::{base64, patterns};
use crate::json::{self, Scalar, Segment};
use crate::text::words::{among, split_key};

/// Members that stay in an object under a secret key, as in `credentials: {user, password}`.
const PUBLIC_MEMBERS: &str = "at brand count description email enabled error expires format id in kind label length \
                              message method name provider required scope scopes status title type url user username";
/// In `{name: "Authorization", value: "…"}`, the members that give the name.
const NAMING_MEMBERS: &str = "field header key label name selector";
const STATUS_WORDS: &str =
    "disabled enabled expired hidden missing none ok optional pending redacted required sent valid";
/// The keywords of a schema that hold values.
const VALUE_KEYWORDS: &str = "default example examples";
/// The layers that are looked through, from the outermost. A URL can be a parameter of a parameter.
const ESCAPINGS: [Escaping; 5] =
    [Escaping::Percent, Escaping::Percent, Escaping::Percent, Escaping::Html, Escaping::Backslash];
/// Words of the keys of long numbers that are no cards, as in `orderNumber`.
const NUMBERED: &str = "barcode booking confirmation imei invoice order reference serial sku ticket tracking";

#[derive(Debug, Default)]
pub struct Redactor {
    vault: Vault,
    secret_names: HashMap<String, bool>,
}

struct Span {
    range: Range<usize>,
    name: Rc<str>,
    spelling: Spelling,
}

impl Redactor {
    /// Whether it has met no secret.
    pub fn is_empty(&self) -> bool {
        self.vault.is_empty()
    }

    /// Keeps new secrets from being given `name`.
    pub(crate) fn reserve(&mut self, name: &str) {
        self.vault.reserve(name);
    }

    /// Tells it a secret that already has a name.
    pub(crate) fn know(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.vault.add_named(name, value);
        }
    }

    /// Tells it a secret that is to be named after `key`, unless it has a name already.
    pub(crate) fn learn(&mut self, key: &str, value: &str) {
        self.vault.add(key, value);
    }

    /// Each secret's name and value.
    pub fn secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.vault.secrets()
    }

    /// Whether `value` is long enough to be recognised inside other text.
    fn is_long(value: &str) -> bool {
        value.chars().nth(SHORT - 1).is_some()
    }

    /// An input or a result, which need not be whole or valid.
    pub fn json<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        self.json_layer(text, fields, 0)
    }

    /// A JSON Schema: `properties.password` describes a secret, and only its default or example is one.
    pub(crate) fn schema<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        json::rewrite(text, |path, scalar| {
            let keys: Vec<_> = nearest_keys(path).collect();
            let is_keyword =
                |at: &usize| among(keys[*at], VALUE_KEYWORDS) && keys.get(at + 1) != Some(&"properties");
            match ((0..keys.len()).rfind(is_keyword), scalar) {
                (_, Scalar::Key(_)) | (None, Scalar::Bare(_)) => None,
                (None, _) if matches!(keys.first(), Some(&("type" | "format" | "required" | "$ref"))) => None,
                (None, Scalar::String(text)) => changed(self.plain(text, fields)),
                (Some(at), _) => {
                    let owner = keys[at + 1..].iter().find(|key| !among(key, "items anyOf oneOf allOf"));
                    let keys: Vec<_> = keys[..at].iter().chain(owner).copied().collect();
                    let key = self.secret_key(&keys, fields);
                    self.scalar(scalar, key.as_deref(), fields, 0)
                }
            }
        })
    }

    /// A message, a stack or a URL, which may have JSON in it.
    pub fn text<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        self.text_layer(text, fields, 0)
    }

    /// What a person wrote, in which a word is a whole value: "my PIN is 4711".
    pub fn prose(&mut self, text: &str) -> String {
        let text = self.text(text, &Fields::default());
        let redact = |piece: &str| {
            let word =
                piece.trim_matches(|letter: char| letter.is_whitespace() || ".,;!?\"'()".contains(letter));
            match self.vault.name_of(word) {
                Some(name) => piece.replacen(word, &placeholder::write(name, Spelling::Plain), 1),
                None => piece.to_owned(),
            }
        };
        text.split_inclusive(char::is_whitespace).map(redact).collect()
    }

    /// Text whose end was cut off, which may have been in the middle of a secret.
    pub(crate) fn cut_end<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.vault.cut_echo(text) {
            Some((start, name)) => {
                [&text[..start], &placeholder::write(&name, Spelling::Plain)].concat().into()
            }
            None => text.into(),
        }
    }

    fn json_layer<'t>(&mut self, text: &'t str, fields: &Fields, layer: usize) -> Cow<'t, str> {
        let mut named: Option<(usize, String)> = None;
        json::rewrite(text, |path, scalar| {
            if let Scalar::Key(key) = scalar {
                let is_name = !Self::is_long(key) || self.is_secret(key, fields);
                return if is_name { None } else { changed(self.plain(key, fields)) };
            }
            let keys: Vec<_> = nearest_keys(path).collect();
            let mut key = self.secret_key(&keys, fields);
            match (keys.first().copied(), scalar) {
                // `[...headers]` gives pairs.
                (_, Scalar::String(name)) if position_in_pair(path) == Some(0) && is_secret_header(name) => {
                    named = Some((path.len(), name.to_owned()));
                }
                _ if position_in_pair(path) == Some(1) && named.is_some() => {
                    key = named.take().map(|(_, name)| name);
                }
                (Some("value" | "text"), _) => {
                    key =
                        named.take().filter(|(depth, _)| *depth == path.len()).map(|(_, name)| name).or(key);
                }
                (Some(member), Scalar::String(name)) if among(member, NAMING_MEMBERS) => {
                    named = self.is_secret(name, fields).then(|| (path.len(), name.to_owned()));
                }
                (Some(member), _) if key.is_none() && is_card(member, scalar) => {
                    key = Some("card number".to_owned())
                }
                // One generated id in ten passes a card number's checksum.
                (Some(member), Scalar::String(id))
                    if key.is_none() && id.bytes().all(|byte| byte.is_ascii_digit()) && is_id(member) =>
                {
                    return self.echo(id, Spelling::Plain);
                }
                _ => {}
            }
            self.scalar(scalar, key.as_deref(), fields, layer)
        })
    }

    /// The JSON text to put for a value, if it has to change. `key` is there when its place makes it a secret.
    fn scalar(&mut self, scalar: Scalar, key: Option<&str>, fields: &Fields, layer: usize) -> Option<String> {
        let mut replace = |key, value, spelling| {
            Some(json::quote(&placeholder::write(&self.vault.add(key, value), spelling)))
        };
        match (scalar, key) {
            (Scalar::Bare(word), _) if !word.bytes().all(|byte| byte.is_ascii_digit()) => None,
            (Scalar::Bare(number), Some(key)) if number.len() >= 3 => replace(key, number, Spelling::Number),
            // Any price can equal a three-digit card code.
            (Scalar::Bare(number), _) => self.echo(number, Spelling::Number).filter(|_| number.len() >= 4),
            (Scalar::String(text), Some(key)) if !is_masked(text) && !placeholder::occurs_in(text) => {
                let replacement = replace(key, text, Spelling::Plain);
                // `Bearer abc` is echoed as `abc`.
                self.text_layer_parts(text, fields, layer);
                replacement
            }
            (Scalar::String(text) | Scalar::Key(text), _) => changed(self.text_layer(text, fields, layer)),
        }
    }

    fn echo(&self, value: &str, spelling: Spelling) -> Option<String> {
        self.vault.name_of(value).map(|name| json::quote(&placeholder::write(name, spelling)))
    }

    fn text_layer<'t>(&mut self, text: &'t str, fields: &Fields, layer: usize) -> Cow<'t, str> {
        match self.vault.name_of(text) {
            Some(name) => placeholder::write(name, Spelling::Plain).into(),
            None => self.text_layer_parts(text, fields, layer),
        }
    }

    fn text_layer_parts<'t>(&mut self, text: &'t str, fields: &Fields, layer: usize) -> Cow<'t, str> {
        if let Some(start) = json::embedded(text).filter(|_| layer < MAX_LAYERS)
            && let Cow::Owned(inner) = self.json_layer(&text[start..], fields, layer + 1)
        {
            return self.plain(&[&text[..start], &inner].concat(), fields).into_owned().into();
        }
        self.plain(text, fields)
    }

    fn plain<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        let mut spans = self.spans(text, fields, &ESCAPINGS);
        spans.extend(self.encoded_spans(text, fields));
        if spans.is_empty() {
            return text.into();
        }
        spans.sort_by_key(|span| (span.range.start, usize::MAX - span.range.end));
        let mut kept = placeholder::find(text).map(|found| found.range).peekable();
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for Span { range, name, spelling } in spans {
            while kept.next_if(|kept| kept.end <= range.start).is_some() {}
            let start = range.start.max(edits.last().map_or(0, |(last, _)| last.end));
            if start < range.end && kept.peek().is_none_or(|kept| kept.start >= range.end) {
                edits.push((start..range.end, placeholder::write(&name, spelling)));
            }
        }
        json::splice(text, edits)
    }

    /// The secrets in `text` as it is, and as it reads with some of `escapings` undone.
    fn spans(&mut self, text: &str, fields: &Fields, escapings: &[Escaping]) -> Vec<Span> {
        let mut spans = Vec::new();
        // With its backslashes undone, there is no telling where a quoted value ends.
        let searched = if escapings.is_empty() { "" } else { text };
        for find in patterns::find(searched, |key| self.is_secret(key, fields)) {
            let raw = &text[find.range.clone()];
            // The colon in a placeholder makes it look like a pair, or like a user and a password.
            if is_masked(raw) || raw.contains("{{secret:") || text[..find.range.start].ends_with("{{secret:")
            {
                continue;
            }
            // A decoded value may have an `&` in it, and then this is only its start.
            if escapings.len() < ESCAPINGS.len() && !Self::is_long(raw) {
                continue;
            }
            let (name, spelling) = match find.in_url {
                true => (self.add_from_url(find.key, raw), Spelling::Url),
                false => (self.vault.add(find.key, raw), Spelling::Plain),
            };
            if text[..find.range.start].ends_with("Basic ") {
                self.add_credentials(raw);
            }
            spans.push(Span { range: find.range, name, spelling });
        }
        let query = text.find('?');
        let is_parameter = |start: usize| {
            ["=", "%3D"].iter().any(|sign| text[..start].ends_with(sign))
                && query.is_some_and(|query| query < start)
        };
        for (range, name) in self.vault.echoes(text) {
            let spelling = if is_parameter(range.start) { Spelling::Url } else { Spelling::Plain };
            spans.push(Span { range, name, spelling });
        }
        if !self.vault.is_empty()
            && let Some(query) = query
        {
            for (at, _) in text.match_indices('=').filter(|(at, _)| *at > query) {
                let value = text[at + 1..].split(['&', '#', ' ', '=', '"']).next().unwrap_or_default();
                let range = at + 1..at + 1 + value.len();
                spans.extend(self.vault.name_of(value).map(|name| Span {
                    range,
                    name: name.clone(),
                    spelling: Spelling::Url,
                }));
            }
        }
        for (at, escaping) in escapings.iter().enumerate().filter(|(at, it)| !escapings[..*at].contains(it)) {
            let Some(unescaped) = escaping.undo(text) else { continue };
            for Span { range, name, spelling } in self.spans(&unescaped.text, fields, &escapings[at + 1..]) {
                let spelling = if *escaping == Escaping::Percent { Spelling::Url } else { spelling };
                spans.push(Span { range: unescaped.original(range), name, spelling });
            }
        }
        spans
    }

    /// Base64 with a secret in it. Each is a secret of its own, since a replay could not make it from that one.
    fn encoded_spans(&mut self, text: &str, fields: &Fields) -> Vec<Span> {
        let unescaped = Escaping::Percent.undo(text);
        let read = unescaped.as_ref().map_or(text, |unescaped| &unescaped.text);
        let finds = base64::find(read, |decoded| {
            let whole = decoded.text.rsplit(':').next().and_then(|value| self.vault.name_of(value)).cloned();
            whole.or_else(|| match decoded.is_utf8 {
                true => self.spans(&decoded.text, fields, &ESCAPINGS).pop().map(|span| span.name),
                false => self.vault.echoes(&decoded.text).next().map(|(_, name)| name),
            })
        });
        let span = |(range, inner): (Range<usize>, Rc<str>)| {
            let name = self.vault.add(&format!("{inner} encoded"), &read[range.clone()]);
            let original = unescaped.as_ref().map_or(range.clone(), |it| it.original(range.clone()));
            let spelling = if original.len() > range.len() { Spelling::Url } else { Spelling::Plain };
            Span { range: original, name, spelling }
        };
        finds.into_iter().map(span).collect()
    }

    /// An API key goes in the place of the user, with no password or a dummy.
    fn add_credentials(&mut self, token: &str) {
        match base64::credentials(token) {
            Some([_, password]) if Self::is_long(&password) => drop(self.vault.add("password", &password)),
            Some([key, _]) if key.len() >= 16 && !key.contains('@') => drop(self.vault.add("api key", &key)),
            _ => {}
        }
    }

    fn add_from_url(&mut self, key: &str, raw: &str) -> Rc<str> {
        // A form writes a space as `+`, and a hand-made URL leaves a `+` alone.
        let spaced = raw.replace('+', " ");
        match self.vault.name_of(&percent_decode_str(&spaced).decode_utf8_lossy()) {
            Some(name) => name.clone(),
            None => self.vault.add(key, &percent_decode_str(raw).decode_utf8_lossy()),
        }
    }

    /// The name that makes a value secret, given its keys from the nearest outwards.
    fn secret_key(&mut self, keys: &[&str], fields: &Fields) -> Option<String> {
        let (own, outer) = keys.split_first()?;
        if self.is_secret(own, fields) {
            return Some((*own).to_owned());
        }
        if *own == "number"
            && outer.first().is_some_and(|parent| self.is_secret(&format!("{parent} number"), fields))
        {
            return Some("card number".to_owned());
        }
        let holder = outer.iter().find(|key| self.is_secret(key, fields))?;
        let public = split_key(own).last().is_some_and(|word| among(word, PUBLIC_MEMBERS));
        (!public && fields.says(own).is_none()).then(|| format!("{holder} {own}"))
    }

    fn is_secret(&mut self, name: &str, fields: &Fields) -> bool {
        if let Some(known) = fields.says(name).or_else(|| self.secret_names.get(name).copied()) {
            return known;
        }
        name.len() <= 80 && *self.secret_names.entry(name.to_owned()).or_insert(is_secret_name(name))
    }
}

fn nearest_keys<'p>(path: &'p [Segment]) -> impl Iterator<Item = &'p str> {
    path.iter().rev().take(12).filter_map(|segment| match segment {
        Segment::Key(key) => Some(&**key),
        Segment::Index(_) => None,
    })
}

fn position_in_pair(path: &[Segment]) -> Option<usize> {
    if let [.., Segment::Index(_), Segment::Index(position)] = path { Some(*position) } else { None }
}

/// A bare `password` at the start of a list is more likely the name of a field or a column.
fn is_secret_header(name: &str) -> bool {
    let is_header = name.contains('-') || among(&name.to_ascii_lowercase(), "authorization cookie");
    name.len() <= 80 && is_header && !name.contains(' ') && is_secret_name(name)
}

fn changed(text: Cow<str>) -> Option<String> {
    matches!(text, Cow::Owned(_)).then(|| json::quote(&text))
}

/// Whether it tells of a secret without being one, as in `password: "required"`.
fn is_masked(text: &str) -> bool {
    let word = text.trim_matches(['[', ']', '<', '>']);
    text.chars().all(|letter| matches!(letter, '*' | '•' | ' '))
        || STATUS_WORDS.split(' ').any(|status| status.eq_ignore_ascii_case(word))
}

/// A number of a card's length under a card's name, whatever its checksum.
fn is_card(key: &str, scalar: Scalar) -> bool {
    let (Scalar::Key(text) | Scalar::String(text) | Scalar::Bare(text)) = scalar;
    (13..=23).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'-'))
        && split_key(key).last().is_some_and(|word| among(word, "card cc pan"))
}

fn is_id(key: &str) -> bool {
    let words = split_key(key);
    let subject = words.iter().rfind(|word| !among(word, "no num number numbers"));
    subject.is_some_and(|word| among(word, "id ids") || among(word, NUMBERED))
}
