//! Work that the GPU itself decides to run or to skip, so that nothing is read back to decide.

use wgpu::{Buffer, BufferUsages as Usage};

use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

pub(super) fn gate_shader() -> Shader {
    shader!("gpu/gate")
}

/// `work`, of which each dispatch runs only if the first word of `met` then has the bits of its conditions.
pub fn gated(gpu: &Gpu, mut work: Vec<Dispatch>, met: &Buffer) -> Result<Vec<Dispatch>, GpuError> {
    let row = |&Dispatch { groups: Groups([x, y, z]), conditions, .. }: &Dispatch| [x, y, z, conditions];
    let planned = gpu.upload("planned sizes", &Vec::from_iter(work.iter().map(row)))?;
    let sizes = gpu.allocate("gated sizes", planned.size(), Usage::STORAGE | Usage::INDIRECT)?;
    for (offset, dispatch) in (0..).step_by(size_of::<[u32; 4]>()).zip(&mut work) {
        dispatch.indirect = Some((sizes.clone(), offset));
    }
    let groups = Groups::covering(work.len() as u32, 64);
    work.insert(0, gpu.kernel(&gate_shader())?.dispatch(gpu, &[met, &planned, &sizes], groups)?.in_stage("schedule"));
    Ok(work)
}

#[test]
fn only_the_dispatches_whose_conditions_are_met_run() {
    let gpu = crate::testing::gpu();
    let counters = [0, 1, 2, 3].map(|_| gpu.buffer::<u32>("counter", 1).unwrap());
    let count = gpu.kernel(&super::receipts::receipt_shader()).unwrap();
    let counting = |(bits, counter)| count.dispatch(&gpu, &[counter], Groups([1; 3])).unwrap().only_if(bits);
    let met = gpu.buffer::<u32>("met", 1).unwrap();
    let work = gated(&gpu, (0..).zip(&counters).map(counting).collect(), &met).unwrap();
    for bits in [0u32, 1, 1, 3, 2, 1] {
        gpu.write(&met, &[bits]).unwrap();
        gpu.enqueue(&work).unwrap();
    }
    assert_eq!(counters.map(|counter| pollster::block_on(gpu.read::<u32>(&counter, 1)).unwrap()[0]), [6, 4, 2, 1]);
}
