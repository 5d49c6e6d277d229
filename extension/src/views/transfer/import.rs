//! Opens a trace or an evals.json, from the file picker or from a drop. Opening runs nothing.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::futures::read_as_text;
use wasm_bindgen::JsCast;
use web_sys::{FileList, HtmlInputElement};
use webmcp_inspector::text::count;
use webmcp_inspector::trace::{self, Trace};
use yew::prelude::*;

use super::desk::{Open, desk};
use crate::store::{Notice, View, store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    #[prop_or_default]
    pub class: &'static str,
    pub testid: &'static str,
}

#[component]
pub fn ImportButton(props: &Props) -> Html {
    let picker = use_node_ref();
    let onclick = {
        let picker = picker.clone();
        move |_| _ = picker.cast::<HtmlInputElement>().inspect(|picker| picker.click())
    };
    let onchange = |event: Event| {
        let picker = event.target_unchecked_into::<HtmlInputElement>();
        import(picker.files());
        // Otherwise choosing the same file again would be no change.
        picker.set_value("");
    };
    html! {
        <>
            <button type="button" class={props.class} data-testid={props.testid} title="Open a trace or an evals.json" {onclick}>{props.label}</button>
            <input type="file" accept=".json,application/json" hidden=true data-testid={format!("{}-file", props.testid)} ref={picker} {onchange} />
        </>
    }
}

#[component]
pub fn DropTarget() -> Html {
    let hovering = use_state_eq(|| false);
    use_effect_with(hovering.setter(), |hovering| {
        let listeners = ["dragenter", "dragover", "dragleave", "drop"].map(|kind| {
            let (hovering, options) = (hovering.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&gloo::utils::window(), kind, options, move |event| {
                let event = event.unchecked_ref::<DragEvent>();
                // Text that is dragged into a field is the field's business.
                let Some(data) =
                    event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                hovering.set(kind != "drop" && (kind != "dragleave" || event.related_target().is_some()));
                if kind == "drop" {
                    import(data.files());
                }
            })
        });
        move || drop(listeners)
    });
    html! {
        if *hovering {
            <div class="drop-target" data-testid="drop-target">{"Drop a trace or an evals.json to open it"}</div>
        }
    }
}

fn import(files: Option<FileList>) {
    let Some(files) = files else { return };
    let Some(file) = files.get(0).map(gloo::file::File::from) else { return };
    if files.length() > 1 {
        return store().notify(Notice::Failed("Open one file at a time.".into()));
    }
    wasm_bindgen_futures::spawn_local(async move {
        let name = file.name();
        if let Err(why) = read(&file).await.and_then(|text| open(&name, &text, false)) {
            store().notify(Notice::Failed(format!("Cannot open {name}: {why}.")));
        }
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
    let open = Open::new(name.to_owned(), trace, kept);
    desk().plan(Some(open.clone()).filter(|_| calls > 0));
    if is_recorded {
        desk().show(&open);
    } else {
        store().choose(|choices| choices.view = View::Replay);
        store()
            .notify(Notice::Done(format!("{name} has {} to replay. Nothing has run.", count(calls, "step"))));
    }
    Ok(())
}
