//! A series of snapshots as a timeline.
//!
//! Between two snapshots each body follows the cubic that has its position and velocity at both,
//! which keeps an orbit round where a straight line would cut its corners. Only those two
//! snapshots and the first are held in memory.

mod ids;
mod index;
mod interpolation;
mod runs;
mod series;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bodies::{Bodies, Population};
use crate::columns::Columns;
use crate::files::Files;
use crate::formats::{FileError, Inspection, Loader, ParticleFile, PeriodicBox, ReadOptions};
use crate::units::{Cosmology, grouped};
use ids::RowsById;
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
    rows_by_id: Option<Arc<RowsById>>,
    periodic_box: Option<PeriodicBox>,
    cosmology: Option<Cosmology>,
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
        let Inspection { file: mut first, columns, cosmology, .. } = loader.load(&series.paths[0], &options)?;
        (first.bodies.time, first.restart) = (series.times[0], None);
        let periodic_box = PeriodicBox::joining(&mut first);
        notices.extend(first.notices.iter().cloned());
        let rows_by_id = first.bodies.ids.as_deref().map(RowsById::new).map(Arc::new);
        if rows_by_id.as_ref().is_some_and(|rows| rows.unique().is_none()) {
            notices.push("some bodies share an id, so those are matched in the order in which they come".into());
        }
        let epochs = series.times.iter().zip(&series.scale_factors).map(|(&time, a)| [time, a.unwrap_or(time)]);
        let cosmology = cosmology.map(|first| Cosmology { epochs: epochs.collect(), ..first });
        // A guess of the units must not change from one snapshot to the next.
        let options = ReadOptions { units: Some(first.bodies.units), ..options };
        let (first, first_columns) = (Arc::new(first), Arc::new(columns));
        Ok(Self {
            series,
            loader: loader.clone(),
            options,
            first,
            first_columns,
            rows_by_id,
            periodic_box,
            cosmology,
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

    pub fn cosmology(&self) -> Option<&Cosmology> {
        self.cosmology.as_ref()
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
        Arc::make_mut(&mut self.first)
            .bodies
            .label_like(labelled, self.rows_by_id.as_ref().and_then(|rows| rows.unique()))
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
            // Codes state a box for an isolated system too, and its bodies may leave it.
            periodic_box: self.periodic_box.filter(|_| before.is_in_box && after.is_in_box),
        };
        let bodies = interpolation.bodies_at(time, &self.first.bodies, &before, &after);
        Ok((bodies, columns_at(time, self.loader.wanted, &before, &after)))
    }

    /// One snapshot with all of its own bodies, in its own order, under the names that the first has for them.
    pub fn snapshot(&self, number: usize) -> Result<Bodies, PlaybackError> {
        let (first, mut file) = (&self.first.bodies, self.read(number)?.0);
        file.bodies.time = self.series.times[number];
        let bodies = &mut file.bodies;
        if !first.galaxies().is_empty() {
            let rows = self.rows_of(number, bodies)?;
            let own = std::mem::replace(&mut bodies.populations, first.populations.clone());
            let place = |own: Population| {
                let same = first.populations.iter().position(|known| known.name == own.name);
                same.map_or_else(|| bodies.add_population(own), |index| index as u16)
            };
            let places: Vec<u16> = own.into_iter().map(place).collect();
            for (population, row) in bodies.population_of.iter_mut().zip(rows) {
                *population = row.map_or(places[usize::from(*population)], |row| first.population_of[row]);
            }
        }
        Ok(file.bodies)
    }

    fn read(&self, number: usize) -> Result<(ParticleFile, Columns), PlaybackError> {
        let (mut file, columns) = self.loader.read(&self.series.paths[number], &self.options)?;
        if let Some(periodic) = self.periodic_box.filter(|_| file.periodic_box.is_some()) {
            file.bodies.positions.iter_mut().for_each(|position| *position = periodic.wrap(*position));
        }
        Ok((file, columns))
    }

    /// Where each of a snapshot's bodies is in the first.
    fn rows_of(&self, number: usize, bodies: &Bodies) -> Result<Vec<Option<usize>>, PlaybackError> {
        let mismatch = |reason: String| PlaybackError::Mismatch { path: self.series.paths[number].clone(), reason };
        let first = &self.first.bodies;
        let rows = match (&self.rows_by_id, &bodies.ids) {
            (Some(rows), Some(ids)) => rows.rows_of(ids),
            _ if bodies.len() == first.len() => (0..first.len()).map(Some).collect(),
            _ => {
                let [found, expected] = [bodies, first].map(|bodies| grouped(bodies.len() as u64));
                return Err(mismatch(format!("it has {found} bodies and not {expected}, and no ids to match them by")));
            }
        };
        if rows.iter().any(Option::is_some) {
            Ok(rows)
        } else {
            Err(mismatch("none of its ids is in the first snapshot".into()))
        }
    }

    fn keyframe(&mut self, number: usize) -> Result<Arc<Keyframe>, PlaybackError> {
        if let Some((_, keyframe)) = self.loaded.iter().find(|(loaded, _)| *loaded == number) {
            return Ok(Arc::clone(keyframe));
        }
        let read = (number > 0).then(|| self.read(number)).transpose()?;
        let (file, columns) =
            read.as_ref().map_or((&*self.first, &*self.first_columns), |(file, columns)| (file, columns));
        let (rows, count) = (self.rows_of(number, &file.bodies)?, self.first.bodies.len());
        let matched = rows.iter().flatten().count();
        let changes = [
            (matched < rows.len(), "bodies that are not in the first snapshot are not shown"),
            (matched < count, "some bodies leave the series, and vanish from view"),
        ];
        let changes = changes.into_iter().filter(|(applies, _)| *applies).map(|(_, notice)| notice);
        for notice in changes.chain(file.notices.iter().map(String::as_str)) {
            if self.notices.len() < MOST_NOTICES && !self.notices.iter().any(|given| given == notice) {
                self.notices.push(notice.to_owned());
            }
        }
        let keyframe = Arc::new(Keyframe::new(self.series.times[number], file, columns, &rows, count));
        self.loaded.push((number, Arc::clone(&keyframe)));
        Ok(keyframe)
    }
}
