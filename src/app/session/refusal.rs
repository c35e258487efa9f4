//! Why an action is refused, and the conditions that several actions share.

use super::{Session, Shown};
use crate::app::store::StoreError;
use crate::scene::SceneError;
use crate::settings::SettingError;

/// Why an action was not carried out.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Gpu(#[from] crate::gpu::GpuError),
    #[error(transparent)]
    Capture(#[from] crate::capture::CaptureError),
    /// There is none, or another is on its way. Nobody is told, since the window shows as much.
    #[error("no scene is open")]
    NoScene,
    #[error("{0}")]
    Because(&'static str),
}

const NOT_SIMULATED: Refusal =
    Refusal::Because("A playback only shows its snapshots; open one of them to simulate on from it.");

impl Session {
    pub(super) fn shown(&self) -> Result<&Shown, Refusal> {
        self.shown.as_ref().ok_or(Refusal::NoScene)
    }

    pub(super) fn shown_mut(&mut self) -> Result<&mut Shown, Refusal> {
        self.shown.as_mut().ok_or(Refusal::NoScene)
    }

    /// The scene on screen, unless it is a playback.
    pub(super) fn simulated(&self) -> Result<&Shown, Refusal> {
        Some(self.shown()?).filter(|shown| shown.stepping().is_some()).ok_or(NOT_SIMULATED)
    }

    /// Refuses a value that would reach the worker after a new scene, in whose units it means nothing.
    pub(super) fn check_not_opening(&self) -> Result<(), Refusal> {
        if self.opening.is_some() { Err(Refusal::NoScene) } else { Ok(()) }
    }
}
