//! One run with its history: it can go to any moment, and branch from there.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::history::{History, Kept};
use super::instruments::Instruments;
use super::run_bodies::RunBodies;
use super::throttle::Throttle;
use super::{RunStatus, Stepping, Watched, log};
use crate::analysis::Sample;
use crate::gpu::{BodyBuffers, Gpu};
use crate::render::{Survey, Trails};
use crate::run::{Run, RunError};
use crate::scene::{Event, Scene, Setup};
use crate::settings::Physics;
use crate::simulation::{Checkpoint, DraftCheckpoint, System};

/// A batch this long hides the wait for its result, and is short enough to look at the clock after.
/// A browser takes several milliseconds to pass a result on.
const BATCH: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 24 } else { 4 });
/// Each batch copies and checks all the bodies, so a large run should take a whole frame's steps in one.
const LARGE_BATCH: Duration = Duration::from_millis(24);
/// Checkpoints in the span of a scene, where they are cheap.
const CHECKPOINTS_IN_SPAN: f64 = 100.0;
/// During play, a checkpoint of more bodies than this is read for so long after each frame.
const MANY_BODIES: usize = 100_000;
const READING: Duration = Duration::from_millis(2);
/// The orbits of this many bodies are worth stopping between frames to trace.
const FEW_BODIES: usize = 100;

pub struct LoggedRun {
    gpu: Gpu,
    /// As it was opened.
    written: Setup,
    /// With the user's changes among its events.
    setup: Setup,
    /// The time of the state that it starts from.
    start: f64,
    pub run: Run,
    /// Empty for a recording, which can show any moment as it is.
    pub(super) history: History<Checkpoint>,
    bodies: RunBodies,
    instruments: Instruments,
    checkpointing: Throttle,
    draft: Option<DraftCheckpoint>,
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
            bodies: RunBodies::new(run.first_bodies().clone(), &setup.scene),
            start: run.time(),
            written: setup.clone(),
            instruments: Instruments::new(span),
            checkpointing: Throttle::default(),
            draft: None,
            span,
            steps_taken: 0,
            trails: Arc::default(),
            trail_length: setup.scene.look.trails,
            run,
            setup,
        }
    }

    /// The scene as it was opened.
    pub fn scene(&self) -> &Scene {
        &self.written.scene
    }

    /// Takes every event but these to be the user's, which a restart or an earlier change forgets.
    pub(super) fn keep_as_written(&mut self, own: &[Event]) {
        // A change that was made at the time of one of them has been merged with it.
        let is_own = |(event, _): &(Event, _)| own.iter().any(|it| it.time == event.time && it.throw == event.throw);
        let Setup { scene, interventions, .. } = &mut self.written;
        (scene.events, *interventions) = scene.events.drain(..).zip(interventions.drain(..)).filter(is_own).unzip();
    }

    /// The scene's events and the user's changes, those of the future included.
    pub fn events(&self) -> &[Event] {
        &self.setup.scene.events
    }

    pub fn physics(&self) -> Physics {
        self.run.system().map_or_else(|| self.setup.scene.physics(), |system| system.physics().clone())
    }

    /// The measurements so far.
    pub fn samples(&self) -> &[Sample] {
        self.instruments.samples()
    }

    /// A throw or a rewind may have changed them.
    fn present_bodies(&mut self) -> RunBodies {
        if !Arc::ptr_eq(&self.bodies.bodies, self.run.first_bodies()) {
            self.bodies = RunBodies::new(self.run.first_bodies().clone(), &self.setup.scene);
        }
        self.bodies.clone()
    }

    /// The span before a moment that must be stepped through to draw its trails.
    fn lead(&self) -> f64 {
        let is_traced = self.run.system().is_some() && self.run.first_bodies().len() <= FEW_BODIES;
        if is_traced { self.trail_length } else { 0.0 }
    }

    /// Where to stop next on the way to `goal`: after a batch of steps, or sooner for a sample or a trail.
    pub(super) fn next_halt(&self, goal: f64, is_playing: bool) -> f64 {
        let Some(system) = self.run.system() else { return goal };
        let (now, dt, lead) = (system.time(), system.settings().dt, self.lead());
        let for_trails = (lead > 0.0).then(|| Trails::interval(lead).max(goal - lead - now));
        let for_samples = self.instruments.wanted_spacing().filter(|_| !is_playing || self.is_small());
        let stride = for_samples.into_iter().chain(for_trails).fold(f64::INFINITY, f64::min);
        now + (stride / dt).ceil().clamp(1.0, self.run.batch() as f64) * dt
    }

    /// Takes a batch of steps towards `halt`, on the way to `goal`. Returns whether it is at `halt`.
    pub(super) async fn advance(&mut self, halt: f64, goal: f64, is_playing: bool) -> Result<bool, RunError> {
        if self.lead() > 0.0 && self.run.time() > goal - self.lead() {
            self.look_at(self.run.time()).await?;
        }
        if !is_playing || self.is_small() {
            self.record(false).await?;
        }
        let steps = |run: &Run| run.system().map_or(0, System::steps);
        let before = steps(&self.run);
        let is_there = self.run.advance(halt, if self.is_small() { BATCH } else { LARGE_BATCH }).await?;
        self.steps_taken += steps(&self.run) - before;
        Ok(is_there)
    }

    /// Draws a moment from the run, and adds it to the trails.
    async fn look_at(&mut self, time: f64) -> Result<(BodyBuffers, Survey), RunError> {
        let moment = self.run.moment(time).await?;
        let survey = self.present_bodies().subject.survey(&self.gpu, &moment.buffers, moment.time).await?;
        Arc::make_mut(&mut self.trails).record(&survey, self.trail_length);
        Ok((moment.buffers, survey))
    }

    fn is_small(&self) -> bool {
        self.run.first_bodies().len() <= MANY_BODIES
    }

    /// Does the recording that play has put off, so that it falls between a frame and the next one's steps.
    pub(super) async fn catch_up(&mut self) -> Result<(), RunError> {
        if self.is_small() { Ok(()) } else { self.record(true).await }
    }

    /// Takes the sample and the checkpoint that are due, if there is time for them. `in_pieces`, it takes one of the two
    /// at most, and only a piece of a checkpoint.
    async fn record(&mut self, in_pieces: bool) -> Result<(), RunError> {
        let bodies = self.present_bodies();
        if self.instruments.sample_if_due(&self.run, &bodies, &self.physics()).await? && in_pieces {
            return Ok(());
        }
        let (now, started) = (self.run.time(), Instant::now());
        let is_due = self.history.latest(now).is_none_or(|last| now - last.time >= self.span / CHECKPOINTS_IN_SPAN);
        let is_begun = is_due && self.draft.is_none() && self.checkpointing.is_ready();
        if is_begun && in_pieces {
            self.draft = self.run.draft_checkpoint().await?;
        }
        if let Some(system) = self.run.system().filter(|_| is_begun && self.draft.is_none()) {
            let state = system.checkpoint().await?;
            self.keep(state);
            self.checkpointing.ran_since(started);
        }
        while let Some(mut draft) = self.draft.take_if(|_| !in_pieces || started.elapsed() < READING) {
            match draft.read_piece().await? {
                Some(state) => self.keep(state),
                None => self.draft = Some(draft),
            }
        }
        Ok(())
    }

    fn keep(&mut self, state: Checkpoint) {
        self.history.keep(Kept { time: state.time(), bytes: state.size(), state });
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
        let kept = self.history.latest(time);
        if kept.is_none() || is_gpu_new {
            self.run = Run::open(&self.gpu, &self.setup).await?;
        }
        if let Some((system, kept)) = self.run.system_mut().zip(kept) {
            system.restore(&kept.state).await?;
        }
        Ok(())
    }

    /// Goes on with a new device, from the last checkpoint, or from the recording's moment on show.
    pub(super) async fn recover(&mut self, gpu: &Gpu) -> Result<(), RunError> {
        let (time, is_recorded) = (self.run.time(), self.run.system().is_none());
        (self.gpu, self.draft) = (gpu.clone(), None);
        self.restore(time, true).await?;
        if is_recorded { self.rewind_for(time).await } else { Ok(()) }
    }

    /// Starts again with the present settings and none of the user's other changes.
    pub(super) async fn restart(&mut self) -> Result<(), RunError> {
        let setup = log::restarted(&self.written, self.start, &self.physics().settings).await?;
        (self.run, self.setup) = (Run::open(&self.gpu, &setup).await?, setup);
        self.history.forget_from(f64::NEG_INFINITY);
        self.draft = None;
        self.instruments = Instruments::new(self.span);
        Ok(())
    }

    /// Makes an event happen, and forgets what followed. Its time is now, or within the next step, which is then taken.
    /// If it is refused, the run and its future stay as they were.
    pub(super) async fn edit(&mut self, event: Event) -> Result<(), RunError> {
        let Some(system) = self.run.system_mut() else { return Ok(()) };
        let (made, time, is_empty) = (system.interventions_made(), event.time, event.is_empty());
        let (setup, place) = log::with_event(&self.setup, &self.written, made, event).await?;
        system.plan(&setup.interventions, made.min(place)).await?;
        self.setup = setup;
        self.history.forget_from(time);
        self.draft.take_if(|draft| draft.time() >= time);
        self.instruments.forget_after(time);
        let is_pending = !is_empty && system.interventions_made() <= place;
        Ok(system.step(is_pending.into()).await?)
    }

    /// Gives a new run the plots and the state that a bookmark kept. Returns whether the state is of use.
    pub fn adopt(&mut self, state: Option<Checkpoint>, samples: Vec<Sample>) -> bool {
        samples.into_iter().for_each(|sample| self.instruments.insert(sample));
        let state = state.filter(|state| self.run.system().is_some_and(|system| system.fits(state)));
        state.map(|state| self.keep(state)).is_some()
    }

    /// The run as it looks at `clock`, which may lie between two steps.
    pub(super) async fn status(&mut self, clock: f64, watched: Watched, at_rest: bool) -> Result<RunStatus, RunError> {
        let present = self.present_bodies();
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

#[test]
fn recording_keeps_the_size_of_batch_that_the_run_has_learnt() {
    use pollster::FutureExt;

    let (gpu, scene) = (crate::testing::gpu(), crate::scene::open("figure-eight", &Default::default()).unwrap());
    for in_pieces in [false, true] {
        let logged = &mut super::Timeline::start(&gpu, &scene, 1 << 20).block_on().unwrap().timeline.runs.remove(0);
        for _ in 0..3 {
            logged.run.advance(1e3, Duration::from_secs(3600)).block_on().unwrap();
        }
        // In pieces, the first turn takes only the sample.
        (0..2).for_each(|_| logged.record(in_pieces).block_on().unwrap());
        assert_eq!((logged.run.batch(), logged.samples().len()), (8, 1));
        assert!(logged.draft.is_some() || logged.history.times().count() == 1);
    }
}
