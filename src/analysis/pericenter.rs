//! How fast two bodies will pass each other.

use crate::bodies::Bodies;

/// The orbital time √(r³/GM) at the pericentre that a pair would have alone; `None` if they are parting for good.
///
/// The pericentre is taken to be no less than `softening`, nor than the share `closest` of their distance now.
pub fn pericenter_time(bodies: &Bodies, [a, b]: [usize; 2], softening: f64, closest: f64) -> Option<f64> {
    let (x, v) = (bodies.positions[a] - bodies.positions[b], bodies.velocities[a] - bodies.velocities[b]);
    let strength = bodies.units.gravity() * (bodies.masses[a] + bodies.masses[b]);
    let eccentricity = (v.cross(x.cross(v)) / strength - x.normalize_or_zero()).length();
    let pericenter = x.cross(v).length_squared() / (strength * (1.0 + eccentricity));
    let is_parting = x.dot(v) > 0.0 && 0.5 * v.length_squared() * x.length() > strength;
    let time = (pericenter.max(closest * x.length()).max(softening).powi(3) / strength).sqrt();
    (time.is_normal() && !is_parting).then_some(time)
}
