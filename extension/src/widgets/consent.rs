//! The question that a consequential tool asks first.

use web_sys::HtmlElement;
use webmcp_inspector::drive::{Action, Permit, Risk};
use yew::prelude::*;

/// Gives what a button calls to run `action`, and the question to show meanwhile. The question lapses when the
/// action is no longer the one that it asks about.
#[hook]
pub fn use_consent(
    action: Callback<(), Option<Action>>,
    button: NodeRef,
    run: Callback<Permit>,
) -> (Callback<()>, Html) {
    let asked = use_state(|| None::<Action>);
    let is_current = |asked: &Action| {
        action.emit(()).is_some_and(|now| now.document == asked.document && asked.covers(&now))
    };
    let question = (*asked).clone().filter(is_current).map(|question| {
        let (name, asked, run) = (question.tool.name.clone(), asked.setter(), run.clone());
        let onanswer = move |yes| {
            asked.set(None);
            button.cast::<HtmlElement>().map(|button| button.focus());
            if yes {
                run.emit(question.clone().approve());
            }
        };
        html! { <Confirm {name} {onanswer} /> }
    });
    let press = move |()| match action.emit(()).map(|action| action.permit(Risk::Writes, [])) {
        Some(Ok(permit)) => run.emit(permit),
        question => asked.set(question.and_then(Result::err)),
    };
    (press.into(), question.unwrap_or_default())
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
