//! The panel: views over the core's `Recording`. It draws and asks; the core decides.

mod app;
mod host;
mod state;
mod views;
mod widgets;

use wasm_bindgen::prelude::*;

/// Called by `panel.js` with the host page's link, and a function that tells the user of a crash.
#[wasm_bindgen]
pub fn start(link: host::Link, on_crash: js_sys::Function) {
    thread_local!(static ON_CRASH: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    ON_CRASH.with(|slot| slot.set(on_crash).ok());
    std::panic::set_hook(Box::new(|panic| {
        ON_CRASH.with(|slot| slot.get().map(|show| show.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
    // Yew would otherwise replace the hook with its own.
    yew::set_custom_panic_hook(std::panic::take_hook());

    state::connect(link);
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        yew::Renderer::<app::App>::with_root(root).render();
    }
}
