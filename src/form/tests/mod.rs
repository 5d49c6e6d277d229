mod branches;
mod cases;
mod corpus;
mod editing;
mod limits;
mod properties;
mod samples;
mod snippets;

use serde_json::{Value, json};

use super::*;
use crate::json::Payload;
use crate::tool::Tool;

fn tool(schema: &Value) -> Tool {
    Tool { name: "subject".into(), input_schema: Some(Payload::of(schema)), ..Tool::default() }
}

fn editor(schema: Value) -> Editor {
    Editor::new(&tool(&schema))
}

/// The form of an object with the one optional property `p`.
fn optional(schema: Value) -> Editor {
    editor(json!({ "type": "object", "properties": { "p": schema } }))
}

impl Editor {
    /// The form as it is after a press of Run.
    fn checked(&self) -> Sheet {
        let mut finished = self.clone();
        finished.finish();
        finished.shown()
    }

    fn shown(&self) -> Sheet {
        let mut sheet = self.sheet(1000);
        self.check(&mut sheet);
        sheet
    }

    #[track_caller]
    fn row(&self, pointer: &str) -> Row {
        self.checked()
            .rows
            .into_iter()
            .find(|row| row.pointer == pointer)
            .map(std::rc::Rc::unwrap_or_clone)
            .expect("no such row")
    }

    fn pointers(&self) -> Vec<String> {
        let rows = self.sheet(1000).rows.into_iter().skip(1);
        rows.filter(|row| row.label != Label::End).map(|row| row.pointer.clone()).collect()
    }

    #[track_caller]
    fn sent(&self) -> String {
        self.input().unwrap().text.to_string()
    }

    fn set(&mut self, pointer: &str, value: impl Into<Value>) {
        self.edit(pointer, Edit::Set(value.into()));
    }
}

impl Row {
    #[track_caller]
    fn options(&self) -> Vec<&str> {
        let (Control::Choice { choices, .. } | Control::Set { choices, .. }) = &self.control else {
            panic!("not a choice: {:?}", self.control)
        };
        choices.iter().map(|choice| choice.label.as_str()).collect()
    }

    #[track_caller]
    fn variants(&self) -> (Vec<&str>, Option<usize>) {
        let picker = self.picker.as_ref().expect("no picker");
        (picker.labels.iter().map(String::as_str).collect(), picker.picked)
    }
}
