//! The Tools view: the list, the chosen tool with its input, and its latest result.

mod header;
mod list;
mod result;

use webmcp_inspector::form::FrameKeys;
use webmcp_inspector::recording::{Access, ToolKey};
use webmcp_inspector::tool::Tool;

use self::header::{RefusalDetail, ToolHeader};
use self::list::ToolList;
use self::result::ResultPane;
use super::findings::EmptyPageScan;
use super::input::InputEditor;
use crate::views::prelude::*;

#[component]
pub fn ToolsView() -> Html {
    use_signal(&store().tools);
    use_signal(&store().chosen);
    // The chosen tool stays on screen, with its input and focus, while it is away during a reload or churn.
    let last_seen = use_mut_ref(|| None::<(ToolKey, ToolKey, Rc<Tool>)>);
    let frames = use_mut_ref(FrameKeys::default);
    let (recording, choices) = (store().recording(), store().choices());

    let present = choices.tool.as_ref().and_then(|key| recording.present_tool(key));
    let mut last_seen = last_seen.borrow_mut();
    last_seen.take_if(|(chosen, ..)| Some(&*chosen) != choices.tool.as_ref());
    if let Some((chosen, (document, tool))) = choices.tool.clone().zip(present) {
        *last_seen = Some((chosen, ToolKey::new(document.id, tool), tool.clone()));
    }
    let refusal = choices.refusal.as_ref().and_then(|(key, position)| {
        let refusal =
            recording.document(key.document).filter(|document| document.live)?.refusals.get(*position)?;
        (refusal.tool.name == key.name).then(|| (key.document, refusal.clone()))
    });

    let has_tools = recording.tools().next().is_some();
    let chosen = last_seen.is_some() || refusal.is_some();
    let detail = if let Some((document, refusal)) = refusal {
        html! { <RefusalDetail {document} {refusal} /> }
    } else if let Some((_, key, tool)) = last_seen.clone() {
        let origin =
            recording.document(key.document).map(|document| document.origin.clone()).unwrap_or_default();
        let target = (present.is_some() && store().is_live()).then(|| key.clone());
        let frame = frames.borrow_mut().of(&recording, &key);
        let identity = format!("{origin} {frame} {}", key.name);
        let editor = html! {
            <>
                <ToolHeader key={format!("header {identity}")} document={key.document} tool={tool.clone()} present={present.is_some()} />
                <InputEditor key={identity} {tool} {origin} {frame} {target} />
            </>
        };
        html! { <Split name="tool" shares={[56, 66]} first={editor} second={html! { <ResultPane tool={key} /> }} /> }
    } else {
        Html::default()
    };
    let second = html! {
        <>
            if !has_tools {
                <NoTools compact={chosen} />
            } else if !chosen {
                <div class="empty unchosen"><p>{"Choose a tool to see its schema and run it."}</p></div>
            }
            {detail}
        </>
    };
    let selected = present.map(|(document, tool)| ToolKey::new(document.id, tool));
    html! { <Split name="tools" shares={[27, 25]} first={html! { <ToolList {selected} /> }} {second} /> }
}

#[autoprops]
#[component]
fn NoTools(
    /// A tool of the previous page is still on screen below it.
    compact: bool,
) -> Html {
    use_signal(&store().tools);
    let recording = store().recording();
    if !store().is_live() {
        return html! { <div class="empty" data-testid="no-tools"><p>{"This trace's last page had no tools."}</p></div> };
    }
    let diagnosis = recording.why_no_tools();
    let scannable = recording.top().is_some_and(|top| top.loaded && top.access == Access::Native);
    html! {
        <div class={classes!("empty", compact.then_some("compact"))} data-testid="no-tools">
            <h2>{diagnosis.title}</h2>
            <p>{clipped(&diagnosis.advice, 1000)}</p>
            if let Some(location) = diagnosis.place {
                <SourceLink {location} />
            } else if scannable {
                <EmptyPageScan />
            }
        </div>
    }
}
