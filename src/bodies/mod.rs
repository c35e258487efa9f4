//! A set of bodies in double precision and in the user's own units.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::units::{Dimension, Units};

/// What a population is made of. This decides its colour, and how `Rigid` bodies move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PopulationKind {
    /// Dark matter.
    Halo,
    /// The old stars of a disc.
    Disc,
    /// The old stars of a bulge or an elliptical galaxy.
    Bulge,
    /// A disc's thin, bright, blue stars.
    YoungStars,
    /// A disc's absorbing dust.
    Dust,
    /// Gas, which feels gravity alone unless its scene gives it a `gas.model`.
    Gas,
    /// Stars, or bodies of which nothing more is known.
    #[default]
    Stars,
    /// A black hole.
    BlackHole,
    /// Softened masses that move as one and stand for a galaxy's whole potential.
    Rigid,
}

/// A named group of bodies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// Unique within one set of bodies.
    pub name: String,
    /// What the bodies are.
    pub kind: PopulationKind,
    /// The galaxy that they started in.
    pub galaxy: Option<String>,
    /// Their own Plummer softening length, in place of the simulation's.
    pub softening: Option<f64>,
}

impl Population {
    /// A population of no galaxy, which uses the simulation's softening.
    pub fn new(name: impl Into<String>, kind: PopulationKind) -> Self {
        Self { name: name.into(), kind, galaxy: None, softening: None }
    }
}

/// Bodies at one moment. Every per-body vector has the same length and order.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub struct Bodies {
    /// The units of every number here.
    pub units: Units,
    /// The moment that the positions and velocities belong to.
    pub time: f64,
    /// Masses; zero makes a tracer, which feels gravity and exerts none.
    pub masses: Vec<f64>,
    /// Positions.
    pub positions: Vec<DVec3>,
    /// Velocities.
    pub velocities: Vec<DVec3>,
    /// Each body's index into `populations`.
    pub population_of: Vec<u16>,
    /// The groups that the bodies fall into.
    pub populations: Vec<Population>,
    /// Identifiers, when the source had them.
    pub ids: Option<Vec<u64>>,
    /// Names by body index, for the few bodies that have one.
    pub names: BTreeMap<usize, String>,
}

impl Bodies {
    /// An empty set at time zero.
    pub fn new(units: Units) -> Self {
        Self { units, ..Self::default() }
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.masses.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.masses.is_empty()
    }

    /// Adds a population and returns its index. Past 65,536 of them, the last one is shared.
    pub fn add_population(&mut self, population: Population) -> u16 {
        let Ok(index) = u16::try_from(self.populations.len()) else {
            return u16::MAX;
        };
        self.populations.push(population);
        index
    }

    /// Adds one body to the population with the given index.
    pub fn push(&mut self, mass: f64, position: DVec3, velocity: DVec3, population: u16) {
        if let Some(ids) = &mut self.ids {
            ids.push(ids.iter().max().map_or(1, |last| last.wrapping_add(1)));
        }
        self.masses.push(mass);
        self.positions.push(position);
        self.velocities.push(velocity);
        self.population_of.push(population);
    }

    /// Adds `other`, which is in the same units, after these bodies.
    pub fn append(&mut self, other: Bodies) {
        let offset = self.len();
        self.ids = match (self.ids.take(), other.ids) {
            (_, theirs) if offset == 0 => theirs,
            (Some(mut ours), _) => {
                // Numbering on from the largest keeps identifiers unique.
                let last = ours.iter().copied().max().unwrap_or(0);
                ours.extend((1..=other.masses.len() as u64).map(|n| last.wrapping_add(n)));
                Some(ours)
            }
            (None, _) => None,
        };
        let renumbered: Vec<u16> = other.populations.into_iter().map(|p| self.add_population(p)).collect();
        self.population_of.extend(other.population_of.iter().map(|&p| renumbered[usize::from(p)]));
        self.names.extend(other.names.into_iter().map(|(index, name)| (index + offset, name)));
        self.masses.extend(other.masses);
        self.positions.extend(other.positions);
        self.velocities.extend(other.velocities);
    }

    /// The bodies at `indices`, in that order, with every population kept.
    pub fn select(&self, indices: &[usize]) -> Bodies {
        fn pick<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().map(|&index| values[index]).collect()
        }
        let name = |(new, old): (usize, &usize)| Some((new, self.names.get(old)?.clone()));
        Bodies {
            units: self.units,
            time: self.time,
            masses: pick(&self.masses, indices),
            positions: pick(&self.positions, indices),
            velocities: pick(&self.velocities, indices),
            population_of: pick(&self.population_of, indices),
            populations: self.populations.clone(),
            ids: self.ids.as_ref().map(|ids| pick(ids, indices)),
            names: indices.iter().enumerate().filter_map(name).collect(),
        }
    }

    /// The population of the body at `index`.
    pub fn population(&self, index: usize) -> &Population {
        &self.populations[usize::from(self.population_of[index])]
    }

    /// The names of the galaxies, in the order that their populations come.
    pub fn galaxies(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.populations.iter().filter_map(|p| p.galaxy.as_deref()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The same bodies in other units, or `None` if only one of the two has a physical scale.
    pub fn converted_to(mut self, units: Units) -> Option<Bodies> {
        let from = self.units;
        let mass = from.factor_to(units, Dimension::Mass)?;
        let length = from.factor_to(units, Dimension::Length)?;
        let speed = from.factor_to(units, Dimension::Speed)?;
        self.masses.iter_mut().for_each(|m| *m *= mass);
        self.positions.iter_mut().for_each(|x| *x *= length);
        self.velocities.iter_mut().for_each(|v| *v *= speed);
        self.populations.iter_mut().filter_map(|p| p.softening.as_mut()).for_each(|e| *e *= length);
        self.time *= length / speed;
        self.units = units;
        Some(self)
    }

    /// Takes populations and names from `labelled`, the same bodies as a scene describes them.
    ///
    /// They are matched through [`Bodies::row_of_id`], where a body without an id counts from 1 as in an exported
    /// file, or else by row.
    /// Returns false, and changes nothing, if they are not the same bodies.
    pub(crate) fn label_like(&mut self, labelled: &Bodies, row_of_id: Option<&HashMap<u64, usize>>) -> bool {
        let row_of = |index: usize| match row_of_id {
            Some(rows) => rows.get(&labelled.ids.as_ref().map_or(index as u64 + 1, |ids| ids[index])).copied(),
            None => Some(index),
        };
        let rows: Option<Vec<usize>> = (0..labelled.len()).map(row_of).collect();
        let Some(rows) = rows.filter(|rows| rows.len() == self.len()) else { return false };
        self.populations.clone_from(&labelled.populations);
        rows.iter().zip(&labelled.population_of).for_each(|(&row, &population)| self.population_of[row] = population);
        self.names = labelled.names.iter().map(|(&index, name)| (rows[index], name.clone())).collect();
        true
    }

    /// `None` unless each body has an id of its own.
    pub(crate) fn row_of_id(&self) -> Option<HashMap<u64, usize>> {
        Some(self.ids.as_ref()?.iter().copied().zip(0..).collect::<HashMap<_, _>>())
            .filter(|rows| rows.len() == self.len())
    }

    pub(crate) fn has_rigid_galaxies(&self) -> bool {
        self.populations.iter().any(|population| population.kind == PopulationKind::Rigid)
    }

    /// Tells one state from another by a sample of it.
    pub(crate) fn checksum(&self) -> u32 {
        let mut crc = flate2::Crc::new();
        crc.update(&self.time.to_le_bytes());
        for row in (0..self.len()).step_by(self.len().div_ceil(1 << 16).max(1)) {
            crc.update(bytemuck::bytes_of(&[
                self.positions[row],
                self.velocities[row],
                DVec3::splat(self.masses[row]),
            ]));
        }
        crc.sum()
    }

    /// The sum of the masses.
    pub fn total_mass(&self) -> f64 {
        self.masses.iter().sum()
    }

    /// The mass-weighted mean position; the plain mean if all are tracers.
    pub fn center_of_mass(&self) -> DVec3 {
        let mass = self.total_mass();
        if mass > 0.0 {
            self.masses.iter().zip(&self.positions).map(|(m, x)| *m * *x).sum::<DVec3>() / mass
        } else {
            self.positions.iter().sum::<DVec3>() / self.len().max(1) as f64
        }
    }

    /// Σ m v² / 2.
    pub fn kinetic_energy(&self) -> f64 {
        0.5 * self.masses.iter().zip(&self.velocities).map(|(m, v)| m * v.length_squared()).sum::<f64>()
    }

    /// Σ m v.
    pub fn momentum(&self) -> DVec3 {
        self.masses.iter().zip(&self.velocities).map(|(m, v)| *m * *v).sum()
    }

    /// Σ m x × v, about the origin.
    pub fn angular_momentum(&self) -> DVec3 {
        (0..self.len()).map(|i| self.masses[i] * self.positions[i].cross(self.velocities[i])).sum()
    }
}

/// The value that a `fraction` of `values` lie below; zero if there are none. Reorders `values`.
pub(crate) fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };
    let place = fraction.clamp(0.0, 1.0) * last as f64;
    let (_, &mut lower, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let upper = above.iter().copied().min_by(f64::total_cmp).unwrap_or(lower);
    lower + (upper - lower) * place.fract()
}

/// The median of each coordinate: a centre that tidal tails and escapers do not drag.
pub(crate) fn median_point(points: &[DVec3]) -> DVec3 {
    let median = |axis: usize| quantile(&mut points.iter().map(|p| p[axis]).collect::<Vec<_>>(), 0.5);
    DVec3::new(median(0), median(1), median(2))
}

#[cfg(test)]
mod tests;
