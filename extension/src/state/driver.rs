//! Runs one of the core's machines against the live page.

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo::timers::callback::Timeout;
use webmcp_inspector::drive::{Machine, Wait};
use yew::Callback;

use crate::state::signal::{Signal, Subscription};
use crate::state::store;

/// Advances its machine after each batch of events and when a wait runs out, whichever view is shown.
/// It stops when its last clone is dropped.
pub struct Driver<M>(Rc<Inner<M>>);

struct Inner<M> {
    machine: RefCell<M>,
    timer: RefCell<Option<Timeout>>,
    advanced: Signal,
    changed: Signal,
    _events: Subscription,
}

impl<M: Machine + 'static> Driver<M> {
    pub fn new(machine: M) -> Self {
        let driver = Self(Rc::new_cyclic(|inner: &Weak<Inner<M>>| {
            let inner = inner.clone();
            Inner {
                machine: RefCell::new(machine),
                timer: RefCell::default(),
                advanced: Signal::default(),
                changed: Signal::default(),
                _events: store().events.subscribe(Callback::from(move |()| advance(&inner))),
            }
        }));
        driver.update(|_| {});
        driver
    }

    pub fn machine(&self) -> Ref<'_, M> {
        self.0.machine.borrow()
    }

    /// Gives the machine something from its owner, such as consent, and advances it.
    pub fn update<T>(&self, change: impl FnOnce(&mut M) -> T) -> T {
        let result = change(&mut self.0.machine.borrow_mut());
        advance(&Rc::downgrade(&self.0));
        result
    }

    /// After each advance, even out of sight: for work that the machine asks of its owner.
    pub fn advanced(&self) -> &Signal {
        &self.0.advanced
    }

    /// At most once a frame: for drawing.
    pub fn changed(&self) -> &Signal {
        &self.0.changed
    }
}

fn advance<M: Machine + 'static>(weak: &Weak<Inner<M>>) {
    let Some(inner) = weak.upgrade() else { return };
    let (now, wait) = store().command(|tick| (tick.now, inner.machine.borrow_mut().advance(tick)));
    let weak = weak.clone();
    inner.timer.replace(match wait {
        // setTimeout takes a signed 32-bit number.
        Wait::Until(time) => {
            Some(Timeout::new((time - now).ceil().min(f64::from(i32::MAX)) as u32, move || advance(&weak)))
        }
        Wait::Event | Wait::Owner => None,
    });
    inner.changed.notify_next_frame();
    inner.advanced.notify();
}

impl<M> Clone for Driver<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<M> PartialEq for Driver<M> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
