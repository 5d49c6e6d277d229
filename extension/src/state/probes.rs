//! The tools that are chosen for probing, and the latest run.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use webmcp_inspector::drive::{Action, Risk, waits};
use webmcp_inspector::lint::check_probes;
use webmcp_inspector::probe::{Probed, Prober};
use webmcp_inspector::recording::ToolKey;

use super::driver::Driver;
use super::findings::{Extra, findings, owner};
use super::signal::{Signal, Subscription};
use super::store;

#[derive(Default)]
pub struct Probes {
    pub changed: Signal,
    /// The tool whose plan is shown.
    pub viewed: RefCell<Option<ToolKey>>,
    /// The chosen tools, while the user is asked about the consequential ones.
    pub question: RefCell<Option<Vec<Action>>>,
    /// Where the user's choice differs from the default, which is the read-only tools.
    picked: RefCell<HashMap<ToolKey, bool>>,
    run: RefCell<Option<(Driver<Prober>, Subscription)>>,
}

impl Probes {
    pub fn is_picked(&self, action: &Action) -> bool {
        self.picked.borrow().get(&action.key()).copied().unwrap_or(action.risk() == Risk::ReadOnly)
    }

    pub fn pick(&self, key: ToolKey, is_picked: bool) {
        self.picked.borrow_mut().insert(key.clone(), is_picked);
        self.question.take();
        self.view(key);
    }

    pub fn view(&self, key: ToolKey) {
        self.viewed.replace(Some(key));
        self.changed.notify();
    }

    pub fn remaining(&self) -> usize {
        self.run.borrow().as_ref().map_or(0, |(driver, _)| driver.machine().remaining())
    }

    pub fn probed(&self, Action { document, tool, .. }: &Action) -> Option<Probed> {
        let run = self.run.borrow();
        let prober = run.as_ref()?.0.machine();
        let is_it = |it: &&Probed| it.plan.document == *document && it.plan.tool.name == tool.name;
        prober.done().iter().find(is_it).cloned()
    }

    /// Probes these tools, or asks first if one is riskier than `allowed`.
    pub fn start(&'static self, actions: Vec<Action>, allowed: Risk) {
        let permits: Result<Vec<_>, _> = actions.iter().map(|it| it.clone().permit(allowed, [])).collect();
        self.question.replace(permits.is_err().then_some(actions));
        if let Ok(permits) = permits {
            let driver = Driver::new(Prober::new(permits, waits::STEP));
            let (watched, is_published) = (driver.clone(), std::cell::Cell::new(false));
            let on_advance = yew::Callback::from(move |()| {
                if watched.machine().remaining() == 0 && !is_published.replace(true) {
                    let done = watched.machine().done().to_vec();
                    publish(&done);
                }
                self.changed.notify_next_frame();
            });
            on_advance.emit(());
            self.run.replace(Some((driver.clone(), driver.advanced().subscribe(on_advance))));
        }
        self.changed.notify();
    }

    pub fn stop(&self) {
        let driver = self.run.borrow().as_ref().map(|(driver, _)| driver.clone());
        driver.inspect(|driver| driver.update(|prober| store().command(|tick| prober.stop(tick.outbox))));
    }
}

/// The new findings of a tool that was called take the place of its earlier ones.
fn publish(done: &[Probed]) {
    let called = done.iter().filter(|probed| !probed.trials.is_empty());
    let again: HashSet<_> = called.map(|it| (it.plan.document, it.plan.tool.name.as_str())).collect();
    let found = done.iter().flat_map(check_probes).collect();
    findings().add_extra(Extra::Probes, found, |old| owner(old).is_some_and(|it| again.contains(&it)));
}
