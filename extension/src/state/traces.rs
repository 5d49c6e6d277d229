//! The traces that are open: the one that the views show, and the one that the Replay view has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use webmcp_inspector::replay::{Options, Replay};
use webmcp_inspector::secrets::Redactor;
use webmcp_inspector::trace::{Draft, Trace};

use crate::host::pace::in_slices;
use crate::state::driver::Driver;
use crate::state::signal::Signal;
use crate::state::{View, store};

#[derive(Default)]
pub struct Traces {
    imported: RefCell<Option<Rc<OpenTrace>>>,
    planned: RefCell<Option<Rc<OpenTrace>>>,
    /// Another trace was opened, the user changed one, or the kept ones changed.
    pub changed: Signal,
}

pub struct OpenTrace {
    pub name: RefCell<String>,
    /// Whether `name` is its name among the kept traces.
    pub kept: Cell<bool>,
    /// How often storing it has begun.
    pub(super) writes: Cell<u32>,
    /// What was written into its file to have an effect, and has none.
    pub doubts: Vec<String>,
    stage: RefCell<Stage>,
}

/// A trace is not planned until the Replay view needs it, so that opening one only to read it is quick.
enum Stage {
    Read(Rc<Trace>),
    Planned(Driver<Replay>),
}

pub fn traces() -> &'static Traces {
    &store().traces
}

impl Traces {
    /// The trace that the views show in place of the page.
    pub fn imported(&self) -> Option<Rc<OpenTrace>> {
        self.imported.borrow().clone().filter(|_| !store().is_live())
    }

    pub fn planned(&self) -> Option<Rc<OpenTrace>> {
        self.planned.borrow().clone()
    }

    /// The trace that Export saves whole. Without one, it saves the log.
    pub fn in_view(&self) -> Option<Rc<OpenTrace>> {
        self.planned().filter(|_| store().choices().view == View::Replay).or_else(|| self.imported())
    }

    pub fn show(&self, open: &Rc<OpenTrace>) {
        self.imported.replace(Some(open.clone()));
        store().show(Some((open.name.borrow().clone(), open.with_trace(Trace::to_recording))));
    }

    /// Gives the Replay view another trace, or none, and stops what it was doing.
    pub fn plan(&self, open: Option<Rc<OpenTrace>>) {
        if let Some(old) = self.planned.replace(open) {
            old.stop();
        }
        self.changed.notify();
    }
}

impl OpenTrace {
    pub fn new(name: String, mut trace: Trace, kept: bool) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            kept: kept.into(),
            writes: 0.into(),
            doubts: trace.doubts(),
            stage: Stage::Read(trace.into()).into(),
        })
    }

    /// As it is now, with the user's checks and accepted results.
    pub fn with_trace<T>(&self, read: impl FnOnce(&Trace) -> T) -> T {
        match &*self.stage.borrow() {
            Stage::Read(trace) => read(trace),
            Stage::Planned(driver) => read(driver.machine().trace()),
        }
    }

    /// The same without secrets, which `redactor` learns.
    pub async fn without_secrets(&self, redactor: &mut Redactor) -> Trace {
        in_slices(async { self.with_trace(Draft::of_trace).finish(redactor).await }).await
    }

    pub fn driver(&self) -> Driver<Replay> {
        let driver = match &*self.stage.borrow() {
            Stage::Planned(driver) => return driver.clone(),
            Stage::Read(trace) => {
                let options = Options { marks: store().live().marks.clone(), ..Options::default() };
                Driver::new(Replay::new(Trace::clone(trace), options))
            }
        };
        self.stage.replace(Stage::Planned(driver.clone()));
        driver
    }

    pub fn stop(&self) {
        if let Stage::Planned(driver) = &*self.stage.borrow() {
            driver.update(|replay| store().command(|tick| replay.stop(tick.outbox)));
        }
    }
}

impl PartialEq for OpenTrace {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
