//! The panel's one store: the recording, the way to the page, what the user has chosen, and each view's state.

pub mod agent;
mod chat;
mod dismissals;
pub mod driver;
pub mod findings;
pub mod inputs;
pub mod kept;
pub mod probes;
pub mod scripts;
pub mod secrets;
pub mod signal;
pub mod traces;
pub mod transfer;

use std::cell::{Cell, OnceCell, Ref, RefCell};

use wasm_bindgen::prelude::*;
use webmcp_inspector::drive::{Cancellation, Outbox, Permit, Tick};
use webmcp_inspector::json::Payload;
use webmcp_inspector::recording::{Call, CallId, Caller, Outcome, Recording, Selection, ToolKey};
use webmcp_inspector::secrets::Marks;

use crate::host::{self, Link};
use crate::state::signal::Signal;

#[derive(Default)]
pub struct Store {
    link: OnceCell<Link>,
    live: RefCell<Recording>,
    imported: RefCell<Option<(String, Recording)>>,
    generation: Cell<u32>,
    outbox: RefCell<Option<Outbox>>,
    choices: RefCell<Choices>,
    /// After each batch of events, shown or not. For machines; views use the next two.
    pub events: Signal,
    /// Documents, tools, forms or refusals changed. At most once a frame.
    pub tools: Signal,
    /// Calls or entries changed. At most once a frame.
    pub log: Signal,
    /// [`Choices`] changed, or another recording is shown.
    pub chosen: Signal,
    pub agent: agent::Agent,
    findings: findings::Findings,
    inputs: inputs::Inputs,
    pub probes: probes::Probes,
    pub scripts: scripts::Scripts,
    secrets: secrets::Secrets,
    traces: traces::Traces,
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
    /// What is selected in the Log.
    pub log: Selection,
    /// A line for the user under the tabs, until it is dismissed or replaced.
    pub notice: Option<Notice>,
}

#[derive(Clone, PartialEq)]
pub enum Notice {
    Done(String),
    Failed(String),
}

pub fn store() -> &'static Store {
    thread_local!(static STORE: &'static Store = Box::leak(Box::default()));
    STORE.with(|store| *store)
}

pub fn connect(link: Link) {
    let subscriber = Closure::<dyn Fn(String)>::new(|text: String| store().ingest(&text));
    store().findings.start();
    inputs::keep_on_close();
    store().attempt(store().secrets.read_marks());
    store().link.get_or_init(|| link).subscribe(subscriber.into_js_value());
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
        let marks = self.live().marks.clone();
        self.set_marks(marks);
        self.generation.set(self.generation.get() + 1);
        self.choose(|choices| *choices = Choices { view: choices.view, ..Choices::default() });
        self.tools.notify();
        self.log.notify();
    }

    fn set_marks(&self, marks: Marks) {
        self.imported.borrow_mut().iter_mut().for_each(|(_, recording)| recording.marks = marks.clone());
        self.live.borrow_mut().marks = marks;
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

    pub fn fail(&self, message: impl Into<String>) {
        self.notify(Notice::Failed(message.into()));
    }

    /// Does something in the background, and tells the user if it fails.
    pub fn attempt(&'static self, work: impl Future<Output = Result<(), String>> + 'static) {
        wasm_bindgen_futures::spawn_local(async { work.await.unwrap_or_else(|message| self.fail(message)) });
    }

    /// Whether it is on the clipboard. If not, the user is told.
    pub fn copy(&self, text: &str) -> bool {
        let is_copied = host::copy(text);
        if !is_copied {
            self.fail("The browser did not allow copying.");
        }
        is_copied
    }

    /// Goes back to the page, if a trace is shown in its place.
    pub fn show_live(&self) {
        if !self.is_live() {
            self.show(None);
        }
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
        self.choose(|choices| {
            (choices.view, choices.log) = (View::Log, Selection::of_call(&self.recording(), call))
        });
    }

    pub fn clear_log(&self) {
        drop(self.secrets.mask());
        self.live.borrow_mut().clear();
        self.link.get().inspect(|link| link.clear());
        let is_forgotten =
            |key: &mut ToolKey| self.live().document(key.document).is_some_and(|it| it.origin.is_empty());
        self.choose(|choices| {
            choices.log = Selection::default();
            choices.tool.take_if(is_forgotten);
        });
        self.tools.notify();
        self.log.notify();
    }

    /// Queues commands for the page. They leave once the caller has returned, so it may hold the recording.
    pub fn command<T>(&'static self, fill: impl FnOnce(&mut Tick) -> T) -> T {
        let mut outbox = self.outbox.borrow_mut();
        let outbox = outbox.get_or_insert_with(|| Outbox::new(host::now()));
        let result = fill(&mut Tick { recording: &self.live(), now: host::now(), outbox });
        let commands = outbox.take();
        if !commands.is_empty() {
            wasm_bindgen_futures::spawn_local(async move {
                for json in commands.iter().filter_map(|command| serde_json::to_string(command).ok()) {
                    self.link.get().inspect(|link| link.send(&json));
                }
            });
        }
        result
    }

    pub fn run(&'static self, permit: &Permit, input: String, caller: Caller) {
        if let Err(lapsed) = self.command(|tick| tick.run(permit, input, caller)) {
            self.fail(format!("The tool was not run: {lapsed}."));
        }
    }

    /// Only a call of the live page has one.
    pub fn cancellation(&self, call: &Call) -> Option<Cancellation> {
        Cancellation::of(&self.live(), call).filter(|_| self.is_live())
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
