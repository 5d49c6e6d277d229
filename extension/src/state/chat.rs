//! Runs a conversation, and sends the requests that it has for the model, whichever view is shown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use web_sys::AbortController;
use webmcp_inspector::agent::{Conversation, Heard, Model, Request};
use yew::Callback;

use crate::host::{self, built_in, http};
use crate::state::driver::Driver;
use crate::state::signal::Subscription;

/// Dropping it ends the request.
pub struct Chat {
    pub driver: Driver<Conversation>,
    _following: Subscription,
}

struct Fetch {
    request: Rc<Request>,
    controller: AbortController,
}

impl Chat {
    pub fn new(conversation: Conversation, onchange: Callback<()>) -> Self {
        let driver = Driver::new(conversation);
        let (fetch, revision) = (RefCell::new(None::<Fetch>), Cell::new(0));
        let followed = driver.clone();
        let follow = Callback::from(move |()| {
            let conversation = followed.machine();
            let wanted = conversation.request();
            if wanted.map(Rc::as_ptr) != fetch.borrow().as_ref().map(|fetch| Rc::as_ptr(&fetch.request)) {
                fetch.replace(wanted.and_then(|request| Fetch::start(&followed, request)));
            }
            if revision.replace(conversation.revision()) != conversation.revision() {
                onchange.emit(());
            }
        });
        follow.emit(());
        Self { _following: driver.advanced().subscribe(follow), driver }
    }
}

impl Fetch {
    fn start(driver: &Driver<Conversation>, request: &Rc<Request>) -> Option<Self> {
        let fetch = Self { request: request.clone(), controller: AbortController::new().ok()? };
        let (driver, request, signal) = (driver.clone(), request.clone(), fetch.controller.signal());
        spawn_local(async move {
            let hear = |heard: Heard| {
                if !signal.aborted() {
                    driver.update(|conversation| conversation.hear(&request, heard, host::now()));
                }
            };
            let ending = match &request.model {
                Model::BuiltIn => built_in::prompt(&request.body, &signal, &hear).await,
                Model::Remote(remote) => http::post(remote, &request.body, &signal, &hear).await,
            };
            hear(ending.map_or_else(Heard::Failed, |()| Heard::End));
        });
        Some(fetch)
    }
}

impl Drop for Fetch {
    fn drop(&mut self) {
        self.controller.abort();
    }
}
