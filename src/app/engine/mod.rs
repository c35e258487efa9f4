//! The worker thread, which owns the simulations so that the window never waits for a step.
//!
//! The session sends [`Command`]s and reads [`Report`]s. Bodies stay on the GPU: a status names the
//! buffers that hold them, and the window draws from those.

mod export;
mod history;
mod instruments;
mod messages;
mod open;
mod pacer;
mod recording;
mod run;
mod stage;
mod throttle;
mod timing;
mod worker;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use history::{Change, Projectile};
pub use messages::*;
pub use timing::Timing;

use crate::gpu::Gpu;

/// Why a command could not be carried out.
#[derive(Debug, thiserror::Error)]
enum EngineError {
    #[error(transparent)]
    Gpu(#[from] crate::gpu::GpuError),
    #[error(transparent)]
    Scene(#[from] crate::scene::SceneError),
    #[error(transparent)]
    Simulation(#[from] crate::simulation::SimulationError),
    #[error(transparent)]
    Playback(#[from] crate::playback::PlaybackError),
    #[error(transparent)]
    File(#[from] crate::formats::FileError),
    #[error(transparent)]
    Store(#[from] super::store::StoreError),
}

/// Whether a failure came of a lost device. wgpu tells of the loss only at the next wait.
pub fn is_lost(gpu: &Gpu) -> bool {
    gpu.wait().is_err() && gpu.is_lost()
}

/// How long closing the window waits for a step or a file in progress.
const PATIENCE: Duration = Duration::from_secs(3);

/// The window's end of the worker thread.
pub struct Engine {
    /// `None` only while this is dropped.
    commands: Option<Sender<Command>>,
    reports: Receiver<Report>,
    unanswered: usize,
    thread: JoinHandle<()>,
}

impl Engine {
    /// `wake` is called on the worker thread after each report.
    pub fn start(gpu: &Gpu, budget: usize, wake: impl Fn() + Send + 'static) -> Self {
        let (commands, orders) = channel();
        let (outbox, reports) = channel();
        let report = move |report| {
            if outbox.send(report).is_ok() {
                wake();
            }
        };
        let gpu = gpu.clone();
        let thread = std::thread::spawn(move || worker::Worker::new(gpu, budget, Box::new(report)).serve(&orders));
        Self { commands: Some(commands), reports, unanswered: 0, thread }
    }

    pub fn send(&mut self, command: Command) {
        if self.commands.as_ref().is_some_and(|commands| commands.send(command).is_ok()) {
            self.unanswered += 1;
        }
    }

    /// Whether every command sent so far has been answered.
    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// The next report, if one comes within `patience`.
    pub fn receive(&mut self, patience: Duration) -> Option<Report> {
        let report = self.reports.recv_timeout(patience).ok()?;
        if let Report::Done(count) = report {
            self.unanswered -= count;
        }
        Some(report)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.commands = None;
        let closing = Instant::now();
        while !self.thread.is_finished() && closing.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
