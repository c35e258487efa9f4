//! Stepping bodies through time, with diagnostics and checkpoints.
//!
//! [`Simulation`] owns the clock and the rules; an engine owns the numbers. Looking never changes
//! a bit of the run: whatever needs a moment between two steps works on a copy.

mod capacity;
mod checkpoint;
mod clock;
mod cpu_engine;
mod diagnostics;
mod engine;
mod error;
mod gpu_engine;
mod guard;
mod observe;
mod stages;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::sync::Arc;

pub use capacity::{MOST_IN_DOUBLE_PRECISION, check_capacity, most_bodies};
pub use checkpoint::Checkpoint;
pub use diagnostics::{Diagnostics, ForceError, Forces};
pub use error::SimulationError;

use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::gravity::SolverChoice;
use crate::settings::{Precision, SimulationSettings};
use clock::Clock;
use diagnostics::Baseline;
use engine::{Engine, Health, State};
use stages::StepRule;

/// Bodies moving under their own gravity. Every call blocks until the GPU has finished.
pub struct Simulation {
    gpu: Option<Gpu>,
    initial: Arc<Bodies>,
    settings: SimulationSettings,
    engine: Box<dyn Engine>,
    clock: Clock,
    /// Set while [`Simulation::at`] stands between two steps.
    between_steps: Option<f64>,
    /// Whether `initial` is still the state, to more digits than the engine keeps.
    is_untouched: bool,
    /// Found just before the first step, so that a picture of the start does not wait for it.
    baseline: Cell<Option<Baseline>>,
}

impl Simulation {
    /// Starts a run of `bodies` from their own time.
    pub fn new(gpu: &Gpu, bodies: Arc<Bodies>, settings: &SimulationSettings) -> Result<Self, SimulationError> {
        Self::start(Some(gpu.clone()), bodies, settings)
    }

    /// Starts a run in double precision, which needs no GPU.
    pub fn without_gpu(bodies: Arc<Bodies>, settings: &SimulationSettings) -> Result<Self, SimulationError> {
        Self::start(None, bodies, &SimulationSettings { precision: Precision::Double, ..settings.clone() })
    }

    fn start(gpu: Option<Gpu>, bodies: Arc<Bodies>, settings: &SimulationSettings) -> Result<Self, SimulationError> {
        settings.validate()?;
        capacity::check_bodies(&bodies)?;
        Ok(Self {
            engine: engine::start(gpu.as_ref(), &bodies, None, settings)?,
            clock: Clock::starting_at(bodies.time, settings.dt),
            gpu,
            initial: bodies,
            settings: settings.clone(),
            between_steps: None,
            is_untouched: true,
            baseline: Cell::new(None),
        })
    }

    /// The settings in force.
    pub fn settings(&self) -> &SimulationSettings {
        &self.settings
    }

    /// The solver, kernel and tile size that are really running.
    pub fn solver(&self) -> &SolverChoice {
        self.engine.choice()
    }

    /// What the user should be told about how this runs.
    pub fn notices(&self) -> Vec<String> {
        self.solver().note.iter().cloned().collect()
    }

    /// The whole steps taken.
    pub fn steps(&self) -> u64 {
        self.clock.steps()
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.between_steps.unwrap_or(self.clock.time())
    }

    /// How many more whole steps end at or before `time`.
    pub fn steps_until(&self, time: f64) -> u64 {
        self.clock.split(time).0
    }

    /// Changes the settings from this step on. If that fails, the old ones stand.
    ///
    /// A new softening or solver changes the potential energy; that jump is not counted as error.
    pub fn configure(&mut self, settings: &SimulationSettings) -> Result<(), SimulationError> {
        settings.validate()?;
        if changes_forces(&self.settings, settings) {
            let before = self.baseline.get().filter(|_| self.steps() > 0);
            let energy_before = before.map(|_| self.engine.totals()).transpose()?;
            if settings.precision == self.settings.precision {
                self.engine.configure(settings)?;
            } else {
                let bodies = if self.is_untouched { self.initial.clone() } else { Arc::new(self.bodies()?) };
                self.engine = engine::start(self.gpu.as_ref(), &bodies, None, settings)?;
            }
            self.baseline.set(match before.zip(energy_before) {
                Some((baseline, old)) => Some(baseline.shifted(self.engine.totals()?.energy() - old.energy())),
                None => None,
            });
        }
        self.clock.set_step(settings.dt);
        self.settings = settings.clone();
        Ok(())
    }

    /// Takes `count` steps. If the numbers blow up, the run stays at the last good step.
    pub fn step(&mut self, count: u64) -> Result<(), SimulationError> {
        let rule = StepRule::new(&self.settings, self.settings.dt);
        let mut left = count;
        while left > 0 {
            self.ensure_baseline()?;
            let batch = left.min(self.engine.batch_length());
            if self.try_steps(&rule, batch)? != Health::Good {
                // Runs repeat, so going again one at a time finds the step that fails.
                for _ in 0..batch {
                    let health = self.try_steps(&rule, 1)?;
                    self.require(health)?;
                }
            }
            left -= batch;
        }
        Ok(())
    }

    /// Takes all of `count` steps, or none.
    fn try_steps(&mut self, rule: &StepRule, count: u64) -> Result<Health, SimulationError> {
        let health = self.engine.advance(rule, count)?;
        if health == Health::Good {
            self.clock.tick(count);
            self.is_untouched = false;
        } else {
            self.engine.undo()?;
        }
        Ok(health)
    }

    fn require(&self, health: Health) -> Result<(), SimulationError> {
        health.into_result(self.steps() + 1, self.clock.time(), &self.settings)
    }

    /// Takes the whole steps up to `time`, and returns what is left over.
    fn step_towards(&mut self, time: f64) -> Result<f64, SimulationError> {
        if !self.clock.can_reach(time) {
            return Err(SimulationError::OutOfReach { time, now: self.clock.time() });
        }
        let (steps, remainder) = self.clock.split(time);
        self.step(steps)?;
        Ok(remainder)
    }

    /// Steps on to `time` and calls `look` there.
    ///
    /// If `time` lies between two steps, a shorter one reaches it and is undone afterwards.
    pub fn at<T, E>(&mut self, time: f64, look: impl FnOnce(&Simulation) -> Result<T, E>) -> Result<T, E>
    where
        E: From<SimulationError>,
    {
        let remainder = self.step_towards(time)?;
        if remainder == 0.0 {
            return look(self);
        }
        self.ensure_baseline()?;
        let health = self.engine.advance(&StepRule::new(&self.settings, remainder), 1)?;
        self.between_steps = Some(time);
        let seen = self.require(health).map(|()| look(self));
        self.between_steps = None;
        self.engine.undo()?;
        seen?
    }

    fn ensure_baseline(&self) -> Result<(), SimulationError> {
        if self.baseline.get().is_none() {
            self.baseline.set(Some(Baseline::of(&self.engine.totals()?)));
        }
        Ok(())
    }

    /// All that is needed to carry on from the last whole step, bit for bit.
    pub fn checkpoint(&self) -> Result<Checkpoint, SimulationError> {
        let state = self.engine.state(self.between_steps.is_some())?;
        Ok(Checkpoint::new(self.settings.clone(), self.clock, self.baseline.get(), state))
    }

    /// Goes to a checkpoint of bodies with these masses and populations, and takes its settings.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), SimulationError> {
        let (settings, state) = (checkpoint.settings(), checkpoint.state());
        if state.len() != self.initial.len() {
            let problem = format!("it holds {} bodies, and the run has {}", state.len(), self.initial.len());
            return Err(SimulationError::BadCheckpoint(problem));
        }
        if changes_forces(&self.settings, settings) || !self.engine.load(state)? {
            self.engine = engine::start(self.gpu.as_ref(), &self.initial, Some(state), settings)?;
        }
        self.settings = settings.clone();
        self.clock = checkpoint.clock();
        self.baseline.set(checkpoint.baseline());
        self.is_untouched = false;
        Ok(())
    }
}

fn changes_forces(old: &SimulationSettings, new: &SimulationSettings) -> bool {
    *old != SimulationSettings { dt: old.dt, integrator: old.integrator, damping: old.damping, ..new.clone() }
}

/// Every one of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<crate::gpu::Shader> {
    gpu_engine::shader_variants()
}
