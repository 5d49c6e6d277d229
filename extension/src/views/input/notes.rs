//! The lines under a control: its problems, then what the schema says of it.

use webmcp_inspector::form::{Edit, Label, Presence, Row};
use webmcp_inspector::text::shorten;

use super::field::Field;
use crate::views::prelude::*;

/// A longer description is folded.
const FOLDED_LENGTH: usize = 180;
const MAX_PROBLEMS: usize = 5;

#[component]
pub fn Notes(field: &Field) -> Html {
    let unfolded = use_state(|| false);
    let (row, about) = (&field.row, &field.row.about);
    let description = description(row);
    let folded = shorten(description, FOLDED_LENGTH);
    let is_long = folded != description;
    let toggle = with(&unfolded, move |unfolded, _| unfolded.set(!**unfolded));
    // Pydantic gives every optional field this default, and the null button already offers it.
    let default = about.default.as_ref().filter(|default| !(default.is_null() && row.nullable));
    html! {
        <div class="field-notes" id={field.notes_id()}>
            { for row.problems.iter().take(MAX_PROBLEMS).map(|problem| html! {
                <div class="field-problem" data-testid="field-problem" data-path={field.path()}>{ problem }</div>
            }) }
            if let Some(warning) = &row.warning { <div class="field-warning">{ warning }</div> }
            if !description.is_empty() {
                <span class={classes!("field-description", unfolded.then_some("unfolded"))}>
                    { if *unfolded { description } else { &folded } }
                    if is_long {
                        { " " }
                        <button type="button" class="link" aria-expanded={unfolded.to_string()} onclick={toggle}>
                            { if *unfolded { "Less" } else { "More" } }
                        </button>
                    }
                </span>
            }
            if let Some(source) = row.description_source {
                <span title="The markup that Chrome took this description from">{ "from " }<code>{ source }</code></span>
            }
            if !about.rules.is_empty() { <span>{ &about.rules }</span> }
            if let Some(default) = default.cloned() {
                <span>
                    { "default " }
                    <button type="button" class="link"
                        title={if row.presence == Presence::Absent { "Not sent unless you choose it" } else { "Use the default" }}
                        aria-label={format!("Use the default for {}: {}", field.name(), shorten(&default.to_string(), 60))}
                        onclick={let default = default.clone(); field.on(move |_| Edit::Set(default.clone()))}>
                        { shorten(&default.to_string(), 60).into_owned() }
                    </button>
                </span>
            }
        </div>
    }
}

/// The description, or else a title that says more than the name does.
fn description(row: &Row) -> &str {
    let letters = |text: &str| {
        text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase()
    };
    match &row.label {
        _ if !row.about.description.trim().is_empty() => row.about.description.trim(),
        Label::Name(name) if row.picker.is_none() && letters(name) != letters(&row.about.title) => {
            &row.about.title
        }
        _ => "",
    }
}
