//! The panel's one store: the recording, the way to the page, and what the user has chosen.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeSet;

use wasm_bindgen::prelude::*;
use webmcp_inspector::drive::Outbox;
use webmcp_inspector::json::Payload;
use webmcp_inspector::recording::{
    Call, CallId, Caller, Command, EntryId, EntryKind, Outcome, Recording, ToolKey,
};

use crate::browser;
use crate::signal::Signal;

#[wasm_bindgen]
extern "C" {
    /// See `extension/link/link.js`.
    pub type Link;
    #[wasm_bindgen(method)]
    fn subscribe(this: &Link, subscriber: JsValue);
    #[wasm_bindgen(method)]
    fn send(this: &Link, command: &str);
    #[wasm_bindgen(method)]
    fn clear(this: &Link);
}

pub struct Store {
    link: Link,
    live: RefCell<Recording>,
    imported: RefCell<Option<(String, Recording)>>,
    generation: Cell<u32>,
    outbox: RefCell<Outbox>,
    choices: RefCell<Choices>,
    /// After each batch of events, shown or not. For machines; views use the next two.
    pub events: Signal,
    /// Documents, tools, forms or refusals changed. At most once a frame.
    pub tools: Signal,
    /// Calls or entries changed. At most once a frame.
    pub log: Signal,
    /// [`Choices`] changed, or another recording is shown.
    pub chosen: Signal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Tools,
    Log,
    Findings,
    Replay,
    Agent,
}

/// What the user has chosen, where more than one view needs to know.
#[derive(Default)]
pub struct Choices {
    pub view: View,
    pub tool: Option<ToolKey>,
    /// Shown in place of the tool: a position in a document's refusals, with its name.
    pub refusal: Option<(ToolKey, usize)>,
    /// An input to put into the chosen tool's editor. The editor takes it.
    pub prefill: Option<Payload>,
    /// The log entry whose details are shown.
    pub entry: Option<EntryId>,
    /// The calls selected in the Log.
    pub calls: BTreeSet<CallId>,
    /// Calls of the shown recording for the Replay view to plan. That view takes them.
    pub to_replay: Option<BTreeSet<CallId>>,
    /// A line for the user under the tabs, until it is dismissed or replaced.
    pub notice: Option<Notice>,
}

#[derive(Clone, PartialEq)]
pub enum Notice {
    Done(String),
    Failed(String),
}

thread_local!(static STORE: OnceCell<&'static Store> = const { OnceCell::new() });

pub fn store() -> &'static Store {
    STORE.with(|store| *store.get().expect("`connect` runs before any view"))
}

pub(crate) fn connect(link: Link) {
    let store: &'static Store = Box::leak(Box::new(Store {
        link,
        live: RefCell::default(),
        imported: RefCell::default(),
        generation: Cell::default(),
        outbox: RefCell::new(Outbox::new(browser::now())),
        choices: RefCell::default(),
        events: Signal::default(),
        tools: Signal::default(),
        log: Signal::default(),
        chosen: Signal::default(),
    }));
    STORE.with(|slot| slot.set(store).ok());
    store.link.subscribe(Closure::<dyn Fn(String)>::new(|text: String| store.ingest(&text)).into_js_value());
}

impl Store {
    /// The recording that the views show: an imported trace, or else the live one.
    pub fn recording(&self) -> Ref<'_, Recording> {
        Ref::filter_map(self.imported.borrow(), |imported| imported.as_ref().map(|(_, recording)| recording))
            .unwrap_or_else(|_| self.live())
    }

    /// The inspected tab's recording, which goes on while a trace is shown.
    pub fn live(&self) -> Ref<'_, Recording> {
        self.live.borrow()
    }

    pub fn is_live(&self) -> bool {
        self.imported.borrow().is_none()
    }

    pub fn imported_name(&self) -> Option<String> {
        self.imported.borrow().as_ref().map(|(name, _)| name.clone())
    }

    /// Rises when another recording is shown. Ids and revisions mean nothing across that.
    pub fn generation(&self) -> u32 {
        self.generation.get()
    }

    /// Shows a named trace in the views, or the live recording again.
    pub fn show(&self, imported: Option<(String, Recording)>) {
        self.imported.replace(imported);
        self.generation.set(self.generation.get() + 1);
        self.choose(|choices| *choices = Choices { view: choices.view, ..Choices::default() });
        self.tools.notify();
        self.log.notify();
    }

    pub fn choices(&self) -> Ref<'_, Choices> {
        self.choices.borrow()
    }

    pub fn choose<T>(&self, change: impl FnOnce(&mut Choices) -> T) -> T {
        let result = change(&mut self.choices.borrow_mut());
        self.chosen.notify();
        result
    }

    pub fn notify(&self, notice: Notice) {
        self.choose(|choices| choices.notice = Some(notice));
    }

    /// Goes to a tool, with an input for its editor if one is given.
    pub fn show_tool(&self, tool: ToolKey, prefill: Option<Payload>) {
        self.choose(|choices| {
            (choices.view, choices.tool, choices.refusal, choices.prefill) =
                (View::Tools, Some(tool), None, prefill);
        });
    }

    /// Goes to a call in the Log.
    pub fn show_call(&self, call: CallId) {
        let entry = self
            .recording()
            .entries()
            .iter()
            .rfind(|entry| entry.kind == EntryKind::Call(call))
            .map(|entry| entry.id);
        self.choose(|choices| {
            (choices.view, choices.entry, choices.calls) = (View::Log, entry, [call].into())
        });
    }

    pub fn clear_log(&self) {
        self.live.borrow_mut().clear();
        self.link.clear();
        self.choose(|choices| (choices.entry, choices.calls) = Default::default());
        self.log.notify();
    }

    /// Queues commands for the page. They leave once the caller has returned, so it may hold the recording.
    pub fn command<T>(&'static self, fill: impl FnOnce(&Recording, &mut Outbox) -> T) -> T {
        let result = fill(&self.live(), &mut self.outbox.borrow_mut());
        let commands = self.outbox.borrow_mut().take();
        if !commands.is_empty() {
            wasm_bindgen_futures::spawn_local(async move {
                for json in commands.iter().filter_map(|command| serde_json::to_string(command).ok()) {
                    self.link.send(&json);
                }
            });
        }
        result
    }

    /// Runs a live tool. The caller has asked for consent where it is due.
    pub fn run(&'static self, tool: &ToolKey, input: String, caller: Caller) {
        self.command(|recording, outbox| {
            Some(outbox.run(recording.document(tool.document)?, &tool.name, input, caller))
        });
    }

    /// The command that would end a pending call: its own signal, or a reset of the form that it waits on.
    pub fn cancellation(&self, call: &Call) -> Option<Command> {
        let live = self.live();
        let document =
            live.document(call.document).filter(|_| self.is_live() && call.outcome.is_pending())?.key.clone();
        match live.request_of(call.id) {
            Some(request) => Some(Command::Cancel { document, request }),
            None => {
                call.tool.form.is_some().then(|| Command::Reset { document, name: call.tool.name.clone() })
            }
        }
    }

    pub fn send(&'static self, command: Command) {
        self.command(|_, outbox| outbox.push(command));
    }

    fn ingest(&self, text: &str) {
        let running = || self.live().tally().of(Outcome::Running);
        let (before, was_running) = (self.live().revisions(), running());
        self.live.borrow_mut().ingest(text);
        let after = self.live().revisions();
        if after.tools != before.tools {
            self.tools.notify_next_frame();
        }
        if after.log != before.log {
            self.log.notify_paced(after.log - before.log);
        }
        // The last of many calls is the one that someone is waiting to see.
        if was_running > 1 && running() == 0 {
            self.log.end_flood();
        }
        self.events.notify();
    }
}
