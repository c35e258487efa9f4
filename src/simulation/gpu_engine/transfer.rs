//! Saving the GPU's columns and loading them again, bit for bit.

use std::sync::Arc;

use wgpu::Buffer;

use crate::bodies::Bodies;
use crate::columns::{Element, POSITION};
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::simulation::Outcome;
use crate::simulation::saved::{Label, Saved};

/// A piece of so many rows is read in about a millisecond. A browser takes longer than that to pass on any result.
const PIECE: usize = if cfg!(target_family = "wasm") { 1 << 20 } else { 1 << 17 };

/// Columns on their way to the host. Nothing may change the buffers until they have all arrived.
pub(in crate::simulation) struct Download {
    gpu: Gpu,
    buffers: Arc<BodyBuffers>,
    staging: Buffer,
    /// The columns that have been begun.
    columns: Vec<(Label, Vec<u32>)>,
    /// The rows of the last one that have been read; zero when it is whole.
    rows_read: usize,
}

impl Download {
    pub fn new(gpu: &Gpu, buffers: Arc<BodyBuffers>) -> Result<Self, GpuError> {
        let staging = gpu.staging((PIECE.min(buffers.count as usize) * size_of::<[u32; 4]>()) as u64)?;
        Ok(Self { gpu: gpu.clone(), buffers, staging, columns: Vec::new(), rows_read: 0 })
    }

    /// Reads one more piece, and gives the whole after the last.
    pub async fn read_piece(&mut self) -> Result<Option<Saved>, GpuError> {
        let (count, start) = (self.buffers.count as usize, self.rows_read);
        let index = self.columns.len() - usize::from(start > 0);
        let Some((column, buffer)) = self.buffers.columns().nth(index) else {
            return Ok(Some(Saved {
                frame: Some(self.buffers.frame),
                count,
                atoms: None,
                columns: std::mem::take(&mut self.columns),
            }));
        };
        // On the GPU a vector has a fourth word.
        let (stored, kept) = if column.element == Element::Vector { (16, 3) } else { (4, 1) };
        let (rows, end) = (column.rows(count), column.rows(count).min(start + PIECE));
        if start == 0 {
            self.columns.push((column.into(), Vec::with_capacity(kept * rows)));
        }
        let words = &mut self.columns[index].1;
        let keep = |bytes: &[u8]| match column.element {
            Element::Vector => words.extend(bytes.as_chunks::<16>().0.iter().flat_map(|row| {
                let [x, y, z, _]: [u32; 4] = bytemuck::cast(*row);
                [x, y, z]
            })),
            Element::Scalar | Element::Integer => {
                words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
            }
        };
        self.gpu.read_part(buffer, stored * start..stored * end, &self.staging, keep).await?;
        self.rows_read = end % rows;
        Ok(None)
    }

    pub async fn finish(mut self) -> Result<Saved, GpuError> {
        loop {
            if let Some(saved) = self.read_piece().await? {
                return Ok(saved);
            }
        }
    }
}

pub(super) fn write(gpu: &Gpu, buffers: &BodyBuffers, bodies: &Bodies, saved: &Saved) -> Outcome<()> {
    for (column, buffer) in buffers.columns() {
        let words = saved.words(column)?;
        if column.element != Element::Vector {
            gpu.write(buffer, words)?;
            continue;
        }
        let has_mass = *column == POSITION;
        let padded = |(&[x, y, z], &mass): (&[u32; 3], &f64)| {
            [x, y, z, if has_mass { buffers.frame.mass_to_gpu(mass).to_bits() } else { 0 }]
        };
        gpu.write(buffer, &Vec::from_iter(words.as_chunks().0.iter().zip(&bodies.masses).map(padded)))?;
    }
    Ok(())
}
