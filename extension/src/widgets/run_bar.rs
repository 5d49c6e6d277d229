//! Run and Cancel, and the question that a consequential tool asks first.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use webmcp_inspector::recording::{Caller, ToolKey};
use yew::prelude::*;

use crate::signal::{use_shown, use_signal};
use crate::store::store;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Run is disabled without one.
    pub target: Option<ToolKey>,
    /// Asked at the moment of sending for the JSON text on screen. `None` sends nothing.
    pub input: Callback<(), Option<String>>,
    /// The input breaks the schema, so the button says "Run anyway".
    #[prop_or_default]
    pub invalid: bool,
    /// There is nothing that could be sent.
    #[prop_or_default]
    pub disabled: bool,
    /// Run was pressed, whether or not a call follows.
    pub onpress: Callback<()>,
    /// Shown beside the buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn RunBar(props: &Props) -> Html {
    use_signal(&store().log);
    // Consent is for one tool in one document, and lapses when the target changes.
    let asking_about = use_state(|| None);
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

    let send = {
        let (target, input) = (props.target.clone(), props.input.clone());
        Callback::from(move |()| {
            if let Some((target, input)) = target.as_ref().zip(input.emit(())) {
                store().run(target, input, Caller::You);
            }
        })
    };
    let onclick = {
        let (target, send, asking_about) = (props.target.clone(), send.clone(), asking_about.clone());
        let onpress = props.onpress.clone();
        move |_| {
            onpress.emit(());
            let consequential =
                target.as_ref().and_then(|key| Some(store().live().present_tool(key)?.1.is_consequential()));
            match consequential {
                Some(true) => asking_about.set(target.clone()),
                Some(false) => send.emit(()),
                None => {}
            }
        }
    };
    let onanswer = {
        let (asking_about, button) = (asking_about.clone(), button.clone());
        move |yes| {
            asking_about.set(None);
            button.cast::<HtmlElement>().map(|button| button.focus());
            if yes {
                send.emit(());
            }
        }
    };
    let cancellation = props.target.as_ref().and_then(|target| {
        let live = store().live();
        let recent = live.calls_named(&target.name).rev().take(100);
        recent.filter(|call| call.document == target.document).find_map(|call| store().cancellation(call))
    });
    html! {
        <div class="run-bar">
            if let Some(target) = props.target.as_ref().filter(|_| *asking_about == props.target) {
                <Confirm name={target.name.clone()} {onanswer} />
            }
            <div class="toolbar">
                <button type="button" class="primary" data-testid="run" ref={button} disabled={props.disabled || props.target.is_none()} {onclick}>
                    {if props.invalid { "Run anyway" } else { "Run" }}
                </button>
                if let Some(command) = cancellation {
                    <button type="button" data-testid="cancel" onclick={move |_| store().send(command.clone())}>{"Cancel"}</button>
                } else {
                    <span class="muted shortcut">{if is_mac() { "⌘ Enter" } else { "Ctrl+Enter" }}</span>
                }
                {props.children.clone()}
            </div>
        </div>
    }
}

/// The form behind a dialog is out of the user's reach, and so must not run.
fn is_in_dialog(event: &KeyboardEvent) -> bool {
    event
        .target_dyn_into::<HtmlElement>()
        .is_some_and(|target| matches!(target.closest("dialog"), Ok(Some(_))))
}

fn is_mac() -> bool {
    gloo::utils::window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}

#[derive(PartialEq, Properties)]
pub struct ConfirmProps {
    pub name: AttrValue,
    pub onanswer: Callback<bool>,
}

#[component]
pub fn Confirm(props: &ConfirmProps) -> Html {
    // The safe answer has the focus, so that a second press of Enter does not consent.
    let decline = use_node_ref();
    use_effect_with(decline.clone(), |decline| {
        decline.cast::<HtmlElement>().map(|button| button.focus());
    });
    let onkeydown = props.onanswer.filter_reform(|event: KeyboardEvent| {
        // DevTools opens its drawer on an Escape that reaches it.
        (event.key() == "Escape").then(|| event.stop_propagation()).map(|()| false)
    });
    // In a replay the next question can appear in the same place, under the second half of a double click.
    let onanswer = props.onanswer.clone();
    let consent = move |event: MouseEvent| {
        if event.detail() <= 1 {
            onanswer.emit(true);
        }
    };
    html! {
        <div class="confirm" role="alertdialog" aria-label="Run a consequential tool" onkeydown={move |event| { onkeydown.emit(event); }}>
            <span><code>{props.name.clone()}</code>{" is consequential: it acts for real, and may be hard to undo."}</span>
            <button type="button" class="danger" data-testid="confirm" onclick={consent}>{"Run it"}</button>
            <button type="button" data-testid="decline" ref={decline} onclick={props.onanswer.reform(|_| false)}>{"Not now"}</button>
        </div>
    }
}
