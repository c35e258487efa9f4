//! Initial conditions: spheres, disc galaxies and clouds, and the orbits that bring them together.
//!
//! A recipe ([`Galaxy`], [`Sphere`], [`Cloud`]) is what a scene file says. It resolves into a
//! [`Model`], a checked list of components, which is cheap enough for a slider. Drawing a model's
//! bodies finds the softened potential of all its components, and gives each the velocities that
//! hold it still there.

mod cloud;
mod disc;
mod draw;
mod eddington;
mod encounter;
mod field;
mod galaxy;
mod model;
mod presets;
mod profile;
mod random;
mod rigid;
mod rings;
mod shares;
mod sphere;
#[cfg(test)]
mod tests;

pub use cloud::Cloud;
pub use disc::{Disc, Layer};
pub(crate) use draw::Context;
pub use encounter::{Encounter, EncounterPlan, GalaxyPlan};
pub use galaxy::{BlackHole, Galaxy};
pub(crate) use model::Model;
pub use presets::Preset;
pub use rings::Rings;
pub(crate) use shares::{Share, apportion};
pub use sphere::{Sphere, Spheroid};
#[cfg(test)]
pub(crate) use tests::plummer;

use crate::settings::{SettingError, within};

/// The value of a key that has no default.
fn required<T>(key: &str, value: Option<T>, example: &str) -> Result<T, SettingError> {
    value.ok_or_else(|| SettingError::new(key, format!("is missing; give a value such as {example}")))
}

/// A mass that is given and usable.
fn checked_mass(key: String, value: Option<f64>) -> Result<f64, SettingError> {
    let mass = required(&key, value, "1 or \"1e11 Msun\"")?;
    within(&key, mass, 0.0..=1e60).map(|()| mass)
}

/// A size that is given and usable.
fn checked_length(key: String, value: Option<f64>) -> Result<f64, SettingError> {
    let length = required(&key, value, "1 or \"3 kpc\"")?;
    within(&key, length, 1e-30..=1e30).map(|()| length)
}

/// A value that lies in `range`.
fn checked(key: String, value: f64, range: std::ops::RangeInclusive<f64>) -> Result<f64, SettingError> {
    within(&key, value, range).map(|()| value)
}
