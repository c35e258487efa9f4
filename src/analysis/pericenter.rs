//! How fast two bodies will pass each other, and when two rigid galaxies will.

use glam::DVec3;

use super::structure::{FEW, members};
use crate::bodies::Bodies;
use crate::settings::SimulationSettings;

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

/// When the first two galaxies first pass closest, if each is a few masses that move as one; `None` if they are parting.
pub fn first_pericenter(bodies: &Bodies, settings: &SimulationSettings) -> Option<f64> {
    const MOST_STEPS: usize = 100_000;
    let [first, second] = [0, 1].map(|index| {
        let galaxy = bodies.galaxies().get(index).copied();
        let own = members(bodies, |population| galaxy.is_some() && population.galaxy.as_deref() == galaxy);
        Vec::from_iter(own.into_iter().filter(|&row| bodies.masses[row] > 0.0).take(FEW))
    });
    let mass = |rows: &[usize]| rows.iter().map(|&row| bodies.masses[row]).sum::<f64>();
    let factor = bodies.units.gravity() * (mass(&first).recip() + mass(&second).recip());
    let half_square = |row: usize| 0.5 * settings.softening_of(bodies.population(row)).powi(2);
    let pair = |a: usize, b: usize| (factor * bodies.masses[a] * bodies.masses[b], half_square(a) + half_square(b));
    let pairs = Vec::from_iter(first.iter().flat_map(|&a| second.iter().map(move |&b| pair(a, b))));
    let pull = |x: DVec3| {
        -x * pairs.iter().map(|(strength, square)| strength / (x.length_squared() + square).sqrt().powi(3)).sum::<f64>()
    };
    let (a, b) = (*first.first()?, *second.first()?);
    let (mut x, mut v, dt) =
        (bodies.positions[b] - bodies.positions[a], bodies.velocities[b] - bodies.velocities[a], settings.dt);
    let mut acceleration = pull(x);
    for step in 0..MOST_STEPS {
        let before = x.dot(v);
        x += dt * (v + 0.5 * dt * acceleration);
        v += 0.5 * dt * (std::mem::replace(&mut acceleration, pull(x)) + acceleration);
        if x.dot(v) > 0.0 {
            return (before <= 0.0).then(|| bodies.time + dt * (step as f64 + before / (before - x.dot(v))));
        }
    }
    None
}
