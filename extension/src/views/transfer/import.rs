//! Opens a trace or an evals.json, from the file picker or from a drop. Opening runs nothing.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use crate::state::transfer::import;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn ImportButton(
    label: &'static str,
    #[prop_or_default] class: &'static str,
    testid: &'static str,
) -> Html {
    let picker = use_node_ref();
    let onclick = with(&picker, move |picker, _| {
        _ = picker.cast::<HtmlInputElement>().inspect(|picker| picker.click())
    });
    let onchange = |event: Event| {
        let picker = control(&event);
        import(picker.files());
        // Otherwise choosing the same file again would be no change.
        picker.set_value("");
    };
    html! {
        <>
            <button type="button" {class} data-testid={testid} title="Open a trace or an evals.json" {onclick}>{label}</button>
            <input type="file" accept=".json,application/json" hidden=true data-testid={format!("{}-file", testid)} ref={picker} {onchange} />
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
