//! Keeps the keyboard's place when an edit replaces the element that had it.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use webmcp_inspector::json::pointer;

use crate::state::inputs::Focus;
use crate::views::prelude::*;

const CONTROL: &str = ":is(input, select, textarea, button)[data-testid^=field], [data-testid=field] input";

/// Puts the focus in the row at `row_pointer`.
pub fn apply(form: &Element, row_pointer: &str, wanted: Focus) {
    let selector = match wanted {
        Focus::ControlIfLost if !focus::is_lost() => return,
        Focus::MoveUp => ".field-up",
        Focus::MoveDown => ".field-down",
        Focus::Control | Focus::ControlIfLost => CONTROL,
    };

    // A group's row has no control of its own, so its first entry takes the focus.
    let mut inside = focus::all(form, "[data-row]").filter(|row| {
        row.get_attribute("data-row").is_some_and(|at| pointer::within(&at, row_pointer).is_some())
    });
    let found =
        inside.find_map(|row| [selector, CONTROL].into_iter().find_map(|it| row.query_selector(it).ok()?));
    if let Some(element) = found {
        enter(&element, wanted != Focus::ControlIfLost);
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
