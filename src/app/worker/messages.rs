//! What the session asks of the worker, and what it hears back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Probe, Selection, Timing};
use crate::analysis::Sample;
use crate::app::notices::Notice;
use crate::app::store::{Bookmark, Measurement, Seen};
use crate::formats::Remedy;
use crate::gpu::Gpu;
use crate::photograph::{Photograph, Placement};
use crate::scene::{Attempt, Link, Overrides, Projectile, Scene, built_in};
use crate::settings::{SimulationSettings, Trace};
use crate::timeline::{Fit, TimelineStatus, Watched};

/// What the user named, and the options that it is read with.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A built-in scene's name, a path or a link.
    pub name: String,
    /// The flags that came with it.
    pub overrides: Overrides,
}

impl Input {
    pub(in crate::app) fn link(&self) -> Option<Link> {
        Link::is_one(&self.name).then(|| Link::parse(&self.name).ok())?
    }

    pub(in crate::app) fn short_name(&self) -> String {
        match Path::new(&self.name).file_name() {
            _ if Link::is_one(&self.name) => "the link's scene".into(),
            name => name.map_or(self.name.clone(), |name| name.to_string_lossy().into_owned()),
        }
    }

    pub(in crate::app) fn is_scene_file(&self) -> bool {
        !Link::is_one(&self.name)
            && Path::new(&self.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// What may be changed in its scene to suit the machine. Whatever the user has named stays, short of a link's limit.
    pub(super) fn fit(&self, scene: &Scene) -> Option<Fit> {
        let link = self.link();
        let is_flagged = |key| self.overrides.assignments.iter().any(|assignment| assignment.root() == key);
        let is_linked = |key| link.as_ref().is_some_and(|link| link.sets(key));
        // A scene of the user's own runs as it is written, unless it is for others or a browser has to run it.
        let is_for_anyone = built_in::find(&self.name).is_some()
            || scene.lesson.is_some()
            || (scene.may_restrict && scene.starting_file().is_none() && scene.moment().is_none());
        let is_in_page = crate::app::IS_PAGE && scene.starting_file().is_none();
        match &link {
            _ if is_flagged("bodies") || !(link.is_some() || is_for_anyone || is_in_page) => None,
            _ if is_linked("bodies") => Some(Fit::Limit),
            _ if is_flagged("restricted") || is_linked("restricted") => Some(Fit::Count),
            Some(link) if link.is_shared() => Some(Fit::Shared),
            _ => Some(Fit::CountAndMode),
        }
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
    /// As a variant, with a body count that is found afresh.
    Refit(Box<Scene>),
    /// As a variant that has left the tree, with as many of its bodies as all pairs can run.
    Tiled(Box<Scene>),
    /// A scene that was made in the window.
    Design(Box<Scene>),
    Bookmark(Box<Bookmark>),
    /// A restricted model, which is shown only once it is at its moment.
    Attempt(Box<Attempt>),
    Undo(Box<Erased>),
}

/// The runs as they were before a change erased their future.
#[derive(Clone, Debug)]
pub struct Erased {
    /// With the events that they had.
    pub scene: Scene,
    /// Those of them that the scene came with.
    pub own_events: Vec<crate::scene::Event>,
    pub clock: f64,
    pub reached: f64,
    pub samples: Vec<Arc<Vec<Sample>>>,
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
    /// Picks bodies at the present moment.
    Select(Box<Selection>),
    /// Picks them at the outline's own moment, and then goes to this one.
    Retrace(Box<Selection>, f64),
    Measure(Box<Probe>),
    /// Reads a photograph, which has this name, and this place if it has one yet.
    ReadPhotograph(PathBuf, String, Option<Placement>),
    /// Draws the hidden settings of the mystery with this seed.
    DrawMystery(u32, Box<Attempt>),
    /// Sets the first attempt against the second, which are those hidden settings.
    Score(u32, Box<[Attempt; 2]>),
    Watch(Watched),
    SetBudget(usize),
    /// How far back in time trails reach.
    SetTrails(f64),
    TimeSolvers,
    /// Completes a bookmark with the runs' logs and states, and stores it.
    Bookmark {
        bookmark: Box<Bookmark>,
        scene: Box<Scene>,
        seen: Box<Seen>,
        photograph: Option<Arc<Photograph>>,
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
    /// The rows that a bookmark was tracing, if it says.
    pub traced: Option<Vec<usize>>,
}

pub enum Event {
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
    /// The rows inside an outline, and that outline if it is a new one.
    Selected(Vec<usize>, Option<Box<Trace>>),
    /// `None` if there was no body there.
    Measured(Option<Box<Measurement>>),
    Photograph(Photograph, String, Option<Placement>),
    Mystery(u32, Photograph),
    /// A mystery's seed, an attempt, and its score.
    Scored(u32, Box<Attempt>, u32),
    Bookmarked,
    Notice(Notice),
    /// This many more commands have been carried out.
    Done(usize),
    /// The worker has ended, through a fault in Holmberg itself.
    Panicked(String),
}

/// The timeline at one moment, and what the worker is doing.
#[derive(Clone)]
pub struct Status {
    pub timeline: TimelineStatus,
    /// Where a seek is going.
    pub goal: Option<f64>,
    pub timings: Vec<Timing>,
    /// How many devices were lost before the one that holds the buffers.
    pub devices_lost: u32,
}

impl std::ops::Deref for Status {
    type Target = TimelineStatus;

    fn deref(&self) -> &TimelineStatus {
        &self.timeline
    }
}

impl Status {
    /// Whether the worker goes on working without being asked.
    pub fn has_job(&self) -> bool {
        self.goal.is_some() || self.timings.iter().any(|timing| timing.seconds.is_none())
    }
}
