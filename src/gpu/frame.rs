//! The centre and scales that turn the user's numbers into ones that suit 32-bit floats.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::bodies::{Bodies, median_point, quantile};
use crate::columns::Powers;

/// Enough bodies to find a median well.
const SAMPLE: usize = 65_536;
/// No body starts further out than this, in GPU units, so that squared distances stay finite.
const FARTHEST: f64 = 1e12;

/// On the GPU, G is 1 and both the half-number radius and the total mass are near 1.
/// Each scale is the size, in the user's units, of one GPU unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The user's position of the GPU's origin.
    pub center: DVec3,
    /// A power of two, so that scaling by it rounds nothing.
    pub length: f64,
    /// A power of two as well.
    pub speed: f64,
    pub mass: f64,
}

/// A length and a speed, in the user's units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scales {
    pub length: f64,
    pub speed: f64,
}

fn power_of_two_above(value: f64) -> Option<f64> {
    let (_, exponent) = libm::frexp(value);
    value.is_normal().then(|| libm::ldexp(1.0, exponent))
}

impl Frame {
    /// Fits a frame by medians, which a few distant bodies do not move. Its units are no smaller than `least`.
    pub fn fitting(bodies: &Bodies, least: Scales) -> Self {
        let stride = bodies.len().div_ceil(SAMPLE).max(1);
        let sample: Vec<DVec3> = bodies.positions.iter().step_by(stride).copied().collect();
        let center = median_point(&sample);
        let distance = |position: &DVec3| (*position - center).abs().max_element();
        let typical = quantile(&mut sample.iter().map(distance).filter(|&d| d > 0.0).collect::<Vec<_>>(), 0.5);
        let farthest = bodies.positions.iter().map(distance).fold(0.0, f64::max);
        let size = if typical > 0.0 { typical.max(farthest / FARTHEST) } else { farthest }.max(least.length);
        let length = power_of_two_above(size).or(power_of_two_above(center.length() * 1e-6)).unwrap_or(1.0);

        let gravity = bodies.units.gravity();
        let fastest = || bodies.velocities.iter().map(|v| v.abs().max_element()).fold(0.0, f64::max);
        let orbital = (gravity * bodies.total_mass() / length).sqrt();
        let speed = power_of_two_above(orbital.max(fastest() * 1e-9).max(least.speed)).unwrap_or(1.0);
        Self { center, length, speed, mass: length * speed * speed / gravity }
    }

    /// The user's time that one GPU unit of time stands for.
    pub fn time(&self) -> f64 {
        self.length / self.speed
    }

    /// The user's acceleration that one GPU unit stands for.
    pub fn acceleration(&self) -> f64 {
        self.speed / self.time()
    }

    /// What one GPU unit of any quantity stands for.
    pub fn unit(&self, powers: Powers) -> f64 {
        powers.unit(self.mass, self.length, self.speed)
    }

    /// Whether every scale is a positive number that can be divided by.
    pub fn is_sound(&self) -> bool {
        let scales = [self.length, self.speed, self.mass, self.time(), self.acceleration()];
        self.center.is_finite() && scales.iter().all(|scale| scale.is_normal() && *scale > 0.0)
    }

    pub fn position_to_gpu(&self, position: DVec3) -> Vec3 {
        ((position - self.center) / self.length).as_vec3()
    }

    pub fn position_from_gpu(&self, position: Vec3) -> DVec3 {
        position.as_dvec3() * self.length + self.center
    }

    pub fn velocity_to_gpu(&self, velocity: DVec3) -> Vec3 {
        (velocity / self.speed).as_vec3()
    }

    pub fn velocity_from_gpu(&self, velocity: Vec3) -> DVec3 {
        velocity.as_dvec3() * self.speed
    }

    /// A mass too small to matter becomes zero here, so that the GPU and the host agree on who is a tracer.
    pub fn mass_to_gpu(&self, mass: f64) -> f32 {
        let scaled = (mass / self.mass) as f32;
        if scaled < 1e-30 { 0.0 } else { scaled }
    }
}
