//! A stable radix sort of 32-bit keys with 32-bit values.
//!
//! Each of four passes counts digits tile by tile, scans the counts and scatters. It uses no
//! subgroups and no workgroup waits for another, so one form serves every adapter.
//!
//! The `lampshade` crate (0.13) sorts correctly here too, but on an H100 it takes twice as long, and
//! it records its own passes, which cannot be cut into short submissions.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::scan::scan_rows;
use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// Keys for one workgroup. The scatter then needs exactly wgpu's default 16 KiB of workgroup memory.
const TILE: u32 = 2048;
/// Up to here, each workgroup adds up the digit table sooner than another dispatch would.
const FEW_TILES: u32 = 32;
const DIGITS: u32 = 256;
/// A key's share of a pass, in pair interactions.
const COST_PER_KEY: f64 = 30.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Pass {
    count: u32,
    tiles: u32,
    shift: u32,
}

pub(super) fn shaders() -> [Shader; 2] {
    [shader!("gpu/sort_count"), shader!("gpu/sort_scatter").with(shader!("gpu/workgroup_scan"))]
        .map(|shader| shader.constant("TILE", TILE).constant("FEW_TILES", FEW_TILES).trusted())
}

/// Plans a sort, in place, of `count` (at least one) `keys` and their `values`.
pub fn sort_pairs(gpu: &Gpu, keys: &Buffer, values: &Buffer, count: u32) -> Result<Vec<Dispatch>, GpuError> {
    Ok(sort_by_halves(gpu, keys, values, count)?.concat())
}

/// The same in two parts, which sort by the keys' low and high 16 bits.
pub(super) fn sort_by_halves(
    gpu: &Gpu,
    keys: &Buffer,
    values: &Buffer,
    count: u32,
) -> Result<[Vec<Dispatch>; 2], GpuError> {
    let [count_shader, scatter_shader] = shaders();
    let (count_digits, scatter) = (gpu.kernel(&count_shader)?, gpu.kernel(&scatter_shader)?);
    let tiles = count.div_ceil(TILE);
    let groups = Groups::covering(count, TILE);
    let table = gpu.scratch::<u32>("sort's digit table", (DIGITS * tiles) as usize)?;
    let digit_totals = gpu.buffer::<u32>("sort's digit totals", DIGITS as usize)?;
    let spare_keys = gpu.scratch::<u32>("sort's spare keys", count as usize)?;
    let spare_values = gpu.scratch::<u32>("sort's spare values", count as usize)?;
    let scan_table = scan_rows(gpu, &table, &digit_totals, DIGITS * tiles, tiles)?;

    let (mut from, mut to) = ([keys, values], [&spare_keys, &spare_values]);
    let mut halves = [Vec::new(), Vec::new()];
    for shift in [0, 8, 16, 24] {
        let work = &mut halves[shift as usize / 16];
        let pass = gpu.uniform("sort pass", &Pass { count, tiles, shift })?;
        let scatter = scatter.dispatch(gpu, &[&pass, from[0], from[1], &table, &digit_totals, to[0], to[1]], groups)?;
        work.push(count_digits.dispatch(gpu, &[&pass, from[0], &table], groups)?);
        work.extend((tiles > FEW_TILES).then(|| scan_table.clone()));
        work.push(scatter.costing(COST_PER_KEY * f64::from(count)));
        std::mem::swap(&mut from, &mut to);
    }
    Ok(halves)
}

#[cfg(test)]
mod tests {
    use pollster::FutureExt;
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::layout::assert_layout;

    fn assert_sorts(gpu: &Gpu, keys: &[u32]) {
        let mut expected: Vec<u32> = (0..keys.len() as u32).collect();
        let (key_buffer, value_buffer) = (gpu.upload("keys", keys).unwrap(), gpu.upload("values", &expected).unwrap());
        gpu.enqueue(&sort_pairs(gpu, &key_buffer, &value_buffer, keys.len() as u32).unwrap()).unwrap();
        expected.sort_by_key(|&index| keys[index as usize]);
        assert!(gpu.read::<u32>(&value_buffer, keys.len()).block_on().unwrap() == expected, "{} keys", keys.len());
        assert!(gpu.read::<u32>(&key_buffer, keys.len()).block_on().unwrap().is_sorted());
    }

    #[test]
    fn a_pass_matches_its_wgsl_layout() {
        for shader in shaders() {
            assert_layout!(shader, Pass { count, tiles, shift });
        }
    }

    #[test]
    fn order_is_right_and_stable_at_block_boundaries() {
        for gpu in [crate::testing::gpu(), crate::testing::gpu().with_runtime_checks()] {
            for count in [1, 2, 31, 32, 33, 255, 256, 257, 2047, 2048, 2049, 4096, 70_001] {
                assert_sorts(&gpu, &(0..count).map(|i: u32| i.wrapping_mul(2_654_435_761)).collect::<Vec<_>>());
                assert_sorts(&gpu, &vec![u32::MAX; count as usize]);
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(16))]

        #[test]
        fn keys_with_many_repeats_keep_their_order(keys in prop::collection::vec(any::<u32>(), 1..5000), mask: u32) {
            assert_sorts(&crate::testing::gpu(), &keys.iter().map(|key| key & mask & 0x8103_0181).collect::<Vec<_>>());
        }
    }
}
