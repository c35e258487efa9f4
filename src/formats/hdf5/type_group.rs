//! The `PartType` groups, which hold the bodies.

use std::ops::Range;

use super::columns::vector;
use super::store::{Array, Store};
use crate::bodies::Bodies;
use crate::formats::Problem;

/// More types than any code has.
pub const MOST_TYPES: usize = 16;

/// Only `PartTypeK` counts: SWIFT's `GasParticles` and the like are links to the same bodies.
pub fn type_groups(store: &Store) -> Result<Vec<(usize, String)>, Problem> {
    let mut groups = Vec::new();
    for number in 0..MOST_TYPES {
        let name = format!("PartType{number}");
        groups.extend(store.has_group(&name)?.then_some((number, name)));
    }
    Ok(groups)
}

pub enum Masses {
    Each(Box<Array>),
    Shared(f64),
}

/// One particle type in one file, with every dataset checked against the others.
pub struct TypeGroup {
    pub number: usize,
    pub positions: Array,
    pub velocities: Option<Array>,
    pub masses: Masses,
    pub ids: Option<Array>,
}

impl TypeGroup {
    pub fn all(store: &Store) -> Result<Vec<Self>, Problem> {
        let table = store.attributes("Header")?.remove("MassTable").unwrap_or_default();
        let open = |(number, name): (usize, String)| Self::open(store, &table, number, &name).transpose();
        type_groups(store)?.into_iter().filter_map(open).collect()
    }

    /// `None` if the group is empty, or holds only the ids of tracers that ride on other bodies, as AREPO's do.
    fn open(store: &Store, mass_table: &[f64], number: usize, group: &str) -> Result<Option<Self>, Problem> {
        let find = |names: &[&str]| {
            let spellings = names.iter().flat_map(|name| [(*name).to_owned(), name.to_lowercase()]);
            spellings.filter_map(|name| store.array(group, &name).transpose()).next().transpose()
        };
        let positions = match find(&["Coordinates", "Positions", "Position"])? {
            Some(positions) if positions.rows() > 0 => positions,
            None if find(&["Velocities", "Velocity", "Masses", "Mass"])?.is_some() => {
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
        let shared = mass_table.get(number).copied().filter(|&mass| mass != 0.0).map(Masses::Shared);
        let masses = own_masses.map(Box::new).map(Masses::Each).or(shared).ok_or_else(|| {
            Problem::at(format!("/{group}"), format!("it has no Masses, and /Header has no MassTable[{number}] for it"))
        })?;
        Ok(Some(Self { number, positions, velocities, masses, ids }))
    }

    pub fn fill(&self, bodies: &mut Bodies, rows: Range<usize>, notices: &mut Vec<String>) -> Result<(), Problem> {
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
