//! Keeps the keyboard's place when an edit replaces the element that had it.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use webmcp_inspector::form::Edit;
use webmcp_inspector::json::pointer;

use crate::widgets::focus;

const CONTROL: &str = ":is(input, select, textarea, button)[data-testid^=field], [data-testid=field] input";

/// Where focus should go once the form is drawn.
pub struct Target {
    pointer: String,
    /// The element to prefer in that row.
    selector: &'static str,
    only_if_lost: bool,
}

impl Target {
    pub fn field(pointer: String) -> Self {
        Self { pointer, selector: CONTROL, only_if_lost: false }
    }

    /// After `edit`, made at `from`, which left its value at `to`.
    pub fn after(edit: &Edit, from: &str, to: String) -> Self {
        let index = |at: &str| pointer::split(at)?.1.parse::<usize>().ok();
        match edit {
            Edit::MoveTo(_) if index(&to) < index(from) => Self { selector: ".field-up", ..Self::field(to) },
            Edit::MoveTo(_) => Self { selector: ".field-down", ..Self::field(to) },
            Edit::Append | Edit::Remove => Self::field(to),
            _ => Self { only_if_lost: true, ..Self::field(to) },
        }
    }

    pub fn apply(&self, form: &Element) {
        if self.only_if_lost && !focus::is_lost() {
            return;
        }
        let Ok(rows) = form.query_selector_all("[data-row]") else { return };
        let rows = (0..rows.length()).filter_map(|index| rows.get(index)?.dyn_into::<Element>().ok());
        // A group's row has no control of its own, so its first entry takes the focus.
        let mut inside = rows.filter(|row| {
            row.get_attribute("data-row").is_some_and(|at| pointer::within(&at, &self.pointer).is_some())
        });
        let found = inside.find_map(|row| {
            [self.selector, CONTROL].into_iter().find_map(|selector| row.query_selector(selector).ok()?)
        });
        if let Some(element) = found {
            enter(&element, !self.only_if_lost);
        }
    }
}

pub fn control(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        enter(&element, false);
    }
}

/// Focuses a control. Typing then either replaces its text or continues it.
fn enter(element: &Element, replace: bool) {
    element.dyn_ref::<HtmlElement>().map(HtmlElement::focus);
    if let Some(input) = element.dyn_ref::<HtmlInputElement>().filter(|_| replace) {
        input.select();
    } else if let Some(area) = element.dyn_ref::<HtmlTextAreaElement>() {
        area.set_selection_range(area.text_length(), area.text_length()).ok();
    }
}
