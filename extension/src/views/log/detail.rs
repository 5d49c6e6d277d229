//! The details of one log entry.

use webmcp_inspector::drive::Action;
use webmcp_inspector::recording::{CallId, Caller, Document, EntryId, EntryKind};
use webmcp_inspector::text::duration;

use super::row::describe;
use crate::host::time_of_day;
use crate::views::call::CallResult;
use crate::views::findings::CallFindings;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn EntryDetail(entry: &EntryId) -> Html {
    let entry =
        use_memo(*entry, |id| store().recording().entries().iter().rfind(|entry| entry.id == *id).cloned());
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

#[autoprops]
#[component]
fn CallDetail(call: &CallId) -> Html {
    use_signal(&store().log);
    use_signal(&store().tools);
    let (id, replay_button, recording) = (*call, use_node_ref(), store().recording());
    let input = recording.call(id).and_then(|call| call.input.clone());
    let action =
        Callback::from(move |()| Action::repeat(&store().recording(), store().recording().call(id)?).ok());
    let sent = input.clone();
    let run = move |permit| {
        _ = sent.as_ref().map(|input| store().run(&permit, input.text.to_string(), Caller::Replay))
    };
    let (replay, question) = use_consent(action, replay_button.clone(), run.into());
    let Some(call) = recording.call(id) else { return Html::default() };
    let target = Action::repeat(&recording, call).map(|action| action.key());
    let (obstacle, onreplay) = (target.clone().err(), replay.reform(|_| ()));
    let onedit = move |_| _ = target.clone().map(|key| store().show_tool(key, input.clone()));
    html! {
        <>
            <div class="toolbar">
                <h2 class="clip"><code>{clipped(&call.tool.name, 128)}</code></h2>
                <span class="end">
                    {store().cancellation(call).map(|command| html! { <CancelButton {command} /> })}
                    if store().is_live() {
                        <button type="button" data-testid="replay" ref={replay_button} disabled={obstacle.is_some()} title={obstacle} onclick={onreplay}>{"Replay"}</button>
                        <button type="button" data-testid="edit-and-run" disabled={obstacle.is_some()} title={obstacle} onclick={onedit}>{"Edit and run"}</button>
                    }
                    {close()}
                </span>
            </div>
            {question}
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
                // An element of their own keeps the place of parts that start empty.
                <div>
                    {call.result().cloned().map(|text| html! { <p><CopyButton label="Copy the result" text={move |()| text.text.to_string()} /></p> })}
                    <CallFindings call={call.id} />
                </div>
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
