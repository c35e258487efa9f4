//! The film editor's state: a playhead, which the time, the camera and the look follow.

mod edits;
mod history;
mod render;

use std::sync::Arc;

use web_time::Instant;

pub use history::{Draft, History};
pub use render::FilmJob;

use super::refusal::Refusal;
use super::{LONGEST_FRAME, Session, Shown};
use crate::app::action::{Action, FilmAction};
use crate::app::worker::Command;
use crate::capture::{Direction, Layout, Props, out_of_frame};
use crate::render::Survey;
use crate::scene::Scene;
use crate::settings::{LookSettings, Style, within};

/// The moments of the run that are kept to look for a lost subject in, and the seconds that are tried.
const SURVEYS: f64 = 40.0;

pub struct Studio {
    /// The playhead.
    pub second: f64,
    pub props: Props,
    /// One for each run.
    pub directions: Vec<Direction>,
    /// At the playhead.
    pub look: LookSettings,
    pub warnings: Vec<String>,
    /// Rises with each edit.
    pub revision: u64,
    /// The simulated time that the worker was last sent to.
    pub(super) asked: Option<f64>,
    is_retracing: bool,
    surveys: Vec<Survey>,
    /// What is marked while the trace is not.
    pub(super) no_rows: Arc<Vec<usize>>,
}

impl Shown {
    /// Of the film's frames, in pixels.
    pub fn film_size(&self) -> [u32; 2] {
        let (Scene { film, camera, .. }, flat) = (&self.scene, [1920, 1080]);
        let for_lens = camera.projection.picture_size(4096, camera.stereo).unwrap_or(camera.stereo.picture_size(flat));
        film.size.unwrap_or(if self.is_map() { flat } else { for_lens })
    }

    /// Of a frame of the film, or of a preview of it.
    pub fn film_layout(&self, size: [u32; 2]) -> Layout {
        let styles: Vec<Style> = vec![self.scene.look.style; self.status.runs.len()];
        Layout::new(&self.scene.camera, &styles, size, true)
    }

    /// Works the film out again from the scene.
    pub(super) fn redirect(&mut self) {
        let (scene, runs) = (self.as_seen(), &self.status.runs);
        let starts = Vec::from_iter(runs.iter().map(|run| run.subject.start()));
        let cameras = self.film_layout(self.film_size()).cameras(&scene.camera, starts.iter());
        let span = self.status.start..=self.status.playback_end.unwrap_or(f64::MAX);
        let Some(studio) = &mut self.studio else { return };
        let direct = |(camera, run): (_, &crate::timeline::RunStatus)| {
            Direction::new(&scene, camera, &run.subject, span.clone())
        };
        studio.directions = cameras.into_iter().zip(runs).map(direct).collect();
        studio.revision += 1;
        self.follow_playhead();
        self.warn();
    }

    /// Gives the camera and the look what the film has at the playhead.
    pub(super) fn follow_playhead(&mut self) {
        let Some(studio) = &mut self.studio else { return };
        let (direction, survey) = (&studio.directions[0], &self.status.runs[0].survey);
        studio.second = studio.second.clamp(0.0, self.scene.film.length());
        studio.look = direction.look(studio.second, &self.scene.look);
        self.camera = direction.camera(studio.second, survey);
        let spacing = (direction.latest_time() - self.status.start) / SURVEYS;
        let is_new = studio.surveys.iter().all(|kept| (kept.time() - survey.time()).abs() > spacing);
        if is_new && studio.surveys.len() < 2 * SURVEYS as usize {
            studio.surveys.push(survey.clone());
            self.warn();
        }
    }

    /// Looks for faults in the film. It can miss its subject only in those moments that have been simulated.
    fn warn(&mut self) {
        let (layout, film) = (self.film_layout(self.film_size()), &self.scene.film);
        let Some(studio) = &mut self.studio else { return };
        let direction = &studio.directions[0];
        let spacing = (direction.latest_time() - self.status.start) / SURVEYS;
        let is_lost = |&second: &f64| {
            let apart = |survey: &&Survey| (survey.time() - direction.time(second)).abs();
            let nearest =
                studio.surveys.iter().filter(|it| apart(it) <= spacing).min_by(|a, b| apart(a).total_cmp(&apart(b)));
            nearest
                .is_some_and(|it| direction.camera(second, it).has_lost_its_subject(it, layout.picture(0).size.into()))
        };
        let lost = (0..=SURVEYS as u32).map(|step| film.length() * f64::from(step) / SURVEYS).find(is_lost);
        let misnamed = self.status.runs[0].subject.check_film(film).err().filter(|_| self.status.events.is_empty());
        let warnings = [direction.frozen_end(), lost.map(out_of_frame), layout.notice(), studio.props.notice(film)];
        studio.warnings = warnings.into_iter().flatten().chain(misnamed.map(|error| error.to_string())).collect();
    }

    /// Opens the editor on the film as it would be made now.
    fn open_studio(&mut self, second: f64, revision: u64) -> Result<(), Refusal> {
        let props = Props::read(&self.scene.film);
        self.scene.camera = self.as_seen().camera;
        self.studio = Some(Studio {
            second,
            props: props.as_ref().cloned().unwrap_or_default(),
            directions: Vec::new(),
            look: self.scene.look.clone(),
            warnings: Vec::new(),
            revision,
            asked: None,
            is_retracing: false,
            surveys: Vec::new(),
            no_rows: Arc::default(),
        });
        self.redirect();
        // A font that has gone is told of, and can be changed here.
        Ok(props.map(drop)?)
    }
}

impl Session {
    /// Carries out an action as the editor does, or gives it back.
    pub(super) fn apply_in_studio(&mut self, action: Action) -> Result<Option<Action>, Refusal> {
        let Some((studio, film)) = self.shown.as_ref().and_then(|it| Some((it.studio.as_ref()?, &it.scene.film)))
        else {
            return Ok(Some(action));
        };
        let (second, fps, length) = (studio.second, film.fps, film.length());
        match action {
            Action::Play(playing) => {
                self.go_to(if playing && second >= length { 0.0 } else { second })?;
                self.playing = playing;
            }
            Action::Step { forward } => {
                self.go_to(((second * fps).round() + if forward { 1.0 } else { -1.0 }) / fps)?
            }
            Action::Restart => self.go_to(0.0)?,
            Action::Camera(movement) => self.pose(movement)?,
            Action::Look(look) => self.key_look(*look)?,
            Action::SetFilm(film) => self.edit(|draft, _| draft.film = *film)?,
            Action::ClearSelection => self.edit(|draft, _| draft.film.trace = None)?,
            // Unlike a restart, this keeps what was thrown and changed.
            Action::SetBodies(count) => self.vary(Scene { bodies: Some(count), ..self.shown()?.as_seen() }),
            Action::Seek(_) | Action::Configure(_) | Action::Throw(_) | Action::Select(_) | Action::Retrace => {
                self.close_studio();
                return Ok(Some(action));
            }
            _ => return Ok(Some(action)),
        }
        Ok(None)
    }

    pub(super) fn apply_to_film(&mut self, action: FilmAction) -> Result<(), Refusal> {
        let is_open = self.shown()?.studio.is_some();
        match action {
            FilmAction::Open(false) => self.close_studio(),
            FilmAction::Open(true) if !is_open => self.open_studio(0.0, 0)?,
            FilmAction::Resume(path) => self.resume_film(&path),
            FilmAction::Open(true) => {}
            _ if !is_open => {}
            FilmAction::GoTo(second) => self.go_to(second)?,
            FilmAction::AddKey(track) => self.add_key(track)?,
            FilmAction::SetTime(time) => self.key_time(time)?,
            FilmAction::Shape(size, dpi, sphere) => self.reshape(size, dpi, sphere)?,
            FilmAction::Choose(prop, path) => self.choose(prop, &path)?,
            FilmAction::Undo => self.retread(History::undo)?,
            FilmAction::Redo => self.retread(History::redo)?,
        }
        Ok(())
    }

    fn open_studio(&mut self, second: f64, revision: u64) -> Result<(), Refusal> {
        self.playing = false;
        let opened = self.shown_mut()?.open_studio(second, revision);
        self.send_trails();
        opened
    }

    /// Keeps the editor open on a new version of its scene.
    pub(super) fn reopen_studio(&mut self, before: Studio) {
        if let Some(shown) = &mut self.shown {
            shown.reset_camera();
        }
        if let Err(refusal) = self.open_studio(before.second, before.revision) {
            self.post(crate::app::Notice::error(refusal));
        }
    }

    fn close_studio(&mut self) {
        if let Some(shown) = self.shown.as_mut().filter(|shown| shown.studio.is_some()) {
            (shown.studio, self.playing) = (None, false);
            shown.reset_camera();
            self.worker.send(Command::Rest);
            self.send_trails();
        }
    }

    fn send_trails(&mut self) {
        if let Some(Shown { studio, scene, .. }) = &self.shown {
            let longest = studio.as_ref().map_or(scene.look.trails, |it| it.directions[0].longest_trails(&scene.look));
            self.worker.send(Command::SetTrails(longest));
        }
    }

    fn go_to(&mut self, second: f64) -> Result<(), Refusal> {
        within("second", second, -1e60..=1e60)?;
        let was_playing = std::mem::take(&mut self.playing);
        let shown = self.shown_mut()?;
        if let Some(studio) = &mut shown.studio {
            studio.second = second;
            // Play may have stopped short of it.
            studio.asked.take_if(|_| was_playing);
        }
        shown.follow_playhead();
        Ok(())
    }

    /// Moves the playhead on if the film is playing and the bodies have caught up, and sends them after it.
    pub(super) fn advance_film(&mut self) {
        let is_free = !self.is_busy();
        let Some(shown) = self.shown.as_mut().filter(|_| self.opening.is_none()) else { return };
        let (lacks_traced, clock, length) = (shown.lacks_traced(), shown.status.clock, shown.scene.film.length());
        let Some(studio) = shown.studio.as_mut().filter(|it| is_free || !(it.is_retracing || self.playing)) else {
            return;
        };
        studio.is_retracing = lacks_traced;
        if lacks_traced {
            studio.asked = None;
            return self.retrace();
        }
        let was_playing = self.playing;
        if !was_playing {
            self.last_advance = None;
        } else if studio.asked.is_some_and(|asked| clock >= asked) {
            let elapsed = self.last_advance.replace(Instant::now()).map(|last| last.elapsed().min(LONGEST_FRAME));
            studio.second = length.min(studio.second + elapsed.unwrap_or_default().as_secs_f64());
            self.playing = studio.second < length;
        }
        let time = studio.directions[0].time(studio.second);
        let is_new = studio.asked.replace(time) != Some(time);
        if self.playing && time > clock {
            self.worker.send(Command::Advance(time));
        } else if is_new {
            self.worker.send(Command::Seek(time));
        }
        if was_playing {
            shown.follow_playhead();
            (self.wake)();
        }
    }
}
