//! The log and the plots, which `run` and `measure` both write.

use std::path::PathBuf;
use std::str::FromStr;

use super::table::{Table, failed_write};
use crate::analysis::{Binding, Chart, Sample};
use crate::bodies::Bodies;
use crate::cli::destinations::Destinations;
use crate::cli::{Failure, console};
use crate::domain::Domain;
use crate::scene::Scene;
use crate::settings::Plot;
use crate::units::Dimension;

/// The value of `--plot`.
#[derive(Clone)]
pub struct PlotFile {
    pub plot: Plot,
    pub path: PathBuf,
}

impl FromStr for PlotFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, path) =
            text.split_once('=').ok_or("write a plot's name and a file, as in separation=separation.csv")?;
        Ok(Self { plot: name.parse::<Plot>().map_err(|error| error.to_string())?, path: path.into() })
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct MeasureOptions {
    /// Write energies, momenta, separation and Lagrangian radii against time
    #[arg(long, value_name = "FILE.csv")]
    log: Option<PathBuf>,
    /// Write one plot: energy-error, energies, virial-ratio, angular-momentum, separation, bound-fraction,
    /// lagrangian-radii, the end state's rotation-curve, or with --vary merger-time or mass-lost. Gas has gas-energies,
    /// gas-mass and star-formation-rate. Atoms have temperature, pressure, mean-square-displacement, stress-strain
    /// and radial-distribution
    #[arg(long, value_name = "NAME=FILE.csv")]
    plot: Vec<PlotFile>,
}

impl MeasureOptions {
    pub fn is_empty(&self) -> bool {
        self.log.is_none() && self.plot.is_empty()
    }

    pub fn needs_forces(&self) -> bool {
        let of_forces = |file: &PlotFile| {
            use Plot::{
                Energies, EnergyError, GasEnergies, Pressure, StarFormationRate, StressStrain, Temperature, VirialRatio,
            };
            matches!(
                file.plot,
                EnergyError
                    | Energies
                    | VirialRatio
                    | GasEnergies
                    | StarFormationRate
                    | Temperature
                    | Pressure
                    | StressStrain
            )
        };
        self.log.is_some() || self.plot.iter().any(of_forces)
    }

    /// Takes out the plots that have a point for each run of a sweep.
    pub fn take_sweep_plots(&mut self) -> Vec<PlotFile> {
        self.plot.extract_if(.., |file| file.plot.is_of_sweep()).collect()
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.log.iter_mut().chain(self.plot.iter_mut().map(|plot| &mut plot.path))
    }

    pub fn claim(&self, destinations: &mut Destinations) -> Result<(), Failure> {
        if let Some(PlotFile { plot, .. }) = self.plot.iter().find(|file| file.plot.is_of_sweep()) {
            return Err(Failure::input(format!(
                "--plot {plot} has a point for each run of a sweep, so it needs `run --vary`"
            )));
        }
        self.log.iter().chain(self.plot.iter().map(|plot| &plot.path)).try_for_each(|path| destinations.claim(path))
    }

    /// Takes the files. Each table is still to be begun.
    pub fn open(&self, bodies: &Bodies, may_resume: bool) -> Result<Measurements, Failure> {
        let (galaxies, of_atoms) = (Binding::names(bodies), bodies.units.is_atomic());
        if let Some(PlotFile { plot, .. }) = self.plot.iter().find(|file| !file.plot.suits(of_atoms)) {
            let [own, other] =
                if of_atoms { ["atoms", "bodies under gravity"] } else { ["bodies under gravity", "atoms"] };
            return Err(Failure::input(format!("--plot {plot} is for {other}, and these are {own}")));
        }
        let (at_end, histories): (Vec<_>, Vec<_>) =
            self.plot.iter().cloned().partition(|file| !file.plot.is_over_time());
        let log = self.log.iter().map(|path| Ok((None, Table::open(path, Sample::log_header(of_atoms), may_resume)?)));
        let plots = histories.iter().map(|PlotFile { plot, path }| {
            Ok((Some(*plot), Table::open(path, Chart::history(*plot, &[], &galaxies).csv_header(), may_resume)?))
        });
        let tables = log.chain(plots).collect::<Result<_, Failure>>()?;
        Ok(Measurements { tables, at_end, samples: Vec::new(), of_atoms, galaxies, has_separation: false })
    }
}

pub struct Measurements {
    /// The log, which has no plot, and the plots against time.
    tables: Vec<(Option<Plot>, Table)>,
    /// The other plots, and the samples that they need.
    at_end: Vec<PlotFile>,
    samples: Vec<Sample>,
    of_atoms: bool,
    galaxies: Vec<String>,
    has_separation: bool,
}

impl Measurements {
    pub fn tables(&mut self) -> impl Iterator<Item = &mut Table> {
        self.tables.iter_mut().map(|(_, table)| table)
    }

    /// Whether a plot that is written at the end needs samples from all along the run.
    pub fn keeps_samples(&self) -> bool {
        self.at_end.iter().any(|file| file.plot == Plot::StressStrain)
    }

    pub fn add(&mut self, sample: &Sample) -> Result<(), Failure> {
        self.samples.extend(self.keeps_samples().then_some(*sample));
        self.has_separation |= sample.structure.is_some_and(|structure| structure.separation.is_some());
        self.tables.iter_mut().try_for_each(|(plot, table)| match plot {
            None => table.add(&sample.log_row(self.of_atoms)),
            Some(plot) => {
                Chart::history(*plot, &[*sample], &self.galaxies).csv_rows().try_for_each(|row| table.add(&row))
            }
        })
    }

    /// Adds what is measured of the `last` bodies alone.
    pub fn finish(&mut self, last: &Bodies, domain: Option<Domain>, scene: &Scene) -> Result<(), Failure> {
        for PlotFile { plot, path } in &self.at_end {
            if let Some(domain) = &domain {
                let is_of_pairs = *plot == Plot::RadialDistribution;
                let chart = if is_of_pairs {
                    Chart::radial_distribution(last, domain)
                } else {
                    Chart::history(*plot, &self.samples, &[])
                };
                chart.write_csv(path).map_err(failed_write(path))?;
                continue;
            }
            Chart::rotation_curve(last, &scene.physics()).write_csv(path).map_err(failed_write(path))?;
            let [length, speed] = [Dimension::Length, Dimension::Speed].map(|it| scene.unit_labels().unit(it));
            console::notices(
                length.zip(speed).map(|(length, speed)| format!("{} is in {length} and {speed}", path.display())),
            );
        }
        if !self.has_separation && self.tables.iter().any(|(plot, _)| *plot == Some(Plot::Separation)) {
            console::notices([
                "there is no separation without two galaxies; a scene can name those of a particle file",
            ]);
        }
        self.tables().try_for_each(Table::finish)
    }
}
