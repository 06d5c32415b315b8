//! Decides when the server's work is over.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::watch;

/// Calls in flight get this long to answer after stdin closes.
const GRACE: Duration = Duration::from_millis(750);

#[derive(Default)]
pub struct Lifetime(watch::Sender<State>);

#[derive(Clone, Copy, Default)]
struct State {
    calls_in_flight: usize,
    is_closed: bool,
}

/// Keeps the server from being idle while it lives.
pub struct Busy<'l>(&'l Lifetime);

/// An input that reports each read to the lifetime.
pub struct Watched<R> {
    input: R,
    lifetime: Arc<Lifetime>,
}

impl Lifetime {
    pub fn watch<R>(self: &Arc<Self>, input: R) -> Watched<R> {
        Watched { input, lifetime: self.clone() }
    }

    pub fn busy(&self) -> Busy<'_> {
        self.0.send_modify(|state| state.calls_in_flight += 1);
        Busy(self)
    }

    /// Sleeps until something changes, so an idle server takes no CPU.
    pub async fn ended(&self, idle_timeout: Option<Duration>) {
        let mut changes = self.0.subscribe();
        loop {
            let state = *changes.borrow_and_update();
            if state.is_closed {
                return tokio::time::sleep(GRACE).await;
            }
            let patience = idle_timeout.filter(|_| state.calls_in_flight == 0).unwrap_or(Duration::MAX);
            if tokio::time::timeout(patience, changes.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.0.send_modify(|state| state.calls_in_flight -= 1);
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Watched<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<std::io::Result<()>> {
        let room = buffer.remaining();
        let read = std::task::ready!(Pin::new(&mut self.input).poll_read(context, buffer));
        let is_end = read.is_err() || (room > 0 && buffer.remaining() == room);
        self.lifetime.0.send_modify(|state| state.is_closed |= is_end);
        Poll::Ready(read)
    }
}
