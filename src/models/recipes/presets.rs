//! Galaxies to start from. Their values are in presets.toml, written as a scene would write them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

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
    pub(super) fn recipe<T: DeserializeOwned>(self, units: Units) -> Option<T> {
        let read = || toml::from_str::<BTreeMap<String, T>>(include_str!("presets.toml"));
        quantity::with_units(units, read).ok()?.remove(self.name())
    }
}

/// The factors on a preset's masses and on those that the scene gives.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    pub preset: f64,
    pub given: f64,
}

impl Scaling {
    pub fn mass(self, given: Option<f64>, preset: Option<f64>) -> Option<f64> {
        given.map(|mass| mass * self.given).or(preset.map(|mass| mass * self.preset))
    }

    /// Sizes keep the preset's densities, and so its orbital periods and the step that suits them.
    pub fn length(self, given: Option<f64>, preset: Option<f64>) -> Option<f64> {
        given.or(preset.map(|length| length * self.preset.cbrt()))
    }
}
