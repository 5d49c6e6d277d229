//! A `<select>` that goes by position, so that any JSON value can be an option.

use web_sys::HtmlSelectElement;

use super::field::Field;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn Dropdown(
    field: &Field,
    /// It chooses the kind of a value that has another control beside it.
    #[prop_or_default]
    is_picker: bool,
    /// Each option's index among all choices, its `value` attribute and its text.
    options: &Vec<(usize, AttrValue, AttrValue)>,
    selected: Option<usize>,
    /// A first option that stands for none of the others.
    extra: &Option<AttrValue>,
    on_choose: &Callback<Option<usize>>,
) -> Html {
    let node = use_node_ref();
    let indices: Vec<Option<usize>> =
        extra.iter().map(|_| None).chain(options.iter().map(|option| Some(option.0))).collect();
    let position = indices.iter().position(|index| *index == selected).unwrap_or(0);
    use_effect({
        let node = node.clone();
        move || {
            node.cast::<HtmlSelectElement>()
                .into_iter()
                .for_each(|select| select.set_selected_index(position as i32))
        }
    });
    let onchange = on_choose.reform(move |event: Event| {
        let position = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        usize::try_from(position).ok().and_then(|position| *indices.get(position)?)
    });
    let own = |value| (!is_picker).then_some(value);
    html! {
        <select ref={node} id={own(field.id.clone())} {onchange}
            class={classes!(if is_picker { "field-picker" } else { "field-control" }, selected.is_none().then_some("unset"))}
            data-testid={if is_picker { "field-variant" } else { "field" }} data-path={field.path()}
            aria-label={if is_picker { format!("Kind of {}", field.name()) } else { field.name() }}
            aria-describedby={own(field.notes_id().into())} aria-invalid={field.invalid().filter(|_| !is_picker)}>
            { for extra.iter().map(|text| html! { <option key="extra" value="">{ text }</option> }).chain(
                options.iter().map(|(index, value, text)| html! { <option key={*index} {value}>{ text }</option> })
            ) }
        </select>
    }
}
