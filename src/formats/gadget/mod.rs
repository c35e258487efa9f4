//! GADGET's binary formats 1 and 2.
//!
//! A file is a run of Fortran records, and format 2 puts a label before each. No flag gives the
//! precision, so each block's is worked out from its length. Every block of every part is found
//! and measured against its file before any memory is set aside.

mod blocks;
mod header;
#[cfg(test)]
pub(super) mod tests;
mod write;

use super::contents::{RIGID_GALAXIES_LOST, zeroed};
use super::gadget_types::Slots;
use super::guess_units::UnitClue;
use super::{Contents, Format, InputFile, ParticleFile, Problem, ReadOptions, Stamp, Writer, parts};
use crate::bodies::Bodies;
use crate::columns::{BIRTH_TIME, Column, Columns, INTERNAL_ENERGY, Values};
use crate::units::{Units, grouped};
use blocks::{Block, Blocks, Records};

pub(super) const FORMAT: Format = Format {
    recognizes: |input| Records::of(input).is_some(),
    read,
    stamp,
    writer: Some(Writer { extensions: &["gadget"], write: write::write }),
};

fn stamp(input: &InputFile) -> Result<Stamp, Problem> {
    let header = Blocks::find(input)?.header;
    let is_later_part = parts::number(input.path(), header.parts()).is_some_and(|number| number > 0);
    Ok(Stamp { time: Some(header.time), is_later_part, scale_factor: header.expansion().scale_factor })
}

fn read(input: &InputFile, _: &ReadOptions, wanted: &[&'static Column]) -> Result<Contents, Problem> {
    let Blocks { header, labelled, .. } = Blocks::find(input)?;
    let mut notices = Vec::from_iter(header.had_rigid_galaxies.then(|| RIGID_GALAXIES_LOST.to_owned()));
    let paths = parts::paths(input, header.parts(), &mut notices)?;
    let find = |part: &InputFile| {
        let blocks = Blocks::find(part)?;
        parts::check_same_time(blocks.header.time, header.time).map(|()| blocks)
    };
    let found = paths.iter().map(|path| parts::with_part(input, path, find)).collect::<Result<Vec<_>, _>>()?;
    let totals: [u64; 6] = std::array::from_fn(|number| found.iter().map(|part| part.header.counts[number]).sum());
    let [total, stated] = [totals, header.totals].map(|counts| counts.iter().sum::<u64>());
    if paths.len() > 1 && stated > total {
        let [stated, total] = [stated, total].map(grouped);
        return Err(Problem::at("header", format!("it counts {stated} bodies in all, but the parts hold {total}")));
    }

    let (mut bodies, mut slots) = Slots::allocate(&totals, header.is_cosmological())?;
    bodies.time = header.time;
    if found.iter().all(|part| part.ids.is_some() || part.header.count() == 0) {
        bodies.ids = Some(zeroed(total)?);
    }
    let mut columns = Columns::default();
    for &column in wanted.iter().filter(|column| found.iter().any(|part| block_of(part, column).is_some())) {
        columns.set(column, Values::Scalars(zeroed(total)?));
    }
    for (path, blocks) in paths.iter().zip(&found) {
        parts::with_part(input, path, |part| fill(part, blocks, &mut bodies, &mut columns, &mut slots))?;
    }
    let file = ParticleFile {
        bodies,
        format: if labelled { "gadget-2" } else { "gadget-1" }.into(),
        notices,
        parts: paths,
        // The box in a file of ours is there for other tools, and is not periodic.
        periodic_box: header.units.is_none().then_some(header.box_size),
        cosmological: header.is_cosmological(),
        ..ParticleFile::default()
    };
    let units = header.units.map_or(UnitClue::Usual(Units::GADGET), UnitClue::Stated);
    Ok(Contents { columns, expansion: header.expansion(), ..Contents::new(file, units) })
}

/// The block that holds a column, and the type of the bodies that it is for.
fn block_of(blocks: &Blocks, column: &Column) -> Option<(Block, usize)> {
    let of_gas = blocks.energies.zip(Some(0)).filter(|_| *column == INTERNAL_ENERGY);
    of_gas.or(blocks.births.zip(Some(4)).filter(|_| *column == BIRTH_TIME))
}

fn fill(
    part: &InputFile,
    blocks: &Blocks,
    bodies: &mut Bodies,
    columns: &mut Columns,
    slots: &mut Slots,
) -> Result<(), Problem> {
    let endian = blocks.endian;
    let (mut row, mut mass_row) = (0, 0);
    for (number, &count) in blocks.header.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let rows = slots.take(number, count);
        for (block, out) in [(blocks.positions, &mut bodies.positions), (blocks.velocities, &mut bodies.velocities)] {
            if let Some(block) = block {
                part.decode_rows(block.row(row), block.stride, &mut out[rows.clone()], |bytes| endian.vector(bytes))?;
            }
        }
        if let (Some(block), Some(ids)) = (blocks.ids, &mut bodies.ids) {
            part.decode_rows(block.row(row), block.stride, &mut ids[rows.clone()], |bytes| endian.integer(bytes))?;
        }
        for column in [&INTERNAL_ENERGY, &BIRTH_TIME] {
            let block = block_of(blocks, column).filter(|&(_, of_type)| of_type == number);
            if let (Some((block, _)), Some(Values::Scalars(values))) = (block, columns.get_mut(column)) {
                part.decode_rows(block.row(0), block.stride, &mut values[rows.clone()], |bytes| endian.real(bytes))?;
            }
        }
        match blocks.masses.filter(|_| blocks.header.masses[number] == 0.0) {
            Some(block) => {
                part.decode_rows(block.row(mass_row), block.stride, &mut bodies.masses[rows.clone()], |bytes| {
                    endian.real(bytes)
                })?;
                mass_row += count;
                // Whole numbers that are read as floats come out this small.
                if block.stride == 4 && bodies.masses[rows].iter().any(|&mass| (mass as f32).is_subnormal()) {
                    let what = "it holds whole numbers, so the file has blocks that GADGET does not; write it in format 2 or HDF5";
                    return Err(Problem::at("the record where the masses belong", what));
                }
            }
            None => bodies.masses[rows].fill(blocks.header.masses[number]),
        }
        row += count;
    }
    Ok(())
}
