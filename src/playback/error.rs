//! Why a series could not be opened or played.

use std::path::PathBuf;

use crate::formats::FileError;

/// Why a series could not be opened or played.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlaybackError {
    /// A snapshot could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder or pattern holds no series.
    #[error("{input}: {reason}")]
    NoSeries {
        /// The folder or pattern.
        input: String,
        /// What was found instead.
        reason: String,
    },
    /// A snapshot does not belong with the first.
    #[error("{}: {reason}, so it is not of the same series", path.display())]
    Mismatch {
        /// The snapshot.
        path: PathBuf,
        /// How it differs.
        reason: String,
    },
}
