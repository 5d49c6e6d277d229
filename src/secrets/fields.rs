//! What a tool's definition and the user's marks say of each field, by path. That outranks how a name sounds.

use std::cell::OnceCell;
use std::collections::HashSet;

use serde_json::Value;

use super::marks::{Mark, Marks};
use super::names::{Sense, is_declared_secret, words};
use crate::json::{Segment, pointer};
use crate::schema::outline::{Keywords, list, text};
use crate::schema::{self, Places};
use crate::text::shorten;
use crate::text::words::among;
use crate::tool::{Form, Tool};

/// In characters. A description says what its field is near its start.
const MAX_DESCRIPTION: usize = 200;
/// Nothing is looked up for a value that is nested deeper.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Default)]
pub struct Fields {
    /// The input's and the output's. A result that repeats a parameter is judged as that parameter.
    schemas: Vec<Places<Note>>,
    /// The names of a form's secret controls.
    controls: HashSet<String>,
    pub(super) marks: Vec<Mark>,
    /// Whether the tool is named as one that checks a code.
    verifies: bool,
}

/// What one subschema says.
#[derive(Debug)]
struct Note {
    is_secret: bool,
    /// The page lists these values, so they are no secrets.
    listed: HashSet<String>,
    /// Its title and description.
    texts: Vec<String>,
    sense: OnceCell<Option<Sense>>,
}

/// What is said of one value.
#[derive(Default)]
pub(super) struct Said<'a> {
    pub is_secret: bool,
    /// Whether it is the `code` of a tool that checks one.
    pub is_checked_code: bool,
    notes: Vec<&'a Note>,
}

impl Fields {
    pub fn of(tool: &Tool, origin: &str, marks: &Marks) -> Self {
        let schemas = tool.input_schema.iter().chain(tool.declared_output_schema());
        let schemas =
            schemas.filter_map(|it| schema::text::read(it).ok()).map(|it| Places::new(&it, Note::on));
        let mut fields = Self {
            schemas: schemas.collect(),
            controls: HashSet::new(),
            marks: marks.on(origin, &tool.name),
            verifies: words(&tool.name)
                .iter()
                .any(|word| among(word, "fa login mfa otp totp verification verify")),
        };
        tool.form.iter().for_each(|form| fields.add_form(form));
        fields
    }

    pub(crate) fn add_form(&mut self, form: &Form) {
        let secret = form.controls.iter().filter(|control| is_declared_secret(control));
        self.controls.extend(secret.map(|control| control.name.clone()));
    }

    /// Whether `name` is that of a secret control, which a form sent by GET puts in a URL.
    pub(super) fn has_control(&self, name: &str) -> bool {
        self.controls.contains(name)
    }

    /// Whether the user made the value at `path` a secret, if they said either. The last mark that fits decides.
    pub(super) fn mark(&self, path: &[Segment]) -> Option<bool> {
        let covers = |mark: &&Mark| {
            let mut segments = path.iter();
            pointer::keys(&mark.path)
                .all(|key| segments.next().is_some_and(|it| key == "*" || key == it.text()))
        };
        self.marks.iter().rfind(covers).map(|mark| mark.secret)
    }

    /// `None` if the schema lists `value` there.
    pub(super) fn said(&self, path: &[Segment], value: &str) -> Option<Said<'_>> {
        let mut said = Said::default();
        if let [Segment::Key(name, _)] = path {
            (said.is_secret, said.is_checked_code) =
                (self.has_control(name), self.verifies && name == "code");
        }
        // What is said of a list is said of its items.
        let own = path.iter().rposition(|segment| matches!(segment, Segment::Key(..))).unwrap_or_default();
        for (depth, note) in
            self.schemas.iter().filter(|_| path.len() <= MAX_DEPTH).flat_map(|it| it.along(path))
        {
            said.is_secret |= note.is_secret;
            said.notes.extend((depth > own).then_some(note));
        }
        (!said.notes.iter().any(|note| note.listed.contains(value))).then_some(said)
    }
}

impl Note {
    fn on(schema: &Keywords) -> Self {
        let texts = ["title", "description"].into_iter().filter_map(|keyword| text(schema, keyword));
        let listed = list(schema, "enum").iter().chain(schema.get("const"));
        Self {
            is_secret: text(schema, "format") == Some("password")
                || schema.get("writeOnly") == Some(&true.into()),
            listed: listed.filter_map(Value::as_str).map(str::to_owned).collect(),
            texts: texts.map(|text| shorten(text, MAX_DESCRIPTION).into_owned()).collect(),
            sense: OnceCell::new(),
        }
    }
}

impl Said<'_> {
    pub fn is_described(&self) -> bool {
        self.notes.iter().any(|note| !note.texts.is_empty())
    }

    /// The secret that its title or description calls it.
    pub fn sense(&self) -> Option<Sense> {
        let is_telling =
            |sense: &Sense| sense.is_certain() || matches!(sense, Sense::Pin | Sense::CardNumber);
        let read =
            |note: &Note| note.texts.iter().filter_map(|it| Sense::of_description(it)).find(is_telling);
        self.notes.iter().find_map(|note| *note.sense.get_or_init(|| read(note)))
    }

    /// Whether they have one of these words, or two that make one.
    pub fn mentions(&self, list: &str) -> bool {
        self.notes.iter().flat_map(|note| &note.texts).map(|text| words(text)).any(|said| {
            said.iter().any(|word| among(word, list))
                || said.windows(2).any(|pair| among(&pair.concat(), list))
        })
    }
}
