//! A row of tabs, with arrow keys.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

#[derive(Clone, PartialEq)]
pub struct Tab {
    pub label: Html,
    pub testid: &'static str,
}

#[autoprops]
#[component]
pub fn Tabs(label: &AttrValue, tabs: &Rc<[Tab]>, selected: usize, onselect: &Callback<usize>) -> Html {
    let list = use_node_ref();
    let onkeydown = {
        let (list, count, selected, onselect) = (list.clone(), tabs.len(), selected, onselect.clone());
        move |event: KeyboardEvent| {
            let next = match event.key().as_str() {
                "ArrowRight" => (selected + 1) % count,
                "ArrowLeft" => (selected + count - 1) % count,
                _ => return,
            };
            let tab = list.cast::<Element>().and_then(|list| list.child_nodes().get(next as u32));
            tab.map(|tab| tab.unchecked_into::<HtmlElement>().focus());
            onselect.emit(next);
        }
    };
    html! {
        <div class="tabs" role="tablist" aria-label={label.clone()} ref={list} {onkeydown}>
            for (index, tab) in tabs.iter().enumerate() {
                <button
                    type="button"
                    role="tab"
                    data-testid={tab.testid}
                    aria-selected={(index == selected).to_string()}
                    tabindex={if index == selected { "0" } else { "-1" }}
                    onclick={onselect.reform(move |_| index)}
                >
                    {tab.label.clone()}
                </button>
            }
        </div>
    }
}
