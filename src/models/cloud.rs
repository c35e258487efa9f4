//! The clouds of the classic CUDA `nbody` demo, which are far from equilibrium on purpose.
//!
//! The demo gives each body a unit mass. Here the total is fixed instead, so that the motion is the
//! same at any body count.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::draw::Batch;
use super::model::{Component, Model, Shape};
use super::{checked, checked_length, checked_mass};
use crate::bodies::PopulationKind;
use crate::choice::choice;
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

choice! {
    /// How a cloud starts.
    pub enum CloudModel {
        /// A spinning shell, from 2.5 to 4 scale radii out.
        Shell = "shell",
        /// A ball with random velocities.
        Random = "random",
        /// A ball whose speeds grow with the distance from its centre.
        Expand = "expand",
    }
}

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

#[derive(Clone, Debug)]
pub(super) struct CloudShape {
    model: CloudModel,
    scale_radius: f64,
    speed: f64,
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

impl CloudShape {
    pub fn draw(&self, batch: &mut Batch) {
        batch.fill(|_, _, random| {
            let place = match self.model {
                CloudModel::Shell => random.direction() * DVec3::from([(); 3].map(|()| 2.5 + 1.5 * random.uniform())),
                CloudModel::Random | CloudModel::Expand => random.in_ball(),
            };
            let motion = match self.model {
                CloudModel::Shell => place.cross(DVec3::Z),
                CloudModel::Random => random.in_ball(),
                CloudModel::Expand => place,
            };
            (self.scale_radius * place, self.speed * motion)
        });
        batch.recenter();
    }
}
