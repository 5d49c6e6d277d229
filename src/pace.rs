//! Long work that is written once, as a future, and done either at once or in slices between frames.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// A point at which the work may be put down. Sliced work awaits nothing else.
pub(crate) async fn pause() {
    let mut paused = false;
    std::future::poll_fn(
        |_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await
}

pub struct Sliced<'a, T>(Pin<Box<dyn Future<Output = T> + 'a>>);

impl<'a, T> Sliced<'a, T> {
    pub fn new(work: impl Future<Output = T> + 'a) -> Self {
        Self(Box::pin(work))
    }

    /// Works until it has the result, or until `out_of_time` at a pause.
    pub fn advance(&mut self, out_of_time: &mut dyn FnMut() -> bool) -> Option<T> {
        loop {
            match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => return Some(result),
                Poll::Pending if out_of_time() => return None,
                Poll::Pending => {}
            }
        }
    }
}

pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    Sliced::new(work).advance(&mut || false).expect("it is never out of time")
}
