//! Carrying out actions. Any value is either taken or refused with a notice.

use super::{SPEEDS, Session, Shown};
use crate::app::action::{Action, Reading};
use crate::app::engine::{Command, Input, Opening};
use crate::app::notices::{Notice, Tone};
use crate::app::store::{Preferences, StoreError};
use crate::scene::{Scene, SceneError};
use crate::settings::{Keyframe, SettingError, SimulationSettings, within};

/// Why an action was not carried out.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Gpu(#[from] crate::gpu::GpuError),
    #[error(transparent)]
    Capture(#[from] crate::capture::CaptureError),
    #[error("{0}")]
    Because(&'static str),
}

const NOT_SIMULATED: Refusal =
    Refusal::Because("A playback only shows its snapshots; open one of them to simulate on from it.");

impl Session {
    pub fn apply(&mut self, action: Action) {
        if let Err(refusal) = self.try_to_apply(action) {
            self.post(Notice::error(refusal));
        }
    }

    /// The actions that need no scene.
    fn try_to_apply(&mut self, action: Action) -> Result<(), Refusal> {
        match action {
            Action::Open(name) => self.open(Opening::Input(Input { name, ..Input::default() }, None)),
            Action::Reread(reading) => self.reread(reading),
            Action::Launch(scene) => self.open(Opening::Design(scene)),
            Action::Play(playing) => self.play(playing),
            Action::SetSpeed(speed) => self.speed = within("speed", speed, SPEEDS).map(|()| speed)?,
            Action::Resize(size) => self.pictures.resize(size),
            Action::Watch(watched) if watched == self.watched => {}
            Action::Watch(watched) => {
                self.watched = watched;
                self.engine.send(Command::Watch(watched));
            }
            Action::GoToBookmark(index) => self.go_to_bookmark(index),
            Action::StepBookmark { forward } => self.step_bookmark(forward),
            Action::MoveBookmarkUp(index) => self.at_bookmark = self.bookmarks.move_up(index).map(|()| None)?,
            Action::RemoveBookmark(index) => self.at_bookmark = self.bookmarks.remove(index).map(|()| None)?,
            Action::CancelCapture(path) => {
                self.captures.iter().filter(|job| job.path == path).for_each(|job| job.cancel())
            }
            Action::Notify(notice) => self.post(notice),
            Action::Prefer(preferences) => self.prefer(preferences),
            Action::SetCaptureFolder(folder) => self.preferences.capture_folder = Some(folder),
            Action::Dismiss(notice) => {
                self.question.take_if(|question| question.message == notice.text);
                self.notices.dismiss(|posted| *posted == notice);
            }
            action => {
                let Some(mut shown) = self.shown.take() else { return Ok(()) };
                let outcome = self.apply_to_scene(action, &mut shown);
                self.shown = Some(shown);
                return outcome;
            }
        }
        Ok(())
    }

    fn apply_to_scene(&mut self, action: Action, shown: &mut Shown) -> Result<(), Refusal> {
        match action {
            Action::Configure(_) | Action::Throw(_) | Action::Compare(_) if shown.physics().is_none() => {
                return Err(NOT_SIMULATED);
            }
            // These would reach the worker after the new scene, in whose units they mean nothing.
            Action::Configure(_) | Action::Throw(_) | Action::Seek(_) if self.opening.is_some() => {}
            Action::Vary(assignments) => self.vary(shown.scene.with(&assignments)?),
            Action::SetBodies(count) => {
                let mut scene = shown.scene.clone();
                scene.bodies = Some(count);
                self.vary(scene);
            }
            Action::Compare(compare) => {
                let mut scene = shown.scene.clone();
                scene.compare = compare;
                scene.compared()?;
                self.playing = true;
                self.vary(scene);
            }
            Action::Experiment(experiment) => {
                let mut scene = shown.original.clone();
                (scene.bodies, scene.compare) = (shown.scene.bodies, experiment.compare.or(scene.compare));
                self.vary(scene.with_changes(&experiment.set)?);
            }
            Action::Step { forward } => {
                self.playing = false;
                self.engine.send(Command::Step { forward });
            }
            Action::Restart => {
                self.notices.dismiss(|notice| notice.tone == Tone::Error);
                self.engine.send(Command::Restart);
            }
            Action::Seek(time) => {
                within("time", time, -1e60..=1e60)?;
                self.playing = false;
                self.engine.send(Command::Seek(time));
            }
            Action::Configure(settings) => self.configure(shown, settings)?,
            Action::Throw(projectile) => {
                self.playing = true;
                self.engine.send(Command::Throw(projectile));
            }
            Action::TimeSolvers => self.engine.send(Command::TimeSolvers),
            Action::Camera(movement) => shown.move_camera(movement, self.pictures.size()),
            Action::Look(look) => {
                look.validate()?;
                if look.trails != shown.scene.look.trails {
                    self.engine.send(Command::SetTrails(look.trails));
                }
                shown.scene.look = *look;
            }
            Action::Select(lasso) => {
                let (camera, look) = (shown.camera_for(lasso.run, lasso.size), Box::new(shown.scene.look.clone()));
                self.engine.send(Command::Select { lasso, camera, look });
            }
            Action::ClearSelection => shown.traced = Default::default(),
            Action::AddBookmark(name) => self.add_bookmark(shown, name.trim()),
            Action::Direct(film) => shown.scene.film = film.validate().map(|()| *film)?,
            Action::AddKeyframe(second) => add_keyframe(shown, second)?,
            Action::Save(export) => self.save(shown, export)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn play(&mut self, playing: bool) {
        let status = self.shown.as_ref().map(|shown| &shown.status);
        if playing && status.is_some_and(|status| status.playback_end.is_some_and(|end| status.clock >= end)) {
            self.engine.send(Command::Restart);
        } else {
            self.engine.send(Command::Rest);
        }
        self.playing = playing;
    }

    fn vary(&mut self, scene: Scene) {
        self.open(Opening::Variant(Box::new(scene)));
    }

    fn reread(&mut self, reading: Reading) {
        let asked = self.question.take().map(|question| question.input);
        let is_new = asked.is_some();
        let Some(mut input) = asked.or_else(|| self.shown.as_ref()?.input.clone()) else { return };
        match reading {
            Reading::Units(units) => input.overrides.units = Some(units),
            Reading::Columns(columns) => {
                input.overrides.columns = Some(columns).filter(|names| !names.trim().is_empty())
            }
            Reading::Epoch(epoch) => input.overrides.epoch = Some(epoch),
            Reading::Parameters(path) => input.overrides.params = Some(path),
        }
        self.open(if is_new { Opening::Input(input, None) } else { Opening::Reload(input) });
    }

    /// The second run of a comparison takes every setting but those in which it differs.
    fn configure(&mut self, shown: &mut Shown, settings: SimulationSettings) -> Result<(), Refusal> {
        settings.validate()?;
        let mut scene = shown.scene.clone();
        scene.simulation = settings.clone();
        let second = scene.compared()?.map(|second| second.simulation);
        self.engine.send(Command::Configure(std::iter::once(settings).chain(second).collect()));
        (shown.labels, shown.scene) = (scene.compare_labels(), scene);
        Ok(())
    }

    fn prefer(&mut self, preferences: Preferences) {
        let before = std::mem::replace(&mut self.preferences, preferences.usable());
        if before.timeline_bytes() != self.preferences.timeline_bytes() {
            self.engine.send(Command::SetBudget(self.preferences.timeline_bytes()));
        }
    }

    fn add_bookmark(&mut self, shown: &Shown, name: &str) {
        let name = if name.is_empty() { shown.moment_name() } else { name.to_owned() };
        let mut scene = shown.scene.clone();
        scene.camera = shown.camera.settings();
        let bookmark = Box::new(self.bookmarks.draft(name, scene.title.clone()));
        self.engine.send(Command::Bookmark { bookmark, scene: Box::new(scene) });
    }

    fn go_to_bookmark(&mut self, index: usize) {
        if let Some(bookmark) = self.bookmarks.list.get(index).cloned() {
            self.at_bookmark = Some(index);
            self.open(Opening::Bookmark(Box::new(bookmark)));
        }
    }

    fn step_bookmark(&mut self, forward: bool) {
        let last = self.bookmarks.list.len().saturating_sub(1);
        match self.at_bookmark {
            _ if self.bookmarks.list.is_empty() => self.post(Notice::note("There are no bookmarks yet; M makes one.")),
            Some(index) if forward && index == last => self.post(Notice::note("That was the last bookmark.")),
            Some(index) if forward => self.go_to_bookmark(index + 1),
            Some(index) => self.go_to_bookmark(index.saturating_sub(1)),
            None => self.go_to_bookmark(if forward { 0 } else { last }),
        }
    }
}

fn add_keyframe(shown: &mut Shown, second: f64) -> Result<(), Refusal> {
    let camera = &shown.camera;
    let keyframe = Keyframe {
        second,
        time: Some(shown.status.clock),
        azimuth: Some(camera.azimuth),
        elevation: Some(camera.elevation),
        roll: Some(camera.roll),
        width: Some(camera.width),
        center: Some(camera.offset),
        follow: Some(camera.follow.clone()),
        exposure: Some(shown.scene.look.exposure),
    };
    let mut film = shown.scene.film.clone();
    film.keyframes.retain(|other| other.second != second);
    film.keyframes.insert(film.keyframes.partition_point(|other| other.second < second), keyframe);
    film.seconds = film.seconds.filter(|&seconds| seconds >= second);
    let times: Vec<f64> = film.keyframes.iter().filter_map(|keyframe| keyframe.time).collect();
    if !times.is_sorted() {
        return Err(Refusal::Because(
            "A film only runs forward, and this moment is out of order with its keyframes. Choose another second, or clear them.",
        ));
    }
    shown.scene.film = film.validate().map(|()| film.clone())?;
    Ok(())
}
