//! Small controls around text.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::focus;
use crate::state::store;

/// At most `limit` characters, owned as Yew needs them. Text from a page is never drawn unbounded.
pub fn clipped(text: &str, limit: usize) -> String {
    webmcp_inspector::text::shorten(text, limit).into_owned()
}

#[derive(PartialEq, Properties)]
pub struct LongTextProps {
    pub text: Rc<str>,
    /// How many bytes to show at first. Each "Show more" shows several times as many.
    #[prop_or(10_000)]
    pub fold: usize,
}

/// Text of any length. Laying out a megabyte takes seconds, so the rest comes on request.
#[component]
pub fn LongText(props: &LongTextProps) -> Html {
    let limit = use_state(|| props.fold);
    let end =
        (0..=props.text.len().min(*limit)).rfind(|end| props.text.is_char_boundary(*end)).unwrap_or_default();
    let onclick = move |event: MouseEvent| {
        event.stop_propagation();
        limit.set((*limit * 4).clamp(10_000, *limit + 200_000));
    };
    html! {
        <>
            {&props.text[..end]}
            if end < props.text.len() {
                {"… "}<button type="button" class="link" data-testid="show-more" {onclick}>{"Show more"}</button>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyProps {
    /// Asked for the text at the click.
    pub text: Callback<(), String>,
    #[prop_or("Copy".into())]
    pub label: AttrValue,
}

#[component]
pub fn CopyButton(props: &CopyProps) -> Html {
    let copied = use_state(|| false);
    let onclick = {
        let (copied, text) = (copied.clone(), props.text.clone());
        move |_| {
            store().copy(&text.emit(()));
            copied.set(true);
            let copied = copied.clone();
            Timeout::new(1200, move || copied.set(false)).forget();
        }
    };
    html! { <button type="button" class="link" data-testid="copy" {onclick}>{if *copied { "Copied".into() } else { props.label.clone() }}</button> }
}

#[derive(PartialEq, Properties)]
pub struct FilterProps {
    pub label: AttrValue,
    pub testid: AttrValue,
    pub onchange: Callback<String>,
    /// Enter or ↓ took the keyboard on to the view's list.
    #[prop_or_default]
    pub onleave: Callback<()>,
}

#[component]
pub fn Filter(props: &FilterProps) -> Html {
    let oninput =
        props.onchange.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let onleave = props.onleave.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let is_plain = !event.ctrl_key() && !event.meta_key() && !event.is_composing();
        if is_plain && matches!(event.key().as_str(), "Enter" | "ArrowDown") {
            event.prevent_default();
            focus::first(".list");
            onleave.emit(());
        }
    };
    html! {
        <input type="search" class="filter" spellcheck="false" data-testid={props.testid.clone()} placeholder={props.label.clone()} aria-label={props.label.clone()} {oninput} {onkeydown} />
    }
}
