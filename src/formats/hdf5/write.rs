//! Writing a snapshot that serves GADGET-4 and SWIFT as initial conditions, in double precision.

use std::io::Write;

use glam::DVec3;

use super::own;
use super::store::{Draft, DraftGroup};
use crate::bodies::Bodies;
use crate::formats::columns::{OutputColumns, Rows};
use crate::formats::gadget_types::{grouped, id_of, softenings, type_of};
use crate::formats::guess_units::to_cgs;
use crate::formats::{Problem, WriteOptions};

const SECONDS_IN_GYR: f64 = 3.155_76e16;
/// GADGET expects this dataset of any gas, and takes zero to mean InitGasTemp.
const GAS_ENERGY: &str = "InternalEnergy";

pub fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    options: &WriteOptions,
) -> Result<Vec<String>, Problem> {
    if u32::try_from(bodies.len()).is_err() {
        return Err(Problem::Unsupported("one HDF5 snapshot holds at most 4,294 million bodies".into()));
    }
    let types: [Vec<usize>; 6] = grouped(bodies, type_of);
    let mut draft = Draft::default();
    draft.group("Header", |group| header(group, bodies, &types));
    draft.group("Units", |group| units(group, bodies));
    draft.group("Parameters", |group| parameters(group, bodies, options));
    for (number, members) in types.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
        draft.group(&format!("PartType{number}"), |group| {
            particles(group, bodies, members, columns);
            if number == 0 && columns.iter().all(|(column, _)| column.dataset != GAS_ENERGY) {
                group.array(GAS_ENERGY, &vec![0.0_f32; members.len()], 1);
            }
        });
    }
    draft.group(own::GROUP, |group| own::fill(group, bodies, columns, &types, options));
    draft.write(out).map(|()| Vec::new())
}

fn header(group: &mut DraftGroup, bodies: &Bodies, types: &[Vec<usize>; 6]) {
    let counts = types.each_ref().map(|members| members.len() as u32);
    group.counts("NumPart_ThisFile", &counts);
    group.counts("NumPart_Total", &counts);
    group.counts("NumPart_Total_HighWord", &[0; 6]);
    // SWIFT reads only the Masses datasets.
    group.reals("MassTable", &[0.0; 6]);
    group.integer("NumFilesPerSnapshot", 1);
    group.integer("Flag_Entropy_ICs", 0);
    group.integer("Flag_DoublePrecision", 1);
    group.real("Time", bodies.time);
    // SWIFT needs a box even when it is not periodic, and GADGET then ignores it.
    let reach = bodies.positions.iter().map(|x| x.abs().max_element()).fold(0.0, f64::max);
    group.real("BoxSize", (8.0 * reach).min(f64::MAX));
    group.real("Redshift", 0.0);
    no_cosmology(group);
}

/// Tools look for these in the header or among the parameters, and otherwise assume a universe.
fn no_cosmology(group: &mut DraftGroup) {
    for (name, value) in [("Omega0", 0.0), ("OmegaLambda", 0.0), ("HubbleParam", 1.0)] {
        group.real(name, value);
    }
}

/// In SWIFT's spelling and in GADGET's.
fn units(group: &mut DraftGroup, bodies: &Bodies) {
    let [mass, length, speed] = to_cgs(bodies.units);
    gadget_units(group, bodies);
    group.real("UnitTime_in_s", length / speed);
    group.real("Unit mass in cgs (U_M)", mass);
    group.real("Unit length in cgs (U_L)", length);
    group.real("Unit time in cgs (U_t)", length / speed);
    group.real("Unit current in cgs (U_I)", 1.0);
    group.real("Unit temperature in cgs (U_T)", 1.0);
}

fn gadget_units(group: &mut DraftGroup, bodies: &Bodies) {
    for (name, size) in
        ["UnitMass_in_g", "UnitLength_in_cm", "UnitVelocity_in_cm_per_s"].iter().zip(to_cgs(bodies.units))
    {
        group.real(name, size);
    }
}

fn parameters(group: &mut DraftGroup, bodies: &Bodies, options: &WriteOptions) {
    gadget_units(group, bodies);
    group.real("GravityConstantInternal", bodies.units.gravity());
    group.integer("ComovingIntegrationOn", 0);
    // Without this, pynbody takes the time to be the age of the universe.
    let [_, length, speed] = to_cgs(bodies.units);
    group.real("Time_GYR", bodies.time * (length / speed) / SECONDS_IN_GYR);
    no_cosmology(group);
    for (number, softening) in softenings(bodies, options).into_iter().enumerate() {
        if let Some(softening) = softening {
            group.integer(&format!("SofteningClassOfPartType{number}"), number as i32);
            group.real(&format!("SofteningComovingClass{number}"), softening);
        }
    }
}

fn particles(group: &mut DraftGroup, bodies: &Bodies, members: &[usize], columns: &OutputColumns) {
    let scalars = |values: &[f64]| members.iter().map(|&index| values[index]).collect::<Vec<_>>();
    let vectors = |values: &[DVec3]| members.iter().map(|&index| values[index].to_array()).collect::<Vec<_>>();
    group.physical_array("Coordinates", vectors(&bodies.positions).as_flattened(), 3);
    group.physical_array("Velocities", vectors(&bodies.velocities).as_flattened(), 3);
    group.physical_array("Masses", &scalars(&bodies.masses), 1);
    group.array("ParticleIDs", &members.iter().map(|&index| id_of(bodies, index)).collect::<Vec<_>>(), 1);
    for &(column, rows) in columns {
        match rows {
            Rows::Vectors(values) => group.physical_array(column.dataset, vectors(values).as_flattened(), 3),
            Rows::Scalars(values) => group.physical_array(column.dataset, &scalars(values), 1),
            Rows::Integers(values) => {
                group.array(column.dataset, &members.iter().map(|&index| values[index]).collect::<Vec<_>>(), 1);
            }
        }
    }
}
