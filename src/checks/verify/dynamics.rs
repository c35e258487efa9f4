//! Whole runs: the integrators, the diagnostics, and that a run repeats.

use std::sync::Arc;

use super::{Trial, Trouble, worst};
use crate::checks::{comparison, samples};
use crate::gpu::Gpu;
use crate::integrators::Integrator;
use crate::settings::{SimulationSettings, Solver};

/// The largest difference from double precision, in a system whose totals are all of order one.
async fn diagnostics(gpu: &Gpu) -> Result<f64, Trouble> {
    let (bodies, settings) = (Arc::new(samples::medley(1201)), SimulationSettings::default());
    let numbers = async |gpu| -> Result<Vec<f64>, Trouble> {
        let totals = comparison::start(gpu, &bodies, &settings).await?.diagnostics().await?;
        let energies = [totals.kinetic_energy, totals.potential_energy];
        Ok([&energies[..], &totals.momentum.to_array(), &totals.angular_momentum.to_array(), &totals.virial_tensor]
            .concat())
    };
    let (found, exact) = (numbers(Some(gpu)).await?, numbers(None).await?);
    Ok(worst(found.iter().zip(exact).map(|(found, exact)| found - exact)))
}

/// How many bodies end elsewhere when the same steps are taken in other batches.
async fn repeatability(gpu: &Gpu, settings: &SimulationSettings) -> Result<f64, Trouble> {
    let bodies = Arc::new(samples::medley(if settings.has_block_steps() { 1201 } else { 4231 }));
    let end = async |batches: &[u64]| -> Result<_, Trouble> {
        let mut system = comparison::start(Some(gpu), &bodies, settings).await?;
        for &steps in batches {
            system.step(steps).await?;
        }
        Ok(system.bodies().await?.velocities)
    };
    Ok(end(&[3]).await?.iter().zip(end(&[1, 2]).await?).filter(|(first, second)| **first != *second).count() as f64)
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &integrator in Integrator::ALL {
        let gpu = gpu.clone();
        let settings = SimulationSettings { integrator, softening: 0.1, dt: 0.1, damping: 0.2, ..Default::default() };
        trials.push(Trial::new(format!("{integrator} integrator"), 5e-5, async move || {
            Ok(comparison::trajectory(&gpu, &Arc::new(samples::medley(101)), &settings, 10).await?)
        }));
    }
    let for_diagnostics = gpu.clone();
    trials.push(Trial::new("diagnostics", 1e-5, async move || diagnostics(&for_diagnostics).await));
    for solver in [Solver::Direct, Solver::Tree] {
        let shared = SimulationSettings { solver, ..Default::default() };
        let in_blocks = SimulationSettings { step_levels: 3, dt: 0.2, softening: 0.03, ..shared.clone() };
        for (name, settings) in [("run repeats", shared), ("block steps repeat", in_blocks.clone())] {
            let gpu = gpu.clone();
            let differing = async move || repeatability(&gpu, &settings).await;
            trials.push(Trial::new(format!("{solver} {name} bit for bit"), 0.0, differing));
        }
        // With this angle the tree is all but exact.
        let (gpu, settings) = (gpu.clone(), SimulationSettings { theta: 0.05, ..in_blocks });
        trials.push(Trial::new(format!("{solver} block steps"), 5e-5, async move || {
            Ok(comparison::trajectory(&gpu, &Arc::new(samples::medley(1201)), &settings, 2).await?)
        }));
    }
    trials
}
