//! The details of one log entry.

use std::rc::Rc;

use web_sys::HtmlElement;
use webmcp_inspector::recording::{Call, CallId, Caller, Document, EntryId, EntryKind, ToolKey};
use webmcp_inspector::text::duration;
use yew::prelude::*;

use super::row::describe;
use crate::browser::time_of_day;
use crate::signal::use_signal;
use crate::store::store;
use crate::views::call::{CallResult, result_text};
use crate::views::findings::CallFindings;
use crate::widgets::{Confirm, CopyButton, JsonTree, LongText, SourceLink, clipped, outcome_label};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub entry: EntryId,
}

#[component]
pub fn EntryDetail(props: &Props) -> Html {
    let entry = use_memo(props.entry, |id| {
        store().recording().entries().iter().rfind(|entry| entry.id == *id).cloned()
    });
    let Some(entry) = &*entry else { return Html::default() };
    let (tool, note) = match &entry.kind {
        EntryKind::Call(call) => return html! { <CallDetail call={*call} /> },
        EntryKind::Activated(tool)
        | EntryKind::Cancelled(tool)
        | EntryKind::Added(tool)
        | EntryKind::Removed(tool) => (Some(tool), None),
        EntryKind::Refused(refusal) => {
            (Some(&refusal.tool), Some(format!("{} {}", refusal.reason(), refusal.fix())))
        }
        EntryKind::Navigated { url, .. } => (None, Some(url.to_string())),
        EntryKind::Dropped(_) => (None, None),
    };
    html! {
        <>
            <div class="toolbar"><span class="clip">{describe(entry).1}</span><span class="end">{close()}</span></div>
            <div class="details" data-testid="detail" tabindex="0">
                <p class="muted">{time_of_day(entry.time)}{" · "}{store().recording().document(entry.document).map(Document::label)}</p>
                {note.map(|note| html! { <p>{clipped(&note, 4000)}</p> })}
                if let Some(tool) = tool {
                    <p><LongText text={Rc::from(tool.description.as_str())} fold=1000 /></p>
                    {tool.site().map(|location| html! { <p><SourceLink {location} /></p> })}
                    if let Some(json) = tool.input_schema.clone() {
                        <h3>{"Input schema"}</h3>
                        <JsonTree {json} />
                    }
                }
            </div>
        </>
    }
}

fn close() -> Html {
    let onclick = |_| super::close_details();
    html! { <button type="button" class="icon" aria-label="Close the details" {onclick}>{"×"}</button> }
}

#[derive(PartialEq, Properties)]
struct CallProps {
    call: CallId,
}

/// Where a call would run now and whether that needs consent, or why it cannot be repeated.
fn replay_target(call: &Call) -> Result<(ToolKey, bool), &'static str> {
    match &call.input {
        None => return Err("Its input was not captured."),
        Some(input) if input.is_cut() => return Err("Only the start of its input was captured."),
        Some(_) => {}
    }
    let recording = store().recording();
    let key = ToolKey { document: call.document, name: call.tool.name.clone() };
    let (document, tool) = recording.present_tool(&key).ok_or("The page does not have this tool now.")?;
    Ok((ToolKey { document: document.id, ..key }, tool.is_consequential() || call.tool.is_consequential()))
}

#[component]
fn CallDetail(props: &CallProps) -> Html {
    use_signal(&store().log);
    use_signal(&store().tools);
    let asking_about = use_state(|| None);
    let replay_button = use_node_ref();
    let recording = store().recording();
    let Some(call) = recording.call(props.call) else { return Html::default() };

    let (target, obstacle) = match replay_target(call) {
        Ok(target) => (Some(target), None),
        Err(obstacle) => (None, Some(obstacle)),
    };
    let key = target.as_ref().map(|(key, _)| key.clone());
    let replay = {
        let (key, input) = (key.clone(), call.input.clone());
        move || {
            if let Some((key, input)) = key.as_ref().zip(input.as_ref()) {
                store().run(key, input.text.to_string(), Caller::Replay);
            }
        }
    };
    let onreplay = {
        let (asking_about, replay) = (asking_about.clone(), replay.clone());
        move |_| match &target {
            Some((key, true)) => asking_about.set(Some(key.clone())),
            _ => replay(),
        }
    };
    let asking = asking_about.is_some() && *asking_about == key;
    let button = replay_button.clone();
    let onanswer = move |yes| {
        asking_about.set(None);
        button.cast::<HtmlElement>().map(|button| button.focus());
        if yes {
            replay();
        }
    };
    let input = call.input.clone();
    let onedit = move |_| _ = key.clone().map(|key| store().show_tool(key, input.clone()));
    html! {
        <>
            <div class="toolbar">
                <h2 class="clip"><code>{clipped(&call.tool.name, 128)}</code></h2>
                <span class="end">
                    if let Some(command) = store().cancellation(call) {
                        <button type="button" data-testid="cancel" onclick={move |_| store().send(command.clone())}>{"Cancel"}</button>
                    }
                    if store().is_live() {
                        <button type="button" data-testid="replay" ref={replay_button} disabled={obstacle.is_some()} title={obstacle} onclick={onreplay}>{"Replay"}</button>
                        <button type="button" data-testid="edit-and-run" disabled={obstacle.is_some()} title={obstacle} onclick={onedit}>{"Edit and run"}</button>
                    }
                    {close()}
                </span>
            </div>
            if asking {
                <Confirm name={call.tool.name.clone()} {onanswer} />
            }
            <div class="details" data-testid="detail" tabindex="0">
                <p>
                    {outcome_label(call.outcome)}
                    <span class="muted">
                        {call.duration.map(|length| format!(" · {}", duration(length)))}
                        {" · caller: "}{call.caller.label()}{" · "}{recording.document(call.document).map(Document::label)}
                    </span>
                </p>
                <h3>{"Input"}{call.input.clone().map(|input| html! { <CopyButton text={move |()| input.text.to_string()} /> })}</h3>
                <div data-testid="input">
                    if let Some(json) = call.input.clone() {
                        <JsonTree {json} />
                    } else {
                        <p class="muted">{"Not captured."}</p>
                    }
                </div>
                <CallResult call={call.id} full=true />
                {result_text(call).cloned().map(|text| html! { <p><CopyButton label="Copy the result" text={move |()| text.text.to_string()} /></p> })}
                <CallFindings call={call.id} />
                if !call.steps.is_empty() {
                    <h3>{"Lifecycle"}</h3>
                    <ol class="steps" data-testid="steps">
                        for step in call.steps.iter().take(100) {
                            <li><span class="muted">{format!("+{:.0} ms", step.after)}</span><span>{clipped(&step.kind.to_string(), 500)}</span></li>
                        }
                    </ol>
                }
            </div>
        </>
    }
}
