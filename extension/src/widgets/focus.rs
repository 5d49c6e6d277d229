//! Hands the keyboard on from one part of a view to another.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Focuses the first match in the view that is shown.
pub fn first(selector: &str) {
    let found = document().query_selector(&format!(".view:not([hidden]) {selector}"));
    found.ok().flatten().and_then(|element| element.dyn_ref::<HtmlElement>().map(HtmlElement::focus));
}

/// Whether the element that had the keyboard was removed or hidden.
pub fn is_lost() -> bool {
    document().active_element().is_none_or(|active| active.matches("body, [hidden] *") == Ok(true))
}
