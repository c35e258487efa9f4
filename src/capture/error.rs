//! What can go wrong with a still or a film.

use std::path::{Path, PathBuf};

use crate::gpu::GpuError;
use crate::run::RunError;
use crate::scene::SceneError;
use crate::settings::SettingError;

/// A still or film that could not be made, or not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum CaptureError {
    /// A request that is refused before any work is done.
    #[error("{0}")]
    Refused(String),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: std::io::Error },
    #[error("the video encoder failed: {0}")]
    Encoder(String),
    #[error("stopped before anything was finished")]
    Cancelled,
    #[error("{cause}\nThe frames that were finished are kept in {}", path.display())]
    CutShort { cause: Box<CaptureError>, path: PathBuf },
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

impl CaptureError {
    pub(super) fn writing(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
