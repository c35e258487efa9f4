//! Bodies on the GPU, where the simulation moves them and the renderer draws them.

use glam::{DVec3, Vec4};
use rayon::prelude::*;

use super::{Frame, Gpu, GpuError};
use crate::bodies::Bodies;

/// Positions and velocities in input order. Clones share the same buffers.
#[derive(Clone, Debug)]
pub struct BodyBuffers {
    /// `vec4f`: position and mass.
    pub(crate) positions: wgpu::Buffer,
    /// `vec4f`: velocity and zero.
    pub(crate) velocities: wgpu::Buffer,
    pub(crate) count: u32,
    pub(crate) frame: Frame,
}

impl BodyBuffers {
    /// Zeroed room for `count` bodies.
    pub(crate) fn empty(gpu: &Gpu, count: usize, frame: Frame) -> Result<Self, GpuError> {
        Ok(Self {
            positions: gpu.buffer::<Vec4>("positions", count)?,
            velocities: gpu.buffer::<Vec4>("velocities", count)?,
            count: count as u32,
            frame,
        })
    }

    /// Copies bodies to the GPU, in a frame fitted to them.
    pub fn upload(gpu: &Gpu, bodies: &Bodies) -> Result<Self, GpuError> {
        let buffers = Self::empty(gpu, bodies.len(), Frame::fitting(bodies))?;
        buffers.write(gpu, &bodies.masses, &bodies.positions, &bodies.velocities)?;
        Ok(buffers)
    }

    /// Replaces the contents with as many other bodies, given in the user's units.
    pub(crate) fn write(
        &self,
        gpu: &Gpu,
        masses: &[f64],
        positions: &[DVec3],
        velocities: &[DVec3],
    ) -> Result<(), GpuError> {
        let frame = self.frame;
        let place = |(&position, &mass)| frame.position_to_gpu(position).extend(frame.mass_to_gpu(mass));
        let mut packed: Vec<Vec4> = positions.par_iter().zip(masses).with_min_len(1 << 16).map(place).collect();
        gpu.write(&self.positions, &packed)?;
        let pace = |&velocity| frame.velocity_to_gpu(velocity).extend(0.0);
        velocities.par_iter().with_min_len(1 << 16).map(pace).collect_into_vec(&mut packed);
        gpu.write(&self.velocities, &packed)
    }

    /// Copies these bodies over `other`, on the GPU.
    pub(crate) fn copy_to(&self, gpu: &Gpu, other: &Self) {
        gpu.copy(&[(&self.positions, &other.positions), (&self.velocities, &other.velocities)]);
    }

    /// The positions in the user's units.
    pub(crate) fn read_positions(&self, gpu: &Gpu) -> Result<Vec<DVec3>, GpuError> {
        let raw = gpu.read::<Vec4>(&self.positions, self.count as usize)?;
        Ok(raw.iter().map(|position| self.frame.position_from_gpu(position.truncate())).collect())
    }

    /// The velocities in the user's units.
    pub(crate) fn read_velocities(&self, gpu: &Gpu) -> Result<Vec<DVec3>, GpuError> {
        let raw = gpu.read::<Vec4>(&self.velocities, self.count as usize)?;
        Ok(raw.iter().map(|velocity| self.frame.velocity_from_gpu(velocity.truncate())).collect())
    }
}
