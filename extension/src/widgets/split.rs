//! Two panes with a divider that can be dragged or moved by arrow keys, and that stays where it was left.

use web_sys::Element;
use yew::prelude::*;

use super::with;
use crate::host::storage;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Names it in storage and in the styles, where `.split.NAME` may stack the panes.
    pub name: &'static str,
    /// The first pane's share in percent, side by side and stacked, until the user moves the divider.
    pub shares: [u8; 2],
    pub first: Html,
    /// Without one, the first pane has all the room.
    pub second: Option<Html>,
}

fn storage_key(name: &str, stacked: bool) -> String {
    format!("split/{name}/{}", if stacked { "stacked" } else { "beside" })
}

/// The styles decide that, by the panel's size.
fn is_stacked(divider: &Element) -> bool {
    divider.client_width() > divider.client_height()
}

#[component]
pub fn Split(props: &Props) -> Html {
    let name = props.name;
    let chosen = use_state(|| {
        let stored =
            |stacked| storage::local()?.get_item(&storage_key(name, stacked)).ok()??.parse::<f64>().ok();
        [false, true].map(stored)
    });
    let shares = [0, 1].map(|way| chosen[way].unwrap_or(props.shares[way].into()));
    let container = use_node_ref();
    // `to` gives the new share from the old one, the container's box and whether the panes are stacked.
    let resize = {
        let (chosen, container) = (chosen.clone(), container.clone());
        move |divider: &Element, to: &dyn Fn(f64, &web_sys::DomRect, bool) -> f64| {
            let Some(container) = container.cast::<Element>() else { return };
            let stacked = is_stacked(divider);
            let (mut new, way) = (*chosen, usize::from(stacked));
            let share = to(shares[way], &container.get_bounding_client_rect(), stacked).clamp(10.0, 90.0);
            new[way] = Some(share);
            storage::local()
                .map(|storage| storage.set_item(&storage_key(name, stacked), &format!("{share:.1}")));
            chosen.set(new);
        }
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let onpointermove = with(&resize, move |resize, event: PointerEvent| {
        let divider = event.target_unchecked_into::<Element>();
        if divider.has_pointer_capture(event.pointer_id()) {
            resize(&divider, &|_, area, stacked| match stacked {
                true => 100.0 * (f64::from(event.client_y()) - area.top()) / area.height(),
                false => 100.0 * (f64::from(event.client_x()) - area.left()) / area.width(),
            });
        }
    });
    let onkeydown = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -2.0,
            "ArrowRight" | "ArrowDown" => 2.0,
            _ => return,
        };
        resize(&event.target_unchecked_into(), &|share, _, _| share + step);
    };
    // For a screen reader, which asks only once the divider has the focus.
    let stacked = use_state_eq(|| false);
    let onfocus = with(&stacked, move |stacked, event: FocusEvent| {
        stacked.set(is_stacked(&event.target_unchecked_into()))
    });
    html! {
        <div class={classes!("split", name, chosen[1].is_none().then_some("unmoved"))} style={format!("--beside:{}%;--stacked:{}%", shares[0], shares[1])} ref={container}>
            <div class="pane">{props.first.clone()}</div>
            if let Some(second) = props.second.clone() {
                <div
                    class="divider"
                    role="separator"
                    tabindex="0"
                    aria-label="Resize the panes"
                    aria-orientation={if *stacked { "horizontal" } else { "vertical" }}
                    aria-valuenow={format!("{:.0}", shares[usize::from(*stacked)])}
                    {onfocus}
                    {onpointerdown}
                    {onpointermove}
                    {onkeydown}
                />
                <div class="pane">{second}</div>
            }
        </div>
    }
}
