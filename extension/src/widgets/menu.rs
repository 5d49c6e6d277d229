//! A button that drops down its children. The browser's popover closes it on Escape or a click elsewhere.

use gloo::events::EventListener;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{focus, takes_escape, with};

#[autoprops]
#[component]
pub fn Menu(
    label: &AttrValue,
    #[prop_or_default] testid: &Option<AttrValue>,
    /// Called as it opens, to load what it lists.
    #[prop_or_default]
    onopen: &Callback<()>,
    /// Usually buttons. A click on one closes the menu.
    children: &Html,
) -> Html {
    let number = use_memo((), |()| crate::host::unique_number());
    let id = AttrValue::from(format!("menu-{number}"));
    let menu = use_node_ref();
    use_effect_with((menu.clone(), onopen.clone()), |(menu, onopen)| {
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
    let onclick = with(&menu, move |menu, event: MouseEvent| {
        if matches!(event.target_unchecked_into::<Element>().closest("button"), Ok(Some(_))) {
            menu.cast::<HtmlElement>().map(|menu| menu.hide_popover());
        }
    });
    let onkeydown = with(&menu, move |menu, event: KeyboardEvent| {
        let Some(menu) = menu.cast::<Element>().filter(is_open) else { return };
        if !takes_escape(&event)
            && let key @ ("ArrowDown" | "ArrowUp") = event.key().as_str()
        {
            event.prevent_default();
            move_focus(&menu, key == "ArrowDown");
        }
    });
    html! {
        <>
            <button type="button" class="link menu-button" popovertarget={id.clone()} data-testid={testid.clone()} onkeydown={onkeydown.clone()}>
                {label.clone()}
            </button>
            <div {id} class="menu" popover="auto" ref={menu} {onclick} {onkeydown}>{children.clone()}</div>
        </>
    }
}

fn is_open(menu: &Element) -> bool {
    menu.matches(":popover-open") == Ok(true)
}

/// To the next or previous control, round and round.
fn move_focus(menu: &Element, down: bool) {
    let mut controls: Vec<_> = focus::all(menu, ":is(button, input):enabled").collect();
    if !down {
        controls.reverse();
    }
    let mut after_focus = controls.iter().skip_while(|control| control.matches(":focus") != Ok(true));
    after_focus.nth(1).or(controls.first()).map(HtmlElement::focus);
}
