//! The engine that keeps the state on the GPU, in single precision and in input order.

mod block_steps;
mod guard;
mod probes;
mod stepper;
mod transfer;

use std::sync::Arc;

use glam::DVec3;

use super::engine::{Health, Start, sums_between_checks};
use super::laws::Laws;
use super::saved::Saved;
use super::stages::StepRule;
use super::{Outcome, SimulationError, check_capacity};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Field, Frame, Gpu, StageTime};
use crate::gravity::{Cell, SolverChoice};
use crate::operators::{Operator, StepTime};
use crate::settings::{SimulationSettings, Solver};
use guard::Solved;
pub(super) use probes::TotalsOnGpu;
use stepper::Stepper;
pub(super) use transfer::Download;

pub(super) struct GpuEngine {
    bodies: Arc<Bodies>,
    pub live: BodyBuffers,
    before_advance: BodyBuffers,
    preview: Option<BodyBuffers>,
    /// Kept for the next checkpoint, since freeing so much holds a frame up for 10 ms.
    aside: Option<Arc<BodyBuffers>>,
    solved: Solved,
    stepper: Stepper,
}

impl GpuEngine {
    pub async fn new(gpu: &Gpu, start: Start<'_>, laws: Laws, settings: &SimulationSettings) -> Outcome<Self> {
        let bodies = start.bodies;
        check_capacity(gpu, bodies.len())?;
        let columns = laws.first_columns(bodies, start.given);
        let live = match start.saved.and_then(|saved| Some((saved, saved.frame?))) {
            Some((saved, frame)) => {
                let live = BodyBuffers::empty(gpu, bodies.len(), frame, columns.iter().map(|(column, _)| column))?;
                transfer::write(gpu, &live, bodies, saved)?;
                live
            }
            None => BodyBuffers::upload_in(gpu, Frame::fitting(bodies, laws.forces.scales()), bodies, &columns)?,
        };
        if !live.frame.is_sound() {
            return Err(SimulationError::BadBodies(
                "their sizes, masses and speeds are too extreme; check --units".to_owned(),
            ));
        }
        let before_advance = live.empty_twin(gpu)?;
        live.copy_others_to(gpu, &before_advance);
        let solved = guard::solve(&gpu.keeping_scratch(), bodies, &live, &laws, settings, None).await?;
        if start.saved.is_some() {
            before_advance.copy_others_to(gpu, &live);
        }
        let stepper = Stepper::new(laws.operators);
        Ok(Self { bodies: bodies.clone(), live, before_advance, preview: None, aside: None, solved, stepper })
    }

    /// It has lost its subgroups if they failed the guard.
    pub fn gpu(&self) -> &Gpu {
        &self.solved.gpu
    }

    pub fn choice(&self) -> &SolverChoice {
        &self.solved.choice
    }

    fn frame(&self) -> Frame {
        self.live.frame
    }

    pub async fn set_laws(&mut self, laws: Laws, settings: &SimulationSettings) -> Outcome<()> {
        let solved = guard::solve(self.gpu(), &self.bodies, &self.live, &laws, settings, Some(self.choice())).await;
        if solved.is_err() {
            // The two plans share their large buffers.
            self.gpu().run(&self.solved.forces.accelerations.work).await?;
        }
        self.solved = solved?;
        if self.choice().solver != Solver::Tree {
            self.gpu().forget_scratch();
        }
        self.set_operators(laws.operators);
        Ok(())
    }

    pub fn set_operators(&mut self, operators: Vec<Box<dyn Operator>>) {
        self.stepper = Stepper::new(operators);
    }

    pub fn steps_between_checks(&self) -> u64 {
        let sums = sums_between_checks(self.gpu(), self.solved.forces.accelerations.cost());
        (sums / self.solved.block_steps.as_ref().map_or(1, |blocks| blocks.levels.ticks().into())).max(1)
    }

    pub async fn advance(&mut self, rule: StepRule, now: StepTime, count: u64) -> Outcome<Health> {
        let steps = self.stepper.steps(&self.live, &self.solved, rule, now)?;
        let gpu = &self.solved.gpu;
        self.live.copy_to(gpu, &self.before_advance);
        gpu.run(steps.of(count).chain([&self.solved.probes.check_health])).await?;
        let health = self.solved.probes.health(gpu).await?;
        match &self.solved.block_steps {
            Some(blocks) if blocks.take_unfinished_walk(gpu).await? && health == Health::Good => {
                Ok(Health::UnfinishedWalk)
            }
            _ => Ok(health),
        }
    }

    pub async fn undo(&mut self) -> Outcome<()> {
        self.before_advance.copy_to(self.gpu(), &self.live);
        // This rebuilds what follows from the positions, such as the tree. It may also overwrite a column.
        self.gpu().run(&self.solved.forces.accelerations.work).await?;
        self.before_advance.copy_others_to(self.gpu(), &self.live);
        Ok(())
    }

    pub async fn save(&self, before_advance: bool) -> Outcome<Saved> {
        let buffers = if before_advance { &self.before_advance } else { &self.live };
        Ok(Download::new(self.gpu(), Arc::new(buffers.clone()))?.finish().await?)
    }

    /// Sets a copy of the state aside, to be read while the run goes on. `None` if there is no room for one.
    pub fn set_aside(&mut self) -> Option<Download> {
        let unused = self.aside.take().filter(|copy| Arc::strong_count(copy) == 1);
        let copy = unused.or_else(|| self.live.empty_twin(self.gpu()).ok().map(Arc::new))?;
        self.live.copy_to(self.gpu(), &copy);
        self.aside = Some(copy.clone());
        Download::new(self.gpu(), copy).ok()
    }

    pub async fn load(&mut self, saved: &Saved) -> Outcome<bool> {
        if saved.frame != Some(self.frame()) {
            return Ok(false);
        }
        transfer::write(self.gpu(), &self.before_advance, &self.bodies, saved)?;
        self.undo().await.map(|()| true)
    }

    pub async fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)> {
        let mut buffers = self.live.clone();
        if stride > 1 {
            buffers = BodyBuffers::empty(self.gpu(), self.bodies.len().div_ceil(stride), self.frame(), [])?;
            probes::copy_ahead(
                self.gpu(),
                &self.live,
                &self.solved.forces.accelerations,
                &buffers,
                stride as u32,
                0.0,
                None,
            )?;
        }
        Ok((buffers.read_positions(self.gpu()).await?, buffers.read_velocities(self.gpu()).await?))
    }

    pub async fn accelerations(&self) -> Outcome<Vec<DVec3>> {
        self.read(&self.solved.forces.accelerations).await
    }

    pub async fn gravity_beside_gas(&self) -> Outcome<Option<Vec<DVec3>>> {
        let forces = &self.solved.forces;
        let Some((gravity, _)) = forces.gas().and(forces.parts.first()) else { return Ok(None) };
        self.read(&gravity.accelerations).await.map(Some)
    }

    async fn read(&self, accelerations: &Field) -> Outcome<Vec<DVec3>> {
        let (sums, unit) = (accelerations.read(self.gpu()).await?, self.frame().acceleration());
        Ok(sums.iter().map(|sum| sum.truncate().as_dvec3() * unit).collect())
    }

    pub async fn potentials(&self) -> Outcome<Vec<f64>> {
        // Adding to a negative zero changes nothing, not even a zero's sign.
        let (mut totals, unit) = (vec![-0.0; self.bodies.len()], self.frame().speed.powi(2));
        for potentials in self.solved.forces.parts.iter().filter_map(|(plan, _)| plan.potentials.as_ref()) {
            self.gpu().run(&potentials.work).await?;
            let part = potentials.read(self.gpu()).await?;
            totals.iter_mut().zip(part).for_each(|(total, sum)| *total += f64::from(sum.x) * unit);
        }
        Ok(totals)
    }

    /// Sets the GPU to summing the totals.
    pub async fn begin_totals(&self) -> Outcome<TotalsOnGpu> {
        self.gpu().run(&self.solved.probes.sum_totals).await?;
        Ok(self.solved.probes.totals.clone())
    }

    /// The bodies on each level for a step of `dt`; nothing without block steps.
    pub async fn level_counts(&self, dt: f64) -> Outcome<Vec<usize>> {
        let Some(blocks) = self.solved.block_steps.as_ref().filter(|blocks| blocks.levels.count > 1) else {
            return Ok(Vec::new());
        };
        blocks.choose(self.gpu(), &self.solved.forces, dt)?;
        Ok(blocks.counts(self.gpu()).await?)
    }

    pub fn preview(&mut self, ahead: f64, dt: f64) -> Outcome<BodyBuffers> {
        let copy = self.preview.take().map_or_else(|| self.live.empty_twin(self.gpu()), Ok)?;
        let (forces, blocks) = (&self.solved.forces.accelerations, self.solved.block_steps.as_ref());
        blocks.map(|blocks| blocks.choose(self.gpu(), &self.solved.forces, dt)).transpose()?;
        let levels = blocks.map(|blocks| (&blocks.active.levels, dt));
        probes::copy_ahead(self.gpu(), &self.live, forces, &copy, 1, ahead, levels)?;
        self.live.copy_others_to(self.gpu(), &copy);
        Ok(self.preview.insert(copy).clone())
    }

    pub async fn cells(&self, most: usize) -> Outcome<Vec<Cell>> {
        let Some(solver) = self.solved.forces.solver() else { return Ok(Vec::new()) };
        let place = |corner: DVec3| self.frame().position_from_gpu(corner.as_vec3());
        let cells = solver.cells(self.gpu(), most).await?;
        Ok(cells.into_iter().map(|cell| Cell { low: place(cell.low), high: place(cell.high), ..cell }).collect())
    }

    pub async fn profile(&mut self, rule: StepRule) -> Outcome<Vec<StageTime>> {
        let steps = self.stepper.steps(&self.live, &self.solved, rule, StepTime::default())?;
        let gpu = &self.solved.gpu;
        self.live.copy_to(gpu, &self.before_advance);
        let times = gpu.profile(&steps.first).await?;
        self.undo().await?;
        Ok(times)
    }
}

/// Every one of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<crate::gpu::Shader> {
    [
        &stepper::shaders()[..],
        &probes::shaders(false),
        &probes::shaders(true),
        &block_steps::shaders(false),
        &block_steps::shaders(true),
    ]
    .concat()
}
