//! What the Agent view knows: the settings, the keys and the conversations in progress.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::agent::settings::{SavedKey, Settings};
use webmcp_inspector::agent::{Answer, Conversation, Ending, Endpoint, Model, ModelError, Options, Request};
use webmcp_inspector::json::record::{self, Record};
use yew::Callback;

use super::chat::Chat;
use crate::host::built_in::{self, Availability};
use crate::host::storage::{self, StorageError};
use crate::state::driver::Driver;
use crate::state::signal::Signal;
use crate::state::{Notice, View, store};

const SETTINGS: &str = "agent/settings";
const KEYS: &str = "agent/key/";
const ASKING: &str = "The agent is waiting for your consent, in the Agent view.";

#[derive(Default)]
pub struct Agent {
    pub changed: Signal,
    /// Absent until storage has been read.
    pub settings: RefCell<Option<Settings>>,
    pub availability: Cell<Availability>,
    pub side: RefCell<Option<Side>>,
    pub draft: RefCell<String>,
    /// Whether Suggest is waiting for the user's Send.
    pub suggestion_asks: Cell<bool>,
    /// The model that the user last pressed Send for.
    sent_to: RefCell<Option<Model>>,
    /// By endpoint, so that none follows a change of address.
    keys: RefCell<HashMap<String, Key>>,
    chat: RefCell<Option<Chat>>,
    suggesting: RefCell<Option<Chat>>,
    suggested: RefCell<String>,
}

/// What the pane beside the conversation shows.
#[derive(Clone)]
pub enum Side {
    Settings,
    Sent(Rc<Request>),
}

#[derive(Clone, Default)]
pub struct Key {
    pub text: String,
    pub remembered: bool,
}

impl Agent {
    /// Reads the settings and keys, when the view is first shown.
    pub fn load(&'static self) {
        spawn_local(async move {
            let stored = self.read_storage().await.inspect_err(|error| report("read", error));
            self.settings.replace(Some(stored.unwrap_or_default()));
            self.show(self.options().is_err().then_some(Side::Settings));
            self.check_availability().await;
        });
    }

    async fn check_availability(&self) {
        self.availability.set(built_in::availability().await);
        self.changed.notify();
    }

    pub fn download_model(&'static self) {
        self.availability.set(Availability::Downloading);
        store().attempt(async {
            let outcome = built_in::download().await;
            self.check_availability().await;
            outcome.map_err(|failure| format!("The model was not downloaded. {}", failure.detail))
        });
    }

    async fn read_storage(&self) -> Result<Settings, StorageError> {
        for name in storage::keys(KEYS).await? {
            // One that cannot be read is reported when the user changes it.
            if let Ok(SavedKey { key }) = storage::read(&name).await {
                self.keys
                    .borrow_mut()
                    .insert(name[KEYS.len()..].to_owned(), Key { text: key, remembered: true });
            }
        }
        storage::read(SETTINGS).await
    }

    pub fn show(&self, side: Option<Side>) {
        self.side.replace(side);
        self.changed.notify();
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        if let Some(settings) = self.settings.borrow_mut().as_mut() {
            change(settings);
            save(SETTINGS.to_owned(), Some(settings.clone()));
        }
    }

    pub fn key(&self, endpoint: &Endpoint) -> Key {
        self.keys.borrow().get(endpoint.as_str()).cloned().unwrap_or_default()
    }

    pub fn change_key(&self, endpoint: &Endpoint, change: impl FnOnce(&mut Key)) {
        let mut keys = self.keys.borrow_mut();
        let key = keys.entry(endpoint.as_str().to_owned()).or_default();
        change(key);
        let kept = (key.remembered && !key.text.is_empty()).then(|| SavedKey { key: key.text.clone() });
        save(format!("{KEYS}{}", endpoint.as_str()), kept);
    }

    pub fn options(&self) -> Result<Options, ModelError> {
        let settings = self.settings.borrow().clone().unwrap_or_default();
        Ok(Options {
            model: settings.model(|endpoint| self.key(endpoint).text)?,
            step_limit: settings.step_limit,
            with_debugging: settings.with_debugging,
            today: js_sys::Date::new_0().to_date_string().into(),
        })
    }

    /// Shows the settings, with what they lack, when there is no model to use.
    fn usable_options(&self) -> Option<Options> {
        self.options().inspect_err(|_| self.show(Some(Side::Settings))).ok()
    }

    pub fn chat(&self) -> Option<Driver<Conversation>> {
        self.chat.borrow().as_ref().map(|chat| chat.driver.clone())
    }

    pub fn is_busy(&self) -> bool {
        self.is_suggesting() || self.chat().is_some_and(|chat| chat.machine().ending().is_none())
    }

    pub fn is_suggesting(&self) -> bool {
        self.suggesting.borrow().is_some()
    }

    /// A suggestion never replaces what the user typed.
    pub fn may_suggest(&self) -> bool {
        let draft = self.draft.borrow();
        draft.trim().is_empty() || *draft == *self.suggested.borrow()
    }

    pub fn send(&self) {
        if self.is_busy() || self.draft.borrow().trim().is_empty() {
            return;
        }
        let Some(options) = self.usable_options() else { return };
        self.agree_to(&options.model);
        let chat = self.chat().unwrap_or_else(|| {
            let chat = Chat::new(Conversation::new(options.clone()), later(Self::chat_changed));
            self.chat.borrow_mut().insert(chat).driver.clone()
        });
        self.side.borrow_mut().take_if(|side| matches!(side, Side::Settings));
        chat.update(|conversation| {
            conversation.set_options(options);
            conversation.ask(self.draft.take().trim().to_owned());
        });
    }

    pub fn resume(&self) {
        if let Some((chat, options)) = self.chat().zip(self.usable_options()) {
            chat.update(|conversation| {
                conversation.set_options(options);
                conversation.resume();
            });
        }
    }

    /// `revision` is that of the conversation which the user was looking at.
    pub fn answer(&self, revision: u64, answer: Answer) {
        if let Some(chat) = self.chat().filter(|chat| chat.machine().revision() == revision) {
            chat.update(|conversation| store().command(|tick| conversation.answer(answer, tick)));
        }
    }

    pub fn stop(&self) {
        self.suggesting.take();
        if let Some(chat) = self.chat() {
            chat.update(|conversation| store().command(|tick| conversation.stop(tick)));
        }
    }

    pub fn start_over(&self) {
        self.stop();
        self.chat.take();
        self.side.borrow_mut().take_if(|side| matches!(side, Side::Sent(_)));
    }

    fn agree_to(&self, model: &Model) {
        self.sent_to.replace(Some(model.clone()));
        self.suggestion_asks.set(false);
    }

    /// "Suggest" does not sound like sending data, so it asks first unless the user has already used this model.
    pub fn suggest(&self) {
        let Some(options) = self.usable_options() else { return };
        if store().live().tools().next().is_none() {
            store().fail("This page has no tools to suggest a request for.");
        } else if self.sent_to.borrow().as_ref() == Some(&options.model) {
            self.send_for_suggestion();
        } else {
            self.suggestion_asks.set(true);
        }
    }

    pub fn send_for_suggestion(&self) {
        if let Some(options) = self.usable_options() {
            self.agree_to(&options.model);
            let conversation = Conversation::suggesting(options, &store().live());
            self.suggesting.replace(Some(Chat::new(conversation, later(Self::suggestion_changed))));
        }
    }

    fn chat_changed(&self) {
        let asking = self.chat().is_some_and(|chat| chat.machine().consent().is_some());
        let notice = Notice::Done(ASKING.into());
        if asking && store().choices().view != View::Agent {
            store().notify(notice);
        } else if store().choices().notice == Some(notice) {
            store().choose(|choices| choices.notice = None);
        }
        self.changed.notify_next_frame();
    }

    fn suggestion_changed(&self) {
        let ended = self.suggesting.borrow_mut().take_if(|chat| chat.driver.machine().ending().is_some());
        let Some(chat) = ended else { return };
        let conversation = chat.driver.machine();
        let text =
            conversation.steps().next_back().map_or("", |step| step.reply.text.trim().trim_matches('"'));
        if conversation.ending() != Some(Ending::Answered) || text.is_empty() {
            store().fail(conversation.failure().unwrap_or("The model suggested nothing."));
        } else if self.may_suggest() {
            self.draft.replace(text.to_owned());
            self.suggested.replace(text.to_owned());
        }
        self.changed.notify();
    }
}

/// Acts once the caller has returned, since that may hold the conversation or be dropped by the act.
fn later(act: fn(&Agent)) -> Callback<()> {
    Callback::from(move |()| spawn_local(async move { act(&store().agent) }))
}

/// Writes a record, or removes it.
fn save<T: Record + 'static>(name: String, new: Option<T>) {
    spawn_local(async move {
        let saved = storage::replace(&name, T::VERSION, |_| Ok(new.as_ref().map(record::write))).await;
        saved.inspect_err(|error| report("saved", error)).ok();
    });
}

fn report(verb: &str, error: &StorageError) {
    store().fail(format!("The agent's settings could not be {verb}: {error}"));
}
