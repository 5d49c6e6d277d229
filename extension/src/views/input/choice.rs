//! One value from a list, of any length.

use webmcp_inspector::form::{Choice, Edit, Label, Selected};
use webmcp_inspector::text::shorten;

use super::dropdown::Dropdown;
use super::field::Field;
use super::when;
use crate::views::prelude::*;

/// A longer list gets a filter, and its dropdown holds only the first matches.
const MAX_UNFILTERED: usize = 300;
const MAX_MATCHES: usize = 100;

#[autoprops]
#[component]
pub fn ChoiceControl(field: &Field, choices: &Rc<Vec<Choice>>, selected: &Selected) -> Html {
    let filter = use_state(AttrValue::default);
    let is_long = choices.len() > MAX_UNFILTERED;
    let matches = use_memo((choices.clone(), (*filter).clone()), |(choices, filter)| {
        let wanted = filter.trim().to_lowercase();
        let is_match = |index: &usize| {
            !is_long || wanted.is_empty() || choices[*index].label.to_lowercase().contains(&wanted)
        };
        let mut matches: Vec<usize> = (0..choices.len()).filter(is_match).collect();
        // An exact match must not be crowded out by longer ones.
        matches.sort_by_key(|&index| !choices[index].label.eq_ignore_ascii_case(&wanted));
        matches
    });
    let (chosen, extra) = match selected {
        Selected::Listed(index) => (Some(*index), "not sent".into()),
        Selected::Nothing => (None, field.state().into()),
        Selected::Other(json) => (None, format!("{} (not in the list)", shorten(json, 120)).into()),
    };
    let shown = &matches[..matches.len().min(if is_long { MAX_MATCHES } else { usize::MAX })];
    let options = chosen.iter().filter(|index| !shown.contains(index)).chain(shown).map(|&index| {
        let Choice { value, label } = &choices[index];
        (index, value.as_str().map_or_else(|| value.to_string(), String::from).into(), label.clone().into())
    });
    // Choosing "not sent" for an entry of a list or map would remove its row.
    let has_extra = chosen.is_none() || matches!(field.row.label, Label::Name(_));
    let on_choose = field.on({
        let choices = choices.clone();
        move |index: Option<usize>| {
            index
                .and_then(|index| choices.get(index))
                .map_or(Edit::Remove, |choice| Edit::Set(choice.value.clone()))
        }
    });
    let first = shown.first().copied();
    let onkeydown = when(&on_choose, move |event: KeyboardEvent| {
        (event.key() == "Enter" && is_plain(&event) && first.is_some()).then_some(first)
    });
    html! { <>
        <Dropdown field={field.clone()} options={options.collect::<Vec<_>>()} selected={chosen}
            extra={has_extra.then_some::<AttrValue>(extra)} {on_choose} />
        if is_long {
            <input class="field-filter" type="search" value={(*filter).clone()} {onkeydown}
                placeholder={format!("Filter {} options", choices.len())} title="Enter chooses the first match"
                aria-label={format!("Filter the options of {}", field.name())}
                oninput={with(&filter, |filter, event| filter.set(control(&event).value().into()))} />
            <span class="field-state" role="status">{ format!("{} of {}", shown.len(), matches.len()) }</span>
        }
    </> }
}
