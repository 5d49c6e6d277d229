//! The question before a tool that is not read-only.

use webmcp_inspector::agent::Answer;
use webmcp_inspector::drive::Risk;
use webmcp_inspector::json::Payload;

use super::on;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn Question(revision: u64) -> Html {
    let decline = focus::use_safe_answer(revision);
    let Some(consent) = store().agent.chat().and_then(|chat| chat.machine().consent().cloned()) else {
        return Html::default();
    };
    let answer = |answer: Answer| {
        on(move |agent, event| _ = is_first_click(&event).then(|| agent.answer(revision, answer.clone())))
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
