//! A button that drops down its children. The browser's popover closes it on Escape or a click elsewhere.

use std::cell::Cell;

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    #[prop_or_default]
    pub testid: Option<AttrValue>,
    /// Called as it opens, to load what it lists.
    #[prop_or_default]
    pub onopen: Callback<()>,
    /// Usually buttons. A click on one closes the menu.
    pub children: Html,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    thread_local!(static MENUS: Cell<u32> = const { Cell::new(0) });
    let id =
        AttrValue::from((*use_memo((), |()| format!("menu-{}", MENUS.replace(MENUS.get() + 1)))).clone());
    let menu = use_node_ref();
    use_effect_with((menu.clone(), props.onopen.clone()), |(menu, onopen)| {
        let onopen = onopen.clone();
        let listener = menu.cast::<Element>().map(|menu| {
            EventListener::new(&menu.clone(), "toggle", move |_| {
                if is_open(&menu) {
                    onopen.emit(());
                }
            })
        });
        move || drop(listener)
    });
    let onclick = {
        let menu = menu.clone();
        move |event: MouseEvent| {
            if matches!(event.target_unchecked_into::<Element>().closest("button"), Ok(Some(_))) {
                menu.cast::<HtmlElement>().map(|menu| menu.hide_popover());
            }
        }
    };
    let onkeydown = {
        let menu = menu.clone();
        Callback::from(move |event: KeyboardEvent| {
            let Some(menu) = menu.cast::<Element>().filter(is_open) else { return };
            match event.key().as_str() {
                // DevTools would take it from the popover, to open its drawer.
                "Escape" => event.stop_propagation(),
                key @ ("ArrowDown" | "ArrowUp") => {
                    event.prevent_default();
                    move_focus(&menu, key == "ArrowDown");
                }
                _ => {}
            }
        })
    };
    html! {
        <>
            <button type="button" class="link menu-button" popovertarget={id.clone()} data-testid={props.testid.clone()} onkeydown={onkeydown.clone()}>
                {props.label.clone()}
            </button>
            <div {id} class="menu" popover="auto" ref={menu} {onclick} {onkeydown}>{props.children.clone()}</div>
        </>
    }
}

fn is_open(menu: &Element) -> bool {
    menu.matches(":popover-open") == Ok(true)
}

/// To the next or previous control, round and round.
fn move_focus(menu: &Element, down: bool) {
    let Ok(found) = menu.query_selector_all(":is(button, input):enabled") else { return };
    let mut controls: Vec<HtmlElement> =
        (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect();
    if !down {
        controls.reverse();
    }
    let mut after_focus = controls.iter().skip_while(|control| control.matches(":focus") != Ok(true));
    after_focus.nth(1).or(controls.first()).map(HtmlElement::focus);
}
