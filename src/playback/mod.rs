//! A series of snapshots as a timeline.
//!
//! Between two snapshots each body follows the cubic that has its position and velocity at both,
//! which keeps an orbit round where a straight line would cut its corners. Only those two
//! snapshots and the first are held in memory.

mod index;
mod interpolation;
mod series;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::files::Files;
use crate::formats::{FileError, Loader, ParticleFile, ReadOptions};
use crate::units::grouped;
pub(crate) use index::SeriesIndex;
use interpolation::{Interpolation, Keyframe, columns_at};
use series::Series;

/// Each of a thousand snapshots could bring a notice of its own.
const MOST_NOTICES: usize = 12;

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

/// Snapshots that can be shown at any time between the first and the last.
#[derive(Clone, Debug)]
pub struct Playback {
    series: Series,
    loader: Loader,
    options: ReadOptions,
    /// Every moment has the same bodies as this, in the same order.
    first: Arc<ParticleFile>,
    first_columns: Arc<Columns>,
    /// `None` where bodies are matched by their row.
    row_of_id: Option<Arc<HashMap<u64, usize>>>,
    loaded: Vec<(usize, Arc<Keyframe>)>,
    notices: Vec<String>,
}

impl Playback {
    /// Whether `input` is a folder, or a pattern such as `snap_*.hdf5`.
    pub fn is_series(files: &Files, input: &str) -> bool {
        let path = Path::new(input);
        files.is_folder(path) || (!files.exists(path) && input.contains(['*', '?', '[']))
    }

    /// Finds the snapshots and their times, and reads the first.
    pub fn open(loader: &Loader, input: &str, options: &ReadOptions) -> Result<Self, PlaybackError> {
        let mut notices = Vec::new();
        let series = Series::find(loader, input, &mut notices)?;
        let options = ReadOptions { units: options.units.or(series.units), ..options.clone() };
        let (mut first, columns) = loader.read(&series.paths[0], &options)?;
        (first.bodies.time, first.restart) = (series.times[0], None);
        notices.extend(first.notices.iter().cloned());
        let row_of_id = first.bodies.row_of_id().map(Arc::new);
        if row_of_id.is_none() && first.bodies.ids.is_some() {
            notices.push("some bodies share an id, so bodies are matched by their row".into());
        }
        // A guess of the units must not change from one snapshot to the next.
        let options = ReadOptions { units: Some(first.bodies.units), ..options };
        let (first, first_columns) = (Arc::new(first), Arc::new(columns));
        Ok(Self {
            series,
            loader: loader.clone(),
            options,
            first,
            first_columns,
            row_of_id,
            loaded: Vec::new(),
            notices,
        })
    }

    /// The first snapshot.
    pub fn first(&self) -> &ParticleFile {
        &self.first
    }

    /// The first snapshot's columns.
    pub fn first_columns(&self) -> &Columns {
        &self.first_columns
    }

    /// The snapshots' files, in order of time.
    pub fn paths(&self) -> &[PathBuf] {
        &self.series.paths
    }

    /// The snapshots' times, rising.
    pub fn times(&self) -> &[f64] {
        &self.series.times
    }

    /// From the first snapshot's time to the last's.
    pub fn span(&self) -> RangeInclusive<f64> {
        self.series.times[0]..=self.series.times[self.series.times.len() - 1]
    }

    /// Every guess and warning so far. Playing can add to them.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// See [`Bodies::label_like`].
    pub fn label_like(&mut self, labelled: &Bodies) -> bool {
        Arc::make_mut(&mut self.first).bodies.label_like(labelled, self.row_of_id.as_deref())
    }

    /// The first snapshot's bodies and their columns, in its order, as they are at `time` or at the nearer end of the span.
    pub fn bodies_at(&mut self, time: f64) -> Result<(Bodies, Columns), PlaybackError> {
        let time = time.max(*self.span().start()).min(*self.span().end());
        let before = self.series.times.partition_point(|&snapshot| snapshot <= time) - 1;
        let after = if self.series.times[before] == time { before } else { before + 1 };
        self.loaded.retain(|(number, _)| (before..=before + 1).contains(number));
        let (before, after) = (self.keyframe(before)?, self.keyframe(after)?);
        let interpolation = Interpolation {
            // Comoving velocities, and times that are only file numbers, do not give dx/dt.
            has_slopes: self.series.has_times && !self.first.cosmological,
            periodic_box: self.first.periodic_box,
        };
        let bodies = interpolation.bodies_at(time, &self.first.bodies, &before, &after);
        Ok((bodies, columns_at(time, self.loader.wanted, &before, &after)))
    }

    fn keyframe(&mut self, number: usize) -> Result<Arc<Keyframe>, PlaybackError> {
        if let Some((_, keyframe)) = self.loaded.iter().find(|(loaded, _)| *loaded == number) {
            return Ok(Arc::clone(keyframe));
        }
        let (path, first) = (&self.series.paths[number], &self.first.bodies);
        let read = (number > 0).then(|| self.loader.read(path, &self.options)).transpose()?;
        let (bodies, columns) =
            read.as_ref().map_or((first, &*self.first_columns), |(file, columns)| (&file.bodies, columns));
        let mismatch = |reason: String| PlaybackError::Mismatch { path: path.clone(), reason };
        let rows: Vec<Option<usize>> = match (&self.row_of_id, &bodies.ids) {
            (Some(rows), Some(ids)) => ids.iter().map(|id| rows.get(id).copied()).collect(),
            _ if bodies.len() == first.len() => (0..first.len()).map(Some).collect(),
            _ => {
                let [found, expected] = [bodies, first].map(|bodies| grouped(bodies.len() as u64));
                return Err(mismatch(format!("it has {found} bodies and not {expected}, and no ids to match them by")));
            }
        };
        let matched = rows.iter().flatten().count();
        if matched == 0 {
            return Err(mismatch("none of its ids is in the first snapshot".into()));
        }
        let changes = [
            (matched < bodies.len(), "bodies that are not in the first snapshot are not shown"),
            (matched < first.len(), "some bodies leave the series, and vanish from view"),
        ];
        let changes = changes.into_iter().filter(|(applies, _)| *applies).map(|(_, notice)| notice);
        for notice in changes.chain(read.iter().flat_map(|(file, _)| &file.notices).map(String::as_str)) {
            if self.notices.len() < MOST_NOTICES && !self.notices.iter().any(|given| given == notice) {
                self.notices.push(notice.to_owned());
            }
        }
        let keyframe = Arc::new(Keyframe::new(self.series.times[number], bodies, columns, &rows, first.len()));
        self.loaded.push((number, Arc::clone(&keyframe)));
        Ok(keyframe)
    }
}
