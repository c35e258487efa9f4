//! The sorted bodies that have mass, which are all that the tree holds.

use glam::Vec4;
use wgpu::Buffer;

use super::{Planner, Roster};
use crate::gpu::{GpuError, Groups, Shader, SpatialSort, shader};

/// The sources in Hilbert order. Without tracers these are the sort's own buffers.
pub(super) struct Sources {
    pub positions: Buffer,
    pub keys: Buffer,
    /// Filled if softenings are mixed.
    pub half_softenings: Buffer,
    /// For each sorted body, the sources before it. Filled if there are tracers.
    pub ranks: Buffer,
}

pub(super) fn shaders() -> [Shader; 3] {
    [
        shader!("gravity/tree/mark_sources"),
        shader!("gravity/tree/pack_sources"),
        shader!("gravity/tree/order_softenings"),
    ]
}

impl Sources {
    pub fn plan(planner: &mut Planner, sort: &SpatialSort, roster: &Roster) -> Result<Self, GpuError> {
        let [mark, pack, order_softenings] = shaders();
        let (gpu, form, count) = (planner.gpu, roster.form, roster.sources as usize);
        let ranks = gpu.buffer::<u32>("source ranks", if form.tracers { roster.count as usize } else { 0 })?;
        let (mut positions, mut keys, mut order) =
            (sort.sorted_positions.clone(), sort.keys.clone(), sort.order.clone());
        if form.tracers {
            positions = gpu.buffer::<Vec4>("sources", count)?;
            keys = gpu.buffer::<[u32; 2]>("source keys", count)?;
            order = gpu.buffer::<u32>("source order", count)?;
            let groups = Groups::covering(roster.count, 256);
            planner.pass("reorder", mark, &[&sort.sorted_positions, &ranks], groups)?;
            planner.scan("reorder", &ranks, &gpu.buffer::<u32>("source count", 1)?, roster.count)?;
            let buffers = [&ranks, &sort.sorted_positions, &sort.keys, &sort.order, &positions, &keys, &order];
            planner.pass("reorder", pack, &buffers, groups)?;
        }

        let half_softenings = gpu.buffer::<f32>("source softenings", if form.mixed_softening { count } else { 0 })?;
        if form.mixed_softening {
            let buffers = [&order, &roster.half_softenings, &half_softenings];
            planner.pass("reorder", order_softenings, &buffers, Groups::covering(roster.sources, 256))?;
        }
        Ok(Self { positions, keys, half_softenings, ranks })
    }
}
