//! The Findings view, and the counts and lines that other views borrow from it.

mod detail;
mod embedded;
mod list;
mod probes;
mod scripts;

use webmcp_inspector::lint::Severity;

pub use self::embedded::{CallFindings, FindingsCount, ToolFindings, ToolMarker};
use self::list::FindingList;
use self::probes::Probes;
pub use self::scripts::EmptyPageScan;
use self::scripts::Scripts;
use crate::state::findings::{Page, findings};
use crate::state::signal::Shown;
use crate::views::prelude::*;

const PAGES: [(Page, &str, &str); 3] = [
    (Page::List, "All", "tab-all"),
    (Page::Probes, "Probes", "tab-probes"),
    (Page::Scripts, "Scripts", "tab-scripts"),
];

#[component]
pub fn FindingsView() -> Html {
    use_signal(&findings().changed);
    let shown = use_shown();
    // A trace has no page to probe or read.
    let pages = &PAGES[..if store().is_live() { PAGES.len() } else { 1 }];
    let selected = pages.iter().position(|(page, ..)| *page == findings().page.get()).unwrap_or_default();
    let tabs: Rc<[Tab]> =
        pages.iter().map(|&(_, label, testid)| Tab { label: label.into(), testid }).collect();
    let onselect = |index: usize| findings().open(PAGES[index].0);
    let tabs = html! { <Tabs label="Findings" {tabs} {selected} {onselect} /> };
    // Each page has the tabs at the start of its own toolbar, which saves a row in a low panel.
    let page = pages[selected].0;
    let own = |wanted| if page == wanted { tabs.clone() } else { Html::default() };
    let focus_follows = use_mut_ref(|| page);
    use_effect_with(page, move |page| {
        // The tabs are built anew in each page, so the focus has to be handed on.
        if focus_follows.replace(*page) != *page {
            focus::first("[role=tab][aria-selected=true]");
        }
    });
    let part = |wanted: Page, content: Html| {
        html! {
            <div class="view" hidden={page != wanted}>
                <ContextProvider<Shown> context={Shown(shown && page == wanted)}>{content}</ContextProvider<Shown>>
            </div>
        }
    };
    html! {
        <div class="view findings">
            {part(Page::List, html! { <FindingList tabs={own(Page::List)} /> })}
            {part(Page::Probes, html! { <Probes tabs={own(Page::Probes)} /> })}
            {part(Page::Scripts, html! { <Scripts tabs={own(Page::Scripts)} /> })}
        </div>
    }
}

fn colour(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "bad",
        Severity::Warning => "warn",
        Severity::Note => "muted",
    }
}

/// Told apart by shape as well as by colour.
fn mark(severity: Severity) -> Html {
    html! { <span class={classes!("severity", colour(severity))} data-severity={severity.label()} role="img" aria-label={severity.label()} /> }
}
