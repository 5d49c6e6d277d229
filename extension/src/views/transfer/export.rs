//! The Export menu.

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::report::export::Format;
use webmcp_inspector::trace::Trace;

use crate::state::traces::traces;
use crate::state::transfer::{export, keep};
use crate::state::{View, kept};
use crate::views::prelude::*;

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
    use_signal(&traces().changed);
    let replayed = traces().planned().filter(|_| store().choices().view == View::Replay);
    let selected = if replayed.is_some() { 0 } else { store().choices().log.calls.len() };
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
                let stem = traces()
                    .in_view()
                    .map_or_else(|| Trace::file_stem_of(&store().recording()), |open| kept::stem(&open));
                question.set(Some(Question::Name(kept::unused(&stem, &names), names)));
            });
        }
    };
    let onanswer = with(&question, move |question, answer: Option<String>| {
        match (&**question, answer) {
            (Some(Question::Prompt), Some(prompt)) => {
                spawn_local(export(Format::Evals, only_selected, prompt))
            }
            (Some(Question::Name(..)), Some(name)) => spawn_local(keep(only_selected, name)),
            _ => {}
        }
        question.set(None);
    });
    // A tick is for one export, or a later one would silently hold less than the log.
    let onopen = with(&wants_selection.setter(), |wants_selection, ()| wants_selection.set(false));
    let onchange = move |_| wants_selection.set(!only_selected);
    html! {
        <>
            <Menu label="Export" testid="export" {onopen}>
                if let Some(open) = replayed {
                    <span class="setting muted" data-testid="export-subject">{format!("The replay's trace, {}", clipped(&open.name.borrow(), 40))}</span>
                    <hr />
                }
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
