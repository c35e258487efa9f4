//! Plans the two passes of the walk, in stretches short enough for one submission.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::{BodyTable, Features, Summed, Tree, tree_shader};
use crate::gpu::{Active, AdapterClass, Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The threads of a workgroup. The votes in `distant.wgsl` have a bit for each.
const THREADS: u32 = 64;
const MOST_SUBTREES: u32 = 256;
/// Active bodies are packed together from this many groups.
const WINDOW: u32 = 4;
const USUAL_THETA: f64 = 0.75;
/// A body's walk at the usual θ, in pair interactions. It grows about as 1/θ³.
const USUAL_COST: f64 = 2000.0;
/// From this many bodies up, a series for the nodes beyond this ratio adds only a few per cent to the error.
const DENSE_COUNT: f64 = 8e6;
const LEAST_FAR_RATIO: f64 = 4.0;
/// The words of a `Group` before its lists.
const GROUP_HEAD: u32 = 36;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Stretch {
    first: u32,
    end: u32,
    bodies: u32,
    softening2: f32,
    far_ratio2: f32,
}

/// How the bodies are shared out.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    group: u32,
    per_thread: u32,
    /// A factor on the squares of the opening radii, which keeps the error down where few bodies vote together.
    caution: f32,
}

impl Shape {
    pub fn new(class: AdapterClass, count: u32) -> Self {
        // More bodies a thread share each node's load, but make larger groups that open more nodes.
        let (per_thread, caution) = match (class, count) {
            (AdapterClass::Discrete, ..200_000) => (2, 1.0),
            (AdapterClass::Discrete, ..2_000_000) => (3, 1.1),
            (AdapterClass::Discrete, _) => (3, 1.0),
            _ => (4, 1.0),
        };
        Self { group: THREADS * per_thread, per_thread, caution }
    }

    fn words(self) -> u32 {
        GROUP_HEAD + MOST_SUBTREES + self.group
    }

    /// Room for the groups of `count` bodies.
    pub fn allocate(self, gpu: &Gpu, count: u32) -> Result<Buffer, GpuError> {
        gpu.scratch::<u32>("tree's groups", count.div_ceil(self.group) as usize * self.words() as usize)
    }

    fn shader(self, shader: Shader, features: Features, summed: Summed) -> Shader {
        let parts = [shader!("gravity/tree/multipole"), shader!("gravity/tree/series"), shader!("gravity/tree/group")];
        tree_shader(parts.into_iter().fold(shader, Shader::with), features, summed)
            .constant("GROUP", self.group)
            .constant("MOST_SUBTREES", MOST_SUBTREES)
    }

    fn select_shader(self, features: Features) -> Shader {
        let select = Active::declared_in(shader!("gravity/tree/select").with(shader!("gpu/workgroup_scan")));
        self.shader(select, features, Summed::ActiveAcceleration).constant("WINDOW", WINDOW)
    }

    fn walk_shaders(self, features: Features, summed: Summed, subgroups: bool) -> [Shader; 2] {
        let vote = if subgroups { shader!("gravity/tree/vote_subgroup") } else { shader!("gravity/tree/vote_alone") };
        let walk = shader!("gravity/tree/walk").with(vote);
        [
            shader!("gravity/tree/distant"),
            walk.constant("PER_THREAD", self.per_thread).constant("CAUTION", self.caution),
        ]
        .map(|shader| {
            self.shader(shader.with(shader!("gravity/tree/targets")), features, summed).constant("THREADS", THREADS)
        })
    }
}

/// The square of how far away, in spreads of a group's bodies, a node is worked out once for them all.
///
/// The error of that grows with the spread beside the whole system, so few bodies need more room.
fn far_ratio2(theta: f64, count: u32) -> f32 {
    let sparseness = (DENSE_COUNT / f64::from(count)).cbrt().max(1.0);
    ((LEAST_FAR_RATIO * USUAL_THETA / theta).powi(2) * sparseness) as f32
}

/// The pass that puts the active bodies into groups.
pub(super) fn select(gpu: &Gpu, tree: &Tree, table: &BodyTable, active: &Active) -> Result<Dispatch, GpuError> {
    let buffers = [&tree.sizes, &active.tick, &active.levels, &tree.sort.order, &tree.groups];
    let windows = Groups::covering(table.count, WINDOW * tree.shape.group);
    Ok(gpu.kernel(&tree.shape.select_shader(table.features))?.dispatch(gpu, &buffers, windows)?.in_stage("select"))
}

pub(super) fn plan(
    gpu: &Gpu,
    tree: &Tree,
    table: &BodyTable,
    summed: Summed,
    totals: &Buffer,
) -> Result<Vec<Dispatch>, GpuError> {
    let (shape, bodies, sources) = (tree.shape, table.count, &tree.sources);
    let shaders = |shape: Shape| shape.walk_shaders(table.features, summed, gpu.subgroups().is_some());
    let distant = gpu.kernel(&shaders(shape)[0])?;
    // A few bodies cannot fill a GPU, and wait only for the longest walk. With one body a thread, that is shorter.
    let walks = match summed {
        Summed::ActiveAcceleration => {
            vec![(shape, Active::MANY), (Shape { per_thread: 1, caution: 1.25, ..shape }, Active::FEW)]
        }
        _ => vec![(shape, 0)],
    };

    let groups = bodies.div_ceil(shape.group);
    let body_cost = (USUAL_COST * (USUAL_THETA / tree.theta).powi(3)).min(f64::from(table.sources));
    let stretches = (body_cost * f64::from(bodies) / gpu.class().submission_budget()).ceil().max(1.0);
    let length = groups.div_ceil(stretches as u32);
    let far_ratio2 = far_ratio2(tree.theta, bodies);
    let mut work = Vec::new();
    for first in (0..groups).step_by(length as usize) {
        let end = groups.min(first + length);
        let stretch =
            gpu.uniform("stretch", &Stretch { first, end, bodies, softening2: table.softening2, far_ratio2 })?;
        let buffers = [
            &stretch,
            &tree.built.nodes,
            &tree.sort.sorted_positions,
            &sources.ranks,
            &sources.half_softenings,
            &tree.groups,
            &sources.positions,
            &tree.sort.order,
            totals,
        ];
        let members = (end - first) * shape.group;
        let cost = body_cost * f64::from(members);
        let search = distant.dispatch(gpu, &buffers[..6], Groups::covering(end - first, 1))?;
        work.push(search.in_stage("distant").costing(0.2 * cost));
        for &(shape, condition) in &walks {
            let size = Groups::covering(members, THREADS * shape.per_thread);
            let walk = gpu.kernel(&shaders(shape)[1])?.dispatch(gpu, &buffers, size)?.only_if(condition);
            work.push(walk.in_stage("walk").costing(if condition == Active::FEW { 0.0 } else { 0.8 * cost }));
        }
    }
    Ok(work)
}

#[cfg(test)]
pub(super) fn shader_variants(features: Features) -> Vec<Shader> {
    let shape = Shape::new(AdapterClass::Discrete, 1000);
    let both = |summed| [true, false].map(|subgroups| shape.walk_shaders(features, summed, subgroups));
    Summed::ALL.into_iter().flat_map(both).flatten().chain([shape.select_shader(features)]).collect()
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::{assert_layout, of_struct};
    let shader = shader_variants(Features { tracers: true, mixed_softening: true }).remove(0);
    assert_layout!(shader, Stretch { first, end, bodies, softening2, far_ratio2 });
    assert_eq!(of_struct(&shader, "Group").0, 4 * Shape::new(AdapterClass::Discrete, 1000).words() as usize);
    assert_eq!(of_struct(&shader, "NodeWords").0, of_struct(&shader, "Node").0);
}
