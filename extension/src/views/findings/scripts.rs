//! Reads the inspected page's scripts from DevTools, and runs the source matcher over them.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use webmcp_inspector::lint::{check_page_source, check_source};
use webmcp_inspector::recording::DocumentId;
use webmcp_inspector::source::{self, Syntax, Use, is_page_source};
use webmcp_inspector::text::count;
use yew::prelude::*;

use super::embedded::line;
use super::state::{Extra, findings};
use crate::browser;
use crate::pace::in_slices;
use crate::signal::{Signal, use_shown, use_signal};
use crate::store::store;
use crate::widgets::{RowTops, SourceLink, VirtualList, clipped};

const ROW_HEIGHT: u32 = 23;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["chrome", "devtools", "inspectedWindow"], js_name = getResources)]
    fn get_resources(done: &Function);

    type Resource;
    #[wasm_bindgen(method, getter)]
    fn url(this: &Resource) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = "type")]
    fn kind(this: &Resource) -> Option<String>;
    #[wasm_bindgen(method, js_name = getContent)]
    fn get_content(this: &Resource, done: &Function);
}

#[derive(Default)]
struct Outcome {
    document: DocumentId,
    uses: Vec<Use>,
    read: usize,
    unreadable: usize,
}

#[derive(Default)]
struct Scan {
    running: Cell<bool>,
    latest: RefCell<Option<Rc<Outcome>>>,
    changed: Signal,
}

thread_local!(static SCAN: &'static Scan = Box::leak(Box::default()));

fn scan() -> &'static Scan {
    SCAN.with(|scan| *scan)
}

fn top() -> Option<DocumentId> {
    store().live().top().map(|top| top.id)
}

impl Scan {
    /// Of the page that is in the tab now.
    fn outcome(&self) -> Option<Rc<Outcome>> {
        self.latest.borrow().clone().filter(|outcome| Some(outcome.document) == top())
    }

    fn start(&'static self) {
        let Some(document) = top().filter(|_| browser::in_devtools()) else { return };
        if self.running.replace(true) {
            return;
        }
        self.changed.notify();
        spawn_local(async move {
            let outcome = read_page(document).await;
            let mut found: Vec<_> = outcome.uses.iter().flat_map(check_page_source).collect();
            found.iter_mut().for_each(|finding| finding.place.document = Some(document));
            if top() == Some(document) {
                findings().add_extra(Extra::Scripts, found, |_| true);
            }
            self.latest.replace(Some(Rc::new(outcome)));
            self.running.set(false);
            self.changed.notify();
        });
    }
}

async fn answer(mut ask: impl FnMut(&Function)) -> JsValue {
    JsFuture::from(Promise::new(&mut |resolve, _| ask(&resolve))).await.unwrap_or_default()
}

async fn read_page(document: DocumentId) -> Outcome {
    let (mut outcome, mut seen) = (Outcome { document, ..Outcome::default() }, HashSet::new());
    let resources = answer(get_resources).await.dyn_into::<Array>().unwrap_or_default();
    for resource in resources.iter().map(JsCast::unchecked_into::<Resource>) {
        let syntax = match resource.kind().as_deref() {
            Some("script") => Syntax::Script,
            Some("document") => Syntax::Markup,
            _ => continue,
        };
        let Some(url) = resource.url().filter(|url| is_page_source(url) && seen.insert(url.clone())) else {
            continue;
        };
        let Some(text) = answer(|done| resource.get_content(done)).await.as_string() else {
            outcome.unreadable += 1;
            continue;
        };
        outcome.uses.extend(in_slices(source::scan(&text, syntax, &url)).await);
        outcome.read += 1;
    }
    outcome
}

impl Outcome {
    fn describe(&self) -> String {
        let unreadable = match self.unreadable {
            0 => String::new(),
            number => format!(" DevTools has no text for {number} more: reload the page to get it."),
        };
        format!("{} of WebMCP in {}.{unreadable}", count(self.uses.len(), "use"), count(self.read, "file"))
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub tabs: Html,
}

#[component]
pub fn Scripts(props: &Props) -> Html {
    use_signal(&scan().changed);
    use_signal(&store().tools);
    let (outcome, running) = (scan().outcome(), scan().running.get());
    let content = match outcome.clone().filter(|outcome| !outcome.uses.is_empty()) {
        Some(outcome) => {
            let tops = RowTops::Even { count: outcome.uses.len(), height: ROW_HEIGHT };
            let row = move |index: usize| draw(&outcome.uses[index], index);
            html! { <VirtualList label="Uses of WebMCP" role="list" {tops} {row} /> }
        }
        None => html! {
            <div class="empty">
                <p>{"A scan reads the page's scripts. It shows where they register tools, and where they use API that Chrome no longer has."}</p>
                if !browser::in_devtools() {
                    <p>{"It needs the WebMCP tab in DevTools."}</p>
                }
            </div>
        },
    };
    html! {
        <>
            <div class="toolbar wrap">
                {props.tabs.clone()}
                <button type="button" data-testid="scan" disabled={!browser::in_devtools()} onclick={|_| scan().start()}>{"Scan scripts"}</button>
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
    use_signal(&scan().changed);
    use_signal(&findings().changed);
    use_signal(&store().tools);
    let outcome = scan().outcome();
    let wanted = use_shown() && outcome.is_none() && !scan().running.get();
    use_effect_with((wanted, top()), |(wanted, _)| _ = wanted.then(|| scan().start()));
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
