//! Plans `shaders/gravity/portable.wgsl`, the tiled kernel that runs within wgpu's default limits.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::body_table::{Features, with_bodies};
use super::{BodyTable, Field, Summed};
use crate::gpu::{Active, AdapterClass, Gpu, GpuError, Groups, Shader, shader};

pub(super) const USUAL_TILE: u32 = 256;
/// Mesa's software driver ends a thread's loops after 65,535 rounds in all. Short sums round less, too.
const LONGEST_SLICE: u32 = 8192;
/// Past this, adding up the slices costs more than they gain.
const MOST_SLICES: u32 = 32;
/// Four of these, with pair-once's share, stay within 512 MiB.
const SCRATCH_BYTES: u64 = 64 << 20;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sweep {
    first_target: u32,
    targets: u32,
    first_source: u32,
    sources: u32,
    slice_length: u32,
    softening2: f32,
}

fn portable_shader(features: Features, tile: u32, per_thread: u32, summed: Summed) -> Shader {
    let shader = with_bodies(shader!("gravity/portable"));
    features.specialize(shader, summed).constant("TILE", tile).constant("PER_THREAD", per_thread)
}

fn list_shader() -> Shader {
    Active::declared_in(shader!("gravity/list_active"))
}

/// A few bodies get a small tile, or most of the threads would only wait at the barriers.
pub(super) fn usual_tile(count: u32) -> u32 {
    if count <= 64 { 32 } else { USUAL_TILE }
}

/// The workgroup memory that a tile takes.
pub(super) fn workgroup_bytes(tile: u32, features: Features) -> u32 {
    tile * 16 + if features.mixed_softening { tile * 4 } else { 16 }
}

/// Enough threads to keep a GPU of this class busy to the end of a dispatch.
fn threads_wanted(class: AdapterClass) -> u32 {
    match class {
        AdapterClass::Software => 1 << 11,
        AdapterClass::Integrated => 1 << 16,
        AdapterClass::Discrete => 1 << 20,
    }
}

/// The pull of all the sources on the bodies with ranks in `targets`.
pub(super) fn field(
    gpu: &Gpu,
    table: &BodyTable,
    targets: Range<u32>,
    tile: u32,
    summed: Summed,
) -> Result<Field, GpuError> {
    sweeps(gpu, table, targets, tile, summed, &gpu.buffer::<u32>("no list", 4)?)
}

/// The pull of all the sources on the active bodies. The other bodies' sums are left as they were.
pub(super) fn of_active(gpu: &Gpu, table: &BodyTable, tile: u32, active: &Active) -> Result<Field, GpuError> {
    let listed = gpu.buffer::<u32>("active bodies", 2 + table.count as usize)?;
    let buffers = [&gpu.uniform("count", &table.count)?, &active.tick, &active.levels, &listed];
    let list = gpu.kernel(&list_shader())?.dispatch(gpu, &buffers, Groups::covering(table.count, 256))?;
    let mut field = sweeps(gpu, table, 0..table.count, tile, Summed::ActiveAcceleration, &listed)?;
    field.work.insert(0, list.in_stage("select"));
    Ok(field)
}

fn sweeps(
    gpu: &Gpu,
    table: &BodyTable,
    targets: Range<u32>,
    tile: u32,
    summed: Summed,
    listed: &Buffer,
) -> Result<Field, GpuError> {
    let (count, sources) = (targets.end - targets.start, table.sources);
    let per_thread = if count < 8192 || tile > 256 { 2 } else { 4 };
    let tiles = sources.div_ceil(tile);
    let tiles_a_dispatch = (gpu.class().submission_budget() / (f64::from(count) * f64::from(tile))).max(1.0) as u32;
    let slices = (threads_wanted(gpu.class()) / count.div_ceil(per_thread))
        .min(tiles.min(tiles_a_dispatch))
        .min(Field::slots_within(gpu, count, SCRATCH_BYTES))
        .clamp(1, MOST_SLICES);
    let slice_length = (tile * tiles.div_ceil(slices).min(tiles_a_dispatch / slices)).min(LONGEST_SLICE);
    let slices = slices.min(sources.div_ceil(slice_length));

    let pipeline = gpu.kernel(&portable_shader(table.features, tile, per_thread, summed))?;
    let mut field = Field::empty(gpu, count, slices)?;
    for first_source in (0..sources).step_by((slices * slice_length) as usize) {
        let (first_target, softening2) = (targets.start, table.softening2);
        let sweep = Sweep { first_target, targets: count, first_source, sources, slice_length, softening2 };
        let sweep = gpu.uniform("sweep", &sweep)?;
        let buffers = [&[&sweep][..], &table.by_rank(), &[&field.partial_sums, listed]].concat();
        let swept = (sources - first_source).min(slices * slice_length);
        let groups = Groups::covering(count, tile * per_thread).layered(swept.div_ceil(slice_length));
        let dispatch = pipeline.dispatch(gpu, &buffers, groups)?;
        field.work.push(dispatch.in_stage("all pairs").costing(f64::from(count) * f64::from(swept)));
    }
    Ok(field)
}

#[cfg(test)]
pub(super) fn shader_variants(features: Features) -> Vec<Shader> {
    Summed::ALL
        .map(|summed| portable_shader(features, USUAL_TILE, 4, summed))
        .into_iter()
        .chain([list_shader()])
        .collect()
}

#[test]
fn a_sweep_matches_its_wgsl_layout() {
    let shader = shader_variants(Features { tracers: true, mixed_softening: true }).remove(0);
    crate::gpu::layout::assert_layout!(
        shader,
        Sweep { first_target, targets, first_source, sources, slice_length, softening2 }
    );
}
