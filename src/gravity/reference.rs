//! Every pair in double precision on the CPU: the yardstick for the kernels, and `--precision double`.

use glam::DVec3;
use rayon::prelude::*;

use crate::bodies::Bodies;
use crate::settings::SimulationSettings;

/// Targets that share one pass over the sources, which would otherwise be bound by memory.
const TOGETHER: usize = 8;
/// With fewer pairs than this, waking other threads takes longer than the sum.
const LEAST_PARALLEL_PAIRS: usize = 50_000;

/// What a force does to one body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pull {
    pub acceleration: DVec3,
    pub potential: f64,
    /// The sum of the pulls' sizes: the scale of the rounding error, even where they cancel.
    pub gross_pull: f64,
}

/// The exact softened sum, in the user's units.
pub struct ExactGravity {
    /// Each source's index and G m.
    sources: Vec<(usize, f64)>,
    half_softenings: Vec<f64>,
}

impl ExactGravity {
    pub fn new(bodies: &Bodies, settings: &SimulationSettings) -> Self {
        let gravity = bodies.units.gravity();
        let weighed = |body: usize| (body, gravity * bodies.masses[body]);
        let halves: Vec<f64> = bodies.populations.iter().map(|p| 0.5 * settings.softening_of(p).powi(2)).collect();
        Self {
            sources: (0..bodies.len()).map(weighed).filter(|&(_, weight)| weight > 0.0).collect(),
            half_softenings: bodies.population_of.iter().map(|&population| halves[usize::from(population)]).collect(),
        }
    }

    /// What the bodies at `targets` feel when all are at `positions`.
    pub fn pulls_on(&self, targets: &[usize], positions: &[DVec3]) -> Vec<Pull> {
        let mut pulls = vec![Pull::default(); targets.len()];
        let sum = |(targets, pulls): (&[usize], &mut [Pull])| self.sum(targets, positions, pulls);
        if targets.len() * self.sources.len() < LEAST_PARALLEL_PAIRS {
            sum((targets, &mut pulls));
        } else {
            targets.par_chunks(TOGETHER).zip(pulls.par_chunks_mut(TOGETHER)).for_each(sum);
        }
        pulls
    }

    fn sum(&self, targets: &[usize], positions: &[DVec3], pulls: &mut [Pull]) {
        for &(source, weight) in &self.sources {
            let (position, half_softening) = (positions[source], self.half_softenings[source]);
            for (&target, total) in targets.iter().zip(&mut *pulls) {
                let offset = position - positions[target];
                let square = offset.length_squared() + half_softening + self.half_softenings[target];
                // Unsoftened bodies on one point have no direction to pull in.
                if target != source && square != 0.0 {
                    let inverse = 1.0 / square.sqrt();
                    let pull = weight * inverse * inverse;
                    total.acceleration += offset * (pull * inverse);
                    total.potential -= weight * inverse;
                    total.gross_pull += pull;
                }
            }
        }
    }
}
