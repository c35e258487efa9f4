//! Random numbers that depend on the seed alone, and never on how many threads draw them.
//!
//! Bodies are drawn in blocks of a fixed size, and each block has a ChaCha generator of its own,
//! keyed by the seed, the model, the component and the block's number.

use std::f64::consts::TAU;

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Names the random numbers of one component.
#[derive(Clone, Copy)]
pub(super) struct ComponentSeed {
    pub seed: u64,
    pub model: u64,
    pub component: u64,
}

impl ComponentSeed {
    pub fn block(self, block: u64) -> Random {
        let mut key = [0; 32];
        for (bytes, word) in key.chunks_exact_mut(8).zip([self.seed, self.model, self.component, block]) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Random(ChaCha8Rng::from_seed(key))
    }

    /// Numbers for what all of the component's bodies share.
    pub fn shared(self) -> Random {
        self.block(u64::MAX)
    }
}

pub(super) struct Random(ChaCha8Rng);

impl Random {
    /// Uniform between 0 and 1, and never either.
    pub fn uniform(&mut self) -> f64 {
        ((self.0.next_u64() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub fn angle(&mut self) -> f64 {
        TAU * self.uniform()
    }

    /// Gaussian, with a mean of 0 and a variance of 1.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * self.angle().cos()
    }

    /// Distributed as sech².
    pub fn sech_squared(&mut self) -> f64 {
        (2.0 * self.uniform() - 1.0).atanh()
    }

    /// Distributed as xⁿ⁻¹ exp(−x), up to `most`.
    pub fn gamma(&mut self, n: u32, most: f64) -> f64 {
        loop {
            let x = -(0..n).map(|_| self.uniform()).product::<f64>().ln();
            if x < most {
                return x;
            }
        }
    }

    pub fn direction(&mut self) -> DVec3 {
        let z = 2.0 * self.uniform() - 1.0;
        let (sin, cos) = self.angle().sin_cos();
        let across = (1.0 - z * z).sqrt();
        DVec3::new(across * cos, across * sin, z)
    }

    /// Uniform in the unit ball.
    pub fn in_ball(&mut self) -> DVec3 {
        self.direction() * self.uniform().cbrt()
    }
}
