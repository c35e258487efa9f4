//! Molecular dynamics on the GPU: atoms in a box, their neighbour lists, forces and steps.
//!
//! The state stays in input order (`state`). Forces are summed over a copy that is sorted by cell (`lists`), in a
//! fixed order, and the GPU itself decides when to sort again. `shaders/atoms/types.wgsl` explains the coordinates.

mod drive;
mod forces;
mod lists;
mod order;
mod plan;
mod pose;
pub mod reference;
mod state;
mod sums;
#[cfg(test)]
mod tests;

pub use drive::{Driving, STEPS_BETWEEN_MOVES};
pub use lists::{Flags, MOST_NEIGHBORS, Room};
pub use order::{Classifier, Packing, STRUCTURES};
pub use plan::Plan;
pub use state::{AtomBuffers, AtomRows, BoxState, Geometry};
pub use sums::{Sums, Tally};

use std::sync::Arc;

use crate::gpu::{Shader, shader};
use crate::interatomic::Interatomic;

/// A potential, and the margin that its neighbours are listed with.
#[derive(Clone)]
pub struct Model {
    pub interatomic: Arc<Interatomic>,
    pub skin: f64,
}

impl Model {
    pub fn new(interatomic: Arc<Interatomic>, skin: Option<f64>) -> Self {
        // With more, an atom could go half way round the narrowest box between two lists.
        let skin = skin.unwrap_or(interatomic.law.usual_skin()).min(interatomic.law.cutoff() / 3.0);
        Self { interatomic, skin }
    }

    pub fn reach(&self) -> f64 {
        self.interatomic.law.cutoff() + self.skin
    }

    fn ranges(&self) -> lists::Ranges {
        lists::Ranges {
            cutoff: self.interatomic.law.cutoff(),
            reach: self.reach(),
            overlap: self.interatomic.law.overlap(),
        }
    }

    /// The least distance between periodic faces.
    pub fn narrowest(&self) -> f64 {
        0.251 * self.reach()
    }

    /// An atom that would move further than this along an axis in one step has run away.
    pub fn longest_stride(&self) -> f64 {
        f64::from(drive::LONGEST_STRIDE) * self.reach()
    }
}

fn typed(shader: Shader) -> Shader {
    shader.with(shader!("atoms/types"))
}

/// Adds `between`, which does less work in a box that is not tilted.
fn measuring(shader: Shader, is_tilted: bool) -> Shader {
    shader.with(shader!("atoms/between")).constant("IS_TILTED", is_tilted)
}

/// Every variant of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<Shader> {
    [
        lists::shaders(),
        forces::shaders(),
        drive::shaders(),
        order::shaders(),
        pose::shaders().into(),
        vec![sums::shader(), shader!("atoms/sample")],
    ]
    .concat()
}
