//! A force's output: partial sums for each body, and the work that fills them.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::Buffer;

use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The most memory that one kernel's partial sums may take. Three kernels stay within 512 MiB.
pub const SCRATCH_BYTES: u64 = 288 << 20;

/// A vector for each of `count` bodies, left as `slots` partial sums.
///
/// Whoever reads it adds them up with `shaders/gpu/field.wgsl`. That spares a dispatch, which
/// at small N is a good part of a step.
#[derive(Clone)]
pub struct Field {
    pub work: Vec<Dispatch>,
    /// `vec4f`, slot by slot. In the first slot, a positive w marks an unfinished sum.
    pub partial_sums: Buffer,
    pub count: u32,
    pub slots: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Gather {
    first_rank: u32,
    count: u32,
    slots: u32,
}

pub(super) fn gather_shader(tracers: bool) -> Shader {
    shader!("gpu/gather").with(shader!("gpu/field")).constant("TRACERS", tracers).trusted()
}

impl Field {
    /// Zeroed sums, with no work yet.
    pub fn empty(gpu: &Gpu, count: u32, slots: u32) -> Result<Self, GpuError> {
        let partial_sums = gpu.buffer::<Vec4>("partial sums", count as usize * slots as usize)?;
        Ok(Self { work: Vec::new(), partial_sums, count, slots })
    }

    /// How many slots of `count` bodies fit in `bytes`, and in one buffer.
    pub fn slots_within(gpu: &Gpu, count: u32, bytes: u64) -> u32 {
        (bytes.min(gpu.largest_buffer()) / (u64::from(count) * size_of::<Vec4>() as u64)) as u32
    }

    /// Takes on the work of `part`, which covers the ranks from `first_rank`, and adds up its slots.
    pub fn absorb(&mut self, gpu: &Gpu, part: Field, first_rank: u32, order: Option<&Buffer>) -> Result<(), GpuError> {
        let gather = self.gather_from(gpu, &part, first_rank, order)?;
        self.work.extend(part.work);
        self.work.push(gather);
        Ok(())
    }

    fn gather_from(
        &self,
        gpu: &Gpu,
        part: &Field,
        first_rank: u32,
        order: Option<&Buffer>,
    ) -> Result<Dispatch, GpuError> {
        let range = gpu.uniform("gather", &Gather { first_rank, count: part.count, slots: part.slots })?;
        let buffers = [&range, &part.partial_sums, order.unwrap_or(&part.partial_sums), &self.partial_sums];
        let gather = gpu.kernel(&gather_shader(order.is_some()))?;
        Ok(gather.dispatch(gpu, &buffers, Groups::covering(part.count, 64))?.in_stage("gather"))
    }

    /// The same field in a single slot.
    pub fn gathered(self, gpu: &Gpu) -> Result<Self, GpuError> {
        if self.slots == 1 {
            return Ok(self);
        }
        let mut whole = Self::empty(gpu, self.count, 1)?;
        whole.absorb(gpu, self, 0, None)?;
        Ok(whole)
    }

    /// The work's cost, in pair interactions.
    pub fn cost(&self) -> f64 {
        self.work.iter().map(Dispatch::cost).sum()
    }

    /// Each body's total, as the work last left it.
    pub async fn read(&self, gpu: &Gpu) -> Result<Vec<Vec4>, GpuError> {
        let summed = Self { work: Vec::new(), ..self.clone() }.gathered(gpu)?;
        gpu.enqueue(&summed.work)?;
        gpu.read(&summed.partial_sums, self.count as usize).await
    }
}

#[test]
fn gather_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(gather_shader(true), Gather { first_rank, count, slots });
}
