//! Small controls around text.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use webmcp_inspector::text::shorten;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{control, focus, is_plain};
use crate::state::secrets::secrets;
use crate::state::signal::use_signal;
use crate::state::store;

/// At most `limit` characters, owned as Yew needs them. Text from a page is never drawn unbounded or unmasked.
pub fn clipped(text: &str, limit: usize) -> String {
    // A secret is known by the whole of it.
    const READ_AHEAD: usize = 128;
    shorten(&secrets().masked(&shorten(text, limit + READ_AHEAD)), limit).into_owned()
}

/// Text of any length. Laying out a megabyte takes seconds, so the rest comes on request.
#[autoprops]
#[component]
pub fn LongText(
    text: &Rc<str>,
    /// How many bytes to show at first. Each "Show more" shows several times as many.
    #[prop_or(10_000)]
    fold: usize,
) -> Html {
    use_signal(&secrets().changed);
    let limit = use_state(|| fold);
    let end = (0..=text.len().min(*limit)).rfind(|end| text.is_char_boundary(*end)).unwrap_or_default();
    let onclick = move |event: MouseEvent| {
        event.stop_propagation();
        limit.set((*limit * 4).clamp(10_000, *limit + 200_000));
    };
    html! {
        <>
            {secrets().masked(&[&text[..end], if end < text.len() { "… " } else { "" }].concat()).into_owned()}
            if end < text.len() {
                <button type="button" class="link" data-testid="show-more" {onclick}>{"Show more"}</button>
            }
        </>
    }
}

#[autoprops]
#[component]
pub fn CopyButton(
    /// Asked for the text at the click.
    text: &Callback<(), String>,
    #[prop_or("Copy".into())] label: &AttrValue,
) -> Html {
    let copied = use_state(|| false);
    let onclick = {
        let (copied, text) = (copied.clone(), text.clone());
        move |_| {
            copied.set(store().copy(&text.emit(())));
            let copied = copied.clone();
            Timeout::new(1200, move || copied.set(false)).forget();
        }
    };
    html! { <button type="button" class="link" data-testid="copy" {onclick}>{if *copied { "Copied".into() } else { label.clone() }}</button> }
}

#[autoprops]
#[component]
pub fn Filter(
    label: &AttrValue,
    testid: &AttrValue,
    onchange: &Callback<String>,
    /// Enter or ↓ took the keyboard on to the view's list. With the text, which may not have been drawn yet.
    #[prop_or_default]
    onleave: &Callback<String>,
) -> Html {
    let oninput = onchange.reform(|event: InputEvent| control(&event).value());
    let onleave = onleave.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if is_plain(&event) && matches!(event.key().as_str(), "Enter" | "ArrowDown") {
            event.prevent_default();
            focus::first(".list");
            onleave.emit(control(&event).value());
        }
    };
    html! {
        <input type="search" class="filter" spellcheck="false" data-testid={testid.clone()} placeholder={label.clone()} aria-label={label.clone()} {oninput} {onkeydown} />
    }
}

/// A message of ours, with its code spans.
pub fn prose(text: &str) -> Html {
    let draw =
        |(piece, is_code): (&str, bool)| html! { if is_code { <code>{piece}</code> } else { {piece} } };
    webmcp_inspector::text::spans(text).map(draw).collect()
}
