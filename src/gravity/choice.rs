//! Which solver, kernel and tile size run. The rules never look at a clock, so a command repeats.

use std::fmt;

use super::body_table::Features;
use super::{BodyTable, pair_once, portable};
use crate::gpu::{AdapterClass, Gpu};
use crate::settings::{Kernel, SimulationSettings, Solver, TILE_SIZES};

/// What is really running. Nothing in it is `Auto`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolverChoice {
    /// All pairs or the tree.
    pub solver: Solver,
    /// The all-pairs kernel, which the tree does not use.
    pub kernel: Kernel,
    /// The all-pairs tile size, which the tree does not use.
    pub tile_size: u32,
    /// Why this differs from what was asked for, if it does.
    pub note: Option<String>,
}

/// The tile sizes that `gpu` can run.
pub fn tile_sizes(gpu: &Gpu) -> Vec<u32> {
    tile_sizes_for(gpu, Features { tracers: false, mixed_softening: false })
}

/// Those of them that the pair-once kernel can run.
pub fn pair_once_tile_sizes(gpu: &Gpu, mixed_softening: bool) -> Vec<u32> {
    let features = Features { tracers: false, mixed_softening };
    tile_sizes_for(gpu, features)
        .into_iter()
        .filter(|&tile| pair_once::obstacle(gpu, tile, features).is_none())
        .collect()
}

fn tile_sizes_for(gpu: &Gpu, features: Features) -> Vec<u32> {
    let limits = gpu.limits();
    let fits = |&tile: &u32| {
        tile <= limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
            && portable::workgroup_bytes(tile, features) <= limits.max_compute_workgroup_storage_size
    };
    TILE_SIZES.into_iter().filter(fits).collect()
}

/// All pairs is exact, so it is kept for as long as it is about as quick as the tree.
fn prefers_tree(class: AdapterClass, table: &BodyTable) -> bool {
    let crossover: f64 = match class {
        AdapterClass::Software => 12_288.0,
        AdapterClass::Integrated => 24_576.0,
        AdapterClass::Discrete => 65_536.0,
    };
    table.sources > 4096 && f64::from(table.sources) * f64::from(table.count) > crossover * crossover
}

/// With few sources, pair-once has too few blocks to fill the GPU.
fn prefers_pair_once(class: AdapterClass, sources: u32) -> bool {
    sources
        >= match class {
            AdapterClass::Software => 512,
            AdapterClass::Integrated => 4096,
            AdapterClass::Discrete => 6144,
        }
}

impl SolverChoice {
    /// The exact sum on the CPU, which has no kernel or tile of its own.
    pub(crate) fn on_cpu(settings: &SimulationSettings) -> Self {
        let note = (settings.solver == Solver::Tree).then(|| "double precision always sums all pairs".to_owned());
        Self { solver: Solver::Direct, kernel: Kernel::Portable, tile_size: portable::USUAL_TILE, note }
    }

    pub(super) fn new(gpu: &Gpu, settings: &SimulationSettings, table: &BodyTable) -> Self {
        // Whoever names a kernel or a tile size wants to see all pairs run.
        let steers_all_pairs = settings.kernel != Kernel::Auto || settings.tile_size.is_some();
        let is_tree = table.sources > 0
            && match settings.solver {
                Solver::Auto => !steers_all_pairs && prefers_tree(gpu.class(), table),
                solver => solver == Solver::Tree,
            };
        let wants_pair_once = match settings.kernel {
            Kernel::Auto => prefers_pair_once(gpu.class(), table.sources),
            kernel => kernel == Kernel::PairOnce,
        };

        let mut notes = Vec::new();
        let usual = if wants_pair_once && let Some(subgroups) = gpu.subgroups() {
            pair_once::usual_tile(table.sources).max(subgroups.largest)
        } else {
            portable::usual_tile(table.count)
        };
        let wanted = settings.tile_size.unwrap_or(usual);
        let tile_size = tile_sizes_for(gpu, table.features).into_iter().rfind(|&size| size <= wanted).unwrap_or(32);
        if settings.tile_size.is_some_and(|size| size != tile_size) {
            notes.push(format!("this adapter's largest tile is {tile_size}, so that is used in place of {wanted}"));
        }

        let obstacle = pair_once::obstacle(gpu, tile_size, table.features).or_else(|| {
            (!pair_once::has_room(gpu, table.sources))
                .then(|| "there are too many bodies for its scratch memory".to_owned())
        });
        let kernel = if wants_pair_once && obstacle.is_none() { Kernel::PairOnce } else { Kernel::Portable };
        let was_expected = settings.kernel == Kernel::PairOnce || (wants_pair_once && gpu.subgroups().is_some());
        if let Some(obstacle) = obstacle.filter(|_| was_expected) {
            notes.push(format!("the portable kernel runs in place of pair-once, because {obstacle}"));
        }

        let note = (!is_tree && !notes.is_empty()).then(|| notes.join("; "));
        Self { solver: if is_tree { Solver::Tree } else { Solver::Direct }, kernel, tile_size, note }
    }

    /// Whether this relies on subgroups, on an adapter that has them.
    pub(crate) fn uses_subgroups(&self) -> bool {
        self.solver == Solver::Tree || self.kernel == Kernel::PairOnce
    }
}

impl fmt::Display for SolverChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.solver {
            Solver::Tree => f.write_str("tree"),
            _ => write!(f, "all pairs, {} kernel, tiles of {}", self.kernel, self.tile_size),
        }
    }
}
