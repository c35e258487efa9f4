//! The measurements behind the plots, shared by `run` and the window.

mod audit;
mod chart;
mod pericenter;
mod rotation_curve;
mod sample;
mod structure;
#[cfg(test)]
mod tests;

pub use audit::{Audit, Warning};
pub use chart::{Chart, Curve};
pub use pericenter::pericenter_time;
pub use sample::Sample;
pub use structure::Structure;
