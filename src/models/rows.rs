//! The rows of the bodies that one component fills.

use glam::DVec3;
use rayon::prelude::*;

use super::random::{ComponentSeed, Random};

/// A position and a velocity.
pub(super) type PhasePoint = (DVec3, DVec3);

/// The bodies of one component, waiting for their positions and velocities.
pub(super) struct Rows<'a> {
    pub positions: &'a mut [DVec3],
    pub velocities: &'a mut [DVec3],
    pub seed: ComponentSeed,
}

impl Rows<'_> {
    /// Bodies to a generator. It is even, so that a pair of bodies never straddles two blocks.
    const BLOCK: usize = 4096;

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Fills the rows in parallel. `body` gets the body's index, and the position of the one before.
    pub fn fill(&mut self, body: impl Fn(usize, DVec3, &mut Random) -> PhasePoint + Sync) {
        let blocks = self.positions.par_chunks_mut(Self::BLOCK).zip(self.velocities.par_chunks_mut(Self::BLOCK));
        blocks.enumerate().for_each(|(block, (positions, velocities))| {
            let mut random = self.seed.block(block as u64);
            let mut previous = DVec3::ZERO;
            for (offset, (position, velocity)) in positions.iter_mut().zip(velocities).enumerate() {
                (*position, *velocity) = body(block * Self::BLOCK + offset, previous, &mut random);
                previous = *position;
            }
        });
    }

    /// Takes out the drift and the offset that sampling leaves.
    pub fn recenter(&mut self) {
        for vectors in [&mut *self.positions, &mut *self.velocities] {
            let mean = vectors.iter().sum::<DVec3>() / vectors.len() as f64;
            vectors.iter_mut().for_each(|vector| *vector -= mean);
        }
    }
}
