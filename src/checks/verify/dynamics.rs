//! Whole runs: the integrators, the diagnostics, and that a run repeats.

use std::sync::Arc;

use super::{Trial, Trouble};
use crate::checks::{comparison, samples};
use crate::gpu::Gpu;
use crate::integrators::Integrator;
use crate::settings::{SimulationSettings, Solver};
use crate::simulation::Simulation;

/// The largest difference from double precision, in a system whose totals are all of order one.
fn diagnostics(gpu: &Gpu) -> Result<f64, Trouble> {
    let (bodies, settings) = (Arc::new(samples::medley(1201)), SimulationSettings::default());
    let numbers = |simulation: Simulation| -> Result<Vec<f64>, Trouble> {
        let totals = simulation.diagnostics()?;
        let energies = [totals.kinetic_energy, totals.potential_energy];
        Ok([&energies[..], &totals.momentum.to_array(), &totals.angular_momentum.to_array(), &totals.virial_tensor]
            .concat())
    };
    let found = numbers(Simulation::new(gpu, bodies.clone(), &settings)?)?;
    let exact = numbers(Simulation::without_gpu(bodies, &settings)?)?;
    Ok(found.iter().zip(exact).map(|(found, exact)| (found - exact).abs()).max_by(f64::total_cmp).unwrap_or(0.0))
}

/// How many bodies end elsewhere when the same steps are taken in other batches.
fn repeatability(gpu: &Gpu, solver: Solver) -> Result<f64, Trouble> {
    let (bodies, settings) = (Arc::new(samples::medley(4231)), SimulationSettings { solver, ..Default::default() });
    let end = |batches: &[u64]| -> Result<_, Trouble> {
        let mut simulation = Simulation::new(gpu, bodies.clone(), &settings)?;
        batches.iter().try_for_each(|&steps| simulation.step(steps))?;
        Ok(simulation.bodies()?.velocities)
    };
    Ok(end(&[3])?.iter().zip(end(&[1, 2])?).filter(|(first, second)| **first != *second).count() as f64)
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let mut trials = Vec::new();
    for &integrator in Integrator::ALL {
        let gpu = gpu.clone();
        let settings = SimulationSettings { integrator, softening: 0.1, dt: 0.1, damping: 0.2, ..Default::default() };
        trials.push(Trial::new(format!("{integrator} integrator"), 5e-5, move || {
            Ok(comparison::trajectory(&gpu, &Arc::new(samples::medley(101)), &settings, 10)?)
        }));
    }
    let for_diagnostics = gpu.clone();
    trials.push(Trial::new("diagnostics", 1e-5, move || diagnostics(&for_diagnostics)));
    for solver in [Solver::Direct, Solver::Tree] {
        let gpu = gpu.clone();
        trials.push(Trial::new(format!("{solver} run repeats bit for bit"), 0.0, move || repeatability(&gpu, solver)));
    }
    trials
}
