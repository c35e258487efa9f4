//! Times whole steps on the yardsticks' Plummer sphere, with the force error beside each.

#[cfg(not(target_family = "wasm"))]
mod atoms;
#[cfg(not(target_family = "wasm"))]
mod attempts;
#[cfg(not(target_family = "wasm"))]
mod block_steps;
mod cases;
#[cfg(not(target_family = "wasm"))]
mod frame;
#[cfg(not(target_family = "wasm"))]
mod gas;
#[cfg(not(target_family = "wasm"))]
mod pictures;

use std::sync::Arc;

use serde::Serialize;
use web_time::Instant;

#[cfg(not(target_family = "wasm"))]
pub use atoms::{AtomTiming, time_atoms, usual_atoms};
#[cfg(not(target_family = "wasm"))]
pub use attempts::{AttemptTiming, time_attempts};
#[cfg(not(target_family = "wasm"))]
pub use block_steps::{MergerTiming, SubstepTiming, time_merger, time_substep, usual_block_bodies};
pub use cases::{Case, Input, collision, hard_cases, standard_cases};
#[cfg(not(target_family = "wasm"))]
pub use gas::{GasMergerTiming, HydrodynamicsTiming, time_gas_merger, time_hydrodynamics, usual_gas_bodies};
#[cfg(not(target_family = "wasm"))]
pub use pictures::{PictureTiming, Work, picture_cases, time_pictures};

use crate::bodies::quantile;
use crate::gpu::{Gpu, StageTime};
use crate::settings::Solver;
use crate::simulation::{SimulationError, check_capacity};

/// A timed run lasts about this long, and the median of several counts.
const RUN_SECONDS: f64 = 0.05;
const RUNS: usize = 5;
/// A run looks at its health once for a batch of steps, so one step alone would not be typical.
const FEWEST_REPEATS: f64 = 4.0;
/// Graphics drivers lower the clock while the GPU is idle, and take a while to raise it again.
const WARM_UP_SECONDS: f64 = 0.8;
/// The CPU sums about this many pairs for each error, in a second or two.
const REFERENCE_PAIRS: u64 = 1 << 33;

/// Each stage's milliseconds, timed apart. In JSON it is an object.
#[derive(Clone, Debug, Default)]
pub struct Stages(pub Vec<(&'static str, f64)>);

impl Serialize for Stages {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl From<Vec<StageTime>> for Stages {
    fn from(times: Vec<StageTime>) -> Self {
        Self(times.into_iter().map(|time| (time.stage, time.milliseconds)).collect())
    }
}

/// One line of the benchmark.
#[derive(Clone, Debug, Serialize)]
pub struct StepTiming {
    pub input: &'static str,
    pub bodies: usize,
    pub solver: Solver,
    /// The kernel and tile size, or the opening angle.
    pub method: String,
    pub ms_per_step: f64,
    /// N² a step, whichever solver ran.
    pub interactions_per_second: f64,
    pub median_error: f64,
    pub p99_error: f64,
    pub gpu_bytes_per_body: Option<f64>,
    pub stages: Stages,
}

/// The median time of `work`, which is told how many times to repeat itself, in milliseconds a repeat.
async fn median_milliseconds<E>(mut work: impl AsyncFnMut(u64) -> Result<(), E>) -> Result<f64, E> {
    let mut seconds = async |repeats: u64| {
        let start = Instant::now();
        work(repeats).await.map(|()| start.elapsed().as_secs_f64() / repeats as f64)
    };
    let (mut repeats, mut times) = (1, [0.0; RUNS]);
    let start = Instant::now();
    while start.elapsed().as_secs_f64() < WARM_UP_SECONDS {
        repeats = (RUN_SECONDS / seconds(repeats).await?).clamp(FEWEST_REPEATS, 10_000.0) as u64;
    }
    for time in &mut times {
        *time = seconds(repeats).await?;
    }
    Ok(1e3 * quantile(&mut times, 0.5))
}

/// The GPU memory that has been taken since it held `before`, if the driver tells.
fn bytes_since(gpu: &Gpu, before: Option<u64>) -> Option<f64> {
    Some(gpu.allocated_bytes()?.saturating_sub(before?) as f64)
}

/// Times one case: whole steps, with everything that a step needs.
pub async fn time_steps(gpu: &Gpu, case: &Case) -> Result<StepTiming, SimulationError> {
    case.settings.validate()?;
    check_capacity(gpu, case.bodies)?;
    gpu.idle().await?;
    let bytes_before = gpu.allocated_bytes();
    let mut simulation =
        super::comparison::start(Some(gpu), &Arc::new(case.input.bodies(case.bodies)), &case.settings).await?;
    let error = simulation.force_error((REFERENCE_PAIRS / case.bodies as u64).clamp(256, 2048) as usize).await?;
    let ms_per_step = median_milliseconds(async |steps| simulation.step(steps).await).await?;
    let bytes = bytes_since(gpu, bytes_before);
    let stages = simulation.profile_step().await?;
    let choice = simulation.solver();
    Ok(StepTiming {
        input: case.input.name(),
        bodies: case.bodies,
        solver: choice.solver,
        method: match choice.solver {
            Solver::Tree => format!("tree, θ {}", case.settings.theta),
            _ => format!("{}, tile {}", choice.kernel, choice.tile_size),
        },
        ms_per_step,
        interactions_per_second: (case.bodies as f64).powi(2) / ms_per_step * 1e3,
        median_error: error.median,
        p99_error: error.p99,
        gpu_bytes_per_body: bytes.map(|bytes| bytes / case.bodies as f64),
        stages: stages.into(),
    })
}
