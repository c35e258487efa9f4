//! The hydrodynamics in double precision, over all pairs and as plainly as it can be written.

use std::f64::consts::PI;

use glam::DVec3;
use rayon::prelude::*;

use super::law::{GasLaw, KERNEL_SPACINGS, LEAST_OMEGA};
use super::rows_of_gas;
use crate::bodies::Bodies;
use crate::columns::{BIRTH_TIME, INTERNAL_ENERGY};
use crate::state::State;

/// A state's gas.
pub struct ExactGas {
    law: GasLaw,
    /// In rising order of row.
    particles: Vec<Particle>,
    /// No smoothing length that is solved for is longer.
    widest: f64,
}

#[derive(Clone, Copy)]
struct Particle {
    row: usize,
    mass: f64,
    position: DVec3,
    velocity: DVec3,
    energy: f64,
}

/// The gas at a particle.
#[derive(Clone, Copy)]
pub struct Fluid {
    pub density: f64,
    smoothing: f64,
    /// P/Ωρ².
    pressure: f64,
    sound_speed: f64,
    balsara: f64,
}

/// What a particle's neighbours do to it.
#[derive(Clone, Copy, Default)]
pub struct Push {
    pub acceleration: DVec3,
    /// The sum of the sizes of the parts of that.
    pub gross: f64,
    /// The rate of change of its internal energy.
    pub heating: f64,
}

/// The cubic spline, and its derivative by the distance.
fn kernel(distance: f64, smoothing: f64) -> (f64, f64) {
    let (q, norm) = (distance / smoothing, 8.0 / (PI * smoothing.powi(3)));
    let (value, slope) = match q {
        ..0.5 => (1.0 - 6.0 * q * q + 6.0 * q * q * q, -12.0 * q + 18.0 * q * q),
        ..1.0 => (2.0 * (1.0 - q).powi(3), -6.0 * (1.0 - q).powi(2)),
        _ => (0.0, 0.0),
    };
    (norm * value, norm * slope / smoothing)
}

impl ExactGas {
    pub fn new(law: GasLaw, bodies: &Bodies, state: &State) -> Self {
        let value = |column, row: usize| state.columns.scalars(column).map_or(0.0, |values| values[row]);
        let particle = |row: usize| Particle {
            row,
            mass: bodies.masses[row],
            position: state.positions[row],
            velocity: state.velocities[row],
            energy: value(&INTERNAL_ENERGY, row),
        };
        let is_still_gas = |&row: &usize| !law.forms_stars || value(&BIRTH_TIME, row) == 0.0;
        let particles = Vec::from_iter(rows_of_gas(bodies).filter(is_still_gas).map(particle));
        let size = state.positions.iter().map(|at| at.distance(state.positions[0])).fold(0.0, f64::max);
        Self { law, particles, widest: 1e4 * if size > 0.0 { size } else { 1.0 } }
    }

    fn particle(&self, row: usize) -> Option<&Particle> {
        Some(&self.particles[self.particles.binary_search_by_key(&row, |particle| particle.row).ok()?])
    }

    /// By bisection, with whether it is at one of its limits.
    fn smoothing(&self, own: &Particle) -> (f64, bool) {
        let mut others = Vec::from_iter(self.particles.iter().map(|it| (it.position.distance(own.position), it.mass)));
        let least = self.law.least_smoothing.max(1e-12 * self.widest);
        let most = (KERNEL_SPACINGS * (own.mass / self.law.thinnest).cbrt()).min(self.widest).max(least);
        let (mut low, mut high) = (least, most);
        for _ in 0..50 {
            let middle = (low * high).sqrt();
            let density: f64 = others.iter().map(|&(distance, mass)| mass * kernel(distance, middle).0).sum();
            if density > own.mass * (KERNEL_SPACINGS / middle).powi(3) {
                high = middle;
                others.retain(|&(distance, _)| distance < high);
            } else {
                low = middle;
            }
        }
        (high, low == least || high == most)
    }

    fn fluid(&self, own: &Particle) -> Fluid {
        let (smoothing, is_at_limit) = self.smoothing(own);
        let (mut density, mut by_smoothing, mut divergence, mut curl) = (0.0, 0.0, 0.0, DVec3::ZERO);
        for other in self.particles.iter().filter(|it| it.position.distance_squared(own.position) < smoothing.powi(2)) {
            let (offset, relative) = (own.position - other.position, own.velocity - other.velocity);
            let (value, slope) = kernel(offset.length(), smoothing);
            let gradient = other.mass * slope * offset.normalize_or_zero();
            density += other.mass * value;
            by_smoothing -= other.mass * (3.0 * value + offset.length() * slope) / smoothing;
            divergence -= relative.dot(gradient);
            curl += relative.cross(gradient);
        }
        let omega = if is_at_limit { 1.0 } else { (1.0 + smoothing * by_smoothing / (3.0 * density)).max(LEAST_OMEGA) };
        let (pressure, sound_speed) = self.law.pressure(density, own.energy);
        let [divergence, curl] = [divergence.abs(), curl.length()].map(|rate| rate / (omega * density));
        let balsara = divergence / (divergence + curl + 1e-4 * sound_speed / smoothing).max(f64::MIN_POSITIVE);
        Fluid { density, smoothing, pressure: pressure / (omega * density), sound_speed, balsara }
    }

    /// The gas at the body in `row`, if that is gas.
    pub fn fluid_at(&self, row: usize) -> Option<Fluid> {
        self.particle(row).map(|own| self.fluid(own))
    }

    /// Whether `other` may reach `own`: it would not if the gas that is nearer to it were already enough.
    fn may_reach(&self, other: &Particle, own: &Particle) -> bool {
        let distance = other.position.distance(own.position);
        let mut wanted = other.mass * (KERNEL_SPACINGS / distance).powi(3);
        let at = self.particles.partition_point(|it| it.row < other.row);
        let mut nearer = self.particles[at..].iter().chain(&self.particles[..at]);
        distance <= self.law.least_smoothing
            || nearer.all(|it| {
                wanted -= it.mass * kernel(it.position.distance(other.position), distance).0;
                wanted > 0.0
            })
    }

    fn push(&self, own: &Particle) -> Push {
        let (fluid, mut push) = (self.fluid(own), Push::default());
        for other in self.particles.iter().filter(|other| other.position != own.position) {
            let (direction, distance) = (own.position - other.position).normalize_and_length();
            if distance >= fluid.smoothing && !self.may_reach(other, own) {
                continue;
            }
            let its = self.fluid(other);
            let [slope, its_slope] = [fluid, its].map(|fluid| other.mass * kernel(distance, fluid.smoothing).1);
            let parting = (own.velocity - other.velocity).dot(direction);
            let signal = fluid.sound_speed + its.sound_speed - 3.0 * parting.min(0.0);
            let [balsara, density] = [fluid.balsara + its.balsara, fluid.density + its.density].map(|sum| 0.5 * sum);
            let viscosity = -self.law.viscosity * balsara * signal * parting.min(0.0) / (2.0 * density);
            let viscous = viscosity * 0.5 * (slope + its_slope);
            let size = -(fluid.pressure * slope + its.pressure * its_slope + viscous);
            push.acceleration += size * direction;
            push.gross += size.abs();
            push.heating += (fluid.pressure * slope + 0.5 * viscous) * parting;
        }
        push
    }

    /// The push on the bodies in `rows`, which is none on those that are not gas.
    pub fn pushes_on(&self, rows: &[usize]) -> Vec<Push> {
        rows.par_iter().map(|&row| self.particle(row).map(|own| self.push(own)).unwrap_or_default()).collect()
    }
}
