//! What a map measures, and its colours.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

choice! {
    /// What a map measures.
    pub enum MapQuantity {
        /// Mass per area, on a logarithmic scale.
        Density = "density",
        /// The mass-weighted mean velocity along the line of sight, positive when receding.
        Velocity = "velocity",
        /// The mass of gas per area, without the stars that it has formed.
        Gas = "gas",
        /// The mass-weighted spread of the velocities along the line of sight.
        Dispersion = "dispersion",
        /// The mass in a slit across the middle of the picture, by its place along that and its velocity.
        PositionVelocity = "position-velocity",
    }
}

impl MapQuantity {
    /// Whether it is a speed, on a linear scale. The others are amounts, on a logarithmic one.
    pub fn is_speed(self) -> bool {
        matches!(self, Self::Velocity | Self::Dispersion)
    }
}

choice! {
    /// A perceptual colour map.
    pub enum ColorMap {
        /// Magma for density, red-blue for velocity and viridis for dispersion.
        Auto = "auto",
        /// Black, purple, orange and cream.
        Magma = "magma",
        /// Black, purple, orange and yellow.
        Inferno = "inferno",
        /// Purple, green and yellow.
        Viridis = "viridis",
        /// Blue to yellow, made for colour-blind readers.
        Cividis = "cividis",
        /// White to black, for print.
        Gray = "gray",
        /// Blue, white and red, for values on both sides of zero.
        RedBlue = "red-blue",
    }
}

/// What the `map` style shows. The camera gives its view, centre and width.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MapSettings {
    /// What is measured.
    pub quantity: MapQuantity,
    /// The colours.
    pub color_map: ColorMap,
    /// The ends of the colour bar; left out, they are fitted to the bodies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[MapLevel; 2]>,
    /// The width of a position-velocity cut's slit; left out, a twentieth of the picture's.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub slit: Option<f64>,
    /// The velocity at the top of that cut, and less that at the bottom; left out, it is fitted to the bodies.
    #[serde(deserialize_with = "quantity::speed", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub top_speed: Option<f64>,
    /// The right ascension and declination of a FITS map's middle, in degrees; left out, zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordinates: Option<[f64; 2]>,
}

/// One end of a colour bar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number, or text such as \"10 Msun/pc^2\" or \"-200 km/s\"")]
pub enum MapLevel {
    /// A number in the scene's units.
    Bare(f64),
    /// Text such as `"10 Msun/pc^2"` or `"-200 km/s"`.
    WithUnit(String),
}
