//! What is being shown, on one clock: a run, two runs to compare, or a playback.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::history::Edit;
use super::pacer::Pacer;
use super::recording::Recording;
use super::run::Run;
use super::{EngineError, Lasso, Projectile, Status, Watched};
use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::scene::Scene;
use crate::settings::{LookSettings, SimulationSettings};

/// The pace of a scene that gives none.
const STEPS_A_SECOND: f64 = 60.0;
/// How long a scene that gives no end is worth watching.
const SECONDS_OF_INTEREST: f64 = 30.0;

pub struct Stage {
    /// Empty in a playback.
    pub runs: Vec<Run>,
    pub recording: Option<Recording>,
    /// The time on show. It may lie between two steps, so that slow motion is smooth.
    pub clock: f64,
    start: f64,
    reached: f64,
    horizon: f64,
    pub pace: f64,
    pacer: Pacer,
}

impl Stage {
    /// Builds the bodies and starts them. Returns the scene with its guesses filled in, and its notices.
    pub fn new(gpu: &Gpu, scene: &Scene, budget: usize) -> Result<(Self, Scene, Vec<String>), EngineError> {
        let first = scene.build_for(gpu)?;
        let (scene, mut notices, start) = (first.scene.clone(), first.notices.clone(), first.bodies.time);
        let mut stage = Self {
            runs: Vec::new(),
            recording: None,
            clock: start,
            start,
            reached: start,
            horizon: start,
            pace: 0.0,
            pacer: Pacer::new(),
        };
        if let Some(playback) = scene.playback() {
            let recording = Recording::new(gpu, playback, first)?;
            notices.extend(recording.notices());
            (stage.start, stage.horizon) = recording.span().into_inner();
            (stage.clock, stage.reached) = (stage.start, stage.horizon);
            stage.pace = scene.time_per_second.unwrap_or((stage.horizon - stage.start) / SECONDS_OF_INTEREST);
            stage.recording = Some(recording);
            return Ok((stage, scene, notices));
        }
        stage.pace = scene.time_per_second.unwrap_or(STEPS_A_SECOND * scene.simulation.dt);
        let directed = scene.film.keyframes.iter().filter_map(|keyframe| keyframe.time).next_back();
        let ends =
            [scene.lesson.as_ref().and_then(|lesson| lesson.until), scene.end_time(), directed, scene.film.until];
        stage.horizon =
            ends.into_iter().flatten().find(|&end| end > start).unwrap_or(start + SECONDS_OF_INTEREST * stage.pace);
        let second = scene.compared()?.map(|second| second.build_for(gpu)).transpose()?;
        let share = budget / (1 + usize::from(second.is_some()));
        for setup in std::iter::once(first).chain(second) {
            stage.runs.push(Run::new(gpu, setup, stage.horizon - start, share)?);
        }
        notices.extend(stage.runs[0].simulation.notices());
        Ok((stage, scene, notices))
    }

    pub fn has_reached(&self, time: f64) -> bool {
        time <= self.reached
    }

    pub fn set_trails(&mut self, length: f64) {
        self.runs.iter_mut().for_each(|run| run.trail_length = length);
        self.recording.iter_mut().for_each(|recording| recording.trail_length = length);
    }

    pub fn set_budget(&mut self, budget: usize) {
        let share = budget / self.runs.len().max(1);
        self.runs.iter_mut().for_each(|run| run.history.set_budget(share, self.clock));
    }

    /// Moves the clock on to `time`, or as far as it gets in about `slice`. Returns whether it is there.
    pub fn advance(&mut self, time: f64, slice: Duration) -> Result<bool, EngineError> {
        if let Some(recording) = &mut self.recording {
            self.clock = recording.show(time)?;
            return Ok(true);
        }
        self.pacer.begin(slice);
        loop {
            let started = Instant::now();
            let furthest = self.runs.iter().map(|run| run.next_halt(time, self.pacer.batch)).fold(time, f64::min);
            let mut clock = furthest;
            for run in &mut self.runs {
                match run.trace_for(time).and_then(|()| run.step_toward(furthest, self.pacer.batch)) {
                    Ok(true) => {}
                    Ok(false) => clock = clock.min(run.time()),
                    Err(error) => {
                        self.clock = run.time();
                        self.reached = self.reached.max(self.clock);
                        return Err(error);
                    }
                }
            }
            self.clock = self.clock.max(clock);
            self.reached = self.reached.max(self.clock);
            self.pacer.count(started.elapsed(), furthest < time);
            if clock >= time || self.pacer.is_over() {
                return Ok(clock >= time);
            }
        }
    }

    /// Prepares to [`advance`](Self::advance) to `time`, and returns the nearest time that there is.
    pub fn rewind_for(&mut self, time: f64) -> Result<f64, EngineError> {
        let time = time.max(self.start);
        self.runs.iter_mut().try_for_each(|run| run.rewind_for(time))?;
        self.align_clock();
        Ok(time)
    }

    /// Sets the clock to the run that is furthest behind, and starts again with cautious batches.
    fn align_clock(&mut self) {
        self.clock = self.runs.iter().map(Run::time).reduce(f64::min).unwrap_or(self.clock);
        self.pacer = Pacer::new();
    }

    /// The time of the next or the last step, or snapshot.
    pub fn neighbor(&self, forward: bool) -> f64 {
        match (self.runs.first(), &self.recording) {
            (Some(run), _) if forward => run.time() + run.dt(),
            (Some(run), _) if self.clock > run.time() + 0.01 * run.dt() => run.time(),
            (Some(run), _) => run.time() - run.dt(),
            (None, recording) => {
                recording.as_ref().and_then(|it| it.neighbor(self.clock, forward)).unwrap_or(self.clock)
            }
        }
    }

    pub fn restart(&mut self) -> Result<(), EngineError> {
        match &mut self.recording {
            Some(recording) => drop(recording.show(self.start)?),
            None => self.reached = self.start,
        }
        (self.clock, self.pacer) = (self.start, Pacer::new());
        self.runs.iter_mut().try_for_each(Run::restart)
    }

    pub fn recover(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        self.recording.iter_mut().try_for_each(|recording| recording.recover(gpu))?;
        self.runs.iter_mut().try_for_each(|run| run.recover(gpu))?;
        self.align_clock();
        Ok(())
    }

    /// Returns what the simulation newly has to say of its settings.
    pub fn configure(&mut self, settings: Vec<SimulationSettings>) -> Result<Vec<String>, EngineError> {
        let said = |stage: &Self| stage.runs.first().map(|run| run.simulation.notices()).unwrap_or_default();
        let before = said(self);
        let differs = |(run, settings): (&Run, SimulationSettings)| {
            (*run.simulation.settings() != settings).then_some(Edit::Simulation(settings))
        };
        self.edit(self.runs.iter().zip(settings).map(differs).collect())?;
        Ok(said(self).into_iter().filter(|notice| !before.contains(notice)).collect())
    }

    pub fn throw(&mut self, projectile: &Projectile) -> Result<(), EngineError> {
        self.edit(vec![Some(Edit::Throw(projectile.clone())); self.runs.len()])
    }

    /// Makes each run's edit. There is one timeline, so any edit ends the future of both runs.
    fn edit(&mut self, edits: Vec<Option<Edit>>) -> Result<(), EngineError> {
        let mut edited = false;
        let outcome = self
            .runs
            .iter_mut()
            .zip(edits)
            .try_for_each(|(run, edit)| edit.map_or(Ok(()), |edit| run.edit(edit).map(|()| edited = true)));
        if edited {
            self.runs.iter_mut().for_each(Run::branch);
            self.align_clock();
            self.reached = self.clock;
        }
        outcome
    }

    /// One run's bodies at its last step, or the playback's on show.
    pub fn bodies(&mut self, run: usize) -> Result<Bodies, EngineError> {
        match &mut self.recording {
            Some(recording) => Ok(recording.bodies.clone()),
            None => Ok(self.runs[run.min(self.runs.len() - 1)].simulation.bodies()?),
        }
    }

    /// The bodies that can be seen inside an outline.
    pub fn select(&mut self, lasso: &Lasso, camera: &Camera, look: &LookSettings) -> Result<Vec<usize>, EngineError> {
        let status = self.status(Watched::default(), false)?;
        let Some(run) = status.runs.get(lasso.run) else { return Ok(Vec::new()) };
        let shown: Vec<bool> =
            (0..run.bodies.populations.len()).map(|index| run.subject.is_shown(look, index)).collect();
        let bodies = self.bodies(lasso.run)?;
        let is_inside = |&index: &usize| {
            let position = bodies.positions[index] + (self.clock - bodies.time) * bodies.velocities[index];
            shown[usize::from(run.bodies.population_of[index])]
                && camera.project(position, lasso.size).is_some_and(|pixel| encloses(&lasso.outline, pixel))
        };
        Ok((0..bodies.len()).filter(is_inside).collect())
    }

    pub fn status(&mut self, watched: Watched, at_rest: bool) -> Result<Status, EngineError> {
        let clock = self.clock;
        let live = self.runs.iter_mut().map(|run| run.status(clock, watched, at_rest));
        let recorded = self.recording.iter_mut().map(|recording| recording.status(watched, at_rest));
        let runs = live.chain(recorded).collect::<Result<_, _>>()?;
        let checkpoints = match &self.recording {
            Some(recording) => recording.times().to_vec(),
            None => self.runs.iter().take(1).flat_map(|run| run.history.times()).collect(),
        };
        Ok(Status {
            clock,
            start: self.start,
            reached: self.reached,
            playback_end: self.recording.as_ref().map(|_| self.horizon),
            goal: None,
            pace: self.pace,
            horizon: self.horizon,
            runs,
            checkpoints,
            checkpoint_bytes: self.runs.iter().map(|run| run.history.bytes()).sum(),
            changes: self.runs.iter().flat_map(|run| &run.history.changes).map(|change| change.time).collect(),
            timings: Vec::new(),
            devices_lost: 0,
        })
    }
}

/// Whether a ray from `point` crosses the closed outline an odd number of times.
fn encloses(outline: &[DVec2], point: DVec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.filter(crosses).count() % 2 == 1
}
