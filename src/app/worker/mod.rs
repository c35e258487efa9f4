//! The worker, which owns the timeline so that the window never waits for a step.
//!
//! The session sends [`Command`]s and reads [`Event`]s. Bodies stay on the GPU: a status names the
//! buffers that hold them, and the window draws from those. The worker is one task, in the background.

mod export;
mod messages;
mod open;
mod probe;
mod selection;
mod task;
mod timing;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::time::Duration;

use futures_channel::mpsc::{UnboundedSender, unbounded};

pub use messages::*;
pub use probe::Probe;
pub use selection::Selection;
pub use timing::Timing;

use super::background::Background;
use crate::gpu::Gpu;
use crate::run::RunError;

/// Why a command could not be carried out.
#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error(transparent)]
    Run(RunError),
    #[error("cannot show {0}: {1}")]
    Photograph(String, crate::photograph::PhotographError),
    #[error(transparent)]
    Store(#[from] super::store::StoreError),
}

impl<E: Into<RunError>> From<E> for CommandError {
    fn from(error: E) -> Self {
        Self::Run(error.into())
    }
}

/// How long closing the window waits for a step or a file in progress.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// The window's end of the worker.
pub struct Worker {
    commands: UnboundedSender<Command>,
    events: Receiver<Event>,
    unanswered: usize,
    task: Background,
}

/// Wakes the window as the worker's thread ends, so that a panic there is seen at once.
struct WakeOnDrop(Arc<dyn Fn() + Send + Sync>);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        (self.0)();
    }
}

impl Worker {
    /// `wake` is called on the worker's thread after each event.
    pub fn start(gpu: &Gpu, budget: usize, devices_lost: u32, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let ((commands, inbox), (outbox, events)) = (unbounded(), channel());
        let gpu = gpu.clone();
        let task = Background::start(async move || {
            let _last = WakeOnDrop(wake.clone());
            let tell = move |event| outbox.send(event).map_or((), |()| wake());
            task::Task::new(gpu, budget, devices_lost, Box::new(tell)).serve(inbox).await;
        });
        Self { commands, events, unanswered: 0, task }
    }

    pub fn send(&mut self, command: Command) {
        if self.commands.unbounded_send(command).is_ok() {
            self.unanswered += 1;
        }
    }

    /// Whether every command sent so far has been answered.
    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// The next event, if one comes within `timeout`.
    pub fn receive(&mut self, timeout: Duration) -> Option<Event> {
        // A page has no clock to wait by.
        let received = match self.events.try_recv() {
            Err(TryRecvError::Empty) if timeout.is_zero() => return None,
            Err(TryRecvError::Empty) => self.events.recv_timeout(timeout),
            ready => ready.map_err(|_| RecvTimeoutError::Disconnected),
        };
        match received {
            Ok(event) => {
                if let Event::Done(count) = event {
                    self.unanswered -= count;
                }
                Some(event)
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => self.task.panic().map(Event::Panicked),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.commands.close_channel();
        self.task.wait(CLOSING_TIME);
    }
}
