//! TIPSY: a short header, then fixed records of gas, dark matter and stars, with G = 1.
//!
//! The file has no magic number and no flags. The byte order is the one in which the header makes
//! sense, and the header's length and the precision are those that account for the file's size.

mod iord;
mod layout;
#[cfg(test)]
mod tests;
mod write;

use glam::DVec3;
use rayon::prelude::*;

use super::binary::Endian;
use super::contents::{zeroed, zeroed_bodies};
use super::expansion::Expansion;
use super::guess_units::UnitClue;
use super::input::BATCH;
use super::{Contents, Format, InputFile, ParticleFile, Problem, ReadOptions, Stamp, Writer};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::columns::{Column, Columns, Values};
use crate::units::{Units, significant};
use layout::{Family, Layout};

pub(super) const FORMAT: Format = Format {
    recognizes: |input| layout::byte_order(input).is_some(),
    read,
    stamp: |input| {
        Layout::of(input).map(|Layout { time, .. }| Stamp {
            time: Some(time),
            is_later_part: false,
            scale_factor: Some(time),
        })
    },
    writer: Some(Writer { extensions: &["tipsy", "std"], write: write::write }),
};

fn read(input: &InputFile, _: &ReadOptions, wanted: &[&'static Column]) -> Result<Contents, Problem> {
    let layout = Layout::of(input)?;
    let total = layout.counts.iter().sum();
    let mut bodies = zeroed_bodies(total)?;
    bodies.time = layout.time;
    // The potential's slot, where Bonsai keeps its ids.
    let mut slots: Vec<u64> = zeroed(total)?;
    let (mut notices, mut columns) = (Vec::new(), Columns::default());
    let (mut offset, mut start) = (layout.header_size, 0);
    for (family, count) in Family::ALL.into_iter().zip(layout.counts).filter(|(_, count)| *count > 0) {
        let rows = start..start + count as usize;
        let family_rows = FamilyRows {
            masses: &mut bodies.masses[rows.clone()],
            positions: &mut bodies.positions[rows.clone()],
            velocities: &mut bodies.velocities[rows.clone()],
            slots: &mut slots[rows.clone()],
        };
        let softenings = family_rows.fill(input, offset, &layout, family)?;
        if let Some((field, column)) = family.column().filter(|(_, column)| wanted.contains(column)) {
            let (mut values, size) = (zeroed(total)?, layout.scalar_size);
            let at = size + layout.position_size + layout.velocity_size + size * field;
            let value = |record: &[u8]| layout.endian.real(&record[at..][..size]);
            input.decode_rows(offset, layout.stride(family), &mut values[rows.clone()], value)?;
            columns.set(column, Values::Scalars(values));
        }
        let mut population = family.population();
        if !layout.has_long_ids {
            population.softening = softenings.typical(count, &population.name, &mut notices);
        }
        let index = bodies.add_population(population);
        bodies.population_of[rows.clone()].fill(index);
        (offset, start) = (offset + count * layout.stride(family) as u64, rows.end);
    }

    let mut format = if layout.endian == Endian::Big { "tipsy-standard" } else { "tipsy-native" };
    if let Some(bulge_from) = bonsai_bulge_ids(&layout, &slots) {
        split_stars(&mut bodies, &slots, bulge_from);
        bodies.ids = Some(slots);
        // Bonsai has no gas and forms no stars, and leaves anything in their fields.
        columns = Columns::default();
        format = "tipsy-bonsai";
    }
    let mut file = ParticleFile { bodies, format: format.into(), notices, ..ParticleFile::default() };
    iord::read_beside(input, &mut file);
    let expansion = Expansion { speed_prefix: "a ", ..Expansion::default() };
    Ok(Contents {
        expansion,
        columns,
        holds_temperatures: true,
        ..Contents::new(file, UnitClue::Implied(Units::NBODY, "as in every TIPSY file"))
    })
}

/// The rows of one family, ready to be filled.
struct FamilyRows<'a> {
    masses: &'a mut [f64],
    positions: &'a mut [DVec3],
    velocities: &'a mut [DVec3],
    slots: &'a mut [u64],
}

impl FamilyRows<'_> {
    fn fill(self, input: &InputFile, offset: u64, layout: &Layout, family: Family) -> Result<Softenings, Problem> {
        let (endian, stride) = (layout.endian, layout.stride(family));
        let scalar = layout.scalar_size;
        let velocity_at = scalar + layout.position_size;
        let velocity_end = velocity_at + layout.velocity_size;
        let softening_at = velocity_end + scalar * family.softening_field();
        let slot_at = stride - if layout.has_long_ids { 8 } else { scalar };
        let batches = (
            self.masses.par_chunks_mut(BATCH),
            self.positions.par_chunks_mut(BATCH),
            self.velocities.par_chunks_mut(BATCH),
            self.slots.par_chunks_mut(BATCH),
        );
        let per_batch = batches.into_par_iter().enumerate().map_init(Vec::new, |buffer, (batch, columns)| {
            let (masses, positions, velocities, slots) = columns;
            buffer.resize(masses.len() * stride, 0);
            input.fill(offset + (batch * BATCH) as u64 * stride as u64, buffer)?;
            let mut softenings = Softenings::NONE;
            for (row, record) in buffer.chunks_exact(stride).enumerate() {
                masses[row] = endian.real(&record[..scalar]);
                positions[row] = endian.vector(&record[scalar..velocity_at]);
                velocities[row] = endian.vector(&record[velocity_at..velocity_end]);
                slots[row] = endian.integer(&record[slot_at..]);
                let softening = endian.real(&record[softening_at..][..scalar]);
                softenings = softenings.merged(Softenings { least: softening, most: softening, sum: softening });
            }
            Ok(softenings)
        });
        // Summed in order, so that the mean is the same whatever the thread count.
        Ok(per_batch.collect::<Result<Vec<_>, Problem>>()?.into_iter().fold(Softenings::NONE, Softenings::merged))
    }
}

/// TIPSY has a softening for each body, and we have one for each population.
#[derive(Clone, Copy)]
struct Softenings {
    least: f64,
    most: f64,
    sum: f64,
}

impl Softenings {
    const NONE: Self = Self { least: f64::INFINITY, most: f64::NEG_INFINITY, sum: 0.0 };

    fn merged(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most), sum: self.sum + other.sum }
    }

    fn typical(self, count: u64, name: &str, notices: &mut Vec<String>) -> Option<f64> {
        if !(self.sum.is_finite() && self.least >= 0.0 && self.most > 0.0) {
            return None;
        }
        if self.least == self.most {
            return Some(self.most);
        }
        let mean = self.sum / count as f64;
        let [least, most, shown] = [self.least, self.most, mean].map(|length| significant(length, 3));
        notices.push(format!(
            "softenings of the {name} run from {least} to {most}, and all are given their mean, \
             {shown}; change it with --softening"
        ));
        Some(mean)
    }
}

/// If the potential's slot holds Bonsai's ids, the first id of the bulge.
fn bonsai_bulge_ids(layout: &Layout, slots: &[u64]) -> Option<u64> {
    if layout.has_long_ids {
        return Some(2_000_000_000_000_000_000);
    }
    // Read as floats these would be positive and under 1e-20, which no potential is.
    let are_ids = slots.iter().any(|&slot| slot != slots[0]) && slots.iter().all(|&slot| slot < 500_000_000);
    are_ids.then_some(100_000_000)
}

/// Bonsai tells disc from bulge by id alone.
fn split_stars(bodies: &mut Bodies, ids: &[u64], bulge_from: u64) {
    let Some(stars) = bodies.populations.pop_if(|last| last.kind == PopulationKind::Stars) else { return };
    let first = bodies.population_of.partition_point(|&index| usize::from(index) < bodies.populations.len());
    let mut added = [None; 2];
    for (row, &id) in ids.iter().enumerate().skip(first) {
        let which = usize::from(id >= bulge_from);
        let (name, kind) = [("disc", PopulationKind::Disc), ("bulge", PopulationKind::Bulge)][which];
        let population = || Population { softening: stars.softening, ..Population::new(name, kind) };
        bodies.population_of[row] = *added[which].get_or_insert_with(|| bodies.add_population(population()));
    }
}
