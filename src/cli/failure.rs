//! How a command ends badly, and with which exit status.

use std::fmt::Display;
use std::process::ExitCode;

use super::console;
use crate::run::RunError;

/// A command's last word.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad usage or input: exit 2.
    #[error("{0}")]
    Input(String),
    /// A run that failed: exit 1.
    #[error("{0}")]
    Run(String),
    /// Whoever read the output has had enough, as `head` does: exit 0.
    #[error("standard output was closed")]
    PipeClosed,
}

impl Failure {
    pub fn input(error: impl Display) -> Self {
        Self::Input(error.to_string())
    }

    pub fn run(error: impl Display) -> Self {
        Self::Run(error.to_string())
    }

    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Input(message) => (message, 2),
            Self::Run(message) => (message, 1),
            Self::PipeClosed => return ExitCode::SUCCESS,
        };
        console::remark(format!("error: {message}"));
        ExitCode::from(status)
    }
}

impl From<crate::settings::SettingError> for Failure {
    fn from(error: crate::settings::SettingError) -> Self {
        Self::input(error)
    }
}

impl From<crate::units::UnitError> for Failure {
    fn from(error: crate::units::UnitError) -> Self {
        Self::input(error)
    }
}

impl From<crate::gpu::GpuError> for Failure {
    fn from(error: crate::gpu::GpuError) -> Self {
        if error.is_bad_input() { Self::input(error) } else { Self::run(error) }
    }
}

impl From<crate::simulation::SimulationError> for Failure {
    fn from(error: crate::simulation::SimulationError) -> Self {
        if error.is_bad_input() { Self::input(error) } else { Self::run(error) }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Gpu(error) => error.into(),
            RunError::Simulation(error) => error.into(),
            RunError::File(_) | RunError::NotLive => Self::run(error),
            RunError::Scene(_)
            | RunError::Playback(_)
            | RunError::BeforeStart { .. }
            | RunError::TooFar { .. }
            | RunError::OutsideRecording { .. } => Self::input(error),
        }
    }
}
