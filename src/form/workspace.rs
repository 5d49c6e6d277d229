//! One tool's input over time: through undo, new definitions and new documents.

use std::rc::Rc;

use super::{Edit, Editor, StoredInput, StoredInputs};
use crate::json::pointer::in_every_item;
use crate::recording::DocumentId;
use crate::secrets::{Mark, Marks};
use crate::tool::Tool;

/// What Undo brings back.
#[derive(Clone, Debug)]
pub enum Undo {
    /// What a sample, a saved input, an earlier call, Clear or the removal of a value replaced.
    Input(Box<Editor>),
    /// A saved input that was deleted or saved over.
    Saved { name: String, input: StoredInput, was_deleted: bool },
}

#[derive(Clone, Debug)]
pub struct Workspace {
    tool: Rc<Tool>,
    origin: String,
    /// From [`FrameKeys`](super::FrameKeys).
    frame: String,
    marks: Marks,
    document: Option<DocumentId>,
    editor: Editor,
    /// The latest is last. At most one is an input.
    undo: Vec<Undo>,
    was_changed: bool,
}

impl Workspace {
    pub fn new(tool: &Rc<Tool>, origin: &str, frame: &str, marks: &Marks) -> Self {
        let editor = Editor::new(tool);
        editor.secrets.borrow_mut().set_marks(tool, origin, marks);
        let (tool, origin, frame, marks) = (tool.clone(), origin.into(), frame.into(), marks.clone());
        Self { tool, origin, frame, marks, document: None, editor, undo: Vec::new(), was_changed: false }
    }

    /// False if they are the ones that it has.
    pub fn set_marks(&mut self, marks: &Marks) -> bool {
        let is_new = std::mem::replace(&mut self.marks, marks.clone()) != *marks;
        is_new.then(|| self.follow_tool()).is_some()
    }

    /// The mark that makes the value at `at` a secret or not, in every item if it is in a list.
    pub fn mark(&self, at: &str, secret: bool) -> Mark {
        let (origin, tool) = (Some(self.origin.clone()), self.tool.name.clone());
        Mark { origin, tool, path: in_every_item(at), secret }
    }

    fn follow_tool(&mut self) {
        self.editor.follow(&self.tool);
        self.editor.secrets.borrow_mut().set_marks(&self.tool, &self.origin, &self.marks);
    }

    pub fn tool(&self) -> &Rc<Tool> {
        &self.tool
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// Whether it holds anything that a new one would not get from storage.
    pub fn is_worth_keeping(&self) -> bool {
        self.was_changed || !self.undo.is_empty()
    }

    pub fn next_undo(&self) -> Option<&Undo> {
        self.undo.last()
    }

    /// Takes up the tool as it is now; `document` is absent while it is not registered. False if nothing is new.
    pub fn follow(&mut self, tool: &Rc<Tool>, document: Option<DocumentId>) -> bool {
        let is_redefined = !Rc::ptr_eq(&std::mem::replace(&mut self.tool, tool.clone()), tool);
        if is_redefined {
            self.follow_tool();
        }
        // As in the page itself, a password does not outlast its document.
        let has_moved =
            document.is_some_and(|now| self.document.replace(now).is_some_and(|last| last != now));
        if has_moved {
            self.editor.forget_secrets();
            self.take_replaced();
        }
        is_redefined || has_moved
    }

    /// Takes up the last input, unless the user was quicker.
    pub fn restore(&mut self, stored: &StoredInputs) {
        if let Some(input) = stored.current(&self.frame).filter(|_| !self.was_changed) {
            self.editor.restore(input);
        }
    }

    /// Makes this the frame's stored input, if the user has changed it.
    pub fn keep_in(&self, stored: &mut StoredInputs) {
        if self.was_changed {
            stored.keep_current(&self.frame, &self.editor);
        }
    }

    /// Saves an input under a name, or deletes the name.
    pub fn set_saved(&mut self, stored: &mut StoredInputs, name: String, new: Option<StoredInput>) {
        let old = stored.set_named(&name, new.clone()).filter(|old| Some(old) != new.as_ref());
        self.undo.extend(old.map(|input| Undo::Saved { name, input, was_deleted: new.is_none() }));
    }

    /// Shows the errors of the fields that are still empty.
    pub fn finish(&mut self) {
        self.editor.finish();
    }

    /// Gives the pointer at which the value is afterwards.
    pub fn edit(&mut self, at: &str, edit: Edit) -> String {
        let before = (edit == Edit::Remove).then(|| self.editor.clone());
        self.changed_from(before);
        self.editor.edit(at, edit)
    }

    pub fn type_json(&mut self, text: &str) {
        self.changed_from(None);
        self.editor.type_json(text);
    }

    pub fn load(&mut self, text: &str) {
        self.changed_from(Some(self.editor.clone()));
        self.editor.load(text);
        self.editor.finish();
    }

    pub fn load_saved(&mut self, input: &StoredInput) {
        self.changed_from(Some(self.editor.clone()));
        self.editor.restore(input);
        self.editor.finish();
    }

    pub fn clear(&mut self) {
        self.changed_from(Some(self.editor.clone()));
        self.editor.clear();
    }

    /// Returns false, and changes nothing, if no valid sample was found.
    pub fn fill_sample(&mut self) -> bool {
        let before = self.editor.clone();
        self.editor.fill_sample().then(|| self.changed_from(Some(before))).is_some()
    }

    /// Gives a saved input with its name, if that is what comes back. The caller stores it.
    pub fn undo(&mut self) -> Option<(String, StoredInput)> {
        match self.undo.pop()? {
            Undo::Saved { name, input, .. } => return Some((name, input)),
            Undo::Input(editor) => self.editor = *editor,
        }
        self.follow_tool();
        None
    }

    fn take_replaced(&mut self) -> Option<Undo> {
        self.undo.extract_if(.., |undo| matches!(undo, Undo::Input(_))).next()
    }

    /// `before` is given for a change that can be undone. Only typing cannot be had again, so a second
    /// click on Clear must not take its place.
    fn changed_from(&mut self, before: Option<Editor>) {
        let earlier = self.take_replaced();
        self.undo.extend(before.and_then(|it| earlier.or(it.is_touched().then(|| Undo::Input(it.into())))));
        self.was_changed = true;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::json::{Payload, record};

    fn sign_in() -> Rc<Tool> {
        let schema = json!({"properties": {"user": {"type": "string"}, "word": {"type": "string", "format": "password"}}});
        Rc::new(Tool { input_schema: Some(Payload::of(&schema)), ..Tool::default() })
    }

    fn opened() -> Workspace {
        Workspace::new(&sign_in(), "https://a.test", "top", &Marks::default())
    }

    fn typed() -> Workspace {
        let mut workspace = opened();
        workspace.follow(&sign_in(), Some(DocumentId(1)));
        workspace.edit("/user", Edit::Set("ada".into()));
        workspace.edit("/word", Edit::Set("plum".into()));
        workspace
    }

    fn value(workspace: &Workspace) -> Value {
        workspace.editor().value().clone()
    }

    #[test]
    fn undo_brings_back_what_was_typed_however_often_it_was_replaced() {
        let mut workspace = typed();
        assert!(workspace.next_undo().is_none());
        workspace.edit("/word", Edit::Remove);
        workspace.clear();
        assert!(workspace.fill_sample());
        workspace.load(r#"{"user": "bob"}"#);
        workspace.undo();
        assert_eq!((value(&workspace), workspace.next_undo().is_some()), (value(&typed()), false));
        workspace.clear();
        workspace.type_json("{}");
        assert!(workspace.next_undo().is_none());
    }

    #[test]
    fn a_password_lasts_as_long_as_its_document() {
        let mut workspace = typed();
        for document in [None, Some(DocumentId(1))] {
            workspace.follow(&sign_in(), document);
            assert_eq!(value(&workspace)["word"], "plum");
        }
        let mut cleared = workspace.clone();
        cleared.clear();
        for workspace in [&mut workspace, &mut cleared] {
            workspace.follow(&sign_in(), Some(DocumentId(2)));
            workspace.undo();
        }
        assert_eq!(
            [value(&workspace), value(&cleared)],
            [json!({"user": "ada", "word": "{{secret:WORD}}"}), json!({})]
        );
    }

    #[test]
    fn a_stored_input_never_replaces_a_typed_one() {
        let mut stored = StoredInputs::default();
        typed().keep_in(&mut stored);
        let (mut fresh, mut busy) = (opened(), opened());
        busy.edit("/user", Edit::Set("eve".into()));
        [&mut fresh, &mut busy].into_iter().for_each(|workspace| workspace.restore(&stored));
        assert_eq!(
            [value(&fresh), value(&busy)],
            [json!({"user": "ada", "word": "{{secret:WORD}}"}), json!({"user": "eve"})]
        );
    }

    #[test]
    fn each_frame_keeps_its_own_input_and_starts_from_that_of_version_1() {
        let old = r#"{"version":1,"current":"{\"user\":\"old\"}","named":{"mine":"{\"user\":\"saved\"}"}}"#;
        let mut stored: StoredInputs = record::read(Some(old)).unwrap();
        let reopened = |stored: &StoredInputs, frame| {
            let mut workspace = Workspace::new(&sign_in(), "https://a.test", frame, &Marks::default());
            workspace.restore(&record::read(Some(&record::write(stored))).unwrap());
            workspace
        };
        for frame in ["top", "left"] {
            assert_eq!(value(&reopened(&stored, frame))["user"], "old");
        }
        for frame in ["top", "left"] {
            let mut workspace = reopened(&stored, frame);
            workspace.edit("/user", Edit::Set(frame.into()));
            workspace.keep_in(&mut stored);
        }
        let users = ["top", "left", "right"].map(|frame| value(&reopened(&stored, frame))["user"].clone());
        assert_eq!(users, ["top", "left", "old"]);
        assert_eq!(stored.named("mine").unwrap().json, r#"{"user":"saved"}"#);
    }

    #[test]
    fn undo_brings_back_saved_inputs_one_by_one_and_typing_does_not_lose_them() {
        let (mut workspace, mut stored) = (typed(), StoredInputs::default());
        let (first, second) = (workspace.editor().stored(), opened().editor().stored());
        for input in [&first, &first, &second] {
            workspace.set_saved(&mut stored, "mine".into(), Some(input.clone()));
        }
        workspace.set_saved(&mut stored, "mine".into(), None);
        workspace.edit("/user", Edit::Set("eve".into()));
        workspace.clear();
        let undone = [(); 3].map(|()| workspace.undo().map(|(_, input)| input));
        assert_eq!(undone, [None, Some(second), Some(first)]);
        assert!(workspace.next_undo().is_none() && value(&workspace)["user"] == "eve");
    }
}
