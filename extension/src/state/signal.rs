//! Tells components that state outside them has changed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use by_address::ByAddress;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

/// About twenty calls in one frame. One large result is no flood.
const FLOOD_CHANGES: u64 = 150;
const FLOOD_PACE_MS: f64 = 400.0;

#[derive(Clone, Default, PartialEq)]
pub struct Signal(ByAddress<Rc<Inner>>);

#[derive(Default)]
struct Inner {
    listeners: RefCell<Vec<(u32, Callback<()>)>>,
    next_id: Cell<u32>,
    frame_requested: Cell<bool>,
    changes_this_frame: Cell<u64>,
    /// The time of the first frame that was skipped since the last one drawn.
    skipping_since: Cell<Option<f64>>,
}

/// Listens until it is dropped.
pub struct Subscription(Signal, u32);

/// A context: whether the view around a component is the one on show. Hidden views do not redraw.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown(pub bool);

impl Signal {
    pub fn subscribe(&self, listener: Callback<()>) -> Subscription {
        let id = self.0.next_id.replace(self.0.next_id.get() + 1);
        self.0.listeners.borrow_mut().push((id, listener));
        Subscription(self.clone(), id)
    }

    /// For what the user did.
    pub fn notify(&self) {
        let listeners = self.0.listeners.borrow().clone();
        for (_, listener) in listeners {
            listener.emit(());
        }
    }

    /// For what can happen many times a frame. A panel that is out of sight gets no frames, and so does no work.
    pub fn notify_next_frame(&self) {
        self.notify_paced(0);
    }

    /// Lets the next frame be drawn, however much was read before it.
    pub fn end_flood(&self) {
        self.0.changes_this_frame.set(0);
    }

    /// Like `notify_next_frame`, but skips frames while a flood goes on, since drawing would take the time that reading it needs.
    pub fn notify_paced(&self, changes: u64) {
        self.0.changes_this_frame.set(self.0.changes_this_frame.get() + changes);
        if self.0.frame_requested.replace(true) {
            return;
        }
        let signal = self.clone();
        let on_frame = Closure::once_into_js(move |time: f64| {
            signal.0.frame_requested.set(false);
            let since = signal.0.skipping_since.take().unwrap_or(time);
            if signal.0.changes_this_frame.take() > FLOOD_CHANGES && time - since < FLOOD_PACE_MS {
                signal.0.skipping_since.set(Some(since));
                return signal.notify_next_frame();
            }
            signal.notify();
        });
        gloo::utils::window().request_animation_frame(on_frame.unchecked_ref()).ok();
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.0.0.listeners.borrow_mut().retain(|(id, _)| *id != self.1);
    }
}

#[hook]
pub fn use_shown() -> bool {
    use_context::<Shown>().is_none_or(|shown| shown.0)
}

/// Redraws the component at each notification, while its view is shown, and when it is shown again.
#[hook]
pub fn use_signal(signal: &Signal) {
    let redraw = use_force_update();
    let shown = use_shown();
    use_memo((signal.clone(), shown), |(signal, shown)| {
        shown.then(|| signal.subscribe(Callback::from(move |()| redraw.force_update())))
    });
}
