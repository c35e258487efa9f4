//! Why a run cannot do what it is asked.

use crate::formats::FileError;
use crate::gpu::GpuError;
use crate::playback::PlaybackError;
use crate::scene::SceneError;
use crate::simulation::SimulationError;
use crate::units::{grouped, significant};

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    #[error(transparent)]
    Playback(#[from] PlaybackError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("time {} is before the start, at {}", significant(*time, 8), significant(*start, 8))]
    BeforeStart { time: f64, start: f64 },
    #[error(
        "time {} is more than {} steps away, the limit; choose an earlier time or a longer --dt",
        significant(*time, 8), grouped(super::MOST_STEPS)
    )]
    TooFar { time: f64 },
    #[error(
        "time {} is outside the recording, which runs from {} to {}",
        significant(*time, 8), significant(*first, 8), significant(*last, 8)
    )]
    OutsideRecording { time: f64, first: f64, last: f64 },
    #[error("this needs a run that is being simulated")]
    NotLive,
}
