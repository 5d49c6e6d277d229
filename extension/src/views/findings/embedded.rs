//! Findings where other views show them: on the tab, on a tool and on a call.

use webmcp_inspector::lint::{Cost, Counts, Finding, Severity, check_call};
use webmcp_inspector::recording::{CallId, DocumentId};
use webmcp_inspector::tool::Tool;

use super::{colour, mark};
use crate::state::findings::findings;
use crate::views::prelude::*;

/// How many of a tool's findings its header has room for.
const IN_HEADER: usize = 2;

/// Errors and warnings, or notes where there is nothing graver.
fn tally(counts: Counts) -> Html {
    let shown = counts
        .present()
        .enumerate()
        .filter(|(index, (severity, _))| *index == 0 || *severity != Severity::Note);
    shown.map(|(_, (severity, number))| html! { <span class={classes!("tally", colour(severity))}>{mark(severity)}{number}</span> }).collect()
}

/// The counts on the Findings tab.
#[component]
pub fn FindingsCount() -> Html {
    use_signal(&findings().changed);
    let counts = findings().summary().counts;
    html! { <span data-testid="findings-count" title={counts.to_string()}>{tally(counts)}</span> }
}

/// The gravest first. A refused tool of the same name has findings of its own.
fn of_tool(document: &DocumentId, tool: &Rc<Tool>) -> Vec<Rc<Finding>> {
    let mut found = findings().summary().of_tool(*document, &tool.name).to_vec();
    if let Some(document) = store().recording().document(*document).filter(|_| !found.is_empty()) {
        let refused =
            |other: &Rc<Tool>| document.refusals.iter().any(|refusal| Rc::ptr_eq(&refusal.tool, other));
        found.retain(|it| {
            it.place.tool.as_ref().is_some_and(|other| Rc::ptr_eq(other, tool) || !refused(other))
        });
    }
    found.sort_by_key(|finding| finding.severity);
    found
}

/// At the right of a tool's row.
#[autoprops]
#[component]
pub fn ToolMarker(document: &DocumentId, tool: &Rc<Tool>) -> Html {
    use_signal(&findings().changed);
    let counts = Counts::of(of_tool(document, tool).iter().map(|finding| finding.severity));
    html! {
        if counts != Counts::default() {
            <span class="marker" data-testid="tool-marker" title={counts.to_string()}>{tally(counts)}</span>
        }
    }
}

pub(super) fn line(finding: &Rc<Finding>) -> Html {
    let chosen = finding.clone();
    html! {
        <p class="finding-line" data-testid="finding-line" data-rule={finding.rule.id}>
            {mark(finding.severity)}
            <span>
                <span class={colour(finding.severity)}>{prose(&finding.message)}</span>{" "}
                <button type="button" class="link place" data-testid="how-to-fix" onclick={move |_| findings().show(chosen.clone())}>{"How to fix"}</button>
            </span>
        </p>
    }
}

/// Under a tool's description: its findings and its cost.
#[autoprops]
#[component]
pub fn ToolFindings(document: &DocumentId, tool: &Rc<Tool>) -> Html {
    use_signal(&findings().changed);
    let found = of_tool(document, tool);
    let cost = Cost::of(tool);
    let parts =
        format!("Name and title {}, description {}, schemas {}", cost.name, cost.description, cost.schemas);
    html! {
        <>
            {for found.iter().take(IN_HEADER).map(line)}
            <p class="places muted">
                if let Some(next) = found.get(IN_HEADER).cloned() {
                    <button type="button" class="link" onclick={move |_| findings().show(next.clone())}>
                        {count(found.len() - IN_HEADER, "more finding")}
                    </button>
                }
                <span data-testid="cost" title={parts}>{format!("Costs an agent {} characters", cost.total())}</span>
            </p>
        </>
    }
}

/// In a call's details.
#[autoprops]
#[component]
pub fn CallFindings(call: &CallId) -> Html {
    use_signal(&store().log);
    use_signal(&findings().changed);
    let ended = store().recording().call(*call).is_some_and(|call| !call.outcome.is_pending());
    let found = use_memo((*call, ended), |(id, ended)| {
        store().recording().call(*id).filter(|_| *ended).map(check_call).unwrap_or_default()
    });
    let shown: Vec<_> = found.iter().filter(|finding| !findings().dismissals.hides(finding)).collect();
    html! {
        if !shown.is_empty() {
            <h3>{"Findings"}</h3>
            for finding in shown {
                <p class="finding-line" data-testid="finding-line" data-rule={finding.rule.id}>
                    {mark(finding.severity)}
                    <span><span class={colour(finding.severity)}>{prose(&finding.message)}</span>{" "}{prose(&finding.help)}</span>
                </p>
            }
        }
    }
}
