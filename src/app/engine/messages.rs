//! What the session asks of the worker thread, and what it hears back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::Projectile;
use super::timing::Timing;
use crate::analysis::{Chart, EnergyWarning, Sample};
use crate::app::notices::Notice;
use crate::app::store::Bookmark;
use crate::bodies::Bodies;
use crate::formats::Remedy;
use crate::gpu::{BodyBuffers, Gpu};
use crate::gravity::{Cell, SolverChoice};
use crate::render::{Camera, Subject, Survey, Trails};
use crate::scene::{Overrides, Scene};
use crate::settings::{LookSettings, SimulationSettings};
use crate::simulation::ForceError;

/// What the user named, and the options that it is read with.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A built-in scene's name, or a path.
    pub name: String,
    /// The flags that came with it.
    pub overrides: Overrides,
}

impl Input {
    pub(in crate::app) fn short_name(&self) -> String {
        Path::new(&self.name).file_name().map_or(self.name.clone(), |name| name.to_string_lossy().into_owned())
    }

    pub(in crate::app) fn is_scene_file(&self) -> bool {
        Path::new(&self.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Whether this is a built-in scene for which the user has named no body count.
    pub(super) fn leaves_count_open(&self) -> bool {
        let names_count =
            self.overrides.assignments.iter().any(|assignment| format!("{assignment:?}").contains("key: \"bodies"));
        crate::scene::built_in::find(&self.name).is_some() && !names_count
    }
}

/// A scene to start.
#[derive(Clone, Debug)]
pub enum Opening {
    /// A new input. The scene comes with it if it has been read already.
    Input(Input, Option<Box<Scene>>),
    /// The same input again, after it changed on disk or is to be read another way.
    Reload(Input),
    /// The scene on screen with something changed. The view stays as it is.
    Variant(Box<Scene>),
    /// A scene that was made in the window.
    Design(Box<Scene>),
    Bookmark(Box<Bookmark>),
}

/// Measurements that are made only while a panel shows them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watched {
    pub force_error: bool,
    pub tree_cells: bool,
    pub rotation_curve: bool,
}

/// An outline drawn on one run's picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Lasso {
    pub run: usize,
    /// In the pixels of a picture of `size`.
    pub outline: Vec<glam::DVec2>,
    pub size: [u32; 2],
}

pub enum Command {
    Open(Opening),
    /// Runs on towards a time, but answers within about a frame however far it has got.
    Advance(f64),
    /// Goes to a time, however long it takes, unless another move is asked for.
    Seek(f64),
    /// Goes to the next step, or to the last.
    Step {
        forward: bool,
    },
    /// Starts again, with the settings of this moment and a new timeline.
    Restart,
    /// Gives up a seek, and brings the measurements up to date.
    Rest,
    /// New settings for each run, from this moment on.
    Configure(Vec<SimulationSettings>),
    Throw(Projectile),
    Select {
        lasso: Lasso,
        camera: Camera,
        look: Box<LookSettings>,
    },
    Watch(Watched),
    SetBudget(usize),
    /// How far back in time trails reach.
    SetTrails(f64),
    TimeSolvers,
    /// Completes a bookmark with the runs' logs and states, and stores it.
    Bookmark {
        bookmark: Box<Bookmark>,
        scene: Box<Scene>,
    },
    /// Writes the first run's bodies. The scene is the one on screen.
    Snapshot {
        folder: PathBuf,
        extension: &'static str,
        scene: Box<Scene>,
    },
    /// Goes on with a new device, from the last checkpoint.
    Recover(Gpu),
}

/// A scene that is now running.
pub struct Opened {
    /// With its guesses filled in.
    pub scene: Scene,
    pub notices: Vec<String>,
    pub status: Status,
    /// Whether the bodies were made afresh, or the same run goes on.
    pub is_new_run: bool,
}

pub enum Report {
    Opened(Opening, Box<Opened>),
    /// A scene could not be started, and the old one is untouched.
    Refused {
        opening: Opening,
        message: String,
        remedy: Option<Remedy>,
    },
    Status(Box<Status>),
    /// The run cannot go on, and stands at its last good state.
    Halted(String),
    Selected(Vec<usize>),
    Bookmarked,
    Notice(Notice),
    /// This many more commands have been carried out.
    Done(usize),
}

/// Everything that the window shows of the runs, at one moment.
#[derive(Clone)]
pub struct Status {
    pub clock: f64,
    pub start: f64,
    /// The latest time that has been simulated.
    pub reached: f64,
    /// The time of the last snapshot, when this is a playback.
    pub playback_end: Option<f64>,
    /// Where a seek is going.
    pub goal: Option<f64>,
    /// The simulated time that a second should show at normal speed.
    pub pace: f64,
    /// The time by which the scene has shown what it is about.
    pub horizon: f64,
    /// One, or two in a comparison.
    pub runs: Vec<RunStatus>,
    /// The times of the first run's checkpoints, or of a playback's snapshots.
    pub checkpoints: Vec<f64>,
    pub checkpoint_bytes: usize,
    /// The times at which the user changed something.
    pub changes: Vec<f64>,
    pub timings: Vec<Timing>,
    /// How many devices were lost before the one that holds the buffers.
    pub devices_lost: u32,
}

impl Status {
    /// Whether the worker goes on working without being asked.
    pub fn has_job(&self) -> bool {
        self.goal.is_some() || self.timings.iter().any(|timing| timing.seconds.is_none())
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
    pub physics: Option<Physics>,
    pub measured: Measured,
}

impl RunStatus {
    /// The last one that was measured by `time`.
    pub fn energy_error_at(&self, time: f64) -> Option<f64> {
        self.measured.samples.iter().rfind(|sample| sample.time <= time).map(|sample| sample.energy_error)
    }
}

#[derive(Clone)]
pub struct Physics {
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
    pub warning: Option<EnergyWarning>,
    pub force_error: Option<ForceError>,
    pub tree_cells: Arc<Vec<Cell>>,
    pub rotation_curve: Option<Arc<Chart>>,
}
