//! The few things that the panel asks of the browser and of DevTools.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, HtmlAnchorElement, HtmlDocument};
use webmcp_inspector::Millis;
use webmcp_inspector::recording::Document;
use webmcp_inspector::text::stack::SourceLocation;
use webmcp_inspector::tool::ElementId;

use crate::store::{Notice, store};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "devtools", "panels"], js_name = openResource)]
    fn open_resource(url: &str, line: u32, column: u32, done: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["chrome", "devtools", "inspectedWindow"], js_name = eval)]
    fn evaluate(expression: &str, options: JsValue, done: JsValue) -> Result<(), JsValue>;
}

pub fn now() -> Millis {
    js_sys::Date::now()
}

/// The local time of day, to the millisecond.
pub fn time_of_day(time: Millis) -> String {
    let date = js_sys::Date::new(&time.into());
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        date.get_hours(),
        date.get_minutes(),
        date.get_seconds(),
        date.get_milliseconds()
    )
}

/// False in the side panel, where there is no Sources or Elements to go to.
pub fn in_devtools() -> bool {
    member(&member(&window(), "chrome"), "devtools").is_object()
}

fn member(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn open_source(location: &SourceLocation) {
    let url = location.url.clone();
    let done = Closure::once_into_js(move |response: JsValue| {
        if member(&response, "isError").is_truthy() {
            store().notify(Notice::Failed(format!("Sources does not have {url}.")));
        }
    });
    open_resource(&location.url, location.line.saturating_sub(1), location.column.saturating_sub(1), done)
        .ok();
}

pub fn reveal_element(owner: &Document, element: ElementId) {
    let mut options = serde_json::json!({ "useContentScriptContext": true });
    if !owner.is_top() {
        options["frameURL"] = owner.url.as_str().into();
    }
    let done = Closure::once_into_js(|found: JsValue| {
        if !found.is_truthy() {
            store().notify(Notice::Failed("That element is no longer in the page.".into()));
        }
    });
    let expression = format!(
        "((element) => element?.isConnected && (inspect(element), true))(elementById({}))",
        element.0
    );
    evaluate(&expression, js_sys::JSON::parse(&options.to_string()).unwrap_or_default(), done).ok();
}

/// Must be called while the user's click or key press is being handled.
pub fn copy(text: &str) {
    // DevTools does not let an extension's frame use `navigator.clipboard`.
    let text = text.to_owned();
    let _listener = EventListener::new_with_options(
        &document(),
        "copy",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            member(event, "clipboardData")
                .unchecked_into::<DataTransfer>()
                .set_data("text/plain", &text)
                .ok();
            event.prevent_default();
        },
    );
    if document().unchecked_into::<HtmlDocument>().exec_command("copy") != Ok(true) {
        store().notify(Notice::Failed("The browser did not allow copying.".into()));
    }
}

pub fn download(file_name: &str, media_type: &str, text: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(text, Some(media_type)));
    let Ok(link) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) else {
        return;
    };
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    // The URL must outlive the start of the download.
    Timeout::new(60_000, move || drop(url)).forget();
}
