//! Following a capture, and what came of it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use super::CaptureError;

/// How a capture reports its progress, and is stopped.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Hears the fraction that is done.
    pub progress: &'a dyn Fn(f64),
    /// Once this is set, the capture ends and keeps its finished frames.
    pub cancel: &'a AtomicBool,
}

impl Watch<'_> {
    pub(super) fn check(&self, done: f64) -> Result<(), CaptureError> {
        (self.progress)(if done.is_finite() { done.clamp(0.0, 1.0) } else { 0.0 });
        if self.cancel.load(Ordering::Relaxed) { Err(CaptureError::Cancelled) } else { Ok(()) }
    }
}

/// What a capture made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Captured {
    /// The frames that were written.
    pub frames: u64,
    /// Where a film is, and the frames that it has in all.
    pub kept: Option<(PathBuf, Range<u64>)>,
    /// Whether it was stopped before its end.
    pub was_cancelled: bool,
    /// What the user should know of it.
    pub notices: Vec<String>,
    /// Where the time went.
    pub seconds: StageSeconds,
}

/// How long each stage was at work, not counting its waits for the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct StageSeconds {
    /// Simulating and drawing, which share the GPU.
    pub simulate_and_draw: f64,
    /// Copying pixels from the GPU and writing on them.
    pub read_back: f64,
    /// Encoding and writing; the mean of the threads that share it.
    pub encode: f64,
    /// From the first frame's start to the finished file.
    pub total: f64,
}
