//! Times the hydrodynamics alone, and the default scene with its gas and its look.

use std::time::Instant;

use pollster::FutureExt;
use serde::Serialize;

use super::pictures::frame;
use super::{Stages, bytes_since, collision, median_milliseconds};
use crate::checks::fixed_view::FixedView;
use crate::gas::rows_of_gas;
use crate::gpu::{AdapterClass, Gpu};
use crate::run::RunError;
use crate::scene::{self, Assignment, Scene};
use crate::settings::Style;
use crate::simulation::Direction;

/// A step of gas without gravity, with its sort, its searches, its sums and its kicks.
#[derive(Clone, Debug, Serialize)]
pub struct HydrodynamicsTiming {
    pub particles: usize,
    pub ms_per_step: f64,
    pub particles_per_second: f64,
    pub gpu_bytes_per_particle: Option<f64>,
    pub stages: Stages,
}

/// The default scene from its start until after the merger.
#[derive(Clone, Debug, Serialize)]
pub struct GasMergerTiming {
    pub bodies: usize,
    pub gas_particles: usize,
    /// In kpc.
    pub softening: f64,
    pub least_smoothing: f64,
    pub seconds_to_600_myr: f64,
    /// In the slowest stretch, with the time of 60 frames taken out of each second.
    pub slowest_myr_per_second: f64,
    pub energy_error: f64,
    /// Beyond what the same scene takes without a model for its gas.
    pub gpu_bytes_per_gas_particle: Option<f64>,
    /// At 600 Myr, beside a `photo` frame of as many bodies without gas.
    pub telescope_ms: f64,
    pub photo_ms: f64,
    pub telescope_stages: Stages,
}

/// For the hydrodynamics, and for the merger.
pub fn usual_gas_bodies(class: AdapterClass) -> (usize, Vec<usize>) {
    match class {
        AdapterClass::Software => (8192, vec![4096]),
        AdapterClass::Integrated => (262_144, vec![65_536]),
        AdapterClass::Discrete => (4_000_000, vec![1_000_000, 4_000_000]),
    }
}

fn changed(name: &str, changes: &[Assignment]) -> Result<Scene, RunError> {
    Ok(scene::open(name, &Default::default())?.with(changes)?)
}

/// What `work` gives, and the GPU memory that this holds.
fn with_memory<T>(gpu: &Gpu, work: impl FnOnce() -> Result<T, RunError>) -> Result<(T, Option<f64>), RunError> {
    gpu.idle().block_on()?;
    let (before, made) = (gpu.allocated_bytes(), work()?);
    gpu.idle().block_on()?;
    Ok((made, bytes_since(gpu, before)))
}

pub fn time_hydrodynamics(gpu: &Gpu, particles: usize) -> Result<HydrodynamicsTiming, RunError> {
    let changes = [
        Assignment::new("bodies", particles as f64),
        Assignment::new("simulation.step_levels", 1),
        Assignment::new("simulation.dt", 1e-6),
    ];
    let setup = changed("sedov", &changes)?.build_for(gpu)?;
    let (mut system, bytes) = with_memory(gpu, || Ok(setup.system(Some(gpu), Direction::Forwards).block_on()?))?;
    let ms_per_step = median_milliseconds(async |steps| system.step(steps).await).block_on()?;
    Ok(HydrodynamicsTiming {
        particles,
        ms_per_step,
        particles_per_second: 1e3 * particles as f64 / ms_per_step,
        gpu_bytes_per_particle: bytes.map(|bytes| bytes / particles as f64),
        stages: system.profile_step().block_on()?.into(),
    })
}

pub fn time_gas_merger(gpu: &Gpu, bodies: usize) -> Result<GasMergerTiming, RunError> {
    const STRETCH_MYR: f64 = 50.0;
    let released = collision(bodies)?.build_for(gpu)?;
    let (photo_ms, _) = frame(gpu, &mut FixedView::new(gpu, &released.bodies, Style::Photo)?)?;

    let changes = [Assignment::new("bodies", bodies as f64), Assignment::new("gas.model", "none")];
    let plain = changed(scene::DEFAULT, &changes)?.build_for(gpu)?;
    let (_, plain_bytes) = with_memory(gpu, || Ok(plain.system(Some(gpu), Direction::Forwards).block_on()?))?;
    let setup = changed(scene::DEFAULT, &changes[..1])?.build_for(gpu)?;
    let (mut system, bytes) = with_memory(gpu, || Ok(setup.system(Some(gpu), Direction::Forwards).block_on()?))?;
    let (mut seconds, mut telescope) = (Vec::new(), Default::default());
    for stretch in 1..=20 {
        let (started, end) = (Instant::now(), STRETCH_MYR * f64::from(stretch));
        system.step(system.steps_until(end)).block_on()?;
        seconds.push(started.elapsed().as_secs_f64());
        if end == 600.0 {
            let mut view = FixedView::new(gpu, &setup.bodies, Style::Telescope)?;
            view.show(system.buffers()?, end).block_on()?;
            telescope = frame(gpu, &mut view)?;
        }
    }
    let ((telescope_ms, telescope_stages), gas_particles) = (telescope, rows_of_gas(&setup.bodies).count());
    let left_for_steps = (1.0 - 0.06 * telescope_ms).max(0.0);
    Ok(GasMergerTiming {
        bodies,
        gas_particles,
        softening: system.settings().softening,
        least_smoothing: crate::gas::GasLaw::new(system.physics(), setup.bodies.units).least_smoothing,
        seconds_to_600_myr: seconds[..12].iter().sum(),
        slowest_myr_per_second: left_for_steps * STRETCH_MYR / seconds.into_iter().fold(0.0, f64::max),
        energy_error: system.diagnostics().block_on()?.energy_error,
        gpu_bytes_per_gas_particle: bytes
            .zip(plain_bytes)
            .map(|(with, without)| (with - without) / gas_particles as f64),
        telescope_ms,
        photo_ms,
        telescope_stages,
    })
}
