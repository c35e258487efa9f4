//! Runs every kernel that this adapter offers against the CPU.

pub(crate) mod atoms;
mod dynamics;
pub(crate) mod gas;
mod kernels;
mod ordering;
mod pictures;
mod potentials;
mod report;
pub(crate) mod spheres;
#[cfg(test)]
mod tests;

use std::pin::Pin;
use std::sync::Arc;

pub use report::{Check, Report};

use super::comparison::worst;
use crate::gpu::Gpu;

type Measuring = Pin<Box<dyn Future<Output = Result<f64, Trouble>>>>;
type Trouble = Box<dyn std::error::Error + Send + Sync>;

/// A check that has yet to run.
struct Trial {
    name: String,
    limit: f64,
    measure: Box<dyn Fn() -> Measuring + Send + Sync>,
}

impl Trial {
    fn new(
        name: impl Into<String>,
        limit: f64,
        measure: impl AsyncFn() -> Result<f64, Trouble> + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::new(measure);
        let start = move || -> Measuring {
            let measure = shared.clone();
            Box::pin(async move { measure().await })
        };
        Self { name: name.into(), limit, measure: Box::new(start) }
    }

    async fn run(&self) -> Check {
        let outcome = (self.measure)().await;
        let error = outcome.as_ref().ok().copied();
        let passed = error.is_some_and(|error| error <= self.limit);
        Check {
            name: self.name.clone(),
            error,
            limit: self.limit,
            passed,
            problem: outcome.err().map(|e| e.to_string()),
        }
    }
}

fn trials(gpu: &Gpu) -> Vec<Trial> {
    let groups = [
        kernels::all_pairs(gpu),
        ordering::trials(gpu),
        kernels::tree(gpu),
        potentials::trials(gpu),
        dynamics::trials(gpu),
        gas::trials(gpu),
        atoms::trials(gpu),
        pictures::trials(gpu),
        spheres::trials(gpu),
    ];
    groups.into_iter().flatten().collect()
}

/// Runs every check, and calls `on_done` with their total number after each.
#[cfg(not(target_family = "wasm"))]
pub fn verify(gpu: &Gpu, on_done: impl Fn(usize) + Sync) -> Report {
    use rayon::prelude::*;
    let trials = trials(gpu);
    // Most of the time goes on compiling shaders, which drivers do in parallel.
    let checks = trials.par_iter().with_max_len(1).map(|trial| pollster::block_on(trial.run()));
    Report::new(gpu, checks.inspect(|_| on_done(trials.len())).collect())
}

/// Runs every check, and calls `on_done` with their total number after each.
#[cfg(target_family = "wasm")]
pub async fn verify(gpu: &Gpu, mut on_done: impl FnMut(usize)) -> Report {
    let (trials, mut checks) = (trials(gpu), Vec::new());
    for trial in &trials {
        checks.push(trial.run().await);
        on_done(trials.len());
    }
    Report::new(gpu, checks)
}
