//! Fixed potentials, which pull on every body from outside.

mod gamma;
mod plan;
mod term;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::DVec3;
#[cfg(test)]
pub(super) use plan::shader_variants;
use term::Term;

use super::{Force, Plan, Pull, Target};
use crate::bodies::Bodies;
use crate::gpu::{Gpu, GpuError, Scales};
use crate::settings::{Physics, Potential};
use crate::state::State;
use crate::units::Units;

/// The sum of a scene's fixed potentials, in the user's units.
pub struct FixedPotential {
    terms: Vec<Term>,
}

impl FixedPotential {
    /// `None` if there are no potentials.
    pub fn new(potentials: &[Potential], units: Units) -> Option<Self> {
        let terms: Vec<Term> = potentials.iter().flat_map(|potential| Term::of(potential, units)).collect();
        (!terms.is_empty()).then_some(Self { terms })
    }

    pub fn at(&self, position: DVec3) -> Pull {
        let mut pull = Pull::default();
        for (acceleration, potential) in self.terms.iter().map(|term| term.at(position)) {
            pull.acceleration += acceleration;
            pull.potential += potential;
            pull.gross_pull += acceleration.length();
        }
        pull
    }

    /// One over the shortest time in which a body's path will bend, roughly. That is at its pericentre,
    /// which is sought as if the potential were round.
    pub fn fastest_rate(&self, position: DVec3, velocity: DVec3) -> f64 {
        let core = self.terms.iter().map(|term| term.scale()).fold(f64::INFINITY, f64::min);
        let (start, outward) = (position.length().max(0.01 * core), position.normalize_or(DVec3::X));
        let (potential, momentum) = (self.at(start * outward).potential, position.cross(velocity).length());
        let mut fastest = 0.0_f64;
        for radius in (0..20).map(|step| start * 0.8_f64.powi(step)) {
            let pull = self.at(radius * outward);
            let speed = (velocity.length_squared() + 2.0 * (potential - pull.potential)).sqrt();
            fastest = fastest.max((pull.gross_pull / radius).sqrt()).max(speed / radius.hypot(core));
            if speed * radius < momentum {
                break;
            }
        }
        fastest
    }
}

struct FixedForce {
    potential: FixedPotential,
    bodies: Arc<Bodies>,
}

pub(super) fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Force>> {
    let potential = FixedPotential::new(&physics.potentials, bodies.units)?;
    Some(Box::new(FixedForce { potential, bodies: bodies.clone() }))
}

impl Force for FixedForce {
    fn plan(&self, gpu: &Gpu, Target { buffers, .. }: Target) -> Result<Plan, GpuError> {
        plan::plan(gpu, buffers, &self.potential.terms)
    }

    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull> {
        rows.iter().map(|&row| self.potential.at(state.positions[row])).collect()
    }

    fn is_external(&self) -> bool {
        true
    }

    /// A millionth of an orbit's size and speed. A cluster keeps the units that suit its own gravity,
    /// and a lone body or tracers, which have none, still get numbers that fit in a float.
    fn scales(&self) -> Scales {
        let distances = self.bodies.positions.iter().map(|position| position.length());
        let size = distances.chain(self.potential.terms.iter().map(|term| term.scale())).fold(0.0, f64::max);
        let speed = (size * self.potential.at(size * DVec3::X).gross_pull).sqrt();
        Scales { length: 1e-6 * size, speed: 1e-6 * speed }
    }
}
