//! One run with its history: it can go to any moment, and branch from there.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::history::{Change, Edit, History, Kept};
use super::instruments::Instruments;
use super::throttle::Throttle;
use super::throws::RunBodies;
use super::{RunStatus, Stepping, Watched};
use crate::analysis::Sample;
use crate::gpu::{BodyBuffers, Gpu};
use crate::render::{Survey, Trails};
use crate::run::{Run, RunError};
use crate::scene::{Scene, Setup};
use crate::settings::Physics;
use crate::simulation::{Checkpoint, System};

/// A batch this long hides the wait for its result, and is short enough to look at the clock after.
const BATCH: Duration = Duration::from_millis(4);
/// Checkpoints in the span of a scene, where they are cheap.
const CHECKPOINTS_IN_SPAN: f64 = 100.0;
/// The orbits of this many bodies are worth stopping between frames to trace.
const FEW_BODIES: usize = 100;

pub struct LoggedRun {
    gpu: Gpu,
    setup: Setup,
    pub run: Run,
    /// Empty for a recording, which can show any moment as it is.
    pub(super) history: History<Checkpoint>,
    /// How many of the logged changes the run has been through.
    made: usize,
    /// By the number of throws.
    bodies: Vec<RunBodies>,
    instruments: Instruments,
    checkpointing: Throttle,
    span: f64,
    steps_taken: u64,
    trails: Arc<Trails>,
    /// How far back in time the trails reach.
    pub(super) trail_length: f64,
}

impl LoggedRun {
    /// `span` is the simulated time that is worth watching, and `budget` is for checkpoints, in bytes.
    pub(super) fn new(gpu: &Gpu, run: Run, setup: Setup, span: f64, budget: usize) -> Self {
        Self {
            gpu: gpu.clone(),
            history: History::new(budget),
            made: 0,
            bodies: vec![RunBodies::new(run.first_bodies().clone(), &setup.scene)],
            instruments: Instruments::new(span),
            checkpointing: Throttle::default(),
            span,
            steps_taken: 0,
            trails: Arc::default(),
            trail_length: setup.scene.look.trails,
            run,
            setup,
        }
    }

    /// The scene that the log's changes were made to.
    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    pub(super) fn physics(&self) -> Physics {
        self.run.system().map_or_else(|| self.setup.scene.physics(), |system| system.physics().clone())
    }

    /// Every logged change, those of the future included.
    pub fn changes(&self) -> &[Change] {
        &self.history.changes
    }

    /// The changes that led to the present state.
    pub fn changes_made(&self) -> &[Change] {
        &self.history.changes[..self.made]
    }

    /// The measurements so far.
    pub fn samples(&self) -> &[Sample] {
        self.instruments.samples()
    }

    fn present_bodies(&self) -> &RunBodies {
        &self.bodies[self.throws_in(self.made)]
    }

    fn throws_in(&self, changes: usize) -> usize {
        self.history.changes[..changes].iter().filter(|change| matches!(change.edit, Edit::Throw(_))).count()
    }

    /// The span before a moment that must be stepped through to draw its trails.
    fn lead(&self) -> f64 {
        let is_traced = self.run.system().is_some() && self.present_bodies().bodies.len() <= FEW_BODIES;
        if is_traced { self.trail_length } else { 0.0 }
    }

    /// Where to stop next on the way to `goal`: after a batch of steps, or sooner for a sample or a trail.
    pub(super) fn next_halt(&self, goal: f64) -> f64 {
        let Some(system) = self.run.system() else { return goal };
        let (now, dt, lead) = (system.time(), system.settings().dt, self.lead());
        let for_trails = (lead > 0.0).then(|| Trails::interval(lead).max(goal - lead - now));
        let stride = self.instruments.wanted_spacing().into_iter().chain(for_trails).fold(f64::INFINITY, f64::min);
        now + (stride / dt).ceil().clamp(1.0, self.run.batch() as f64) * dt
    }

    /// Takes a batch of steps towards `halt`, on the way to `goal`, and makes any logged change that it meets.
    /// Returns whether it is at `halt`.
    pub(super) async fn advance(&mut self, halt: f64, goal: f64) -> Result<bool, RunError> {
        if self.lead() > 0.0 && self.run.time() > goal - self.lead() {
            self.look_at(self.run.time()).await?;
        }
        self.record().await?;
        let change = self.history.changes.get(self.made).filter(|change| change.time <= halt).cloned();
        let steps = |run: &Run| run.system().map_or(0, System::steps);
        let before = steps(&self.run);
        let is_there = self.run.advance(change.as_ref().map_or(halt, |change| change.time), BATCH).await?;
        self.steps_taken += steps(&self.run) - before;
        let Some(change) = change.filter(|_| is_there) else { return Ok(is_there) };
        self.make(&change.edit).await?;
        self.made += 1;
        Ok(false)
    }

    /// Draws a moment from the run, and adds it to the trails.
    async fn look_at(&mut self, time: f64) -> Result<(BodyBuffers, Survey), RunError> {
        let moment = self.run.moment(time).await?;
        let survey = self.present_bodies().subject.survey(&self.gpu, &moment.buffers, moment.time).await?;
        Arc::make_mut(&mut self.trails).record(&survey, self.trail_length);
        Ok((moment.buffers, survey))
    }

    /// Takes the checkpoint and the sample that are due, if there is time for them.
    async fn record(&mut self) -> Result<(), RunError> {
        let now = self.run.time();
        let is_due = self.history.latest(now).is_none_or(|last| now - last.time >= self.span / CHECKPOINTS_IN_SPAN);
        if let Some(system) = self.run.system().filter(|_| is_due && self.checkpointing.is_ready()) {
            let started = Instant::now();
            let state = system.checkpoint().await?;
            self.keep(state, self.made);
            self.checkpointing.ran_since(started);
        }
        let bodies = self.present_bodies().clone();
        self.instruments.sample_if_due(&self.run, &bodies).await
    }

    fn keep(&mut self, state: Checkpoint, changes: usize) {
        self.history.keep(Kept { time: state.time(), changes, bytes: state.size(), state });
    }

    /// Leaves the run at a state from which it reaches `time` soonest.
    pub(super) async fn rewind_for(&mut self, time: f64) -> Result<(), RunError> {
        let Some(system) = self.run.system() else { return self.run.advance(time, BATCH).await.map(drop) };
        let is_past = system.time() > time + 1e-6 * system.settings().dt;
        let from = time - self.lead();
        let has_shortcut = self.history.latest(from).is_some_and(|kept| kept.time > system.time());
        if is_past || has_shortcut { self.restore(from, false).await } else { Ok(()) }
    }

    /// Goes to the last checkpoint that is not after `time`, or else to the start.
    async fn restore(&mut self, time: f64, is_gpu_new: bool) -> Result<(), RunError> {
        let Some(kept) = self.history.latest(time) else {
            (self.run, self.made) = (Run::open(&self.gpu, &self.setup).await?, 0);
            return Ok(());
        };
        let throws = self.throws_in(kept.changes);
        let has_same_bodies = !is_gpu_new && throws == self.throws_in(self.made);
        if let Some(system) = self.run.system_mut().filter(|_| has_same_bodies) {
            system.restore(&kept.state).await?;
        } else {
            let bodies = self.bodies[throws].bodies.clone();
            let columns = Arc::new(self.setup.columns.select(0..bodies.len()));
            let mut system = System::new(Some(&self.gpu), bodies, columns, kept.state.physics()).await?;
            system.restore(&kept.state).await?;
            self.run = Run::live(system);
        }
        self.made = kept.changes;
        Ok(())
    }

    /// Goes on with a new device, from the last checkpoint, or from the recording's moment on show.
    pub(super) async fn recover(&mut self, gpu: &Gpu) -> Result<(), RunError> {
        let (time, is_recorded) = (self.run.time(), self.run.system().is_none());
        self.gpu = gpu.clone();
        self.restore(time, true).await?;
        if is_recorded { self.rewind_for(time).await } else { Ok(()) }
    }

    /// Starts again with the present settings and no history.
    pub(super) async fn restart(&mut self) -> Result<(), RunError> {
        let mut setup = self.setup.clone();
        setup.scene.simulation = self.physics().settings;
        (self.run, self.made) = (Run::open(&self.gpu, &setup).await?, 0);
        self.setup = setup;
        self.history.branch(f64::NEG_INFINITY, 0);
        self.bodies.truncate(1);
        self.instruments = Instruments::new(self.span);
        Ok(())
    }

    /// Makes a change now. If it is refused, the run and its future stay as they were.
    pub(super) async fn edit(&mut self, edit: Edit) -> Result<(), RunError> {
        let time = self.run.time();
        self.make(&edit).await?;
        self.branch();
        self.history.changes.push(Change { time, edit });
        self.made += 1;
        self.bodies.truncate(self.throws_in(self.made) + 1);
        Ok(())
    }

    /// Forgets everything after the present state.
    pub(super) fn branch(&mut self) {
        self.history.branch(self.run.time(), self.made);
        self.instruments.forget_after(self.run.time());
    }

    async fn make(&mut self, edit: &Edit) -> Result<(), RunError> {
        let Some(system) = self.run.system_mut() else { return Ok(()) };
        match edit {
            Edit::Simulation(settings) => system.configure(&system.physics().with(settings)).await?,
            Edit::Throw(projectile) => {
                let thrown = projectile.build(&self.setup.scene)?;
                self.run = Run::live(system.joined_by(thrown.clone()).await?);
                let bodies = self.present_bodies().with(thrown, &self.setup.scene);
                let place = self.throws_in(self.made) + 1;
                match self.bodies.get_mut(place) {
                    Some(replayed) => *replayed = bodies,
                    None => self.bodies.push(bodies),
                }
            }
        }
        Ok(())
    }

    /// Gives a new run the past of a bookmark: its log, and if they were kept, its plots and the state that the log led to.
    pub fn adopt(
        &mut self,
        changes: Vec<Change>,
        state: Option<Checkpoint>,
        samples: Vec<Sample>,
    ) -> Result<(), RunError> {
        samples.into_iter().for_each(|sample| self.instruments.insert(sample));
        let scene = &self.setup.scene;
        for change in &changes {
            if let (Edit::Throw(projectile), Some(last)) = (&change.edit, self.bodies.last()) {
                self.bodies.push(last.with(projectile.build(scene)?, scene));
            }
        }
        self.history.changes = changes;
        state.into_iter().for_each(|state| self.keep(state, self.history.changes.len()));
        Ok(())
    }

    /// The run as it looks at `clock`, which may lie between two steps.
    pub(super) async fn status(&mut self, clock: f64, watched: Watched, at_rest: bool) -> Result<RunStatus, RunError> {
        let present = self.present_bodies().clone();
        let measured = self.instruments.read(&self.run, &present, &self.physics(), watched, at_rest).await?;
        // The nearest time that can be shown without taking a step.
        let needs_steps = self.run.system().is_some_and(|system| system.steps_until(clock) > 0);
        let (buffers, survey) =
            self.look_at(if needs_steps { self.run.time() } else { clock.max(self.run.time()) }).await?;
        let RunBodies { bodies, subject, sources } = present;
        let stepping = self.run.system().map(|system| Stepping {
            pairs_per_step: (bodies.len() * system.settings().integrator.force_evaluations()) as f64 * sources as f64,
            settings: system.settings().clone(),
            solver: system.solver().clone(),
            steps_taken: self.steps_taken,
        });
        Ok(RunStatus { bodies, subject, buffers, survey, trails: self.trails.clone(), stepping, measured })
    }
}
