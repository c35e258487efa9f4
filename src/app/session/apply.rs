//! Carrying out actions. Any value is either taken or refused with a notice.

use super::refusal::Refusal;
use super::{SPEEDS, Session, Shown};
use crate::app::action::{Action, Reading};
use crate::app::notices::Notice;
use crate::app::store::{Preferences, is_class};
use crate::app::worker::{Command, Input, Opening};
use crate::scene::{Projectile, Scene};
use crate::settings::{CompareSettings, Experiment, FilmSettings, LookSettings, SimulationSettings, Sweep, within};

impl Session {
    pub fn apply(&mut self, action: Action) {
        // With no scene, the error is all that explains the empty window.
        if action.is_deliberate() && self.shown.is_some() {
            self.notices.dismiss_old_errors();
        }
        let action = self.sort_out_file(action);
        let outcome = self.unless_it_drops_work(action).map_or(Ok(()), |action| self.try_to_apply(action));
        self.tell_of(outcome);
    }

    pub(super) fn tell_of(&mut self, outcome: Result<(), Refusal>) {
        match outcome {
            Ok(()) | Err(Refusal::NoScene) => {}
            Err(refusal) => self.post(Notice::error(refusal)),
        }
    }

    fn try_to_apply(&mut self, action: Action) -> Result<(), Refusal> {
        let Some(action) = self.apply_in_studio(action)? else { return Ok(()) };
        self.note_what_is_erased(&action);
        match action {
            Action::Open(name) if is_class(name.as_ref()) => self.open_class(name.as_ref())?,
            Action::Open(name) => self.open(Opening::Input(Input { name, ..Input::default() }, None)),
            Action::Reload => {
                self.shown()?.input.clone().into_iter().for_each(|input| self.open(Opening::Reload(input)))
            }
            Action::Reread(reading) => self.reread(reading),
            Action::Launch(mut scene) => {
                self.lend_distance(&mut scene);
                self.open(Opening::Design(scene));
            }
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
            Action::Sweep(sweep) => self.sweep(&sweep)?,
            Action::Attempt(attempt) => self.attempt(*attempt)?,
            Action::Undo => self.undo()?,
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
            Action::Class(action) => self.apply_to_class(action)?,
            Action::Lab(action) => self.apply_in_lab(action)?,
            Action::Note(action) => self.apply_to_notebook(action)?,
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

    fn sweep(&mut self, sweep: &Sweep) -> Result<(), Refusal> {
        let scene = Box::new(self.simulated()?.afresh().swept(sweep)?);
        scene.compared()?;
        self.playing = true;
        // Six runs may need fewer bodies than one did.
        self.open(if sweep.key == "bodies" { Opening::Variant(scene) } else { Opening::Refit(scene) });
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
        let before = std::mem::replace(&mut self.shown_mut()?.scene.look, look);
        if before.distance != self.shown()?.scene.look.distance {
            self.scale_photograph();
        }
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

    /// The other runs of a comparison take every setting but those in which they differ.
    pub(super) fn configure(&mut self, settings: SimulationSettings) -> Result<(), Refusal> {
        let mut scene = self.simulated()?.scene.clone();
        self.check_not_opening()?;
        settings.validate()?;
        scene.set_simulation(settings.clone());
        let others = scene.compared_now()?.into_iter().map(|other| other.simulation);
        self.worker.send(Command::Configure(std::iter::once(settings).chain(others).collect()));
        let shown = self.shown_mut()?;
        let method = |scene: &Scene| (scene.simulation.solver, scene.simulation.precision);
        shown.way_back.take_if(|_| method(&scene) != method(&shown.scene));
        (shown.comparison, shown.scene) = (scene.comparison(), scene);
        Ok(())
    }

    fn prefer(&mut self, preferences: Preferences) {
        let before = std::mem::replace(&mut self.preferences, preferences.usable());
        if before.timeline_bytes() != self.preferences.timeline_bytes() {
            self.worker.send(Command::SetBudget(self.preferences.timeline_bytes()));
        }
    }
}

fn set_film(shown: &mut Shown, film: FilmSettings) -> Result<(), Refusal> {
    film.validate()?;
    shown.scene.film = film;
    Ok(())
}
