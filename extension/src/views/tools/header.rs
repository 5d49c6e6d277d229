//! What is known of one tool, or of one attempt that was refused.

use webmcp_inspector::recording::{Document, DocumentId};
use webmcp_inspector::tool::{Refusal, Registry, Tool};

use crate::views::findings::ToolFindings;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn ToolHeader(document: &DocumentId, tool: &Rc<Tool>, present: bool) -> Html {
    let recording = store().recording();
    html! {
        <div class="tool-header" data-testid="tool-header" tabindex="0">
            {title(tool, !present, place(*document, tool))}
            <p class="description" data-testid="description"><LongText text={Rc::from(tool.description.as_str())} fold=300 /></p>
            <ToolFindings document={*document} tool={tool.clone()} />
            <details class="muted" data-testid="about">
                <summary>{recording.document(*document).map(|document| audience(document, tool))}</summary>
                for badge in tool.badges() {
                    <p><b>{badge.label()}</b>{": "}{badge.explanation()}</p>
                }
                <p>{match tool.registry {
                    Registry::Native => "Registered with the browser.",
                    Registry::Polyfill => "Registered with the page's polyfill. The browser's own agent cannot see it.",
                    Registry::Legacy => "Registered with a polyfill of the old navigator.modelContext. The browser's own agent cannot see it.",
                }}</p>
            </details>
        </div>
    }
}

/// The tool's origin, and who else can see it.
fn audience(document: &Document, tool: &Tool) -> String {
    let recording = store().recording();
    let cross_origin = !document.is_top() && recording.top().is_some_and(|top| top.origin != document.origin);
    match tool.written.as_ref().map(|written| written.exposed_to.join(", ")) {
        Some(origins) if !origins.is_empty() => {
            format!("{} · exposed to {}", document.origin, clipped(&origins, 500))
        }
        Some(_) if cross_origin => {
            format!("{} · no exposedTo, so only that origin and the browser's agent see it", document.origin)
        }
        _ => document.origin.clone(),
    }
}

fn title(tool: &Tool, away: bool, place: Html) -> Html {
    html! {
        <div class="title">
            <h2><code>{if tool.name.is_empty() { "(no name)".into() } else { clipped(&tool.name, 200) }}</code></h2>
            if !tool.title.is_empty() {
                <span>{clipped(&tool.title, 200)}</span>
            }
            {badges(tool)}
            if away {
                <span class="warn" data-testid="away">{"not registered now"}</span>
            }
            <span class="end">{place}</span>
        </div>
    }
}

fn place(document: DocumentId, tool: &Tool) -> Html {
    html! {
        if let Some(location) = tool.site() {
            <SourceLink {location} />
        } else if let Some(form) = &tool.form {
            <ElementLink {document} element={form.element} selector={form.selector.clone()} />
        }
    }
}

#[autoprops]
#[component]
pub fn RefusalDetail(document: &DocumentId, refusal: &Rc<Refusal>) -> Html {
    let iframe = refusal.obstacle.as_ref().and_then(|obstacle| {
        let (outer, element) = obstacle.element?;
        Some(html! { <ElementLink document={DocumentId(outer)} {element} selector={obstacle.selector.clone()} /> })
    });
    let rival = store().recording().document(*document).and_then(|it| refusal.rival(&it.tools).cloned());
    html! {
        <div class="details" data-testid="refusal" tabindex="0">
            {title(&refusal.tool, false, iframe.unwrap_or_else(|| place(*document, &refusal.tool)))}
            <h3>{"Why it is not registered"}</h3>
            <p class="bad">{clipped(refusal.reason(), 2000)}</p>
            if let Some(rival) = rival {
                <p data-testid="first-registration">{"The first registration: "}{place(*document, &rival)}</p>
            }
            <h3>{"How to fix it"}</h3>
            <p>{clipped(refusal.fix(), 2000)}</p>
            if let Some(error) = &refusal.error {
                <h3>{"What the page was told"}</h3>
                <p><code>{clipped(error, 2000)}</code></p>
            }
            <h3>{"Frame"}</h3>
            <p>{store().recording().document(*document).map(Document::label)}</p>
        </div>
    }
}
