//! The Agent view: a conversation in which a model uses the page's tools.

mod consent;
mod settings;
mod sharing;
mod transcript;

use webmcp_inspector::agent::{Conversation, Ending, Request};
use webmcp_inspector::json::Payload;

use self::consent::Question;
use crate::state::agent::{Agent, Side};
use crate::views::prelude::*;

#[component]
pub fn AgentView() -> Html {
    let agent = &store().agent;
    use_memo((), |()| agent.load());
    use_signal(&agent.changed);
    let chat = agent.chat();
    let conversation = chat.as_ref().map(|chat| chat.machine());
    let conversation = conversation.as_deref();
    let question =
        conversation.filter(|conversation| conversation.consent().is_some()).map(Conversation::revision);

    let prompt = use_node_ref();
    // The buttons that had the focus come and go with these, and it would be lost with them.
    let buttons = [question.is_some(), agent.is_busy(), agent.suggestion_asks.get()];
    use_effect_with((prompt.clone(), buttons), |(prompt, _)| {
        if focus::is_adrift() {
            focus::node(prompt);
        }
    });

    let first = html! {
        <>
            {toolbar(agent, conversation)}
            if let Some(conversation) = conversation {
                <div class="transcript" role="log" aria-label="Conversation" aria-busy={agent.is_busy().to_string()} tabindex="0">
                    <div>
                        <ol>{transcript::turns(conversation)}</ol>
                        {progress(conversation)}
                    </div>
                </div>
            } else {
                <Introduction />
            }
            if let Some(revision) = question {
                <Question {revision} />
            }
            {suggestion_question(agent)}
            {composer(agent, prompt)}
        </>
    };
    let second = agent.side.borrow().as_ref().map(|side| side_pane(agent, side));
    html! { <Split name="agent" shares={[62, 58]} {first} {second} /> }
}

/// A handler that has the agent at hand, and redraws its view.
fn on<E>(act: impl Fn(&'static Agent, E) + 'static) -> Callback<E> {
    Callback::from(move |event| {
        act(&store().agent, event);
        store().agent.changed.notify();
    })
}

fn toolbar(agent: &Agent, conversation: Option<&Conversation>) -> Html {
    let is_open = matches!(*agent.side.borrow(), Some(Side::Settings));
    let model =
        agent.options().map_or_else(|_| "Choose a model".to_owned(), |options| options.model.to_string());
    let onclick = on(move |agent, _| agent.show((!is_open).then_some(Side::Settings)));
    let usage = conversation.map(Conversation::usage).filter(|usage| usage.input > 0);
    html! {
        <div class="toolbar agent-bar">
            <button type="button" class="link clip" data-testid="agent-choose" title="Model and settings" aria-expanded={is_open.to_string()} {onclick}>{model}</button>
            if let Some(conversation) = conversation {
                <div class="end">
                    {usage.map(|usage| html! { <span class="muted" data-testid="agent-tokens">{usage.to_string()}</span> })}
                    {sharing::menu(conversation)}
                    <button type="button" class="link" data-testid="agent-new" title="Start a new conversation" onclick={on(|agent, _| agent.start_over())}>{"New"}</button>
                </div>
            }
        </div>
    }
}

#[component]
fn Introduction() -> Html {
    use_signal(&store().tools);
    let live = store().live();
    let diagnosis = live.tools().next().is_none().then(|| live.why_no_tools());
    html! {
        <div class="empty" data-testid="agent-introduction">
            if let Some(diagnosis) = diagnosis {
                <h2>{diagnosis.title}</h2>
                <p>{diagnosis.advice}</p>
            } else {
                <h2>{"See what a model makes of this page's tools"}</h2>
                <p>{"Ask for something as a visitor would. Nothing is sent until you press Send, and any tool that is not read-only asks you first."}</p>
            }
        </div>
    }
}

fn progress(conversation: &Conversation) -> Html {
    let (text, button) = match conversation.ending() {
        None => (conversation.activity().map(|activity| format!("{activity}…")).unwrap_or_default(), None),
        Some(Ending::Answered) => return Html::default(),
        Some(Ending::Failed) => (String::new(), Some("Try again")),
        Some(Ending::Stopped) => (String::new(), Some("Continue")),
        Some(Ending::StepLimit) => ("The limit on steps was reached.".to_owned(), Some("Continue")),
    };
    html! {
        <p class="progress muted" data-testid="agent-progress">
            {text}
            if let Some(label) = button {
                <button type="button" data-testid="agent-resume" onclick={on(|agent, _| agent.resume())}>{label}</button>
            }
        </p>
    }
}

fn suggestion_question(agent: &Agent) -> Option<Html> {
    let model = agent.options().ok().filter(|_| agent.suggestion_asks.get() && agent.may_suggest())?.model;
    Some(html! {
        <div class="question" role="alert" data-testid="agent-suggest-question">
            <div class="answers">
                <span>{format!("For a suggestion, the page's tool definitions go to {model}.")}</span>
                <button type="button" class="primary" data-testid="agent-suggest-send" onclick={on(|agent, _| agent.send_for_suggestion())}>{"Send them"}</button>
                <button type="button" onclick={on(|agent, _| agent.suggestion_asks.set(false))}>{"Cancel"}</button>
            </div>
        </div>
    })
}

fn composer(agent: &Agent, prompt: NodeRef) -> Html {
    let oninput = on(|agent, event: InputEvent| drop(agent.draft.replace(control(&event).value())));
    let onkeydown = on(|agent, event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            agent.send();
        }
    });
    let onstop = on(|agent, event| _ = is_first_click(&event).then(|| agent.stop()));
    let draft = agent.draft.borrow().clone();
    let placeholder =
        if agent.is_suggesting() { "Asking the model for a request…" } else { "Ask for something" };
    html! {
        <div class="composer">
            <textarea ref={prompt} rows="1" aria-label="Your request" data-testid="agent-prompt" {placeholder} value={draft.clone()} {oninput} {onkeydown} />
            <button type="button" data-testid="agent-suggest" title="Ask the model for a request that suits the page's tools"
                disabled={agent.is_busy() || !agent.may_suggest()} onclick={on(|agent, _| agent.suggest())}>{"Suggest"}</button>
            if agent.is_busy() {
                <button type="button" class="danger" data-testid="agent-stop" onclick={onstop}>{"Stop"}</button>
            } else {
                <button type="button" class="primary" data-testid="agent-send" disabled={draft.trim().is_empty()} onclick={on(|agent, _| agent.send())}>{"Send"}</button>
            }
        </div>
    }
}

fn side_pane(agent: &Agent, side: &Side) -> Html {
    let (title, copy, content) = match side {
        Side::Settings => ("Model", None, settings::settings_form(agent)),
        Side::Sent(request) => {
            let body = request.body.clone();
            let copy = html! { <CopyButton text={move |()| body.to_string()} /> };
            ("Sent to the model", Some(copy), sent(request))
        }
    };
    html! {
        <>
            <div class="toolbar">
                <h2>{title}</h2>
                <div class="end">
                    {copy}
                    <button type="button" class="icon" aria-label="Close" data-testid="agent-close" onclick={on(|agent, _| agent.show(None))}>{"×"}</button>
                </div>
            </div>
            {content}
        </>
    }
}

fn sent(request: &Request) -> Html {
    html! {
        <div key={request.body.as_ptr() as usize} class="details" tabindex="0" role="group" aria-label="The request" data-testid="agent-body">
            <p class="muted">{format!("{}, to {}", count(request.tools.len(), "tool"), request.model)}</p>
            for note in &request.notes {
                <p class="note">{clipped(note, 400)}</p>
            }
            <JsonTree json={Payload::whole(request.body.clone())} />
        </div>
    }
}
