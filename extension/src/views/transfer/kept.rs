//! Named traces in the browser. Each is stored as the text of its file, which has its own version.

use std::rc::Rc;
use std::sync::LazyLock;

use futures::lock::Mutex;
use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::secrets::Redactor;
use webmcp_inspector::text::count;
use yew::prelude::*;

use super::desk::{Open, desk};
use super::import;
use crate::pace::in_slices;
use crate::signal::use_shown;
use crate::storage;
use crate::store::{Notice, store};

const PREFIX: &str = "trace/";

fn key(name: &str) -> String {
    format!("{PREFIX}{name}")
}

fn fail(doing: &str, name: &str, why: impl std::fmt::Display) {
    store().notify(Notice::Failed(format!("Cannot {doing} {name}: {why}.")));
}

pub(super) async fn names() -> Vec<String> {
    let keys = storage::keys(PREFIX).await.inspect_err(|why| fail("list", "the kept traces", why));
    keys.unwrap_or_default().iter().map(|key| key[PREFIX.len()..].to_owned()).collect()
}

/// Its name without a file's ending.
pub fn stem(open: &Open) -> String {
    let name = open.name.borrow();
    name.trim_end_matches(".json").trim_end_matches(".trace").to_owned()
}

/// `stem`, with a number after it if it is taken.
pub(super) fn unused(stem: &str, taken: &[String]) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

pub(super) async fn keep_as(open: &Open, name: &str) {
    if let Some(summary) = write(open, name).await {
        store().notify(Notice::Done(format!("Kept {name} in this browser, {summary}")));
    }
}

/// After the user has changed a trace. One that was not kept is from now on, so that the change is not lost.
pub fn keep_changes(open: Rc<Open>) {
    spawn_local(async move {
        let taken = if open.kept.get() { Vec::new() } else { names().await };
        // An earlier change may have got it a name meanwhile.
        let is_new = !open.kept.replace(true);
        let name = if is_new { unused(&stem(&open), &taken) } else { open.name.borrow().clone() };
        open.name.replace(name.clone());
        if write(&open, &name).await.is_some() && is_new {
            store().notify(Notice::Done(format!(
                "The changed trace is kept in this browser as {name}. Download gives you its file."
            )));
        }
    });
}

/// Gives what there is to say about the stored trace. A failure is shown to the user.
async fn write(open: &Open, name: &str) -> Option<String> {
    // One at a time, or an earlier state could be stored over a later one.
    static TURN: LazyLock<Mutex<()>> = LazyLock::new(Mutex::default);
    let _turn = TURN.lock().await;
    let trace = open.without_secrets(&mut Redactor::default()).await;
    let text = in_slices(trace.write()).await.inspect_err(|why| fail("keep", name, why)).ok()?;
    storage::put(&key(name), &text).await.inspect_err(|why| fail("keep", name, why)).ok()?;
    // Another open trace of this name is no longer the kept one, and must not write over it.
    for other in
        desk().planned().into_iter().chain(desk().imported()).filter(|other| *other.name.borrow() == name)
    {
        other.kept.set(false);
    }
    open.name.replace(name.to_owned());
    open.kept.set(true);
    desk().changed.notify();
    Some(format!("with {}. {}", count(trace.call_count(), "call"), trace.removal_summary()))
}

async fn open(name: String) {
    match storage::get(&key(&name)).await {
        Ok(Some(text)) => import::open(&name, &text, true).unwrap_or_else(|why| fail("open", &name, why)),
        Ok(None) => fail("open", &name, "it has been deleted"),
        Err(why) => fail("open", &name, why),
    }
}

async fn delete(name: String) {
    storage::remove(&key(&name)).await.unwrap_or_else(|why| fail("delete", &name, why));
    desk().changed.notify();
}

#[component]
pub fn KeptTraces() -> Html {
    let listed = use_state_eq(Vec::new);
    let doomed = use_state(|| None::<String>);
    let shown = use_shown();
    use_effect_with((shown, listed.setter()), |(_, listed)| {
        let listed = listed.clone();
        let load = Callback::from(move |()| {
            let listed = listed.clone();
            spawn_local(async move { listed.set(names().await) });
        });
        load.emit(());
        let subscription = desk().changed.subscribe(load);
        move || drop(subscription)
    });
    let rows = listed.iter().map(|name| {
        let asks = doomed.as_ref() == Some(name);
        let onopen = {
            let name = name.clone();
            move |_| spawn_local(open(name.clone()))
        };
        let ondelete = {
            let (name, doomed) = (name.clone(), doomed.setter());
            move |_| {
                doomed.set((!asks).then(|| name.clone()));
                if asks {
                    spawn_local(delete(name.clone()));
                }
            }
        };
        let onblur = {
            let doomed = doomed.setter();
            move |_| doomed.set(None)
        };
        let label = if asks { "Delete for good" } else { "Delete" };
        html! {
            <li key={name.as_str()}>
                <button type="button" class="link clip" data-testid="kept" data-name={name.clone()} onclick={onopen}>{name}</button>
                <button type="button" class={if asks { "danger" } else { "link muted" }} data-testid="delete-kept"
                    aria-label={format!("{label}: {name}")} onclick={ondelete} {onblur}>{label}</button>
            </li>
        }
    });
    html! {
        if !listed.is_empty() {
            <section class="kept">
                <h3>{"Kept in this browser"}</h3>
                <ul>{for rows}</ul>
            </section>
        }
    }
}
