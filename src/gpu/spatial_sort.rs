//! Bodies in Hilbert order, for the tree and for the renderer's smoothing lengths.

use glam::Vec4;
use wgpu::Buffer;

use super::sort::sort_by_halves;
use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The side of the smallest cell, near the origin, that a key without its last 16 bits tells from the next.
const COARSE_CELL: f32 = 1.0 / 4096.0;

/// A planned sort of positions by the key in `shaders/gpu/spatial_key.wgsl`. It only reads them.
pub struct SpatialSort {
    /// Run this to sort the positions as they are then.
    pub work: Vec<Dispatch>,
    /// `u32`: the index of the body at each place.
    pub order: Buffer,
    /// `vec4f`: its position and mass.
    pub sorted_positions: Buffer,
    /// `vec2u`: its key, high word first.
    pub keys: Buffer,
}

/// Sets of bodies that are sorted apart, one after another.
pub struct Tiers {
    /// From [`Gpu::populations`].
    pub populations: Buffer,
    /// `u32`: each population's tier.
    pub of_populations: Buffer,
}

pub(super) fn shaders(tiered: bool, is_coarse: bool) -> [Shader; 3] {
    let keyed = |shader: Shader| {
        let dropped_bits: u32 = if is_coarse { 16 } else { 0 };
        shader
            .with(shader!("gpu/spatial_key"))
            .constant("TIERED", tiered)
            .constant("DROPPED_BITS", dropped_bits)
            .trusted()
    };
    [
        keyed(shader!("gpu/spatial_keys").with(shader!("gpu/population"))),
        shader!("gpu/spatial_high_words"),
        keyed(shader!("gpu/spatial_gather")),
    ]
}

impl SpatialSort {
    /// A key has two bits for a tier.
    pub const TIERS: u32 = 4;

    /// Sorts the first `count` (at least one) bodies. Given `tiers`, it sorts by those first.
    /// Bodies that are closer together than `grain` may be left in input order, which can spare a quarter of the work.
    pub fn new(gpu: &Gpu, positions: &Buffer, tiers: Option<&Tiers>, count: u32, grain: f32) -> Result<Self, GpuError> {
        let SpatialOrder { mut work, order, sort_keys } = SpatialOrder::new(gpu, positions, tiers, count, grain)?;
        let sorted_positions = gpu.scratch::<Vec4>("sorted positions", count as usize)?;
        let keys = gpu.scratch::<[u32; 2]>("sorted keys", count as usize)?;
        let [.., gather] = shaders(tiers.is_some(), grain >= COARSE_CELL);
        work.push(
            pass(gpu, &gather, count, &[&order, positions, &sort_keys, &sorted_positions, &keys])?.in_stage("reorder"),
        );
        Ok(Self { work, order, sorted_positions, keys })
    }
}

fn pass(gpu: &Gpu, shader: &Shader, count: u32, buffers: &[&Buffer]) -> Result<Dispatch, GpuError> {
    let count_uniform = gpu.uniform("sorted count", &count)?;
    let buffers = [&[&count_uniform], buffers].concat();
    Ok(gpu.kernel(shader)?.dispatch(gpu, &buffers, Groups::covering(count, 256))?.costing(30.0 * f64::from(count)))
}

/// As much of a [`SpatialSort`] as finds the order.
pub struct SpatialOrder {
    pub work: Vec<Dispatch>,
    pub order: Buffer,
    sort_keys: Buffer,
}

impl SpatialOrder {
    pub fn new(gpu: &Gpu, positions: &Buffer, tiers: Option<&Tiers>, count: u32, grain: f32) -> Result<Self, GpuError> {
        let is_coarse = grain >= COARSE_CELL;
        let order = gpu.scratch::<u32>("sorted order", count as usize)?;
        let sort_keys = gpu.scratch::<u32>("sort keys", count as usize)?;
        let high_words = gpu.scratch::<u32>("high key words", count as usize)?;
        let [keys_shader, high_words_shader, _] = shaders(tiers.is_some(), is_coarse);
        let [by_low_half, by_high_half] = sort_by_halves(gpu, &sort_keys, &order, count)?
            .map(|half| Vec::from_iter(half.into_iter().map(|pass| pass.in_stage("sort"))));

        let [populations, tiers] = tiers.map_or([positions; 2], |tiers| [&tiers.populations, &tiers.of_populations]);
        let for_keys = [positions, populations, tiers, &high_words, &sort_keys, &order];
        let mut work = vec![pass(gpu, &keys_shader, count, &for_keys)?.in_stage("keys")];
        work.extend(by_low_half.iter().filter(|_| !is_coarse).chain(&by_high_half).cloned());
        work.push(pass(gpu, &high_words_shader, count, &[&order, &high_words, &sort_keys])?.in_stage("sort"));
        work.extend([by_low_half, by_high_half].concat());
        Ok(Self { work, order, sort_keys })
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec3, Vec3};
    use pollster::FutureExt;

    use super::*;

    fn sorted(positions: &[Vec3], tiers: Option<&[u16]>, grain: f32) -> (Vec<u32>, Vec<Vec3>) {
        let gpu = crate::testing::gpu();
        let buffer = gpu.upload("positions", &positions.iter().map(|p| p.extend(1.0)).collect::<Vec<_>>()).unwrap();
        let count = positions.len();
        let tiers = tiers.map(|tiers| Tiers {
            populations: gpu.populations(tiers).unwrap(),
            of_populations: gpu.upload("tiers", &[0u32, 1, 2, 3]).unwrap(),
        });
        let sort = SpatialSort::new(&gpu, &buffer, tiers.as_ref(), count as u32, grain).unwrap();
        gpu.enqueue(&sort.work).unwrap();
        assert!(gpu.read::<[u32; 2]>(&sort.keys, count).block_on().unwrap().is_sorted());
        let placed = gpu.read::<Vec4>(&sort.sorted_positions, count).block_on().unwrap();
        (gpu.read(&sort.order, count).block_on().unwrap(), placed.iter().map(|p| p.truncate()).collect())
    }

    /// The defining property of a Hilbert curve, from the coarsest cells to the finest.
    #[test]
    fn each_cell_of_a_grid_is_followed_by_one_that_shares_a_face() {
        for (corner, spacing) in [(-2.0, 0.25), (1.0, COARSE_CELL), (0.5, 1.0 / 262_144.0), (4096.0, 64.0)] {
            let cell = |i: u32| UVec3::new(i % 16, i / 16 % 16, i / 256).as_vec3();
            let grid: Vec<Vec3> = (0..4096).map(|i| corner + spacing * (cell(i) + 0.5)).collect();
            for grain in [0.0, spacing] {
                let (order, placed) = sorted(&grid, None, grain);
                assert!(order.iter().zip(&placed).all(|(&body, &position)| grid[body as usize] == position));
                assert!(placed.windows(2).all(|pair| pair[0].distance(pair[1]) == spacing), "spacing {spacing}");
            }
        }
    }

    #[test]
    fn escapers_come_last_in_their_tier() {
        let positions = [Vec3::splat(1e6), Vec3::ZERO, Vec3::NAN, Vec3::splat(0.1), Vec3::splat(-30.0)];
        assert_eq!(sorted(&positions, None, 0.0).0[2..], [4, 0, 2]);
        assert_eq!(sorted(&positions, Some(&[0, 3, 1, 1, 0]), 1.0).0, [4, 0, 3, 2, 1]);
    }
}
