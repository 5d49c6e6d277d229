//! Badges, outcomes, and links into the rest of DevTools.

use webmcp_inspector::recording::{DocumentId, Outcome};
use webmcp_inspector::text::stack::SourceLocation;
use webmcp_inspector::tool::{Badge, ElementId, Tool};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::clipped;
use crate::host;
use crate::state::store;

pub fn badges(tool: &Tool) -> Html {
    let class = |badge| match badge {
        Badge::Consequential | Badge::MaybeConsequential => "badge bad",
        Badge::Debugging => "badge special",
        Badge::ReadOnly => "badge good",
        Badge::UntrustedOutput => "badge warn",
        Badge::Form | Badge::Autosubmit => "badge accent",
    };
    tool.badges()
        .map(|badge| html! { <span class={class(badge)} title={badge.explanation()}>{badge.label()}</span> })
        .collect()
}

pub fn outcome_class(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Completed => "good",
        Outcome::ReportedFailure | Outcome::Threw | Outcome::Refused => "bad",
        Outcome::WaitingForSubmit | Outcome::Interrupted => "warn",
        Outcome::Running => "accent",
        Outcome::Cancelled | Outcome::Unobserved => "muted",
    }
}

pub fn outcome_label(outcome: Outcome) -> Html {
    let mark = match outcome {
        Outcome::Completed => "✓",
        Outcome::ReportedFailure | Outcome::Threw | Outcome::Refused => "✕",
        Outcome::Cancelled | Outcome::Interrupted => "⊘",
        Outcome::Running | Outcome::WaitingForSubmit => "…",
        Outcome::Unobserved => "?",
    };
    html! { <span class={classes!("outcome", outcome_class(outcome))} data-mark={mark}>{outcome.label()}</span> }
}

/// Opens a line in Sources.
#[autoprops]
#[component]
pub fn SourceLink(location: &SourceLocation) -> Html {
    let location = location.clone();
    let label = clipped(&location.to_string(), 60);
    place_link("source-link", label, clipped(&location.url, 500), move || {
        store().attempt(host::open_source(location.clone()))
    })
}

/// Reveals an element in Elements.
#[autoprops]
#[component]
pub fn ElementLink(document: &DocumentId, element: &ElementId, selector: &AttrValue) -> Html {
    let (document, element) = (*document, *element);
    place_link("element-link", clipped(selector, 60), "Reveal in Elements".to_owned(), move || {
        store()
            .live()
            .document(document)
            .inspect(|document| store().attempt(host::reveal_element(document, element)));
    })
}

fn place_link(testid: &'static str, label: String, title: String, go: impl Fn() + 'static) -> Html {
    if !store().is_live() || !host::in_devtools() {
        return html! { <span class="place muted">{label}</span> };
    }
    let onclick = move |event: MouseEvent| {
        event.stop_propagation();
        go();
    };
    html! { <button type="button" class="link place" data-testid={testid} {title} {onclick}>{label}</button> }
}
