//! Gravity: all pairs or a tree on the GPU behind one interface, and an exact sum on the CPU.
//!
//! A solver keeps no state from one whole step to the next. Its forces depend on the positions alone,
//! so a restart repeats them.

mod body_table;
mod choice;
mod direct;
mod pair_once;
mod portable;
mod reference;
#[cfg(test)]
mod tests;
mod tree;

pub use choice::{SolverChoice, pair_once_tile_sizes, tile_sizes};
pub use reference::{ExactGravity, Pull};
pub use tree::Cell;

use crate::bodies::Bodies;
use crate::gpu::{Active, BodyBuffers, Field, Gpu, GpuError};
use crate::settings::{SimulationSettings, Solver};
use body_table::BodyTable;

/// What a kernel sums.
#[derive(Clone, Copy, PartialEq)]
enum Summed {
    Acceleration,
    /// That of the bodies which are active in a substep.
    ActiveAcceleration,
    Potential,
}

#[cfg(test)]
impl Summed {
    const ALL: [Self; 3] = [Self::Acceleration, Self::ActiveAcceleration, Self::Potential];
}

/// A solver, planned for one set of bodies and settings.
pub struct Gravity {
    pub choice: SolverChoice,
    /// Accelerations at the buffers' current positions.
    pub accelerations: Field,
    /// Potentials, in x, one slot a body. The accelerations must have been found first.
    pub potentials: Field,
    /// Those of the active bodies alone, in a run with block steps. All bodies' must have been found at the step's start.
    pub of_active: Option<Field>,
    tree: Option<tree::Tree>,
}

impl Gravity {
    /// Plans the solver that `settings` ask for, or the nearest that `gpu` can run.
    pub fn new(
        gpu: &Gpu,
        bodies: &Bodies,
        buffers: &BodyBuffers,
        settings: &SimulationSettings,
        active: Option<&Active>,
    ) -> Result<Self, GpuError> {
        let mut table = BodyTable::new(gpu, bodies, buffers, settings)?;
        let choice = SolverChoice::new(gpu, settings, &table);
        if choice.solver == Solver::Tree {
            let tree = tree::Tree::new(gpu, &table, settings.theta)?;
            return Ok(Self {
                choice,
                accelerations: tree.accelerations(gpu, &table)?,
                potentials: tree.potentials(gpu, &table)?,
                of_active: active.map(|active| tree.of_active(gpu, &table, active)).transpose()?,
                tree: Some(tree),
            });
        }
        table.rank_sources_first(gpu)?;
        let of_active = |active| portable::of_active(gpu, &table, choice.tile_size, active);
        Ok(Self {
            accelerations: direct::field(gpu, &table, &choice, Summed::Acceleration)?,
            potentials: direct::field(gpu, &table, &choice, Summed::Potential)?.gathered(gpu)?,
            of_active: active.filter(|_| table.sources > 0).map(of_active).transpose()?,
            choice,
            tree: None,
        })
    }

    /// Up to `most` of the tree's cells, the largest first, in GPU units. All pairs has none.
    pub async fn cells(&self, gpu: &Gpu, most: usize) -> Result<Vec<Cell>, GpuError> {
        match &self.tree {
            Some(tree) => tree.cells(gpu, most).await,
            None => Ok(Vec::new()),
        }
    }
}

/// Every variant of this module's shaders, at one size each.
#[cfg(test)]
pub fn shader_variants() -> Vec<crate::gpu::Shader> {
    let mut shaders = Vec::new();
    for (tracers, mixed_softening) in [(false, false), (false, true), (true, false), (true, true)] {
        let features = body_table::Features { tracers, mixed_softening };
        shaders.extend(portable::shader_variants(features));
        shaders.extend(pair_once::shader_variants(features));
        shaders.extend(tree::shader_variants(features));
    }
    shaders
}
