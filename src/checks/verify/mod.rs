//! Runs every kernel that this adapter offers against the CPU.

mod dynamics;
mod kernels;
mod ordering;
mod pictures;
mod potentials;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use serde::Serialize;

use crate::gpu::Gpu;

type Trouble = Box<dyn std::error::Error + Send + Sync>;

/// One line of the report.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    /// How far the GPU's answer is from the CPU's; `None` if there was no answer.
    pub error: Option<f64>,
    pub limit: f64,
    pub passed: bool,
    /// Why there was no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// All that a bug report needs.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub version: &'static str,
    pub system: String,
    pub adapter: String,
    pub driver: String,
    /// The smallest and largest subgroup, if the adapter has them.
    pub subgroup_sizes: Option<[u32; 2]>,
    pub checks: Vec<Check>,
    pub passed: bool,
}

/// A check that has yet to run.
struct Trial {
    name: String,
    limit: f64,
    measure: Box<dyn Fn() -> Result<f64, Trouble> + Send + Sync>,
}

impl Trial {
    fn new(
        name: impl Into<String>,
        limit: f64,
        measure: impl Fn() -> Result<f64, Trouble> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), limit, measure: Box::new(measure) }
    }

    fn run(&self) -> Check {
        let outcome = (self.measure)();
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
        pictures::trials(gpu),
    ];
    groups.into_iter().flatten().collect()
}

/// Runs every check, and calls `on_done` with their total number after each.
pub fn verify(gpu: &Gpu, on_done: impl Fn(usize) + Sync) -> Report {
    let trials = trials(gpu);
    // Most of the time goes on compiling shaders, which drivers do in parallel.
    let checks: Vec<Check> =
        trials.par_iter().with_max_len(1).map(Trial::run).inspect(|_| on_done(trials.len())).collect();
    Report {
        version: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        adapter: gpu.name(),
        driver: gpu.driver(),
        subgroup_sizes: gpu.subgroups().map(|subgroups| [subgroups.smallest, subgroups.largest]),
        passed: checks.iter().all(|check| check.passed),
        checks,
    }
}
