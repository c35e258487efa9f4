//! Times a step with each tile size, with pair-once and with the tree, on the bodies that are on screen.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::EngineError;
use super::stage::Stage;
use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::settings::{Kernel, Precision, SimulationSettings, Solver};
use crate::simulation::Simulation;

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

/// The wall time of a step, once the shaders are warm. The simulation moves on by a few steps.
pub fn step_seconds(simulation: &mut Simulation, long_enough: Duration) -> Result<f64, EngineError> {
    simulation.step(1)?;
    let mut steps = 1;
    loop {
        let started = Instant::now();
        simulation.step(steps)?;
        if 2 * started.elapsed() >= long_enough || steps >= 1024 {
            return Ok(started.elapsed().as_secs_f64() / steps as f64);
        }
        steps *= 2;
    }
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
    pub fn start(gpu: &Gpu, stage: &mut Stage) -> Result<Self, EngineError> {
        let Some(run) = stage.runs.first() else { return Ok(Self::default()) };
        let base =
            SimulationSettings { precision: Precision::Single, tile_size: None, ..run.simulation.settings().clone() };
        let all = stage.bodies(0)?;
        let bodies = all.select(&(0..all.len()).step_by(all.len().div_ceil(MOST_BODIES).max(1)).collect::<Vec<_>>());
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

    pub fn time_next(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        let Some(settings) = self.waiting.pop() else { return Ok(()) };
        let seconds = step_seconds(&mut Simulation::new(gpu, self.bodies.clone(), &settings)?, LONG_ENOUGH)?;
        let place = self.timings.len() - 1 - self.waiting.len();
        self.timings[place].seconds = Some(seconds);
        Ok(())
    }
}
