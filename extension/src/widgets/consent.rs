//! The question that a consequential tool asks first.

use webmcp_inspector::drive::{Action, Permit, Risk};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{focus, is_first_click, takes_escape, with};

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
            focus::node(&button);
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

#[autoprops]
#[component]
pub fn Confirm(name: &AttrValue, onanswer: &Callback<bool>) -> Html {
    let decline = focus::use_safe_answer(0);
    let onkeydown = with(onanswer, |onanswer, event| _ = takes_escape(&event).then(|| onanswer.emit(false)));
    let consent = with(onanswer, |onanswer, event| _ = is_first_click(&event).then(|| onanswer.emit(true)));
    html! {
        <div class="confirm" role="alertdialog" aria-label="Run a consequential tool" {onkeydown}>
            <span><code>{name.clone()}</code>{" is consequential: it acts for real, and may be hard to undo."}</span>
            <button type="button" class="danger" data-testid="confirm" onclick={consent}>{"Run it"}</button>
            <button type="button" data-testid="decline" ref={decline} onclick={onanswer.reform(|_| false)}>{"Not now"}</button>
        </div>
    }
}
