//! Each tool's input in each frame. It outlives the view, and is written to storage as it changes.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use by_address::ByAddress;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use webmcp_inspector::form::{Edit, Editor, StoredInput, StoredInputs, Workspace};
use webmcp_inspector::json::{pointer, record};
use webmcp_inspector::recording::DocumentId;
use webmcp_inspector::tool::Tool;

use super::secrets::secrets;
use super::signal::Signal;
use super::store;
use crate::host::storage;

/// A longer form is shown a page at a time, since the browser's work on each keystroke grows with the rows.
pub const PAGE_OF_ROWS: usize = 1000;
const STORE_AFTER_MS: u32 = 150;

/// By storage key and frame: the one on screen, and those that the user has changed.
pub type Inputs = RefCell<HashMap<(String, String), Rc<Input>>>;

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

/// A closing panel cannot wait for IndexedDB, so what is not stored yet goes to localStorage, under the same key.
/// The next write of that record takes it over.
pub fn keep_on_close() {
    let on_close = |_: &_| store().inputs.borrow().values().for_each(|input| _ = input.write_unstored());
    EventListener::new(&gloo::utils::window(), "pagehide", on_close).forget();
}

impl Input {
    pub fn open(origin: &str, frame: &str, tool: &Rc<Tool>) -> Rc<Self> {
        let id = (format!("input/{origin} {}", tool.name), frame.to_owned());
        let mut open = store().inputs.borrow_mut();
        open.retain(|other, input| *other == id || input.workspace().is_worth_keeping());
        let new = |(key, _): &(String, String)| {
            let (changed, stored, pending_write, pane, page, focus, revision) = Default::default();
            let (key, workspace) =
                (key.clone(), Workspace::new(tool, origin, frame, &store().live().marks).into());
            let input =
                Rc::new(Self { changed, key, workspace, stored, pending_write, pane, page, focus, revision });
            store().attempt(input.clone().restore());
            input
        };
        open.entry(id).or_insert_with_key(new).clone()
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
        let store = move || input.write(|stored, it| it.keep_in(stored));
        self.pending_write.set(Some(Timeout::new(STORE_AFTER_MS, store)));
        self.draw();
    }

    /// Saves an input under a name, or deletes the name.
    pub fn set_saved(self: &Rc<Self>, name: String, input: Option<StoredInput>) {
        self.write(move |stored, it| {
            it.set_saved(stored, name, input);
            stored.remove_secrets(it.editor());
        });
    }

    pub fn undo(self: &Rc<Self>) {
        let saved = self.workspace.borrow_mut().undo();
        match saved {
            Some((name, input)) => self.write(move |stored, it| {
                stored.set_named(&name, Some(input));
                stored.remove_secrets(it.editor());
            }),
            None => self.keep(),
        }
        self.go_to("");
    }

    /// Says for good whether a field is secret, and takes it out of what is stored if it is.
    pub fn mark(self: &Rc<Self>, at: &str, is_secret: bool) {
        let (input, mark) = (self.clone(), self.workspace().mark(at, is_secret));
        store().attempt(async move {
            secrets().add_mark(mark).await?;
            input.write(|stored, it| {
                stored.remove_secrets(it.editor());
                it.keep_in(stored);
            });
            Ok(())
        });
    }

    fn draw(&self) {
        self.revision.update(|revision| revision + 1);
        self.changed.notify();
    }

    /// The panel of another tab may have changed the saved inputs. The form stays as it is.
    pub fn refresh_saved(self: &Rc<Self>) {
        let input = self.clone();
        store().attempt(async move { input.read().await.map(|is_new| _ = is_new.then(|| input.draw())) });
    }

    /// Takes up the last input.
    async fn restore(self: Rc<Self>) -> Result<(), String> {
        if self.unstored().is_some() {
            self.update(|_, _| ()).await?;
        } else if !self.read().await? {
            return Ok(());
        }
        self.workspace.borrow_mut().restore(&self.stored());
        self.draw();
        Ok(())
    }

    /// Whether the record has changed.
    async fn read(&self) -> Result<bool, String> {
        secrets().read_marks().await?;
        let stored = storage::read(&self.key).await;
        let stored = stored.map_err(|why| format!("This tool's inputs cannot be read: {why}."))?;
        Ok(self.stored.replace(stored) != *self.stored())
    }

    fn write(self: &Rc<Self>, change: impl FnOnce(&mut StoredInputs, &mut Workspace) + 'static) {
        let input = self.clone();
        store().attempt(async move { input.update(change).await });
    }

    async fn update(&self, change: impl FnOnce(&mut StoredInputs, &mut Workspace)) -> Result<(), String> {
        secrets().read_marks().await?;
        self.workspace.borrow_mut().set_marks(&store().live().marks);
        let unstored = self.unstored();
        let stored = storage::update(&self.key, |stored: &mut StoredInputs| {
            if let Some(later) = unstored.clone() {
                stored.catch_up(later);
                stored.remove_secrets(&self.editor());
            }
            change(stored, &mut self.workspace.borrow_mut());
        });
        let stored = stored.await.map_err(|why| format!("This tool's inputs were not stored: {why}."))?;
        unstored.and_then(|_| storage::local()?.remove_item(&self.key).ok());
        if !self.stored.replace(stored).has_same_saved(&self.stored()) {
            self.draw();
        }
        Ok(())
    }

    fn unstored(&self) -> Option<StoredInputs> {
        record::read(Some(&storage::local()?.get_item(&self.key).ok()??)).ok()
    }

    fn write_unstored(&self) -> Option<()> {
        let mut now = self.stored().clone();
        self.workspace().keep_in(&mut now);
        let mut unstored = (now != *self.stored()).then(|| self.unstored().unwrap_or_default())?;
        self.workspace().keep_in(&mut unstored);
        storage::local()?.set_item(&self.key, &record::write(&unstored)).ok()
    }
}
