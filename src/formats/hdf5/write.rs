//! Writing a snapshot in double precision, for GADGET-4, SWIFT, pynbody, yt and swiftsimio.
//!
//! swiftsimio reads only SWIFT's own layout: single numbers as arrays of one, and nothing in `/Units` but SWIFT's five
//! attributes. pynbody understands that `/Units` only in a file that has SWIFT's other groups too.

use std::io::Write;

use glam::DVec3;

use super::draft::{Draft, DraftGroup};
use super::own;
use crate::bodies::Bodies;
use crate::columns::{Column, IN_FILES, INTERNAL_ENERGY, POSITION, Powers, VELOCITY};
use crate::formats::columns::{OutputColumns, Rows};
use crate::formats::gadget_types::{grouped, id_of, roomy_box, softenings, type_of};
use crate::formats::guess_units::to_cgs;
use crate::formats::{Problem, WriteOptions, Writing};

const SECONDS_IN_GYR: f64 = 3.155_76e16;
const NUMBER: Powers = Powers { mass: 0, length: 0, speed: 0 };

pub fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    writing: &Writing,
) -> Result<Vec<String>, Problem> {
    if u32::try_from(bodies.len()).is_err() {
        return Err(Problem::Unsupported("one HDF5 snapshot holds at most 4,294 million bodies".into()));
    }
    let types: [Vec<usize>; 6] =
        grouped(bodies, |population| if writing.is_one_type { 1 } else { type_of(population) });
    let options = &writing.options;
    let mut draft = Draft::default();
    draft.group("Header", |group| header(group, bodies, &types, writing.box_side));
    for name in ["Units", "InternalCodeUnits"] {
        draft.group(name, |group| swift_units(group, bodies));
    }
    draft.group("Cosmology", |group| group.integers("Cosmological run", &[0]));
    draft.group("Policy", |group| group.integers("self gravity", &[1]));
    draft.group("Parameters", |group| parameters(group, bodies, options));
    for (number, members) in types.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
        draft.group(&format!("PartType{number}"), |group| {
            // Only gas has an energy, and only stars a birth time.
            let applies = |&(column, rows): &(&Column, Rows)| match rows {
                Rows::Scalars(values) if IN_FILES.contains(&column) => {
                    members.iter().any(|&index| values[index] != 0.0)
                }
                _ => true,
            };
            let columns = &Vec::from_iter(columns.iter().copied().filter(applies));
            particles(group, bodies, members, columns);
            // GADGET expects this dataset of any gas, and takes zero to mean InitGasTemp.
            let Column { dataset, powers, .. } = INTERNAL_ENERGY;
            if number == 0 && columns.iter().all(|(column, _)| column.dataset != dataset) {
                group.physical_array(dataset, &vec![0.0_f32; members.len()], 1, powers);
            }
        });
    }
    draft.group(own::GROUP, |group| own::fill(group, bodies, columns, &types, writing));
    draft.write(out).map(|()| Vec::new())
}

fn header(group: &mut DraftGroup, bodies: &Bodies, types: &[Vec<usize>; 6], box_side: Option<f64>) {
    let counts = types.each_ref().map(|members| members.len() as u32);
    group.counts("NumPart_ThisFile", &counts);
    group.counts("NumPart_Total", &counts);
    group.counts("NumPart_Total_HighWord", &[0; 6]);
    // SWIFT reads only the Masses datasets.
    group.reals("MassTable", &[0.0; 6]);
    group.integers("NumFilesPerSnapshot", &[1]);
    group.integers("Dimension", &[3]);
    group.integer("Flag_Entropy_ICs", 0);
    group.integer("Flag_DoublePrecision", 1);
    group.reals("Time", &[bodies.time]);
    // SWIFT needs a box even when it is not periodic, and GADGET then ignores it.
    group.real("BoxSize", box_side.unwrap_or_else(|| roomy_box(bodies)));
    group.reals("Redshift", &[0.0]);
    gadget_units(group, bodies);
    no_cosmology(group);
}

/// Tools look for these in the header or among the parameters, and otherwise assume a universe.
fn no_cosmology(group: &mut DraftGroup) {
    for (name, value) in [("Omega0", 0.0), ("OmegaLambda", 0.0), ("HubbleParam", 1.0)] {
        group.real(name, value);
    }
}

fn swift_units(group: &mut DraftGroup, bodies: &Bodies) {
    let [mass, length, speed] = to_cgs(bodies.units);
    group.reals("Unit mass in cgs (U_M)", &[mass]);
    group.reals("Unit length in cgs (U_L)", &[length]);
    group.reals("Unit time in cgs (U_t)", &[length / speed]);
    group.reals("Unit current in cgs (U_I)", &[1.0]);
    group.reals("Unit temperature in cgs (U_T)", &[1.0]);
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
    // Without this, pynbody's reader for GADGET takes the time to be the age of the universe.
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
    group.physical_array("Coordinates", vectors(&bodies.positions).as_flattened(), 3, POSITION.powers);
    group.physical_array("Velocities", vectors(&bodies.velocities).as_flattened(), 3, VELOCITY.powers);
    group.physical_array("Masses", &scalars(&bodies.masses), 1, Powers { mass: 1, ..NUMBER });
    group.physical_array(
        "ParticleIDs",
        &members.iter().map(|&index| id_of(bodies, index)).collect::<Vec<_>>(),
        1,
        NUMBER,
    );
    for &(column, rows) in columns {
        let (name, powers) = (column.dataset, column.powers);
        match rows {
            Rows::Vectors(values) => group.physical_array(name, vectors(values).as_flattened(), 3, powers),
            Rows::Scalars(values) => group.physical_array(name, &scalars(values), 1, powers),
            Rows::Integers(values) => {
                group.physical_array(name, &members.iter().map(|&index| values[index]).collect::<Vec<_>>(), 1, powers);
            }
        }
    }
}
