//! The Export menu.

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::report::export::Format;
use webmcp_inspector::secrets::Redactor;
use webmcp_inspector::text::count;
use webmcp_inspector::trace::{Draft, Trace};
use yew::prelude::*;

use super::ask::Ask;
use super::desk::{Open, desk};
use super::kept;
use crate::browser;
use crate::pace::in_slices;
use crate::signal::use_signal;
use crate::store::{Notice, store};
use crate::widgets::Menu;

#[derive(Clone, PartialEq)]
enum Question {
    Prompt,
    /// With the name to suggest, and those that are taken.
    Name(String, Vec<String>),
}

#[component]
pub fn ExportMenu() -> Html {
    use_signal(&store().chosen);
    let wants_selection = use_state(|| false);
    let question = use_state(|| None::<Question>);
    let selected = store().choices().calls.len();
    let only_selected = *wants_selection && selected > 0;

    let formats = Format::ALL.map(|format| {
        let question = question.setter();
        let onclick = move |_| match format {
            Format::Evals => question.set(Some(Question::Prompt)),
            _ => spawn_local(export(format, only_selected, String::new())),
        };
        let testid = format!("export-{}", format!("{format:?}").to_lowercase());
        html! { <button type="button" data-testid={testid} {onclick}>{format.label()}{(format == Format::Evals).then_some("…")}</button> }
    });
    let onkeep = {
        let question = question.setter();
        move |_| {
            let question = question.clone();
            spawn_local(async move {
                let names = kept::names().await;
                let stem = desk()
                    .imported()
                    .map_or_else(|| Trace::file_stem_of(&store().recording()), |open| kept::stem(&open));
                question.set(Some(Question::Name(kept::unused(&stem, &names), names)));
            });
        }
    };
    let onanswer = {
        let question = question.clone();
        Callback::from(move |answer: Option<String>| {
            match (&*question, answer) {
                (Some(Question::Prompt), Some(prompt)) => {
                    spawn_local(export(Format::Evals, only_selected, prompt))
                }
                (Some(Question::Name(..)), Some(name)) => spawn_local(keep(only_selected, name)),
                _ => {}
            }
            question.set(None);
        })
    };
    let onchange = move |_| wants_selection.set(!only_selected);
    html! {
        <>
            <Menu label="Export" testid="export">
                if selected > 0 {
                    <label class="setting">
                        <input type="checkbox" data-testid="export-selection" checked={only_selected} {onchange} />
                        {format!("Only the {}", count(selected, "selected call"))}
                    </label>
                    <hr />
                }
                {for formats}
                <hr />
                <button type="button" data-testid="keep" onclick={onkeep}>{"Keep in this browser…"}</button>
            </Menu>
            {match (*question).clone() {
                Some(Question::Prompt) => html! {
                    <Ask title="Export as evals.json" label="What would a user ask for, to get these calls?" action="Export" {onanswer} />
                },
                Some(Question::Name(initial, taken)) => html! {
                    <Ask title="Keep in this browser" label="Name, as the Replay view will list it" action="Keep" {initial} {taken} {onanswer} />
                },
                None => Html::default(),
            }}
        </>
    }
}

/// What the views show, without secrets, and what knows those.
pub async fn shown_trace(only_selected: bool) -> (Trace, Redactor) {
    let selection: Option<Vec<_>> = only_selected.then(|| store().choices().calls.iter().copied().collect());
    let mut redactor = Redactor::default();
    let trace = match (desk().imported(), selection) {
        (Some(open), None) => open.without_secrets(&mut redactor).await,
        (imported, selection) => {
            let draft = || Draft::of(&store().recording(), selection.as_deref());
            let mut trace = in_slices(async { draft().finish(&mut redactor).await }).await;
            trace.checks =
                imported.map(|open| open.with_trace(|trace| trace.checks.clone())).unwrap_or_default();
            trace
        }
    };
    (trace, redactor)
}

async fn export(format: Format, only_selected: bool, prompt: String) {
    let stem = desk().imported().map(|open| kept::stem(&open));
    let (trace, mut redactor) = shown_trace(only_selected).await;
    download(&stem.unwrap_or_else(|| trace.file_stem()), format, &trace, &redactor.prose(&prompt)).await;
}

async fn keep(only_selected: bool, name: String) {
    let open = match desk().imported().filter(|_| !only_selected) {
        Some(open) => open,
        None => Open::new(name.clone(), shown_trace(only_selected).await.0, false),
    };
    kept::keep_as(&open, &name).await;
}

/// Saves a trace that has no secrets in it, and says what it lacks.
pub async fn download(stem: &str, format: Format, trace: &Trace, prompt: &str) {
    let name = format!("{stem}{}", format.suffix());
    store().notify(match in_slices(format.write(trace, prompt)).await {
        Ok(text) => {
            browser::download(
                &name,
                if format == Format::Markdown { "text/markdown" } else { "application/json" },
                &text,
            );
            let what = if format == Format::Tools {
                "the tools".to_owned()
            } else {
                count(trace.call_count(), "call")
            };
            Notice::Done(format!("Exported {what} to {name}. {}", trace.removal_summary()))
        }
        Err(why) => Notice::Failed(format!("Cannot export: {why}.")),
    });
}
