//! What the panel masks, and the fields that the user has marked as secret or not.

use std::borrow::Cow;
use std::cell::{Cell, RefCell, RefMut};

use webmcp_inspector::recording::InputCursor;
use webmcp_inspector::secrets::{Fields, Mark, Marks, Mask, Redactor};

use super::signal::Signal;
use super::store;
use crate::host::storage::{self, StorageError};

const MARKS: &str = "marks";

#[derive(Default)]
pub struct Secrets {
    /// What is masked has changed.
    pub changed: Signal,
    are_shown: Cell<bool>,
    mask: RefCell<Mask>,
    /// In the live recording, and in the imported one of that generation.
    cursors: RefCell<(InputCursor, InputCursor, u32)>,
}

pub fn secrets() -> &'static Secrets {
    &store().secrets
}

impl Secrets {
    /// `None` while there are none to mask.
    pub fn are_shown(&self) -> Option<bool> {
        (self.mask().count() > 0).then(|| self.are_shown.get())
    }

    /// Differs whenever a text could be masked differently.
    pub fn revision(&self) -> usize {
        if self.are_shown.get() { 0 } else { self.mask().count() }
    }

    pub fn toggle(&self) {
        self.are_shown.update(|shown| !shown);
        self.redraw();
    }

    pub fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.are_shown.get() { text.into() } else { self.mask().text(text) }
    }

    /// The JSON of a value under `key`.
    pub fn masked_member<'t>(&self, key: &str, value: &'t str) -> Cow<'t, str> {
        if self.are_shown.get() { value.into() } else { self.mask().member(key, value) }
    }

    /// For an input that is on screen and in no call.
    pub fn learn(&self, input: &str, fields: &Fields) {
        self.teach(|mask| mask.learn(input, fields));
    }

    /// Reads the calls that are new. That waits until something is drawn, or they are about to be cleared.
    pub(super) fn mask(&self) -> RefMut<'_, Mask> {
        self.teach(|mask| {
            let (live, imported, generation) = &mut *self.cursors.borrow_mut();
            store().live().teach(mask, live);
            if std::mem::replace(generation, store().generation()) != store().generation() {
                *imported = InputCursor::default();
            }
            if !store().is_live() {
                store().recording().teach(mask, imported);
            }
        })
    }

    fn teach(&self, teach: impl FnOnce(&mut Mask)) -> RefMut<'_, Mask> {
        let mut mask = self.mask.borrow_mut();
        let known = mask.count();
        teach(&mut mask);
        if mask.count() > known {
            self.changed.notify_next_frame();
        }
        mask
    }

    /// The panel of another tab may have changed them.
    pub async fn read_marks(&self) -> Result<(), String> {
        self.take_marks(storage::read(MARKS).await)
    }

    /// One that goes by the marks as they are stored now.
    pub async fn redactor(&self) -> Redactor {
        self.read_marks().await.unwrap_or_else(|message| store().fail(message));
        store().live().redactor()
    }

    pub async fn add_mark(&self, mark: Mark) -> Result<(), String> {
        self.take_marks(storage::update(MARKS, |marks: &mut Marks| marks.set(mark)).await)
    }

    fn take_marks(&self, stored: Result<Marks, StorageError>) -> Result<(), String> {
        let marks =
            stored.map_err(|why| format!("The fields that are marked as secret cannot be used: {why}."))?;
        if marks != store().live().marks {
            store().set_marks(marks);
            self.mask.take();
            self.cursors.take();
            self.redraw();
        }
        Ok(())
    }

    fn redraw(&self) {
        [&self.changed, &store().chosen, &store().tools, &store().log].into_iter().for_each(Signal::notify);
    }
}
