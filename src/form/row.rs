//! A form as plain data, for a view to draw.

use std::rc::Rc;

use super::about::{About, TextKind};
use super::shape::Choice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Unique in its form. Unlike the pointer, it stays the same while a map's key is renamed.
    pub id: String,
    pub pointer: String,
    pub depth: usize,
    pub label: Label,
    pub required: bool,
    pub nullable: bool,
    pub presence: Presence,
    /// Whether its text or number is hidden, and kept out of storage.
    pub is_secret: bool,
    pub picker: Option<Picker>,
    pub control: Control,
    pub about: Rc<About>,
    /// For a form tool: the markup that the description came from.
    pub description_source: Option<&'static str>,
    /// For a form tool: left out, the page's field keeps what it holds.
    pub keeps_page_value: bool,
    pub problems: Vec<String>,
    pub warning: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// The input as a whole.
    Root,
    /// A key that the schema names.
    Name(String),
    /// A key of the user's own, as typed.
    Key(String),
    Item {
        index: usize,
        can_move_up: bool,
        can_move_down: bool,
    },
    /// The end of a list or map, where entries are added.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Null,
    /// A secret that was not kept.
    Withheld,
    Present,
}

/// The alternatives of a union or a list of types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picker {
    pub labels: Rc<Vec<String>>,
    pub picked: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Text {
        text: String,
        kind: TextKind,
    },
    Number {
        text: String,
    },
    Boolean {
        checked: bool,
    },
    Choice {
        choices: Rc<Vec<Choice>>,
        selected: Selected,
    },
    /// An array of distinct choices. `chosen` holds their indices, in the order that is sent.
    Set {
        choices: Rc<Vec<Choice>>,
        chosen: Vec<usize>,
    },
    /// An object or array. Its entries are the rows that follow.
    Group {
        is_array: bool,
        entries: usize,
    },
    Json {
        text: String,
    },
    Add {
        is_array: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selected {
    Nothing,
    Listed(usize),
    /// A value that is none of the choices, as JSON.
    Other(String),
}
