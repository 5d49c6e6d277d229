//! Redraws a running replay a few times a second, which leaves the processor to its calls.

use gloo::timers::callback::Timeout;
use webmcp_inspector::replay::{Replay, Status};

use crate::state::driver::Driver;
use crate::views::prelude::*;

const INTERVAL_MS: u32 = 100;

/// A change of status, such as a question for the user, is drawn at once.
#[hook]
pub fn use_progress(driver: &Driver<Replay>) {
    let redraw = use_force_update();
    let is_running = |driver: &Driver<Replay>| *driver.machine().status() == Status::Running;
    // Whether it was running when last drawn, and the redraw that is due.
    let drawn = use_mut_ref(|| (false, None::<Timeout>));
    drawn.replace((is_running(driver), None));
    let shown = use_shown();
    use_memo((driver.clone(), shown), move |(driver, shown)| {
        let watched = driver.clone();
        let on_change = Callback::from(move |()| {
            if !(drawn.borrow().0 && is_running(&watched)) {
                return redraw.force_update();
            }
            let redraw = redraw.clone();
            drawn
                .borrow_mut()
                .1
                .get_or_insert_with(|| Timeout::new(INTERVAL_MS, move || redraw.force_update()));
        });
        shown.then(|| driver.changed().subscribe(on_change))
    });
}
