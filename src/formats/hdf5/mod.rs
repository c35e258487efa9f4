//! GADGET-style HDF5, as GADGET-4, SWIFT, GIZMO, AREPO and h5py scripts write it.
//!
//! Headers differ from code to code and almost anything can be missing, so the `PartType` groups
//! and the shapes of their datasets are what counts.

mod chunks;
mod columns;
mod draft;
mod own;
mod store;
#[cfg(test)]
pub(super) mod tests;
mod type_group;
mod units;
mod write;

use super::contents::zeroed;
use super::gadget_types::Slots;
use super::guess_units::UnitClue;
use super::parameters::Parameters;
use super::{Contents, Format, InputFile, ParticleFile, Problem, ReadOptions, Stamp, Writer, parts};
use crate::columns::{Column, Columns, INTERNAL_ENERGY};
use crate::units::grouped;
use columns::ColumnReader;
use store::{Attributes, Store};
use type_group::{MOST_TYPES, TypeGroup, type_groups};

pub(super) const FORMAT: Format = Format {
    recognizes,
    read,
    stamp,
    writer: Some(Writer { extensions: &["hdf5", "h5", "hdf"], write: write::write }),
};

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
    let scale_factor = units::expansion(&parameters(&store)?, None).scale_factor;
    Ok(Stamp { time: header.get("Time", 0), is_later_part, scale_factor })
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
    let mut counted = counted.cloned();
    for (number, name) in type_groups(&store)? {
        if totals[number] == 0 && store.array(&name, "Coordinates")?.is_none() && !store.listing(&name).is_empty() {
            file.notices.push(format!("/{name} has no Coordinates, as a group of tracers has none, so it is skipped"));
            counted.iter_mut().filter_map(|counts| counts.get_mut(number)).for_each(|count| *count = 0.0);
        }
    }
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

    let is_ours = store.has_group(own::GROUP)?;
    let is_swift = !is_ours && (store.has_group("Policy")? || store.has_group("Cells")?);
    file.format = if is_swift { "swift-hdf5" } else { "gadget-hdf5" }.into();
    // The box in a file of ours is there for other tools, and is not periodic.
    file.periodic_box.take_if(|_| is_ours);
    if is_ours && let Some(units) = own::restore(&store, &mut file, &mut columns)? {
        return Ok(Contents { columns, ..Contents::new(file, UnitClue::Stated(units)) });
    }
    parameters.apply(&mut file);
    let groups = TypeGroup::all(&store)?;
    let expansion = units::expansion(&parameters, groups.first().map(|group| &group.positions));
    if header.get("Flag_Entropy_ICs", 0).is_some_and(|flag| flag != 0.0) {
        columns.retain(|column| *column != INTERNAL_ENERGY);
    }
    Ok(Contents { columns, expansion, ..Contents::new(file, units::clue(&parameters, &groups)) })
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
