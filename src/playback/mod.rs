//! A series of snapshots as a timeline.
//!
//! Between two snapshots each body follows the cubic that has its position and velocity at both,
//! which keeps an orbit round where a straight line would cut its corners. Only those two
//! snapshots and the first are held in memory.

mod error;
mod ids;
mod index;
mod interpolation;
mod roster;
mod runs;
mod series;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::columns::{BIRTH_TIME, Columns};
use crate::files::Files;
use crate::formats::{Inspection, Loader, ParticleFile, PeriodicBox, ReadOptions};
use crate::gas::{has_gas, offspring_of};
use crate::units::{Cosmology, grouped};
pub(crate) use error::PlaybackError;
use ids::RowsById;
pub(crate) use index::SeriesIndex;
use interpolation::{Interpolation, Keyframe, columns_at};
use roster::Latecomers;
use series::Series;

/// Each of a thousand snapshots could bring a notice of its own.
const MOST_NOTICES: usize = 12;

/// Snapshots that can be shown at any time between the first and the last.
#[derive(Clone, Debug)]
pub struct Playback {
    series: Series,
    loader: Loader,
    options: ReadOptions,
    first: Arc<ParticleFile>,
    first_columns: Arc<Columns>,
    latecomers: Arc<Latecomers>,
    /// The first snapshot's bodies and the latecomers, if there are any.
    roster: Option<Arc<Bodies>>,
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
        Self::of(series, loader, options, notices)
    }

    /// The same for a file of atoms with several frames; `None` for any other.
    pub fn of_frames(loader: &Loader, path: &Path, options: &ReadOptions) -> Result<Option<Self>, PlaybackError> {
        let mut notices = Vec::new();
        let may_have_frames = options.epoch.is_none() && loader.files.is_file(path);
        let series = if may_have_frames { Series::in_file(loader, path, &mut notices)? } else { None };
        series.map(|series| Self::of(series, loader, options, notices)).transpose()
    }

    fn of(
        series: Series,
        loader: &Loader,
        options: &ReadOptions,
        mut notices: Vec<String>,
    ) -> Result<Self, PlaybackError> {
        let options = ReadOptions { units: options.units.or(series.units), ..options.clone() };
        let Inspection { file: mut first, columns, cosmology, .. } = series.load(loader, 0, &options)?;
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
        let mut playback = Self {
            series,
            loader: loader.clone(),
            options,
            first,
            first_columns,
            latecomers: Arc::default(),
            roster: None,
            rows_by_id,
            periodic_box,
            cosmology,
            loaded: Vec::new(),
            notices,
        };
        playback.find_latecomers();
        Ok(playback)
    }

    /// Whatever is wrong with the last snapshot is told when it is played, so that those before it can be.
    fn find_latecomers(&mut self) {
        let last = self.series.paths.len() - 1;
        let may_change = self.rows_by_id.is_some() || has_gas(&self.first.bodies);
        let Some(Ok((file, _))) = (last > 0 && may_change).then(|| self.read(last)) else { return };
        let Ok(rows) = self.rows_of(last, &file.bodies) else { return };
        self.latecomers = Arc::new(Latecomers::find(&self.first.bodies, &file.bodies, &rows));
        self.roster = self.latecomers.after(&self.first.bodies).map(Arc::new);
        if let Some(ids) = self.roster.as_ref().and_then(|roster| roster.ids.as_deref()) {
            self.rows_by_id = Some(Arc::new(RowsById::new(ids)));
        }
    }

    /// Every body that is ever shown, each as it is in a snapshot that has it. Every moment has them in this order.
    pub fn roster(&self) -> &Bodies {
        self.roster.as_deref().unwrap_or(&self.first.bodies)
    }

    /// Whether later snapshots have stars or other bodies that the first has not.
    pub fn has_births(&self) -> bool {
        self.roster.is_some()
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
        let first = &mut Arc::make_mut(&mut self.first).bodies;
        let rows = self.rows_by_id.as_ref().and_then(|rows| rows.unique());
        // The ids of latecomers lead past the first snapshot's end.
        let own_rows = self.roster.as_ref().and_then(|_| first.row_of_id());
        let is_labelled = first.label_like(labelled, if self.roster.is_some() { own_rows.as_ref() } else { rows });
        self.roster = self.latecomers.after(first).map(Arc::new);
        is_labelled
    }

    /// The roster's bodies and their columns, as they are at `time` or at the nearer end of the span.
    pub fn bodies_at(&mut self, time: f64) -> Result<(Bodies, Columns), PlaybackError> {
        let time = time.max(*self.span().start()).min(*self.span().end());
        let before = self.series.times.partition_point(|&snapshot| snapshot <= time) - 1;
        let after = if self.series.times[before] == time { before } else { before + 1 };
        self.loaded.retain(|(number, _)| (before..=before + 1).contains(number));
        let (before, after) = (self.keyframe(before)?, self.keyframe(after)?);
        let interpolation = Interpolation {
            // Comoving velocities, and times that are only file numbers, do not give dx/dt.
            // Atoms swing to and fro many times between two frames.
            has_slopes: self.series.has_times && !self.first.cosmological && !self.first.bodies.units.is_atomic(),
            // Codes state a box for an isolated system too, and its bodies may leave it.
            periodic_box: self.periodic_box.filter(|_| before.is_in_box && after.is_in_box),
        };
        let mut bodies = interpolation.bodies_at(time, self.roster(), &before, &after);
        let columns = columns_at(time, self.loader.wanted, &before, &after);
        if let Some(births) = columns.scalars(&BIRTH_TIME).filter(|_| self.roster.is_some()) {
            // A series without times has none to hold births against.
            let now = self.cosmology.as_ref().map_or(time, |cosmology| cosmology.scale_factor_at(time));
            before.apply_births(&mut bodies, births, if self.series.has_times { now } else { f64::INFINITY });
        }
        Ok((bodies, columns))
    }

    /// One snapshot with all of its own bodies, in its own order, under the names that the first has for them.
    /// Its columns hold the energies of gas and the box of atoms.
    pub fn snapshot(&self, number: usize) -> Result<(Bodies, Columns), PlaybackError> {
        let (first, (mut file, columns)) = (self.roster(), self.read(number)?);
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
            let offspring = offspring_of(&first.populations);
            for (population, row) in bodies.population_of.iter_mut().zip(rows) {
                let own = places[usize::from(*population)];
                let is_gas = bodies.populations[usize::from(own)].kind == PopulationKind::Gas;
                let was = row.map(|row| first.population_of[row]);
                *population = was.map_or(own, |was| if is_gas { was } else { offspring[usize::from(was)] });
            }
        }
        Ok((file.bodies, columns))
    }

    fn read(&self, number: usize) -> Result<(ParticleFile, Columns), PlaybackError> {
        let Inspection { mut file, columns, .. } = self.series.load(&self.loader, number, &self.options)?;
        if let Some(periodic) = self.periodic_box.filter(|_| file.periodic_box.is_some()) {
            file.bodies.positions.iter_mut().for_each(|position| *position = periodic.wrap(*position));
        }
        Ok((file, columns))
    }

    /// Where each of a snapshot's bodies is in the roster.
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
        if rows.iter().flatten().any(|&row| row < first.len()) {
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
        let staying = rows.iter().flatten().filter(|&&row| row < count).count();
        let changes = [
            (rows.contains(&None), "bodies that are in neither the first snapshot nor the last are not shown"),
            (staying < count, "some bodies leave the series, and vanish from view"),
        ];
        let changes = changes.into_iter().filter(|(applies, _)| *applies).map(|(_, notice)| notice);
        for notice in changes.chain(file.notices.iter().map(String::as_str)) {
            if self.notices.len() < MOST_NOTICES && !self.notices.iter().any(|given| given == notice) {
                self.notices.push(notice.to_owned());
            }
        }
        let keyframe = Arc::new(Keyframe::new(self.series.times[number], file, columns, &rows, self.roster()));
        self.loaded.push((number, Arc::clone(&keyframe)));
        Ok(keyframe)
    }
}
