//! The engine for `--precision double`: the same stages as the GPU's, on the exact sum.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::diagnostics::Totals;
use super::engine::{Engine, Health, Outcome, State};
use super::stages::Stage;
use super::{MOST_IN_DOUBLE_PRECISION, SimulationError, StepRule};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu};
use crate::gravity::{ExactGravity, Felt, SolverChoice};
use crate::settings::SimulationSettings;

/// Pairs between looks at the state's health: a few hundredths of a second.
const PAIRS_A_BATCH: u64 = 10_000_000;

#[derive(Clone, Copy, Default)]
struct Motion {
    position: DVec3,
    velocity: DVec3,
}

/// A Runge-Kutta step's starting point, and its change so far.
#[derive(Clone, Copy, Default)]
struct Progress {
    start: Motion,
    change: Motion,
}

/// Single-precision copies for the renderer.
struct Display {
    gpu: Gpu,
    live: BodyBuffers,
    preview: BodyBuffers,
}

pub(super) struct CpuEngine {
    bodies: Arc<Bodies>,
    gravity: ExactGravity,
    choice: SolverChoice,
    positions: Vec<DVec3>,
    velocities: Vec<DVec3>,
    felt: Vec<Felt>,
    progress: Vec<Progress>,
    before_advance: State,
    display: Option<Display>,
}

impl CpuEngine {
    pub fn new(
        gpu: Option<&Gpu>,
        bodies: &Arc<Bodies>,
        state: Option<&State>,
        settings: &SimulationSettings,
    ) -> Outcome<Self> {
        if bodies.len() > MOST_IN_DOUBLE_PRECISION {
            let (count, limit) = (bodies.len() as u64, MOST_IN_DOUBLE_PRECISION as u64);
            return Err(SimulationError::TooManyBodies { count, limit, holder: "double precision".to_owned() });
        }
        let display = |gpu: &Gpu| -> Outcome<Display> {
            Ok(Display {
                gpu: gpu.clone(),
                live: BodyBuffers::upload(gpu, bodies)?,
                preview: BodyBuffers::upload(gpu, bodies)?,
            })
        };
        let start = state.cloned().unwrap_or_else(|| State::Double {
            positions: bodies.positions.clone(),
            velocities: bodies.velocities.clone(),
        });
        let mut engine = Self {
            bodies: bodies.clone(),
            gravity: ExactGravity::new(bodies, settings),
            choice: SolverChoice::on_cpu(settings),
            positions: Vec::new(),
            velocities: Vec::new(),
            felt: Vec::new(),
            progress: vec![Progress::default(); bodies.len()],
            before_advance: start,
            display: gpu.map(display).transpose()?,
        };
        engine.undo()?;
        Ok(engine)
    }

    fn apply(&mut self, stage: Stage) {
        let bodies = self.positions.iter_mut().zip(&mut self.velocities).zip(&self.felt).zip(&mut self.progress);
        for (((position, velocity), &Felt { acceleration, .. }), progress) in bodies {
            match stage {
                Stage::Leap { closing_kick, decay, kick, drift } => {
                    if closing_kick != 0.0 {
                        *velocity += closing_kick * acceleration;
                    }
                    if drift != 0.0 {
                        *velocity = *velocity * decay + kick * acceleration;
                        *position += drift * *velocity;
                    }
                }
                Stage::Slope { is_first, decay, weight, trial } => {
                    *velocity *= decay;
                    if is_first {
                        let start = Motion { position: *position, velocity: *velocity };
                        *progress = Progress { start, change: Motion::default() };
                    }
                    progress.change.position += weight * *velocity;
                    progress.change.velocity += weight * acceleration;
                    let along_slope =
                        |reach: f64| Motion { position: reach * *velocity, velocity: reach * acceleration };
                    let change = trial.map_or(progress.change, along_slope);
                    *position = progress.start.position + change.position;
                    *velocity = progress.start.velocity + change.velocity;
                }
            }
        }
        if stage.moves_bodies() {
            self.felt = self.gravity.felt_by_all(&self.positions);
        }
    }

    fn refresh_display(&self) -> Outcome<()> {
        if let Some(Display { gpu, live, .. }) = &self.display {
            live.write(gpu, &self.bodies.masses, &self.positions, &self.velocities)?;
        }
        Ok(())
    }
}

impl Engine for CpuEngine {
    fn choice(&self) -> &SolverChoice {
        &self.choice
    }

    fn configure(&mut self, settings: &SimulationSettings) -> Outcome<()> {
        self.gravity = ExactGravity::new(&self.bodies, settings);
        self.choice = SolverChoice::on_cpu(settings);
        self.felt = self.gravity.felt_by_all(&self.positions);
        Ok(())
    }

    fn batch_length(&self) -> u64 {
        (PAIRS_A_BATCH / (self.positions.len() as u64 + 10).pow(2)).max(1)
    }

    fn advance(&mut self, rule: &StepRule, count: u64) -> Outcome<Health> {
        self.before_advance = self.state(false)?;
        rule.stages().of(count).for_each(|&stage| self.apply(stage));
        if !self.positions.iter().chain(&self.velocities).all(|vector| vector.length_squared().is_finite()) {
            return Ok(Health::NotFinite);
        }
        self.refresh_display()?;
        Ok(Health::Good)
    }

    fn undo(&mut self) -> Outcome<()> {
        self.load(&self.before_advance.clone()).map(drop)
    }

    fn state(&self, before_advance: bool) -> Outcome<State> {
        Ok(match before_advance {
            true => self.before_advance.clone(),
            false => State::Double { positions: self.positions.clone(), velocities: self.velocities.clone() },
        })
    }

    fn load(&mut self, state: &State) -> Outcome<bool> {
        let State::Double { positions, velocities } = state else {
            return Ok(false);
        };
        self.positions.clone_from(positions);
        self.velocities.clone_from(velocities);
        self.felt = self.gravity.felt_by_all(positions);
        self.refresh_display()?;
        Ok(true)
    }

    fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)> {
        let thinned = |vectors: &[DVec3]| vectors.iter().step_by(stride).copied().collect();
        Ok((thinned(&self.positions), thinned(&self.velocities)))
    }

    fn accelerations(&self) -> Outcome<Vec<DVec3>> {
        Ok(self.felt.iter().map(|felt| felt.acceleration).collect())
    }

    fn potentials(&self) -> Outcome<Vec<f64>> {
        Ok(self.felt.iter().map(|felt| felt.potential).collect())
    }

    fn totals(&self) -> Outcome<Totals> {
        let mut totals = Totals::default();
        for (body, (&mass, felt)) in self.bodies.masses.iter().zip(&self.felt).enumerate() {
            let (position, velocity, force) = (self.positions[body], self.velocities[body], mass * felt.acceleration);
            totals.kinetic_energy += 0.5 * mass * velocity.length_squared();
            totals.potential_energy += 0.5 * mass * felt.potential;
            totals.momentum += mass * velocity;
            totals.angular_momentum += mass * position.cross(velocity);
            totals.virial_squares += position * force;
            totals.virial_products += position.xxy() * force.yzz();
        }
        Ok(totals)
    }

    fn buffers(&self) -> Option<&BodyBuffers> {
        self.display.as_ref().map(|display| &display.live)
    }

    fn preview(&mut self, ahead: f64) -> Outcome<BodyBuffers> {
        let Display { gpu, preview, .. } = self.display.as_ref().ok_or(SimulationError::NoGpu)?;
        let moved = |body: usize| {
            let (velocity, gain) = (self.velocities[body], ahead * self.felt[body].acceleration);
            (self.positions[body] + ahead * (velocity + 0.5 * gain), velocity + gain)
        };
        let (positions, velocities): (Vec<DVec3>, Vec<DVec3>) = (0..self.positions.len()).map(moved).unzip();
        preview.write(gpu, &self.bodies.masses, &positions, &velocities)?;
        Ok(preview.clone())
    }
}
