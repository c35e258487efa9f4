//! Writing standard TIPSY: big-endian, with the masses rescaled so that G = 1.

use std::io::Write;

use super::layout::Family;
use crate::bodies::Bodies;
use crate::columns::{ACCELERATION, BIRTH_TIME, INTERNAL_ENERGY, POTENTIAL};
use crate::formats::binary::{single, single_mass};
use crate::formats::columns::{FORCES, OutputColumns, scalars};
use crate::formats::error::flag;
use crate::formats::gadget_types::{grouped, keeps_order};
use crate::formats::gas::energy_per_degree;
use crate::formats::{Problem, Writing};
use crate::units::{Dimension, Units, significant};

pub fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    Writing { options, .. }: &Writing,
) -> Result<Vec<String>, Problem> {
    if i32::try_from(bodies.len()).is_err() {
        return Err(Problem::Unsupported("TIPSY holds at most 2,147 million bodies; write .hdf5".into()));
    }
    let families: [Vec<usize>; 3] = grouped(bodies, |population| Family::of(population) as usize);
    out.write_all(&bodies.time.to_be_bytes())?;
    for word in [bodies.len(), 3, families[0].len(), families[1].len(), families[2].len(), 0] {
        out.write_all(&(word as u32).to_be_bytes())?;
    }
    // Atoms have a G of zero, which would wipe out their masses.
    let units = if bodies.units.is_atomic() { Units::NBODY } else { bodies.units };
    let gravity = units.gravity();
    let potentials = scalars(columns, &POTENTIAL);
    for (family, members) in Family::ALL.into_iter().zip(&families) {
        let mut fields = vec![0.0; 6 + family.extra_fields()];
        let mut record = Vec::new();
        let own = family.column().and_then(|(field, column)| Some((field, scalars(columns, column)?)));
        let unit = if family == Family::Gas { energy_per_degree(bodies.units) } else { 1.0 };
        for &index in members {
            bodies.positions[index].write_to_slice(&mut fields);
            bodies.velocities[index].write_to_slice(&mut fields[3..]);
            fields[6 + family.softening_field()] = options.softening_of(bodies.population(index)).unwrap_or(0.0);
            fields[5 + family.extra_fields()] = potentials.map_or(0.0, |potentials| potentials[index]);
            own.iter().for_each(|&(field, values)| fields[6 + field] = values[index] / unit);
            record.clear();
            record.extend(single_mass(gravity * bodies.masses[index], index)?.to_be_bytes());
            for &field in &fields {
                record.extend(single(field, index)?.to_be_bytes());
            }
            out.write_all(&record)?;
        }
    }

    let used_families = families.iter().filter(|members| !members.is_empty()).count();
    let losses = [
        (bodies.ids.is_some(), "ids"),
        (!bodies.names.is_empty(), "names"),
        (columns.iter().any(|(column, _)| **column == ACCELERATION), "accelerations"),
        (!keeps_order(&families), "the order of the rows"),
        (bodies.populations.len() > used_families, "populations other than gas, dark and stars"),
    ];
    let mut lost: Vec<&str> = losses.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| what).collect();
    let is_held = |column| FORCES.contains(column) || [&INTERNAL_ENERGY, &BIRTH_TIME].contains(column);
    lost.extend(columns.iter().filter(|(column, _)| !is_held(column)).map(|(column, _)| column.name));
    let lost = (!lost.is_empty()).then(|| format!("TIPSY does not hold {}; .hdf5 does", lost.join(", or ")));
    Ok(rescaling_notice(units).into_iter().chain(lost).collect())
}

fn rescaling_notice(units: Units) -> Option<String> {
    let gravity = units.gravity();
    let physical = || {
        let [mass, length, speed] = [Dimension::Mass, Dimension::Length, Dimension::Speed].map(|d| units.unit(d));
        let rescaled = Units::new(mass?.times(1.0 / gravity), length?, speed?).ok()?.with_gravity(1.0);
        Some(format!("; for physical units, read it back with {}", flag("units", rescaled)))
    };
    let factor = significant(gravity, 6);
    let notice = format!("TIPSY has G = 1, so the masses are multiplied by {factor}{}", physical().unwrap_or_default());
    (gravity != 1.0).then_some(notice)
}
