//! What a simulation needs from whatever holds its numbers: the GPU, or the CPU in double precision.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::cpu_engine::CpuEngine;
use super::diagnostics::Totals;
use super::gpu_engine::GpuEngine;
use super::{SimulationError, StepRule};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Frame, Gpu, StageTime};
use crate::gravity::{Cell, SolverChoice};
use crate::settings::{Precision, SimulationSettings};

pub(super) type Outcome<T> = Result<T, SimulationError>;

/// The positions and velocities, with exactly the bits that an engine holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum State {
    Single { frame: Frame, positions: Vec<Vec3>, velocities: Vec<Vec3> },
    Double { positions: Vec<DVec3>, velocities: Vec<DVec3> },
}

impl State {
    pub fn len(&self) -> usize {
        match self {
            Self::Single { positions, .. } => positions.len(),
            Self::Double { positions, .. } => positions.len(),
        }
    }
}

/// Whether a state can be stepped further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Health {
    Good,
    NotFinite,
    UnfinishedWalk,
}

impl Health {
    /// The error for bad health in the step `step`, which started at `time`.
    pub fn into_result(self, step: u64, time: f64, settings: &SimulationSettings) -> Outcome<()> {
        let likely_cause = if settings.softening * settings.softening_scale == 0.0 {
            "Two bodies probably met with no softening, or the step is too long; raise --softening or lower --dt"
        } else {
            "The time step is probably far too long, or the units are wrong; lower --dt or check --units"
        };
        match self {
            Self::Good => Ok(()),
            Self::NotFinite => Err(SimulationError::NotFinite { step, time, likely_cause }),
            Self::UnfinishedWalk => Err(SimulationError::UnfinishedWalk { step }),
        }
    }
}

/// Between calls, the accelerations always belong to the current positions. Values are in the user's units.
pub(super) trait Engine: Send {
    fn choice(&self) -> &SolverChoice;

    /// Takes on a new solver or softening. On failure nothing changes.
    fn configure(&mut self, settings: &SimulationSettings) -> Outcome<()>;

    /// How many steps to take between looks at the state's health.
    fn batch_length(&self) -> u64;

    /// Remembers the state for `undo`, and takes `count` steps.
    fn advance(&mut self, rule: &StepRule, count: u64) -> Outcome<Health>;

    /// Goes back to before the last `advance`.
    fn undo(&mut self) -> Outcome<()>;

    /// The state now, or the one that `undo` would bring back.
    fn state(&self, before_advance: bool) -> Outcome<State>;

    /// Takes on `state`, or returns false if that needs a new engine.
    fn load(&mut self, state: &State) -> Outcome<bool>;

    /// The position and velocity of every `stride`th body.
    fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)>;

    fn accelerations(&self) -> Outcome<Vec<DVec3>>;

    fn potentials(&self) -> Outcome<Vec<f64>>;

    fn totals(&self) -> Outcome<Totals>;

    fn buffers(&self) -> Option<&BodyBuffers>;

    /// A copy of the bodies, each moved `ahead` along its parabola.
    fn preview(&mut self, ahead: f64) -> Outcome<BodyBuffers>;

    fn cells(&self, _most: usize) -> Outcome<Vec<Cell>> {
        Ok(Vec::new())
    }

    /// The GPU's time for each stage of a step, which is then undone.
    fn profile(&mut self, _rule: &StepRule) -> Outcome<Vec<StageTime>> {
        Ok(Vec::new())
    }
}

/// An engine for `bodies`, at `state` if one is given and otherwise where they stand.
pub(super) fn start(
    gpu: Option<&Gpu>,
    bodies: &Arc<Bodies>,
    state: Option<&State>,
    settings: &SimulationSettings,
) -> Outcome<Box<dyn Engine>> {
    Ok(match settings.precision {
        Precision::Single => Box::new(GpuEngine::new(gpu.ok_or(SimulationError::NoGpu)?, bodies, state, settings)?),
        Precision::Double => Box::new(CpuEngine::new(gpu, bodies, state, settings)?),
    })
}
