//! Large buffers that one plan of the forces hands on to the next, so that a slider allocates nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use wgpu::Buffer;

use super::device::lock;
use super::{Gpu, GpuError};

/// Buffers by label, each with the count of items that it was made for.
pub(super) type Scratch = Arc<Mutex<HashMap<&'static str, (usize, Buffer)>>>;

impl Gpu {
    /// The same device, for planning the work on one set of bodies again and again.
    pub(crate) fn keeping_scratch(&self) -> Self {
        let mut gpu = self.clone();
        gpu.scratch = Some(Scratch::default());
        gpu
    }

    /// The same device, for work whose buffers must be its own.
    pub(crate) fn without_scratch(&self) -> Self {
        let mut gpu = self.clone();
        gpu.scratch = None;
        gpu
    }

    /// Lets go of the buffers that no plan holds.
    pub(crate) fn forget_scratch(&self) {
        self.scratch.iter().for_each(|kept| lock(kept).clear());
    }

    /// Room for `count` items, which may hold anything. Whoever asks for the same label may get the same buffer.
    pub(crate) fn scratch<T: Pod>(&self, label: &'static str, count: usize) -> Result<Buffer, GpuError> {
        self.kept(label, count, || self.buffer::<T>(label, count))
    }

    /// Each body's population, two to a word, for `shaders/gpu/population.wgsl`.
    pub(crate) fn populations(&self, population_of: &[u16]) -> Result<Buffer, GpuError> {
        let padded = || [population_of, &[0][..population_of.len() % 2]].concat();
        self.kept("populations", population_of.len(), || self.upload("populations", &padded()))
    }

    fn kept(
        &self,
        label: &'static str,
        count: usize,
        make: impl FnOnce() -> Result<Buffer, GpuError>,
    ) -> Result<Buffer, GpuError> {
        let Some(kept) = &self.scratch else { return make() };
        if let Some((_, buffer)) = lock(kept).get(label).filter(|(made_for, _)| *made_for == count) {
            return Ok(buffer.clone());
        }
        let buffer = make()?;
        lock(kept).insert(label, (count, buffer.clone()));
        Ok(buffer)
    }
}

#[test]
fn scratch_is_handed_on_only_where_it_is_kept() {
    let (plain, keeping) = (crate::testing::gpu(), crate::testing::gpu().keeping_scratch());
    let room = |gpu: &Gpu, count| gpu.scratch::<u32>("room", count).unwrap();
    assert_ne!(room(&plain, 9), room(&plain, 9));
    let first = room(&keeping, 9);
    assert_eq!(room(&keeping, 9), first);
    assert_ne!(room(&keeping, 10), first);
}
