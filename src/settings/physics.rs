//! Everything that decides how bodies move.

use serde::{Deserialize, Serialize};

use super::{AtomSettings, GasSettings, Potential, Precision, SettingError, SimulationSettings};
use crate::integrators::Integrator;

/// What forces and operators are chosen from. A scene spreads it over several tables, and a checkpoint holds it whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    pub settings: SimulationSettings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub potentials: Vec<Potential>,
    #[serde(default, skip_serializing_if = "GasSettings::is_default")]
    pub gas: GasSettings,
    /// Present if the bodies are atoms, which feel nothing else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub atoms: Option<AtomSettings>,
    /// For a run that draws random numbers as it goes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Set only where that matters: for gas.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_backwards: bool,
}

impl Physics {
    pub fn validate(&self) -> Result<(), SettingError> {
        self.settings.validate()?;
        self.gas.validate()?;
        self.atoms.iter().try_for_each(AtomSettings::validate)?;
        if let Some(key) = self.settings.foreign_key(self.atoms.is_some()) {
            return Err(if self.atoms.is_some() {
                AtomSettings::refusal_of(key)
            } else {
                SettingError::new(key, "is for atoms, and these bodies are under gravity")
            });
        }
        Potential::validate_all(&self.potentials)
    }

    /// What keeps gas from having pressure under these settings, if anything does.
    pub fn obstacle_to_gas(&self) -> Option<&'static str> {
        match &self.settings {
            _ if self.is_backwards => Some("going backwards"),
            settings if settings.precision == Precision::Double => Some("in double precision"),
            settings if settings.integrator != Integrator::default() => Some("with an integrator other than leapfrog"),
            _ => None,
        }
    }

    /// Whether gas has pressure, if there is any.
    pub fn has_hydrodynamics(&self) -> bool {
        self.gas.is_on() && self.obstacle_to_gas().is_none()
    }

    /// The same physics under other settings.
    pub fn with(&self, settings: &SimulationSettings) -> Self {
        let mut physics = self.clone();
        physics.settings.clone_from(settings);
        physics
    }

    /// Whether `other` differs in more than how a step is taken, so that forces must be planned again.
    pub fn differs_in_forces(&self, other: &Self) -> bool {
        let SimulationSettings { dt, integrator, damping, .. } = self.settings;
        self.has_hydrodynamics() != other.has_hydrodynamics()
            || *self != other.with(&SimulationSettings { dt, integrator, damping, ..other.settings.clone() })
    }
}

/// Bodies under their own gravity alone.
impl From<&SimulationSettings> for Physics {
    fn from(settings: &SimulationSettings) -> Self {
        Self::default().with(settings)
    }
}
