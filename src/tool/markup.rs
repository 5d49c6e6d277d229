//! A `<form>` as the relay reads it from the DOM. It never holds what a user typed.

use serde::{Deserialize, Serialize};

/// A handle on an element, good for as long as its document lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ElementId(pub u32);

/// Any form of a document, tool or not. An attribute is `None` when absent and `Some("")` when empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    pub element: ElementId,
    /// A short description for people, such as `form#search`.
    pub selector: String,
    pub tool_name: Option<String>,
    pub tool_description: Option<String>,
    pub tool_title: Option<String>,
    pub autosubmit: bool,
    /// In lower case; the default button's `formmethod` wins.
    pub method: String,
    pub action: String,
    pub has_submit_button: bool,
    pub submit_label: String,
    pub in_shadow_root: bool,
    /// In DOM order, without buttons. Each radio and checkbox of a group is one control.
    pub controls: Vec<Control>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Control {
    pub element: ElementId,
    pub selector: String,
    /// Empty when the control has none.
    pub name: String,
    /// The DOM's `type` (`text`, `password`, `select-one`, `textarea`…), or `custom` for a custom element.
    pub kind: String,
    pub required: bool,
    /// Also when a fieldset disables it.
    pub disabled: bool,
    pub read_only: bool,
    pub autocomplete: String,
    /// `toolparamdescription`.
    pub description: Option<String>,
    /// `toolparamtitle`.
    pub param_title: Option<String>,
    /// The `toolparamdescription` of the nearest `<fieldset>`.
    pub fieldset_description: Option<String>,
    /// The text of its labels, joined by `; `.
    pub label: String,
    pub aria_description: String,
    /// Its `aria-label`, `title` or `placeholder`: people see these, and agents do not.
    pub ignored_label: String,
    /// A select's option values, or the one value of a radio or checkbox.
    pub options: Vec<String>,
    /// In a shadow root inside the form, where the form does not own it.
    pub in_shadow_root: bool,
}

/// Where Chrome takes a parameter's description from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptionSource {
    Attribute,
    Fieldset,
    Label,
    AriaDescription,
}

impl DescriptionSource {
    pub fn label(self) -> &'static str {
        match self {
            Self::Attribute => "toolparamdescription",
            Self::Fieldset => "<fieldset toolparamdescription>",
            Self::Label => "<label>",
            Self::AriaDescription => "aria-description",
        }
    }
}

impl Form {
    pub(crate) fn posts(&self) -> bool {
        self.method == "post"
    }

    /// The enabled controls behind one parameter.
    pub(crate) fn controls_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Control> {
        self.controls
            .iter()
            .filter(move |control| control.name == name && !control.disabled && !control.in_shadow_root)
    }

    /// The source of a parameter's description, by Chrome's order of preference.
    pub fn description_source(&self, name: &str) -> Option<DescriptionSource> {
        let filled = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
        let mut controls = self.controls_named(name);
        let control = controls.next()?;
        if controls.next().is_some() {
            return filled(&control.fieldset_description).then_some(DescriptionSource::Fieldset);
        }
        [
            (DescriptionSource::Attribute, filled(&control.description)),
            (DescriptionSource::Label, !control.label.is_empty()),
            (DescriptionSource::AriaDescription, !control.aria_description.is_empty()),
        ]
        .into_iter()
        .find_map(|(source, present)| present.then_some(source))
    }
}
