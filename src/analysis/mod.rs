//! The measurements behind the plots, shared by `run` and the window.

mod atoms;
mod audit;
mod binding;
mod chart;
mod graph;
mod inspect;
mod outcome;
mod passages;
mod pericenter;
mod rotation_curve;
mod sample;
mod structure;
#[cfg(test)]
mod tests;

pub use atoms::AtomSample;
pub use audit::{Audit, Warning};
pub use binding::{Binding, MOST_GALAXIES, MergerScale};
pub use chart::{Chart, Curve, Quantity};
pub use graph::{Graph, GraphLine, Graphed, PinnedCurve, main_curve};
pub use inspect::{BodyFacts, RegionFacts};
pub use outcome::Outcome;
pub use passages::Passages;
pub use pericenter::{first_pericenter, pericenter_time};
pub use sample::Sample;
pub use structure::{Structure, separation};
