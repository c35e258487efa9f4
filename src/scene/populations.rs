//! Naming a particle file's galaxies and populations, so that colours, following and plots work on it.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::settings::{SettingError, within};
use crate::units::grouped;
use crate::units::quantity::{self, Quantity};

/// Some of a file's bodies, and what to call them. A body must meet every condition that is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FilePopulation {
    /// Only bodies of this GADGET particle type, or of the file's population with this name.
    #[serde(rename = "type")]
    pub particle_type: Option<ParticleType>,
    /// Only the rows from the first to the last, both included and counting from 0.
    pub rows: Option<[u64; 2]>,
    /// Only the ids from the first to the last, both included.
    pub ids: Option<[u64; 2]>,
    /// Makes them one population with this name. Left out, they keep their own.
    pub name: Option<String>,
    /// The galaxy that they belong to.
    pub galaxy: Option<String>,
    /// What they are made of.
    pub kind: Option<PopulationKind>,
    /// Their own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
}

/// One of the populations that a file comes with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a GADGET particle type from 0 to 5, or the name of one of the file's populations")]
pub enum ParticleType {
    /// GADGET's number: 0 gas, 1 halo, 2 disc, 3 bulge, 4 stars, 5 boundary.
    Number(u8),
    /// The name that `holmberg info` shows.
    Name(String),
}

impl ParticleType {
    fn matches(&self, population: &Population) -> bool {
        match self {
            Self::Number(number) => population.name == crate::formats::type_name(usize::from(*number)),
            Self::Name(name) => {
                population.name.eq_ignore_ascii_case(&name.replace("disk", "disc")) || population.name == *name
            }
        }
    }
}

impl FilePopulation {
    fn applied_to(&self, old: &Population) -> Population {
        let in_galaxy = self.galaxy.as_ref().map(|galaxy| format!("{galaxy} {}", old.name));
        Population {
            name: self.name.clone().or(in_galaxy).unwrap_or_else(|| old.name.clone()),
            kind: self.kind.unwrap_or(old.kind),
            galaxy: self.galaxy.clone().or_else(|| old.galaxy.clone()),
            softening: self.softening.or(old.softening),
        }
    }
}

/// Moves bodies into the populations that `entries` name, and drops those left empty.
pub(super) fn rename(bodies: &mut Bodies, entries: &[FilePopulation]) -> Result<(), SettingError> {
    let (originals, original_of) = (bodies.populations.clone(), bodies.population_of.clone());
    for (entry, number) in entries.iter().zip(1..) {
        let key: String = format!("file.population.{number}");
        entry.softening.map_or(Ok(()), |softening| within(&format!("{key}.softening"), softening, 0.0..=1e60))?;
        if entry.ids.is_some() && bodies.ids.is_none() {
            return Err(SettingError::new(format!("{key}.ids"), "cannot be used, as the file has no ids; use `rows`"));
        }
        let of_type: Vec<bool> =
            originals.iter().map(|p| entry.particle_type.as_ref().is_none_or(|t| t.matches(p))).collect();
        let holds =
            |range: Option<[u64; 2]>, value: u64| range.is_none_or(|[first, last]| (first..=last).contains(&value));
        let mut moved: HashMap<u16, u16> = HashMap::new();
        for row in 0..bodies.len() {
            let id = bodies.ids.as_ref().map_or(0, |ids| ids[row]);
            if of_type[usize::from(original_of[row])] && holds(entry.rows, row as u64) && holds(entry.ids, id) {
                // A name gathers all of its bodies into one population.
                let old = bodies.population_of[row];
                let slot = moved.entry(if entry.name.is_some() { 0 } else { old });
                let new = slot
                    .or_insert_with(|| bodies.add_population(entry.applied_to(&bodies.populations[usize::from(old)])));
                bodies.population_of[row] = *new;
            }
        }
        if moved.is_empty() {
            return Err(SettingError::new(key, format!("picks no bodies; {}", describe(bodies, &originals))));
        }
    }
    merge_populations(bodies);
    Ok(())
}

fn describe(bodies: &Bodies, originals: &[Population]) -> String {
    let names: Vec<&str> = originals.iter().take(12).map(|population| population.name.as_str()).collect();
    let ids = bodies.ids.as_ref().and_then(|ids| Some(format!(", ids {} to {}", ids.iter().min()?, ids.iter().max()?)));
    let last_row = grouped(bodies.len().saturating_sub(1) as u64);
    format!("the file has rows 0 to {last_row}{}, and the types {}", ids.unwrap_or_default(), names.join(", "))
}

/// Drops empty populations, joins equal ones, and numbers those that still share a name.
fn merge_populations(bodies: &mut Bodies) {
    let mut is_used = vec![false; bodies.populations.len()];
    bodies.population_of.iter().for_each(|&index| is_used[usize::from(index)] = true);
    let mut kept: Vec<Population> = Vec::new();
    let mut renumber = |(population, is_used): (&Population, bool)| {
        let known = kept.iter().position(|other| other == population);
        if is_used && known.is_none() {
            kept.push(population.clone());
        }
        known.unwrap_or(kept.len().saturating_sub(1)) as u16
    };
    let renumbered: Vec<u16> = bodies.populations.iter().zip(is_used).map(&mut renumber).collect();
    bodies.population_of.iter_mut().for_each(|index| *index = renumbered[usize::from(*index)]);
    for index in (0..kept.len()).rev() {
        let earlier = kept[..index].iter().filter(|other| other.name == kept[index].name).count();
        if earlier > 0 {
            kept[index].name += &format!(" {}", earlier + 1);
        }
    }
    bodies.populations = kept;
}

/// A rigid body's softening is the size of its galaxy, so it is never cleared.
fn has_own_softening(population: &Population) -> bool {
    population.softening.is_some() && population.kind != PopulationKind::Rigid
}

pub(super) fn have_own_softening(bodies: &Bodies) -> bool {
    bodies.populations.iter().any(has_own_softening)
}

pub(crate) fn clear_softening(bodies: &mut Bodies) {
    bodies.populations.iter_mut().filter(|population| has_own_softening(population)).for_each(|p| p.softening = None);
}
