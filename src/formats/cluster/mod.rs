//! The parameter files with which other codes run exported initial conditions.

mod gadget4;
mod swift;

use std::io::Write;
use std::path::Path;

use super::{FileError, Problem};
use crate::bodies::Bodies;
use crate::settings::SimulationSettings;

/// A code that a run can be handed to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    Gadget4,
    Swift,
}

/// A run that is handed to another code.
#[derive(Clone, Copy, Debug)]
pub struct ClusterRun<'a> {
    /// The file that the bodies are written to.
    pub initial_conditions: &'a Path,
    /// The bodies in that file.
    pub bodies: &'a Bodies,
    /// The side of the box that they have been moved into, if they have.
    pub box_side: Option<f64>,
    /// The input of the softenings and the largest step.
    pub settings: &'a SimulationSettings,
    /// The time at which the run ends.
    pub end_time: f64,
    /// The time between its snapshots.
    pub snapshot_interval: f64,
}

impl ClusterRun<'_> {
    /// Both codes' steps adapt, so their longest can be several of our shared ones.
    fn longest_step(&self) -> f64 {
        (8.0 * self.settings.shortest_step()).max(self.settings.dt).min(self.snapshot_interval)
    }

    fn softenings(&self) -> impl Iterator<Item = f64> {
        self.bodies.populations.iter().map(|population| self.settings.softening_of(population))
    }
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gadget4 => "GADGET-4",
            Self::Swift => "SWIFT",
        }
    }

    /// Refuses initial conditions that the code could not find or read under this name.
    pub fn check_name(self, path: &Path) -> Result<(), FileError> {
        let (code, name) = (self.name(), path.file_name().unwrap_or_default().to_string_lossy());
        let endings: &[&str] = if self == Self::Swift { &[".hdf5"] } else { &[".hdf5", ".gadget"] };
        let problem = if !endings.iter().any(|ending| name.ends_with(ending)) {
            format!("{code} reads only {}, so end the name in just that way", endings.join(" and "))
        } else if name.len() > 100
            || name.contains(|c: char| c.is_whitespace() || c.is_control() || "%#:'\"".contains(c))
        {
            format!(
                "{code}'s parameter file cannot hold a name with a space, a quote, %, # or a colon, or of over 100 letters"
            )
        } else {
            return Ok(());
        };
        Err(Problem::Unsupported(problem).in_file(path))
    }

    /// Writes the parameter file for `run`, and returns a notice of anything that will not carry over.
    pub fn write_parameters(self, path: &Path, run: &ClusterRun) -> Result<Vec<String>, FileError> {
        self.check_name(run.initial_conditions)?;
        let (text, mut notices) = match self {
            Self::Gadget4 => (gadget4::parameters(run), Vec::new()),
            Self::Swift => (swift::parameters(run), swift::notices(run)),
        };
        crate::files::write_atomically(path, |out| out.write_all(text.as_bytes()))
            .map_err(|error| Problem::Write(error).in_file(path))?;
        if run.bodies.has_rigid_galaxies() {
            notices.push(format!("{} has no rigid galaxies, so their softened masses will move freely", self.name()));
        }
        if run.bodies.units.is_atomic() {
            notices.push(format!("{} sums gravity, so it cannot run these as atoms; LAMMPS reads .data", self.name()));
        }
        if run.softenings().any(|softening| softening == 0.0) {
            notices.push(format!("{} refuses a softening of zero; set one in {}", self.name(), path.display()));
        }
        Ok(notices)
    }
}
