//! The sorted bodies that have mass, which are all that the tree holds.

use glam::Vec4;
use wgpu::Buffer;

use super::{BodyTable, Planner};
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
    pub fn plan(planner: &mut Planner, sort: &SpatialSort, table: &BodyTable) -> Result<Self, GpuError> {
        let [mark, pack, order_softenings] = shaders();
        let (gpu, features, count) = (planner.gpu, table.features, table.sources as usize);
        let ranks = gpu.buffer::<u32>("source ranks", if features.tracers { table.count as usize } else { 0 })?;
        let (mut positions, mut keys, mut order) =
            (sort.sorted_positions.clone(), sort.keys.clone(), sort.order.clone());
        if features.tracers {
            positions = gpu.buffer::<Vec4>("sources", count)?;
            keys = gpu.buffer::<[u32; 2]>("source keys", count)?;
            order = gpu.buffer::<u32>("source order", count)?;
            let groups = Groups::covering(table.count, 256);
            planner.pass("reorder", mark, &[&sort.sorted_positions, &ranks], groups)?;
            planner.scan("reorder", &ranks, &gpu.buffer::<u32>("source count", 1)?, table.count)?;
            let buffers = [&ranks, &sort.sorted_positions, &sort.keys, &sort.order, &positions, &keys, &order];
            planner.pass("reorder", pack, &buffers, groups)?;
        }

        let half_softenings =
            gpu.buffer::<f32>("source softenings", if features.mixed_softening { count } else { 0 })?;
        if features.mixed_softening {
            let buffers = [&order, &table.half_softenings, &half_softenings];
            planner.pass("reorder", order_softenings, &buffers, Groups::covering(table.sources, 256))?;
        }
        Ok(Self { positions, keys, half_softenings, ranks })
    }
}
