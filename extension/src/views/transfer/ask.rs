//! A dialog that asks for one line of text.

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub label: &'static str,
    pub action: &'static str,
    #[prop_or_default]
    pub initial: String,
    /// Answers that would replace something.
    #[prop_or_default]
    pub taken: Vec<String>,
    /// `None` if the user cancels.
    pub onanswer: Callback<Option<String>>,
}

#[component]
pub fn Ask(props: &Props) -> Html {
    let (dialog, field) = (use_node_ref(), use_node_ref());
    let text = use_state(|| props.initial.clone());
    use_effect_with((dialog.clone(), field.clone()), |(dialog, field)| {
        dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
        field.cast::<HtmlInputElement>().inspect(|field| field.select());
    });
    let answer = text.trim().to_owned();
    let replaces = props.taken.contains(&answer);
    let oninput = {
        let text = text.setter();
        move |event: InputEvent| text.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let finish = {
        let (dialog, onanswer) = (dialog.clone(), props.onanswer.clone());
        Callback::from(move |answer| {
            // Closing it, and not just removing it, gives the focus back to where it was.
            dialog.cast::<HtmlDialogElement>().inspect(|dialog| dialog.close());
            onanswer.emit(answer);
        })
    };
    let is_empty = answer.is_empty();
    let onsubmit = finish.reform(move |event: SubmitEvent| {
        event.prevent_default();
        Some(answer.clone())
    });
    // DevTools opens its drawer on an Escape that reaches it.
    let onkeydown = |event: KeyboardEvent| _ = (event.key() == "Escape").then(|| event.stop_propagation());
    html! {
        <dialog class="ask" aria-label={props.title} ref={dialog} oncancel={finish.reform(|_| None)} {onkeydown}>
            <form {onsubmit}>
                <h2>{props.title}</h2>
                <label>{props.label}<input data-testid="answer" autocomplete="off" value={(*text).clone()} ref={field} {oninput} /></label>
                <p class="warn" role="status">{replaces.then_some("A kept trace already has this name.")}</p>
                <span class="end">
                    <button type="button" onclick={finish.reform(|_| None)}>{"Cancel"}</button>
                    <button class={if replaces { "danger" } else { "primary" }} data-testid="submit-answer" disabled={is_empty}>
                        {if replaces { "Replace it" } else { props.action }}
                    </button>
                </span>
            </form>
        </dialog>
    }
}
