//! From sorted sources to nodes with moments and opening radii.
//!
//! Only the GPU knows how many leaves there are, so each pass covers the most there can be.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::wgsl::{Extent, Node};
use super::{Planner, Sources, Summed, tree_shader};
use crate::gpu::{Dispatch, GpuError, Groups, Shader, shader};

/// Each summary of the pyramid covers this many of the level below.
const FAN: u32 = 8;

/// Room for the shader's `Summary`, which the host never reads.
type Summary = [f32; 20];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Level {
    below: u32,
    start: u32,
    span: u32,
}

pub(super) struct Built {
    pub nodes: Buffer,
    pub extents: Buffer,
    pub leaf_count: Buffer,
    /// The work that fits the nodes to the sources' positions, once the leaves are cut.
    pub fitting: Vec<Dispatch>,
}

pub(super) fn shaders() -> [Shader; 5] {
    let summing = |shader: Shader| shader.with(shader!("gravity/tree/summary")).constant("FAN", FAN);
    [
        shader!("gravity/tree/cuts"),
        summing(shader!("gravity/tree/leaves")),
        summing(shader!("gravity/tree/pyramid")),
        summing(shader!("gravity/tree/nodes")),
        shader!("gravity/tree/opening"),
    ]
}

pub(super) fn plan(planner: &mut Planner, sources: &Sources) -> Result<Built, GpuError> {
    let [find_cuts, sum_leaves, pyramid, make_nodes, opening] = shaders();
    let (gpu, slots) = (planner.gpu, planner.sizes.slots);
    let room = slots as usize;

    let cuts = gpu.scratch::<u32>("tree's cuts", room)?;
    let leaf_of_slot = gpu.scratch::<u32>("tree's leaf numbers", room)?;
    let leaf_count = gpu.scratch::<u32>("tree's leaf count", 1)?;
    planner.pass("leaves", find_cuts, &[&sources.keys, &cuts, &leaf_of_slot], Groups::covering(slots, 256))?;
    planner.scan("leaves", &leaf_of_slot, &leaf_count, slots)?;

    let cutting = planner.work.len();
    let leaves = gpu.scratch::<[u32; 4]>("tree's leaves", room)?;
    let summaries = gpu.scratch::<Summary>("tree's summaries", room + room / (FAN as usize - 1))?;
    let buffers =
        [&cuts, &leaf_of_slot, &sources.keys, &sources.positions, &sources.half_softenings, &leaves, &summaries];
    planner.pass("leaves", sum_leaves, &buffers, Groups::covering(slots, 128))?;

    let pyramid = gpu.kernel(&tree_shader(pyramid, planner.features, Summed::Acceleration))?;
    let mut level = Level { below: 0, start: slots, span: FAN };
    while level.span <= slots {
        let length = slots / level.span;
        let buffers = [&gpu.uniform("pyramid level", &level)?, &leaf_count, &summaries];
        planner.work.push(pyramid.dispatch(gpu, &buffers, Groups::covering(length, 64))?.in_stage("moments"));
        level = Level { below: level.start, start: level.start + length, span: level.span * FAN };
    }

    let nodes = gpu.scratch::<Node>("tree's nodes", 2 * room)?;
    let extents = gpu.scratch::<Extent>("tree's boxes", 2 * room)?;
    let parents = gpu.scratch::<[u32; 2]>("tree's parents", 2 * room)?;
    let buffers = [&leaf_count, &leaves, &summaries, &nodes, &extents, &parents];
    planner.pass("nodes", make_nodes, &buffers, Groups::covering(slots, 64))?;
    planner.pass("nodes", opening, &[&leaf_count, &extents, &parents, &nodes], Groups::covering(2 * slots, 128))?;
    Ok(Built { nodes, extents, leaf_count, fitting: planner.work.split_off(cutting) })
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    let [_, _, pyramid, ..] = shaders();
    let shader = tree_shader(pyramid, super::Features { tracers: false, mixed_softening: false }, Summed::Acceleration);
    crate::gpu::layout::assert_layout!(shader, Level { below, start, span });
    assert_eq!(crate::gpu::layout::of_struct(&shader, "Summary").0, size_of::<Summary>());
}
