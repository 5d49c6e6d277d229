//! Traces on their way in and out: import, export, and the log as a plan. Opening one runs nothing.

use std::rc::Rc;

use gloo::file::futures::read_as_text;
use web_sys::FileList;
use webmcp_inspector::recording::CallId;
use webmcp_inspector::report::export::Format;
use webmcp_inspector::secrets::Redactor;
use webmcp_inspector::text::count;
use webmcp_inspector::trace::{self, Draft, Trace};

use super::secrets::secrets;
use super::traces::{OpenTrace, traces};
use super::{Notice, View, kept, store};
use crate::host;
use crate::host::pace::in_slices;

pub fn import(files: Option<FileList>) {
    let Some(files) = files else { return };
    let Some(file) = files.get(0).map(gloo::file::File::from) else { return };
    if files.length() > 1 {
        return store().fail("Open one file at a time.");
    }
    store().attempt(async move {
        let (name, text) = (file.name(), read(&file).await);
        text.and_then(|text| open(&name, &text, false)).map_err(|why| format!("Cannot open {name}: {why}."))
    });
}

async fn read(file: &gloo::file::File) -> Result<String, String> {
    let size = usize::try_from(file.size()).unwrap_or(usize::MAX);
    trace::check_size(size).map_err(|error| error.to_string())?;
    let text = read_as_text(file).await.map_err(|error| error.to_string())?;
    // The browser reports no bad bytes: it puts a longer U+FFFD for each.
    if text.len() > size && text.contains('\u{fffd}') {
        return Err("it is not valid UTF-8 text. Save it as UTF-8".into());
    }
    Ok(text)
}

pub(super) fn open(name: &str, text: &str, kept: bool) -> Result<(), String> {
    let trace = Trace::parse_steps(text).map_err(|error| error.to_string())?;
    let (calls, is_recorded) = (trace.call_count(), trace.is_recorded());
    let open = OpenTrace::new(name.to_owned(), trace, kept);
    traces().plan(Some(open.clone()).filter(|_| calls > 0));
    if is_recorded {
        traces().show(&open);
    } else {
        store().choose(|choices| choices.view = View::Replay);
        store()
            .notify(Notice::Done(format!("{name} has {} to replay. Nothing has run.", count(calls, "step"))));
    }
    if let Some(doubt) = open.doubts.first() {
        store().fail(format!("In {name}, {}", doubt.replace('`', "")));
    }
    Ok(())
}

/// An open trace, or else the log or its selected calls, without secrets, and what knows those.
async fn shown_trace(open: Option<Rc<OpenTrace>>, selection: Option<Vec<CallId>>) -> (Trace, Redactor) {
    let mut redactor = secrets().redactor().await;
    let trace = match (open, selection) {
        (Some(open), None) => open.without_secrets(&mut redactor).await,
        (imported, selection) => {
            let draft = || Draft::of(&store().recording(), selection.as_deref());
            let mut trace = in_slices(async { draft().finish(&mut redactor).await }).await;
            imported.inspect(|open| open.with_trace(|whole| trace.take_checks(&whole.checks)));
            trace
        }
    };
    (trace, redactor)
}

fn selection(only_selected: bool) -> Option<Vec<CallId>> {
    only_selected.then(|| store().choices().log.calls.iter().copied().collect())
}

pub async fn export(format: Format, only_selected: bool, prompt: String) {
    let open = traces().in_view();
    let stem = open.as_deref().map(kept::stem);
    // A tool list is the present page's, wherever the calls were made.
    let no_calls = (format == Format::Tools && store().is_live()).then(Vec::new);
    let (trace, mut redactor) = shown_trace(open, selection(only_selected).or(no_calls)).await;
    download(&stem.unwrap_or_else(|| trace.file_stem()), format, &trace, &redactor.prompt(&prompt)).await;
}

pub async fn keep(only_selected: bool, name: String) {
    let open = match traces().in_view() {
        Some(open) if !only_selected => open,
        open => OpenTrace::new(name.clone(), shown_trace(open, selection(only_selected)).await.0, false),
    };
    kept::keep_as(&open, &name).await;
}

/// Saves a trace that has no secrets in it, and says what it lacks.
pub async fn download(stem: &str, format: Format, trace: &Trace, prompt: &str) {
    let name = format!("{stem}{}", format.suffix());
    store().notify(match in_slices(format.write(trace, prompt)).await {
        Ok(text) => {
            let kind = if format == Format::Markdown { "text/markdown" } else { "application/json" };
            host::download(&name, kind, &text);
            let what = if format == Format::Tools {
                "the tools".to_owned()
            } else {
                count(trace.call_count(), "call")
            };
            Notice::Done(format.with_removals(&format!("Exported {what} to {name}."), trace, &text))
        }
        Err(why) => Notice::Failed(format!("Cannot export: {why}.")),
    });
}

/// Plans the calls that the Log shows. Their secrets are at hand, so it need not ask for them.
pub async fn plan_shown_calls(only_selected: bool) {
    if let Some(open) = traces().imported().filter(|_| !only_selected) {
        return traces().plan(Some(open));
    }
    let (trace, redactor) = shown_trace(traces().imported(), selection(only_selected)).await;
    let open = OpenTrace::new(trace.file_stem(), trace, false);
    open.driver().update(|replay| replay.take_over(&redactor, only_selected, &store().live()));
    traces().plan(Some(open));
}

pub fn plan_selected_calls() {
    store().choose(|choices| choices.view = View::Replay);
    wasm_bindgen_futures::spawn_local(plan_shown_calls(true));
}
