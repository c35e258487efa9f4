//! The GPU's answers beside the CPU's, for `verify` and for the tests.

use std::sync::Arc;

use crate::bodies::{Bodies, quantile};
use crate::forces::ForceSum;
use crate::gpu::Gpu;
use crate::gravity::SolverChoice;
use crate::settings::{Physics, Precision, SimulationSettings};
use crate::simulation::{SimulationError, System};

/// Relative errors over every body.
#[derive(Clone, Debug)]
pub struct Agreement {
    /// What really ran.
    pub solver: SolverChoice,
    #[cfg(test)]
    pub median: f64,
    pub p99: f64,
    /// As a fraction of the body's gross pull, so that forces which cancel do not count.
    pub worst: f64,
    pub worst_potential: f64,
}

/// The largest size. Unlike `f64::max`, this lets a NaN win.
pub(super) fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN)
}

fn relative(error: f64, scale: f64) -> f64 {
    if error == 0.0 { 0.0 } else { error / scale }
}

/// Compares every acceleration and potential with the exact sum at the positions that the GPU holds.
pub async fn forces(
    gpu: &Gpu,
    bodies: &Arc<Bodies>,
    settings: &SimulationSettings,
) -> Result<Agreement, SimulationError> {
    forces_under(gpu, bodies, &settings.into()).await
}

/// As [`forces`], with whatever else `physics` adds to gravity.
pub async fn forces_under(gpu: &Gpu, bodies: &Arc<Bodies>, physics: &Physics) -> Result<Agreement, SimulationError> {
    let simulation = System::new(Some(gpu), bodies.clone(), Arc::default(), physics).await?;
    let found = simulation.forces().await?;
    let exact = ForceSum::new(bodies, crate::forces::select(bodies, physics)).pulls(&simulation.state().await?);
    let (mut errors, mut of_gross, mut of_potential) = (Vec::new(), Vec::new(), Vec::new());
    for (body, exact) in exact.iter().enumerate() {
        let error = found.accelerations[body].distance(exact.acceleration);
        errors.push(relative(error, exact.acceleration.length().max(1e-6 * exact.gross_pull)));
        of_gross.push(relative(error, exact.gross_pull));
        of_potential.push(relative((found.potentials[body] - exact.potential).abs(), exact.potential.abs()));
    }
    Ok(Agreement {
        solver: simulation.solver().clone(),
        #[cfg(test)]
        median: quantile(&mut errors, 0.5),
        p99: quantile(&mut errors, 0.99),
        worst: worst(of_gross),
        worst_potential: worst(of_potential),
    })
}

/// A run on the GPU, or without one in double precision.
pub async fn start(
    gpu: Option<&Gpu>,
    bodies: &Arc<Bodies>,
    settings: &SimulationSettings,
) -> Result<System, SimulationError> {
    let precision = if gpu.is_some() { settings.precision } else { Precision::Double };
    let physics = Physics::from(&SimulationSettings { precision, ..settings.clone() });
    System::new(gpu, bodies.clone(), Arc::default(), &physics).await
}

/// The largest difference of a position or velocity from the double-precision run's, after `steps`.
pub async fn trajectory(
    gpu: &Gpu,
    bodies: &Arc<Bodies>,
    settings: &SimulationSettings,
    steps: u64,
) -> Result<f64, SimulationError> {
    let end = async |gpu| {
        let mut system = start(gpu, bodies, settings).await?;
        system.step(steps).await?;
        system.bodies().await
    };
    let (found, exact) = (end(Some(gpu)).await?, end(None).await?);
    let pairs = found.positions.iter().zip(&exact.positions).chain(found.velocities.iter().zip(&exact.velocities));
    Ok(worst(pairs.map(|(found, exact)| found.distance(*exact))))
}
