//! The turns of a conversation.

use webmcp_inspector::agent::{Choice, Conversation, Fate, Status, Step, Turn};
use webmcp_inspector::recording::Outcome;

use super::on;
use crate::state::agent::Side;
use crate::views::prelude::*;

pub fn turns(conversation: &Conversation) -> Html {
    let count = conversation.turns().len();
    let turn = |index| {
        let revision = (index + 1 == count).then(|| conversation.revision());
        html! { <TurnView {index} {revision} /> }
    };
    (0..count).map(turn).collect()
}

#[autoprops]
#[component]
fn TurnView(
    index: usize,
    /// Only the last turn changes, so only it has one, and only it is drawn again.
    revision: Option<u64>,
) -> Html {
    _ = revision;
    use_signal(&secrets().changed);
    let Some(chat) = store().agent.chat() else { return Html::default() };
    let conversation = chat.machine();
    match conversation.turns().get(index) {
        Some(Turn::User(text)) => {
            html! { <li class="turn user" data-testid="agent-request">{prose(text)}</li> }
        }
        Some(Turn::Model(step)) => model_turn(step),
        None => Html::default(),
    }
}

fn prose(text: &str) -> Html {
    html! { <LongText text={Rc::from(text.trim())} fold=20_000 /> }
}

fn model_turn(step: &Step) -> Html {
    // Half a password is not one to remember.
    if step.status != Status::Streaming {
        step.inputs(&store().live()).for_each(|(input, fields)| secrets().learn(&input, &fields));
    }
    let request = step.request.clone();
    let onclick = on(move |agent, _| agent.show(request.clone().map(Side::Sent)));
    html! {
        <li class="turn model" data-testid="agent-step">
            <div class="said">
                if !step.reply.reasoning.trim().is_empty() {
                    <details class="muted"><summary>{"Reasoning"}</summary><p>{prose(&step.reply.reasoning)}</p></details>
                }
                if !step.reply.text.trim().is_empty() {
                    <p data-testid="agent-text">{prose(&step.reply.text)}</p>
                }
                {for step.choices.iter().map(choice)}
                if let Some(remark) = step.remark() {
                    <p class="warn">{remark}</p>
                }
                {match &step.status {
                    Status::Failed(message) => html! { <p class="failure" role="alert" data-testid="agent-failure">{message}</p> },
                    Status::Stopped => html! { <p class="muted">{"Stopped."}</p> },
                    Status::Streaming => html! { <p class="muted">{"…"}</p> },
                    Status::Complete => Html::default(),
                }}
            </div>
            <div class="cost muted">
                {step.reply.usage.map(|usage| html! { <span>{usage.to_string()}</span> })}
                <button type="button" class="link" data-testid="agent-sent" title="What the model was sent" {onclick}>{"Sent"}</button>
            </div>
        </li>
    }
}

fn choice(choice: &Choice) -> Html {
    let input = choice.input.as_ref().map_or_else(|| choice.written.arguments.clone(), ToString::to_string);
    let word = |class: &'static str, mark: &'static str, text: &'static str| {
        html! { <span class={classes!("outcome", class)} data-mark={mark}>{text}</span> }
    };
    let fate = match choice.fate {
        Fate::Queued => word("muted", "…", "Waiting"),
        Fate::Running => outcome_label(Outcome::Running),
        Fate::Ran(_, outcome) => outcome_label(outcome),
        Fate::Corrected(_) => word("bad", "✕", "Not run"),
        Fate::Declined => word("warn", "⊘", "Declined"),
        Fate::Abandoned(_) => word("muted", "⊘", "Stopped"),
        Fate::Skipped | Fate::Pretended => word("muted", "⊘", "Not run"),
    };
    html! {
        <details class="choice" data-testid="agent-call" data-name={clipped(choice.name(), 128)}>
            <summary>
                <code class="name">{clipped(choice.name(), 128)}</code>
                <code class="clip muted">{clipped(&input, 200)}</code>
                {fate}
                if let Fate::Corrected(fault) = &choice.fate {
                    <span class="fault bad">{clipped(fault, 300)}</span>
                }
            </summary>
            <h3>{"Arguments"}</h3>
            <pre><LongText text={Rc::from(input)} fold=2000 /></pre>
            if let Some(answer) = &choice.answer {
                <h3>{"The model was told"}</h3>
                <pre><LongText text={Rc::from(answer.as_str())} fold=2000 /></pre>
            }
            if let Some(call) = choice.call() {
                <button type="button" class="link" data-testid="agent-show-call" onclick={move |_| { store().show_live(); store().show_call(call) }}>
                    {"Show in Log"}
                </button>
            }
        </details>
    }
}
