//! Carrying out actions. Any value is either taken or refused with a notice.

use super::refusal::Refusal;
use super::{SPEEDS, Session, Shown};
use crate::app::action::{Action, Reading};
use crate::app::notices::Notice;
use crate::app::store::Preferences;
use crate::app::worker::{Command, Input, Opening};
use crate::scene::{Projectile, Scene};
use crate::settings::{CompareSettings, Experiment, FilmSettings, LookSettings, SimulationSettings, within};

impl Session {
    pub fn apply(&mut self, action: Action) {
        // With no scene, the error is all that explains the empty window.
        if action.is_deliberate() && self.shown.is_some() {
            self.notices.dismiss_old_errors();
        }
        match self.unless_it_drops_work(action).map_or(Ok(()), |action| self.try_to_apply(action)) {
            Ok(()) | Err(Refusal::NoScene) => {}
            Err(refusal) => self.post(Notice::error(refusal)),
        }
    }

    fn try_to_apply(&mut self, action: Action) -> Result<(), Refusal> {
        let Some(action) = self.apply_in_studio(action)? else { return Ok(()) };
        match action {
            Action::Open(name) => self.open(Opening::Input(Input { name, ..Input::default() }, None)),
            Action::Reload => {
                self.shown()?.input.clone().into_iter().for_each(|input| self.open(Opening::Reload(input)))
            }
            Action::Reread(reading) => self.reread(reading),
            Action::Launch(scene) => self.open(Opening::Design(scene)),
            Action::Vary(assignments) => self.vary(self.shown()?.afresh().with(&assignments)?),
            Action::SetBodies(count) => self.set_bodies(count)?,
            Action::SetRestricted(is_restricted) => {
                let mut scene = self.simulated()?.afresh().unfitted();
                scene.change_gas(|scene| scene.restricted = is_restricted);
                self.open(Opening::Refit(Box::new(scene)));
            }
            Action::RemoveEvents => {
                let mut scene = self.shown()?.afresh();
                scene.events.clear();
                self.vary(scene);
            }
            Action::Compare(compare) => self.compare(compare)?,
            Action::Experiment(experiment) => self.experiment(experiment)?,

            Action::Play(playing) => self.play(playing),
            Action::Step { forward } => self.step(forward)?,
            Action::Restart => self.restart()?,
            Action::Seek(time) => self.seek(time)?,
            Action::SetSpeed(speed) => self.speed = within("speed", speed, SPEEDS).map(|()| speed)?,
            Action::Configure(settings) => self.configure(settings)?,
            Action::SetTileSize(size) => self.set_tile_size(size)?,
            Action::LeaveAllPairs => self.leave_all_pairs()?,
            Action::Throw(projectile) => self.throw(projectile)?,
            Action::TimeSolvers => {
                self.shown()?;
                self.worker.send(Command::TimeSolvers);
            }

            Action::Camera(movement) => {
                let size = self.pictures.size();
                self.shown_mut()?.move_camera(movement, size);
            }
            Action::Look(look) => self.set_look(*look)?,
            Action::Select(lasso) => self.select(lasso)?,
            Action::Retrace => self.retrace(),
            Action::ClearSelection => self.shown_mut()?.clear_trace(),
            Action::Resize(size) => self.pictures.resize(size),
            Action::Watch(watched) => {
                if std::mem::replace(&mut self.watched, watched) != watched {
                    self.worker.send(Command::Watch(watched));
                }
            }

            Action::AddBookmark(name) => self.add_bookmark(name.trim())?,
            Action::GoToBookmark(index) => self.go_to_bookmark(index),
            Action::StepBookmark { forward } => self.step_bookmark(forward),
            Action::MoveBookmarkUp(index) => self.at_bookmark = self.bookmarks.move_up(index).map(|()| None)?,
            Action::RemoveBookmark(index) => self.at_bookmark = self.bookmarks.remove(index).map(|()| None)?,

            Action::SetFilm(film) => set_film(self.shown_mut()?, *film)?,
            Action::Film(action) => self.apply_to_film(action)?,
            Action::Save(export) => self.save(export)?,
            Action::SaveScene => self.save_scene()?,
            Action::SaveSceneCopy => drop(self.save_scene_copy(self.shown()?.to_save())?),
            Action::Quit => self.is_over = true,
            Action::Decide(decision) => self.decide(decision)?.map_or(Ok(()), |action| self.try_to_apply(action))?,
            Action::CancelCapture(path) => {
                self.captures.iter().filter(|job| job.path == path).for_each(|job| job.cancel())
            }

            Action::Prefer(preferences) => self.prefer(preferences),
            Action::SetCaptureFolder(folder) => self.preferences.capture_folder = Some(folder),
            Action::Notify(notice) => self.post(notice),
            Action::Dismiss(notice) => {
                self.question.take_if(|question| question.message == notice.text);
                self.notices.dismiss(|posted| *posted == notice);
            }
        }
        Ok(())
    }

    fn set_bodies(&mut self, count: usize) -> Result<(), Refusal> {
        let mut scene = self.shown()?.afresh();
        scene.bodies = Some(count);
        self.vary(scene);
        Ok(())
    }

    fn compare(&mut self, compare: Option<CompareSettings>) -> Result<(), Refusal> {
        let mut scene = self.simulated()?.afresh();
        scene.compare = compare;
        scene.compared()?;
        self.playing = true;
        self.vary(scene);
        Ok(())
    }

    fn experiment(&mut self, experiment: Experiment) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let mut scene = shown.original.clone();
        (scene.bodies, scene.film) = (shown.scene.bodies, shown.scene.film.clone());
        self.vary(scene.with_experiment(&experiment)?);
        Ok(())
    }

    fn step(&mut self, forward: bool) -> Result<(), Refusal> {
        self.shown()?;
        self.playing = false;
        self.worker.send(Command::Step { forward });
        Ok(())
    }

    fn restart(&mut self) -> Result<(), Refusal> {
        self.shown()?;
        self.worker.send(Command::Restart);
        Ok(())
    }

    fn seek(&mut self, time: f64) -> Result<(), Refusal> {
        self.shown()?;
        self.check_not_opening()?;
        within("time", time, -1e60..=1e60)?;
        self.playing = false;
        self.worker.send(Command::Seek(time));
        Ok(())
    }

    fn throw(&mut self, projectile: Projectile) -> Result<(), Refusal> {
        self.simulated()?;
        self.check_not_opening()?;
        self.playing = true;
        self.worker.send(Command::Throw(projectile));
        Ok(())
    }

    fn set_look(&mut self, look: LookSettings) -> Result<(), Refusal> {
        let trails = self.shown()?.scene.look.trails;
        look.validate()?;
        if look.trails != trails {
            self.worker.send(Command::SetTrails(look.trails));
        }
        self.shown_mut()?.scene.look = look;
        Ok(())
    }

    pub(super) fn play(&mut self, playing: bool) {
        let status = self.shown.as_ref().map(|shown| &shown.status);
        if playing && status.is_some_and(|status| status.playback_end.is_some_and(|end| status.clock >= end)) {
            self.worker.send(Command::Restart);
        } else {
            self.worker.send(Command::Rest);
        }
        self.playing = playing;
    }

    pub(super) fn vary(&mut self, scene: Scene) {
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
    pub(super) fn configure(&mut self, settings: SimulationSettings) -> Result<(), Refusal> {
        let mut scene = self.simulated()?.scene.clone();
        self.check_not_opening()?;
        settings.validate()?;
        scene.set_simulation(settings.clone());
        let second = scene.compared()?.map(|second| second.simulation);
        self.worker.send(Command::Configure(std::iter::once(settings).chain(second).collect()));
        let shown = self.shown_mut()?;
        let method = |scene: &Scene| (scene.simulation.solver, scene.simulation.precision);
        shown.way_back.take_if(|_| method(&scene) != method(&shown.scene));
        (shown.labels, shown.scene) = (scene.compare_labels(), scene);
        Ok(())
    }

    fn prefer(&mut self, preferences: Preferences) {
        let before = std::mem::replace(&mut self.preferences, preferences.usable());
        if before.timeline_bytes() != self.preferences.timeline_bytes() {
            self.worker.send(Command::SetBudget(self.preferences.timeline_bytes()));
        }
    }

    fn add_bookmark(&mut self, name: &str) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let name = if name.is_empty() { shown.moment_name() } else { name.to_owned() };
        let mut scene = shown.scene.clone();
        (scene.camera, scene.look) = (shown.camera.settings(), shown.look().clone());
        let bookmark = Box::new(self.bookmarks.draft(name, scene.title.clone(), self.panel_view));
        let traced = shown.traced.to_vec();
        self.worker.send(Command::Bookmark { bookmark, scene: Box::new(scene), traced });
        Ok(())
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
            Some(index) if forward => self.apply(Action::GoToBookmark(index + 1)),
            Some(index) => self.apply(Action::GoToBookmark(index.saturating_sub(1))),
            None => self.apply(Action::GoToBookmark(if forward { 0 } else { last })),
        }
    }
}

fn set_film(shown: &mut Shown, film: FilmSettings) -> Result<(), Refusal> {
    film.validate()?;
    shown.scene.film = film;
    Ok(())
}
