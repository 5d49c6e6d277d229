//! Named traces in the browser. Each is stored as the text of its file, which has its own version.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::text::count;
use webmcp_inspector::trace;

use super::secrets::secrets;
use super::traces::{OpenTrace, traces};
use super::{Notice, store, transfer};
use crate::host::pace::in_slices;
use crate::host::storage;

const PREFIX: &str = "trace/";

fn key(name: &str) -> String {
    format!("{PREFIX}{name}")
}

fn fail(doing: &str, name: &str, why: impl std::fmt::Display) {
    store().fail(format!("Cannot {doing} {name}: {why}."));
}

pub async fn names() -> Vec<String> {
    let keys = storage::keys(PREFIX).await.inspect_err(|why| fail("list", "the kept traces", why));
    keys.unwrap_or_default().iter().map(|key| key[PREFIX.len()..].to_owned()).collect()
}

/// Its name without a file's ending.
pub fn stem(open: &OpenTrace) -> String {
    let name = open.name.borrow();
    name.trim_end_matches(".json").trim_end_matches(".trace").to_owned()
}

/// `stem`, with a number after it if it is taken.
pub fn unused(stem: &str, taken: &[String]) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

pub async fn keep_as(open: &OpenTrace, name: &str) {
    if let Some(summary) = write(open, name).await {
        store().notify(Notice::Done(format!("Kept {name} in this browser, {summary}")));
    }
}

/// After the user has changed a trace. One that was not kept is from now on, so that the change is not lost.
pub fn keep_changes(open: Rc<OpenTrace>) {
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
async fn write(open: &OpenTrace, name: &str) -> Option<String> {
    let turn = open.writes.replace(open.writes.get() + 1) + 1;
    let trace = open.without_secrets(&mut secrets().redactor().await).await;
    let text = in_slices(trace.write()).await.inspect_err(|why| fail("keep", name, why)).ok()?;
    // A later state may have been prepared sooner, and this one must not be stored over it.
    if turn == open.writes.get() || *open.name.borrow() != name {
        let written = storage::replace(&key(name), trace::VERSION, |_| Ok(Some(text))).await;
        written.inspect_err(|why| fail("keep", name, why)).ok()?;
    }
    // Another open trace of this name is no longer the kept one, and must not write over it.
    for other in
        traces().planned().into_iter().chain(traces().imported()).filter(|other| *other.name.borrow() == name)
    {
        other.kept.set(false);
    }
    open.name.replace(name.to_owned());
    open.kept.set(true);
    traces().changed.notify();
    Some(trace.with_removals(&format!("with {}.", count(trace.call_count(), "call"))))
}

pub async fn open(name: String) {
    match storage::get(&key(&name)).await {
        Ok(Some(text)) => transfer::open(&name, &text, true).unwrap_or_else(|why| fail("open", &name, why)),
        Ok(None) => fail("open", &name, "it has been deleted"),
        Err(why) => fail("open", &name, why),
    }
}

pub async fn delete(name: String) {
    // The user asked for just this, so its version does not matter.
    storage::replace(&key(&name), u64::MAX, |_| Ok(None))
        .await
        .unwrap_or_else(|why| fail("delete", &name, why));
    traces().changed.notify();
}
