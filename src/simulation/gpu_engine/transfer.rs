//! Saving the GPU's columns and loading them again, bit for bit.

use crate::bodies::Bodies;
use crate::columns::{Element, POSITION};
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::simulation::Outcome;
use crate::simulation::saved::Saved;

pub(super) async fn read(gpu: &Gpu, buffers: &BodyBuffers) -> Result<Saved, GpuError> {
    let count = buffers.count as usize;
    let mut columns = Vec::new();
    for (column, buffer) in buffers.columns() {
        let words = match column.element {
            Element::Vector => {
                let padded = gpu.read::<[u32; 4]>(buffer, column.rows(count)).await?;
                Vec::from_iter(padded.iter().map(|&[x, y, z, _]| [x, y, z])).into_flattened()
            }
            Element::Scalar | Element::Integer => gpu.read(buffer, column.rows(count)).await?,
        };
        columns.push((column.into(), words));
    }
    Ok(Saved { frame: Some(buffers.frame), count, columns })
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
