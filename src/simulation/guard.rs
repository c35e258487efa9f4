//! The start-up check on subgroup kernels, which lean on driver behaviour that nobody promises.
//!
//! It tests the very pipeline that will run, on the user's own bodies, so nothing more is compiled.

use super::diagnostics::sample_of;
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::gravity::{ExactGravity, Gravity};
use crate::settings::{SimulationSettings, Solver};

const SAMPLES: usize = 24;

/// Whether a few of the accelerations that `gravity` has just found agree with the exact sum.
pub(super) fn agrees(
    gpu: &Gpu,
    gravity: &Gravity,
    bodies: &Bodies,
    buffers: &BodyBuffers,
    settings: &SimulationSettings,
) -> Result<bool, GpuError> {
    // As fractions of the gross pull, and far above what a working kernel errs by.
    let tolerance = if gravity.choice.solver == Solver::Tree { 0.01 + 0.15 * settings.theta.powi(2) } else { 1e-3 };
    let sample = sample_of(bodies, SAMPLES);
    let exact = ExactGravity::new(bodies, settings).felt_by(&sample, &buffers.read_positions(gpu)?);
    let found = gravity.accelerations.read(gpu)?;
    let unit = buffers.frame.acceleration();
    Ok(sample.iter().zip(exact).all(|(&body, exact)| {
        let error = (found[body].truncate().as_dvec3() * unit).distance(exact.acceleration);
        error <= tolerance * exact.gross_pull + 1e-12 * unit
    }))
}
