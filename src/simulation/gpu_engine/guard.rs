//! Planning the forces, with a check on gravity's subgroup kernels, which lean on driver behaviour that nobody promises.
//!
//! It tests the very pipeline that will run, on the user's own bodies, so nothing more is compiled.

use super::block_steps::BlockSteps;
use super::probes::Probes;
use crate::bodies::Bodies;
use crate::forces::PlannedSum;
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::gravity::{ExactGravity, Gravity, SolverChoice};
use crate::settings::{SimulationSettings, Solver};
use crate::simulation::diagnostics::sample_of;
use crate::simulation::laws::Laws;
use crate::simulation::{Outcome, SimulationError};

const SAMPLES: usize = 24;

/// Forces that have been planned, and found for the present state.
pub(super) struct Solved {
    /// Without its subgroups, if they failed.
    pub gpu: Gpu,
    pub choice: SolverChoice,
    pub forces: PlannedSum,
    pub probes: Probes,
    pub block_steps: Option<BlockSteps>,
}

/// A subgroup kernel other than `trusted` must agree with the exact sum, or the portable ones run.
pub(super) async fn solve(
    gpu: &Gpu,
    bodies: &Bodies,
    live: &BodyBuffers,
    laws: &Laws,
    settings: &SimulationSettings,
    trusted: Option<&SolverChoice>,
) -> Outcome<Solved> {
    let attempt = async |gpu: Gpu| -> Outcome<Solved> {
        let block_steps = laws.levels.clone().map(|levels| BlockSteps::new(&gpu, bodies, live, levels)).transpose()?;
        let forces = laws.forces.plan(&gpu, live, block_steps.as_ref().map(|blocks| &blocks.active))?;
        let probes = Probes::new(&gpu, live, &forces, laws.forces.has_external())?;
        gpu.run(forces.accelerations.work.iter().chain([&probes.check_health])).await?;
        probes.health(&gpu).await?.into_result(0, bodies.time, settings)?;
        let choice = forces.solver().map_or_else(|| SolverChoice::on_cpu(settings), |solver| solver.choice.clone());
        Ok(Solved { gpu, choice, forces, probes, block_steps })
    };
    let first = attempt(gpu.clone()).await;
    let is_sound = match first.as_ref().map(|solved| solved.forces.solver()) {
        _ if gpu.subgroups().is_none() => true,
        Ok(Some(solver)) if solver.choice.uses_subgroups() && trusted != Some(&solver.choice) => {
            agrees(gpu, solver, bodies, live, settings).await?
        }
        Err(SimulationError::NotFinite { .. } | SimulationError::Gpu(GpuError::Rejected(_))) => false,
        Ok(_) | Err(_) => true,
    };
    if is_sound {
        return first;
    }
    drop(first);
    let mut solved = attempt(gpu.without_subgroups()).await?;
    let note =
        "this driver's subgroups gave wrong forces, so the slower portable kernels run; `holmberg verify` shows more";
    solved.choice.note = Some(note.to_owned());
    Ok(solved)
}

/// Whether a few of the accelerations that `gravity` has just found agree with the exact sum.
async fn agrees(
    gpu: &Gpu,
    gravity: &Gravity,
    bodies: &Bodies,
    buffers: &BodyBuffers,
    settings: &SimulationSettings,
) -> Result<bool, GpuError> {
    // As fractions of the gross pull, and far above what a working kernel errs by.
    let tolerance = if gravity.choice.solver == Solver::Tree { 0.01 + 0.15 * settings.theta.powi(2) } else { 1e-3 };
    let sample = sample_of(bodies, SAMPLES);
    let exact = ExactGravity::new(bodies, settings).pulls_on(&sample, &buffers.read_positions(gpu).await?);
    let found = gravity.accelerations.read(gpu).await?;
    let unit = buffers.frame.acceleration();
    Ok(sample.iter().zip(exact).all(|(&body, exact)| {
        let error = (found[body].truncate().as_dvec3() * unit).distance(exact.acceleration);
        error <= tolerance * exact.gross_pull + 1e-12 * unit
    }))
}
