//! One tool's input over time: through undo, new definitions and new documents.

use std::rc::Rc;

use super::{Edit, Editor, StoredInputs};
use crate::json::pointer::in_every_item;
use crate::recording::DocumentId;
use crate::secrets::{Mark, Marks};
use crate::tool::Tool;

#[derive(Clone, Debug)]
pub struct Workspace {
    tool: Rc<Tool>,
    origin: String,
    marks: Marks,
    document: Option<DocumentId>,
    editor: Editor,
    /// What a sample, a saved input, an earlier call, Clear or the removal of a value replaced.
    replaced: Option<Editor>,
    was_changed: bool,
}

impl Workspace {
    pub fn new(tool: &Rc<Tool>, origin: &str, marks: &Marks) -> Self {
        let editor = Editor::new(tool);
        editor.secrets.borrow_mut().set_marks(tool, origin, marks);
        let (tool, origin, marks) = (tool.clone(), origin.to_owned(), marks.clone());
        Self { tool, origin, marks, document: None, editor, replaced: None, was_changed: false }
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

    /// Whether the user has changed anything.
    pub fn was_changed(&self) -> bool {
        self.was_changed
    }

    pub fn can_undo(&self) -> bool {
        self.replaced.is_some()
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
            self.replaced = None;
        }
        is_redefined || has_moved
    }

    /// Takes up the last input, unless the user was quicker.
    pub fn restore(&mut self, stored: &StoredInputs) {
        if let Some(text) = stored.current().filter(|_| !self.was_changed) {
            self.editor.load(text);
        }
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

    pub fn clear(&mut self) {
        self.changed_from(Some(self.editor.clone()));
        self.editor.clear();
    }

    /// Returns false, and changes nothing, if no valid sample was found.
    pub fn fill_sample(&mut self) -> bool {
        let before = self.editor.clone();
        self.editor.fill_sample().then(|| self.changed_from(Some(before))).is_some()
    }

    pub fn undo(&mut self) {
        if let Some(editor) = self.replaced.take() {
            self.editor = editor;
            self.follow_tool();
        }
    }

    /// `before` is given for a change that can be undone. Only typing cannot be had again, so a second
    /// click on Clear must not take its place.
    fn changed_from(&mut self, before: Option<Editor>) {
        self.replaced =
            before.and_then(|before| self.replaced.take().or(before.is_touched().then_some(before)));
        self.was_changed = true;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::json::Payload;

    fn sign_in() -> Rc<Tool> {
        let schema = json!({"properties": {"user": {"type": "string"}, "word": {"type": "string", "format": "password"}}});
        Rc::new(Tool { input_schema: Some(Payload::of(&schema)), ..Tool::default() })
    }

    fn opened() -> Workspace {
        Workspace::new(&sign_in(), "https://a.test", &Marks::default())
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
        assert!(!workspace.can_undo());
        workspace.edit("/word", Edit::Remove);
        workspace.clear();
        assert!(workspace.fill_sample());
        workspace.load(r#"{"user": "bob"}"#);
        workspace.undo();
        assert_eq!((value(&workspace), workspace.can_undo()), (value(&typed()), false));
        workspace.clear();
        workspace.type_json("{}");
        assert!(!workspace.can_undo());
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
        stored.keep_current(typed().editor());
        let (mut fresh, mut busy) = (opened(), opened());
        busy.edit("/user", Edit::Set("eve".into()));
        [&mut fresh, &mut busy].into_iter().for_each(|workspace| workspace.restore(&stored));
        assert_eq!(
            [value(&fresh), value(&busy)],
            [json!({"user": "ada", "word": "{{secret:WORD}}"}), json!({"user": "eve"})]
        );
    }
}
