//! An image pyramid that bodies are splatted into, so that a wide blob costs no more than a point.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, UVec4, Vec2, Vec4};
use wgpu::Buffer;

use super::tiles::{Tile, over_pixels};
use crate::gpu::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// Enough for the widest supersampled picture, of 65,536 pixels.
const LEVELS: usize = 17;
/// Texels past the tile on each side: two that the blurs read, and two more that a blob may span.
const MARGIN: u32 = 5;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct PyramidLevel {
    pub origin: IVec2,
    pub size: UVec2,
    pub start: u32,
    pub to_quanta: f32,
    pub from_quanta: f32,
    padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Pyramid {
    pub levels: [PyramidLevel; LEVELS],
    pub picture: Vec2,
    pub top: u32,
    padding: u32,
}

/// What one step of the fixed-point sums stands for.
#[derive(Clone, Copy)]
pub(super) enum Quantum {
    /// This surface brightness at every level, which suits light at any zoom. Sums may fill up.
    SurfaceBrightness(f64),
    /// This flux. If all the fluxes add up to under 2³² of them, no sum can fill up.
    Flux(f64),
}

/// Adds what any shader that deposits into a pyramid of so many planes needs, if a thread takes `span` channels.
pub(super) fn depositing(shader: Shader, planes: u32, span: u32) -> Shader {
    shader
        .with(shader!("render/pyramid"))
        .with(shader!("render/deposit"))
        .constant("PLANES", planes)
        .constant("SPAN", span)
}

pub(super) fn shaders(planes: u32) -> [Shader; 3] {
    let resolving = |shader: Shader| {
        let shader = shader.with(shader!("render/pyramid")).with(shader!("render/resolve"));
        shader.constant("PLANES", planes).constant("MARGIN", MARGIN)
    };
    [shader!("render/clear"), resolving(shader!("render/collapse")), resolving(shader!("render/compose"))]
}

/// Zeroes a whole buffer.
pub(super) fn clear(gpu: &Gpu, buffer: &Buffer) -> Result<Dispatch, GpuError> {
    let groups = Groups::covering((buffer.size() / 16) as u32, 256);
    Ok(gpu.kernel(&shaders(1)[0])?.dispatch(gpu, &[buffer], groups)?.in_stage("clear"))
}

/// A pyramid's buffers, for tiles up to one size.
pub(super) struct Splats {
    pub layout: Buffer,
    pub sums: Buffer,
    /// The levels above the finest, once they are collapsed.
    pub resolved: Buffer,
    pub clear: Dispatch,
    planes: u32,
    capacity: UVec2,
    /// One pass for each level from 1 up.
    collapses: Vec<Dispatch>,
}

/// The most texels that a level of a tile has, wherever the tile lies.
fn room(capacity: UVec2, level: usize) -> UVec2 {
    (capacity >> level as u32) + 2 + 2 * MARGIN
}

/// The place of a level's first texel, which is also the number of texels in all coarser levels.
fn start(capacity: UVec2, level: usize) -> u32 {
    (level + 1..LEVELS).map(|coarser| room(capacity, coarser).element_product()).sum()
}

impl Splats {
    /// Room for tiles of `capacity` pixels, with four channels in each of `planes`.
    pub fn new(gpu: &Gpu, capacity: UVec2, planes: u32) -> Result<Self, GpuError> {
        let coarse = start(capacity, 0) as usize;
        let all = coarse + room(capacity, 0).element_product() as usize;
        let layout = gpu.uniform("pyramid", &Pyramid::zeroed())?;
        let sums = gpu.buffer::<UVec4>("picture", all * planes as usize)?;
        let resolved = gpu.buffer::<Vec4>("blurred picture", coarse * planes as usize)?;
        let kernel = gpu.kernel(&shaders(planes)[1])?;
        let collapse = |level: usize| {
            let index = gpu.uniform("level", &(level as u32))?;
            let groups = over_pixels(room(capacity, level)).layered(planes);
            Ok(kernel.dispatch(gpu, &[&layout, &sums, &resolved, &index], groups)?.in_stage("blur"))
        };
        let collapses = (1..LEVELS).map(collapse).collect::<Result<_, GpuError>>()?;
        Ok(Self { clear: clear(gpu, &sums)?, layout, sums, resolved, planes, capacity, collapses })
    }

    /// Lays the pyramid over a tile. Returns the passes that collapse it, to run after the splats.
    pub fn cover(&self, gpu: &Gpu, tile: &Tile, quantum: Quantum) -> Result<Vec<Dispatch>, GpuError> {
        let picture = tile.picture * tile.supersample;
        let (first, last) = (tile.origin * tile.supersample, (tile.origin + tile.size) * tile.supersample - 1);
        let top = picture.max_element().next_power_of_two().ilog2().saturating_sub(2).max(1);
        let level = |index: usize| {
            let texels_per_area = (f64::from(picture.x) / f64::from(1 << index)).powi(2);
            let (to_quanta, from_quanta) = match quantum {
                Quantum::SurfaceBrightness(step) => (texels_per_area / step, step),
                Quantum::Flux(step) => (1.0 / step, texels_per_area * step),
            };
            let (first, last) = (first >> index as u32, last >> index as u32);
            PyramidLevel {
                origin: first.as_ivec2() - MARGIN as i32,
                size: last - first + 1 + 2 * MARGIN,
                start: start(self.capacity, index),
                to_quanta: to_quanta as f32,
                from_quanta: from_quanta as f32,
                padding: 0,
            }
        };
        let layout = Pyramid { levels: std::array::from_fn(level), picture: picture.as_vec2(), top, padding: 0 };
        gpu.write(&self.layout, &[layout])?;
        Ok(self.collapses[..top as usize].iter().rev().cloned().collect())
    }

    /// The pass that resolves the finest level into `light`, after the collapse.
    pub fn compose(&self, gpu: &Gpu, light: &Buffer) -> Result<Dispatch, GpuError> {
        let buffers = [&self.layout, &self.sums, &self.resolved, light];
        Ok(gpu
            .kernel(&shaders(self.planes)[2])?
            .dispatch(gpu, &buffers, over_pixels(self.capacity))?
            .in_stage("compose"))
    }
}
