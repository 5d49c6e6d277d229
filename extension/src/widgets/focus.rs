//! Hands the keyboard on from one part of a view to another.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

pub fn node(node: &NodeRef) {
    node.cast::<HtmlElement>().map(|element| element.focus());
}

/// Focuses the first match in the view that is shown.
pub fn first(selector: &str) {
    let found = document().query_selector(&format!(".view:not([hidden]) {selector}"));
    found.ok().flatten().and_then(|element| element.dyn_ref::<HtmlElement>().map(HtmlElement::focus));
}

/// Whether the element that had the keyboard was removed or hidden.
pub fn is_lost() -> bool {
    document().active_element().is_none_or(|active| active.matches("body, [hidden] *") == Ok(true))
}

/// Whether the keyboard is in this panel, and has no place in it.
pub fn is_adrift() -> bool {
    is_lost() && document().has_focus() == Ok(true)
}

/// For a question's safe answer, which has the focus so that a key meant for something else does not consent.
#[hook]
pub fn use_safe_answer(question: u64) -> NodeRef {
    let button = use_node_ref();
    use_effect_with((button.clone(), question), |(button, _)| node(button));
    button
}

pub fn all(parent: &Element, selector: &str) -> impl Iterator<Item = HtmlElement> + use<> {
    let found = parent.query_selector_all(selector).into_iter();
    found.flat_map(|found| (0..found.length()).filter_map(move |index| found.get(index)?.dyn_into().ok()))
}
