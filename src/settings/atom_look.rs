//! What the `spheres` style shows of atoms.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};

/// What the `spheres` style shows of atoms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AtomLook {
    /// Whether the edges of the box are drawn.
    #[serde(rename = "box")]
    pub shows_box: bool,
    /// The share of the box that is cut away, from 0 to 1.
    pub slice: f64,
    /// The side that it is cut from.
    #[schemars(with = "[f64; 3]")]
    pub slice_from: DVec3,
    /// Leaves out the atoms of the perfect crystal, to show the defects.
    pub hide_crystal: bool,
    /// The ends of the colour bar; left out, they follow the atoms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}

impl Default for AtomLook {
    fn default() -> Self {
        Self { shows_box: true, slice: 0.0, slice_from: DVec3::NEG_Y, hide_crystal: false, range: None }
    }
}

impl AtomLook {
    pub fn validate(&self) -> Result<(), SettingError> {
        within("look.atoms.slice", self.slice, 0.0..=1.0)?;
        if self.slice_from.try_normalize().is_none() {
            return Err(SettingError::new("look.atoms.slice_from", "must be a direction, such as [0, -1, 0]"));
        }
        match self.range {
            Some([low, high]) if !(1e-9..1e15).contains(&(high - low)) => {
                Err(SettingError::new("look.atoms.range", "must be two numbers, with the lower first"))
            }
            _ => Ok(()),
        }
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
