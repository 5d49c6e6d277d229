//! The Scripts page, and the scan under the diagnosis of an empty page.

use webmcp_inspector::lint::check_source;
use webmcp_inspector::source::Use;

use super::embedded::line;
use crate::host;
use crate::state::findings::findings;
use crate::views::prelude::*;

const ROW_HEIGHT: u32 = 23;

#[autoprops]
#[component]
pub fn Scripts(tabs: &Html) -> Html {
    use_signal(&store().scripts.changed);
    use_signal(&store().tools);
    let (outcome, running) = (store().scripts.outcome(), store().scripts.running.get());
    let content = match outcome.clone().filter(|outcome| !outcome.uses.is_empty()) {
        Some(outcome) => {
            let tops = RowTops::Even { count: outcome.uses.len(), height: ROW_HEIGHT };
            let row = move |index: usize| draw(&outcome.uses[index], index);
            html! { <VirtualList label="Uses of WebMCP" role="list" {tops} {row} /> }
        }
        None => html! {
            <div class="empty">
                <p>{"A scan reads the page's scripts. It shows where they register tools, and where they use API that Chrome no longer has."}</p>
                if !host::in_devtools() {
                    <p>{"It needs the WebMCP tab in DevTools."}</p>
                }
            </div>
        },
    };
    html! {
        <>
            <div class="toolbar wrap">
                {tabs.clone()}
                <button type="button" data-testid="scan" disabled={!host::in_devtools()} onclick={|_| store().scripts.start()}>{"Scan scripts"}</button>
                <span class="muted" role="status" data-testid="scan-status">
                    {if running { Some("Reading…".to_owned()) } else { outcome.map(|outcome| outcome.describe()) }}
                </span>
            </div>
            {content}
        </>
    }
}

fn draw(found: &Use, index: usize) -> Html {
    let finding = check_source(found).pop();
    html! {
        <div key={index} class="finding-row" role="listitem" data-testid="use">
            <SourceLink location={found.source.clone()} />
            <code>{found.kind.label()}</code>
            {found.name.as_ref().map(|name| html! { <code class="clip muted">{clipped(name, 128)}</code> })}
            if let Some(finding) = finding {
                {super::mark(finding.severity)}
                <span class="clip">{super::prose(&finding.message)}</span>
            }
        </div>
    }
}

/// Under the diagnosis of a loaded page that has WebMCP and no tools.
#[component]
pub fn EmptyPageScan() -> Html {
    use_signal(&store().scripts.changed);
    use_signal(&findings().changed);
    use_signal(&store().tools);
    let outcome = store().scripts.outcome();
    let wanted = use_shown() && outcome.is_none() && !store().scripts.running.get();
    use_effect_with((wanted, store().live().top().map(|top| top.id)), |(wanted, _)| {
        _ = wanted.then(|| store().scripts.start())
    });
    let Some(outcome) = outcome else { return Html::default() };
    let summary = findings().summary();
    let in_source =
        summary.shown.iter().filter(|finding| finding.place.tool.is_none() && finding.place.source.is_some());
    let obsolete: Vec<_> = in_source.take(3).collect();
    let registration = outcome.uses.iter().find(|found| found.kind.makes_a_tool());
    html! {
        <div class="page-scan" data-testid="page-scan">
            for finding in &obsolete {
                <div>{line(finding)}{finding.place.source.clone().map(|location| html! { <SourceLink {location} /> })}</div>
            }
            if let Some(found) = registration.filter(|_| obsolete.is_empty()) {
                <p>{"Code that makes a tool has not run, or its tool has gone: "}<SourceLink location={found.source.clone()} /></p>
            } else if obsolete.is_empty() {
                <p>{outcome.describe()}</p>
            }
        </div>
    }
}
