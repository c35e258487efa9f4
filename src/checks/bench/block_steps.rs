//! Times block steps on the collision, with a softening fine enough to need them.

use std::time::Instant;

use pollster::FutureExt;
use serde::Serialize;

use super::{Stages, bytes_since, collision, median_milliseconds};
use crate::bodies::quantile;
use crate::gpu::{AdapterClass, Gpu};
use crate::run::RunError;
use crate::scene::{Assignment, Setup};
use crate::settings::SimulationSettings;
use crate::simulation::{Direction, System};

const ACTIVE_SHARE: f64 = 0.01;

/// A substep for the bodies that need the shortest steps, beside a step for all.
#[derive(Clone, Debug, Serialize)]
pub struct SubstepTiming {
    pub bodies: usize,
    pub active_share: f64,
    pub ms_per_step: f64,
    /// All that a second level adds to a step.
    pub ms_per_substep: f64,
    pub gpu_bytes_per_body: Option<f64>,
    /// Of a step with its substep.
    pub stages: Stages,
}

/// The whole collision with block steps, and with the shortest of them shared.
#[derive(Clone, Debug, Serialize)]
pub struct MergerTiming {
    pub bodies: usize,
    pub seconds: f64,
    pub energy_error: f64,
    pub shared_seconds: f64,
    pub shared_energy_error: f64,
}

pub fn usual_block_bodies(class: AdapterClass) -> usize {
    match class {
        AdapterClass::Software => 16_384,
        AdapterClass::Integrated => 262_144,
        AdapterClass::Discrete => 4_000_000,
    }
}

fn fine_collision(gpu: &Gpu, bodies: usize) -> Result<Setup, RunError> {
    let changes = [
        Assignment::new("simulation.softening", "0.05 kpc"),
        Assignment::new("uniform_softening", true),
        Assignment::new("simulation.dt", "2 Myr"),
        Assignment::new("simulation.step_levels", 5),
    ];
    Ok(collision(bodies)?.with(&changes)?.build_for(gpu)?)
}

async fn change(system: &mut System, dt: f64, step_levels: u32) -> Result<(), RunError> {
    let settings = SimulationSettings { dt, step_levels, ..system.settings().clone() };
    Ok(system.configure(&system.physics().with(&settings)).await?)
}

pub async fn time_substep(gpu: &Gpu, bodies: usize) -> Result<SubstepTiming, RunError> {
    let setup = fine_collision(gpu, bodies)?;
    gpu.idle().await?;
    let bytes_before = gpu.allocated_bytes();
    let mut system = setup.system(Some(gpu), Direction::Forwards).await?;

    // This also lets the galaxies' centres settle, where the active bodies are.
    let shortest = system.settings().shortest_step();
    change(&mut system, shortest, 1).await?;
    let ms_per_step = median_milliseconds(async |steps| system.step(steps).await).await?;

    let mut pulls = Vec::from_iter(system.forces().await?.accelerations.iter().map(|pull| pull.length()));
    let SimulationSettings { softening, step_accuracy, .. } = *system.settings();
    let dt = (2.0 * step_accuracy * softening / quantile(&mut pulls, 1.0 - ACTIVE_SHARE)).sqrt();
    change(&mut system, dt, 2).await?;
    let with_substep = median_milliseconds(async |steps| system.step(steps).await).await?;
    let bytes = bytes_since(gpu, bytes_before);
    Ok(SubstepTiming {
        bodies,
        active_share: system.level_counts().await?[1] as f64 / bodies as f64,
        ms_per_step,
        ms_per_substep: with_substep - ms_per_step,
        gpu_bytes_per_body: bytes.map(|bytes| bytes / bodies as f64),
        stages: system.profile_step().await?.into(),
    })
}

/// Runs both to 1.2 Gyr.
pub fn time_merger(gpu: &Gpu, bodies: usize) -> Result<MergerTiming, RunError> {
    const STEPS: u64 = 600;
    let setup = fine_collision(gpu, bodies)?;
    let run = async |is_shared: bool| -> Result<(f64, f64), RunError> {
        let mut system = setup.system(Some(gpu), Direction::Forwards).await?;
        let (dt, shortest) = (system.settings().dt, system.settings().shortest_step());
        if is_shared {
            change(&mut system, shortest, 1).await?;
        }
        let started = Instant::now();
        system.step(STEPS * (dt / system.settings().dt) as u64).await?;
        Ok((started.elapsed().as_secs_f64(), system.diagnostics().await?.energy_error))
    };
    let ((seconds, energy_error), (shared_seconds, shared_energy_error)) =
        (run(false).block_on()?, run(true).block_on()?);
    Ok(MergerTiming { bodies, seconds, energy_error, shared_seconds, shared_energy_error })
}
