//! A button that drops down its children. The browser's popover closes it on Escape or a click elsewhere.

use std::cell::Cell;

use gloo::events::EventListener;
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
                if menu.matches(":popover-open") == Ok(true) {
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
    html! {
        <>
            <button type="button" class="link menu-button" popovertarget={id.clone()} data-testid={props.testid.clone()}>
                {props.label.clone()}
            </button>
            <div {id} class="menu" popover="auto" ref={menu} {onclick}>{props.children.clone()}</div>
        </>
    }
}
