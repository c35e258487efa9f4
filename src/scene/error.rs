//! Why a scene could not be opened or built.

use std::path::PathBuf;

use crate::formats::FileError;
use crate::playback::PlaybackError;
use crate::render::ProvenanceError;
use crate::settings::SettingError;

/// Why a scene could not be opened or built. Each is a fault in the input, and names its fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum SceneError {
    /// A mistake at a line of a scene, which `excerpt` shows.
    #[error("{name}, line {line}: {message}\n{excerpt}")]
    AtLine { name: String, line: usize, message: String, excerpt: String },
    /// A mistake in a flag, or in a scene as a whole.
    #[error("{place}: {message}")]
    In { place: String, message: String },
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("`{input}` is neither a file nor a built-in scene; {advice}")]
    NotFound { input: String, advice: String },
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error(transparent)]
    File(#[from] FileError),
    /// A picture or a series of snapshots that cannot be opened as a scene.
    #[error(transparent)]
    Unopenable(Box<dyn std::error::Error + Send + Sync>),
    /// More bodies than this machine can hold.
    #[error("{0}")]
    TooLarge(String),
    #[error("the scene cannot be written as TOML: {0}")]
    Unwritable(String),
}

impl From<PlaybackError> for SceneError {
    fn from(error: PlaybackError) -> Self {
        match error {
            PlaybackError::File(error) => Self::File(error),
            other => Self::Unopenable(other.into()),
        }
    }
}

impl From<ProvenanceError> for SceneError {
    fn from(error: ProvenanceError) -> Self {
        Self::Unopenable(error.into())
    }
}

impl SceneError {
    pub(super) fn within(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self::In { place: place.into(), message: message.into() }
    }
}
