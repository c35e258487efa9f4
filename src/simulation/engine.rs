//! Whatever holds a system's numbers: the GPU, the CPU in double precision, or the engine of atoms.

use std::sync::Arc;

use glam::DVec3;

use super::atom_engine::AtomEngine;
use super::cpu_engine::CpuEngine;
use super::diagnostics::Totals;
use super::gpu_engine::{GpuEngine, TotalsOnGpu};
use super::laws::Laws;
use super::saved::Saved;
use super::stages::StepRule;
use super::{Outcome, SimulationError};
use crate::bodies::Bodies;
use crate::columns::{Column, Columns, Values};
use crate::gpu::{BodyBuffers, Gpu, StageTime};
use crate::gravity::{Cell, SolverChoice};
use crate::operators::{Operator, StepTime};
use crate::settings::{Physics, Precision, SimulationSettings};

/// Each look at the health waits for the GPU, so several submissions should lie between two.
const SUBMISSIONS_BETWEEN_CHECKS: f64 = 10.0;
const MOST_SUMS_BETWEEN_CHECKS: f64 = 2048.0;

/// How many force sums of this `cost` fit between two looks.
pub(super) fn sums_between_checks(gpu: &Gpu, cost: f64) -> u64 {
    (SUBMISSIONS_BETWEEN_CHECKS * gpu.class().submission_budget() / cost).min(MOST_SUMS_BETWEEN_CHECKS) as u64
}

/// Whether a state can be stepped further.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Health {
    Good,
    NotFinite,
    UnfinishedWalk,
    /// What went wrong with atoms or their box.
    Atoms(String),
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
            Self::Atoms(problem) => Err(SimulationError::Atoms { step, problem }),
        }
    }
}

/// What an engine starts from: `saved` if there is one, and otherwise the bodies and their columns.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub bodies: &'a Arc<Bodies>,
    pub given: &'a Columns,
    pub saved: Option<&'a Saved>,
}

pub(super) enum ComingTotals {
    OnGpu(TotalsOnGpu),
    Known(Totals),
}

impl ComingTotals {
    pub async fn finish(self) -> Outcome<Totals> {
        match self {
            Self::OnGpu(totals) => Ok(totals.read().await?),
            Self::Known(totals) => Ok(totals),
        }
    }
}

/// Between calls, the accelerations always belong to the present state. Values are in the user's units.
pub(super) enum Engine {
    Gpu(Box<GpuEngine>),
    Cpu(Box<CpuEngine>),
    Atoms(Box<AtomEngine>),
}

impl Engine {
    pub async fn new(gpu: Option<&Gpu>, start: Start<'_>, laws: Laws, physics: &Physics) -> Outcome<Self> {
        let settings = &physics.settings;
        if let Some(atoms) = &physics.atoms {
            return Ok(Self::Atoms(Box::new(
                AtomEngine::new(gpu.ok_or(SimulationError::NoGpu)?, start, atoms, physics).await?,
            )));
        }
        if start.bodies.units.is_atomic() {
            let problem = "they are atoms, and need a potential; name one, as in --set atoms.potential=copper";
            return Err(SimulationError::BadBodies(problem.into()));
        }
        Ok(match settings.precision {
            Precision::Single => {
                Self::Gpu(Box::new(GpuEngine::new(gpu.ok_or(SimulationError::NoGpu)?, start, laws, settings).await?))
            }
            Precision::Double => Self::Cpu(Box::new(CpuEngine::new(gpu, start, laws, settings)?)),
        })
    }

    pub fn choice(&self) -> &SolverChoice {
        match self {
            Self::Gpu(engine) => engine.choice(),
            Self::Cpu(engine) => &engine.choice,
            Self::Atoms(engine) => &engine.choice,
        }
    }

    /// Takes on laws that need the same columns. On failure nothing changes.
    pub async fn set_laws(&mut self, laws: Laws, physics: &Physics) -> Outcome<()> {
        let settings = &physics.settings;
        match self {
            Self::Gpu(engine) => engine.set_laws(laws, settings).await?,
            Self::Cpu(engine) => engine.set_laws(laws, settings),
            Self::Atoms(engine) => engine.set_physics(physics)?,
        }
        Ok(())
    }

    pub fn set_operators(&mut self, operators: Vec<Box<dyn Operator>>) {
        match self {
            Self::Gpu(engine) => engine.set_operators(operators),
            Self::Cpu(engine) => engine.laws.operators = operators,
            Self::Atoms(_) => {}
        }
    }

    /// How many steps to take between looks at the state's health.
    pub fn steps_between_checks(&self) -> u64 {
        match self {
            Self::Gpu(engine) => engine.steps_between_checks(),
            Self::Cpu(engine) => engine.steps_between_checks(),
            Self::Atoms(engine) => engine.steps_between_checks(),
        }
    }

    /// Remembers the state for `undo`, and takes `count` steps.
    pub async fn advance(&mut self, rule: StepRule, now: StepTime, count: u64) -> Outcome<Health> {
        match self {
            Self::Gpu(engine) => engine.advance(rule, now, count).await,
            Self::Cpu(engine) => engine.advance(rule, now, count),
            Self::Atoms(engine) => engine.advance(rule, now, count).await,
        }
    }

    /// Goes back to before the last `advance`.
    pub async fn undo(&mut self) -> Outcome<()> {
        match self {
            Self::Gpu(engine) => engine.undo().await,
            Self::Cpu(engine) => engine.undo(),
            Self::Atoms(engine) => engine.undo().await,
        }
    }

    /// The state now, or the one that `undo` would bring back.
    pub async fn save(&self, before_advance: bool) -> Outcome<Saved> {
        match self {
            Self::Gpu(engine) => engine.save(before_advance).await,
            Self::Cpu(engine) => Ok(engine.save(before_advance)),
            Self::Atoms(engine) => engine.save(before_advance).await,
        }
    }

    /// Takes on a saved state, or returns false if that needs a new engine.
    pub async fn load(&mut self, saved: &Saved) -> Outcome<bool> {
        match self {
            Self::Gpu(engine) => engine.load(saved).await,
            Self::Cpu(engine) => engine.load(saved),
            Self::Atoms(engine) => engine.load(saved).await,
        }
    }

    /// The position and velocity of every `stride`th body.
    pub async fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)> {
        match self {
            Self::Gpu(engine) => engine.motions(stride).await,
            Self::Cpu(engine) => Ok(engine.motions(stride)),
            Self::Atoms(engine) => engine.motions(stride).await,
        }
    }

    /// Every column but the positions and velocities.
    pub async fn columns(&self) -> Outcome<Columns> {
        match self {
            Self::Gpu(engine) => Ok(engine.live.read_columns(engine.gpu()).await?),
            Self::Cpu(engine) => Ok(engine.columns().clone()),
            Self::Atoms(engine) => Ok(engine.columns()),
        }
    }

    pub async fn column(&self, column: &Column) -> Outcome<Option<Values>> {
        match self {
            Self::Gpu(engine) => Ok(engine.live.read_column(engine.gpu(), column).await?),
            Self::Cpu(engine) => Ok(engine.columns().get(column).cloned()),
            Self::Atoms(engine) => Ok(engine.columns().get(column).cloned()),
        }
    }

    pub async fn accelerations(&self) -> Outcome<Vec<DVec3>> {
        match self {
            Self::Gpu(engine) => engine.accelerations().await,
            Self::Cpu(engine) => Ok(engine.pulls().iter().map(|pull| pull.acceleration).collect()),
            Self::Atoms(engine) => engine.accelerations().await,
        }
    }

    /// Gravity's part in the accelerations, if gas has one too.
    pub async fn gravity_beside_gas(&self) -> Outcome<Option<Vec<DVec3>>> {
        match self {
            Self::Gpu(engine) => engine.gravity_beside_gas().await,
            Self::Cpu(_) | Self::Atoms(_) => Ok(None),
        }
    }

    pub async fn potentials(&self) -> Outcome<Vec<f64>> {
        match self {
            Self::Gpu(engine) => engine.potentials().await,
            Self::Cpu(engine) => Ok(engine.pulls().iter().map(|pull| pull.potential).collect()),
            Self::Atoms(engine) => engine.potentials().await,
        }
    }

    pub async fn totals(&self) -> Outcome<Totals> {
        self.begin_totals().await?.finish().await
    }

    /// The totals of now, which can be picked up after a change of laws.
    pub async fn begin_totals(&self) -> Outcome<ComingTotals> {
        Ok(match self {
            Self::Gpu(engine) => ComingTotals::OnGpu(engine.begin_totals().await?),
            Self::Cpu(engine) => ComingTotals::Known(engine.totals()),
            Self::Atoms(engine) => ComingTotals::Known(engine.totals().await?),
        })
    }

    pub fn buffers(&self) -> Option<&BodyBuffers> {
        match self {
            Self::Gpu(engine) => Some(&engine.live),
            Self::Cpu(engine) => engine.buffers(),
            Self::Atoms(engine) => Some(&engine.drawn),
        }
    }

    /// The bodies on each level for a step of `dt`; nothing without block steps.
    pub async fn level_counts(&self, dt: f64) -> Outcome<Vec<usize>> {
        match self {
            Self::Gpu(engine) => engine.level_counts(dt).await,
            Self::Cpu(engine) => Ok(engine.level_counts(dt)),
            Self::Atoms(_) => Ok(Vec::new()),
        }
    }

    /// A copy of the bodies, each moved `ahead` along its parabola, within a step of `dt`.
    pub fn preview(&mut self, ahead: f64, dt: f64) -> Outcome<BodyBuffers> {
        match self {
            Self::Gpu(engine) => engine.preview(ahead, dt),
            Self::Cpu(engine) => engine.preview(ahead, dt),
            Self::Atoms(engine) => engine.preview(ahead),
        }
    }

    pub async fn cells(&self, most: usize) -> Outcome<Vec<Cell>> {
        match self {
            Self::Gpu(engine) => engine.cells(most).await,
            Self::Cpu(_) | Self::Atoms(_) => Ok(Vec::new()),
        }
    }

    /// The GPU's time for each stage of a step, which is then undone.
    pub async fn profile(&mut self, rule: StepRule) -> Outcome<Vec<StageTime>> {
        match self {
            Self::Gpu(engine) => engine.profile(rule).await,
            Self::Cpu(_) => Ok(Vec::new()),
            Self::Atoms(engine) => engine.profile().await,
        }
    }
}
