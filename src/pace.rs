//! Long work that is written once, and done either at once or with pauses in which a panel can draw.

use std::task::{Context, Poll, Waker};

/// Awaited between any two small parts of the work. The host decides when it really waits.
pub trait Pause: AsyncFn() {}

impl<F: AsyncFn()> Pause for F {}

pub(crate) async fn never() {}

/// Does work whose [`Pause`] is [`never`].
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}
