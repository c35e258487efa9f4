//! Whether a run can be trusted, and if not, why and what to change. `run` and the window both ask here.
//!
//! The total energy is ruled by the heaviest bodies, so the light ones and the rounding have checks of their own.

mod clusters;
mod energy;
mod model;
mod orbits;
mod rounding;
#[cfg(test)]
mod tests;

use crate::bodies::Bodies;
use crate::settings::{Physics, SimulationSettings};
use crate::simulation::{Diagnostics, SimulationError, System};
use crate::units::{Dimension, Units, rounded_down, significant};
use orbits::OrbitCheck;

/// The relative error from which a run should not be trusted.
const TOLERATED: f64 = 0.01;
/// The error that a new step aims for, well under the tolerated one because the run goes on.
const AIMED_FOR: f64 = 1e-3;

/// A reason not to trust a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// A few words.
    pub headline: String,
    /// A few sentences for a student.
    pub explanation: String,
    /// What to change before running again.
    pub fix: Option<Fix>,
}

/// Settings that should put it right.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// For a button, such as `Use a step of 0.2 Myr`.
    pub label: String,
    /// The run's settings with the change made.
    pub settings: SimulationSettings,
}

impl Fix {
    /// `step` is the shortest that any body should take.
    fn of_step(step: f64, settings: &SimulationSettings, units: Units) -> Option<Self> {
        let settings = with_shortest_step(step, settings);
        let label = format!("Use a step of {}", units.format(settings.dt, Dimension::Time));
        settings.validate().is_ok().then_some(Self { label, settings })
    }
}

/// With block steps, every level's step shortens alike.
fn with_shortest_step(step: f64, settings: &SimulationSettings) -> SimulationSettings {
    let mut shorter = settings.clone();
    shorter.dt = rounded_down(step * (settings.dt / settings.shortest_step()));
    if settings.has_block_steps() {
        shorter.step_accuracy = rounded_down(settings.step_accuracy * (shorter.dt / settings.dt).powi(2)).max(1e-6);
    }
    shorter
}

fn percent(error: f64) -> String {
    format!("{}%", significant(100.0 * error.abs(), 2))
}

/// The shortest step that would bring an error down to the one aimed for.
fn step_for(error: f64, settings: &SimulationSettings) -> f64 {
    settings.shortest_step()
        * (AIMED_FOR / error.abs().min(1.0)).powf(1.0 / f64::from(settings.integrator.order())).min(0.5)
}

/// The checks on one run, from one moment on and under one set of settings.
pub struct Audit {
    pub physics: Physics,
    orbits: Option<OrbitCheck>,
    of_clusters: Option<Warning>,
    /// Known from the start, so that it can be told at once.
    pub of_rounding: Option<Warning>,
}

impl Audit {
    /// The work of about a second. A longer run's first part is checked.
    pub const THOROUGH: u64 = 40_000_000;

    /// `bodies` are the system's own as they are now, or an even sample of them.
    pub fn new(system: &System, bodies: &Bodies) -> Self {
        let physics = system.physics().clone();
        if physics.atoms.is_some() {
            return Self { physics, orbits: None, of_clusters: None, of_rounding: None };
        }
        Self {
            orbits: OrbitCheck::new(bodies, &physics, system.direction()),
            of_clusters: clusters::warning(bodies, &physics),
            of_rounding: rounding::warning(system, bodies),
            physics,
        }
    }

    /// The warnings of a run from its start until now, judged by the settings that it has now.
    pub async fn of_whole_run(system: &System) -> Result<Vec<Warning>, SimulationError> {
        let mut audit = Self::new(system, system.first_bodies());
        audit.orbits.iter_mut().for_each(|orbits| orbits.advance(system.time(), Self::THOROUGH));
        Ok(audit.warnings(&system.diagnostics().await?, system.first_bodies()))
    }

    /// Brings the checks up to `bodies`, a later state, with at most about `work` pulls summed.
    pub fn follow(&mut self, system: &System, bodies: &Bodies, work: u64) {
        self.orbits.iter_mut().for_each(|orbits| orbits.advance(bodies.time, work));
        if self.physics.atoms.is_none() {
            self.of_rounding = self.of_rounding.take().or_else(|| rounding::warning(system, bodies));
        }
    }

    /// The worst error in the energy of a light body's orbit, where heavy bodies or a potential set those orbits.
    pub fn orbit_error(&self) -> Option<f64> {
        self.orbits.as_ref().map(|orbits| orbits.worst().1)
    }

    /// The likeliest cause first. Of those that a shorter step cures, only the one that asks for the shortest is given.
    pub fn warnings(&self, diagnostics: &Diagnostics, first_bodies: &Bodies) -> Vec<Warning> {
        let settings = &self.physics.settings;
        let of_orbits = self.orbits.as_ref().and_then(|orbits| orbits.warning(settings));
        let step = |warning: &Warning| warning.fix.as_ref().map_or(f64::INFINITY, |fix| fix.settings.dt);
        let of_light = of_orbits.into_iter().chain(self.of_clusters.clone()).min_by(|a, b| step(a).total_cmp(&step(b)));
        let of_steps = Warning::of_energy(diagnostics, first_bodies, settings).or(of_light);
        self.of_rounding.clone().into_iter().chain(of_steps).collect()
    }
}
