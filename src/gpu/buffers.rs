//! Allocating, filling and reading buffers.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages as Usage};

use super::receipts::RECEIPT_BYTES;
use super::{Gpu, GpuError, Submission};

/// Transfers go in pieces of this size, so that staging memory stays small.
const TRANSFER_BYTES: usize = 32 << 20;

impl Gpu {
    /// The most bytes that a shader can bind as one buffer.
    pub(crate) fn largest_buffer(&self) -> u64 {
        self.limits().max_storage_buffer_binding_size.min(self.limits().max_buffer_size)
    }

    /// A zeroed buffer with any usage.
    pub(crate) fn allocate(&self, label: &str, bytes: u64, usage: Usage) -> Result<Buffer, GpuError> {
        let limit = if usage.contains(Usage::STORAGE) { self.largest_buffer() } else { self.limits().max_buffer_size };
        if bytes > limit {
            return Err(GpuError::TooLarge { what: label.to_owned(), bytes, limit });
        }
        let size = bytes.max(1).next_multiple_of(16).min(limit);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.checked(|device| device.create_buffer(&descriptor))
    }

    /// A zeroed storage buffer with room for `count` items, and for one at least.
    pub(crate) fn buffer<T: Pod>(&self, label: &str, count: usize) -> Result<Buffer, GpuError> {
        let bytes = (count.max(1) as u64).saturating_mul(size_of::<T>() as u64);
        self.allocate(label, bytes, Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// A storage buffer that holds `items`.
    pub(crate) fn upload<T: Pod>(&self, label: &str, items: &[T]) -> Result<Buffer, GpuError> {
        let buffer = self.buffer::<T>(label, items.len())?;
        self.write(&buffer, items)?;
        Ok(buffer)
    }

    /// A uniform buffer that holds `value`.
    pub(crate) fn uniform<T: Pod>(&self, label: &str, value: &T) -> Result<Buffer, GpuError> {
        let buffer = self.allocate(label, size_of::<T>() as u64, Usage::UNIFORM | Usage::COPY_DST)?;
        self.write(&buffer, std::slice::from_ref(value))?;
        Ok(buffer)
    }

    /// Overwrites the start of `buffer`, ahead of whatever is submitted next. It never waits.
    pub(crate) fn write<T: Pod>(&self, buffer: &Buffer, items: &[T]) -> Result<(), GpuError> {
        for (index, piece) in bytemuck::cast_slice::<T, u8>(items).chunks(TRANSFER_BYTES).enumerate() {
            if index > 0 {
                // This frees the staging memory of the pieces that have arrived.
                self.submit(self.encoder());
                self.poll(wgpu::PollType::Poll)?;
            }
            self.checked(|_| self.queue().write_buffer(buffer, (index * TRANSFER_BYTES) as u64, piece))?;
        }
        Ok(())
    }

    /// Copies each first buffer of a pair over the second, which is at least as large.
    pub(crate) fn copy<'a>(&self, pairs: impl IntoIterator<Item = (&'a Buffer, &'a Buffer)>) {
        let mut encoder = self.encoder();
        for (from, to) in pairs {
            encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
        }
        self.submit(encoder);
    }

    /// Starts copying the first `bytes` of `buffer` to `staging`, for [`Gpu::read_mapped`].
    pub(crate) fn start_read(&self, buffer: &Buffer, staging: &Buffer, bytes: u64) -> Submission {
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, bytes);
        self.submit_filling(encoder, Some(staging))
    }

    /// A buffer to read others back through.
    pub(crate) fn staging(&self, bytes: u64) -> Result<Buffer, GpuError> {
        self.allocate("read-back buffer", bytes + RECEIPT_BYTES, Usage::MAP_READ | Usage::COPY_DST)
    }

    /// Whether a buffer from [`Gpu::staging`] has room for `bytes`.
    pub(crate) fn can_stage(staging: &Buffer, bytes: u64) -> bool {
        staging.size() >= bytes + RECEIPT_BYTES
    }

    /// The first `count` items of `buffer`, once the work submitted so far has finished.
    pub(crate) async fn read<T: Pod>(&self, buffer: &Buffer, count: usize) -> Result<Vec<T>, GpuError> {
        let mut items: Vec<T> = bytemuck::zeroed_vec(count);
        let bytes = bytemuck::cast_slice_mut::<T, u8>(&mut items);
        let staging = self.staging(bytes.len().min(TRANSFER_BYTES) as u64)?;
        for (start, piece) in (0..).step_by(TRANSFER_BYTES).zip(bytes.chunks_mut(TRANSFER_BYTES)) {
            self.read_part(buffer, start..start + piece.len(), &staging, |mapped| piece.copy_from_slice(mapped))
                .await?;
        }
        Ok(items)
    }

    /// Shows some of `buffer`'s bytes to `look`, through `staging`.
    pub(crate) async fn read_part(
        &self,
        buffer: &Buffer,
        part: Range<usize>,
        staging: &Buffer,
        look: impl FnOnce(&[u8]),
    ) -> Result<(), GpuError> {
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(buffer, part.start as u64, staging, 0, part.len() as u64);
        self.read_mapped(staging, self.submit_filling(encoder, Some(staging)), |mapped| look(&mapped[..part.len()]))
            .await
    }
}
