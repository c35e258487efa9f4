//! Exclusive prefix sums, in several dispatches because waiting on another workgroup hangs Apple GPUs.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// What a workgroup scans in one go.
pub(super) const ROW_LENGTH: u32 = 2048;
/// Up to here one workgroup is quicker than three dispatches.
const LONGEST_SINGLE_ROW: u32 = 4 * ROW_LENGTH;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Rows {
    count: u32,
    row_length: u32,
}

fn rows_shader() -> Shader {
    shader!("gpu/scan_rows").with(shader!("gpu/workgroup_scan")).trusted()
}

#[cfg(test)]
pub(super) fn shaders() -> [Shader; 2] {
    [rows_shader(), shader!("gpu/scan_add")]
}

/// Scans each row of the first `count` `values` in place, and puts its sum in `totals`.
pub(super) fn scan_rows(
    gpu: &Gpu,
    values: &Buffer,
    totals: &Buffer,
    count: u32,
    row_length: u32,
) -> Result<Dispatch, GpuError> {
    let rows = gpu.uniform("scan rows", &Rows { count, row_length })?;
    let groups = Groups([count.div_ceil(row_length), 1, 1]);
    gpu.kernel(&rows_shader())?.dispatch(gpu, &[&rows, values, totals], groups)
}

/// Plans a scan, in place, of `count` (at least one) `values`. Their sum goes to `total`.
pub fn scan(gpu: &Gpu, values: &Buffer, total: &Buffer, count: u32) -> Result<Vec<Dispatch>, GpuError> {
    if count <= LONGEST_SINGLE_ROW {
        return Ok(vec![scan_rows(gpu, values, total, count, count)?]);
    }
    let row_length = ROW_LENGTH * count.div_ceil(ROW_LENGTH * super::dispatch::GRID_WIDTH);
    let row_count = count.div_ceil(row_length);
    let row_starts = gpu.buffer::<u32>("scan row totals", row_count as usize)?;
    let rows = gpu.uniform("scan rows", &Rows { count, row_length })?;
    let add = gpu.kernel(&shader!("gpu/scan_add"))?;
    Ok(vec![
        scan_rows(gpu, values, &row_starts, count, row_length)?,
        scan_rows(gpu, &row_starts, total, row_count, row_count)?,
        add.dispatch(gpu, &[&rows, values, &row_starts], Groups::covering(count, 256))?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::layout::assert_layout;
    use pollster::FutureExt;

    #[test]
    fn rows_match_their_wgsl_layout() {
        for shader in shaders() {
            assert_layout!(shader, Rows { count, row_length });
        }
    }

    #[test]
    fn sums_are_right_at_block_boundaries() {
        for gpu in [crate::testing::gpu(), crate::testing::gpu().with_runtime_checks()] {
            for count in [1, 7, 8, 9, 255, 2047, 2048, 2049, 8192, 8193, 10_240, 300_001] {
                let values: Vec<u32> = (0..count).map(|i: u32| i.wrapping_mul(2_654_435_761) >> 28).collect();
                let (buffer, total) = (gpu.upload("values", &values).unwrap(), gpu.buffer::<u32>("total", 1).unwrap());
                gpu.enqueue(&scan(&gpu, &buffer, &total, count).unwrap()).unwrap();
                let mut sum = 0;
                let expected: Vec<u32> = values.iter().map(|value| (sum, sum += value).0).collect();
                assert!(gpu.read::<u32>(&buffer, values.len()).block_on().unwrap() == expected, "{count} values");
                assert_eq!(gpu.read::<u32>(&total, 1).block_on().unwrap(), [sum]);
            }
        }
    }
}
