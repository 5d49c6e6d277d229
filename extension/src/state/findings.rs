//! The findings of the shown recording, kept up to date between frames.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use webmcp_inspector::lint::{Counts, Finding, Linter, Scope};
use webmcp_inspector::recording::DocumentId;
use yew::Callback;

use super::dismissals::Dismissals;
use crate::host::pace::{BACKGROUND, slice};
use crate::state::signal::{Signal, Subscription};
use crate::state::{View, store};

/// How long after a change the checking starts, so that tools and calls are drawn first. In milliseconds.
const DELAY: u32 = 120;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    List,
    Probes,
    Scripts,
}

/// Findings that do not come from the recording.
#[derive(Clone, Copy)]
pub enum Extra {
    Probes,
    Scripts,
}

/// All the findings at one moment.
#[derive(Default)]
pub struct Summary {
    pub shown: Vec<Rc<Finding>>,
    pub dismissed: Vec<Rc<Finding>>,
    pub counts: Counts,
    by_tool: HashMap<(DocumentId, String), Vec<Rc<Finding>>>,
}

impl Summary {
    pub fn of_tool(&self, document: DocumentId, name: &str) -> &[Rc<Finding>] {
        self.by_tool.get(&(document, name.to_owned())).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub struct Findings {
    pub changed: Signal,
    pub page: Cell<Page>,
    pub selected: RefCell<Option<Rc<Finding>>>,
    pub dismissals: Dismissals,
    /// False until this recording has been checked through once.
    pub checked: Cell<bool>,
    summary: RefCell<Rc<Summary>>,
    linter: RefCell<Linter>,
    generation: Cell<u32>,
    extras: RefCell<[Vec<Rc<Finding>>; 2]>,
    scheduled: Cell<bool>,
    subscriptions: OnceCell<[Subscription; 2]>,
}

pub fn findings() -> &'static Findings {
    &store().findings
}

impl Findings {
    pub(super) fn start(&'static self) {
        let wake = Callback::from(move |()| self.schedule(DELAY));
        self.subscriptions
            .get_or_init(|| [&store().tools, &store().log].map(|it| it.subscribe(wake.clone())));
        self.schedule(DELAY);
    }

    pub fn summary(&self) -> Rc<Summary> {
        // Ids from one recording must not be looked up in another.
        if self.generation.get() == store().generation() {
            self.summary.borrow().clone()
        } else {
            Rc::default()
        }
    }

    pub fn open(&self, page: Page) {
        self.page.set(page);
        self.changed.notify();
    }

    /// Goes to a finding's details, from whichever view.
    pub fn show(&self, finding: Rc<Finding>) {
        self.selected.replace(Some(finding));
        self.open(Page::List);
        if store().choices().view != View::Findings {
            store().choose(|choices| choices.view = View::Findings);
        }
    }

    /// They take the place of the `outdated` ones, and last as long as the document that they are about.
    pub fn add_extra(&self, source: Extra, found: Vec<Finding>, outdated: impl Fn(&Finding) -> bool) {
        {
            let kept = &mut self.extras.borrow_mut()[source as usize];
            kept.retain(|finding| !outdated(finding));
            kept.extend(found.into_iter().map(Rc::new));
        }
        self.summarise();
    }

    fn schedule(&'static self, delay: u32) {
        if !self.scheduled.replace(true) {
            Timeout::new(delay, || self.work()).forget();
        }
    }

    fn work(&'static self) {
        self.scheduled.set(false);
        let replaced = self.generation.replace(store().generation()) != store().generation();
        if replaced {
            self.linter.replace(Linter::new(if store().is_live() { Scope::Live } else { Scope::Everything }));
            self.selected.take();
            self.checked.set(false);
        }
        let origin = store().recording().top().map(|top| top.origin.clone());
        // An origin is empty until its document has said hello.
        origin.filter(|origin| !origin.is_empty()).inspect(|origin| self.dismissals.follow(origin));

        let before = self.linter.borrow().findings().clone();
        let caught_up = self.linter.borrow_mut().advance(&store().recording(), &mut slice(BACKGROUND));
        let first_time = caught_up && !self.checked.replace(true);
        if self.drop_gone_extras()
            || replaced
            || first_time
            || !Rc::ptr_eq(&before, self.linter.borrow().findings())
        {
            self.summarise();
        }
        if !caught_up {
            self.schedule(0);
        }
    }

    fn drop_gone_extras(&self) -> bool {
        let live = store().live();
        let is_gone = |it: &mut Rc<Finding>| {
            !it.place.document.and_then(|id| live.document(id)).is_some_and(|it| it.live)
        };
        self.extras.borrow_mut().iter_mut().map(|list| list.extract_if(.., is_gone).count()).sum::<usize>()
            > 0
    }

    pub fn summarise(&self) {
        let mut summary = Summary::default();
        {
            let (linter, extras) = (self.linter.borrow(), self.extras.borrow());
            let extras = extras.iter().flatten().filter(|_| store().is_live());
            let all = linter.findings().iter().chain(extras).cloned();
            (summary.dismissed, summary.shown) = all.partition(|finding| self.dismissals.hides(finding));
        }
        summary.counts = Counts::of(summary.shown.iter().map(|finding| finding.severity));
        for run in summary.shown.chunk_by(|one, next| owner(one) == owner(next)) {
            if let Some((document, name)) = owner(&run[0]) {
                summary.by_tool.entry((document, name.to_owned())).or_default().extend_from_slice(run);
            }
        }
        self.summary.replace(Rc::new(summary));
        self.changed.notify();
    }
}

pub fn owner(finding: &Finding) -> Option<(DocumentId, &str)> {
    finding.place.document.zip(finding.place.tool_name())
}
