//! A still or a film being made in the background, so that the window stays alive.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use web_time::Instant;

use super::Waker;
use crate::app::background::Background;
use crate::app::notices::Notice;
use crate::capture::{CaptureError, Captured, Watch};

/// The window is woken for each of this many steps of progress.
const PROGRESS_STEPS: u32 = 200;

#[derive(Default)]
struct Shared {
    progress: AtomicU32,
    cancel: AtomicBool,
}

pub struct CaptureJob {
    pub path: PathBuf,
    shared: Arc<Shared>,
    started: Instant,
    outcome: Receiver<Vec<Notice>>,
    task: Background,
}

fn notices_of(outcome: Result<Captured, CaptureError>, path: &Path) -> Vec<Notice> {
    let report = match outcome {
        Ok(report) => report,
        Err(CaptureError::Cancelled) => return vec![Notice::note("Stopped before there was anything to save.")],
        Err(error) => return vec![Notice::error(error)],
    };
    let last = match report.was_cancelled {
        true => Notice::done(format!(
            "Stopped; the first {} frames are in {}",
            report.kept.map_or(0, |(_, frames)| frames.end),
            path.display()
        )),
        false => Notice::saved(path),
    };
    report.notices.into_iter().map(Notice::note).chain([last]).collect()
}

impl CaptureJob {
    pub fn start(
        path: PathBuf,
        wake: Waker,
        capture: impl AsyncFnOnce(&Watch) -> Result<Captured, CaptureError> + Send + 'static,
    ) -> Self {
        let (shared, (sender, outcome)) = (Arc::<Shared>::default(), channel());
        let (theirs, named) = (shared.clone(), path.clone());
        let task = Background::start(async move || {
            let progress = |fraction: f64| {
                let step = (fraction * f64::from(PROGRESS_STEPS)) as u32;
                if theirs.progress.swap(step, Ordering::Relaxed) != step {
                    wake();
                }
            };
            let outcome = capture(&Watch { progress: &progress, cancel: &theirs.cancel }).await;
            if sender.send(notices_of(outcome, &named)).is_ok() {
                wake();
            }
        });
        Self { path, shared, started: Instant::now(), outcome, task }
    }

    pub fn fraction(&self) -> f32 {
        self.shared.progress.load(Ordering::Relaxed) as f32 / PROGRESS_STEPS as f32
    }

    pub fn description(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let left = (self.started.elapsed().as_secs_f32() * (1.0 / self.fraction() - 1.0)).ceil();
        match left {
            ..90.0 => format!("Making {name}: {left} s left"),
            ..f32::INFINITY => format!("Making {name}: {} min left", (left / 60.0).round()),
            _ => format!("Making {name}"),
        }
    }

    pub fn cancel(&self) {
        self.shared.cancel.store(true, Ordering::Relaxed);
    }

    /// What there is to tell, once the job is over.
    pub fn outcome(&self) -> Option<Vec<Notice>> {
        match self.outcome.try_recv() {
            Ok(notices) => Some(notices),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(vec![Notice::error(format!("{} was not finished", self.path.display()))])
            }
        }
    }
}

impl Drop for CaptureJob {
    /// Closing the window in the middle of a film leaves a playable file.
    fn drop(&mut self) {
        self.cancel();
        self.task.wait(Duration::MAX);
    }
}
