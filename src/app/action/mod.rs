//! Everything that a user can ask for. Panels and keys only make these; the session carries them out.

mod film;
mod lab;

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::notices::Notice;
use super::store::Preferences;
use crate::scene::{Assignment, Attempt, Projectile, Scene};
use crate::settings::{
    CompareSettings, Experiment, FilmSettings, Follow, LookSettings, Plot, Projection, SimulationSettings, Stereo,
    Sweep, View,
};
use crate::timeline::Watched;
use crate::units::Units;
pub use film::*;
pub use lab::*;

pub type Actions = Vec<Action>;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Opens a built-in scene, a link, or the path of a scene, particles, a photograph or a class.
    Open(String),
    /// Reads the scene's file again, since it has changed.
    Reload,
    /// Reads the particle file again, in another way.
    Reread(Reading),
    /// Starts a scene that was made in the window.
    Launch(Box<Scene>),
    /// Starts the scene again with some keys changed.
    Vary(Vec<Assignment>),
    SetBodies(usize),
    /// Makes the galaxies rigid or live, with as many bodies as then run in real time.
    SetRestricted(bool),
    /// Starts the scene again without the events that it came with.
    RemoveEvents,
    Compare(Option<CompareSettings>),
    Sweep(Sweep),
    /// Shows a restricted model at a time after its pericentre.
    Attempt(Box<Attempt>),
    /// Brings back the future that the last change erased.
    Undo,
    /// Starts the lesson's scene again, as written but for the experiment's changes.
    Experiment(Experiment),

    Play(bool),
    Step {
        forward: bool,
    },
    Restart,
    Seek(f64),
    /// A factor on the scene's pace.
    SetSpeed(f64),
    Configure(SimulationSettings),
    /// Switches to all pairs if need be, with as many bodies as then run in real time.
    SetTileSize(u32),
    /// Undoes that switch.
    LeaveAllPairs,
    Throw(Projectile),
    TimeSolvers,

    Camera(CameraMove),
    Look(Box<LookSettings>),
    Select(Lasso),
    /// Runs to the moment of the scene's trace, and marks its stars among these bodies.
    Retrace,
    ClearSelection,
    /// The size in pixels of each run's picture.
    Resize([u32; 2]),
    Watch(Watched),

    AddBookmark(String),
    GoToBookmark(usize),
    StepBookmark {
        forward: bool,
    },
    Class(ClassAction),
    Lab(LabAction),
    Note(NoteAction),

    SetFilm(Box<FilmSettings>),
    Film(FilmAction),
    Save(Export),
    /// Saves the changes into the scene's own file, or else as a new one.
    SaveScene,
    SaveSceneCopy,
    CancelCapture(PathBuf),
    Quit,
    /// Answers the question about unsaved work.
    Decide(Decision),

    Prefer(Preferences),
    SetCaptureFolder(PathBuf),
    Notify(Notice),
    Dismiss(Notice),
}

impl Action {
    pub fn open_path(path: &Path) -> Self {
        Self::Open(path.to_string_lossy().into_owned())
    }

    /// Whether the user did it on purpose and it changes something, so that an error before it is old news.
    pub fn is_deliberate(&self) -> bool {
        use Action::{Camera, Decide, Dismiss, Notify, Prefer, Quit, Reload, Resize, Watch};
        !matches!(
            self,
            Camera(_) | Decide(_) | Dismiss(_) | Notify(_) | Prefer(_) | Quit | Reload | Resize(_) | Watch(_)
        )
    }
}

/// An outline drawn on one run's picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Lasso {
    pub run: usize,
    /// In the pixels of a picture of `size`.
    pub outline: Vec<DVec2>,
    pub size: [u32; 2],
}

/// What to do with work that an action would drop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    SaveFirst,
    Drop,
    Stay,
}

/// A correction to what was guessed of a particle file.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Units(Units),
    Columns(String),
    Epoch(String),
    Parameters(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub enum CameraMove {
    /// Degrees of azimuth and elevation.
    Orbit(DVec2),
    /// Right and down, as a fraction of the picture's width.
    Pan(DVec2),
    /// A factor on the width.
    Zoom(f64),
    Frame,
    /// Back to the scene's own camera.
    Reset,
    Turn(View),
    Follow(Follow),
    Project(Projection),
    /// Azimuth, elevation and roll.
    Angles([f64; 3]),
    FieldOfView(f64),
    DomeElevation(f64),
    /// Onto something, or back to circling the target.
    StandAt(Option<Follow>),
    Stereo(Stereo),
}

/// Something to write to the capture folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    /// The picture as it is on screen.
    Screenshot,
    Still(CaptureOptions),
    Film(FilmOrder),
    /// The captions, in the format of this extension.
    Subtitles(&'static str),
    /// The bodies, in the format of this extension.
    Snapshot(&'static str),
    Plot(Plot),
    PlotPicture(Plot),
    Report,
    /// The bookmarks of the class that is open.
    Class,
    /// A design, which need not have been launched.
    Design(Box<Scene>),
}

/// The size and format of a still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaptureOptions {
    pub size: [u32; 2],
    pub extension: &'static str,
    /// 16 bits a channel, for a PNG.
    pub is_deep: bool,
    pub supersample: u32,
    /// Whether a still has the film's title, clock and scale bar.
    pub is_annotated: bool,
    /// Whether it goes into the report, and not among the captures.
    pub is_pinned: bool,
    /// Whether the measurement is drawn on it, and pinned with it.
    pub is_measured: bool,
}

impl CaptureOptions {
    pub fn new(size: [u32; 2], extension: &'static str) -> Self {
        Self {
            size,
            extension,
            is_deep: false,
            supersample: 1,
            is_annotated: false,
            is_pinned: false,
            is_measured: false,
        }
    }
}
