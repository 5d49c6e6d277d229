//! Replaces the secrets in JSON, and remembers them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::names::{Names, Sense};
use super::patterns::tokens::CARD_NUMBER;
use super::payment::is_card_number;
use super::placeholder::{self, MAX_LAYERS, Spelling};
use super::places::{Judge, Verdict, is_serial_number, is_user_name, nearest_keys};
use super::shapes::is_blank;
use super::vault::Vault;
use super::{Fields, Marks};
use crate::json::{self, Scalar, Segment};
use crate::text::words::among;
use crate::tool::Tool;

#[derive(Debug, Default)]
pub struct Redactor {
    pub(super) vault: Vault,
    pub(super) names: Names,
    pub(super) marks: Marks,
    pub(super) mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Remove,
    /// Learns the values whose place makes them secret, and reads no text.
    Learn,
    /// Puts dots for those that it knows, and learns nothing.
    Mask,
}

/// What a text is read with.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub fields: &'a Fields,
    /// That of the key which it is under.
    pub sense: Option<Sense>,
    /// How many strings it is inside.
    layer: usize,
}

impl<'a> Scope<'a> {
    fn of(fields: &'a Fields) -> Self {
        Self { fields, sense: None, layer: 0 }
    }
}

impl Redactor {
    pub fn new(marks: &Marks) -> Self {
        Self { marks: marks.clone(), ..Self::default() }
    }

    pub(crate) fn fields(&self, tool: &Tool, origin: &str) -> Fields {
        Fields::of(tool, origin, &self.marks)
    }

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

    /// An input or a result, which need not be whole or valid.
    pub fn json<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        self.json_layer(text, Scope::of(fields))
    }

    /// A message, a stack or a URL, which may have JSON in it.
    pub fn text<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        self.text_layer(text, Scope::of(fields))
    }

    /// A JSON Schema: `properties.password` describes a secret, and only its default or example is one.
    pub(crate) fn schema<'t>(&mut self, text: &'t str, fields: &Fields) -> Cow<'t, str> {
        let (mut judge, scope, mut declared) = (Judge::new(text, fields), Scope::of(fields), HashSet::new());
        json::rewrite(text, |path, scalar| {
            if let (Some(Segment::Key(key, at)), Scalar::String(value) | Scalar::Bare(value)) =
                (path.last(), scalar)
                && matches!((&**key, value), ("format", "password") | ("writeOnly", "true"))
            {
                declared.insert(*at);
            }
            None
        });
        json::rewrite(text, |path, scalar| match (described_value(path), scalar) {
            (_, Scalar::Key(_)) | (None, Scalar::Bare(_)) => None,
            (None, Scalar::String(text)) => changed(self.plain(text, scope)),
            (Some((schema, place)), Scalar::String(value))
                if declared.contains(&schema) && !is_blank(value) =>
            {
                self.replace(nearest_keys(&place).next().unwrap_or("password"), value, Spelling::Plain)
            }
            (Some((_, place)), _) => self.scalar(&place, scalar, &mut judge, scope),
        })
    }

    /// One of our own values with every text in it redacted, so that a new member is safe unless `own` gives
    /// what to put for it. `None` if nothing changes.
    pub(crate) fn whole<T: Serialize + DeserializeOwned>(
        &mut self,
        value: &T,
        fields: &Fields,
        own: impl Fn(&str, &str) -> Option<String>,
    ) -> Option<T> {
        let (text, scope, mut edits) = (json::compact(value), Scope::of(fields), Vec::new());
        // A tool's fields are paths in its own data, not in ours.
        let no_fields = Fields::default();
        let mut judge = Judge::new(&text, &no_fields);
        json::rewrite(&text, |path, scalar| {
            let Scalar::String(string) = scalar else { return None };
            edits.push(match own(nearest_keys(path).next().unwrap_or_default(), string) {
                Some(own) => (own != string).then(|| json::quote(&own)),
                None => self.scalar(path, scalar, &mut judge, scope),
            });
            None
        });
        let read = |edits: &[Option<String>]| {
            let mut edits = edits.iter().cloned();
            let edit = |_: &[Segment], scalar: Scalar| {
                matches!(scalar, Scalar::String(_)).then(|| edits.next()?)?
            };
            serde_json::from_str::<T>(&json::rewrite(&text, edit)).ok()
        };
        edits.iter().any(Option::is_some).then_some(())?;
        read(&edits).or_else(|| {
            // A password happens to be a word of our format, such as `same-document`, which has to stay.
            let mut kept = vec![None; edits.len()];
            for (at, edit) in edits.iter().enumerate().filter(|(_, edit)| edit.is_some()) {
                kept[at].clone_from(edit);
                if read(&kept).is_none() {
                    kept[at] = None;
                }
            }
            read(&kept)
        })
    }

    /// Text whose end was cut off, which may have been in the middle of a secret.
    pub(crate) fn cut_end<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.vault.cut_echo(text) {
            Some((start, name)) => [&text[..start], &self.stand_in(&name, Spelling::Plain)].concat().into(),
            None => text.into(),
        }
    }

    fn json_layer<'t>(&mut self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        let mut judge = Judge::new(text, scope.fields);
        json::rewrite(text, |path, scalar| self.scalar(path, scalar, &mut judge, scope))
    }

    /// The JSON text to put for a key or a value, if it has to change.
    fn scalar(
        &mut self,
        path: &[Segment],
        scalar: Scalar,
        judge: &mut Judge,
        scope: Scope,
    ) -> Option<String> {
        let (value, spelling) = match scalar {
            Scalar::Key(key) if key.len() < 6 || self.mode == Mode::Learn => return None,
            Scalar::Key(key) => return changed(self.plain(key, Scope { sense: None, ..scope })),
            Scalar::Bare(word) if !word.starts_with(|it: char| it.is_ascii_digit() || it == '-') => {
                return None;
            }
            Scalar::Bare(number) => (number, Spelling::Number),
            Scalar::String(text) => (text, Spelling::Plain),
        };
        let (key, is_number) = (nearest_keys(path).next().unwrap_or_default(), spelling == Spelling::Number);
        let sense = match judge.judge(path, value, is_number, &mut self.names) {
            Verdict::Public => return None,
            Verdict::Secret(key) if !placeholder::occurs_in(value) => {
                let replacement = self.replace(&key, value, spelling);
                // `Bearer abc` is echoed as `abc`.
                let parts = self.text_layer(value, scope);
                return replacement.or(changed(parts));
            }
            Verdict::Secret(_) => None,
            Verdict::Open(sense) => sense,
        };
        if is_user_name(key, value) {
            self.vault.add_user(value);
        }
        let is_innocent = || sense == Some(Sense::Innocent) || self.vault.named_after(value, key).is_none();
        if self.vault.is_weak(value) && is_innocent() {
            self.vault.share(value);
            return None;
        }
        if self.vault.name_of(value).is_some() {
            return self.replace(key, value, spelling);
        }
        match is_serial_number(key, value) {
            false if is_card_number(value) => self.replace(CARD_NUMBER, value, spelling),
            false if !is_number => changed(self.text_layer(value, Scope { sense, ..scope })),
            _ => None,
        }
    }

    fn replace(&mut self, key: &str, value: &str, spelling: Spelling) -> Option<String> {
        let name = self.name(key, value)?;
        Some(json::quote(&self.stand_in(&name, spelling)))
    }

    /// The name of a value that has been found to be a secret.
    pub(super) fn name(&mut self, key: &str, value: &str) -> Option<Rc<str>> {
        match self.mode {
            _ if placeholder::occurs_in(value) => None,
            Mode::Mask => self.vault.name_of(value).cloned(),
            _ => Some(self.vault.add(key, value)),
        }
    }

    pub(super) fn stand_in(&self, name: &str, spelling: Spelling) -> String {
        if self.mode == Mode::Mask {
            "••••••".to_owned()
        } else {
            placeholder::write(name, spelling)
        }
    }

    fn text_layer<'t>(&mut self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        if let Some(start) = json::embedded(text).filter(|_| scope.layer < MAX_LAYERS) {
            let inner = self.json_layer(&text[start..], Scope { layer: scope.layer + 1, ..scope });
            // Whole JSON has been read with its paths, which know better than the words around a value.
            let is_whole = serde_json::from_str::<serde::de::IgnoredAny>(&text[start..]).is_ok();
            let edited = match is_whole {
                true => [self.plain(&text[..start], scope), inner].concat(),
                false => self.plain(&[&text[..start], &inner].concat(), scope).into_owned(),
            };
            return if edited == text { text.into() } else { edited.into() };
        }
        self.plain(text, scope)
    }
}

/// For a path to a schema's default or example: where that schema begins, and the path that the value would
/// have in an input.
fn described_value<'a>(path: &[Segment<'a>]) -> Option<(usize, Vec<Segment<'a>>)> {
    let (mut place, mut segments) = (Vec::new(), path.iter());
    while let Some(segment) = segments.next() {
        match segment {
            Segment::Key(key, _) if key == "properties" => place.push(segments.next()?.clone()),
            Segment::Key(key, _) if among(key, "$defs definitions") => _ = segments.next(),
            Segment::Key(key, _) if key == "items" => place.push(Segment::Index(0)),
            Segment::Key(key, schema) if among(key, "default example examples") => {
                place.extend(segments.skip(usize::from(key == "examples")).cloned());
                return Some((*schema, place));
            }
            _ => {}
        }
    }
    None
}

fn changed(text: Cow<str>) -> Option<String> {
    matches!(text, Cow::Owned(_)).then(|| json::quote(&text))
}
