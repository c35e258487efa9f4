//! Gravity: all pairs or a tree on the GPU behind one interface, and an exact sum on the CPU.
//!
//! A solver keeps no state. Its forces depend on the positions alone, so a restart repeats them.

mod choice;
mod direct;
mod field;
mod pair_once;
mod portable;
mod reference;
mod rigid;
mod roster;
#[cfg(test)]
mod tests;
mod tree;

pub use choice::{SolverChoice, pair_once_tile_sizes, tile_sizes};
pub use field::Field;
pub use reference::{ExactGravity, Felt};
pub use tree::Cell;

use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::settings::{SimulationSettings, Solver};
use roster::Roster;

/// What a kernel sums.
#[derive(Clone, Copy, PartialEq)]
enum Summed {
    Acceleration,
    Potential,
}

/// A solver, planned for one set of bodies and settings.
pub struct Gravity {
    pub choice: SolverChoice,
    /// Accelerations at the buffers' current positions.
    pub accelerations: Field,
    /// Potentials, in x, one slot a body. The accelerations must have been found first.
    pub potentials: Field,
    tree: Option<tree::Tree>,
}

impl Gravity {
    /// Plans the solver that `settings` ask for, or the nearest that `gpu` can run.
    pub fn new(
        gpu: &Gpu,
        bodies: &Bodies,
        buffers: &BodyBuffers,
        settings: &SimulationSettings,
    ) -> Result<Self, GpuError> {
        let mut roster = Roster::new(gpu, bodies, buffers, settings)?;
        let choice = SolverChoice::new(gpu, settings, &roster);
        let (accelerations, potentials, tree) = if choice.solver == Solver::Tree {
            let tree = tree::Tree::new(gpu, &roster, settings.theta)?;
            (tree.field(gpu, &roster, Summed::Acceleration)?, tree.field(gpu, &roster, Summed::Potential)?, Some(tree))
        } else {
            roster.rank_sources_first(gpu)?;
            let field = |summed| direct::field(gpu, &roster, &choice, summed);
            (field(Summed::Acceleration)?, field(Summed::Potential)?.gathered(gpu)?, None)
        };
        let accelerations = rigid::tie(gpu, bodies, buffers, accelerations)?;
        Ok(Self { choice, accelerations, potentials, tree })
    }

    /// Up to `most` of the tree's cells, the largest first, in GPU units. All pairs has none.
    pub fn cells(&self, gpu: &Gpu, most: usize) -> Result<Vec<Cell>, GpuError> {
        self.tree.as_ref().map_or(Ok(Vec::new()), |tree| tree.cells(gpu, most))
    }
}

/// Every variant of this module's shaders, at one size each.
#[cfg(test)]
pub fn shader_variants() -> Vec<crate::gpu::Shader> {
    let mut shaders = vec![rigid::rigid_shader(), field::gather_shader(true), field::gather_shader(false)];
    for (tracers, mixed_softening) in [(false, false), (false, true), (true, false), (true, true)] {
        let form = roster::Form { tracers, mixed_softening };
        shaders.extend(portable::shader_variants(form));
        shaders.extend(pair_once::shader_variants(form));
        shaders.extend(tree::shader_variants(form));
    }
    shaders
}
