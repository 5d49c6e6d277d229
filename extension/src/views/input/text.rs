//! A string, in the control that suits it.

use js_sys::{JsString, Reflect};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, HtmlInputElement};
use webmcp_inspector::form::{Edit, Instant, Presence, TextKind};

use super::field::Field;
use super::{focus, when};
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn TextControl(field: &Field, text: &AttrValue, kind: &TextKind) -> Html {
    // Whether the plainer control is in use: several lines for one, or text for a date or a masked secret.
    let is_plain = use_mut_ref(|| false);
    let was_switched = use_mut_ref(|| false);
    let redraw = use_force_update();
    let (own_type, switch_text, switch_label) = match kind {
        TextKind::Line | TextKind::Instant | TextKind::Long => ("text", "¶", "Edit on several lines"),
        TextKind::Secret => ("password", "show", "Show the text"),
        TextKind::Date => ("date", "text", "Edit as text"),
        TextKind::Time { .. } => ("time", "text", "Edit as text"),
        TextKind::LocalDateTime { .. } => ("datetime-local", "text", "Edit as text"),
        TextKind::Month => ("month", "text", "Edit as text"),
        TextKind::Week => ("week", "text", "Edit as text"),
        TextKind::Color => ("color", "text", "Edit as text"),
    };
    let is_native = !matches!(own_type, "text" | "password");
    // It stays on afterwards, so that the control does not change under the user's hands.
    if text.contains('\n') || is_native && !can_hold(own_type, text) {
        is_plain.replace(true);
    }
    let plain = *is_plain.borrow();
    use_effect({
        let (was_switched, id) = (was_switched.clone(), field.id.clone());
        move || {
            if was_switched.take() {
                focus::control(&id);
            }
        }
    });
    let switch = Callback::from(move |()| {
        is_plain.replace(!plain);
        was_switched.replace(true);
        redraw.force_update();
    });

    let oninput = field.on(|event| Edit::Set(control(&event).value().into()));
    let (name, state) = (field.name(), field.state());
    if *kind == TextKind::Long || plain && own_type == "text" {
        return html! { <span class="field-text">
            <textarea class={classes!("field-control", field.row.is_secret.then_some("masked"))} id={&field.id} value={text} {oninput} placeholder={state} spellcheck="false"
                data-testid="field" data-path={field.path()} aria-label={name} aria-describedby={field.notes_id()}
                aria-invalid={field.invalid()} aria-required={field.row.required.then_some("true")} />
            <span class="field-extras">{ field.mark_button() }</span>
        </span> };
    }
    let onkeydown = when(&switch, |event: KeyboardEvent| {
        (event.key() == "Enter" && event.shift_key()).then(|| event.prevent_default())
    });
    let set = field.on(|text: String| Edit::Set(text.into()));
    let onpaste = when(&set, pasted_lines);
    let has_seconds =
        matches!(kind, TextKind::Time { seconds: true } | TextKind::LocalDateTime { seconds: true });
    let shows_native = is_native && !plain;
    // A colour input has no empty state, and complains of an empty value.
    let value = if shows_native && *kind == TextKind::Color && text.is_empty() {
        "#000000".into()
    } else {
        text.clone()
    };
    html! { <>
        <span class={classes!("field-text", shows_native.then_some("native"))}>
            <input class={classes!("field-control", text.is_empty().then_some("unset"))} id={&field.id}
                type={if plain { "text" } else { own_type }} step={has_seconds.then_some("1")} {value}
                {oninput} {onkeydown} {onpaste} placeholder={state} spellcheck="false" autocomplete="off"
                data-testid="field" data-path={field.path()} aria-label={name.clone()} aria-describedby={field.notes_id()}
                aria-invalid={field.invalid()} aria-required={field.row.required.then_some("true")} />
            if shows_native && (text.is_empty() || *kind == TextKind::Color) {
                <span class="field-state">{ if text.is_empty() { state } else { text } }</span>
            }
            // Out of the tab order, so that Tab goes from field to field. Each has a way by keyboard.
            <span class="field-extras">
                if field.row.presence != Presence::Present {
                    <button type="button" class="field-button field-chip" tabindex="-1" title="Send an empty string"
                        aria-label={format!("Send an empty string for {name}")}
                        onclick={field.on(|_| Edit::Set("".into()))}>{ "\"\"" }</button>
                }
                { field.mark_button() }
                <button type="button" class="field-button field-chip" tabindex="-1" aria-pressed={plain.to_string()}
                    title={format!("{switch_label} (Shift+Enter)")} aria-label={format!("{switch_label}: {name}")}
                    onclick={switch.reform(|_| ())}>{ switch_text }</button>
            </span>
        </span>
        if *kind == TextKind::Instant {
            { calendar(&name, Instant::read(text), &set) }
        }
    </> }
}

fn calendar(name: &str, instant: Instant, set: &Callback<String>) -> Html {
    let (zone, local) =
        (instant.zone(), Some(instant.local.clone()).filter(|it| can_hold("datetime-local", it)));
    let oninput = when(set, move |event: InputEvent| {
        Some(control(&event).value()).filter(|local| !local.is_empty()).map(|local| instant.at(&local))
    });
    html! {
        <input class="field-instant" type="datetime-local" aria-label={format!("Pick {name}, in {zone}")}
            title={format!("Pick a date and time, in {zone}")} value={local.unwrap_or_default()} {oninput} />
    }
}

/// Whether the browser's input of this type would show `text`, and not blank or change it.
fn can_hold(input_type: &str, text: &str) -> bool {
    let probe = || gloo::utils::document().create_element("input").ok()?.dyn_into::<HtmlInputElement>().ok();
    text.is_empty()
        || probe().is_some_and(|probe| {
            probe.set_type(input_type);
            probe.set_value(text);
            probe.value().eq_ignore_ascii_case(text)
        })
}

/// The field's new text, if the paste has line breaks, which a one-line input would drop.
fn pasted_lines(event: Event) -> Option<String> {
    let clipboard: DataTransfer = Reflect::get(&event, &"clipboardData".into()).ok()?.dyn_into().ok()?;
    let pasted = clipboard.get_data("text/plain").ok()?.replace("\r\n", "\n");
    let input: HtmlInputElement = event.target_dyn_into().filter(|_| pasted.trim_end().contains('\n'))?;
    let (text, start, end) =
        (JsString::from(input.value()), input.selection_start().ok()??, input.selection_end().ok()??);
    event.prevent_default();
    Some(format!("{}{pasted}{}", text.slice(0, start), text.slice(end, text.length())))
}
