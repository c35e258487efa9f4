//! A disc's dimensions, and how its mass is spread.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::models::rows::PhasePoint;
use crate::units::quantity::{self, Quantity};

/// Toomre's Q is set at this many scale radii, near where it is least.
pub const Q_RADIUS: f64 = 2.4;
/// The disc ends at this many scale radii, beyond which lies 0.05% of it.
pub const EDGE: f64 = 10.0;

/// One of a disc's bodies, with a name, on a circular orbit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NamedStar {
    /// Its label.
    pub name: String,
    /// Its distance from the galaxy's centre.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Quantity")]
    pub radius: f64,
    /// Where it starts, in degrees from the disc's x axis in the sense of rotation.
    #[serde(default)]
    pub azimuth: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiscShape {
    pub mass: f64,
    pub scale_radius: f64,
    pub scale_height: f64,
    pub toomre_q: f64,
    pub arms: u32,
    /// In radians.
    pub pitch: f64,
    pub named_stars: Vec<NamedStar>,
}

/// The share of an exponential disc's mass within `x` scale radii of its axis.
pub fn within(x: f64) -> f64 {
    -(-x).exp_m1() - x * (-x).exp()
}

impl DiscShape {
    /// The fraction of the mass within a sphere.
    pub fn fraction_within(&self, radius: f64) -> f64 {
        const SLICES: usize = 48;
        // Slices of equal mass lie at even steps of tanh(z/z₀).
        let top = (radius / self.scale_height).tanh();
        let slice = |slice: usize| {
            let z = self.scale_height * (top * (slice as f64 + 0.5) / SLICES as f64).atanh();
            within((radius * radius - z * z).max(0.0).sqrt() / self.scale_radius)
        };
        top * (0..SLICES).map(slice).sum::<f64>() / SLICES as f64
    }
}

/// `velocity` holds the radial, azimuthal and vertical speeds.
pub fn from_cylindrical(radius: f64, azimuth: f64, z: f64, velocity: DVec3) -> PhasePoint {
    let (sin, cos) = azimuth.sin_cos();
    let turned = DVec3::new(velocity.x * cos - velocity.y * sin, velocity.x * sin + velocity.y * cos, velocity.z);
    (DVec3::new(radius * cos, radius * sin, z), turned)
}
