//! Flat, cold discs on circular orbits, as in the experiments of Holmberg and of the Toomres.

use std::f64::consts::TAU;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::draw::Batch;
use super::field::Pull;
use super::model::{Component, Shape};
use super::{Share, checked, checked_length, checked_mass};
use crate::bodies::PopulationKind;
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

/// The most bodies on counted rings, whose own gravity is summed pair by pair.
const MOST_COUNTED: usize = 5000;

/// Bodies on circular orbits in a galaxy's plane.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rings {
    /// The radius of the innermost orbit.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Quantity")]
    pub inner_radius: f64,
    /// The radius of the outermost orbit.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub outer_radius: Option<f64>,
    /// The bodies on each of a few evenly spaced rings. Left out, bodies cover the whole annulus evenly.
    pub counts: Option<Vec<u32>>,
    /// The mass of all the bodies, which needs `counts`. Left out, they are tracers.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// Without `counts`: their fraction of the galaxy's bodies.
    pub share: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct RingShape {
    inner_radius: f64,
    pub outer_radius: f64,
    counts: Option<Vec<u32>>,
}

impl Rings {
    pub(super) fn component(&self, key: &str, name: String) -> Result<Component, SettingError> {
        let outer_radius = checked_length(format!("{key}.outer_radius"), self.outer_radius)?;
        let inner_radius = checked(format!("{key}.inner_radius"), self.inner_radius, 0.0..=outer_radius)?;
        let mass = checked_mass(format!("{key}.mass"), self.mass.or(Some(0.0)))?;
        let shape = Shape::Rings(RingShape { inner_radius, outer_radius, counts: self.counts.clone() });
        let mut component = Component::new(key, name, PopulationKind::Disc, mass, shape).with(None, self.share)?;
        match &self.counts {
            Some(counts) => {
                let count = counts.iter().map(|&count| f64::from(count)).sum();
                checked(format!("{key}.counts"), count, 1.0..=MOST_COUNTED as f64)
                    .map_err(|error| SettingError::new(error.key, error.problem.replacen("is", "sums to", 1)))?;
                component.share = Share::fixed(count as usize);
            }
            None if mass > 0.0 => {
                let problem = "needs `counts`: a smooth cold disc with mass has no stable equilibrium, so use a `disc`";
                return Err(SettingError::new(format!("{key}.mass"), problem));
            }
            None => {}
        }
        Ok(component)
    }
}

impl RingShape {
    /// `gm` is G times the rings' own mass.
    pub fn draw(&self, pull: &Pull, gm: f64, softening: f64, batch: &mut Batch) {
        let on_circle = |radius: f64, angle: f64| radius * DVec3::new(angle.cos(), angle.sin(), 0.0);
        let orbit = |position: DVec3, own_pull: f64| {
            let radius = position.length();
            let speed = if radius > 0.0 { (radius * (pull.at(radius) + own_pull)).max(0.0).sqrt() } else { 0.0 };
            (position, speed * DVec3::Z.cross(position).normalize_or_zero())
        };
        let (inner, outer) = (self.inner_radius, self.outer_radius);
        let Some(counts) = &self.counts else {
            return batch.fill(|_, _, random| {
                let radius = (inner * inner + (outer * outer - inner * inner) * random.uniform()).sqrt();
                orbit(on_circle(radius, random.angle()), 0.0)
            });
        };

        let ring = |(ring, &count): (usize, &u32)| {
            let radius = outer - (outer - inner) * (counts.len() - 1 - ring) as f64 / (counts.len() - 1).max(1) as f64;
            (0..count).map(move |body| on_circle(radius, TAU * f64::from(body) / f64::from(count)))
        };
        let positions: Vec<DVec3> = counts.iter().enumerate().flat_map(ring).collect();
        batch.fill(|index, _, _| {
            let here = positions[index];
            let inward = |other: &DVec3| {
                let cubed = (here.distance_squared(*other) + softening * softening).powf(1.5);
                if cubed > 0.0 { (here - *other).dot(here.normalize_or_zero()) / cubed } else { 0.0 }
            };
            orbit(here, gm / positions.len() as f64 * positions.iter().map(inward).sum::<f64>())
        });
    }
}
