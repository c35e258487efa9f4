//! Flat, cold discs on circular orbits, as in the experiments of Holmberg and of the Toomres.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::models::radial::RadialForce;
use crate::models::rows::Rows;

#[derive(Clone, Debug, PartialEq)]
pub struct RingShape {
    pub inner_radius: f64,
    pub outer_radius: f64,
    pub counts: Option<Vec<u32>>,
}

impl RingShape {
    /// `gm` is G times the rings' own mass.
    pub fn draw(&self, pull: &RadialForce, gm: f64, softening: f64, rows: &mut Rows) {
        let on_circle = |radius: f64, angle: f64| radius * DVec3::new(angle.cos(), angle.sin(), 0.0);
        let orbit = |position: DVec3, own_pull: f64| {
            let radius = position.length();
            let speed = if radius > 0.0 { (radius * (pull.at(radius) + own_pull)).max(0.0).sqrt() } else { 0.0 };
            (position, speed * DVec3::Z.cross(position).normalize_or_zero())
        };
        let (inner, outer) = (self.inner_radius, self.outer_radius);
        let Some(counts) = &self.counts else {
            return rows.fill(|_, _, random| {
                let radius = (inner * inner + (outer * outer - inner * inner) * random.uniform()).sqrt();
                orbit(on_circle(radius, random.angle()), 0.0)
            });
        };

        let ring = |(ring, &count): (usize, &u32)| {
            let radius = outer - (outer - inner) * (counts.len() - 1 - ring) as f64 / (counts.len() - 1).max(1) as f64;
            (0..count).map(move |body| on_circle(radius, TAU * f64::from(body) / f64::from(count)))
        };
        let positions: Vec<DVec3> = counts.iter().enumerate().flat_map(ring).collect();
        rows.fill(|index, _, _| {
            let here = positions[index];
            let inward = |other: &DVec3| {
                let cubed = (here.distance_squared(*other) + softening * softening).powf(1.5);
                if cubed > 0.0 { (here - *other).dot(here.normalize_or_zero()) / cubed } else { 0.0 }
            };
            orbit(here, gm / positions.len() as f64 * positions.iter().map(inward).sum::<f64>())
        });
    }
}
