//! Galaxies to start from. Their values are in presets.toml, written as a scene would write them.

use std::collections::BTreeMap;

use super::Galaxy;
use crate::choice::choice;
use crate::units::{Units, quantity};

choice! {
    /// A galaxy to start from.
    pub enum Preset {
        /// A large spiral like our own, with its whole dark halo.
        MilkyWay = "milky-way",
        /// A larger spiral with a heavier bulge, like M31.
        Andromeda = "andromeda",
        /// A spiral in a compact halo, as in the classic merger studies. It needs the fewest bodies.
        Spiral = "spiral",
        /// A small, thick disc with no bulge, ruled by its dark halo.
        Dwarf = "dwarf",
        /// A round galaxy of old stars in a dark halo.
        Elliptical = "elliptical",
    }
}

impl Preset {
    /// Its values in `units`, or `None` if those have no physical scale.
    pub(super) fn galaxy(self, units: Units) -> Option<Galaxy> {
        let read = || toml::from_str::<BTreeMap<String, Galaxy>>(include_str!("presets.toml"));
        quantity::with_units(units, read).ok()?.remove(self.name())
    }
}
