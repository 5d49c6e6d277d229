//! The question before a tool that is not read-only.

use web_sys::HtmlElement;
use webmcp_inspector::agent::Answer;
use webmcp_inspector::drive::Risk;
use webmcp_inspector::json::Payload;
use yew::prelude::*;

use super::on;
use crate::state::store;
use crate::widgets::{JsonTree, badges, clipped};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub revision: u64,
}

#[component]
pub fn Question(props: &Props) -> Html {
    // The safe answer has the focus, so that a key meant for something else does not consent.
    let decline = use_node_ref();
    use_effect_with((decline.clone(), props.revision), |(decline, _)| {
        decline.cast::<HtmlElement>().map(|button| button.focus());
    });
    let Some(consent) = store().agent.chat().and_then(|chat| chat.machine().consent().cloned()) else {
        return Html::default();
    };
    let revision = props.revision;
    let answer = |answer: Answer| {
        on(move |agent, event: MouseEvent| {
            // The second half of a double click would answer the next question.
            if event.detail() <= 1 {
                agent.answer(revision, answer.clone());
            }
        })
    };
    let consequential = consent.action.risk() == Risk::Consequential;
    html! {
        <div class={classes!("question", consequential.then_some("consequential"))} role="alertdialog" aria-label="Allow a call" data-testid="agent-consent">
            <div class="title">
                <span>{"The model wants to run"}</span><b><code>{clipped(&consent.action.tool.name, 128)}</code></b>
                {badges(&consent.action.tool)}
                <span class="muted clip">{clipped(&consent.place, 200)}</span>
            </div>
            <div class="input" tabindex="0" role="group" aria-label="Its input">
                <JsonTree key={revision} json={Payload::of(&consent.input)} />
            </div>
            <div class="answers">
                <button type="button" class={if consequential { "danger" } else { "primary" }} data-testid="confirm" onclick={answer(Answer::Once)}>{"Allow once"}</button>
                if !consequential {
                    <button type="button" data-testid="agent-allow-always" onclick={answer(Answer::ForConversation)}>{"Allow for this conversation"}</button>
                }
                <button type="button" data-testid="decline" ref={decline} onclick={answer(Answer::Decline)}>{"Decline"}</button>
            </div>
        </div>
    }
}
