//! Changes to one place in the input.

use std::rc::Rc;

use serde_json::Value;

use super::blank::{blank, filler};
use super::editor::{Draft, Editor, Local, Picks};
use super::json_text::{self, Unread};
use super::shape::{Shape, Slot};
use super::{number, sample};
use crate::json::pointer;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set(Value),
    /// The text of a number field.
    TypeNumber(String),
    /// The text of a JSON box.
    TypeJson(String),
    /// Leaves the value out, or takes an item from its array.
    Remove,
    /// Gives an absent or null value its empty form.
    Create,
    /// Switches to another variant of a union.
    Pick(usize),
    /// Adds a value to a set of choices, or takes it out.
    Toggle(Value),
    /// Adds an item to an array, or an entry to a map.
    Append,
    Rename(String),
    /// Swaps an item with the one at this index.
    MoveTo(usize),
}

/// The schema's view of the place that is being edited.
struct Place {
    slot: Rc<Slot>,
    variant: usize,
    parent: Option<Rc<Shape>>,
}

impl Place {
    fn shape(&self) -> &Rc<Shape> {
        &self.slot.variants[self.variant]
    }

    /// Only a key that the schema names still has a row when it is absent.
    fn can_be_absent(&self, at: &str) -> bool {
        let declares = |(parent, (_, key)): (&Rc<Shape>, (_, std::borrow::Cow<str>))| {
            parent.properties.contains_key(&*key)
        };
        self.parent.as_ref().zip(pointer::split(at)).is_some_and(declares)
    }
}

impl Editor {
    /// Applies `edit` to the value at a pointer. Returns the pointer of the value to continue with.
    pub fn edit(&mut self, at: &str, edit: Edit) -> String {
        let writes = matches!(edit, Edit::Set(_) | Edit::TypeNumber(_) | Edit::TypeJson(_) | Edit::Toggle(_));
        let before = self.before(at, &edit);
        let continues_at = self.apply(at, edit);
        if writes {
            self.local(at).was_edited = true;
        }
        if let Some(before) = before {
            self.follow_conditions(before);
        }
        self.retry_taken_keys();
        self.drop_hidden_obstacles();
        continues_at
    }

    pub(super) fn apply(&mut self, at: &str, edit: Edit) -> String {
        let Some(place) = self.has_form().then(|| self.locate(at)).flatten() else { return at.into() };
        (self.text, self.touched) = (None, true);
        match edit {
            Edit::Set(value) => self.reset(at, &place, Some(value)),
            Edit::TypeNumber(text) => self.type_number(at, &place, text),
            Edit::TypeJson(text) => self.type_json_box(at, &place, text),
            Edit::Remove => return self.remove(at, &place),
            Edit::Create => self.reset(at, &place, self.fresh(at, &place, place.shape())),
            Edit::Pick(variant) => self.pick(at, &place, variant),
            Edit::Toggle(choice) => self.toggle(at, &place, choice),
            Edit::Append => return self.append(at, &place).unwrap_or_else(|| at.into()),
            Edit::Rename(key) => return self.rename(at, &place, key).unwrap_or_else(|| at.into()),
            Edit::MoveTo(index) => return self.move_item(at, index).unwrap_or_else(|| at.into()),
        }
        at.into()
    }

    /// A condition can take away a field whose text is broken, and that text must not go on blocking the call.
    pub(super) fn drop_hidden_obstacles(&mut self) {
        if self.has_form() && self.locals.values().any(|local| local.obstacle().is_some()) {
            let rows = self.sheet(usize::MAX).rows;
            self.locals
                .retain(|at, local| local.obstacle().is_none() || rows.iter().any(|row| row.pointer == *at));
        }
    }

    /// Gives each entry the key that was typed for it, if the field that had that key has gone or been renamed.
    pub(super) fn retry_taken_keys(&mut self) {
        let mut is_renamed = true;
        while is_renamed {
            let waiting = self.locals.iter().filter_map(|(at, it)| Some((at.clone(), it.taken_key.clone()?)));
            // A rename changes pointers, so the search starts again after each.
            is_renamed = waiting
                .collect::<Vec<_>>()
                .into_iter()
                .any(|(at, key)| self.locate(&at).and_then(|place| self.rename(&at, &place, key)).is_some());
        }
    }

    /// Outer unions sort first, and decide which inner ones there are.
    pub(super) fn set_picks(&mut self, picks: &Picks) {
        for (at, label) in picks {
            let pick = self.locate(at).and_then(|place| place.slot.labels.iter().position(|it| it == label));
            self.local(at).pick = pick;
        }
    }

    /// Walks down to a place, and fixes each union on the way to the variant that it shows now.
    fn locate(&mut self, target: &str) -> Option<Place> {
        let (mut at, mut slot, mut parent) = (String::new(), self.catalog.root.clone(), None);
        let mut keys = pointer::keys(target);
        loop {
            let variant = self.variant(&at, &slot, self.value.pointer(&at));
            if variant.is_some() && slot.variants.len() > 1 {
                self.local(&at).pick = variant;
            }
            let Some(key) = keys.next() else {
                return Some(Place { slot, variant: variant.unwrap_or(0), parent });
            };
            let shape = self.catalog.refine(&slot.variants[variant?], self.value.pointer(&at)?);
            (at, slot) = (pointer::child(&at, &key), self.catalog.child(&shape, &key));
            parent = Some(shape);
        }
    }

    pub(super) fn local(&mut self, at: &str) -> &mut Local {
        self.locals.entry(at.into()).or_default()
    }

    fn fresh(&self, at: &str, place: &Place, shape: &Rc<Shape>) -> Option<Value> {
        if place.can_be_absent(at) { blank(&self.catalog, shape) } else { Some(filler(&self.catalog, shape)) }
    }

    /// Writes a value, or leaves it out. A new key takes its place in the schema's order.
    fn put(&mut self, at: &str, place: &Place, value: Option<Value>) {
        if let Some((existing, value)) = self.value.pointer_mut(at).zip(value.as_ref()) {
            return existing.clone_from(value);
        }
        let Some(((parent, key), shape)) = pointer::split(at).zip(place.parent.as_ref()) else { return };
        let Some(Value::Object(members)) = self.value.pointer_mut(parent) else { return };
        let Some(value) = value else { return drop(members.shift_remove(&*key)) };
        let rank = |key: &str| shape.properties.get_index_of(key).unwrap_or(usize::MAX);
        let index = members.keys().position(|other| rank(other) > rank(&key)).unwrap_or(members.len());
        members.shift_insert(index, key.into(), value);
    }

    /// Writes a value that has nothing to do with what was typed at or below its place.
    fn reset(&mut self, at: &str, place: &Place, value: Option<Value>) {
        self.locals.retain(|other, _| pointer::within(other, at).is_none_or(str::is_empty));
        if let Some(local) = self.locals.get_mut(at) {
            local.draft = None;
            // A default may belong to another variant.
            local.pick = local.pick.filter(|&pick| {
                let shape = place.slot.variants.get(pick);
                value.as_ref().is_none_or(|value| {
                    value.is_null() || shape.is_some_and(|shape| shape.fit(value) > Some(i64::MIN))
                })
            });
        }
        self.put(at, place, value);
    }

    /// Text that is no number is sent as that text, with a message. It is never guessed at.
    fn type_number(&mut self, at: &str, place: &Place, text: String) {
        let is_absent = text.trim().is_empty() && place.can_be_absent(at);
        self.put(
            at,
            place,
            (!is_absent).then(|| number::parse(&text).unwrap_or_else(|| text.as_str().into())),
        );
        self.local(at).draft = Some(Draft::Number(text));
    }

    fn type_json_box(&mut self, at: &str, place: &Place, text: String) {
        let read = if text.trim().is_empty() && place.can_be_absent(at) {
            Ok(None)
        } else {
            json_text::read(&text).map(Some)
        };
        let error = match read {
            Ok(value) => {
                self.put(at, place, value);
                None
            }
            Err(Unread::Syntax(error)) => Some(error.to_string()),
            Err(Unread::Opaque) => Some("Only the JSON tab can hold this value".into()),
        };
        self.local(at).draft = Some(Draft::Json { text, error });
    }

    fn remove(&mut self, at: &str, place: &Place) -> String {
        let Some((parent, key)) = pointer::split(at) else { return at.into() };
        self.locals.retain(|other, _| pointer::within(other, at).is_none());
        let emptied = if place.can_be_absent(at) { at } else { parent };
        self.local(emptied).was_edited = true;
        match (self.value.pointer_mut(parent), key.parse::<usize>()) {
            (Some(Value::Array(items)), Ok(index)) if index < items.len() => {
                items.remove(index);
                let neighbour = items.len().checked_sub(1).map(|last| index.min(last));
                self.rekey(parent, |key| {
                    key.parse::<usize>()
                        .ok()
                        .filter(|&other| other > index)
                        .map(|other| (other - 1).to_string())
                });
                neighbour.map_or_else(|| parent.into(), |index| format!("{parent}/{index}"))
            }
            _ => {
                self.put(at, place, None);
                emptied.into()
            }
        }
    }

    /// Moves what was typed under the entries of `parent` along with them.
    fn rekey(&mut self, parent: &str, new_key: impl Fn(&str) -> Option<String>) {
        let moved = |at: &str| {
            let rest = pointer::within(at, parent)?;
            let key = pointer::keys(rest).next()?;
            let below = pointer::within(at, &pointer::child(parent, &key))?;
            Some(pointer::child(parent, &new_key(&key)?) + below)
        };
        let locals = std::mem::take(&mut self.locals).into_iter();
        self.locals = locals.map(|(at, local)| (moved(&at).unwrap_or(at), local)).collect();
    }

    fn pick(&mut self, at: &str, place: &Place, variant: usize) {
        let Some(shape) = place.slot.variants.get(variant) else { return };
        let old =
            self.value.pointer(at).filter(|old| !old.is_null() && place.shape().kind.shows(old)).cloned();
        let shelved = &mut self.local(at).shelved;
        shelved.extend(old.clone().map(|old| (place.variant, old)));
        let value = shelved.remove(&variant).or_else(|| {
            let mut fresh = self.fresh(at, place, shape)?;
            if let (Some(members), Some(Value::Object(old))) = (fresh.as_object_mut(), old) {
                members.extend(old.into_iter().filter(|(key, value)| self.carries_over(shape, key, value)));
            }
            Some(fresh)
        });
        self.reset(at, place, value);
        self.local(at).pick = Some(variant);
    }

    /// Whether a key of the branch being left has a field for the same value in `shape`.
    fn carries_over(&self, shape: &Shape, key: &str, value: &Value) -> bool {
        let suits = |variant: &Rc<Shape>| variant.fit(value) > Some(i64::MIN);
        shape.properties.contains_key(key) && self.catalog.member(shape, key).variants.iter().any(suits)
    }

    fn toggle(&mut self, at: &str, place: &Place, choice: Value) {
        let mut items = self.value.pointer(at).and_then(Value::as_array).cloned().unwrap_or_default();
        match items.iter().position(|item| *item == choice) {
            Some(index) => drop(items.remove(index)),
            None => items.push(choice),
        }
        self.put(at, place, Some(items.into()));
    }

    fn append(&mut self, at: &str, place: &Place) -> Option<String> {
        let (catalog, shape) = (self.catalog.clone(), place.shape());
        if self.value.pointer(at).is_none_or(Value::is_null) {
            self.put(at, place, Some(filler(&catalog, shape)));
            if catalog.tuple_length(shape) > 0 {
                return Some(pointer::child(at, "0"));
            }
        }
        let key = match self.value.pointer_mut(at)? {
            Value::Array(items) => {
                items.push(filler(&catalog, &catalog.item(shape, items.len()).variants[0]));
                (items.len() - 1).to_string()
            }
            Value::Object(members) => {
                let key = sample::unused_key(&catalog, shape, members);
                members.insert(key.clone(), filler(&catalog, &catalog.member(shape, &key).variants[0]));
                key
            }
            _ => return None,
        };
        Some(pointer::child(at, &key))
    }

    fn rename(&mut self, at: &str, place: &Place, new: String) -> Option<String> {
        let (parent, old) = pointer::split(at)?;
        let members = self.value.pointer_mut(parent)?.as_object_mut().filter(|it| it.contains_key(&*old))?;
        // An entry that shows another key than it has gives that one up, and waits under this entry's old key.
        let holder = self.locals.get(&pointer::child(parent, &new));
        let is_shown = members.contains_key(&new) && holder.is_none_or(|it| it.taken_key.is_none());
        if new != old && (is_shown || place.parent.as_ref()?.properties.contains_key(&new)) {
            self.local(at).taken_key = Some(new);
            return None;
        }
        let swap =
            |key: &str| if key == old { Some(new.clone()) } else { (key == new).then(|| old.to_string()) };
        let entries = std::mem::take(members).into_iter();
        *members = entries.map(|(key, value)| (swap(&key).unwrap_or(key), value)).collect();
        self.local(at).taken_key = None;
        self.rekey(parent, swap);
        Some(pointer::child(parent, &new))
    }

    fn move_item(&mut self, at: &str, to: usize) -> Option<String> {
        let (parent, from) = pointer::split(at)?;
        let items = self.value.pointer_mut(parent)?.as_array_mut().filter(|items| to < items.len())?;
        let index = from.parse().ok().filter(|&index| index < items.len())?;
        items.swap(index, to);
        let to = to.to_string();
        self.rekey(parent, |key| {
            if key == from { Some(to.clone()) } else { (key == to).then(|| from.to_string()) }
        });
        Some(pointer::child(parent, &to))
    }
}
