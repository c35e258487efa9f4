//! Everything that a user can ask for. Panels and keys only make these; the session carries them out.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::notices::Notice;
use super::store::Preferences;
use crate::scene::{Assignment, Projectile, Scene};
use crate::settings::{
    CompareSettings, Experiment, FilmSettings, Follow, LookSettings, Plot, Projection, SimulationSettings, Stereo,
    Track, View,
};
use crate::timeline::Watched;
use crate::units::Units;

pub type Actions = Vec<Action>;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Opens a built-in scene, a path or a link.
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
    MoveBookmarkUp(usize),
    RemoveBookmark(usize),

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

/// What only the film editor does. While it is open, the camera and the look edit the film too.
#[derive(Clone, Debug, PartialEq)]
pub enum FilmAction {
    Open(bool),
    /// Moves the playhead to this second.
    GoTo(f64),
    /// Holds a track's present values at the playhead.
    AddKey(Track),
    /// Keys this simulated time at the playhead.
    SetTime(f64),
    /// A preset: the size, the dots an inch of a print, and the lens if it is a sphere.
    Shape([u32; 2], Option<f64>, Option<Projection>),
    Choose(Prop, PathBuf),
    Undo,
    Redo,
    /// Goes on with the film that was stopped on its way to this file.
    Resume(PathBuf),
}

/// A file that a film uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prop {
    Font,
    Logo,
    Sound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilmFormat {
    Mp4,
    Gif,
    ProRes,
    /// Numbered PNGs, in a folder.
    Frames,
    /// The frame at the playhead.
    Still,
}

/// How a film is to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmOrder {
    pub format: FilmFormat,
    /// An MP4's, from 1 to 100, if not the usual.
    pub quality: Option<u32>,
    /// If not those on screen.
    pub bodies: Option<usize>,
    /// Whether only its scene is written, for another machine to render.
    pub is_elsewhere: bool,
}

impl FilmOrder {
    pub fn new(format: FilmFormat) -> Self {
        Self { format, quality: None, bodies: None, is_elsewhere: false }
    }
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
}

impl CaptureOptions {
    pub fn new(size: [u32; 2], extension: &'static str) -> Self {
        Self { size, extension, is_deep: false, supersample: 1, is_annotated: false }
    }
}
