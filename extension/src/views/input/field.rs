//! One row of the form: its name, control, buttons and notes.

use serde_json::Value;
use webmcp_inspector::form::{Control, Edit, Label, Picker, Presence, Row};
use webmcp_inspector::json::pointer;
use webmcp_inspector::text::shorten;

use super::dropdown::Dropdown;
use super::notes::Notes;
use super::{controls, when};
use crate::host;
use crate::views::prelude::*;

/// Deeper rows are indented no further, to leave room for their controls.
const MAX_INDENT: usize = 8;

/// A row, with what its parts need in order to name and edit it.
#[derive(Clone, PartialEq, Properties)]
pub struct Field {
    pub row: Rc<Row>,
    /// The control's element id.
    pub id: AttrValue,
    pub on_edit: Callback<(String, Edit)>,
    /// With whether it is to be a secret.
    pub on_mark: Callback<(String, bool)>,
}

impl Field {
    /// A handler that makes an edit of this value from its event.
    pub fn on<E: 'static>(&self, edit: impl Fn(E) -> Edit + 'static) -> Callback<E> {
        let pointer = self.row.pointer.clone();
        self.on_edit.reform(move |event| (pointer.clone(), edit(event)))
    }

    pub fn path(&self) -> AttrValue {
        self.row.pointer.clone().into()
    }

    /// What assistive technology calls it: its whole path, since indentation cannot be heard.
    pub fn name(&self) -> String {
        let keys: Vec<_> = pointer::keys(&self.row.pointer).collect();
        if keys.is_empty() { "input".into() } else { shorten(&keys.join(" "), 200).into_owned() }
    }

    pub fn notes_id(&self) -> String {
        format!("{}-notes", self.id)
    }

    pub fn invalid(&self) -> Option<&'static str> {
        (!self.row.problems.is_empty()).then_some("true")
    }

    /// What a control that looks empty stands for.
    pub fn state(&self) -> &'static str {
        match self.row.presence {
            Presence::Absent if self.row.keeps_page_value => "not sent: keeps the page's value",
            Presence::Absent => "not sent",
            Presence::Null => "null",
            Presence::Withheld => "enter again",
            Presence::Present => "\"\" (empty)",
        }
    }

    /// A handler that turns round whether it is a secret.
    fn on_switch_mark<E: 'static>(&self) -> Callback<E> {
        let (at, is_secret) = (self.row.pointer.clone(), self.row.is_secret);
        self.on_mark.reform(move |_| (at.clone(), !is_secret))
    }

    pub fn mark_button(&self) -> Html {
        let title = match self.row.is_secret {
            true => "A secret: masked, and never stored or exported. Click if it is not one (Alt+Enter)",
            false => "Mark as a secret: masked, and never stored or exported (Alt+Enter)",
        };
        html! {
            <button type="button" class="field-button field-chip" tabindex="-1" aria-pressed={self.row.is_secret.to_string()}
                {title} aria-label={format!("Secret: {}", self.name())} data-testid="mark-secret" data-path={self.path()}
                onclick={self.on_switch_mark()}>{ "secret" }</button>
        }
    }

    pub fn button(&self, class: &'static str, text: &'static str, label: String, edit: Edit) -> Html {
        html! {
            <button type="button" class={classes!("field-button", class)} title={label.clone()} aria-label={label}
                onclick={self.on(move |_| edit.clone())}>{ text }</button>
        }
    }
}

#[autoprops]
#[component]
pub fn FieldRow(
    row: &Rc<Row>,
    on_edit: &Callback<(String, Edit)>,
    on_mark: &Callback<(String, bool)>,
) -> Html {
    let id = use_memo((), |()| AttrValue::from(format!("field-{}", host::unique_number())));
    let field =
        Field { row: row.clone(), id: (*id).clone(), on_edit: on_edit.clone(), on_mark: on_mark.clone() };
    let is_bare_root = row.label == Label::Root && matches!(row.control, Control::Group { .. });
    if is_bare_root && row.picker.is_none() && row.problems.is_empty() {
        return Html::default();
    }
    let indent = row.depth.saturating_sub(1).min(MAX_INDENT);
    let can_mark = matches!(row.control, Control::Text { .. } | Control::Number { .. });
    let onkeydown = can_mark.then(|| {
        when(&field.on_switch_mark(), |event: KeyboardEvent| {
            (event.key() == "Enter" && event.alt_key()).then_some(())
        })
    });
    html! {
        <div {onkeydown} class={classes!("field", (row.label == Label::End).then_some("field-end"))}
            style={(indent > 0).then(|| format!("--indent:{indent}"))} data-row={field.path()}>
            { name(&field) }
            <div class="field-body">
                <div class="field-line">
                    { row.picker.as_ref().map(|variants| picker(&field, variants)) }
                    if !is_bare_root { { controls::draw(&field) } }
                    { buttons(&field) }
                </div>
                <Notes ..field.clone() />
            </div>
        </div>
    }
}

fn name(field: &Field) -> Html {
    let text = match &field.row.label {
        Label::End => return Html::default(),
        Label::Key(key) => {
            return html! {
                <input class="field-key" type="text" value={key.clone()} spellcheck="false" autocomplete="off"
                    placeholder="\"\" (empty key)" aria-label={format!("Key of {}", field.name())}
                    data-testid="field-key" data-path={field.path()}
                    oninput={field.on(|event| Edit::Rename(control(&event).value()))} />
            };
        }
        Label::Root => "input".into(),
        Label::Name(name) if name.is_empty() => "\"\"".into(),
        Label::Name(name) => shorten(name, 200).into_owned(),
        Label::Item { index, .. } => format!("[{index}]"),
    };
    html! {
        <label class="field-name" for={&field.id}>
            { text }
            if field.row.required && field.row.label != Label::Root {
                <span class="field-required" title="Required">{ "\u{a0}*" }</span>
            }
        </label>
    }
}

fn picker(field: &Field, Picker { labels, picked }: &Picker) -> Html {
    // For an object or array, the picker is the value's own control.
    let stands_alone = matches!(field.row.control, Control::Group { .. });
    let unpicked = picked.is_none().then(|| match field.row.presence {
        Presence::Present => "other",
        _ => field.state(),
    });
    let options =
        labels.iter().enumerate().map(|(index, label)| (index, label.clone().into(), label.clone().into()));
    html! {
        <Dropdown field={field.clone()} is_picker={!stands_alone} options={options.collect::<Vec<_>>()} selected={*picked}
            extra={unpicked.map(AttrValue::from)}
            on_choose={field.on(|index: Option<usize>| index.map_or(Edit::Remove, Edit::Pick))} />
    }
}

fn buttons(field: &Field) -> Html {
    let (row, name) = (&field.row, field.name());
    if matches!(row.label, Label::Root | Label::End) {
        return Html::default();
    }
    let is_null = row.presence == Presence::Null;
    let can_remove = row.presence != Presence::Absent
        || matches!(&row.control, Control::Json { text } if !text.is_empty());
    let (remove, remove_class) = match row.label {
        Label::Name(_) => {
            (format!("Do not send {name}"), if row.required { "field-remove quiet" } else { "field-remove" })
        }
        _ => (format!("Remove {name}"), "field-remove"),
    };
    html! { <>
        if row.nullable {
            <button type="button" class="field-button field-chip" aria-pressed={is_null.to_string()}
                aria-label={format!("Send null for {name}")} title="Send null"
                onclick={field.on(move |_| if is_null { Edit::Create } else { Edit::Set(Value::Null) })}>{ "null" }</button>
        }
        if let Label::Item { index, can_move_up, can_move_down } = row.label {
            if can_move_up { { field.button("field-up", "↑", format!("Move {name} up"), Edit::MoveTo(index - 1)) } }
            if can_move_down { { field.button("field-down", "↓", format!("Move {name} down"), Edit::MoveTo(index + 1)) } }
        }
        if can_remove {
            { field.button(remove_class, "×", remove, Edit::Remove) }
        } else {
            <span class="field-remove" />
        }
    </> }
}
