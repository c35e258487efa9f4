//! Every pair in double precision on the CPU: the yardstick for the kernels, and `--precision double`.

use glam::DVec3;
use rayon::prelude::*;

use super::rigid;
use crate::bodies::Bodies;
use crate::settings::SimulationSettings;

/// Targets that share one pass over the sources, which would otherwise be bound by memory.
const TOGETHER: usize = 8;
/// With fewer pairs than this, waking other threads takes longer than the sum.
const LEAST_PARALLEL_PAIRS: usize = 50_000;

/// What all the sources do to one body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Felt {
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
    rigid_groups: Vec<Vec<(usize, f64)>>,
}

impl ExactGravity {
    pub fn new(bodies: &Bodies, settings: &SimulationSettings) -> Self {
        let gravity = bodies.units.gravity();
        let weighed = |body: usize| (body, gravity * bodies.masses[body]);
        let halves: Vec<f64> = bodies.populations.iter().map(|p| 0.5 * settings.softening_of(p).powi(2)).collect();
        let weigh_all = |members: &Vec<u32>| members.iter().map(|&body| weighed(body as usize)).collect();
        Self {
            sources: (0..bodies.len()).map(weighed).filter(|&(_, weight)| weight > 0.0).collect(),
            half_softenings: bodies.population_of.iter().map(|&population| halves[usize::from(population)]).collect(),
            rigid_groups: rigid::groups(bodies).iter().map(weigh_all).collect(),
        }
    }

    /// What the bodies at `targets` feel when all are at `positions`. Rigid bodies feel their own.
    pub fn felt_by(&self, targets: &[usize], positions: &[DVec3]) -> Vec<Felt> {
        let mut felt = vec![Felt::default(); targets.len()];
        let sum = |(targets, felt): (&[usize], &mut [Felt])| self.sum(targets, positions, felt);
        if targets.len() * self.sources.len() < LEAST_PARALLEL_PAIRS {
            sum((targets, &mut felt));
        } else {
            targets.par_chunks(TOGETHER).zip(felt.par_chunks_mut(TOGETHER)).for_each(sum);
        }
        felt
    }

    /// What every body feels, with each galaxy's rigid bodies sharing their mean acceleration.
    pub fn felt_by_all(&self, positions: &[DVec3]) -> Vec<Felt> {
        let mut felt = self.felt_by(&(0..positions.len()).collect::<Vec<_>>(), positions);
        for members in &self.rigid_groups {
            let weight: f64 = members.iter().map(|&(_, weight)| weight).sum();
            let pull: DVec3 = members.iter().map(|&(body, weight)| weight * felt[body].acceleration).sum();
            if weight > 0.0 {
                members.iter().for_each(|&(body, _)| felt[body].acceleration = pull / weight);
            }
        }
        felt
    }

    fn sum(&self, targets: &[usize], positions: &[DVec3], felt: &mut [Felt]) {
        for &(source, weight) in &self.sources {
            let (position, half_softening) = (positions[source], self.half_softenings[source]);
            for (&target, felt) in targets.iter().zip(&mut *felt) {
                let offset = position - positions[target];
                let square = offset.length_squared() + half_softening + self.half_softenings[target];
                // Unsoftened bodies on one point have no direction to pull in.
                if target != source && square != 0.0 {
                    let inverse = 1.0 / square.sqrt();
                    let pull = weight * inverse * inverse;
                    felt.acceleration += offset * (pull * inverse);
                    felt.potential -= weight * inverse;
                    felt.gross_pull += pull;
                }
            }
        }
    }
}
