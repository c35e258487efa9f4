//! A cloud's recipe.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_length, checked_mass};
use crate::models::model::{Component, Model, Shape};
use crate::models::shapes::cloud::{CloudModel, CloudShape};
use crate::models::shapes::gas_cloud::{GasCloudShape, GasForm};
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
    /// The sides of a `gas-box`.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub size: Option<DVec3>,
    /// The thermal energy of a unit of its gas's mass, in the scene's speed squared.
    pub internal_energy: Option<f64>,
    /// The heat of an explosion at the centre of its gas, in the scene's mass times speed squared.
    pub blast_energy: Option<f64>,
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
        let radius = || checked_length(format!("{key}.scale_radius"), self.scale_radius);
        let (kind, shape) = match self.model {
            CloudModel::GasBox => self.of_gas(&key, self.block(&key)?)?,
            CloudModel::GasBall => self.of_gas(&key, GasForm::Ball { radius: radius()?, slope: 0.0 })?,
            CloudModel::Evrard => self.of_gas(&key, GasForm::Ball { radius: radius()?, slope: 1.0 })?,
            model => {
                let of_gas = [("internal_energy", self.internal_energy), ("blast_energy", self.blast_energy)];
                if let Some((name, _)) = of_gas.iter().find(|(_, value)| value.is_some()) {
                    let problem = "is for gas; choose the `model` gas-box, gas-ball or evrard";
                    return Err(SettingError::new(format!("{key}.{name}"), problem));
                }
                let speed = checked(format!("{key}.speed"), self.speed, -1e30..=1e30)?;
                (PopulationKind::Stars, Shape::Cloud(CloudShape { model, scale_radius: radius()?, speed }))
            }
        };
        if self.size.is_some() && self.model != CloudModel::GasBox {
            return Err(SettingError::new(format!("{key}.size"), "is for a `gas-box`; a ball has a `scale_radius`"));
        }
        let component = Component::new(&key, name.clone(), kind, mass, shape);
        Model::new(&key, name, vec![component], [self.position, self.velocity], self.share)
    }

    fn block(&self, key: &str) -> Result<GasForm, SettingError> {
        let key = format!("{key}.size");
        let size = self.size.ok_or_else(|| SettingError::new(&key, "is missing; give the sides, such as [1, 1, 1]"))?;
        checked_length(key.clone(), Some(size.max_element()))?;
        checked(key, size.min_element(), 1e-3 * size.max_element()..=1e30)?;
        // Two boxes that meet at the origin then have clean faces there.
        Ok(GasForm::Block { size, starts_left: self.position.is_none_or(|position| position.x >= 0.0) })
    }

    fn of_gas(&self, key: &str, form: GasForm) -> Result<(PopulationKind, Shape), SettingError> {
        if self.speed != 0.0 {
            return Err(SettingError::new(
                format!("{key}.speed"),
                "is not for gas, which starts at rest or at its `velocity`",
            ));
        }
        let energy =
            |name: &str, value: Option<f64>| checked(format!("{key}.{name}"), value.unwrap_or(0.0), 0.0..=1e60);
        let internal_energy = energy("internal_energy", self.internal_energy)?;
        let blast_energy = energy("blast_energy", self.blast_energy)?;
        Ok((PopulationKind::Gas, Shape::GasCloud(GasCloudShape { form, internal_energy, blast_energy })))
    }
}
