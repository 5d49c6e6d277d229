//! A dialog that asks for one line of text.

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{control, takes_escape, with};

#[autoprops]
#[component]
pub fn Ask(
    title: &'static str,
    label: &'static str,
    action: &'static str,
    #[prop_or_default] initial: &String,
    /// Answers that would replace something.
    #[prop_or_default]
    taken: &Vec<String>,
    /// Says why an answer will not do.
    #[prop_or_default]
    check: &Option<Callback<String, Option<String>>>,
    /// `None` if the user cancels.
    onanswer: &Callback<Option<String>>,
) -> Html {
    let (dialog, field) = (use_node_ref(), use_node_ref());
    let text = use_state(|| initial.clone());
    use_effect_with((dialog.clone(), field.clone()), |(dialog, field)| {
        dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
        field.cast::<HtmlInputElement>().inspect(|field| field.select());
    });
    let answer = text.trim().to_owned();
    let replaces = taken.contains(&answer);
    let oninput = with(&text, move |text, event: InputEvent| text.set(control(&event).value()));
    let finish = {
        let (dialog, onanswer) = (dialog.clone(), onanswer.clone());
        Callback::from(move |answer| {
            // Closing it, and not just removing it, gives the focus back to where it was.
            dialog.cast::<HtmlDialogElement>().inspect(|dialog| dialog.close());
            onanswer.emit(answer);
        })
    };
    let fault = check.as_ref().and_then(|check| check.emit(answer.clone()));
    let is_unusable = answer.is_empty() || fault.is_some();
    let onsubmit = finish.reform(move |event: SubmitEvent| {
        event.prevent_default();
        Some(answer.clone())
    });
    let onkeydown = |event| _ = takes_escape(&event);
    html! {
        <dialog class="ask" aria-label={title} ref={dialog} oncancel={finish.reform(|_| None)} {onkeydown}>
            <form {onsubmit}>
                <h2>{title}</h2>
                <label>{label}<input data-testid="answer" autocomplete="off" value={(*text).clone()} ref={field} {oninput} /></label>
                <p class="warn" role="status">{replaces.then_some("A kept trace already has this name.")}{fault}</p>
                <span class="end">
                    <button type="button" onclick={finish.reform(|_| None)}>{"Cancel"}</button>
                    <button class={if replaces { "danger" } else { "primary" }} data-testid="submit-answer" disabled={is_unusable}>
                        {if replaces { "Replace it" } else { action }}
                    </button>
                </span>
            </form>
        </dialog>
    }
}
