//! Datasets that are packed as SWIFT packs them, which the main crate cannot unpack: with the shuffle filter after
//! another, or with the n-bit filter and floats of fewer bits. A second crate's filters do it.

use hdf5_pure::{Chunk, Dataset, Datatype, DatatypeByteOrder};
use hdf5_reader::filters::apply_pipeline_with_limit;
use hdf5_reader::messages::filter_pipeline::FilterDescription;
use rayon::prelude::*;

use crate::formats::InputFile;

const SHUFFLE: u16 = 2;
const SZIP: u16 = 4;
const N_BIT: u16 = 5;

/// Whether a dataset has to be read through [`read`].
pub fn are_needed(dataset: &Dataset) -> bool {
    let filters = dataset.filters();
    filters.iter().enumerate().any(|(place, &id)| matches!((id, place), (SHUFFLE, 1..) | (SZIP | N_BIT, _)))
}

/// A number that a dataset's cells can be read as.
pub trait Number: Copy + Default + Send {
    fn of_real(value: f64) -> Self;
    fn of_integer(value: i128) -> Self;
}

impl Number for f64 {
    fn of_real(value: f64) -> Self {
        value
    }

    fn of_integer(value: i128) -> Self {
        value as f64
    }
}

impl Number for u64 {
    fn of_real(value: f64) -> Self {
        value as u64
    }

    fn of_integer(value: i128) -> Self {
        value as u64
    }
}

fn field(word: u64, start: impl Into<u32>, bits: impl Into<u32>) -> u64 {
    word.checked_shr(start.into()).unwrap_or(0) & !u64::MAX.checked_shl(bits.into()).unwrap_or(0)
}

/// One cell, whose fields may lie anywhere in its bytes.
fn decode<N: Number>(bytes: &[u8], datatype: &Datatype) -> Option<N> {
    let word = |order: &DatatypeByteOrder| {
        let push = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        match order {
            DatatypeByteOrder::LittleEndian => Some(bytes.iter().rev().fold(0, push)),
            DatatypeByteOrder::BigEndian => Some(bytes.iter().fold(0, push)),
            DatatypeByteOrder::Vax => None,
        }
    };
    match datatype {
        Datatype::FixedPoint { byte_order, layout, .. } => {
            let (bits, value) =
                (layout.bit_precision.clamp(1, 64), field(word(byte_order)?, layout.bit_offset, layout.bit_precision));
            let is_negative = layout.signed && value >> (bits - 1) == 1;
            Some(N::of_integer(i128::from(value) - (i128::from(is_negative) << bits)))
        }
        Datatype::FloatingPoint { byte_order, layout, .. } => {
            let word = word(byte_order)?;
            let exponent = field(word, layout.exponent_location, layout.exponent_size);
            let mantissa = field(word, layout.mantissa_location, layout.mantissa_size);
            let fraction = libm::ldexp(mantissa as f64, -i32::from(layout.mantissa_size));
            let power = (exponent.clamp(1, 1 << 20) as i64 - i64::from(layout.exponent_bias)).clamp(-9999, 9999) as i32;
            let size = match exponent {
                0 => libm::ldexp(fraction, power),
                _ if exponent == field(u64::MAX, 0_u8, layout.exponent_size) => f64::INFINITY,
                _ => libm::ldexp(1.0 + fraction, power),
            };
            let sign_place = (u32::from(layout.bit_offset) + u32::from(layout.bit_precision)).saturating_sub(1);
            Some(N::of_real(if field(word, sign_place, 1_u8) == 1 { -size } else { size }))
        }
        _ => None,
    }
}

/// Every cell of a dataset of `rows` by `width`, whose chunks are known to lie in the file and to be of a sane size.
pub fn read<N: Number>(input: &InputFile, dataset: &Dataset, [rows, width]: [usize; 2]) -> Result<Vec<N>, String> {
    let text = |error: hdf5_pure::Error| error.to_string();
    let (datatype, size) = (dataset.datatype().map_err(text)?, dataset.element_size().map_err(text)? as usize);
    let [chunk_rows, chunk_width] = match dataset.chunk_shape().map_err(text)?.as_deref() {
        Some(&[rows @ (1..)]) if (1..=8).contains(&size) => [rows as usize, 1],
        Some(&[rows @ (1..), width @ (1..)]) if (1..=8).contains(&size) => [rows as usize, width as usize],
        _ => return Err("it does not hold one plain number in each cell".into()),
    };
    let describe = |filter: hdf5_pure::Filter| FilterDescription {
        id: filter.id,
        name: filter.name,
        client_data: filter.client_data,
    };
    let filters: Vec<_> = dataset.filter_pipeline().into_iter().take(32).map(describe).collect();
    let unpacked_size = chunk_rows * chunk_width * size;
    let unpack = |chunk: &Chunk| -> Result<Vec<N>, String> {
        let packed = input.bytes(chunk.address, chunk.storage_size as usize).map_err(|error| error.to_string())?;
        let bytes = apply_pipeline_with_limit(&packed, &filters, chunk.filter_mask, size, None, Some(unpacked_size));
        let bytes = bytes.map_err(|error| error.to_string())?;
        let cells: Option<Vec<N>> = bytes.chunks_exact(size).map(|cell| decode(cell, &datatype)).collect();
        cells.filter(|_| bytes.len() == unpacked_size).ok_or_else(|| "a chunk does not unpack to its numbers".into())
    };
    let mut cells = vec![N::default(); rows * width];
    for batch in dataset.chunks().map_err(text)?.chunks(4 * rayon::current_num_threads()) {
        for (chunk, numbers) in batch.iter().zip(batch.par_iter().map(unpack).collect::<Result<Vec<_>, _>>()?) {
            let [first_row, first_column] = [0, 1].map(|axis| chunk.offset.get(axis).map_or(0, |&at| at as usize));
            for (row, numbers) in cells.chunks_exact_mut(width).skip(first_row).zip(numbers.chunks_exact(chunk_width)) {
                row.iter_mut().skip(first_column).zip(numbers).for_each(|(cell, number)| *cell = *number);
            }
        }
    }
    Ok(cells)
}
