//! What gas does beyond feeling gravity.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};
use crate::units::{Dimension, Units};

choice! {
    /// How the gas's pressure follows its density.
    pub enum GasModel {
        /// Gas has no pressure, and feels gravity alone.
        None = "none",
        /// An ideal gas that keeps the heat of its compression and shocks.
        Adiabatic = "adiabatic",
        /// Gas that cools at once, and so stays at one temperature.
        Isothermal = "isothermal",
        /// A galaxy's gas: isothermal where it is thin, and stiffer where it is dense.
        Interstellar = "interstellar",
    }
}

/// What gas does beyond feeling gravity. Densities are in hydrogen atoms a cubic centimetre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GasSettings {
    /// How the pressure follows the density.
    pub model: GasModel,
    /// Whether dense gas turns into stars. By default `interstellar` gas does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub star_formation: Option<bool>,
    /// The adiabatic index of `adiabatic` gas.
    pub gamma: f64,
    /// The speed of sound in `isothermal` gas, and in thin `interstellar` gas. By default 10 km/s.
    #[serde(deserialize_with = "quantity::speed", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub sound_speed: Option<f64>,
    /// The density from which the pressure of `interstellar` gas rises faster.
    pub stiff_density: f64,
    /// The density above which stars form.
    pub star_density: f64,
    /// The share of dense gas that becomes stars in a free-fall time.
    pub star_efficiency: f64,
    /// The density above which that share rises as the root of the density.
    pub burst_density: f64,
    /// The shortest smoothing length. By default none for `adiabatic` gas, and otherwise the softening.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub least_smoothing: Option<f64>,
    /// The strength of the viscosity that turns shocks into heat.
    pub viscosity: f64,
    /// A particle's step is at most this share of the time that a signal takes to cross its smoothing length.
    pub courant: f64,
    /// Whether the bodies attract each other. Shock tests do without.
    pub gravity: bool,
}

impl Default for GasSettings {
    fn default() -> Self {
        Self {
            model: GasModel::None,
            star_formation: None,
            gamma: 5.0 / 3.0,
            sound_speed: None,
            stiff_density: 1.0,
            star_density: 0.1,
            star_efficiency: 0.015,
            burst_density: 25.0,
            least_smoothing: None,
            viscosity: 0.8,
            courant: 0.3,
            gravity: true,
        }
    }
}

impl GasSettings {
    pub fn validate(&self) -> Result<(), SettingError> {
        within("gas.gamma", self.gamma, 1.001..=3.0)?;
        self.sound_speed.map_or(Ok(()), |speed| within("gas.sound_speed", speed, 1e-30..=1e30))?;
        within("gas.stiff_density", self.stiff_density, 1e-3..=1e6)?;
        within("gas.star_density", self.star_density, 1e-3..=1e6)?;
        within("gas.star_efficiency", self.star_efficiency, 0.0..=1.0)?;
        within("gas.burst_density", self.burst_density, 1e-3..=1e12)?;
        self.least_smoothing.map_or(Ok(()), |length| within("gas.least_smoothing", length, 0.0..=1e60))?;
        within("gas.viscosity", self.viscosity, 0.0..=4.0)?;
        within("gas.courant", self.courant, 0.01..=0.5)
    }

    /// Refuses what needs a physical scale, in units that have none.
    pub fn check_units(&self, units: Units) -> Result<(), SettingError> {
        let needs_scale = "needs real densities; put `units = \"galactic\"` at the top of the scene, or give --units";
        match self.model {
            _ if units.unit(Dimension::Length).is_some() => Ok(()),
            GasModel::Interstellar => {
                Err(SettingError::new("gas.model", format!("is `interstellar`, which {needs_scale}")))
            }
            _ if self.forms_stars() => Err(SettingError::new("gas.star_formation", needs_scale)),
            GasModel::Isothermal if self.sound_speed.is_none() => Err(SettingError::new(
                "gas.sound_speed",
                "is missing, and `nbody` units have no default; give a number",
            )),
            _ => Ok(()),
        }
    }

    pub fn is_on(&self) -> bool {
        self.model != GasModel::None
    }

    pub fn forms_stars(&self) -> bool {
        self.is_on() && self.star_formation.unwrap_or(self.model == GasModel::Interstellar)
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
