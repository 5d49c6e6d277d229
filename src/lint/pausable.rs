//! Work that can be put down half done. It is a future only so that it can keep its borrows meanwhile.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub struct Pausable<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Pausable<T> {
    /// `work` may await nothing but [`pause_if`].
    pub fn new(work: impl Future<Output = T> + 'static) -> Self {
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

pub async fn pause_if(mut wanted: bool) {
    std::future::poll_fn(|_| if std::mem::take(&mut wanted) { Poll::Pending } else { Poll::Ready(()) }).await
}
