//! One tool's input on one origin. It outlives the view, and is written to storage as it changes.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::lock::Mutex;
use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::form::{Edit, Editor, StoredInputs};
use webmcp_inspector::recording::DocumentId;
use webmcp_inspector::tool::Tool;
use yew::prelude::*;

use super::focus::Target;
use super::{PAGE_OF_ROWS, Props};
use crate::signal::use_signal;
use crate::storage;
use crate::store::{Notice, store};

const STORE_AFTER_MS: u32 = 150;

/// Each write reads the record first, as another DevTools window may have changed it. They take turns.
static WRITING: Mutex<()> = Mutex::new(());

thread_local!(static OPEN: RefCell<HashMap<String, Rc<Workspace>>> = RefCell::default());

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    #[default]
    Form,
    Json,
    Schema,
}

pub struct Workspace {
    key: String,
    tool: RefCell<Rc<Tool>>,
    document: Cell<Option<DocumentId>>,
    editor: RefCell<Editor>,
    /// What a sample, a saved input, an earlier call, Clear or the removal of a value replaced.
    replaced: RefCell<Option<Editor>>,
    was_changed: Cell<bool>,
    stored: RefCell<StoredInputs>,
    pending_write: Cell<Option<Timeout>>,
    pane: Cell<Pane>,
    page: Cell<usize>,
    focus: Cell<Option<Target>>,
    revision: Cell<u64>,
    redraw: RefCell<Callback<()>>,
}

/// A workspace at one revision, so that a component which holds it is drawn again after a change.
#[derive(Clone)]
pub struct Handle(Rc<Workspace>, u64);

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

impl std::ops::Deref for Handle {
    type Target = Rc<Workspace>;

    fn deref(&self) -> &Rc<Workspace> {
        &self.0
    }
}

impl Handle {
    pub fn callback<In, Out>(&self, act: impl Fn(&Rc<Workspace>, In) -> Out + 'static) -> Callback<In, Out> {
        let workspace = self.0.clone();
        Callback::from(move |input| act(&workspace, input))
    }
}

#[hook]
pub fn use_workspace(props: &Props) -> Handle {
    use_signal(&store().chosen);
    let redraw = use_force_update();
    let key = format!("input/{} {}", props.origin, props.tool.name);
    let workspace = Rc::clone(&*use_memo(key, |key| Workspace::open(key, &props.tool)));
    workspace.redraw.replace(Callback::from(move |()| redraw.force_update()));
    workspace.follow(props);
    use_effect({
        let workspace = workspace.clone();
        move || workspace.take_prefill()
    });
    let revision = workspace.revision.get();
    Handle(workspace, revision)
}

impl Workspace {
    fn open(key: &str, tool: &Rc<Tool>) -> Rc<Self> {
        OPEN.with_borrow_mut(|open| {
            open.retain(|other, workspace| other == key || workspace.was_changed.get());
            let workspace = open.entry(key.into()).or_insert_with(|| {
                let workspace = Rc::new(Self {
                    key: key.into(),
                    tool: tool.clone().into(),
                    document: Cell::default(),
                    editor: Editor::new(tool).into(),
                    replaced: RefCell::default(),
                    was_changed: Cell::default(),
                    stored: RefCell::default(),
                    pending_write: Cell::default(),
                    pane: Cell::default(),
                    page: Cell::default(),
                    focus: Cell::default(),
                    revision: Cell::default(),
                    redraw: RefCell::default(),
                });
                workspace.read_stored();
                workspace
            });
            workspace.clone()
        })
    }

    /// Runs while the view is being drawn, so it asks for no further drawing.
    fn follow(&self, props: &Props) {
        let before = self.tool.replace(props.tool.clone());
        if !Rc::ptr_eq(&before, &props.tool) {
            self.editor.borrow_mut().follow(&props.tool);
            self.revision.update(|revision| revision + 1);
        }
        // As in the page itself, a password does not outlast its document.
        if let Some(target) = &props.target
            && self.document.replace(Some(target.document)).is_some_and(|last| last != target.document)
        {
            self.editor.borrow_mut().forget_secrets(&props.tool);
            self.replaced.take();
            self.revision.update(|revision| revision + 1);
        }
    }

    fn take_prefill(self: &Rc<Self>) {
        if store().choices().prefill.is_none() {
            return;
        }
        match store().choose(|choices| choices.prefill.take()) {
            Some(input) if input.is_cut() => store().notify(Notice::Failed(
                "Only the start of that call's input was captured, so it cannot be edited.".into(),
            )),
            Some(input) => {
                self.load(&input.text);
                self.go_to("");
            }
            None => {}
        }
    }

    pub fn tool(&self) -> Rc<Tool> {
        self.tool.borrow().clone()
    }

    pub fn editor(&self) -> Ref<'_, Editor> {
        self.editor.borrow()
    }

    pub fn stored(&self) -> Ref<'_, StoredInputs> {
        self.stored.borrow()
    }

    pub fn pane(&self) -> Pane {
        self.pane.get()
    }

    pub fn page(&self) -> usize {
        self.page.get()
    }

    pub fn can_undo(&self) -> bool {
        self.replaced.borrow().is_some()
    }

    pub fn take_focus(&self) -> Option<Target> {
        self.focus.take()
    }

    pub fn show(&self, pane: Pane) {
        self.pane.set(pane);
        self.focus.take();
        self.draw();
    }

    /// Shows the errors of the fields that are still empty.
    pub fn finish(&self) {
        self.editor.borrow_mut().finish();
        self.draw();
    }

    pub fn turn_to(&self, page: usize) {
        self.page.set(page);
        self.draw();
    }

    pub fn go_to(&self, pointer: &str) {
        self.focus.set(Some(Target::field(self.reveal(pointer).unwrap_or_default())));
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
        let before = (edit == Edit::Remove).then(|| self.editor().clone());
        let continues_at = self.editor.borrow_mut().edit(at, edit.clone());
        if matches!(edit, Edit::MoveTo(_) | Edit::Append) {
            self.reveal(&continues_at);
        }
        self.focus.set(Some(Target::after(&edit, at, continues_at)));
        self.changed(before.and_then(|before| self.to_bring_back(before)));
    }

    pub fn type_json(self: &Rc<Self>, text: &str) {
        self.editor.borrow_mut().type_json(text);
        self.changed(None);
    }

    pub fn load(self: &Rc<Self>, text: &str) {
        self.replace(|editor| {
            editor.load(text);
            editor.finish();
            true
        });
    }

    /// Replaces the whole input, if `change` says that it did, in a way that can be undone.
    pub fn replace(self: &Rc<Self>, change: impl FnOnce(&mut Editor) -> bool) -> bool {
        let before = self.editor().clone();
        let did_change = change(&mut self.editor.borrow_mut());
        if did_change {
            if self.pane() == Pane::Schema {
                self.pane.set(Pane::Form);
            }
            self.changed(self.to_bring_back(before));
        }
        did_change
    }

    /// Only typing cannot be had again, so a second click on Clear must not take its place.
    fn to_bring_back(&self, before: Editor) -> Option<Editor> {
        self.replaced.take().or(before.is_touched().then_some(before))
    }

    pub fn undo(self: &Rc<Self>) {
        if let Some(mut editor) = self.replaced.take() {
            editor.follow(&self.tool());
            self.editor.replace(editor);
            self.changed(None);
            self.go_to("");
        }
    }

    pub fn save_as(self: &Rc<Self>, name: String) {
        let (tool, editor) = (self.tool(), self.editor().clone());
        self.write(move |stored| stored.save(&name, &tool, &editor));
    }

    pub fn delete_saved(self: &Rc<Self>, name: String) {
        self.write(move |stored| stored.delete(&name));
    }

    fn draw(&self) {
        self.revision.update(|revision| revision + 1);
        let redraw = self.redraw.borrow().clone();
        redraw.emit(());
    }

    fn changed(self: &Rc<Self>, replaced: Option<Editor>) {
        self.replaced.replace(replaced);
        self.was_changed.set(true);
        let workspace = self.clone();
        self.pending_write.set(Some(Timeout::new(STORE_AFTER_MS, move || {
            let source = workspace.clone();
            workspace.write(move |stored| stored.keep_current(&source.tool(), &source.editor()));
        })));
        self.draw();
    }

    async fn record(&self) -> Result<StoredInputs, String> {
        match storage::get(&self.key).await.map_err(|error| error.to_string())? {
            Some(text) => StoredInputs::parse(&text).ok_or("they were stored by a later release".into()),
            None => Ok(StoredInputs::default()),
        }
    }

    /// Takes up the saved inputs, and the last input unless the user was quicker.
    pub fn read_stored(self: &Rc<Self>) {
        let workspace = self.clone();
        spawn_local(async move {
            match workspace.record().await {
                Ok(stored) if stored == *workspace.stored() => {}
                Ok(stored) => {
                    if let Some(text) = stored.current().filter(|_| !workspace.was_changed.get()) {
                        workspace.editor.borrow_mut().load(text);
                    }
                    workspace.stored.replace(stored);
                    workspace.draw();
                }
                Err(reason) => {
                    store().notify(Notice::Failed(format!("This tool's inputs cannot be read: {reason}.")))
                }
            }
        });
    }

    fn write(self: &Rc<Self>, change: impl FnOnce(&mut StoredInputs) + 'static) {
        let workspace = self.clone();
        spawn_local(async move {
            let _turn = WRITING.lock().await;
            let written = async {
                let mut stored = workspace.record().await?;
                change(&mut stored);
                storage::put(&workspace.key, &stored.to_text()).await.map_err(|error| error.to_string())?;
                Ok::<_, String>(stored)
            };
            match written.await {
                Ok(stored) => {
                    let before = workspace.stored.replace(stored);
                    if !before.names().eq(workspace.stored().names()) {
                        workspace.draw();
                    }
                }
                Err(reason) => {
                    store().notify(Notice::Failed(format!("This tool's inputs were not stored: {reason}.")))
                }
            }
        });
    }
}
