//! Lets the panel draw and take input during long work.

use std::cell::Cell;

use gloo::timers::future::TimeoutFuture;
use webmcp_inspector::Millis;
use webmcp_inspector::pace::Pause;

use crate::browser;

const SLICE: Millis = 20.0;

/// Make it before the work's first part, so that this counts towards the first slice.
pub fn slices() -> impl Pause {
    let began = Cell::new(browser::now());
    async move || {
        if browser::now() > began.get() + SLICE {
            TimeoutFuture::new(0).await;
            began.set(browser::now());
        }
    }
}
