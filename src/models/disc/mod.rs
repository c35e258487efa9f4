//! An exponential disc of old stars, and the thin, cold layers of young stars and dust within it.
//!
//! The density is ρ ∝ exp(−R/R_d) sech²(z/z₀). Velocities in the plane come from a distribution
//! function, and vertical ones from the Jeans equation, both in the field of the thick, softened disc.

mod field;
mod layer;
mod orbits;

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use field::DiscField;
pub use layer::Layer;
pub(super) use layer::LayerShape;
use orbits::Orbits;

use super::draw::{Batch, Phase};
use super::galaxy::Scaling;
use super::model::{Component, Shape};
use super::{checked, checked_length, checked_mass};
use crate::bodies::PopulationKind;
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

/// Toomre's Q is set at this many scale radii, near where it is least.
const Q_RADIUS: f64 = 2.4;
/// The disc ends at this many scale radii, beyond which lies 0.05% of it.
const EDGE: f64 = 10.0;

/// A galaxy's disc of old stars. What is left out comes from the galaxy's preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Disc {
    /// Its mass. Zero leaves it out, with its young stars and dust.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius over which its density falls by e.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// z₀ in sech²(z/z₀). By default a fifth of the scale radius.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_height: Option<f64>,
    /// Toomre's Q at 2.4 scale radii. Below 1 the disc breaks into clumps. By default 1.5.
    pub toomre_q: Option<f64>,
    /// The spiral arms that its young stars and dust start with. By default 2; 0 is none.
    pub arms: Option<u32>,
    /// The arms' pitch angle in degrees. By default 18.
    pub pitch: Option<f64>,
    /// Its bodies' own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
    /// Its fraction of the galaxy's bodies.
    pub share: Option<f64>,
    /// Stars that carry a label, such as the Sun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named_stars: Vec<NamedStar>,
}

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

#[derive(Clone, Debug)]
pub(super) struct DiscShape {
    mass: f64,
    pub scale_radius: f64,
    pub scale_height: f64,
    toomre_q: f64,
    arms: u32,
    /// In radians.
    pitch: f64,
    named_stars: Vec<NamedStar>,
}

impl Disc {
    /// These values, with the preset's where there are none.
    pub(super) fn over(&self, preset: &Disc, scaling: Scaling) -> Disc {
        Disc {
            mass: scaling.mass(self.mass, preset.mass),
            scale_radius: scaling.length(self.scale_radius, preset.scale_radius),
            scale_height: scaling.length(self.scale_height, preset.scale_height),
            toomre_q: self.toomre_q.or(preset.toomre_q),
            ..self.clone()
        }
    }

    /// The checked disc, and its shape for the layers within it.
    pub(super) fn component(&self, key: &str, name: String) -> Result<(Component, DiscShape), SettingError> {
        let mass = checked_mass(format!("{key}.mass"), self.mass)?;
        let scale_radius = checked_length(format!("{key}.scale_radius"), self.scale_radius)?;
        let height = self.scale_height.unwrap_or(0.2 * scale_radius);
        for (index, star) in self.named_stars.iter().enumerate() {
            let key = format!("{key}.named_stars.{}", index + 1);
            checked(format!("{key}.radius"), star.radius, 0.01 * scale_radius..=EDGE * scale_radius)?;
            checked(format!("{key}.azimuth"), star.azimuth, -360.0..=360.0)?;
        }
        let shape = DiscShape {
            mass,
            scale_radius,
            scale_height: checked(format!("{key}.scale_height"), height, 1e-3 * scale_radius..=scale_radius)?,
            toomre_q: checked(format!("{key}.toomre_q"), self.toomre_q.unwrap_or(1.5), 0.0..=100.0)?,
            arms: checked(format!("{key}.arms"), self.arms.unwrap_or(2).into(), 0.0..=8.0)? as u32,
            pitch: checked(format!("{key}.pitch"), self.pitch.unwrap_or(18.0), 5.0..=30.0)?.to_radians(),
            named_stars: self.named_stars.clone(),
        };
        let mut component = Component::new(key, name, PopulationKind::Disc, mass, Shape::Disc(shape.clone()));
        component.share.least += self.named_stars.len();
        Ok((component.with(self.softening, self.share)?, shape))
    }
}

impl DiscShape {
    /// The fraction of the mass within a sphere.
    pub fn fraction_within(&self, radius: f64) -> f64 {
        const SLICES: usize = 48;
        // Slices of equal mass lie at even steps of tanh(z/z₀).
        let top = (radius / self.scale_height).tanh();
        let slice = |slice: usize| {
            let z = self.scale_height * (top * (slice as f64 + 0.5) / SLICES as f64).atanh();
            let x = (radius * radius - z * z).max(0.0).sqrt() / self.scale_radius;
            -(-x).exp_m1() - x * (-x).exp()
        };
        top * (0..SLICES).map(slice).sum::<f64>() / SLICES as f64
    }

    /// σ_R² at a radius. It falls with the surface density, from the value that gives Q.
    fn radial_variance(&self, field: &DiscField) -> impl Fn(f64) -> f64 {
        let surface_density = self.mass * (-Q_RADIUS).exp() / (TAU * self.scale_radius.powi(2));
        let (_, kappa) = field.frequencies(Q_RADIUS * self.scale_radius);
        let dispersion = 3.36 * self.toomre_q * field.gravity * surface_density / kappa;
        move |radius| dispersion * dispersion * (Q_RADIUS - radius / self.scale_radius).exp()
    }

    /// Fills the batch, and returns the indices within it of the named stars.
    pub fn draw(&self, key: &str, field: &DiscField, batch: &mut Batch) -> Result<Vec<(usize, String)>, SettingError> {
        let radial_variance = self.radial_variance(field);
        let orbits =
            Orbits::new(self, field, radial_variance(Q_RADIUS * self.scale_radius).sqrt()).ok_or_else(|| {
                let problem = "at which the disc has no equilibrium: its random motions outweigh gravity; lower it";
                SettingError::new(format!("{key}.toomre_q"), format!("is {}, {problem}", self.toomre_q))
            })?;
        // Orbits swing toward the centre and not toward the axis, so some radial pressure is vertical.
        let vertical = field.vertical_dispersions(self.scale_height, |radius, z| {
            let rough_vertical_variance = 0.6 * self.scale_height * field.vertical_pull(radius, self.scale_height);
            let tilt = radius * z / (radius * radius + z * z);
            2.0 * tilt * (radial_variance(radius) - rough_vertical_variance).max(0.0) / self.scale_radius
        });
        batch.fill(|_, _, random| {
            let radius = self.scale_radius * random.gamma(2, EDGE);
            let z = self.scale_height * random.sech_squared();
            let (outward, around) = orbits.draw(radius, field.radial_pull(radius, z), random);
            let velocity = DVec3::new(outward, around, vertical.at(radius, z) * random.normal());
            from_cylindrical(radius, random.angle(), z, DQuat::from_rotation_y(-z.atan2(radius)) * velocity)
        });
        batch.recenter();

        let place = |(index, star): (usize, &NamedStar)| {
            let velocity = DVec3::Y * star.radius * field.frequencies(star.radius).0;
            (batch.positions[index], batch.velocities[index]) =
                from_cylindrical(star.radius, star.azimuth.to_radians(), 0.0, velocity);
            (index, star.name.clone())
        };
        Ok(self.named_stars.iter().enumerate().map(place).collect())
    }
}

/// `velocity` holds the radial, azimuthal and vertical speeds.
fn from_cylindrical(radius: f64, azimuth: f64, z: f64, velocity: DVec3) -> Phase {
    let (sin, cos) = azimuth.sin_cos();
    let turned = DVec3::new(velocity.x * cos - velocity.y * sin, velocity.x * sin + velocity.y * cos, velocity.z);
    (DVec3::new(radius * cos, radius * sin, z), turned)
}
