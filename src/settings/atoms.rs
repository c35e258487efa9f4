//! What atoms feel, and what holds their temperature, pressure or strain.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, SimulationSettings, within};
use crate::choice::choice;
use crate::interatomic::Interatomic;
use crate::units::quantity::{self, Quantity};

choice! {
    /// What holds the temperature.
    pub enum Thermostat {
        /// Nothing: the energy is constant.
        None = "none",
        /// Friction and random kicks on every atom.
        Langevin = "langevin",
    }
}

choice! {
    /// What holds the pressure, by scaling the periodic axes that are not being strained.
    pub enum Barostat {
        /// Nothing: those axes keep their lengths.
        None = "none",
        /// They scale alike, as suits a fluid.
        Isotropic = "isotropic",
        /// Each scales by its own pressure, as suits a solid.
        Anisotropic = "anisotropic",
    }
}

/// Makes the bodies atoms. In `metal` units, energies are in eV.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AtomSettings {
    /// `lennard-jones`, `copper`, `iron`, `tungsten`, `tungsten-fs`, or an EAM table's path from the scene's folder.
    pub potential: String,
    /// The element of each type of atom, such as `["Cu", "Ni"]`. By default they go by their names or masses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<String>,
    /// Which of the box's three edges are periodic. By default those that the file names, or all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub periodic: Option<[bool; 3]>,
    /// The range of the Lennard-Jones force. By default 2.5 σ.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub cutoff: Option<f64>,
    /// The depth of the Lennard-Jones well. In `lj` units it is 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epsilon: Option<f64>,
    /// The distance at which the Lennard-Jones energy is zero. In `lj` units it is 1 by default.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub sigma: Option<f64>,
    /// How far past the cutoff neighbours are listed. By default 0.3 σ, or 0.6 Å.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub skin: Option<f64>,
    #[serde(skip)]
    pub loaded: Loaded,
}

/// The potential that the settings name, which is no part of their value.
#[derive(Clone, Default)]
pub struct Loaded(pub Option<Arc<Interatomic>>);

impl PartialEq for Loaded {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Loaded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Loaded")
    }
}

impl AtomSettings {
    /// For a key that only gravity has a use for.
    pub fn refusal_of(key: impl Into<String>) -> SettingError {
        let problem = "is for gravity, and these are atoms: they feel only `atoms.potential`, and all take one leapfrog \
            step on the GPU. Remove it";
        SettingError::new(key, problem)
    }

    pub fn validate(&self) -> Result<(), SettingError> {
        let limits = [
            ("atoms.cutoff", self.cutoff, 1e-3..=1e3),
            ("atoms.epsilon", self.epsilon, 1e-9..=1e6),
            ("atoms.sigma", self.sigma, 0.01..=100.0),
            ("atoms.skin", self.skin, 1e-3..=100.0),
        ];
        limits.into_iter().try_for_each(|(key, value, range)| value.map_or(Ok(()), |value| within(key, value, range)))
    }
}

impl SimulationSettings {
    pub(super) fn validate_driving(&self) -> Result<(), SettingError> {
        within("simulation.temperature", self.temperature.unwrap_or(0.0), 0.0..=1e8)?;
        within("simulation.thermostat_time", self.thermostat_time, 1e-6..=1e9)?;
        within("simulation.pressure", self.pressure, -1e9..=1e9)?;
        within("simulation.barostat_time", self.barostat_time, 1e-3..=1e9)?;
        self.strain_rate.iter().try_for_each(|&rate| within("simulation.strain_rate", rate, -100.0..=100.0))?;
        if self.thermostat != Thermostat::None && self.temperature.is_none() {
            return Err(SettingError::new(
                "simulation.thermostat",
                "has nothing to hold; give `simulation.temperature`",
            ));
        }
        Ok(())
    }

    /// The temperature that a thermostat holds, if there is one.
    pub(crate) fn held_temperature(&self) -> Option<f64> {
        self.temperature.filter(|_| self.thermostat != Thermostat::None)
    }

    pub(crate) fn drives_box(&self) -> bool {
        self.barostat != Barostat::None || self.strain_rate != [0.0; 3]
    }

    /// Refuses to press or pull on a box along edges that are not periodic.
    pub(crate) fn check_box(&self, periodic: [bool; 3]) -> Result<(), SettingError> {
        if (0..3).any(|axis| self.strain_rate[axis] != 0.0 && !periodic[axis]) {
            return Err(SettingError::new("simulation.strain_rate", "pulls on an axis that is not periodic"));
        }
        if self.barostat != Barostat::None && !periodic.contains(&true) {
            return Err(SettingError::new("simulation.barostat", "needs a periodic axis to press on"));
        }
        Ok(())
    }

    /// The first key that is set and is for gravity alone, or else for atoms alone.
    pub(crate) fn foreign_key(&self, are_atoms: bool) -> Option<String> {
        const OF_ATOMS: [&str; 7] =
            ["thermostat", "temperature", "thermostat_time", "barostat", "pressure", "barostat_time", "strain_rate"];
        let set = super::SettingsChange::between(&Self::default(), self);
        let is_foreign = |key: &&str| *key != "dt" && OF_ATOMS.contains(key) != are_atoms;
        set.keys().into_iter().find(is_foreign).map(|key| format!("simulation.{key}"))
    }
}
