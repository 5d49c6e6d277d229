//! The control for each kind of value.

use webmcp_inspector::form::{Choice, Control, Edit, Presence};

use super::choice::ChoiceControl;
use super::field::Field;
use super::text::TextControl;
use crate::views::prelude::*;

pub fn draw(field: &Field) -> Html {
    match &field.row.control {
        Control::Text { text, kind } => {
            html! { <TextControl field={field.clone()} text={text.clone()} kind={*kind} /> }
        }
        Control::Choice { choices, selected } => {
            html! { <ChoiceControl field={field.clone()} choices={choices.clone()} selected={selected.clone()} /> }
        }
        Control::Number { text } => number(field, text),
        Control::Boolean { checked } => boolean(field, *checked),
        Control::Set { choices, chosen } => set(field, choices, chosen),
        Control::Group { is_array, entries } => group(field, *is_array, *entries),
        Control::Json { text } => json(field, text),
        Control::Add { is_array } => {
            add(field, if *is_array { "Add item" } else { "Add key" }, "field-add", Edit::Append)
        }
    }
}

/// A text input, because one of type `number` hides what was typed and reads it by locale.
fn number(field: &Field, text: &str) -> Html {
    html! { <span class="field-text">
        <input class={classes!("field-control", field.row.is_secret.then_some("masked"))} id={&field.id} type="text" inputmode="decimal" value={text.to_owned()}
            oninput={field.on(|event| Edit::TypeNumber(control(&event).value()))} placeholder={field.state()}
            spellcheck="false" autocomplete="off" data-testid="field" data-path={field.path()} aria-label={field.name()}
            aria-describedby={field.notes_id()} aria-invalid={field.invalid()}
            aria-required={field.row.required.then_some("true")} />
        <span class="field-extras">{ field.mark_button() }</span>
    </span> }
}

fn boolean(field: &Field, checked: bool) -> Html {
    let is_set = field.row.presence == Presence::Present;
    html! {
        <label class="field-flat">
            <input id={&field.id} type="checkbox" {checked} onchange={field.on(|event: Event| {
                    Edit::Set(control(&event).checked().into())
                })}
                data-testid="field" data-path={field.path()} aria-label={field.name()}
                aria-describedby={field.notes_id()} aria-invalid={field.invalid()} />
            if is_set { <code>{ checked }</code> } else { <span class="field-state">{ field.state() }</span> }
        </label>
    }
}

fn set(field: &Field, choices: &[Choice], chosen: &[usize]) -> Html {
    let boxes = choices.iter().enumerate().map(|(index, choice)| {
        let (value, place) = (choice.value.clone(), chosen.iter().position(|&other| other == index));
        html! {
            <label>
                <input type="checkbox" checked={place.is_some()} onchange={field.on(move |_| Edit::Toggle(value.clone()))} />
                { &choice.label }
                if let Some(place) = place.filter(|_| !chosen.is_sorted()) {
                    <sup title="Its place in the array">{ place + 1 }</sup>
                }
            </label>
        }
    });
    html! {
        <div class="field-flat" role="group" id={&field.id} data-testid="field" data-path={field.path()}
            aria-label={field.name()} aria-describedby={field.notes_id()}>
            { for boxes }
            if field.row.presence != Presence::Present {
                <span class="field-state">{ field.state() }</span>
                { send_empty_array(field) }
            } else if chosen.is_empty() {
                <span class="field-state">{ "[] (empty)" }</span>
            }
        </div>
    }
}

fn send_empty_array(field: &Field) -> Html {
    let label = format!("Send an empty array for {}", field.name());
    field.button("field-chip quiet", "[]", label, Edit::Set(serde_json::json!([])))
}

fn group(field: &Field, is_array: bool, entries: usize) -> Html {
    let summary = match (is_array, entries) {
        (true, 0) => "[] (empty)".into(),
        (false, 0) => "{} (empty)".into(),
        (true, _) => count(entries, "item"),
        (false, _) => count(entries, "key"),
    };
    match field.row.presence {
        _ if field.row.picker.is_some() => Html::default(),
        Presence::Present => html! {
            <span class="field-count field-state" data-testid="field" data-path={field.path()}>{ summary }</span>
        },
        Presence::Absent | Presence::Null | Presence::Withheld => html! {
            <span class="field-flat">
                { if is_array { add(field, "Add item", "field", Edit::Append) } else { add(field, "Add", "field", Edit::Create) } }
                <span class="field-state">{ field.state() }</span>
                if is_array { { send_empty_array(field) } }
            </span>
        },
    }
}

fn add(field: &Field, text: &'static str, handle: &'static str, edit: Edit) -> Html {
    html! {
        <button type="button" class="link field-add" id={&field.id} data-testid={handle} data-path={field.path()}
            aria-label={format!("{text}: {}", field.name())} onclick={field.on(move |_| edit.clone())}>
            { "+ " }{ text }
        </button>
    }
}

fn json(field: &Field, text: &str) -> Html {
    let placeholder = if field.row.presence == Presence::Present {
        "JSON".into()
    } else {
        format!("{} (JSON)", field.state())
    };
    html! {
        <textarea class="field-control field-json" id={&field.id} value={text.to_owned()} {placeholder} title="Any JSON value"
            oninput={field.on(|event| Edit::TypeJson(control(&event).value()))} spellcheck="false"
            data-testid="field" data-path={field.path()} aria-label={format!("{}, as JSON", field.name())}
            aria-describedby={field.notes_id()} aria-invalid={field.invalid()} />
    }
}
