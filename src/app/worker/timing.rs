//! Times a step with each tile size, with pair-once and with the tree, on the bodies that are on screen.

use std::sync::Arc;
use std::time::Duration;

use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::run::{Run, RunError};
use crate::settings::{Kernel, Precision, SimulationSettings, Solver};
use crate::simulation::System;
use crate::timeline::step_seconds;

/// All pairs of more bodies would keep a class waiting.
const MOST_BODIES: usize = 131_072;
const LONG_ENOUGH: Duration = Duration::from_millis(150);

#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub name: String,
    pub bodies: usize,
    /// `None` until its turn has come.
    pub seconds: Option<f64>,
}

/// Trials that are run one at a time, so that each result shows as it comes.
#[derive(Default)]
pub struct Stopwatch {
    bodies: Arc<Bodies>,
    /// The settings of the timings that have no result yet, last first.
    waiting: Vec<SimulationSettings>,
    timings: Vec<Timing>,
}

impl Stopwatch {
    pub async fn start(gpu: &Gpu, run: &Run) -> Result<Self, RunError> {
        let Some(system) = run.system() else { return Ok(Self::default()) };
        let base = SimulationSettings { precision: Precision::Single, tile_size: None, ..system.settings().clone() };
        let bodies = run.bodies_sampled(MOST_BODIES).await?;
        let direct =
            |kernel, tile_size| SimulationSettings { solver: Solver::Direct, kernel, tile_size, ..base.clone() };
        let tiled = |size| (format!("Tiles of {size}"), direct(Kernel::Portable, Some(size)));
        let mut trials: Vec<_> = crate::gravity::tile_sizes(gpu).into_iter().map(tiled).collect();
        trials.extend(gpu.subgroups().map(|_| ("Pair-once".to_owned(), direct(Kernel::PairOnce, None))));
        trials.push(("Tree".to_owned(), SimulationSettings { solver: Solver::Tree, ..base.clone() }));
        let untimed = |(name, _): &(String, _)| Timing { name: name.clone(), bodies: bodies.len(), seconds: None };
        let timings = trials.iter().map(untimed).collect();
        Ok(Self {
            bodies: Arc::new(bodies),
            waiting: trials.into_iter().rev().map(|(_, settings)| settings).collect(),
            timings,
        })
    }

    pub fn is_running(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Gives up the trials that are left.
    pub fn stop(&mut self) {
        self.waiting.clear();
        self.timings.retain(|timing| timing.seconds.is_some());
    }

    pub fn timings(&self) -> &[Timing] {
        &self.timings
    }

    pub async fn time_next(&mut self, gpu: &Gpu) -> Result<(), RunError> {
        let Some(settings) = self.waiting.pop() else { return Ok(()) };
        let mut system = System::new(Some(gpu), self.bodies.clone(), Arc::default(), &(&settings).into()).await?;
        let seconds = step_seconds(&mut system, LONG_ENOUGH).await?;
        let place = self.timings.len() - 1 - self.waiting.len();
        self.timings[place].seconds = Some(seconds);
        Ok(())
    }
}
