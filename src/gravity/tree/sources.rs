//! The sorted bodies that have mass, which are all that the tree holds.

use glam::Vec4;
use wgpu::Buffer;

use super::{BodyTable, Planner};
use crate::gpu::{Dispatch, GpuError, Groups, Shader, SpatialSort, shader};

/// The sources in Hilbert order. Without tracers these are the sort's own buffers.
pub(super) struct Sources {
    pub positions: Buffer,
    pub keys: Buffer,
    /// The sorted bodies', and then the sources' if there are tracers. Filled if softenings are mixed.
    pub half_softenings: Buffer,
    /// For each sorted body, the sources before it. Filled if there are tracers.
    pub ranks: Buffer,
    /// The work that brings the positions up to date without a sort.
    pub following: Vec<Dispatch>,
}

pub(super) fn shaders() -> [Shader; 4] {
    [
        shader!("gravity/tree/mark_sources"),
        shader!("gravity/tree/pack_sources"),
        shader!("gravity/tree/order_softenings").with(shader!("gpu/population")),
        shader!("gravity/tree/follow"),
    ]
}

impl Sources {
    pub fn plan(planner: &mut Planner, sort: &SpatialSort, table: &BodyTable) -> Result<Self, GpuError> {
        let [mark, pack, order_softenings, follow] = shaders();
        let (gpu, features, groups) = (planner.gpu, table.features, Groups::covering(table.count, 256));
        let (bodies, count) = (table.count as usize, table.sources as usize);
        planner.pass("reorder", follow, &[&sort.order, table.positions(), &sort.sorted_positions], groups)?;
        let mut following = Vec::from_iter(planner.work.pop());

        let ranks = gpu.scratch::<u32>("source ranks", if features.tracers { bodies } else { 0 })?;
        let (mut positions, mut keys) = (sort.sorted_positions.clone(), sort.keys.clone());
        if features.tracers {
            positions = gpu.scratch::<Vec4>("sources", count)?;
            keys = gpu.scratch::<[u32; 2]>("source keys", count)?;
            planner.pass("reorder", mark, &[&sort.sorted_positions, &ranks], groups)?;
            planner.scan("reorder", &ranks, &gpu.buffer::<u32>("source count", 1)?, table.count)?;
            planner.pass("reorder", pack, &[&ranks, &sort.sorted_positions, &sort.keys, &positions, &keys], groups)?;
            following.extend(planner.work.last().cloned());
        }

        let softenings = if features.tracers { bodies + count } else { bodies };
        let half_softenings =
            gpu.scratch::<f32>("sorted softenings", if features.mixed_softening { softenings } else { 0 })?;
        if features.mixed_softening {
            let buffers = [
                &sort.order,
                &table.populations,
                &table.half_softenings,
                &sort.sorted_positions,
                &ranks,
                &half_softenings,
            ];
            planner.pass("reorder", order_softenings, &buffers, groups)?;
        }
        Ok(Self { positions, keys, half_softenings, ranks, following })
    }
}
