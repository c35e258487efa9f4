//! What a timeline tells the window.

use std::sync::Arc;

use crate::analysis::{Chart, Sample, Warning};
use crate::bodies::Bodies;
use crate::gpu::BodyBuffers;
use crate::gravity::{Cell, SolverChoice};
use crate::render::{Subject, Survey, Trails};
use crate::scene::Event;
use crate::settings::SimulationSettings;
use crate::simulation::ForceError;

/// Measurements that are made only while a panel shows them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watched {
    pub force_error: bool,
    pub tree_cells: bool,
    pub profile: bool,
    pub step_levels: bool,
}

/// Everything that the window shows of the runs, at one moment.
#[derive(Clone)]
pub struct TimelineStatus {
    pub clock: f64,
    pub start: f64,
    /// The latest time that has been simulated.
    pub reached: f64,
    /// The time of the last snapshot, when this is a playback.
    pub playback_end: Option<f64>,
    /// The simulated time that a second should show at normal speed.
    pub pace: f64,
    /// The time by which the scene has shown what it is about.
    pub horizon: f64,
    /// One, or several in a comparison.
    pub runs: Vec<RunStatus>,
    /// The times of the first run's checkpoints, or of a playback's snapshots.
    pub checkpoints: Vec<f64>,
    pub checkpoint_bytes: usize,
    /// What the first run's bodies were made for and started with.
    pub first_settings: SimulationSettings,
    /// All that happens to it on the way, by the scene's plan or the user's hand.
    pub events: Arc<[Event]>,
}

impl TimelineStatus {
    /// The times of the events, but for the settings that it starts with.
    pub fn changes(&self) -> Vec<f64> {
        let is_marked = |event: &&Event| event.time > self.start || event.throw.is_some();
        self.events.iter().filter(is_marked).map(|event| event.time).collect()
    }
}

#[derive(Clone)]
pub struct RunStatus {
    /// The bodies as they started, with any that were thrown in.
    pub bodies: Arc<Bodies>,
    pub subject: Arc<Subject>,
    pub buffers: BodyBuffers,
    pub survey: Survey,
    pub trails: Arc<Trails>,
    /// `None` in a playback.
    pub stepping: Option<Stepping>,
    pub measured: Measured,
}

impl RunStatus {
    /// The last one that was measured by `time`.
    pub fn energy_error_at(&self, time: f64) -> Option<f64> {
        self.measured.samples.iter().rfind(|sample| sample.time <= time).map(|sample| sample.energy_error)
    }
}

/// How a live run is being stepped.
#[derive(Clone)]
pub struct Stepping {
    pub settings: SimulationSettings,
    pub solver: SolverChoice,
    /// Every step taken since the scene opened, replays included.
    pub steps_taken: u64,
    /// The pairs that one step would sum if it summed them all.
    pub pairs_per_step: f64,
}

#[derive(Clone, Default)]
pub struct Measured {
    /// In order of time.
    pub samples: Arc<Vec<Sample>>,
    pub warning: Option<Warning>,
    pub force_error: Option<ForceError>,
    pub tree_cells: Arc<Vec<Cell>>,
    /// The rotation curve, or for atoms g(r).
    pub profile: Option<Arc<Chart>>,
    /// The bodies on each level of the block steps.
    pub level_counts: Vec<usize>,
}
