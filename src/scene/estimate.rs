//! A softening length and a time step for a scene that gives none.
//!
//! Many bodies stand for a smooth mass, so the softening is about their spacing where they are
//! dense. A few bodies, or a star and its planets, are meant as points, and get almost none. The
//! step is a fraction of the shortest orbital times among a sample of the bodies, in their own gravity
//! and in the fixed potentials, now or at their pericentres.

use rayon::prelude::*;

use super::{Scene, SceneError};
use crate::analysis::pericenter_time;
use crate::bodies::{Bodies, quantile};
use crate::forces::FixedPotential;
use crate::settings::{Precision, SimulationSettings};
use crate::units::{Dimension, rounded_down, significant};

/// Up to this many massive bodies are taken to be real stars or planets.
const FEW: usize = 64;
/// How many bodies are looked at, and how many others each is held against.
const PROBES: usize = 256;
const NEIGHBORS: usize = 65_536;
/// How many bodies of a model are drawn to estimate from.
const MODEL_SAMPLE: usize = 8192;

impl Scene {
    /// Fills in what the scene left out, and notes each guess.
    pub(super) fn estimate_settings(&mut self, has_softening: bool, has_step: bool) -> Result<(), SceneError> {
        if self.units.is_atomic() && !has_step {
            self.choose_atoms_step();
        }
        if (has_softening && has_step) || self.units.is_atomic() || self.body_count() == 0 {
            return Ok(());
        }
        let mut trial = self.clone();
        (trial.simulation.precision, trial.lookback_time) = (Precision::Single, None);
        if !has_softening {
            trial.simulation.softening = 0.0;
        }
        trial.bodies = match (&self.origin.particles, self.body_range()) {
            (None, Some(range)) => Some(self.body_count().min(MODEL_SAMPLE + range.start())),
            _ => None,
        };
        let bodies = trial.build()?.bodies;
        let sample = BodySample::of(&bodies, self.body_count());

        let (units, labels) = (self.units, self.unit_labels());
        let say = |value: f64, dimension| match labels.format(value, dimension) {
            readable if readable == significant(value, 3) => readable,
            readable => format!("{} ({readable})", significant(value, 3)),
        };
        if !has_softening {
            let own = self.origin.particles.as_ref().and_then(|particles| particles.softening);
            self.simulation.softening = own.unwrap_or_else(|| sample.softening());
            let how = if own.is_some() { "taken from the file" } else { "estimated from the bodies' spacing" };
            let softening = say(self.simulation.softening, Dimension::Length);
            self.origin.notices.push(format!("the softening is {softening}, {how}; --softening sets it"));
        }
        if !has_step {
            let own = self.origin.particles.as_ref().and_then(|particles| particles.dt);
            let fixed = FixedPotential::new(&self.potentials, units);
            self.simulation.dt = own.unwrap_or_else(|| sample.step(&self.simulation, fixed.as_ref()));
            let how = if own.is_some() { "taken from the file" } else { "estimated from the fastest orbits" };
            let step = say(self.simulation.dt, Dimension::Time);
            self.origin.step_notice = Some(format!("the time step is {step}, {how}; --dt sets it"));
            self.origin.notices.extend(self.origin.step_notice.clone());
        }
        Ok(())
    }
}

/// A few of the bodies, to estimate from.
struct BodySample<'a> {
    bodies: &'a Bodies,
    /// An even pick of the massive bodies, and the heaviest.
    sources: Vec<usize>,
    heaviest: usize,
    /// How many massive bodies each source stands for, here and in the run.
    stride: usize,
    thinning: f64,
    are_points: bool,
}

impl<'a> BodySample<'a> {
    fn of(bodies: &'a Bodies, run_count: usize) -> Self {
        let massive = || (0..bodies.len()).filter(|&row| bodies.masses[row] > 0.0);
        let count = massive().count();
        let stride = count.div_ceil(NEIGHBORS).max(1);
        let heaviest = massive().max_by(|a, b| bodies.masses[*a].total_cmp(&bodies.masses[*b])).unwrap_or(0);
        let sources = massive().step_by(stride).filter(|&row| row != heaviest).chain([heaviest]).collect();
        let are_points = count <= FEW || bodies.masses[heaviest] > 0.9 * bodies.total_mass();
        let thinning = stride as f64 * run_count as f64 / bodies.len() as f64;
        Self { bodies, sources, heaviest, stride, thinning, are_points }
    }

    /// A measure of each probe's surroundings, without those that came to nothing.
    fn probe(&self, rows: &[usize], measure: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
        let probes = rows.par_iter().step_by(rows.len().div_ceil(PROBES).max(1));
        probes.map(|&row| measure(row)).filter(|value| value.is_normal()).collect()
    }

    fn softening(&self) -> f64 {
        let positions = &self.bodies.positions;
        let mut spacings = self.probe(&self.sources, |row| {
            let distances = self.sources.iter().map(|&other| positions[row].distance_squared(positions[other]));
            distances.filter(|&distance| distance > 0.0).fold(f64::INFINITY, f64::min).sqrt()
        });
        rounded_down(match self.are_points {
            true => 1e-4 * quantile(&mut spacings, 0.0),
            false => quantile(&mut spacings, 0.25) / self.thinning.cbrt(),
        })
    }

    fn step(&self, settings: &SimulationSettings, fixed: Option<&FixedPotential>) -> f64 {
        let Bodies { masses, positions, velocities, .. } = self.bodies;
        // Chance neighbours in a smooth mass should not set the step, however small the softening.
        let least = if self.are_points { 0.0 } else { self.softening() };
        let squared = |row: usize| settings.softening_of(self.bodies.population(row)).max(least).powi(2);
        let rows: Vec<usize> = (0..self.bodies.len()).step_by(self.bodies.len().div_ceil(PROBES)).collect();
        let time_of = |row: usize| {
            let (mut tides, mut passage, mut strongest) = (0.0, 0.0_f64, (0.0, row));
            for &other in self.sources.iter().filter(|&&other| other != row) {
                let distance =
                    (positions[row].distance_squared(positions[other]) + 0.5 * (squared(row) + squared(other))).sqrt();
                if distance > 0.0 {
                    let weight = if other == self.heaviest { 1.0 } else { self.stride as f64 };
                    let tide = self.bodies.units.gravity() * weight * masses[other] / distance.powi(3);
                    tides += tide;
                    strongest = if tide > strongest.0 { (tide, other) } else { strongest };
                    passage = passage.max(velocities[row].distance(velocities[other]) / distance);
                }
            }
            let in_potential = fixed.map_or(0.0, |fixed| fixed.fastest_rate(positions[row], velocities[row]));
            // Fast bodies must not leap past each other, however weak their gravity.
            let now = 1.0 / tides.sqrt().max(if self.are_points { passage } else { 0.05 * passage }).max(in_potential);
            // An orbit says little of the pericentre while other bodies pull as hard.
            let closest = if strongest.0 > 0.9 * tides { 0.005 } else { 0.3 };
            let softening = (0.5 * (squared(row) + squared(strongest.1))).sqrt();
            let at_pericenter = pericenter_time(self.bodies, [row, strongest.1], softening, closest);
            at_pericenter.filter(|_| self.are_points).map_or(now, |time| now.min(5.0 * time))
        };
        let mut times = self.probe(&rows, time_of);
        // An even pick could miss the one comet.
        times.extend(
            self.probe(&Vec::from_iter(self.bodies.names.keys().copied().filter(|_| self.are_points)), time_of),
        );
        let step = if self.are_points { 0.01 * quantile(&mut times, 0.0) } else { 0.1 * quantile(&mut times, 0.05) };
        if step > 0.0 { rounded_down(step.clamp(1e-59, 1e59)) } else { settings.dt }
    }
}
