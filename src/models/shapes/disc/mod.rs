//! An exponential disc of old stars, and the thin, cold layers of young stars, dust and gas within it.
//!
//! The density is ρ ∝ exp(−R/R_d) sech²(z/z₀). Velocities in the plane come from a distribution
//! function, and vertical ones from the Jeans equation, both in the field of the thick, softened disc.

mod field;
mod gas;
mod layer;
mod shape;
mod stars;
mod velocities;

pub use field::DiscField;
pub use gas::GasDiscShape;
pub use layer::{ArmWave, LayerShape};
pub use shape::{DiscShape, EDGE, NamedStar};
