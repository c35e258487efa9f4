//! A few attractors and the light bodies that they pull on, in double precision.

use glam::DVec3;

use crate::bodies::Bodies;
use crate::forces::FixedPotential;

/// A body's state, or the rate at which it changes.
#[derive(Clone, Copy, Default)]
pub struct Phase {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The work done on a unit of its mass by the attractors' motion.
    pub work: f64,
}

impl Phase {
    pub fn moved(self, rate: Self, time: f64) -> Self {
        Self {
            position: self.position + time * rate.position,
            velocity: self.velocity + time * rate.velocity,
            work: self.work + time * rate.work,
        }
    }
}

/// The attractors, which come first, and the probes.
pub struct Model {
    pub bodies: Bodies,
    pub attractors: usize,
    pub squared_softenings: Vec<f64>,
    /// The rows of each rigid galaxy.
    pub rigid: Vec<Vec<usize>>,
    pub fixed: Option<FixedPotential>,
}

impl Model {
    /// Each other attractor's row, its pull on a body, and its potential there.
    fn pulls<'a>(&'a self, state: &'a [Phase], row: usize) -> impl Iterator<Item = (usize, DVec3, f64)> + 'a {
        (0..self.attractors).filter_map(move |other| {
            let offset = state[other].position - state[row].position;
            let squared =
                offset.length_squared() + 0.5 * (self.squared_softenings[row] + self.squared_softenings[other]);
            let depth = self.bodies.units.gravity() * self.bodies.masses[other] / squared.sqrt();
            (other != row && squared > 0.0).then(|| (other, depth / squared * offset, -depth))
        })
    }

    /// The attractors' velocities are taken as they will be after `ahead`, which is the middle of a kick.
    pub fn find_rates(&self, state: &[Phase], ahead: f64, rates: &mut [Phase]) {
        for row in 0..state.len() {
            let fixed = self.fixed.as_ref().map_or(DVec3::ZERO, |fixed| fixed.at(state[row].position).acceleration);
            let pull: DVec3 = self.pulls(state, row).map(|(_, pull, _)| pull).sum();
            rates[row] = Phase { position: state[row].velocity, velocity: pull + fixed, work: 0.0 };
        }
        for rows in &self.rigid {
            let mass: f64 = rows.iter().map(|&row| self.bodies.masses[row]).sum();
            let shared = rows.iter().map(|&row| self.bodies.masses[row] / mass * rates[row].velocity).sum();
            rows.iter().for_each(|&row| rates[row].velocity = shared);
        }
        for row in 0..state.len() {
            let power =
                |(other, pull, _): (usize, DVec3, f64)| pull.dot(state[other].velocity + ahead * rates[other].velocity);
            rates[row].work = self.pulls(state, row).map(power).sum();
        }
    }

    /// A body's energy less the work done on it, and the size of its orbit's energies now, both for a unit of mass.
    pub fn energy(&self, state: &[Phase], row: usize) -> (f64, f64) {
        let Phase { position, velocity, work } = state[row];
        let fixed = self.fixed.as_ref().map(|fixed| fixed.at(position)).unwrap_or_default();
        let (mut potential, mut size, mut strongest) =
            (fixed.potential, fixed.gross_pull * position.length(), (fixed.gross_pull, DVec3::ZERO));
        for (other, pull, depth) in self.pulls(state, row) {
            let (distance, strength) = (position.distance(state[other].position), pull.length());
            (potential, size) = (potential + depth, size + strength * distance);
            strongest = if strength > strongest.0 { (strength, state[other].velocity) } else { strongest };
        }
        (0.5 * velocity.length_squared() + potential - work, size + 0.5 * velocity.distance_squared(strongest.1))
    }
}
