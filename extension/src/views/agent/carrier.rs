//! Keeps in flight just the request that a conversation wants, whichever view is shown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Reflect;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortController, ReadableStream, ReadableStreamDefaultReader};
use webmcp_inspector::agent::{Conversation, Failure, FailureKind, Heard, Model, Request};
use yew::Callback;

use super::{built_in, http};
use crate::browser;
use crate::driver::Driver;
use crate::signal::Subscription;

/// Dropping it ends the request.
pub struct Carrier {
    pub driver: Driver<Conversation>,
    _following: Subscription,
}

struct Flight {
    request: Rc<Request>,
    controller: AbortController,
}

impl Carrier {
    pub fn new(conversation: Conversation, onchange: Callback<()>) -> Self {
        let driver = Driver::new(conversation);
        let (flight, revision) = (RefCell::new(None::<Flight>), Cell::new(0));
        let followed = driver.clone();
        let follow = Callback::from(move |()| {
            let conversation = followed.machine();
            let wanted = conversation.request();
            if wanted.map(Rc::as_ptr) != flight.borrow().as_ref().map(|flight| Rc::as_ptr(&flight.request)) {
                flight.replace(wanted.and_then(|request| Flight::start(&followed, request)));
            }
            if revision.replace(conversation.revision()) != conversation.revision() {
                onchange.emit(());
            }
        });
        follow.emit(());
        Self { _following: driver.advanced().subscribe(follow), driver }
    }
}

impl Flight {
    fn start(driver: &Driver<Conversation>, request: &Rc<Request>) -> Option<Self> {
        let flight = Self { request: request.clone(), controller: AbortController::new().ok()? };
        let (driver, request, signal) = (driver.clone(), request.clone(), flight.controller.signal());
        spawn_local(async move {
            let hear = |heard: Heard| {
                if !signal.aborted() {
                    driver.update(|conversation| conversation.hear(&request, heard, browser::now()));
                }
            };
            let ending = match &request.model {
                Model::BuiltIn => built_in::prompt(&request.body, &signal, &hear).await,
                Model::Remote(remote) => http::post(remote, &request.body, &signal, &hear).await,
            };
            hear(ending.map_or_else(Heard::Failed, |()| Heard::End));
        });
        Some(flight)
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        self.controller.abort();
    }
}

pub async fn for_each_chunk(stream: ReadableStream, take: impl Fn(JsValue)) -> Result<(), JsValue> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    loop {
        let read = JsFuture::from(reader.read()).await?;
        if Reflect::get(&read, &"done".into())?.is_truthy() {
            return Ok(());
        }
        take(Reflect::get(&read, &"value".into())?);
    }
}

/// Makes a failure of this kind from what the browser threw.
pub fn failure(kind: FailureKind) -> impl Fn(JsValue) -> Failure {
    move |error| {
        let message = Reflect::get(&error, &"message".into()).unwrap_or(error);
        Failure::new(kind, message.as_string().unwrap_or_default())
    }
}
