//! Following a picture through the GPU, to learn what it costs.
//!
//! The desktop waits for a picture that it times. A page cannot wait, and nothing holds back a page that draws faster
//! than its GPU, so there every picture is followed by callbacks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::session::Waker;
use crate::gpu::{Gpu, GpuError};

#[derive(Default)]
struct Known {
    is_drawing: bool,
    started: Option<Instant>,
    cost: Option<Duration>,
}

#[derive(Clone)]
pub struct PictureWatch {
    known: Arc<Mutex<Known>>,
    wake: Waker,
}

/// Calls `then` when the GPU has done all that it has been given: now, after a wait, or from a page's event loop.
fn when_idle(gpu: &Gpu, then: impl FnOnce() + Send + 'static) -> Result<(), GpuError> {
    cfg_select! {
        target_family = "wasm" => {
            gpu.queue().on_submitted_work_done(then);
            Ok(())
        }
        _ => pollster::block_on(gpu.idle()).map(|()| then()),
    }
}

impl PictureWatch {
    pub fn new(wake: Waker) -> Self {
        Self { known: Arc::default(), wake }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the last picture is still on its way. The window is woken when it is done.
    pub fn is_drawing(&self) -> bool {
        self.known().is_drawing
    }

    /// The time that the last timed picture took, once.
    pub fn take_cost(&self) -> Option<Duration> {
        self.known().cost.take()
    }

    pub fn follow(
        &self,
        gpu: &Gpu,
        is_timed: bool,
        draw: impl FnOnce() -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let (before, after) = (self.clone(), self.clone());
        if is_timed {
            when_idle(gpu, move || before.known().started = Some(Instant::now()))?;
        }
        draw()?;
        self.known().is_drawing = super::IS_PAGE;
        let finish = move || {
            let cost = after.known().started.map(|started| started.elapsed());
            *after.known() = Known { cost, ..Known::default() };
            if super::IS_PAGE {
                (after.wake)();
            }
        };
        if is_timed || super::IS_PAGE { when_idle(gpu, finish) } else { Ok(()) }
    }
}
