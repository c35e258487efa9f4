//! The tree solver, which runs wholly on the GPU and is rebuilt for every whole step.
//!
//! Bodies are sorted along a Hilbert curve, the sources are cut into leaves, every node of their
//! binary radix tree is made at once, and groups of neighbouring bodies walk it together.

mod build;
mod cells;
mod sources;
mod tiers;
mod walk;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::Buffer;

pub use cells::Cell;

use super::body_table::Features;
use super::{BodyTable, Field, Summed};
use crate::gpu::{Active, Dispatch, Gpu, GpuError, Groups, Shader, SpatialSort, Tiers, shader};
use sources::Sources;

/// A cell with more sources than this is cut in two.
const LEAF: u32 = 20;
/// At most one leaf starts in each run of this many sources, which bounds the tree's memory.
const SLOT: u32 = 8;
/// Sources within this share of their softening pull nearly as one, so their order hardly changes the walk.
const GRAIN: f32 = 1.0 / 3.0;
const ROOT: u32 = 1;
const NONE: u32 = u32::MAX;

/// The structs of `shaders/gravity/tree/types.wgsl`.
mod wgsl {
    use super::{Pod, Vec3, Vec4, Zeroable};

    #[repr(C)]
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct Tree {
        pub bodies: u32,
        pub sources: u32,
        pub slots: u32,
        pub theta: f32,
    }

    #[repr(C)]
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct Node {
        pub center: Vec3,
        pub opening_radius2: f32,
        pub child: u32,
        pub next: u32,
        pub first: u32,
        pub end: u32,
        pub squares: Vec3,
        pub half_softening: f32,
        pub products: Vec3,
        pub mass: f32,
    }

    #[repr(C)]
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct Extent {
        pub low: Vec4,
        pub high: Vec4,
    }
}

/// The buffers of a tree, and the work that builds it from the current positions.
pub(super) struct Tree {
    theta: f64,
    sort: SpatialSort,
    sources: Sources,
    built: build::Built,
    /// A `wgsl::Tree`.
    sizes: Buffer,
    shape: walk::Shape,
    groups: Buffer,
    /// The work that sorts the bodies and cuts them into leaves.
    cutting: Vec<Dispatch>,
}

/// Collects the passes of the build, which all read the same `wgsl::Tree`.
struct Planner<'a> {
    gpu: &'a Gpu,
    features: Features,
    sizes: wgsl::Tree,
    uniform: Buffer,
    work: Vec<Dispatch>,
}

fn tree_shader(shader: Shader, features: Features, summed: Summed) -> Shader {
    features
        .specialize(shader.with(shader!("gravity/tree/types")), summed)
        .constant("LEAF", LEAF)
        .constant("SLOT", SLOT)
}

impl Planner<'_> {
    fn pass(
        &mut self,
        stage: &'static str,
        shader: Shader,
        buffers: &[&Buffer],
        groups: Groups,
    ) -> Result<(), GpuError> {
        let pipeline = self.gpu.kernel(&tree_shader(shader, self.features, Summed::Acceleration))?;
        let dispatch = pipeline.dispatch(self.gpu, &[&[&self.uniform], buffers].concat(), groups)?;
        self.work.push(dispatch.in_stage(stage).costing(10.0 * f64::from(self.sizes.bodies)));
        Ok(())
    }

    fn scan(&mut self, stage: &'static str, values: &Buffer, total: &Buffer, count: u32) -> Result<(), GpuError> {
        let passes = crate::gpu::scan(self.gpu, values, total, count)?;
        self.work.extend(passes.into_iter().map(|pass| pass.in_stage(stage)));
        Ok(())
    }
}

impl Tree {
    pub fn new(gpu: &Gpu, table: &BodyTable, theta: f64) -> Result<Self, GpuError> {
        let tiers = tiers::of_table(table).map(|tiers| gpu.upload("softening tiers", &tiers)).transpose()?;
        let tiers = tiers.map(|of_populations| Tiers { populations: table.populations.clone(), of_populations });
        let sort =
            SpatialSort::new(gpu, table.positions(), tiers.as_ref(), table.count, GRAIN * table.least_softening())?;
        let slots = table.sources.div_ceil(SLOT);
        let sizes = wgsl::Tree { bodies: table.count, sources: table.sources, slots, theta: theta as f32 };
        let uniform = gpu.uniform("tree sizes", &sizes)?;
        let mut planner = Planner { gpu, features: table.features, sizes, uniform, work: sort.work.clone() };
        let sources = Sources::plan(&mut planner, &sort, table)?;
        let built = build::plan(&mut planner, &sources)?;
        let shape = walk::Shape::new(gpu.class(), table.count);
        let groups = shape.allocate(gpu, table.count)?;
        Ok(Self { theta, sort, sources, built, sizes: planner.uniform, shape, groups, cutting: planner.work })
    }

    /// Builds the tree and walks it.
    pub fn accelerations(&self, gpu: &Gpu, table: &BodyTable) -> Result<Field, GpuError> {
        let work = [&self.cutting[..], &self.built.fitting].concat();
        self.walked(gpu, table, Summed::Acceleration, work)
    }

    /// Walks the tree that the accelerations left.
    pub fn potentials(&self, gpu: &Gpu, table: &BodyTable) -> Result<Field, GpuError> {
        self.walked(gpu, table, Summed::Potential, Vec::new())
    }

    /// Builds the tree or fits the last one to the new positions, and walks it for the active bodies.
    pub fn of_active(&self, gpu: &Gpu, table: &BodyTable, active: &Active) -> Result<Field, GpuError> {
        let mut work = Vec::from_iter(self.cutting.iter().map(|pass| pass.clone().only_if(Active::REBUILD)));
        work.extend(self.sources.following.iter().map(|pass| pass.clone().only_if(Active::REFIT)));
        work.extend(self.built.fitting.iter().cloned());
        work.push(walk::select(gpu, self, table, active)?);
        self.walked(gpu, table, Summed::ActiveAcceleration, work)
    }

    fn walked(&self, gpu: &Gpu, table: &BodyTable, summed: Summed, mut work: Vec<Dispatch>) -> Result<Field, GpuError> {
        let label = if summed == Summed::Potential { "potentials" } else { "accelerations" };
        let partial_sums = gpu.scratch::<Vec4>(label, table.count as usize)?;
        work.extend(walk::plan(gpu, self, table, summed, &partial_sums)?);
        Ok(Field { work, partial_sums, count: table.count, slots: 1 })
    }
}

#[cfg(test)]
pub(super) fn shader_variants(features: Features) -> Vec<Shader> {
    let passes = sources::shaders().into_iter().chain(build::shaders());
    let mut shaders: Vec<Shader> = passes.map(|shader| tree_shader(shader, features, Summed::Acceleration)).collect();
    shaders.extend(walk::shader_variants(features));
    shaders
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use wgsl::{Extent, Node, Tree};

    use crate::gpu::layout::assert_layout;
    let shader = shader_variants(Features { tracers: true, mixed_softening: true }).remove(0);
    assert_layout!(shader, Tree { bodies, sources, slots, theta });
    assert_layout!(
        shader,
        Node { center, opening_radius2, child, next, first, end, squares, half_softening, products, mass }
    );
    assert_layout!(shader, Extent { low, high });
}
