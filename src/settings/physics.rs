//! Everything that decides how bodies move.

use serde::{Deserialize, Serialize};

use super::{Potential, SettingError, SimulationSettings};

/// What forces and operators are chosen from. A scene spreads it over several tables, and a checkpoint holds it whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    pub settings: SimulationSettings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub potentials: Vec<Potential>,
}

impl Physics {
    pub fn validate(&self) -> Result<(), SettingError> {
        self.settings.validate()?;
        Potential::validate_all(&self.potentials)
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
        *self != other.with(&SimulationSettings { dt, integrator, damping, ..other.settings.clone() })
    }
}

/// Bodies under their own gravity alone.
impl From<&SimulationSettings> for Physics {
    fn from(settings: &SimulationSettings) -> Self {
        Self::default().with(settings)
    }
}
