//! The state behind the window. It carries out actions, and knows nothing of egui or winit.
//!
//! Each frame calls [`Session::listen`], applies that frame's actions, and calls [`Session::finish_frame`].

mod apply;
mod capture_job;
mod classes;
mod exports;
mod graphs;
mod lab;
mod listen;
mod matching;
mod measuring;
mod notes;
mod opened;
mod rates;
mod refusal;
mod report;
mod shown;
mod studio;
mod tiling;
mod tracing;
mod unsaved;
mod watcher;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

pub use capture_job::CaptureJob;
pub use lab::Lab;
pub use matching::describe_unknowns;
pub use shown::Shown;
pub use studio::{FilmJob, Studio};

use super::Start;
use super::action::{Action, Actions, CaptureOptions};
use super::notices::{Notice, Notices};
use super::picture::{Motion, Pictures};
use super::store::{Bookmark, Bookmarks, Folders, Preferences, Screen, is_class};
use super::worker::{Command, Input, Opening, Worker};
use crate::formats::Remedy;
use crate::gpu::Gpu;
use crate::scene::PanelView;
use crate::timeline::Watched;

/// Asks for a frame, from any thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

pub const SPEEDS: std::ops::RangeInclusive<f64> = 1e-3..=1e3;
/// A longer gap between frames is a pause, such as a hidden window, and is not made up for.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

/// A file that cannot be read until the user settles something about it.
pub struct Question {
    pub input: Input,
    pub message: String,
    pub remedy: Remedy,
}

pub struct Session {
    /// `None` until a first scene has started.
    pub shown: Option<Shown>,
    /// What is being built, while the old scene stands still.
    pub opening: Option<String>,
    pub question: Option<Question>,
    pub pending: Option<unsaved::Pending>,
    /// Whether the window is to close.
    pub is_over: bool,
    /// What the panels show, for a bookmark.
    pub panel_view: PanelView,
    pub screen: Screen,
    pub lab: Lab,
    pub playing: bool,
    /// A factor on the scene's pace.
    pub speed: f64,
    pub rates: rates::Rates,
    pub captures: Vec<CaptureJob>,
    /// The last film that was ordered, and those before it that are unfinished.
    pub films: Vec<FilmJob>,
    /// Whether a drag or some typing will go on after this frame.
    is_mid_gesture: bool,
    /// Stills that start when the worker is next idle.
    waiting_stills: Vec<CaptureOptions>,
    pub notices: Notices,
    pub preferences: Preferences,
    pub bookmarks: Bookmarks,
    /// The bookmark that was last gone to.
    pub at_bookmark: Option<usize>,
    bookmarks_reached: u64,
    pub pictures: Pictures,
    pub gpu: Gpu,
    worker: Worker,
    /// Whether the worker had nothing to do when this frame began.
    was_idle: bool,
    last_advance: Option<Instant>,
    pub watched: Watched,
    devices_lost: u32,
    watcher: watcher::Watcher,
    pub folders: Folders,
    /// The preferences as they are on disk; `None` if that file is not ours to overwrite.
    stored_preferences: Option<Preferences>,
    echo: fn(&Notice),
    wake: Waker,
}

impl Session {
    pub fn new(gpu: &Gpu, folders: Folders, start: Start, wake: Waker) -> Self {
        let stored = Preferences::read(&folders.preferences);
        let preferences = stored.as_ref().cloned().unwrap_or_default();
        let mut session = Self {
            shown: None,
            opening: None,
            question: None,
            pending: None,
            is_over: false,
            panel_view: PanelView::default(),
            screen: Screen::default(),
            lab: Lab::default(),
            playing: false,
            speed: 1.0,
            rates: rates::Rates::default(),
            captures: Vec::new(),
            films: Vec::new(),
            is_mid_gesture: false,
            waiting_stills: Vec::new(),
            devices_lost: 0,
            notices: Notices::default(),
            bookmarks: Bookmarks::in_folder(folders.bookmarks.clone(), preferences.class.clone()),
            at_bookmark: None,
            bookmarks_reached: 0,
            pictures: Pictures::new(gpu, wake.clone()),
            gpu: gpu.clone(),
            worker: Worker::start(gpu, preferences.timeline_bytes(), 0, wake.clone()),
            was_idle: false,
            last_advance: None,
            watched: Watched::default(),
            watcher: watcher::Watcher::start(wake.clone()),
            stored_preferences: match stored {
                Err(super::store::StoreError::Newer { .. }) => None,
                _ => Some(preferences.clone()),
            },
            preferences,
            folders,
            echo: start.echo,
            wake,
        };
        for problem in stored.err().into_iter().chain(session.bookmarks.refresh()) {
            session.post(Notice::note(problem));
        }
        match is_class(start.input.name.as_ref()) {
            true => session.apply(Action::Open(start.input.name)),
            false => session.open(Opening::Input(start.input, start.scene.map(Box::new))),
        }
        session
    }

    pub fn post(&mut self, notice: Notice) {
        (self.echo)(&notice);
        self.notices.post(notice);
    }

    /// Posts a notice that, if it is an error, the user's next action does not put right.
    fn post_lasting(&mut self, notice: Notice) {
        self.post(notice);
        self.notices.make_last_one_stay();
    }

    pub fn bookmark_reached(&self) -> Option<&Bookmark> {
        self.bookmarks.list.get(self.at_bookmark?)
    }

    fn open(&mut self, opening: Opening) {
        self.opening = Some(match &opening {
            Opening::Input(input, _) | Opening::Reload(input) => input.short_name(),
            Opening::Variant(scene) | Opening::Refit(scene) | Opening::Tiled(scene) | Opening::Design(scene) => {
                scene.title.clone()
            }
            Opening::Bookmark(bookmark) => bookmark.name.clone(),
            Opening::Attempt(attempt) => attempt.scene.title.clone(),
            Opening::Undo(erased) => erased.scene.title.clone(),
        });
        self.worker.send(Command::Open(opening));
    }

    /// Whether the worker has a command, a seek or a timing still to finish.
    pub fn is_busy(&self) -> bool {
        !self.worker.is_idle() || self.shown.as_ref().is_some_and(|shown| shown.status.has_job())
    }

    /// Applies one frame's actions. One drag, or one spell of typing, is undone as a whole.
    pub fn apply_all(&mut self, actions: Actions, begins_gesture: bool, is_mid_gesture: bool) {
        self.shown.iter_mut().for_each(|shown| shown.edits.is_mid_gesture &= !begins_gesture);
        self.is_mid_gesture = is_mid_gesture;
        actions.into_iter().for_each(|action| self.apply(action));
        self.is_mid_gesture = false;
        self.shown.iter_mut().for_each(|shown| shown.edits.is_mid_gesture &= is_mid_gesture);
    }

    /// Draws what has changed, then lets the simulation run on while the frame is shown.
    /// Returns whether another frame is needed even if nothing happens.
    pub fn finish_frame(&mut self) -> bool {
        let is_moving = self.playing || self.is_busy();
        // Until the worker has recovered, its buffers are those of the lost device.
        let Some(shown) = self.shown.as_ref().filter(|shown| shown.status.devices_lost == self.devices_lost) else {
            return false;
        };
        let motion = Motion { is_playing: self.playing, may_shrink: self.preferences.adaptive_resolution };
        let is_idle = !self.is_busy();
        match self.pictures.draw(&self.gpu, shown, motion, is_idle && self.captures.is_empty()) {
            Ok(drawn) => self.rates.count(drawn, &shown.status, is_moving),
            Err(_) if self.gpu.proves_lost() => (self.wake)(),
            Err(error) => self.post(Notice::error(format!("The picture cannot be drawn: {error}"))),
        }
        if is_idle {
            self.start_stills();
            self.follow_body();
        }
        match self.shown.as_ref().is_some_and(|shown| shown.studio.is_some()) {
            true => self.advance_film(),
            false => self.advance(),
        }
        self.pictures.is_rough() && !self.playing
    }

    fn advance(&mut self) {
        let Some(shown) = self.shown.as_ref().filter(|_| self.playing && self.opening.is_none()) else {
            self.last_advance = None;
            return;
        };
        if !self.was_idle || !self.waiting_stills.is_empty() || shown.status.has_job() {
            return;
        }
        let elapsed =
            self.last_advance.replace(Instant::now()).map_or(Duration::from_millis(16), |last| last.elapsed());
        let time = shown.status.clock + elapsed.min(LONGEST_FRAME).as_secs_f64() * self.speed * shown.status.pace;
        let time = shown.next_stop().map_or(time, |stop| time.min(stop));
        self.worker.send(Command::Advance(time));
        self.was_idle = false;
    }

    /// Goes on with a device that replaces a lost one.
    pub fn recover(&mut self, gpu: &Gpu) {
        let other = (gpu.name() != self.gpu.name()).then(|| format!(", on {}", gpu.name()));
        self.gpu = gpu.clone();
        self.devices_lost += 1;
        // A run that keeps losing the device may be the cause, so it waits to be changed.
        self.playing &= self.devices_lost == 1;
        self.pictures.change_device(gpu, self.wake.clone());
        self.worker.send(Command::Recover(gpu.clone()));
        self.shown.iter_mut().flat_map(|shown| &mut shown.studio).for_each(|studio| studio.asked = None);
        self.post(Notice::note(format!(
            "The GPU was lost and has been started again{}. The run goes on from its last checkpoint.",
            other.unwrap_or_default()
        )));
    }

    /// Whether nothing holds a lost device any more.
    pub fn has_recovered(&self) -> bool {
        self.captures.is_empty()
            && self.shown.as_ref().is_none_or(|shown| shown.status.devices_lost == self.devices_lost)
    }

    /// Writes the preferences if they have changed.
    pub fn store_preferences(&mut self) {
        if self.stored_preferences.as_ref().is_some_and(|stored| *stored != self.preferences) {
            self.stored_preferences = Some(self.preferences.clone());
            if let Err(error) = self.preferences.write(&self.folders.preferences) {
                self.stored_preferences = None;
                self.post(Notice::note(format!("Preferences will not be remembered: {error}")));
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.store_preferences();
    }
}
