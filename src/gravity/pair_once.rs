//! Plans `shaders/gravity/pair_once.wgsl`, the kernel that uses Newton's third law.

use bytemuck::{Pod, Zeroable};

use super::body_table::{Features, with_bodies};
use super::{BodyTable, Field, Summed};
use crate::gpu::SCRATCH_BYTES;
use crate::gpu::{AdapterClass, Gpu, GpuError, Groups, Shader, shader};

/// Turns of a ring in one round of the loop. On an H100, 2, 8 and 32 are each about 5% slower.
const UNROLL: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Batch {
    sources: u32,
    blocks: u32,
    first_diagonal: u32,
    softening2: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Likeness {
    mass: f32,
    half_softening: f32,
}

/// How the work is cut up.
#[derive(Clone, Copy)]
struct Shape {
    tile: u32,
    per_thread: u32,
    lanes: u32,
}

impl Shape {
    fn new(gpu: &Gpu, tile: u32, sources: u32) -> Self {
        // Larger blocks reuse each source more, but a large GPU needs many of them to be busy.
        let block = match (gpu.class(), sources) {
            (AdapterClass::Discrete, ..6144) => 128,
            (AdapterClass::Discrete, ..14_336) => 256,
            (AdapterClass::Discrete, ..49_152) | (_, ..4096) => 512,
            _ => 1024,
        };
        let lanes = gpu.subgroups().map_or(1, |subgroups| subgroups.smallest.min(32));
        Self { tile, per_thread: (block / tile).clamp(2, 8), lanes }
    }
}

pub(super) fn usual_tile(sources: u32) -> u32 {
    if sources < 49_152 { 64 } else { 128 }
}

fn pair_once_shader(features: Features, shape: Shape, any_alike: bool, any_unalike: bool) -> Shader {
    features
        .specialize(with_bodies(shader!("gravity/pair_once")), Summed::Acceleration)
        .constant("TILE", shape.tile)
        .constant("PER_THREAD", shape.per_thread)
        .constant("LANES", shape.lanes)
        .constant("UNROLL", shape.lanes.min(UNROLL))
        .constant("ANY_ALIKE", any_alike)
        .constant("ANY_UNALIKE", any_unalike)
}

/// Why this kernel cannot run with `tile`, if it cannot.
pub(super) fn obstacle(gpu: &Gpu, tile: u32, features: Features) -> Option<String> {
    // wgpu does not check this, and a few bytes too many hang an NVIDIA card.
    let bytes = tile * 48 + if features.mixed_softening { tile * 8 } else { 16 };
    match gpu.subgroups() {
        None => Some("this adapter has no subgroups".to_owned()),
        Some(subgroups) if tile < subgroups.largest => Some(format!("a tile of {tile} is smaller than a subgroup")),
        Some(_) if bytes > gpu.limits().max_compute_workgroup_storage_size => {
            Some(format!("a tile of {tile} does not fit in this adapter's workgroup memory"))
        }
        Some(_) => None,
    }
}

/// Whether two slots of partial sums, the fewest that this kernel can use, fit its memory budget.
pub(super) fn has_room(gpu: &Gpu, sources: u32) -> bool {
    Field::slots_within(gpu, sources.max(1), SCRATCH_BYTES) >= 2 && sources.div_ceil(64) <= 65_535
}

fn likenesses(table: &BodyTable, block: u32) -> Vec<Likeness> {
    let of_block = |first: u32| {
        let (mass, half_softening) = table.at_rank(first);
        let alike = (first..table.sources.min(first + block)).all(|rank| table.at_rank(rank) == (mass, half_softening));
        Likeness { mass: if alike { mass } else { 0.0 }, half_softening }
    };
    (0..table.sources).step_by(block as usize).map(of_block).collect()
}

/// The pull of the sources on each other.
pub(super) fn field(gpu: &Gpu, table: &BodyTable, tile: u32) -> Result<Field, GpuError> {
    let sources = table.sources;
    let shape = Shape::new(gpu, tile, sources);
    let block = tile * shape.per_thread;
    let likenesses = likenesses(table, block);
    let blocks = likenesses.len() as u32;
    let alike = likenesses.iter().filter(|likeness| likeness.mass > 0.0).count();
    let pipeline = gpu.kernel(&pair_once_shader(table.features, shape, alike > 0, alike < likenesses.len()))?;
    let likenesses = gpu.upload("block likenesses", &likenesses)?;

    // Scratch would grow as N², so the diagonals run in batches of equal size that share it.
    let diagonals = blocks / 2 + 1;
    let diagonal_cost = 2.0 * f64::from(sources) * f64::from(block);
    let most = (Field::slots_within(gpu, sources, SCRATCH_BYTES) / 2)
        .min((gpu.class().submission_budget() / diagonal_cost) as u32)
        .max(1);
    let per_batch = diagonals.div_ceil(diagonals.div_ceil(most));

    let mut field = Field::empty(gpu, sources, 2 * per_batch)?;
    for first_diagonal in (0..diagonals).step_by(per_batch as usize) {
        let batch = gpu.uniform("batch", &Batch { sources, blocks, first_diagonal, softening2: table.softening2 })?;
        let buffers = [&[&batch][..], &table.by_rank(), &[&field.partial_sums, &likenesses]].concat();
        let rows = per_batch.min(diagonals - first_diagonal);
        let dispatch = pipeline.dispatch(gpu, &buffers, Groups([blocks, rows, 1]))?;
        field.work.push(dispatch.in_stage("all pairs").costing(diagonal_cost * f64::from(rows)));
    }
    Ok(field)
}

#[cfg(test)]
pub(super) fn shader_variants(features: Features) -> [Shader; 3] {
    let shape = Shape { tile: 128, per_thread: 8, lanes: 32 };
    [(true, false), (false, true), (true, true)]
        .map(|(alike, unalike)| pair_once_shader(features, shape, alike, unalike))
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [shader, ..] = shader_variants(Features { tracers: true, mixed_softening: true });
    assert_layout!(shader, Batch { sources, blocks, first_diagonal, softening2 });
    assert_layout!(shader, Likeness { mass, half_softening });
}
