//! What the handlers of events have in common.

use web_sys::HtmlInputElement;
use yew::prelude::*;

/// A handler that has its own copy of `value`.
pub fn with<T: Clone + 'static, In, Out>(
    value: &T,
    act: impl Fn(&T, In) -> Out + 'static,
) -> Callback<In, Out> {
    let value = value.clone();
    Callback::from(move |event| act(&value, event))
}

/// A handler that changes a part of a component's state.
pub fn changing<T: Clone + 'static, In>(
    state: &UseStateHandle<T>,
    change: impl Fn(&mut T, In) + 'static,
) -> Callback<In> {
    with(state, move |state, event| {
        let mut changed = T::clone(state);
        change(&mut changed, event);
        state.set(changed);
    })
}

/// The control that an event came from. A `<select>` and a `<textarea>` have `value` too.
pub fn control(event: &impl AsRef<Event>) -> HtmlInputElement {
    event.as_ref().target_unchecked_into()
}

/// False for the second half of a double click, which would press what has taken the button's place.
pub fn is_first_click(event: &MouseEvent) -> bool {
    event.detail() <= 1
}

/// Whether a key is no shortcut, and does not just end an input method's word.
pub fn is_plain(event: &KeyboardEvent) -> bool {
    !event.ctrl_key() && !event.meta_key() && !event.is_composing()
}

/// Whether it is Escape, which is then kept from DevTools: that would open its drawer.
pub fn takes_escape(event: &KeyboardEvent) -> bool {
    (event.key() == "Escape").then(|| event.stop_propagation()).is_some()
}
