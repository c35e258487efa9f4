//! The step that operators are acting before, on the CPU and on the GPU.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use crate::gpu::{Dispatch, Frame, Gpu, GpuError, Groups, Shader, shader};

/// A step's place on a grid of times.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepTime {
    /// The whole steps before it, in all and since the grid began.
    pub steps: u64,
    pub steps_on_grid: u64,
    /// The grid's first time and its spacing.
    pub origin: f64,
    pub dt: f64,
}

impl StepTime {
    pub fn time(&self) -> f64 {
        self.origin + self.steps_on_grid as f64 * self.dt
    }

    pub fn next(self) -> Self {
        Self { steps: self.steps + 1, steps_on_grid: self.steps_on_grid + 1, ..self }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Now {
    steps: u32,
    steps_on_grid: u32,
    origin: f32,
    dt: f32,
}

pub(super) fn count_shader() -> Shader {
    GpuClock::declared_in(shader!("operators/count_step"))
}

/// A [`StepTime`] that the GPU moves on by itself within a batch of steps.
pub struct GpuClock {
    pub buffer: Buffer,
}

impl GpuClock {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self { buffer: gpu.buffer::<Now>("operators' clock", 1)? })
    }

    pub(super) fn declared_in(shader: Shader) -> Shader {
        shader.with(shader!("operators/now"))
    }

    pub fn set(&self, gpu: &Gpu, frame: Frame, now: StepTime) -> Result<(), GpuError> {
        let [origin, dt] = [now.origin, now.dt].map(|time| (time / frame.time()) as f32);
        gpu.write(&self.buffer, &[Now { steps: now.steps as u32, steps_on_grid: now.steps_on_grid as u32, origin, dt }])
    }

    pub fn count_step(&self, gpu: &Gpu) -> Result<Dispatch, GpuError> {
        Ok(gpu.kernel(&count_shader())?.dispatch(gpu, &[&self.buffer], Groups([1; 3]))?.in_stage("schedule"))
    }
}

#[test]
fn now_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(count_shader(), Now { steps, steps_on_grid, origin, dt });
}
