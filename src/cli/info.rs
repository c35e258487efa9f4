//! `holmberg info`: what a particle file holds.

use std::path::PathBuf;

use serde::Serialize;

use super::options::FileOptions;
use super::{Failure, console};
use crate::formats::{self, FileError, Inspection, Loader, ParticleFile};
use crate::playback::{Playback, PlaybackError};
use crate::units::{Cosmology, Dimension, UnitLabels, Units, grouped, significant};

#[derive(clap::Args)]
pub struct InfoArgs {
    /// A particle file, or a folder or pattern of snapshots
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    file: FileOptions,
}

/// The file's raw numbers. Its fields are the keys of `--json`.
#[derive(Serialize)]
struct FileSummary<'a> {
    format: &'a str,
    bodies: usize,
    total_mass: f64,
    center_of_mass: [f64; 3],
    kinetic_energy: f64,
    time: f64,
    /// Of a cosmological snapshot, whose numbers are comoving.
    #[serde(skip_serializing_if = "Option::is_none")]
    redshift: Option<f64>,
    #[serde(skip)]
    labels: UnitLabels,
    /// `None` if they are ambiguous.
    units: Option<Units>,
    populations: Vec<PopulationSummary<'a>>,
    end_time: Option<f64>,
    is_checkpoint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot_times: Option<&'a [f64]>,
}

#[derive(Serialize)]
struct PopulationSummary<'a> {
    name: &'a str,
    bodies: u64,
    mass: f64,
    softening: Option<f64>,
}

pub fn run(args: InfoArgs) -> Result<(), Failure> {
    let show = |summary: FileSummary| match args.json {
        true => console::print_json(&summary),
        false => console::print(summary.table()),
    };
    let (input, options) = (args.input.to_string_lossy(), args.file.read_options());
    let loader = Loader::default();
    if Playback::is_series(&loader.files, &input) {
        let playback = Playback::open(&loader, &input, &options)?;
        console::notices(playback.notices());
        return show(FileSummary {
            snapshot_times: Some(playback.times()),
            ..FileSummary::of(playback.first(), playback.cosmology().cloned())
        });
    }
    let Inspection { file, doubt, cosmology, .. } = loader.inspect(&args.input, &options)?;
    console::notices(&file.notices);
    console::notices(&doubt);
    show(FileSummary { units: doubt.is_none().then_some(file.bodies.units), ..FileSummary::of(&file, cosmology) })
}

impl<'a> FileSummary<'a> {
    fn of(file: &'a ParticleFile, cosmology: Option<Cosmology>) -> Self {
        let bodies = &file.bodies;
        let census = || {
            let listed = bodies.populations.iter().map(|population| PopulationSummary {
                name: &population.name,
                bodies: 0,
                mass: 0.0,
                softening: population.softening.or(file.softening),
            });
            let mut summaries: Vec<_> = listed.collect();
            let mut start = 0;
            for run in bodies.population_of.chunk_by(|a, b| a == b) {
                let summary = &mut summaries[usize::from(run[0])];
                summary.bodies += run.len() as u64;
                summary.mass += bodies.masses[start..][..run.len()].iter().sum::<f64>();
                start += run.len();
            }
            summaries
        };
        let ((total_mass, center), (kinetic_energy, populations)) =
            rayon::join(|| (bodies.total_mass(), bodies.center_of_mass()), || (bodies.kinetic_energy(), census()));
        Self {
            format: &file.format,
            bodies: bodies.len(),
            total_mass,
            center_of_mass: center.to_array(),
            kinetic_energy,
            time: bodies.time,
            redshift: cosmology.as_ref().map(|cosmology| 1.0 / cosmology.epochs[0][1] - 1.0),
            labels: UnitLabels { units: bodies.units, cosmology: cosmology.map(Into::into) },
            units: Some(bodies.units),
            populations,
            end_time: file.end_time,
            is_checkpoint: file.restart.is_some(),
            snapshot_times: None,
        }
    }

    fn table(&self) -> String {
        let number = |value: f64| significant(value, 8);
        let units = self.units.map(formats::describe_units);
        let mut rows = vec![
            ("format", self.format.to_owned()),
            ("bodies", grouped(self.bodies as u64)),
            ("time", number(self.time)),
            ("units", units.unwrap_or_else(|| "ambiguous".into())),
            ("total mass", number(self.total_mass)),
            ("centre of mass", self.center_of_mass.map(number).join(", ")),
            ("kinetic energy", number(self.kinetic_energy)),
        ];
        if let Some(epoch) = self.labels.epoch(self.time) {
            let units = [Dimension::Mass, Dimension::Length, Dimension::Speed]
                .map(|it| self.labels.unit(it).unwrap_or("1".into()));
            rows.push(("cosmological", format!("{epoch}; the numbers are in {}", units.join(", "))));
        }
        rows.extend(self.end_time.map(|time| ("end time", number(time))));
        rows.extend(self.is_checkpoint.then(|| ("checkpoint", "yes; opening it carries on the run".into())));
        if let Some(times @ [.., last]) = self.snapshot_times {
            rows.push(("snapshots", format!("{}, up to time {}; the first is shown", times.len(), number(*last))));
        }
        for population in &self.populations {
            let softening = population.softening.map(|length| format!(", softening {}", significant(length, 4)));
            let (count, mass) = (grouped(population.bodies), significant(population.mass, 6));
            rows.push((
                "population",
                format!("{}: {count}, mass {mass}{}", population.name, softening.unwrap_or_default()),
            ));
        }
        labelled(rows)
    }
}

/// A line for each label and its value.
pub fn labelled(rows: impl IntoIterator<Item = (&'static str, String)>) -> String {
    rows.into_iter().map(|(label, value)| format!("{label:<18}{value}")).collect::<Vec<_>>().join("\n")
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        if error.is_failed_write() { Self::run(error) } else { Self::input(error) }
    }
}

impl From<PlaybackError> for Failure {
    fn from(error: PlaybackError) -> Self {
        Self::input(error)
    }
}
