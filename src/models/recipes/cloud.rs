//! A cloud's recipe.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_length, checked_mass};
use crate::models::model::{Component, Model, Shape};
use crate::models::shapes::cloud::{CloudModel, CloudShape};
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

/// A cloud of bodies out of equilibrium.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cloud {
    /// What plots and labels call it.
    pub name: Option<String>,
    /// How it starts.
    pub model: CloudModel,
    /// Its whole mass.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius of a ball, or the unit of a shell's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// The speed at one scale radius, or the largest random one.
    #[serde(deserialize_with = "quantity::speed")]
    #[schemars(with = "Quantity")]
    pub speed: f64,
    /// Its fraction of the scene's bodies. By default they go by mass.
    pub share: Option<f64>,
    /// Where its centre starts.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub position: Option<DVec3>,
    /// How its centre moves at the start.
    #[serde(deserialize_with = "quantity::speed")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub velocity: Option<DVec3>,
}

impl Cloud {
    /// Checks the recipe. `number` counts the scene's clouds from 1.
    pub(crate) fn resolve(&self, number: usize) -> Result<Model, SettingError> {
        let key = format!("cloud.{number}");
        let name = self.name.clone().unwrap_or_else(|| format!("Cloud {number}"));
        let mass = checked(format!("{key}.mass"), checked_mass(format!("{key}.mass"), self.mass)?, 1e-60..=1e60)?;
        let shape = CloudShape {
            model: self.model,
            scale_radius: checked_length(format!("{key}.scale_radius"), self.scale_radius)?,
            speed: checked(format!("{key}.speed"), self.speed, -1e30..=1e30)?,
        };
        let component = Component::new(&key, name.clone(), PopulationKind::Stars, mass, Shape::Cloud(shape));
        Model::new(&key, name, vec![component], [self.position, self.velocity], self.share)
    }
}
