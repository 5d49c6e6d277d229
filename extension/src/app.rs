//! The frame around the views: tabs, notices and the status bar.

use std::rc::Rc;

use yew::prelude::*;

use crate::state::signal::{Shown, use_signal};
use crate::state::{Notice, View, store};
use crate::views::agent::AgentView;
use crate::views::findings::{FindingsCount, FindingsView};
use crate::views::log::LogView;
use crate::views::replay::ReplayView;
use crate::views::status::StatusBar;
use crate::views::tools::ToolsView;
use crate::views::transfer::Transfer;
use crate::widgets::{Tab, Tabs};

const VIEWS: [(View, &str, &str); 5] = [
    (View::Tools, "Tools", "tab-tools"),
    (View::Log, "Log", "tab-log"),
    (View::Findings, "Findings", "tab-findings"),
    (View::Replay, "Replay", "tab-replay"),
    (View::Agent, "Agent", "tab-agent"),
];

#[component]
pub fn App() -> Html {
    use_signal(&store().chosen);
    let current = store().choices().view;
    // A view is built when it is first shown and then kept, with all that the user has typed into it.
    let visited = use_mut_ref(Vec::new);
    if !visited.borrow().contains(&current) {
        visited.borrow_mut().push(current);
    }

    let tabs: Rc<[Tab]> =
        VIEWS.map(|(view, label, testid)| Tab { label: html! { <>{label}{count(view)}</> }, testid }).into();
    let onselect = |index: usize| store().choose(|choices| choices.view = VIEWS[index].0);
    let views = VIEWS.into_iter().filter(|(view, ..)| visited.borrow().contains(view)).map(|(view, label, _)| {
        html! {
            <div key={label} class="view" role="tabpanel" aria-label={label} hidden={view != current}>
                <ContextProvider<Shown> context={Shown(view == current)}>{content(view)}</ContextProvider<Shown>>
            </div>
        }
    });
    html! {
        <>
            <header class="toolbar app-bar">
                <h1 class="spoken">{"WebMCP Inspector"}</h1>
                <Tabs label="Views" {tabs} selected={current as usize} {onselect} />
                <Transfer />
            </header>
            <Banners />
            <main>{for views}</main>
            <StatusBar />
        </>
    }
}

fn content(view: View) -> Html {
    // Positions and ids that these two hold mean nothing in another recording.
    let key = store().generation();
    match view {
        View::Tools => html! { <ToolsView {key} /> },
        View::Log => html! { <LogView {key} /> },
        View::Findings => html! { <FindingsView /> },
        View::Replay => html! { <ReplayView /> },
        View::Agent => html! { <AgentView /> },
    }
}

fn count(view: View) -> Html {
    match view {
        View::Tools => html! { <ToolCount /> },
        View::Log => html! { <CallCount /> },
        View::Findings => html! { <FindingsCount /> },
        View::Replay | View::Agent => Html::default(),
    }
}

#[component]
fn ToolCount() -> Html {
    use_signal(&store().tools);
    let count: usize = store().recording().live_documents().map(|document| document.tools.len()).sum();
    html! { <span class="count">{count}</span> }
}

#[component]
fn CallCount() -> Html {
    use_signal(&store().log);
    html! { <span class="count" title="Calls">{store().recording().tally().total()}</span> }
}

#[component]
fn Banners() -> Html {
    use_signal(&store().chosen);
    use_signal(&store().tools);
    let live = store().live();
    let late = live.live_documents().any(|document| !document.hooked && !document.tools.is_empty());
    let notice = store().choices().notice.clone().map(|notice| match notice {
        Notice::Done(text) => ("done", "status", text),
        Notice::Failed(text) => ("failed", "alert", text),
    });
    html! {
        <>
            if let Some(name) = store().imported_name() {
                <div class="banner imported" data-testid="not-live">
                    <span><b>{"Not live."}</b>{" You are looking at the trace "}<code>{name}</code></span>
                    <button class="link" data-testid="back-to-live" onclick={|_| store().show(None)}>{"Back to the page"}</button>
                </div>
            } else if live.is_cut_off() {
                <div class="banner failed" role="alert" data-testid="cut-off">
                    <span>{"The extension was reloaded. Close DevTools and open it again to reconnect."}</span>
                </div>
            } else if late {
                <div class="banner" data-testid="late">
                    <span>{"This page was open before the extension. Reload it to capture other callers' inputs, results and errors."}</span>
                    <button class="link" data-testid="reload" onclick={|_| store().command(|tick| tick.outbox.reload())}>{"Reload"}</button>
                </div>
            }
            if let Some((class, role, text)) = notice {
                <div class={classes!("banner", class)} {role} data-testid="notice">
                    <span>{text}</span>
                    <button class="icon" aria-label="Dismiss" onclick={|_| store().choose(|choices| choices.notice = None)}>{"×"}</button>
                </div>
            }
        </>
    }
}
