//! Where a scene came from, which is no part of its value.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Scene, document, fitted, particles};
use crate::files::Files;

/// Where a scene came from, and what was read and guessed on the way.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub(super) files: Files,
    /// For showing a later error at its line.
    pub(super) document: Option<Arc<document::Document>>,
    pub(super) path: Option<PathBuf>,
    pub(super) particles: Option<Arc<particles::Particles>>,
    /// The file of `--scene`.
    pub(super) lender: Option<PathBuf>,
    pub(super) moment: Option<f64>,
    /// The keys that the user set, each with the words that they set it by.
    pub(super) given: Vec<(String, String)>,
    pub(super) fitted: fitted::Fitted,
    /// Which of the notices tells of the time step.
    pub(super) step_notice: Option<String>,
    pub(super) notices: Vec<String>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Origin").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Scene {
    /// The file that was opened, unless the scene is built in.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.origin.path.as_deref()
    }

    /// Every file that the scene was read from, which an output must not overwrite.
    pub(crate) fn input_files(&self) -> Vec<&Path> {
        let parts = self.origin.particles.iter().flat_map(|particles| &particles.parts).map(PathBuf::as_path);
        let params = self.file.iter().filter_map(|file| file.params.as_deref());
        self.path()
            .into_iter()
            .chain(parts)
            .chain(params)
            .chain(self.potential_file())
            .chain(self.origin.lender.as_deref())
            .chain(self.film.files().map(PathBuf::as_path))
            .collect()
    }

    /// The time of the picture or link that the scene was opened from, to run to.
    pub(crate) fn moment(&self) -> Option<f64> {
        self.origin.moment
    }

    /// The time of the particle file or checkpoint, or the start of the lookback, and otherwise zero.
    pub(crate) fn start_time(&self) -> f64 {
        let of_particles = self.origin.particles.as_ref().map(|particles| particles.bodies.time);
        of_particles.or(self.lookback().map(|time| -time)).unwrap_or(0.0)
    }

    /// The end time that the particle file or its parameter file gives, or today for a run that has yet to reach it.
    pub(crate) fn end_time(&self) -> Option<f64> {
        let particles = self.origin.particles.as_deref();
        let is_live = particles.is_none_or(|particles| particles.playback.is_none());
        let today = (is_live && self.lookback_time.is_some() && self.start_time() < 0.0).then_some(0.0);
        particles.and_then(|particles| particles.end_time).or(today)
    }

    /// What was guessed while the scene was opened.
    pub(crate) fn notices(&self) -> &[String] {
        &self.origin.notices
    }
}
