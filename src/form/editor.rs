//! The input of one tool while it is being written.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::blank::filler;
use super::catalog::Catalog;
use super::json_text::{self, SyntaxError, Unread};
use super::sample;
use super::shape::Slot;
use super::withheld::{self, is_withheld};
use crate::json::Payload;
use crate::schema;
use crate::secrets::{Controls, Mask, placeholder};
use crate::tool::{Form, Tool};

/// Why there is nothing to send.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Blocked {
    #[error("{0}")]
    Syntax(SyntaxError),
    #[error("{pointer}: {message}")]
    Field { pointer: String, message: String },
    /// A secret was not kept, and the input cannot do without it.
    #[error("{pointer} is a secret, and has to be entered again")]
    Withheld { pointer: String },
}

/// The label of the variant in use at each union. Its number would mean another variant in a new schema.
pub(super) type Picks = BTreeMap<String, String>;

/// What the user did at one place that the value alone does not show.
#[derive(Clone, Debug, Default)]
pub(super) struct Local {
    /// The variant in use. It is fixed at the first edit, so that typing cannot flip it.
    pub pick: Option<usize>,
    /// What other variants held when the user left them.
    pub shelved: BTreeMap<usize, Value>,
    /// What the field held when a condition took it away.
    pub set_aside: Option<Value>,
    pub draft: Option<Draft>,
    /// A key as typed, while another entry has that name.
    pub taken_key: Option<String>,
    /// The user wrote or removed this value, so its being empty is worth an error.
    pub was_edited: bool,
}

/// A value's text as typed.
#[derive(Clone, Debug)]
pub(super) enum Draft {
    Number(String),
    Json { text: String, error: Option<String> },
}

impl Local {
    /// What keeps this place from having a value.
    pub(crate) fn obstacle(&self) -> Option<String> {
        match (&self.taken_key, &self.draft) {
            (Some(_), _) => Some("Another field has this key".into()),
            (_, Some(Draft::Json { error, .. })) => error.clone(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Editor {
    pub(super) catalog: Rc<Catalog>,
    schema: Option<Payload>,
    /// Why the form has no schema to go by, if the tool has one.
    pub(super) unreadable: Option<String>,
    pub(super) form: Option<Rc<Form>>,
    pub(super) secrets: Rc<RefCell<Controls>>,
    pub(super) value: Value,
    /// The whole input as typed, until the form changes it.
    pub(super) text: Option<Rc<str>>,
    /// Set while `text` cannot be read. `value` is then the last one that could.
    pub(super) unread: Option<Unread>,
    pub(super) locals: BTreeMap<String, Local>,
    pub(super) touched: bool,
    /// The input is taken as finished, so what is still empty is an error too.
    is_finished: bool,
}

impl Editor {
    pub fn new(tool: &Tool) -> Self {
        let (schema, unreadable) = match tool.input_schema.as_ref().map(schema::text::read) {
            Some(Ok(schema)) => (schema, None),
            Some(Err(reason)) => (Value::Bool(true), Some(reason)),
            None => (serde_json::json!({ "properties": {} }), None),
        };
        let mut editor = Self {
            catalog: Rc::new(Catalog::new(&schema)),
            schema: tool.input_schema.clone(),
            unreadable,
            form: tool.form.clone(),
            secrets: Rc::new(Controls::of(tool).into()),
            value: Value::Null,
            text: None,
            unread: None,
            locals: BTreeMap::new(),
            touched: false,
            is_finished: false,
        };
        editor.clear();
        editor
    }

    /// Takes up a new definition of the tool, and keeps what was typed.
    pub fn follow(&mut self, tool: &Tool) {
        self.form = tool.form.clone();
        if self.schema == tool.input_schema {
            self.secrets = Rc::new(Controls::of(tool).into());
            return;
        }
        let old = std::mem::replace(self, Self::new(tool));
        self.is_finished = old.is_finished;
        if old.touched {
            let picks = old.picks();
            (self.value, self.text, self.unread, self.touched) = (old.value, old.text, old.unread, true);
            // Variants are numbered by the old schema.
            let unpicked =
                |(pointer, local)| (pointer, Local { pick: None, shelved: BTreeMap::new(), ..local });
            self.locals = old.locals.into_iter().map(unpicked).collect();
            self.set_picks(&picks);
            self.retry_taken_keys();
            self.drop_hidden_obstacles();
        }
    }

    /// Whether anything was entered since the form was new or cleared.
    pub(crate) fn is_touched(&self) -> bool {
        self.touched
    }

    /// From now until the input is replaced, an empty field's problem shows like any other.
    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// Whether a problem at `pointer` says only that the user has not got there yet.
    pub(super) fn is_unfilled(&self, pointer: &str) -> bool {
        let is_empty = |value: &Value| match value {
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(members) => members.is_empty(),
            _ => false,
        };
        let was_edited = self.locals.get(pointer).is_some_and(|local| local.was_edited);
        !self.is_finished
            && (!self.touched || !was_edited && self.value.pointer(pointer).is_none_or(is_empty))
    }

    /// The last input that could be read.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Exactly what a call should send.
    pub fn input(&self) -> Result<Payload, Blocked> {
        if let Some(blocked) = self.blocked() {
            return Err(blocked);
        }
        Ok(match (&self.unread, &self.text) {
            (Some(_), Some(text)) => Payload::whole(text.clone()),
            _ if self.withheld().is_some() => Payload::of(&withheld::without_members(&self.value)),
            _ => Payload::of(&self.value),
        })
    }

    /// The pointer of the first secret that has to be entered again.
    pub fn withheld(&self) -> Option<String> {
        withheld::first(&self.value).filter(|_| self.has_form())
    }

    pub fn blocked(&self) -> Option<Blocked> {
        if let Some(Unread::Syntax(error)) = &self.unread {
            return Some(Blocked::Syntax(error.clone()));
        }
        let mut obstacles =
            self.locals.iter().filter_map(|(pointer, local)| Some((pointer, local.obstacle()?)));
        let broken =
            obstacles.next().map(|(pointer, message)| Blocked::Field { pointer: pointer.clone(), message });
        broken.or_else(|| {
            match (&self.unread, &self.text) {
                (Some(_), Some(text)) => placeholder::occurs_in(text).then(String::new),
                _ => self.withheld().and_then(|_| withheld::first(&withheld::without_members(&self.value))),
            }
            .map(|pointer| Blocked::Withheld { pointer })
        })
    }

    /// False while the JSON text is broken, or holds something that only text can.
    pub fn has_form(&self) -> bool {
        self.unread.is_none()
    }

    pub fn json(&self) -> Rc<str> {
        self.text.clone().unwrap_or_else(|| crate::json::pretty(&self.value).into())
    }

    /// The same with dots for its secrets, if it has any.
    pub fn masked_json(&self) -> Option<String> {
        let (text, mut mask) = (self.json(), Mask::default());
        mask.learn(&text, &self.secrets.borrow().fields);
        (mask.count() > 0).then(|| mask.text(&text).into_owned())
    }

    /// A warning about a part of the JSON that the page will not receive as written.
    pub fn json_warning(&self) -> Option<String> {
        json_text::warning(&self.json())
    }

    /// Takes the text of the JSON view, and keeps it as typed.
    pub fn type_json(&mut self, text: &str) {
        self.load(text);
        self.text = Some(text.into());
        self.finish();
    }

    /// Replaces the input with one from elsewhere, such as an earlier call.
    pub fn load(&mut self, text: &str) {
        match json_text::read(text) {
            Ok(value) => self.replace(value),
            Err(unread) => {
                self.locals.clear();
                (self.text, self.unread, self.touched) = (Some(text.into()), Some(unread), true);
            }
        }
    }

    pub fn replace(&mut self, value: Value) {
        self.locals.clear();
        (self.value, self.text, self.unread, self.touched) = (value, None, None, true);
        self.is_finished = false;
    }

    pub fn clear(&mut self) {
        let blank = filler(&self.catalog, &self.catalog.root.variants[0]);
        // Browsers take only an object or an array, whatever the schema asks for.
        self.replace(if blank.is_object() || blank.is_array() { blank } else { Map::new().into() });
        self.touched = false;
    }

    /// Returns false, and changes nothing, if no valid sample was found.
    pub fn fill_sample(&mut self) -> bool {
        let picked = self.locals.get("").and_then(|local| local.pick).unwrap_or(0);
        let found = self.unreadable.is_none().then(|| sample::search(&self.catalog, picked)).flatten();
        found.map(|value| self.replace(value)).is_some()
    }

    pub(super) fn picks(&self) -> Picks {
        if self.locals.values().all(|local| local.pick.is_none()) {
            return Picks::new();
        }
        let rows = self.sheet(usize::MAX).rows;
        let picks = rows.iter().filter_map(|row| {
            let label = row.picker.as_ref()?.labels.get(self.locals.get(&row.pointer)?.pick?)?;
            Some((row.pointer.clone(), label.clone()))
        });
        picks.collect()
    }

    /// The variant that shows the value at `pointer`. `None` when only a JSON box can.
    pub(super) fn variant(&self, pointer: &str, slot: &Slot, value: Option<&Value>) -> Option<usize> {
        let local = self.locals.get(pointer);
        let pick = local.and_then(|local| local.pick).filter(|&pick| pick < slot.variants.len());
        let Some(value) = value.filter(|value| !(value.is_null() && slot.nullable || is_withheld(value)))
        else {
            return pick.or(Some(0));
        };
        let has_draft = local.is_some_and(|local| local.draft.is_some());
        pick.filter(|&pick| has_draft || slot.variants[pick].kind.shows(value))
            .or_else(|| self.catalog.best_fit(slot, value))
    }
}
