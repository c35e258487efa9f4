//! Writing format 1: little-endian, single precision, in one file.

use std::io::Write;

use super::header::Header;
use crate::bodies::Bodies;
use crate::columns::INTERNAL_ENERGY;
use crate::formats::binary::{single, single_mass};
use crate::formats::columns::{FORCES, OutputColumns, scalars};
use crate::formats::gadget_types::{grouped, id_of, keeps_order, type_of};
use crate::formats::{Problem, Writing};

pub fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    writing: &Writing,
) -> Result<Vec<String>, Problem> {
    if bodies.len() > (i32::MAX / 12) as usize {
        return Err(Problem::Unsupported("a GADGET record holds at most 178 million bodies; write .hdf5".into()));
    }
    let types: [Vec<usize>; 6] = grouped(bodies, type_of);
    let counts = types.each_ref().map(|members| members.len() as u64);
    let mut masses = types.each_ref().map(|members| shared_mass(bodies, members).unwrap_or(0.0));
    // pynbody can fail on a file that has some masses in the table and some in the block.
    if (0..6).any(|number| counts[number] > 0 && masses[number] == 0.0) {
        masses = [0.0; 6];
    }
    let (time, units, box_size) = (bodies.time, Some(bodies.units), writing.box_side.unwrap_or(0.0));
    let had_rigid_galaxies = bodies.has_rigid_galaxies();
    let header = Header {
        counts,
        masses,
        time,
        totals: counts,
        files: 1,
        box_size,
        units,
        had_rigid_galaxies,
        ..Header::default()
    };
    let all = || types.iter().flatten().copied();

    record(out, std::iter::once(Ok(header.to_bytes())))?;
    for vectors in [&bodies.positions, &bodies.velocities] {
        let numbers = all().flat_map(|index| vectors[index].to_array().map(|value| (value, index)));
        record(out, numbers.map(|(value, index)| single(value, index).map(f32::to_le_bytes)))?;
    }
    let ids = || all().map(|index| id_of(bodies, index));
    if ids().all(|id| u32::try_from(id).is_ok()) {
        record(out, ids().map(|id| Ok((id as u32).to_le_bytes())))?;
    } else {
        record(out, ids().map(|id| Ok(id.to_le_bytes())))?;
    }
    if header.mass_count() > 0 {
        record(out, all().map(|index| single_mass(bodies.masses[index], index).map(f32::to_le_bytes)))?;
    }
    if counts[0] > 0 {
        // GADGET expects the gas's internal energy, and takes zero to mean InitGasTemp.
        let energies = scalars(columns, &INTERNAL_ENERGY);
        let energy = |&index: &usize| single(energies.map_or(0.0, |energies| energies[index]), index);
        record(out, types[0].iter().map(|index| energy(index).map(f32::to_le_bytes)))?;
    }

    let used_types = counts.iter().filter(|&&count| count > 0).count();
    let losses = [
        (!keeps_order(&types), "GADGET's format groups bodies by type, so match them by id and not by row"),
        (
            bodies.populations.len() > used_types,
            "GADGET's format has only six types, so some populations are merged; .hdf5 keeps them",
        ),
        (!bodies.names.is_empty(), "GADGET's format holds no names; .hdf5 and .csv keep them"),
    ];
    let notices = losses.into_iter().filter(|(lost, _)| *lost).map(|(_, notice)| notice.to_owned());
    Ok(notices.chain(lost_columns(columns)).collect())
}

fn lost_columns(columns: &OutputColumns) -> Option<String> {
    let unwritten = columns.iter().filter(|(column, _)| **column != INTERNAL_ENERGY);
    let mut lost: Vec<&str> =
        unwritten.map(|(column, _)| if FORCES.contains(column) { "forces" } else { column.name }).collect();
    lost.dedup();
    (!lost.is_empty()).then(|| format!("GADGET's format holds no {} here; .hdf5 and .csv keep them", lost.join(" or ")))
}

fn shared_mass(bodies: &Bodies, members: &[usize]) -> Option<f64> {
    let mass = bodies.masses[*members.first()?];
    members.iter().all(|&index| bodies.masses[index] == mass).then_some(mass)
}

fn record<const N: usize>(
    out: &mut dyn Write,
    values: impl Iterator<Item = Result<[u8; N], Problem>>,
) -> Result<(), Problem> {
    let values = values.collect::<Result<Vec<_>, _>>()?;
    let length = ((values.len() * N) as u32).to_le_bytes();
    Ok([&length, values.as_flattened(), &length].into_iter().try_for_each(|bytes| out.write_all(bytes))?)
}
