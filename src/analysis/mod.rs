//! The measurements behind the plots, shared by `run` and the window.

mod chart;
mod energy_warning;
mod rotation_curve;
mod sample;
mod structure;
#[cfg(test)]
mod tests;

pub use chart::{Axis, Chart, Curve};
pub use energy_warning::EnergyWarning;
pub use sample::Sample;
pub use structure::Structure;
