//! The settings that a scene holds, a flag overrides and the panel edits.

mod ask;
mod atom_look;
mod atoms;
mod camera;
mod change;
mod compare;
mod film;
mod gas;
mod lesson;
mod look;
mod look_numbers;
mod map;
mod mystery;
mod physics;
mod plot;
mod potential;
mod simulation;

pub use ask::*;
pub use atom_look::AtomLook;
pub use atoms::*;
pub use camera::*;
pub use change::SettingsChange;
pub use compare::*;
pub use film::*;
pub use gas::*;
pub use lesson::*;
pub use look::*;
pub use look_numbers::*;
pub use map::*;
pub use mystery::*;
pub use physics::Physics;
pub use plot::Plot;
pub use potential::*;
pub use simulation::*;

/// A setting whose value cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct SettingError {
    /// The setting's path in a scene, such as `simulation.dt`.
    pub key: String,
    /// What is wrong and what would be right, worded to follow the key.
    pub problem: String,
}

impl SettingError {
    pub(crate) fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }
}

/// Refuses a value outside `range`, and so also NaN.
pub(crate) fn within(key: &str, value: f64, range: std::ops::RangeInclusive<f64>) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, least, most] = [value, *range.start(), *range.end()].map(|n| crate::units::significant(n, 6));
    Err(SettingError::new(key, format!("is {value}, but must be from {least} to {most}")))
}
