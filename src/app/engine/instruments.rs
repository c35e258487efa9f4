//! The measurements behind the plots and read-outs. They never change a run, and never take much of its time.

use std::sync::Arc;
use std::time::Instant;

use super::run::Cast;
use super::throttle::Throttle;
use super::{EngineError, Measured, Watched};
use crate::analysis::{Chart, EnergyWarning, Sample, Structure};
use crate::bodies::{Bodies, PopulationKind};
use crate::settings::SimulationSettings;
use crate::simulation::Simulation;

const SAMPLES_IN_SPAN: f64 = 600.0;
/// Past this many, every other sample is dropped.
const MOST_SAMPLES: usize = 4000;
const FORCE_SAMPLES: usize = 128;
/// More cells than this would hide the bodies.
const MOST_CELLS: usize = 1000;

/// Radii and centres from this many bodies are good to a fraction of a per cent.
const MOST_MEASURED: usize = 65_536;

/// A sample of a large run, so that measuring it drops no frames.
fn bodies_to_measure(simulation: &Simulation, cast: &Cast) -> Result<Bodies, EngineError> {
    // A sample would miss the few bodies that stand for whole galaxies.
    let has_cores = cast.bodies.populations.iter().any(|population| population.kind == PopulationKind::Rigid);
    Ok(if has_cores || cast.sources < MOST_MEASURED {
        simulation.bodies()?
    } else {
        simulation.bodies_sampled(MOST_MEASURED)?
    })
}

pub struct Instruments {
    measured: Measured,
    spacing: f64,
    sampling: Throttle,
    watching: Throttle,
    /// The time of the state that was last sampled.
    sampled: Option<f64>,
    /// The time of the state that the watched measurements are of, and which they were.
    watched: Option<(f64, Watched)>,
}

impl Instruments {
    pub fn new(span: f64) -> Self {
        Self {
            measured: Measured::default(),
            spacing: span / SAMPLES_IN_SPAN,
            sampling: Throttle::default(),
            watching: Throttle::default(),
            sampled: None,
            watched: None,
        }
    }

    /// The simulated time between samples, if there is wall time for one now.
    pub fn wanted_spacing(&self) -> Option<f64> {
        self.sampling.is_ready().then_some(self.spacing)
    }

    pub fn forget_after(&mut self, time: f64) {
        Arc::make_mut(&mut self.measured.samples).retain(|sample| sample.time <= time);
        (self.sampled, self.watched) = (None, None);
    }

    pub fn sample_if_due(&mut self, simulation: &Simulation, cast: &Cast) -> Result<(), EngineError> {
        let is_due = self.sampled.is_none_or(|last| (simulation.time() - last).abs() >= 0.999 * self.spacing);
        if is_due && self.sampling.is_ready() { self.sample(simulation, cast) } else { Ok(()) }
    }

    fn sample(&mut self, simulation: &Simulation, cast: &Cast) -> Result<(), EngineError> {
        let started = Instant::now();
        let (diagnostics, bodies) = (simulation.diagnostics()?, bodies_to_measure(simulation, cast)?);
        self.measured.warning = EnergyWarning::new(&diagnostics, &cast.bodies, simulation.settings());
        self.insert(Sample::new(&diagnostics, Some(&bodies)));
        self.sampled = Some(simulation.time());
        self.sampling.ran_since(started);
        Ok(())
    }

    /// Puts a sample in its place, so that a replay fills gaps and repeats nothing.
    fn insert(&mut self, sample: Sample) {
        let samples = Arc::make_mut(&mut self.measured.samples);
        let place = samples.partition_point(|earlier| earlier.time < sample.time);
        match samples.get_mut(place) {
            Some(same) if same.time == sample.time => *same = sample,
            _ => samples.insert(place, sample),
        }
        if samples.len() > MOST_SAMPLES {
            *samples = samples.iter().step_by(2).cloned().collect();
            self.spacing = self.spacing.max((samples[samples.len() - 1].time - samples[0].time) / samples.len() as f64);
        }
    }

    /// What can be measured of a playback's bodies, whose forces are not known.
    pub fn read_bodies(
        &mut self,
        bodies: &Bodies,
        settings: &SimulationSettings,
        watched: Watched,
        at_rest: bool,
    ) -> Measured {
        if self.watched != Some((bodies.time, watched)) && (at_rest || self.watching.is_ready()) {
            let started = Instant::now();
            self.insert(Sample {
                time: bodies.time,
                kinetic_energy: bodies.kinetic_energy(),
                angular_momentum: bodies.angular_momentum(),
                structure: Some(Structure::of(bodies)),
                potential_energy: f64::NAN,
                energy_error: f64::NAN,
                virial_ratio: f64::NAN,
                ..Sample::default()
            });
            self.measured.rotation_curve =
                watched.rotation_curve.then(|| Arc::new(Chart::rotation_curve(bodies, settings)));
            self.watched = Some((bodies.time, watched));
            self.watching.ran_since(started);
        }
        self.measured.clone()
    }

    /// The latest measurements. For a run at rest they are of its present state.
    pub fn read(
        &mut self,
        simulation: &Simulation,
        cast: &Cast,
        watched: Watched,
        at_rest: bool,
    ) -> Result<Measured, EngineError> {
        let now = simulation.time();
        if at_rest && self.sampled != Some(now) {
            self.sample(simulation, cast)?;
        }
        if self.watched != Some((now, watched)) && (at_rest || self.watching.is_ready()) {
            let started = Instant::now();
            let Measured { force_error, tree_cells, rotation_curve, .. } = &mut self.measured;
            *force_error = watched.force_error.then(|| simulation.force_error(FORCE_SAMPLES)).transpose()?;
            *tree_cells = Arc::new(if watched.tree_cells { simulation.tree_cells(MOST_CELLS)? } else { Vec::new() });
            let bodies = watched.rotation_curve.then(|| bodies_to_measure(simulation, cast)).transpose()?;
            *rotation_curve = bodies.map(|bodies| Arc::new(Chart::rotation_curve(&bodies, simulation.settings())));
            self.watched = Some((now, watched));
            self.watching.ran_since(started);
        }
        Ok(self.measured.clone())
    }
}
