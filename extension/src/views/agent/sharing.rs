//! What a conversation can be turned into.

use std::error::Error;

use webmcp_inspector::agent::Conversation;
use webmcp_inspector::report::export::Format;
use webmcp_inspector::trace::Trace;

use super::on;
use crate::host;
use crate::state::Notice;
use crate::state::transfer::plan_selected_calls;
use crate::views::prelude::*;

type Outcome = Result<(), Box<dyn Error>>;

pub fn menu(conversation: &Conversation) -> Html {
    let no_calls = !conversation.steps().flat_map(|step| &step.choices).any(|choice| choice.call().is_some());
    let item =
        |label: &'static str, testid: &'static str, disabled: bool, act: fn(&Conversation) -> Outcome| {
            let onclick = on(move |agent, _| {
                if let Some(Err(error)) = agent.chat().map(|chat| act(&chat.machine())) {
                    store().fail(format!("The conversation cannot be used: {error}."));
                }
            });
            html! { <button type="button" data-testid={testid} {disabled} {onclick}>{label}</button> }
        };
    html! {
        <Menu label="Keep" testid="agent-keep">
            {item("Save as evals.json", "agent-evals", false, save_evals)}
            {item("Save its calls as a trace", "agent-trace", no_calls, save_trace)}
            {item("Replay its calls", "agent-replay", no_calls, replay)}
        </Menu>
    }
}

fn save_evals(conversation: &Conversation) -> Outcome {
    let text = conversation.to_evals(&store().live())?;
    save(&Trace::of(&store().live(), Some(&conversation.calls(&store().live())?)), Format::Evals, &text);
    Ok(())
}

fn save_trace(conversation: &Conversation) -> Outcome {
    let calls = conversation.calls(&store().live())?;
    let trace = Trace::of(&store().live(), Some(&calls));
    save(&trace, Format::Trace, &trace.to_json()?);
    Ok(())
}

fn save(trace: &Trace, format: Format, text: &str) {
    let name = format!("{}{}", trace.file_stem(), format.suffix());
    host::download(&name, "application/json", text);
    store().notify(Notice::Done(format.with_removals(&format!("Exported {name}."), trace, text)));
}

fn replay(conversation: &Conversation) -> Outcome {
    let calls = conversation.calls(&store().live())?.into_iter().collect();
    store().show_live();
    store().choose(|choices| choices.log.calls = calls);
    plan_selected_calls();
    Ok(())
}
