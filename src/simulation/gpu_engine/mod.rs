//! The engine that keeps the state on the GPU, in single precision and in input order.

mod probes;
mod stepper;

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::diagnostics::Totals;
use super::engine::{Engine, Health, Outcome, State};
use super::{SimulationError, StepRule, check_capacity, guard};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Frame, Gpu, GpuError, StageTime};
use crate::gravity::{Cell, Gravity, SolverChoice};
use crate::settings::SimulationSettings;
use probes::Probes;
use stepper::Stepper;

/// Each batch ends with a wait for the GPU, so it should span several submissions.
const SUBMISSIONS_A_BATCH: f64 = 10.0;
const LONGEST_BATCH: f64 = 2048.0;

pub(super) struct GpuEngine {
    /// Loses its subgroups if they fail the guard.
    gpu: Gpu,
    bodies: Arc<Bodies>,
    live: BodyBuffers,
    before_advance: BodyBuffers,
    preview: Option<BodyBuffers>,
    gravity: Gravity,
    probes: Probes,
    stepper: Stepper,
}

fn write_state(
    gpu: &Gpu,
    live: &BodyBuffers,
    bodies: &Bodies,
    positions: &[Vec3],
    velocities: &[Vec3],
) -> Result<(), GpuError> {
    let with_mass = |(position, &mass): (&Vec3, &f64)| position.extend(live.frame.mass_to_gpu(mass));
    gpu.write(&live.positions, &positions.iter().zip(&bodies.masses).map(with_mass).collect::<Vec<_>>())?;
    gpu.write(&live.velocities, &velocities.iter().map(|velocity| velocity.extend(0.0)).collect::<Vec<_>>())
}

/// Plans the solver and finds the forces. A subgroup kernel other than `trusted` must pass the guard.
fn solve(
    gpu: &mut Gpu,
    bodies: &Bodies,
    live: &BodyBuffers,
    settings: &SimulationSettings,
    trusted: Option<&SolverChoice>,
) -> Outcome<(Gravity, Probes)> {
    let attempt = |gpu: &Gpu| -> Outcome<(Gravity, Probes)> {
        let gravity = Gravity::new(gpu, bodies, live, settings)?;
        let probes = Probes::new(gpu, live, &gravity)?;
        gpu.run(&gravity.accelerations.work)?;
        probes.health(gpu)?.into_result(0, bodies.time, settings)?;
        Ok((gravity, probes))
    };
    if gpu.subgroups().is_none() {
        return attempt(gpu);
    }
    let first = attempt(gpu);
    let is_sound = match &first {
        Ok((gravity, _)) if !gravity.choice.uses_subgroups() || trusted == Some(&gravity.choice) => true,
        Ok((gravity, _)) => guard::agrees(gpu, gravity, bodies, live, settings)?,
        Err(SimulationError::NotFinite { .. } | SimulationError::Gpu(GpuError::Rejected(_))) => false,
        Err(_) => true,
    };
    if is_sound {
        return first;
    }
    drop(first);
    let (mut gravity, probes) = attempt(&gpu.without_subgroups())?;
    *gpu = gpu.without_subgroups();
    let note =
        "this driver's subgroups gave wrong forces, so the slower portable kernels run; `holmberg verify` shows more";
    gravity.choice.note = Some(note.to_owned());
    Ok((gravity, probes))
}

impl GpuEngine {
    pub fn new(gpu: &Gpu, bodies: &Arc<Bodies>, state: Option<&State>, settings: &SimulationSettings) -> Outcome<Self> {
        check_capacity(gpu, bodies.len())?;
        let live = match state {
            Some(State::Single { frame, positions, velocities }) => {
                let live = BodyBuffers::empty(gpu, bodies.len(), *frame)?;
                write_state(gpu, &live, bodies, positions, velocities)?;
                live
            }
            _ => BodyBuffers::upload(gpu, bodies)?,
        };
        if !live.frame.is_sound() {
            return Err(SimulationError::BadBodies(
                "their sizes, masses and speeds are too extreme; check --units".to_owned(),
            ));
        }
        let mut gpu = gpu.clone();
        let (gravity, probes) = solve(&mut gpu, bodies, &live, settings, None)?;
        let before_advance = BodyBuffers::empty(&gpu, bodies.len(), live.frame)?;
        Ok(Self {
            gpu,
            bodies: bodies.clone(),
            live,
            before_advance,
            preview: None,
            gravity,
            probes,
            stepper: Stepper::default(),
        })
    }

    fn frame(&self) -> Frame {
        self.live.frame
    }

    fn find_forces(&self) -> Outcome<()> {
        Ok(self.gpu.run(&self.gravity.accelerations.work)?)
    }
}

impl Engine for GpuEngine {
    fn choice(&self) -> &SolverChoice {
        &self.gravity.choice
    }

    fn configure(&mut self, settings: &SimulationSettings) -> Outcome<()> {
        (self.gravity, self.probes) =
            solve(&mut self.gpu, &self.bodies, &self.live, settings, Some(&self.gravity.choice))?;
        self.stepper = Stepper::default();
        Ok(())
    }

    fn batch_length(&self) -> u64 {
        let steps = SUBMISSIONS_A_BATCH * self.gpu.class().submission_budget() / self.gravity.accelerations.cost();
        steps.clamp(1.0, LONGEST_BATCH) as u64
    }

    fn advance(&mut self, rule: &StepRule, count: u64) -> Outcome<Health> {
        let batch = self.stepper.batch(&self.gpu, &self.live, &self.gravity.accelerations, rule)?;
        self.live.copy_to(&self.gpu, &self.before_advance);
        self.gpu.run(batch.of(count))?;
        Ok(self.probes.health(&self.gpu)?)
    }

    fn undo(&mut self) -> Outcome<()> {
        self.before_advance.copy_to(&self.gpu, &self.live);
        self.find_forces()
    }

    fn state(&self, before_advance: bool) -> Outcome<State> {
        let buffers = if before_advance { &self.before_advance } else { &self.live };
        let read = |buffer| -> Outcome<Vec<Vec3>> {
            Ok(self.gpu.read::<Vec4>(buffer, self.bodies.len())?.iter().map(|vector| vector.truncate()).collect())
        };
        Ok(State::Single {
            frame: self.frame(),
            positions: read(&buffers.positions)?,
            velocities: read(&buffers.velocities)?,
        })
    }

    fn load(&mut self, state: &State) -> Outcome<bool> {
        match state {
            State::Single { frame, positions, velocities } if *frame == self.frame() => {
                write_state(&self.gpu, &self.live, &self.bodies, positions, velocities)?;
                self.find_forces().map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)> {
        let mut buffers = self.live.clone();
        if stride > 1 {
            buffers = BodyBuffers::empty(&self.gpu, self.bodies.len().div_ceil(stride), self.frame())?;
            probes::copy_ahead(&self.gpu, &self.live, &self.gravity.accelerations, &buffers, stride as u32, 0.0)?;
        }
        Ok((buffers.read_positions(&self.gpu)?, buffers.read_velocities(&self.gpu)?))
    }

    fn accelerations(&self) -> Outcome<Vec<DVec3>> {
        let unit = self.frame().acceleration();
        Ok(self.gravity.accelerations.read(&self.gpu)?.iter().map(|sum| sum.truncate().as_dvec3() * unit).collect())
    }

    fn potentials(&self) -> Outcome<Vec<f64>> {
        self.gpu.run(&self.gravity.potentials.work)?;
        let unit = self.frame().speed.powi(2);
        Ok(self.gravity.potentials.read(&self.gpu)?.iter().map(|sum| f64::from(sum.x) * unit).collect())
    }

    fn totals(&self) -> Outcome<Totals> {
        self.gpu.run(&self.gravity.potentials.work)?;
        Ok(self.probes.totals(&self.gpu, self.frame())?)
    }

    fn buffers(&self) -> Option<&BodyBuffers> {
        Some(&self.live)
    }

    fn preview(&mut self, ahead: f64) -> Outcome<BodyBuffers> {
        let copy =
            self.preview.take().map_or_else(|| BodyBuffers::empty(&self.gpu, self.bodies.len(), self.frame()), Ok)?;
        probes::copy_ahead(&self.gpu, &self.live, &self.gravity.accelerations, &copy, 1, ahead)?;
        Ok(self.preview.insert(copy).clone())
    }

    fn cells(&self, most: usize) -> Outcome<Vec<Cell>> {
        let place = |corner: DVec3| self.frame().position_from_gpu(corner.as_vec3());
        let cells = self.gravity.cells(&self.gpu, most)?;
        Ok(cells.into_iter().map(|cell| Cell { low: place(cell.low), high: place(cell.high), ..cell }).collect())
    }

    fn profile(&mut self, rule: &StepRule) -> Outcome<Vec<StageTime>> {
        let batch = self.stepper.batch(&self.gpu, &self.live, &self.gravity.accelerations, rule)?;
        self.live.copy_to(&self.gpu, &self.before_advance);
        let times = self.gpu.profile(&batch.first)?;
        self.undo()?;
        Ok(times)
    }
}

#[cfg(test)]
pub(super) fn shader_variants() -> Vec<crate::gpu::Shader> {
    [&stepper::shaders()[..], &probes::shaders()].concat()
}
