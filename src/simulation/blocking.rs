//! The library's simulation: a [`System`] whose every call waits.

use std::sync::Arc;

use pollster::FutureExt;

use super::{Checkpoint, Diagnostics, Direction, ForceError, Forces, SimulationError, System};
use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::gravity::SolverChoice;
use crate::settings::{Physics, Precision, SimulationSettings};

/// Bodies moving under their own gravity, and any other force of their scene. Every call blocks until the GPU has finished.
pub struct Simulation {
    pub(crate) system: System,
}

impl Simulation {
    /// Starts a run of `bodies` from their own time.
    pub fn new(gpu: &Gpu, bodies: Arc<Bodies>, settings: &SimulationSettings) -> Result<Self, SimulationError> {
        Self::with_physics(Some(gpu), bodies, &settings.into())
    }

    /// Starts a run in double precision, which needs no GPU.
    pub fn without_gpu(bodies: Arc<Bodies>, settings: &SimulationSettings) -> Result<Self, SimulationError> {
        let settings = SimulationSettings { precision: Precision::Double, ..settings.clone() };
        Self::with_physics(None, bodies, &Physics::from(&settings))
    }

    pub(crate) fn with_physics(
        gpu: Option<&Gpu>,
        bodies: Arc<Bodies>,
        physics: &Physics,
    ) -> Result<Self, SimulationError> {
        Ok(Self { system: System::new(gpu, bodies, Arc::default(), physics).block_on()? })
    }

    /// The settings in force.
    pub fn settings(&self) -> &SimulationSettings {
        self.system.settings()
    }

    /// The solver, kernel and tile size that are really running.
    pub fn solver(&self) -> &SolverChoice {
        self.system.solver()
    }

    /// What the user should be told about how this runs.
    pub fn notices(&self) -> Vec<String> {
        self.system.notices()
    }

    /// The whole steps taken.
    pub fn steps(&self) -> u64 {
        self.system.steps()
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.system.time()
    }

    /// How many more whole steps end at or before `time`.
    pub fn steps_until(&self, time: f64) -> u64 {
        self.system.steps_until(time)
    }

    /// Changes the settings from this step on. If that fails, the old ones stand.
    ///
    /// A new softening or solver changes the potential energy; that jump is not counted as error.
    pub fn configure(&mut self, settings: &SimulationSettings) -> Result<(), SimulationError> {
        let physics = self.system.physics().with(settings);
        self.system.configure(&physics).block_on()
    }

    /// Takes `count` steps. If the numbers blow up, the run stays at the last good step.
    pub fn step(&mut self, count: u64) -> Result<(), SimulationError> {
        self.system.step(count).block_on()
    }

    /// Steps on to `time` and calls `look` there.
    ///
    /// If `time` lies between two steps, a shorter one reaches it and is undone afterwards.
    pub fn at<T, E>(&mut self, time: f64, look: impl FnOnce(&Simulation) -> Result<T, E>) -> Result<T, E>
    where
        E: From<SimulationError>,
    {
        self.system.visit(time).block_on()?;
        let seen = look(self);
        self.system.leave().block_on()?;
        seen
    }

    /// The bodies now, in input order.
    pub fn bodies(&self) -> Result<Bodies, SimulationError> {
        self.system.bodies().block_on()
    }

    /// Each body's acceleration and potential now.
    pub fn forces(&self) -> Result<Forces, SimulationError> {
        self.system.forces().block_on()
    }

    /// Energies, momenta and the virial tensor now. It costs about one force sum.
    pub fn diagnostics(&self) -> Result<Diagnostics, SimulationError> {
        self.system.diagnostics().block_on()
    }

    /// The error of about `samples` bodies' forces against the exact sum, which the CPU works out.
    pub fn force_error(&self, samples: usize) -> Result<ForceError, SimulationError> {
        self.system.force_error(samples).block_on()
    }

    /// All that is needed to carry on from the last whole step, bit for bit.
    pub fn checkpoint(&self) -> Result<Checkpoint, SimulationError> {
        self.system.checkpoint().block_on()
    }

    /// Goes to a checkpoint of bodies with these masses and populations, and takes its settings.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), SimulationError> {
        self.system.restore(checkpoint).block_on()?;
        self.system.set_direction(Direction::Forwards);
        Ok(())
    }
}
