//! Seeded bodies for checks and benchmarks, with G = 1 and a total mass near one.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::units::Units;

/// The yardsticks' Plummer sphere: at rest, of unit scale radius, cut at 99% of its mass.
pub fn sphere(count: usize) -> Bodies {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut bodies = Bodies::new(Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    for _ in 0..count {
        let enclosed: f64 = 0.99 * random.random_range(1e-9..1.0);
        let radius = 1.0 / (enclosed.powf(-2.0 / 3.0) - 1.0).sqrt();
        let height: f64 = random.random_range(-1.0..1.0);
        let around = glam::DVec2::from_angle(random.random_range(0.0..std::f64::consts::TAU));
        bodies.push(
            1.0 / count as f64,
            radius * (around * (1.0 - height * height).sqrt()).extend(height),
            DVec3::ZERO,
            stars,
        );
    }
    bodies
}

/// The same sphere with masses from half to one and a half times the mean.
pub fn unequal_sphere(count: usize) -> Bodies {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut bodies = sphere(count);
    bodies.masses.iter_mut().for_each(|mass| *mass *= random.random_range(0.5..1.5));
    bodies
}

/// A spinning sphere with all that kernels treat apart: long runs of one mass, unequal masses,
/// scattered tracers, and two softenings.
pub fn medley(count: usize) -> Bodies {
    let mut bodies = unequal_sphere(count);
    let soft = Population { softening: Some(0.1), ..Population::new("halo", PopulationKind::Halo) };
    let soft = bodies.add_population(soft);
    for body in 0..count {
        if body < count * 3 / 5 {
            bodies.masses[body] = 1.0 / count as f64;
            bodies.population_of[body] = soft;
        }
        if body % 5 == 3 {
            bodies.masses[body] = 0.0;
        }
        let position = bodies.positions[body];
        bodies.velocities[body] = 0.6 * DVec3::Z.cross(position) * (1.0 + position.length_squared()).powf(-0.75);
    }
    bodies
}

/// A sphere of sources with tight clumps of tracers in it, from which nearly all of a small tree is distant.
pub fn clumps_in_a_sphere(count: usize) -> Bodies {
    let mut bodies = sphere(count);
    for body in (1..count).step_by(2) {
        let middle = 0.6 * DVec3::AXES[body % 3] + 0.1;
        bodies.positions[body] = middle + 0.02 * bodies.positions[body].clamp_length_max(1.0);
        bodies.masses[body] = 0.0;
    }
    bodies
}

/// An input that trees are known to do badly on.
pub struct HardInput {
    pub name: &'static str,
    /// In scale radii of the sphere that it is made from.
    pub softening: f64,
    reshape: fn(usize, &mut f64, &mut DVec3),
}

/// The tree yardstick's softening.
pub const TREE_SOFTENING: f64 = 0.005;

const fn hard(name: &'static str, reshape: fn(usize, &mut f64, &mut DVec3)) -> HardInput {
    HardInput { name, softening: TREE_SOFTENING, reshape }
}

pub const HARD_INPUTS: [HardInput; 7] = [
    hard("two far clusters", |body, _, position| *position += DVec3::new(800.0, 500.0, -300.0) * (body % 2) as f64),
    hard("thin disc", |_, _, position| position.z *= 0.01),
    hard("one body at 1e6", |body, _, position| {
        if body == 0 {
            *position = DVec3::X * 1e6;
        }
    }),
    hard("mass ratio 1e8", |body, mass, _| *mass *= if body == 0 { 1e8 } else { 1.0 }),
    HardInput { softening: 0.5, ..hard("wide softening", |_, _, _| {}) },
    hard("a line", |_, _, position| *position = DVec3::new(0.6, 0.0, 0.8) * position.x),
    hard("one point", |_, _, position| *position = DVec3::new(1.0, 2.0, 3.0)),
];

impl HardInput {
    pub fn bodies(&self, count: usize) -> Bodies {
        let mut bodies = sphere(count);
        for (body, (mass, position)) in bodies.masses.iter_mut().zip(&mut bodies.positions).enumerate() {
            (self.reshape)(body, mass, position);
        }
        bodies
    }
}
