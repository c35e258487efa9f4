//! A collision with hidden settings, for a student to match.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

choice! {
    /// One of an encounter's settings, which a mystery may hide.
    pub enum Unknown {
        /// The time since the pericentre.
        Time = "time",
        /// The pericentre.
        Pericenter = "pericenter",
        /// The mass ratio.
        MassRatio = "mass-ratio",
        /// The first disc's inclination.
        Inclination = "inclination",
        /// The first disc's argument.
        Argument = "argument",
        /// The second disc's inclination.
        SecondInclination = "second-inclination",
    }
}

impl Unknown {
    /// Its name beside a slider.
    pub fn label(self) -> &'static str {
        match self {
            Self::Time => "Time after",
            Self::Pericenter => "Pericentre",
            Self::MassRatio => "Mass ratio",
            Self::Inclination => "Tilt of disc 1",
            Self::Argument => "Turn of disc 1",
            Self::SecondInclination => "Tilt of disc 2",
        }
    }
}

/// A picture of the scene's encounter with hidden settings, for the student to match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mystery {
    /// The hidden values are drawn from this, so they cannot be read in the file.
    pub seed: u32,
    /// Which settings are hidden. The student gets a slider for each.
    pub unknowns: Vec<Unknown>,
    /// The time since the pericentre that the student starts from.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Quantity")]
    pub after: f64,
}

impl Mystery {
    pub(super) fn validate(&self, key: &str) -> Result<(), SettingError> {
        if self.unknowns.is_empty()
            || self.unknowns.iter().enumerate().any(|(index, it)| self.unknowns[..index].contains(it))
        {
            return Err(SettingError::new(
                format!("{key}.unknowns"),
                "must name some settings to hide, once each, such as [\"pericenter\"]",
            ));
        }
        within(&format!("{key}.after"), self.after, 1e-60..=1e60)
    }
}
