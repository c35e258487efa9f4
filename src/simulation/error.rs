//! Why a run cannot start or go on.

use crate::gpu::GpuError;
use crate::settings::SettingError;
use crate::units::{grouped, significant};

/// Why a run cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum SimulationError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("these bodies cannot be simulated: {0}")]
    BadBodies(String),
    #[error("{} bodies are too many: {holder} holds at most {}; use fewer, with --bodies", grouped(*count), grouped(*limit))]
    TooManyBodies { count: u64, limit: u64, holder: String },
    #[error("the checkpoint cannot be used: {0}")]
    BadCheckpoint(String),
    #[error("time {} cannot be reached from {}: a run goes forwards only, for at most 1e15 steps", significant(*time, 6), significant(*now, 6))]
    OutOfReach { time: f64, now: f64 },
    #[error(
        "a run cannot go backwards through timed events; remove the scene's [[event]] tables, or add --set event=[]"
    )]
    EventsBackwards,
    #[error("this needs a GPU, and the run was started without one")]
    NoGpu,
    #[error("positions or velocities became infinite or NaN in step {step}, after time {}. {likely_cause}", significant(*time, 6))]
    NotFinite { step: u64, time: f64, likely_cause: &'static str },
    #[error(
        "this driver cut the tree walk or the gas's search short in step {step}; use a larger --theta or --solver direct, or a smaller gas.least_smoothing"
    )]
    UnfinishedWalk { step: u64 },
    #[error("in step {step}, {problem}")]
    Atoms { step: u64, problem: String },
    #[error("{0} is for bodies under gravity, and these are atoms")]
    NotForAtoms(&'static str),
}

impl SimulationError {
    /// Whether the request was at fault, and not the run or the machine.
    pub(crate) fn is_bad_input(&self) -> bool {
        match self {
            Self::Gpu(error) => error.is_bad_input(),
            Self::NotFinite { .. } | Self::UnfinishedWalk { .. } | Self::Atoms { .. } | Self::NoGpu => false,
            _ => true,
        }
    }
}
