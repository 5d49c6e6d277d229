//! What the panel asks of the browser and of DevTools. It keeps no state of the application's.

pub mod built_in;
pub mod http;
pub mod pace;
pub mod storage;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlAnchorElement, HtmlDocument};
use webmcp_inspector::Millis;
use webmcp_inspector::recording::Document;
use webmcp_inspector::text::stack::SourceLocation;
use webmcp_inspector::tool::ElementId;

#[wasm_bindgen]
extern "C" {
    /// See `extension/link/link.js`.
    pub type Link;
    #[wasm_bindgen(method)]
    pub fn subscribe(this: &Link, subscriber: JsValue);
    #[wasm_bindgen(method)]
    pub fn send(this: &Link, command: &str);
    #[wasm_bindgen(method)]
    pub fn clear(this: &Link);

    #[wasm_bindgen(catch, js_namespace = ["chrome", "devtools", "panels"], js_name = openResource)]
    fn open_resource(url: &str, line: u32, column: u32, done: &Function) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["chrome", "devtools", "inspectedWindow"], js_name = eval)]
    fn evaluate(expression: &str, options: JsValue, done: &Function) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = ["chrome", "devtools", "inspectedWindow"], js_name = getResources)]
    fn get_resources(done: &Function);

    type Selection;
    #[wasm_bindgen(js_name = getSelection)]
    fn selection() -> Option<Selection>;
    #[wasm_bindgen(method, js_name = removeAllRanges)]
    fn remove_all_ranges(this: &Selection);

    pub type Resource;
    #[wasm_bindgen(method, getter)]
    pub fn url(this: &Resource) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = "type")]
    pub fn kind(this: &Resource) -> Option<String>;
    #[wasm_bindgen(method, js_name = getContent)]
    fn get_content(this: &Resource, done: &Function);
}

pub fn now() -> Millis {
    js_sys::Date::now()
}

/// For an element's id.
pub fn unique_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The local time of day, to the millisecond.
pub fn time_of_day(time: Millis) -> String {
    let date = js_sys::Date::new(&time.into());
    let (hours, minutes) = (date.get_hours(), date.get_minutes());
    format!("{hours:02}:{minutes:02}:{:02}.{:03}", date.get_seconds(), date.get_milliseconds())
}

/// False in the side panel, where there is no Sources or Elements to go to.
pub fn in_devtools() -> bool {
    member(&member(&window(), "chrome"), "devtools").is_object()
}

fn member(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

/// What DevTools passes to a callback.
async fn answer(mut ask: impl FnMut(&Function)) -> JsValue {
    JsFuture::from(Promise::new(&mut |resolve, _| ask(&resolve))).await.unwrap_or_default()
}

/// The inspected page's documents, scripts and the like.
pub async fn resources() -> Vec<Resource> {
    let all = answer(get_resources).await.dyn_into::<Array>().unwrap_or_default();
    all.iter().map(JsCast::unchecked_into).collect()
}

impl Resource {
    pub async fn text(&self) -> Option<String> {
        answer(|done| self.get_content(done)).await.as_string()
    }
}

pub async fn open_source(SourceLocation { url, line, column }: SourceLocation) -> Result<(), String> {
    let response =
        answer(|done| _ = open_resource(&url, line.saturating_sub(1), column.saturating_sub(1), done)).await;
    if member(&response, "isError").is_truthy() {
        Err(format!("Sources does not have {url}."))
    } else {
        Ok(())
    }
}

pub fn reveal_element(
    owner: &Document,
    element: ElementId,
) -> impl Future<Output = Result<(), String>> + use<> {
    let mut options = serde_json::json!({ "useContentScriptContext": true });
    if !owner.is_top() {
        options["frameURL"] = owner.url.as_str().into();
    }
    let expression = format!(
        "((element) => element?.isConnected && (inspect(element), true))(elementById({}))",
        element.0
    );
    async move {
        let options = js_sys::JSON::parse(&options.to_string()).unwrap_or_default();
        let found = answer(|done| _ = evaluate(&expression, options.clone(), done)).await;
        if found.is_truthy() { Ok(()) } else { Err("That element is no longer in the page.".into()) }
    }
}

/// Must be called while the user's click or key press is being handled.
pub fn copy(text: &str) -> bool {
    // DevTools does not let an extension's frame use `navigator.clipboard`.
    let (text, is_copied) = (text.to_owned(), Rc::new(Cell::new(false)));
    let options = EventListenerOptions::enable_prevent_default();
    let _listener = EventListener::new_with_options(&document(), "copy", options, {
        let is_copied = is_copied.clone();
        move |event| {
            let clipboard = member(event, "clipboardData").unchecked_into::<DataTransfer>();
            is_copied.set(clipboard.set_data("text/plain", &text).is_ok());
            event.prevent_default();
        }
    });
    // The caret stays in a password field after a click on a button. Chrome then fires no `copy`, and reports success.
    selection().inspect(|selection| selection.remove_all_ranges());
    document().unchecked_into::<HtmlDocument>().exec_command("copy").ok();
    is_copied.get()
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
