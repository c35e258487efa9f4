//! Drawing a disc's old stars.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::field::DiscField;
use super::shape::{DiscShape, EDGE, NamedStar, Q_RADIUS, from_cylindrical};
use super::velocities::VelocityDistribution;
use crate::models::rows::Rows;
use crate::settings::SettingError;

impl DiscShape {
    /// σ_R² at a radius. It falls with the surface density, from the value that gives Q.
    fn radial_variance(&self, field: &DiscField) -> impl Fn(f64) -> f64 {
        let surface_density = self.mass * (-Q_RADIUS).exp() / (TAU * self.scale_radius.powi(2));
        let (_, kappa) = field.frequencies(Q_RADIUS * self.scale_radius);
        let dispersion = 3.36 * self.toomre_q * field.gravity * surface_density / kappa;
        move |radius| dispersion * dispersion * (Q_RADIUS - radius / self.scale_radius).exp()
    }

    /// Fills the rows, and returns the indices within it of the named stars.
    pub fn draw(&self, key: &str, field: &DiscField, rows: &mut Rows) -> Result<Vec<(usize, String)>, SettingError> {
        let radial_variance = self.radial_variance(field);
        let orbits = VelocityDistribution::new(self, field, radial_variance(Q_RADIUS * self.scale_radius).sqrt())
            .ok_or_else(|| {
                let problem = "at which the disc has no equilibrium: its random motions outweigh gravity; lower it";
                SettingError::new(format!("{key}.toomre_q"), format!("is {}, {problem}", self.toomre_q))
            })?;
        // Orbits swing toward the centre and not toward the axis, so some radial pressure is vertical.
        let vertical = field.vertical_dispersions(self.scale_height, |radius, z| {
            let rough_vertical_variance = 0.6 * self.scale_height * field.vertical_pull(radius, self.scale_height);
            let tilt = radius * z / (radius * radius + z * z);
            2.0 * tilt * (radial_variance(radius) - rough_vertical_variance).max(0.0) / self.scale_radius
        });
        rows.fill(|_, _, random| {
            let radius = self.scale_radius * random.gamma(2, EDGE);
            let z = self.scale_height * random.sech_squared();
            let (outward, around) = orbits.draw(radius, field.radial_pull(radius, z), random);
            let velocity = DVec3::new(outward, around, vertical.at(radius, z) * random.normal());
            from_cylindrical(radius, random.angle(), z, DQuat::from_rotation_y(-z.atan2(radius)) * velocity)
        });
        rows.recenter();

        let place = |(index, star): (usize, &NamedStar)| {
            let velocity = DVec3::Y * star.radius * field.frequencies(star.radius).0;
            (rows.positions[index], rows.velocities[index]) =
                from_cylindrical(star.radius, star.azimuth.to_radians(), 0.0, velocity);
            (index, star.name.clone())
        };
        Ok(self.named_stars.iter().enumerate().map(place).collect())
    }
}
