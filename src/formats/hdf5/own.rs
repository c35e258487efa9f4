//! The `/Holmberg` group, which other codes pass over: what GADGET's layout has no place for, and
//! the scene and checkpoint that make a snapshot a restart file.
//!
//! Users edit snapshots with h5py and leave this group as it was. A checksum tells
//! when that has happened, so that a stale checkpoint never silently undoes their edit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::draft::DraftGroup;
use super::store::Store;
use crate::bodies::{Bodies, Population};
use crate::columns::Columns;
use crate::domain::Domain;
use crate::formats::columns::{FORCES, OutputColumns, Rows};
use crate::formats::contents::zeroed;
use crate::formats::gadget_types::keeps_order;
use crate::formats::{ParticleFile, Problem, Writing};
use crate::units::Units;

pub const GROUP: &str = "Holmberg";
const VERSION: i32 = 1;

/// Stored as JSON in the dataset `Description`.
#[derive(Serialize, Deserialize)]
struct Description {
    units: Units,
    populations: Vec<Population>,
    names: BTreeMap<usize, String>,
    /// If not, `ParticleIDs` were made up for the sake of other codes.
    has_ids: bool,
    softening: Option<f64>,
    dt: Option<f64>,
    checksum: u32,
    /// One for each column by its name, since a reader may want only some of them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    column_checksums: BTreeMap<String, u32>,
    /// The box of atoms.
    #[serde(default, rename = "box", skip_serializing_if = "Option::is_none")]
    domain: Option<Domain>,
}

impl Description {
    fn is_current(&self, bodies: &Bodies, columns: &Columns, checkpoint: Option<&[u8]>) -> bool {
        self.checksum == checksum(bodies, checkpoint)
            && columns.iter().all(|(column, values)| {
                self.column_checksums.get(column.name).is_none_or(|&sum| sum == column_checksum(Rows::of(values)))
            })
    }
}

fn column_checksum(rows: Rows) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(rows.bytes());
    crc.sum()
}

fn checksum(bodies: &Bodies, checkpoint: Option<&[u8]>) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(checkpoint.unwrap_or_default());
    crc.update(&bodies.time.to_le_bytes());
    crc.update(bytemuck::cast_slice(&bodies.masses));
    crc.update(bytemuck::cast_slice(&bodies.positions));
    crc.update(bytemuck::cast_slice(&bodies.velocities));
    crc.sum()
}

/// `types` lists the bodies of each type, and so their order in the file.
pub fn fill(
    group: &mut DraftGroup,
    bodies: &Bodies,
    columns: &OutputColumns,
    types: &[Vec<usize>],
    Writing { options, domain, .. }: &Writing,
) {
    let state = columns.iter().filter(|(column, _)| !FORCES.contains(column));
    let description = Description {
        units: bodies.units,
        populations: bodies.populations.clone(),
        names: bodies.names.clone(),
        has_ids: bodies.ids.is_some(),
        softening: options.settings.map(|settings| settings.softening),
        dt: options.settings.filter(|_| options.restart.is_some()).map(|settings| settings.dt),
        checksum: checksum(bodies, options.restart),
        column_checksums: state.map(|&(column, rows)| (column.name.to_owned(), column_checksum(rows))).collect(),
        domain: *domain,
    };
    group.integer("FormatVersion", VERSION);
    group.array("Description", &serde_json::to_vec(&description).unwrap_or_default(), 1);
    group.array("PopulationOfBody", &bodies.population_of, 1);
    if !keeps_order(types) {
        let mut rows = vec![0_u32; bodies.len()];
        types.iter().flatten().enumerate().for_each(|(row, &index)| rows[index] = row as u32);
        group.array("RowOfBody", &rows, 1);
    }
    for (name, bytes) in [("Scene", options.scene.map(str::as_bytes)), ("Checkpoint", options.restart)] {
        bytes.filter(|bytes| !bytes.is_empty()).into_iter().for_each(|bytes| group.array(name, bytes, 1));
    }
}

/// Puts back what `fill` stored, and returns the units; `None` if the group no longer fits the bodies.
pub fn restore(store: &Store, file: &mut ParticleFile, columns: &mut Columns) -> Result<Option<Units>, Problem> {
    let damaged = |name: &str, what: String| Problem::at(format!("/{GROUP}/{name}"), what);
    let version = store.attributes(GROUP)?.get("FormatVersion").and_then(|values| values.first().copied());
    if version != Some(VERSION.into()) {
        let found = version.map_or("missing".to_owned(), |version| version.to_string());
        return Err(damaged(
            "FormatVersion",
            format!("it is {found}, and this Holmberg reads version {VERSION}; use a newer one"),
        ));
    }
    let optional = |name| store.array(GROUP, name);
    let needed = |name| optional(name)?.ok_or_else(|| damaged(name, "it is missing".into()));
    let description: Description = serde_json::from_slice(&needed("Description")?.bytes()?)
        .map_err(|error| damaged("Description", error.to_string()))?;
    let bodies = &mut file.bodies;
    let count = bodies.len();
    let population_of = needed("PopulationOfBody")?;
    if population_of.rows() != count as u64 {
        file.notices
            .push("bodies were added or removed since Holmberg wrote this, so it is read as a plain snapshot".into());
        return Ok(None);
    }

    population_of.read_integers(&mut bodies.population_of, |index| index as u16)?;
    let has_gaps = bodies.population_of.iter().any(|&index| usize::from(index) >= description.populations.len());
    let has_bad_softening = description.populations.iter().any(|p| p.softening.is_some_and(|length| length < 0.0));
    if has_gaps || has_bad_softening || description.names.keys().any(|&index| index >= count) {
        return Err(damaged("Description", "it does not describe these bodies".into()));
    }
    bodies.ids = bodies.ids.take().filter(|_| description.has_ids);
    if let Some(array) = optional("RowOfBody")? {
        let mut rows: Vec<u32> = zeroed(count as u64)?;
        array.read_integers(&mut rows, |row| row as u32)?;
        reorder(bodies, &rows).ok_or_else(|| damaged("RowOfBody", "it does not name each row once".into()))?;
        *columns = columns.select(rows.iter().map(|&row| row as usize));
    }
    (bodies.populations, bodies.names) = (description.populations.clone(), description.names.clone());
    (file.softening, file.dt) = (description.softening, description.dt);
    description.domain.iter().for_each(|domain| domain.store(columns));

    let bytes = |name| optional(name)?.map(|array| array.bytes()).transpose();
    let (scene, checkpoint) = (bytes("Scene")?, bytes("Checkpoint")?);
    if (scene.is_some() || checkpoint.is_some()) && !description.is_current(bodies, columns, checkpoint.as_deref()) {
        file.notices.push("the file was changed since Holmberg wrote it, so a new run starts from its bodies".into());
        return Ok(Some(description.units));
    }
    file.scene = scene.map(String::from_utf8).transpose().map_err(|error| damaged("Scene", error.to_string()))?;
    file.restart = checkpoint;
    Ok(Some(description.units))
}

/// One column at a time, which keeps the peak of memory low. `None` unless `rows` is a permutation.
fn reorder(bodies: &mut Bodies, rows: &[u32]) -> Option<()> {
    fn gather<T: Copy>(values: &mut Vec<T>, rows: &[u32]) {
        *values = rows.iter().map(|&row| values[row as usize]).collect();
    }
    let mut seen = vec![false; rows.len()];
    rows.iter().try_for_each(|&row| (!std::mem::replace(seen.get_mut(row as usize)?, true)).then_some(()))?;
    gather(&mut bodies.masses, rows);
    gather(&mut bodies.positions, rows);
    gather(&mut bodies.velocities, rows);
    bodies.ids.iter_mut().for_each(|ids| gather(ids, rows));
    Some(())
}
