//! The outcome of the user's last call of the chosen tool, or else of anyone's, above the calls of all callers.

use webmcp_inspector::recording::{Call, Caller, ToolKey};
use webmcp_inspector::text::duration;

use crate::host::time_of_day;
use crate::views::call::CallResult;
use crate::views::prelude::*;

const EARLIER_CALLS: usize = 20;

#[autoprops]
#[component]
pub fn ResultPane(tool: &ToolKey) -> Html {
    use_signal(&store().log);
    let raw = use_state(|| false);
    let recording = store().recording();
    let calls = recording.latest_calls(tool, EARLIER_CALLS);
    let Some(latest) = recording.your_call(tool).or(calls.first().copied()) else {
        return html! { <div class="empty" data-testid="result"><p>{"No calls yet. The result appears here."}</p></div> };
    };

    let (id, text) = (latest.id, latest.result().cloned());
    let toggle_raw = with(&raw, move |raw, _| raw.set(!**raw));
    html! {
        <>
            <section class="result" data-testid="result" data-outcome={latest.outcome.label()} aria-label="Result">
                <div class="toolbar">
                    <span role="status">{outcome_label(latest.outcome)}</span>
                    {other_caller(latest, "caller: ")}
                    <span class="muted clip">
                        {latest.duration.map(duration)}
                        {text.as_ref().map(|text| format!(" · {} characters", text.length()))}
                    </span>
                    <span class="end">
                        if let Some(text) = text {
                            <button type="button" class="link" data-testid="raw" onclick={toggle_raw}>{if *raw { "Tree" } else { "Raw" }}</button>
                            <CopyButton text={move |()| text.text.to_string()} />
                        }
                        <button type="button" class="link" data-testid="call-details" onclick={move |_| store().show_call(id)}>{"Details"}</button>
                    </span>
                </div>
                <div class="details" tabindex="0"><CallResult key={id.0} call={id} raw={*raw} /></div>
            </section>
            <section class="history" aria-label="Calls of this tool">
                <h3 class="toolbar">{"Calls of this tool"}</h3>
                <ul>{for calls.iter().map(|call| history_row(tool, call))}</ul>
            </section>
        </>
    }
}

fn other_caller(call: &Call, prefix: &'static str) -> Html {
    html! {
        if call.caller != Caller::You {
            <span class="badge special" data-testid="caller" title="Who called it">{prefix}{call.caller.label()}</span>
        }
    }
}

fn history_row(tool: &ToolKey, call: &Call) -> Html {
    let (id, tool) = (call.id, tool.clone());
    let whole_input = call.input.clone().filter(|input| !input.is_cut());
    html! {
        <li key={id.0} data-testid="earlier-call">
            <button type="button" class="row" title="Show in the Log" onclick={move |_| store().show_call(id)}>
                {outcome_label(call.outcome)}
                <span class="muted">{time_of_day(call.started).get(..8)}</span>
                {other_caller(call, "")}
                <code class="clip">{call.input.as_ref().map(|input| clipped(&input.text, 120))}</code>
            </button>
            if let Some(input) = whole_input {
                <button type="button" class="link" data-testid="edit-and-run" onclick={move |_| store().show_tool(tool.clone(), Some(input.clone()))}>
                    {"Edit and run"}
                </button>
            }
        </li>
    }
}
