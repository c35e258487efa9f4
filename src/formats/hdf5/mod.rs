//! GADGET-style HDF5, as GADGET-4, SWIFT, GIZMO, AREPO and h5py scripts write it.
//!
//! Headers differ from code to code and almost anything can be missing, so the `PartType` groups
//! and the shapes of their datasets are what counts.

mod columns;
mod own;
mod store;
#[cfg(test)]
pub(super) mod tests;
mod write;

use std::ops::Range;

use super::contents::zeroed;
use super::gadget_types::Slots;
use super::guess_units::UnitClue;
use super::parameters::Parameters;
use super::{Contents, Format, InputFile, ParticleFile, Problem, ReadOptions, Stamp, parts};
use crate::bodies::Bodies;
use crate::columns::{Column, Columns};
use crate::units::{Units, grouped};
use columns::{ColumnReader, vector};
use store::{Array, Attributes, Store};

pub(super) const FORMAT: Format =
    Format { recognizes, read, stamp, extensions: &["hdf5", "h5", "hdf"], write: write::write };

/// More types than any code has.
const MOST_TYPES: usize = 16;

/// The signature is at the start, or after a user's block of 512, 1024, 2048... bytes.
fn recognizes(input: &InputFile) -> bool {
    let offsets = [0].into_iter().chain((9..40).map(|power| 1 << power));
    offsets.map_while(|offset| input.bytes(offset, 8).ok()).any(|bytes| bytes == b"\x89HDF\r\n\x1a\n")
}

struct Header(Attributes);

impl Header {
    fn of(store: &Store) -> Result<Self, Problem> {
        store.attributes("Header").map(Self)
    }

    fn get(&self, name: &str, index: usize) -> Option<f64> {
        self.0.get(name)?.get(index).copied()
    }

    fn time(&self) -> f64 {
        self.get("Time", 0).unwrap_or(0.0)
    }

    fn parts(&self) -> u64 {
        self.get("NumFilesPerSnapshot", 0).map_or(1, |count| count as u64)
    }
}

fn stamp(input: &InputFile) -> Result<Stamp, Problem> {
    let store = Store::open(input)?;
    let header = Header::of(&store)?;
    let is_later_part = parts::number(input.path(), header.parts()).is_some_and(|number| number > 0);
    if header.parts() <= 1 && type_groups(&store)?.is_empty() {
        return Err(no_particles(&store));
    }
    Ok(Stamp { time: header.get("Time", 0), is_later_part })
}

fn read(input: &InputFile, _: &ReadOptions, wanted: &[&'static Column]) -> Result<Contents, Problem> {
    let store = Store::open(input)?;
    let header = Header::of(&store)?;
    let parameters = parameters(&store)?;
    let mut file = ParticleFile { periodic_box: header.get("BoxSize", 0), ..ParticleFile::default() };
    file.parts = parts::paths(input, header.parts(), &mut file.notices)?;
    let positive = |name| parameters.get(name).is_some_and(|value| value > 0.0);
    file.cosmological = match parameters.get("ComovingIntegrationOn").or(parameters.get("Cosmological run")) {
        Some(flag) => flag != 0.0,
        None => positive("BoxSize") && (positive("Omega0") || positive("Redshift")),
    };

    let (mut totals, mut has_ids) = ([0; MOST_TYPES], true);
    for path in &file.parts {
        parts::with_part(input, path, |part| {
            let store = Store::open(part)?;
            parts::check_same_time(Header::of(&store)?.time(), header.time())?;
            for group in TypeGroup::all(&store)? {
                totals[group.number] += group.positions.rows();
                has_ids &= group.ids.is_some();
            }
            Ok(())
        })?;
    }
    let total: u64 = totals.iter().sum();
    if total == 0 {
        return Err(no_particles(&store));
    }
    let counted = header.0.get(if file.parts.len() > 1 { "NumPart_Total" } else { "NumPart_ThisFile" });
    if let Some(stated) = counted.map(|counts| counts.iter().sum::<f64>() as u64).filter(|&stated| stated != total) {
        let [stated, total] = [stated, total].map(grouped);
        file.notices.push(format!("the header counts {stated} bodies, but the datasets hold {total}, which are read"));
    }

    let (mut bodies, mut slots) = Slots::allocate(&totals, file.cosmological)?;
    bodies.time = header.time();
    bodies.ids = has_ids.then(|| zeroed(total)).transpose()?;
    let mut columns = ColumnReader { wanted, total, found: Columns::default() };
    for path in &file.parts {
        parts::with_part(input, path, |part| {
            let store = Store::open(part)?;
            TypeGroup::all(&store)?.iter().try_for_each(|group| {
                let rows = slots.take(group.number, group.positions.rows());
                group.fill(&mut bodies, rows.clone(), &mut file.notices)?;
                columns.fill(&store, &format!("PartType{}", group.number), rows, &mut file.notices)
            })
        })?;
    }
    file.bodies = bodies;
    let mut columns = columns.finish();

    file.format =
        if store.has_group("Policy")? || store.has_group("Cells")? { "swift-hdf5" } else { "gadget-hdf5" }.into();
    if store.has_group(own::GROUP)?
        && let Some(units) = own::restore(&store, &mut file, &mut columns)?
    {
        return Ok(Contents { file, columns, units: UnitClue::Stated(units) });
    }
    parameters.apply(&mut file);
    let says_gravity = positive("newton_G") || positive("GravityConstantInternal");
    let units = match parameters.units() {
        Some(units)
            if !says_gravity && super::guess_units::to_cgs(units).iter().all(|size| (size - 1.0).abs() < 1e-9) =>
        {
            UnitClue::Implied(units, "since the file's are all 1 in cgs, though toy runs often mean nbody by that")
        }
        Some(units) => UnitClue::Stated(units),
        None => UnitClue::Usual(Units::GADGET),
    };
    Ok(Contents { file, columns, units })
}

/// Each code keeps its units and softenings in a different one of these groups.
fn parameters(store: &Store) -> Result<Parameters, Problem> {
    let mut parameters = Parameters::default();
    for group in ["Units", "PhysicalConstants/InternalUnits", "Parameters", "Header", "Cosmology"] {
        let mut attributes: Vec<_> = store.attributes(group)?.into_iter().collect();
        attributes.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, values) in attributes {
            values.first().into_iter().for_each(|&value| parameters.insert(&name, value));
        }
    }
    Ok(parameters)
}

fn no_particles(store: &Store) -> Problem {
    let groups = store.listing("/");
    let found = if groups.is_empty() { String::new() } else { format!("; it has {}", groups.join(", ")) };
    Problem::Unsupported(format!(
        "this HDF5 file has no bodies in /PartType0/Coordinates, /PartType1/Coordinates and so on{found}"
    ))
}

/// Only `PartTypeK` counts: SWIFT's `GasParticles` and the like are links to the same bodies.
fn type_groups(store: &Store) -> Result<Vec<(usize, String)>, Problem> {
    let mut groups = Vec::new();
    for number in 0..MOST_TYPES {
        let name = format!("PartType{number}");
        groups.extend(store.has_group(&name)?.then_some((number, name)));
    }
    Ok(groups)
}

enum Masses {
    Each(Array),
    Shared(f64),
}

/// One particle type in one file, with every dataset checked against the others.
struct TypeGroup {
    number: usize,
    positions: Array,
    velocities: Option<Array>,
    masses: Masses,
    ids: Option<Array>,
}

impl TypeGroup {
    fn all(store: &Store) -> Result<Vec<Self>, Problem> {
        let header = Header::of(store)?;
        let open = |(number, name): (usize, String)| Self::open(store, &header, number, &name).transpose();
        type_groups(store)?.into_iter().filter_map(open).collect()
    }

    /// `None` if the group is empty.
    fn open(store: &Store, header: &Header, number: usize, group: &str) -> Result<Option<Self>, Problem> {
        let find = |names: &[&str]| {
            let spellings = names.iter().flat_map(|name| [(*name).to_owned(), name.to_lowercase()]);
            spellings.filter_map(|name| store.array(group, &name).transpose()).next().transpose()
        };
        let positions = match find(&["Coordinates", "Positions", "Position"])? {
            Some(positions) if positions.rows() > 0 => positions,
            None if !store.listing(group).is_empty() => {
                return Err(Problem::at(format!("/{group}"), "it has no Coordinates"));
            }
            _ => return Ok(None),
        };
        let velocities = find(&["Velocities", "Velocity"])?;
        let own_masses = find(&["Masses", "Mass", "DynamicalMasses"])?;
        let ids = find(&["ParticleIDs", "ParticleID", "IDs"])?;
        let count = positions.rows();
        let expected = [
            (Some(&positions), 2..=3),
            (velocities.as_ref(), 2..=3),
            (own_masses.as_ref(), 1..=1),
            (ids.as_ref(), 1..=1),
        ];
        for (array, widths) in expected {
            if let Some(array) = array.filter(|array| array.rows() != count || !widths.contains(&array.width())) {
                let what = format!(
                    "its shape is {:?}, but it needs a row of {} for each of the {count} bodies",
                    array.shape,
                    widths.end()
                );
                return Err(Problem::at(&array.path, what));
            }
        }
        let shared = header.get("MassTable", number).filter(|&mass| mass != 0.0).map(Masses::Shared);
        let masses = own_masses.map(Masses::Each).or(shared).ok_or_else(|| {
            Problem::at(format!("/{group}"), format!("it has no Masses, and /Header has no MassTable[{number}] for it"))
        })?;
        Ok(Some(Self { number, positions, velocities, masses, ids }))
    }

    fn fill(&self, bodies: &mut Bodies, rows: Range<usize>, notices: &mut Vec<String>) -> Result<(), Problem> {
        self.positions.read_reals(&mut bodies.positions[rows.clone()], vector)?;
        if self.positions.width() == 2 {
            notices.push(format!("{} has two columns, so z is zero", self.positions.path));
        }
        match &self.velocities {
            Some(array) => array.read_reals(&mut bodies.velocities[rows.clone()], vector)?,
            None => notices.push(format!("/PartType{} has no Velocities, so they are zero", self.number)),
        }
        if let (Some(array), Some(ids)) = (&self.ids, &mut bodies.ids) {
            array.read_integers(&mut ids[rows.clone()], |id| id)?;
        }
        match &self.masses {
            Masses::Each(array) => array.read_reals(&mut bodies.masses[rows], |row| row[0])?,
            Masses::Shared(mass) => bodies.masses[rows].fill(*mass),
        }
        Ok(())
    }
}
