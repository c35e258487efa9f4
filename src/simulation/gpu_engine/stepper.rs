//! An integrator's stages as dispatches, with the forces' and operators' work between them.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::Buffer;

use super::guard::Solved;
use crate::gpu::{BodyBuffers, Dispatch, GpuError, Groups, Shader, shader};
use crate::operators::{GpuClock, Operator, StepTime};
use crate::simulation::stages::{Sequence, Stage, StepRule};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Leap {
    count: u32,
    slots: u32,
    closing_kick: f32,
    kick: f32,
    drift: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Slope {
    count: u32,
    slots: u32,
    is_first: u32,
    weight: f32,
    trial: f32,
}

pub(super) fn shaders() -> [Shader; 2] {
    [shader!("simulation/leap"), shader!("simulation/slope")].map(|shader| shader.with(shader!("gpu/field")).trusted())
}

/// Keeps the dispatches of the last rule, which is nearly always the next one too.
pub(super) struct Stepper {
    operators: Vec<Box<dyn Operator>>,
    planned: Option<(StepRule, Sequence<Dispatch>)>,
    /// A Runge-Kutta step's start and changes; allocated when first needed.
    progress: Vec<Buffer>,
    clock: Option<GpuClock>,
}

impl Stepper {
    pub fn new(operators: Vec<Box<dyn Operator>>) -> Self {
        Self { operators, planned: None, progress: Vec::new(), clock: None }
    }

    pub fn steps(
        &mut self,
        live: &BodyBuffers,
        solved: &Solved,
        rule: StepRule,
        now: StepTime,
    ) -> Result<&Sequence<Dispatch>, GpuError> {
        let planned = match self.planned.take() {
            Some(planned) if planned.0 == rule => planned,
            _ => {
                let stages = rule.stages(!self.operators.is_empty(), solved.block_steps.is_some());
                let mut plan = |stages: &[Stage]| self.plan(live, solved, stages, rule.dt);
                (
                    rule,
                    Sequence {
                        first: plan(&stages.first)?,
                        later: plan(&stages.later)?,
                        closing: plan(&stages.closing)?,
                    },
                )
            }
        };
        self.clock.iter().try_for_each(|clock| clock.set(&solved.gpu, live.frame, now))?;
        Ok(&self.planned.insert(planned).1)
    }

    fn plan(
        &mut self,
        live: &BodyBuffers,
        solved: &Solved,
        stages: &[Stage],
        dt: f64,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let (gpu, forces) = (&solved.gpu, &solved.forces.accelerations);
        let [leap_shader, slope_shader] = shaders();
        let (count, slots) = (live.count, forces.slots);
        let time = |time: f64| (time / live.frame.time()) as f32;
        let update = |shader: &Shader, uniform: Buffer, progress: &[Buffer]| {
            let mut buffers = vec![&uniform, &forces.partial_sums, &live.positions, &live.velocities];
            buffers.extend(progress);
            let dispatch = gpu.kernel(shader)?.dispatch(gpu, &buffers, Groups::covering(count, 64))?;
            Ok::<_, GpuError>(dispatch.in_stage("integrate").costing(10.0 * f64::from(count)))
        };
        let mut work = Vec::new();
        for stage in stages {
            match *stage {
                Stage::Operate => {
                    let clock = self.clock.take().map_or_else(|| GpuClock::new(gpu), Ok)?;
                    for operator in &self.operators {
                        work.extend(operator.plan(gpu, live, &clock, dt)?);
                    }
                    let is_read = self.operators.iter().any(|operator| operator.reads_clock());
                    work.extend(is_read.then(|| clock.count_step(gpu)).transpose()?);
                    self.clock = Some(clock);
                }
                Stage::Substeps => {
                    if let Some(blocks) = &solved.block_steps {
                        work.extend(blocks.substeps(gpu, &solved.forces, dt)?);
                    }
                }
                Stage::CloseSubsteps => {
                    if let Some(blocks) = &solved.block_steps {
                        work.extend(blocks.close(gpu, &solved.forces, dt)?);
                    }
                }
                Stage::Leap { closing_kick, kick, drift } => {
                    let [closing_kick, kick, drift] = [closing_kick, kick, drift].map(time);
                    let leap = Leap { count, slots, closing_kick, kick, drift };
                    work.push(update(&leap_shader, gpu.uniform("leap", &leap)?, &[])?);
                }
                Stage::Slope { is_first, weight, trial } => {
                    while self.progress.len() < 4 {
                        self.progress.push(gpu.buffer::<Vec4>("Runge-Kutta sums", count as usize)?);
                    }
                    let (weight, trial) = (time(weight), trial.map_or(0.0, time));
                    let slope = Slope { count, slots, is_first: is_first.into(), weight, trial };
                    work.push(update(&slope_shader, gpu.uniform("slope", &slope)?, &self.progress)?);
                }
            }
            if stage.moves_bodies() {
                work.extend(forces.work.iter().cloned());
            }
        }
        Ok(work)
    }
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [leap, slope] = shaders();
    assert_layout!(leap, Leap { count, slots, closing_kick, kick, drift });
    assert_layout!(slope, Slope { count, slots, is_first, weight, trial });
}
