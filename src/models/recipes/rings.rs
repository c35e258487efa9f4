//! The recipe of a galaxy's rings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_length, checked_mass};
use crate::models::model::{Component, Shape};
use crate::models::shapes::rings::RingShape;
use crate::models::shares::Share;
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
