//! Proof that submitted work has run.
//!
//! Metal reports a command buffer that the system has killed as finished, and what it should have written stays zero,
//! which looks like health. So each submission ends by adding one to a counter, and each read-back brings that along.

use std::sync::atomic::{AtomicU32, Ordering};

use wgpu::{Buffer, CommandEncoder};

use super::{Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The bytes at the end of a read-back buffer that the counter is copied to.
pub(super) const RECEIPT_BYTES: u64 = 16;

pub(super) fn receipt_shader() -> Shader {
    shader!("gpu/receipt")
}

pub(super) struct Receipts {
    counter: Buffer,
    add_one: Dispatch,
    /// What the counter will hold once all that is submitted has run. It starts at one, which unwritten memory is not.
    expected: AtomicU32,
    /// The submissions until one is dropped without a word.
    #[cfg(test)]
    pub until_dropped: AtomicU32,
}

impl Receipts {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let counter = gpu.upload("finished submissions", &[1_u32])?;
        let add_one = gpu.kernel(&receipt_shader())?.dispatch(gpu, &[&counter], Groups::covering(1, 1))?;
        Ok(Self {
            counter,
            add_one,
            expected: AtomicU32::new(1),
            #[cfg(test)]
            until_dropped: AtomicU32::new(0),
        })
    }

    /// Ends a submission. One that fills `staging` also copies the count of those before it there.
    pub fn record(&self, encoder: &mut CommandEncoder, staging: Option<&Buffer>) {
        if let Some(staging) = staging {
            encoder.copy_buffer_to_buffer(&self.counter, 0, staging, staging.size() - RECEIPT_BYTES, 4);
        }
        self.add_one.record(&mut encoder.begin_compute_pass(&Default::default()));
    }

    /// Counts a submission as it is made, and returns the counter that it should find.
    pub fn count(&self) -> u32 {
        self.expected.fetch_add(1, Ordering::Relaxed)
    }
}

#[test]
fn a_submission_that_is_dropped_in_silence_is_a_lost_gpu() {
    use pollster::FutureExt;

    // The last of the three is the read-back's own.
    for dropped in 1..=3 {
        let gpu = crate::testing::own_gpu();
        let [from, to] = [7_u32, 0].map(|value| gpu.upload("word", &[value]).unwrap());
        assert_eq!(gpu.read::<u32>(&from, 1).block_on(), Ok(vec![7]));
        gpu.receipts().unwrap().until_dropped.store(dropped, Ordering::Relaxed);
        (0..2).for_each(|_| gpu.copy([(&from, &to)]));
        let error = gpu.read::<u32>(&to, 1).block_on().unwrap_err();
        assert!(error.to_string().contains("dropped some of its work") && gpu.is_lost(), "{error}");
    }
}
