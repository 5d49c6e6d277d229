//! Each tool's input on each origin. It outlives the view, and is written to storage as it changes.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use by_address::ByAddress;
use gloo::timers::callback::Timeout;
use webmcp_inspector::form::{Edit, Editor, StoredInputs, Workspace};
use webmcp_inspector::json::pointer;
use webmcp_inspector::recording::DocumentId;
use webmcp_inspector::tool::Tool;

use super::secrets::secrets;
use super::signal::Signal;
use super::store;
use crate::host::storage;

/// A longer form is shown a page at a time, since the browser's work on each keystroke grows with the rows.
pub const PAGE_OF_ROWS: usize = 1000;
const STORE_AFTER_MS: u32 = 150;

/// By storage key: the one on screen, and those that the user has changed.
pub type Inputs = RefCell<HashMap<String, Rc<Input>>>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    #[default]
    Form,
    Json,
    Schema,
}

/// Where in a row the focus should go once the form is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Control,
    ControlIfLost,
    MoveUp,
    MoveDown,
}

pub struct Input {
    pub changed: Signal,
    key: String,
    workspace: RefCell<Workspace>,
    stored: RefCell<StoredInputs>,
    pending_write: Cell<Option<Timeout>>,
    pub pane: Cell<Pane>,
    pub page: Cell<usize>,
    /// With the row's pointer. The view takes it.
    pub focus: Cell<Option<(String, Focus)>>,
    revision: Cell<u64>,
}

/// An input at one revision, so that a component which holds it is drawn again after a change.
#[derive(Clone, PartialEq)]
pub struct Handle(ByAddress<Rc<Input>>, u64);

impl std::ops::Deref for Handle {
    type Target = Rc<Input>;

    fn deref(&self) -> &Rc<Input> {
        &self.0.0
    }
}

impl Input {
    pub fn open(origin: &str, tool: &Rc<Tool>) -> Rc<Self> {
        let (key, mut open) = (format!("input/{origin} {}", tool.name), store().inputs.borrow_mut());
        open.retain(|other, input| *other == key || input.workspace().was_changed());
        let new = |key: &String| {
            let (changed, stored, pending_write, pane, page, focus, revision) = Default::default();
            let (key, workspace) = (key.clone(), Workspace::new(tool, origin, &store().live().marks).into());
            let input =
                Rc::new(Self { changed, key, workspace, stored, pending_write, pane, page, focus, revision });
            input.read_stored();
            input
        };
        open.entry(key).or_insert_with_key(new).clone()
    }

    /// Runs while the view is being drawn, so it asks for no further drawing.
    pub fn follow(self: &Rc<Self>, tool: &Rc<Tool>, document: Option<DocumentId>) -> Handle {
        let mut workspace = self.workspace.borrow_mut();
        let is_new = workspace.set_marks(&store().live().marks) | workspace.follow(tool, document);
        self.revision.update(|revision| revision + u64::from(is_new));
        Handle(ByAddress(self.clone()), self.revision.get())
    }

    pub fn take_prefill(self: &Rc<Self>) {
        if store().choices().prefill.is_none() {
            return;
        }
        match store().choose(|choices| choices.prefill.take()) {
            Some(input) if input.is_cut() => {
                store().fail("Only the start of that call's input was captured, so it cannot be edited.")
            }
            Some(input) => {
                self.change(|workspace| workspace.load(&input.text));
                self.go_to("");
            }
            None => {}
        }
    }

    pub fn workspace(&self) -> Ref<'_, Workspace> {
        self.workspace.borrow()
    }

    pub fn editor(&self) -> Ref<'_, Editor> {
        Ref::map(self.workspace(), Workspace::editor)
    }

    pub fn stored(&self) -> Ref<'_, StoredInputs> {
        self.stored.borrow()
    }

    pub fn show(&self, pane: Pane) {
        self.pane.set(pane);
        self.focus.take();
        self.draw();
    }

    pub fn finish(&self) {
        self.workspace.borrow_mut().finish();
        self.draw();
    }

    pub fn turn_to(&self, page: usize) {
        self.page.set(page);
        self.draw();
    }

    pub fn go_to(&self, pointer: &str) {
        self.focus.set(Some((self.reveal(pointer).unwrap_or_default(), Focus::Control)));
        self.draw();
    }

    /// Turns to the page with a value's row, and gives that row's pointer.
    fn reveal(&self, pointer: &str) -> Option<String> {
        // The root's row is always the first, and a whole sheet can be long.
        let sheet = self.editor().sheet(if pointer.is_empty() { 1 } else { usize::MAX });
        let index = sheet.row_for(pointer)?;
        self.page.set(index / PAGE_OF_ROWS);
        Some(sheet.rows[index].pointer.clone())
    }

    pub fn edit(self: &Rc<Self>, at: &str, edit: Edit) {
        let to = self.workspace.borrow_mut().edit(at, edit.clone());
        if matches!(edit, Edit::MoveTo(_) | Edit::Append) {
            self.reveal(&to);
        }
        let index = |at: &str| pointer::split(at)?.1.parse::<usize>().ok();
        let focus = match edit {
            Edit::MoveTo(_) if index(&to) < index(at) => Focus::MoveUp,
            Edit::MoveTo(_) => Focus::MoveDown,
            Edit::Append | Edit::Remove => Focus::Control,
            _ => Focus::ControlIfLost,
        };
        self.focus.set(Some((to, focus)));
        self.keep();
    }

    pub fn change(self: &Rc<Self>, change: impl FnOnce(&mut Workspace)) {
        change(&mut self.workspace.borrow_mut());
        self.keep();
    }

    /// Whether there was a sample that fits.
    pub fn fill_sample(self: &Rc<Self>) -> bool {
        let is_filled = self.workspace.borrow_mut().fill_sample();
        is_filled.then(|| self.keep()).is_some()
    }

    /// Shows the changed input, and stores it once the user pauses.
    fn keep(self: &Rc<Self>) {
        self.pane.update(|pane| if pane == Pane::Schema { Pane::Form } else { pane });
        let input = self.clone();
        let store = move || input.write(|stored, it| stored.keep_current(it.editor()));
        self.pending_write.set(Some(Timeout::new(STORE_AFTER_MS, store)));
        self.draw();
    }

    pub fn save_as(self: &Rc<Self>, name: String) {
        let saved = self.workspace().clone();
        self.write(move |stored, _| stored.save(&name, saved.editor()));
    }

    /// Says for good whether a field is secret, and takes it out of what is stored if it is.
    pub fn mark(self: &Rc<Self>, at: &str, is_secret: bool) {
        let (input, mark) = (self.clone(), self.workspace().mark(at, is_secret));
        store().attempt(async move {
            secrets().add_mark(mark).await?;
            input.write(|stored, it| {
                stored.remove_secrets(it.editor());
                stored.keep_current(it.editor());
            });
            Ok(())
        });
    }

    pub fn delete_saved(self: &Rc<Self>, name: String) {
        self.write(move |stored, _| stored.delete(&name));
    }

    fn draw(&self) {
        self.revision.update(|revision| revision + 1);
        self.changed.notify();
    }

    /// Takes up the saved inputs and the last one.
    pub fn read_stored(self: &Rc<Self>) {
        let input = self.clone();
        store().attempt(async move {
            secrets().read_marks().await?;
            let stored = storage::read::<StoredInputs>(&input.key)
                .await
                .map_err(|why| format!("This tool's inputs cannot be read: {why}."))?;
            if stored != *input.stored() {
                input.workspace.borrow_mut().restore(&stored);
                input.stored.replace(stored);
                input.draw();
            }
            Ok(())
        });
    }

    fn write(self: &Rc<Self>, change: impl FnOnce(&mut StoredInputs, &Workspace) + 'static) {
        let input = self.clone();
        store().attempt(async move {
            secrets().read_marks().await?;
            input.workspace.borrow_mut().set_marks(&store().live().marks);
            let stored = storage::update(&input.key, |stored| change(stored, &input.workspace())).await;
            let before = input
                .stored
                .replace(stored.map_err(|why| format!("This tool's inputs were not stored: {why}."))?);
            if !before.names().eq(input.stored().names()) {
                input.draw();
            }
            Ok(())
        });
    }
}
