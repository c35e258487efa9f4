//! The engine for `--precision double`: the same stages as the GPU's, on the forces' references.

mod block_steps;

use std::sync::Arc;

use bytemuck::pod_collect_to_vec;
use glam::{DVec3, Vec3Swizzles};

use super::diagnostics::Totals;
use super::engine::{Health, Start};
use super::laws::Laws;
use super::levels::{LEAST_TURN, Levels, MOST_TURN};
use super::saved::Saved;
use super::stages::{Stage, StepRule};
use super::{MOST_IN_DOUBLE_PRECISION, Outcome, SimulationError};
use crate::bodies::Bodies;
use crate::columns::{ACCELERATION, Column, Columns, Element, POSITION, VELOCITY, Values};
use crate::forces::TotalPull;
use crate::gpu::{BodyBuffers, Frame, Gpu};
use crate::gravity::SolverChoice;
use crate::operators::StepTime;
use crate::settings::SimulationSettings;
use crate::state::State;

/// Pairs between looks at the state's health: a few hundredths of a second.
const PAIRS_BETWEEN_CHECKS: u64 = 10_000_000;

#[derive(Clone, Copy, Default)]
struct Phase {
    position: DVec3,
    velocity: DVec3,
}

/// A Runge-Kutta step's starting point, and its change so far.
#[derive(Clone, Copy, Default)]
struct Progress {
    start: Phase,
    change: Phase,
}

/// Single-precision copies for the renderer.
struct Mirror {
    gpu: Gpu,
    live: BodyBuffers,
    preview: BodyBuffers,
}

pub(super) struct CpuEngine {
    bodies: Arc<Bodies>,
    pub laws: Laws,
    pub choice: SolverChoice,
    state: State,
    pulls: Vec<TotalPull>,
    progress: Vec<Progress>,
    /// Of use only within a block step.
    level_in_step: Vec<u32>,
    before_advance: (State, Vec<TotalPull>),
    mirror: Option<Mirror>,
}

impl CpuEngine {
    pub fn new(gpu: Option<&Gpu>, start: Start, laws: Laws, settings: &SimulationSettings) -> Outcome<Self> {
        let bodies = start.bodies;
        if bodies.len() > MOST_IN_DOUBLE_PRECISION {
            let (count, limit) = (bodies.len() as u64, MOST_IN_DOUBLE_PRECISION as u64);
            return Err(SimulationError::TooManyBodies { count, limit, holder: "double precision".to_owned() });
        }
        let columns = laws.first_columns(bodies, start.given);
        let mirror = |gpu: &Gpu| -> Outcome<Mirror> {
            let live = BodyBuffers::upload_in(gpu, Frame::fitting(bodies, laws.forces.scales()), bodies, &columns)?;
            Ok(Mirror { gpu: gpu.clone(), preview: live.empty_twin(gpu)?, live })
        };
        let mut engine = Self {
            mirror: gpu.map(mirror).transpose()?,
            bodies: bodies.clone(),
            laws,
            choice: SolverChoice::on_cpu(settings),
            state: State { positions: bodies.positions.clone(), velocities: bodies.velocities.clone(), columns },
            pulls: Vec::new(),
            progress: vec![Progress::default(); bodies.len()],
            level_in_step: Vec::new(),
            before_advance: Default::default(),
        };
        match start.saved {
            Some(saved) => drop(engine.load(saved)?),
            None => engine.find_forces(),
        }
        Ok(engine)
    }

    fn find_forces(&mut self) {
        self.pulls = self.laws.forces.pulls(&self.state);
        if !self.laws.forces.is_positional() {
            let accelerations = self.pulls.iter().map(|pull| pull.acceleration).collect();
            self.state.columns.set(&ACCELERATION, Values::Vectors(accelerations));
        }
    }

    fn apply(&mut self, stage: Stage, now: &mut StepTime, dt: f64) {
        let State { positions, velocities, .. } = &mut self.state;
        let accelerations = self.pulls.iter().map(|pull| pull.acceleration);
        let bodies = positions.iter_mut().zip(velocities).zip(accelerations);
        match stage {
            Stage::Operate => {
                self.laws.operators.iter().for_each(|operator| operator.apply(&mut self.state, *now, dt));
                *now = now.next();
            }
            Stage::Substeps => self.substeps(dt),
            Stage::CloseSubsteps => (0..self.bodies.len()).for_each(|body| self.half_kick(body, dt)),
            Stage::Leap { closing_kick, kick, drift } => bodies.for_each(|((position, velocity), acceleration)| {
                if closing_kick != 0.0 {
                    *velocity += closing_kick * acceleration;
                }
                if drift != 0.0 {
                    *velocity += kick * acceleration;
                    *position += drift * *velocity;
                }
            }),
            Stage::Slope { is_first, weight, trial } => {
                for (((position, velocity), acceleration), progress) in bodies.zip(&mut self.progress) {
                    if is_first {
                        let start = Phase { position: *position, velocity: *velocity };
                        *progress = Progress { start, change: Phase::default() };
                    }
                    progress.change.position += weight * *velocity;
                    progress.change.velocity += weight * acceleration;
                    let along_slope =
                        |reach: f64| Phase { position: reach * *velocity, velocity: reach * acceleration };
                    let change = trial.map_or(progress.change, along_slope);
                    *position = progress.start.position + change.position;
                    *velocity = progress.start.velocity + change.velocity;
                }
            }
        }
        if stage.moves_bodies() {
            self.find_forces();
        }
    }

    fn refresh_mirror(&self) -> Outcome<()> {
        if let Some(Mirror { gpu, live, .. }) = &self.mirror {
            live.write(gpu, &self.bodies.masses, &self.state.positions, &self.state.velocities, &[])?;
            live.write_columns(gpu, &self.state.columns)?;
        }
        Ok(())
    }

    pub fn set_laws(&mut self, laws: Laws, settings: &SimulationSettings) {
        (self.laws, self.choice) = (laws, SolverChoice::on_cpu(settings));
        self.find_forces();
    }

    pub fn steps_between_checks(&self) -> u64 {
        let ticks = self.laws.levels.as_ref().map_or(1, Levels::ticks);
        (PAIRS_BETWEEN_CHECKS / (self.bodies.len() as u64 + 10).pow(2) / u64::from(ticks)).max(1)
    }

    pub fn advance(&mut self, rule: StepRule, mut now: StepTime, count: u64) -> Outcome<Health> {
        self.before_advance = (self.state.clone(), self.pulls.clone());
        let stages = rule.stages(!self.laws.operators.is_empty(), self.laws.levels.is_some());
        stages.of(count).for_each(|&stage| self.apply(stage, &mut now, rule.dt));
        let State { positions, velocities, .. } = &self.state;
        if !positions.iter().chain(velocities).all(|vector| vector.length_squared().is_finite()) {
            return Ok(Health::NotFinite);
        }
        self.refresh_mirror()?;
        Ok(Health::Good)
    }

    pub fn undo(&mut self) -> Outcome<()> {
        (self.state, self.pulls) = self.before_advance.clone();
        self.refresh_mirror()
    }

    pub fn save(&self, before_advance: bool) -> Saved {
        let state = if before_advance { &self.before_advance.0 } else { &self.state };
        let motion = [(&POSITION, &state.positions), (&VELOCITY, &state.velocities)];
        let others = state.columns.iter().map(|(column, values)| match values {
            Values::Vectors(values) => (column.into(), pod_collect_to_vec(values)),
            Values::Scalars(values) => (column.into(), pod_collect_to_vec(values)),
            Values::Integers(values) => (column.into(), values.clone()),
        });
        let columns = motion.map(|(column, values)| (column.into(), pod_collect_to_vec(values)));
        Saved {
            frame: None,
            atoms: None,
            count: self.bodies.len(),
            columns: columns.into_iter().chain(others).collect(),
        }
    }

    pub fn load(&mut self, saved: &Saved) -> Outcome<bool> {
        if saved.frame.is_some() {
            return Ok(false);
        }
        let values = |(column, _): (&'static Column, &Values)| {
            saved.words(column).map(|words| match column.element {
                Element::Vector => (column, Values::Vectors(pod_collect_to_vec(words))),
                Element::Scalar => (column, Values::Scalars(pod_collect_to_vec(words))),
                Element::Integer => (column, Values::Integers(words.to_vec())),
            })
        };
        self.state = State {
            positions: pod_collect_to_vec(saved.words(&POSITION)?),
            velocities: pod_collect_to_vec(saved.words(&VELOCITY)?),
            columns: self.state.columns.iter().map(values).collect::<Outcome<_>>()?,
        };
        self.pulls = self.laws.forces.pulls(&self.state);
        if let Some(Values::Vectors(kept)) = self.state.columns.get(&ACCELERATION) {
            self.pulls.iter_mut().zip(kept).for_each(|(pull, &kept)| pull.acceleration = kept);
        }
        self.refresh_mirror().map(|()| true)
    }

    pub fn motions(&self, stride: usize) -> (Vec<DVec3>, Vec<DVec3>) {
        let thinned = |vectors: &[DVec3]| vectors.iter().step_by(stride).copied().collect();
        (thinned(&self.state.positions), thinned(&self.state.velocities))
    }

    pub fn columns(&self) -> &Columns {
        &self.state.columns
    }

    pub fn pulls(&self) -> &[TotalPull] {
        &self.pulls
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for (body, (&mass, pull)) in self.bodies.masses.iter().zip(&self.pulls).enumerate() {
            let (position, velocity) = (self.state.positions[body], self.state.velocities[body]);
            let force = mass * pull.acceleration;
            totals.kinetic_energy += 0.5 * mass * velocity.length_squared();
            totals.potential_energy += mass * pull.energy;
            totals.momentum += mass * velocity;
            totals.angular_momentum += mass * position.cross(velocity);
            totals.virial_squares += position * force;
            totals.virial_products += position.xxy() * force.yzz();
        }
        totals
    }

    pub fn buffers(&self) -> Option<&BodyBuffers> {
        self.mirror.as_ref().map(|mirror| &mirror.live)
    }

    pub fn preview(&self, ahead: f64, dt: f64) -> Outcome<BodyBuffers> {
        let Mirror { gpu, live, preview } = self.mirror.as_ref().ok_or(SimulationError::NoGpu)?;
        let levels = self.levels(dt);
        let moved = |body: usize| {
            let own_step = levels.get(body).map(|level| dt / f64::from(1 << level));
            let (velocity, acceleration) = (self.state.velocities[body], self.pulls[body].acceleration);
            let (shift, velocity) = coasted(velocity, acceleration, ahead, own_step);
            (self.state.positions[body] + shift, velocity)
        };
        let (positions, velocities): (Vec<DVec3>, Vec<DVec3>) = (0..self.bodies.len()).map(moved).unzip();
        preview.write(gpu, &self.bodies.masses, &positions, &velocities, &levels)?;
        live.copy_others_to(gpu, preview);
        Ok(preview.clone())
    }
}

/// How far a body gets in the time `ahead`, and its velocity there, as in `shaders/simulation/preview.wgsl`.
fn coasted(velocity: DVec3, acceleration: DVec3, ahead: f64, own_step: Option<f64>) -> (DVec3, DVec3) {
    let rate = own_step.map_or(0.0, |step| (acceleration.length() / velocity.length()).min(MOST_TURN / step.abs()));
    let (sine, cosine) = (rate * ahead).sin_cos();
    if (rate * ahead).abs() < LEAST_TURN || acceleration == DVec3::ZERO {
        return (ahead * (velocity + 0.5 * (ahead * acceleration)), velocity + ahead * acceleration);
    }
    let inward = acceleration / rate;
    ((velocity * sine + inward * (1.0 - cosine)) / rate, velocity * cosine + inward * sine)
}
