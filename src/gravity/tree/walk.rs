//! Plans `shaders/gravity/tree/walk.wgsl`, in stretches short enough for one submission.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::{BodyTable, Features, Summed, Tree, tree_shader};
use crate::gpu::{AdapterClass, Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The votes in `distant.wgsl` have a bit for each.
const THREADS: u32 = 64;
const USUAL_THETA: f64 = 0.75;
/// A body's walk at the usual θ, in pair interactions. It grows about as 1/θ³.
const USUAL_COST: f64 = 2000.0;
/// From this many bodies up, a series for the nodes beyond this ratio adds only a few per cent to the error.
const DENSE_COUNT: f64 = 8e6;
const LEAST_FAR_RATIO: f64 = 4.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Stretch {
    first: u32,
    end: u32,
    softening2: f32,
    far_ratio2: f32,
}

/// The square of how far away, in spreads of a workgroup's bodies, a node is worked out once for them all.
///
/// The error of that grows with the spread beside the whole system, so few bodies need more room.
fn far_ratio2(theta: f64, count: u32) -> f32 {
    let sparseness = (DENSE_COUNT / f64::from(count)).cbrt().max(1.0);
    ((LEAST_FAR_RATIO * USUAL_THETA / theta).powi(2) * sparseness) as f32
}

fn walk_shader(features: Features, summed: Summed, subgroups: bool, per_thread: u32) -> Shader {
    let vote = if subgroups { shader!("gravity/tree/vote_subgroup") } else { shader!("gravity/tree/vote_alone") };
    let parts =
        [shader!("gravity/tree/multipole"), shader!("gravity/tree/series"), shader!("gravity/tree/distant"), vote];
    let walk = parts.into_iter().fold(shader!("gravity/tree/walk"), Shader::with);
    tree_shader(walk, features, summed).constant("THREADS", THREADS).constant("PER_THREAD", per_thread)
}

pub(super) fn plan(
    gpu: &Gpu,
    tree: &Tree,
    table: &BodyTable,
    summed: Summed,
    totals: &Buffer,
) -> Result<Vec<Dispatch>, GpuError> {
    // More bodies a thread share each node's load, but make larger groups that open more nodes.
    let per_thread = if gpu.class() == AdapterClass::Discrete && table.count < 200_000 { 2 } else { 4 };
    let pipeline = gpu.kernel(&walk_shader(table.features, summed, gpu.subgroups().is_some(), per_thread))?;

    let per_group = THREADS * per_thread;
    let body_cost = (USUAL_COST * (USUAL_THETA / tree.theta).powi(3)).min(f64::from(table.sources));
    let stretches = (body_cost * f64::from(table.count) / gpu.class().submission_budget()).ceil().max(1.0);
    let length = table.count.div_ceil(stretches as u32).next_multiple_of(per_group);
    let far_ratio2 = far_ratio2(tree.theta, table.count);
    let stretch_from = |first: u32| {
        let end = table.count.min(first + length);
        let buffers = [
            &gpu.uniform("walk stretch", &Stretch { first, end, softening2: table.softening2, far_ratio2 })?,
            &tree.built.nodes,
            &tree.sources.positions,
            &tree.sort.sorted_positions,
            &tree.sort.order,
            &tree.sources.ranks,
            &table.half_softenings,
            &tree.sources.half_softenings,
            totals,
        ];
        let dispatch = pipeline.dispatch(gpu, &buffers, Groups::covering(end - first, per_group))?;
        Ok(dispatch.in_stage("walk").costing(body_cost * f64::from(end - first)))
    };
    (0..table.count).step_by(length as usize).map(stretch_from).collect()
}

#[cfg(test)]
pub(super) fn shader_variants(features: Features) -> Vec<Shader> {
    let both = |summed| [true, false].map(|subgroups| walk_shader(features, summed, subgroups, 2));
    [both(Summed::Acceleration), both(Summed::Potential)].concat()
}

#[test]
fn a_stretch_matches_its_wgsl_layout() {
    let shader = shader_variants(Features { tracers: true, mixed_softening: true }).remove(0);
    crate::gpu::layout::assert_layout!(shader, Stretch { first, end, softening2, far_ratio2 });
}
