//! Forces and potentials from every gravity kernel.

use std::sync::Arc;

use super::{Trial, Trouble, worst};
use crate::bodies::Bodies;
use crate::checks::comparison::{self, Agreement};
use crate::checks::samples;
use crate::gpu::Gpu;
use crate::gravity::{pair_once_tile_sizes, tile_sizes};
use crate::settings::{Kernel, SimulationSettings, Solver};

/// Odd, and more than two of the largest blocks.
const BODIES: usize = 4231;

fn inputs() -> [(&'static str, Arc<Bodies>); 3] {
    [
        ("unequal masses", Arc::new(samples::unequal_sphere(BODIES))),
        ("equal masses", Arc::new(samples::sphere(BODIES))),
        ("tracers, two softenings", Arc::new(samples::medley(BODIES))),
    ]
}

/// A kernel that the start-up guard has replaced has failed, however good its stand-in is.
async fn compare(gpu: &Gpu, bodies: &Arc<Bodies>, settings: &SimulationSettings) -> Result<Agreement, Trouble> {
    let agreement = comparison::forces(gpu, bodies, settings).await?;
    agreement.solver.note.clone().map_or(Ok(agreement), |note| Err(note.into()))
}

pub(super) fn all_pairs(gpu: &Gpu) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (input, bodies) in inputs() {
        let mixed_softening = bodies.populations.len() > 1;
        let portable = tile_sizes(gpu).into_iter().map(|tile| (Kernel::Portable, tile));
        let pair_once = pair_once_tile_sizes(gpu, mixed_softening).into_iter().map(|tile| (Kernel::PairOnce, tile));
        // The portable kernel has no form of its own for equal masses.
        for (kernel, tile) in portable.filter(|_| input != "equal masses").chain(pair_once) {
            let settings =
                SimulationSettings { solver: Solver::Direct, kernel, tile_size: Some(tile), ..Default::default() };
            let (gpu, bodies) = (gpu.clone(), bodies.clone());
            trials.push(Trial::new(format!("{kernel} kernel, tile {tile}, {input}"), 1e-5, async move || {
                compare(&gpu, &bodies, &settings).await.map(|found| worst([found.worst, found.worst_potential]))
            }));
        }
    }
    trials
}

pub(super) fn tree(gpu: &Gpu) -> Vec<Trial> {
    let [plain, _, medley] = inputs();
    let clumps = ("tight clumps", Arc::new(samples::clumps_in_a_sphere(BODIES)));
    let with_subgroups = gpu.subgroups().map(|_| ("tree", gpu.clone()));
    let mut trials = Vec::new();
    for (walk, gpu) in with_subgroups.into_iter().chain([("tree without subgroups", gpu.without_subgroups())]) {
        for (input, bodies) in [plain.clone(), medley.clone(), clumps.clone()] {
            let settings = SimulationSettings { solver: Solver::Tree, theta: 0.5, ..Default::default() };
            let gpu = gpu.clone();
            trials.push(Trial::new(format!("{walk}, {input}"), 5e-3, async move || {
                compare(&gpu, &bodies, &settings)
                    .await
                    .map(|found| worst([found.p99, found.worst, found.worst_potential]))
            }));
        }
    }
    trials
}
