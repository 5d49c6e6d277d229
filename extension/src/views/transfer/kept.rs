//! The list of the traces that are kept in the browser.

use wasm_bindgen_futures::spawn_local;

use crate::state::kept::{delete, names, open};
use crate::state::traces::traces;
use crate::views::prelude::*;

#[component]
pub fn KeptTraces() -> Html {
    let listed = use_state_eq(Vec::new);
    let to_delete = use_state(|| None::<String>);
    let shown = use_shown();
    use_effect_with((shown, listed.setter()), |(_, listed)| {
        let listed = listed.clone();
        let load = Callback::from(move |()| {
            let listed = listed.clone();
            spawn_local(async move { listed.set(names().await) });
        });
        load.emit(());
        let subscription = traces().changed.subscribe(load);
        move || drop(subscription)
    });
    let rows = listed.iter().map(|name| {
        let asks = to_delete.as_ref() == Some(name);
        let onopen = with(name, move |name, _| spawn_local(open(name.clone())));
        let ondelete = {
            let (name, to_delete) = (name.clone(), to_delete.setter());
            move |_| {
                to_delete.set((!asks).then(|| name.clone()));
                if asks {
                    spawn_local(delete(name.clone()));
                }
            }
        };
        let onblur = with(&to_delete, move |to_delete, _| to_delete.set(None));
        let label = if asks { "Delete for good" } else { "Delete" };
        html! {
            <li key={name.as_str()}>
                <button type="button" class="link clip" data-testid="kept" data-name={name.clone()} onclick={onopen}>{name}</button>
                <button type="button" class={if asks { "danger" } else { "link muted" }} data-testid="delete-kept"
                    aria-label={format!("{label}: {name}")} onclick={ondelete} {onblur}>{label}</button>
            </li>
        }
    });
    html! {
        if !listed.is_empty() {
            <section class="kept">
                <h3>{"Kept in this browser"}</h3>
                <ul>{for rows}</ul>
            </section>
        }
    }
}
