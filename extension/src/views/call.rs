//! How a call ended, as the Tools and Log views both show it.

use by_address::ByAddress;
use webmcp_inspector::json::Payload;
use webmcp_inspector::recording::{CallId, Outcome, Received, Returned, StepKind, Thrown};
use webmcp_inspector::text::stack;

use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn CallResult(
    call: &CallId,
    #[prop_or_default] raw: bool,
    /// Heads each part, and shows what the caller received even where it is just the result.
    #[prop_or_default]
    full: bool,
) -> Html {
    use_signal(&store().log);
    let recording = store().recording();
    let Some(call) = recording.call(*call) else { return Html::default() };
    let late = matches!(call.outcome, Outcome::Cancelled);
    let answer_is_news = call.returned.is_none() || call.outcome == Outcome::Refused;
    let received = (full || answer_is_news).then(|| call.received_or_inferred()).flatten();
    html! {
        <>
            if call.outcome == Outcome::WaitingForSubmit {
                <p class="warn">{"The form is filled in. The call ends when someone submits it in the page."}</p>
            } else if call.outcome == Outcome::Interrupted && call.caveats.is_empty() {
                <p class="warn">{"Its page went away before it ended."}</p>
            }
            for step in call.steps.iter().filter(|step| matches!(step.kind, StepKind::Reset | StepKind::Redefined) && !full) {
                <p>{format!("It was {}.", step.kind)}</p>
            }
            if let Some(why) = call.why_refused() {
                <p class="bad" data-testid="why-refused">{clipped(&why, 2000)}</p>
            }
            if let Some(error) = &call.error {
                <h3>{"The tool threw"}</h3>
                {thrown(error)}
            }
            if let Some(returned) = &call.returned {
                if late {
                    <h3>{"Returned after it was cancelled"}</h3>
                } else if full {
                    <h3>{"The tool returned"}</h3>
                }
                <div data-testid="returned">{match returned {
                    Returned::Json(json) => html! { <ResultTree json={json.clone()} {raw} /> },
                    Returned::Nothing => html! { <p><code class="atom">{"undefined"}</code><span class="muted">{" (it returned nothing)"}</span></p> },
                    Returned::NotJson(text) => html! { <p><code class="atom">{clipped(text, 2000)}</code><span class="muted">{" (not a JSON value)"}</span></p> },
                    Returned::Unserialisable(why) => html! { <p class="bad">{"A value that cannot be written as JSON: "}{clipped(why, 2000)}</p> },
                }}</div>
            }
            if let Some((received, inferred)) = received {
                <h3>{"The caller received"}if inferred { <span class="muted">{" (inferred)"}</span> }</h3>
                <div data-testid="received">{match received {
                    Received::Text(text) if matches!(&call.returned, Some(Returned::Json(json)) if *json == text) => {
                        html! { <p class="muted">{"That value, as JSON text."}</p> }
                    }
                    Received::Text(json) => html! { <ResultTree {json} raw={raw || call.returned.is_some()} /> },
                    Received::Null => html! { <p><code class="atom">{"null"}</code><span class="muted">{" (the form navigated)"}</span></p> },
                    Received::Error(error) => html! { <p><code>{clipped(&error.to_string(), 2000)}</code></p> },
                }}</div>
            }
            if let Some(destination) = &call.destination {
                <h3>{"It led to"}</h3>
                <div data-testid="destination">
                    <p><code>{clipped(&destination.url, 2000)}</code></p>
                    for json in destination.linked_data.iter().cloned() {
                        <JsonTree {json} {raw} />
                    }
                </div>
            }
            for caveat in &call.caveats {
                <p class="note" data-testid="caveat">{caveat.explanation()}</p>
            }
        </>
    }
}

/// A result, out of its MCP envelope if it has one.
#[autoprops]
#[component]
fn ResultTree(json: &Payload, raw: bool) -> Html {
    let inside = use_memo(ByAddress(json.text.clone()), |_| json.unwrapped());
    let is_wrapped = use_state(|| false);
    let Some(inside) = (*inside).clone().filter(|_| !raw) else {
        return html! { <JsonTree json={json.clone()} {raw} /> };
    };
    let (json, label) =
        if *is_wrapped { (json.clone(), "Show its content") } else { (inside, "Show the MCP envelope") };
    let onclick = with(&is_wrapped, |is_wrapped, _| is_wrapped.set(!**is_wrapped));
    html! {
        <>
            <button key="switch" type="button" class="link envelope" data-testid="envelope" {onclick}>{label}</button>
            <JsonTree key={label} {json} />
        </>
    }
}

fn thrown(error: &Thrown) -> Html {
    html! {
        <div class="thrown" data-testid="thrown">
            <div class="bad"><LongText text={Rc::from(error.to_string())} fold=2000 /></div>
            for frame in stack::frames(&error.stack).take(50) {
                <div class="frame">
                    {"at "}{clipped(&frame.function, 100)}{" "}
                    {frame.location.map(|location| html! { <SourceLink {location} /> })}
                </div>
            }
        </div>
    }
}
