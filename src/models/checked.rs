//! A recipe's numbers, once they are known to be usable.

use crate::settings::{SettingError, within};

/// The value of a key that has no default.
fn required<T>(key: &str, value: Option<T>, example: &str) -> Result<T, SettingError> {
    value.ok_or_else(|| SettingError::new(key, format!("is missing; give a value such as {example}")))
}

/// A mass that is given and usable.
pub fn checked_mass(key: String, value: Option<f64>) -> Result<f64, SettingError> {
    let mass = required(&key, value, "1 or \"1e11 Msun\"")?;
    within(&key, mass, 0.0..=1e60).map(|()| mass)
}

/// A size that is given and usable.
pub fn checked_length(key: String, value: Option<f64>) -> Result<f64, SettingError> {
    let length = required(&key, value, "1 or \"3 kpc\"")?;
    within(&key, length, 1e-30..=1e30).map(|()| length)
}

/// A value that lies in `range`.
pub fn checked(key: String, value: f64, range: std::ops::RangeInclusive<f64>) -> Result<f64, SettingError> {
    within(&key, value, range).map(|()| value)
}
