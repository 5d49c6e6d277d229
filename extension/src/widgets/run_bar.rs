//! Run and Cancel.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use webmcp_inspector::drive::{Action, Cancellation};
use webmcp_inspector::recording::{Caller, ToolKey};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{focus, use_consent, with};
use crate::state::signal::{use_shown, use_signal};
use crate::state::store;

#[autoprops]
#[component]
pub fn RunBar(
    /// Run is disabled without one.
    target: &Option<ToolKey>,
    /// Asked at the moment of sending for the JSON text on screen. `None` sends nothing.
    input: &Callback<(), Option<String>>,
    /// What the button says, which warns of an input that falls short.
    label: &AttrValue,
    /// There is nothing that could be sent.
    #[prop_or_default]
    disabled: bool,
    /// Run was pressed, whether or not a call follows.
    onpress: &Callback<()>,
    /// Shown beside the buttons.
    #[prop_or_default]
    children: &Html,
) -> Html {
    use_signal(&store().log);
    use_signal(&store().tools);
    let button = use_node_ref();
    let shown = use_shown();
    use_effect_with((button.clone(), shown), |(button, shown)| {
        let button = button.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = shown.then(|| {
            EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
                let event = event.unchecked_ref::<KeyboardEvent>();
                let is_chord = event.key() == "Enter" && (event.ctrl_key() || event.meta_key());
                if is_chord && !event.repeat() && !is_in_dialog(event) {
                    event.prevent_default();
                    button.cast::<HtmlElement>().inspect(|button| button.click());
                }
            })
        });
        move || drop(listener)
    });

    let action = with(target, |target, ()| Action::present(&store().live(), target.as_ref()?));
    let run =
        with(input, |input, permit| _ = input.emit(()).map(|input| store().run(&permit, input, Caller::You)));
    let ((press, question), onpress) = (use_consent(action, button.clone(), run), onpress.clone());
    let onclick = press.reform(move |_| onpress.emit(()));
    let cancellation = target.as_ref().and_then(|target| {
        let live = store().live();
        let recent = live.calls_named(&target.name).rev().take(100);
        recent.filter(|call| call.document == target.document).find_map(|call| store().cancellation(call))
    });
    html! {
        <div class="run-bar">
            {question}
            <div class="toolbar">
                <button type="button" class="primary" data-testid="run" ref={button} disabled={disabled || target.is_none()} {onclick}>
                    {label}
                </button>
                if let Some(command) = cancellation {
                    <CancelButton {command} />
                } else {
                    <span class="muted shortcut">{if is_mac() { "⌘ Enter" } else { "Ctrl+Enter" }}</span>
                }
                {children.clone()}
            </div>
        </div>
    }
}

/// It goes when the call ends, and hands the keyboard to the call's outcome. On Run, a second Enter would call again.
#[autoprops]
#[component]
pub fn CancelButton(command: &Cancellation) -> Html {
    let button = use_node_ref();
    use_effect_with(button.clone(), |button| {
        let button = button.cast::<HtmlElement>();
        move || {
            if button.is_some_and(|button| button.matches(":focus") == Ok(true)) {
                focus::first(":is(.result, .log-view) .details");
            }
        }
    });
    let onclick = with(command, |command, _| store().command(|tick| tick.outbox.cancel(command.clone())));
    html! { <button type="button" data-testid="cancel" ref={button} {onclick}>{"Cancel"}</button> }
}

/// The form behind a dialog is out of the user's reach, and so must not run.
fn is_in_dialog(event: &KeyboardEvent) -> bool {
    event.target_dyn_into::<HtmlElement>().is_some_and(|it| matches!(it.closest("dialog"), Ok(Some(_))))
}

fn is_mac() -> bool {
    gloo::utils::window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}
