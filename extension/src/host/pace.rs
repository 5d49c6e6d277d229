//! Lets the panel draw and take input during long work.

use gloo::timers::future::TimeoutFuture;
use webmcp_inspector::Millis;
use webmcp_inspector::pace::Sliced;

use crate::host;

/// How long work goes on before the panel may draw: when the user waits for it, and when nobody does.
const AWAITED: Millis = 20.0;
pub const BACKGROUND: Millis = 8.0;

/// Says when a slice that begins now has ended.
pub fn slice(length: Millis) -> impl FnMut() -> bool {
    let end = host::now() + length;
    move || host::now() > end
}

pub async fn in_slices<T>(work: impl Future<Output = T>) -> T {
    let mut work = Sliced::new(work);
    loop {
        match work.advance(&mut slice(AWAITED)) {
            Some(result) => return result,
            None => TimeoutFuture::new(0).await,
        }
    }
}
