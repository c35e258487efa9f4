//! One simulation with its history: it can go to any moment, and branch from there.

use std::sync::Arc;
use std::time::Instant;

use super::history::{Change, Edit, History, Kept};
use super::instruments::Instruments;
use super::throttle::Throttle;
use super::{EngineError, Physics, Projectile, RunStatus, Watched};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu};
use crate::render::{Subject, Survey, Trails};
use crate::scene::{Scene, Setup};
use crate::simulation::{Checkpoint, Simulation};

/// Checkpoints in the span of a scene, where they are cheap.
const CHECKPOINTS_IN_SPAN: f64 = 100.0;
/// The orbits of this many bodies are worth stopping between frames to trace.
const FEW_BODIES: usize = 100;

/// The bodies of a run as they started: the scene's, then those of each throw so far.
#[derive(Clone)]
pub struct Cast {
    pub bodies: Arc<Bodies>,
    pub subject: Arc<Subject>,
    /// The bodies that have mass.
    pub sources: usize,
}

impl Cast {
    pub fn new(bodies: Arc<Bodies>, scene: &Scene) -> Self {
        let subject = Arc::new(Subject::new(&bodies, &scene.camera, &scene.film));
        Self { sources: bodies.masses.iter().filter(|&&mass| mass > 0.0).count(), bodies, subject }
    }
}

pub struct Run {
    gpu: Gpu,
    setup: Setup,
    pub simulation: Simulation,
    pub history: History<Checkpoint>,
    /// How many of the logged changes the simulation has been through.
    made: usize,
    /// By the number of throws.
    casts: Vec<Cast>,
    instruments: Instruments,
    keeping: Throttle,
    span: f64,
    steps_taken: u64,
    trails: Arc<Trails>,
    /// How far back in time the trails reach.
    pub trail_length: f64,
}

impl Run {
    /// `span` is the simulated time that is worth watching, and `budget` is for checkpoints, in bytes.
    pub fn new(gpu: &Gpu, setup: Setup, span: f64, budget: usize) -> Result<Self, EngineError> {
        Ok(Self {
            gpu: gpu.clone(),
            simulation: setup.start(gpu)?,
            history: History::new(budget),
            made: 0,
            casts: vec![Cast::new(setup.bodies.clone(), &setup.scene)],
            instruments: Instruments::new(span),
            keeping: Throttle::default(),
            span,
            steps_taken: 0,
            trails: Arc::default(),
            trail_length: setup.scene.look.trails,
            setup,
        })
    }

    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    pub fn dt(&self) -> f64 {
        self.simulation.settings().dt
    }

    /// The changes that led to the present state.
    pub fn changes_made(&self) -> &[Change] {
        &self.history.changes[..self.made]
    }

    fn cast(&self) -> &Cast {
        &self.casts[self.throws_in(self.made)]
    }

    fn throws_in(&self, changes: usize) -> usize {
        self.history.changes[..changes].iter().filter(|change| matches!(change.edit, Edit::Throw(_))).count()
    }

    /// The span before a moment that must be stepped through to draw its trails.
    fn lead(&self) -> f64 {
        if self.cast().bodies.len() <= FEW_BODIES { self.trail_length } else { 0.0 }
    }

    /// Where to stop next on the way to `goal`: after `batch` steps, or sooner for a sample or a trail.
    pub fn next_halt(&self, goal: f64, batch: u64) -> f64 {
        let lead = self.lead();
        let for_trails = (lead > 0.0).then(|| Trails::interval(lead).max(goal - lead - self.time()));
        let stride = self.instruments.wanted_spacing().into_iter().chain(for_trails).fold(f64::INFINITY, f64::min);
        self.time() + (stride / self.dt()).ceil().clamp(1.0, batch as f64) * self.dt()
    }

    /// Adds the present moment to the trails, if it will be part of them at `goal`.
    pub fn trace_for(&mut self, goal: f64) -> Result<(), EngineError> {
        if self.time() > goal - self.lead() {
            self.look_at(self.time())?;
        }
        Ok(())
    }

    fn look_at(&mut self, time: f64) -> Result<(BodyBuffers, Survey), EngineError> {
        let buffers = self.simulation.buffers_at(time)?;
        let survey = self.cast().subject.survey(&self.gpu, &buffers, time)?;
        Arc::make_mut(&mut self.trails).record(&survey, self.trail_length);
        Ok((buffers, survey))
    }

    /// Takes up to `most` steps towards `time`, making any logged change on the way. Returns whether it is there.
    pub fn step_toward(&mut self, time: f64, most: u64) -> Result<bool, EngineError> {
        self.record()?;
        let change = self.history.changes.get(self.made).filter(|change| change.time <= time).cloned();
        let needed = self.simulation.steps_until(change.as_ref().map_or(time, |change| change.time));
        self.steps_taken += needed.min(most);
        self.simulation.step(needed.min(most))?;
        match change {
            Some(change) if needed <= most => {
                self.make(&change.edit)?;
                self.made += 1;
                Ok(false)
            }
            _ => Ok(needed <= most),
        }
    }

    /// Takes the checkpoint and the sample that are due, if there is time for them.
    fn record(&mut self) -> Result<(), EngineError> {
        let now = self.time();
        let is_due = self.history.latest(now).is_none_or(|last| now - last.time >= self.span / CHECKPOINTS_IN_SPAN);
        if is_due && self.keeping.is_ready() {
            let started = Instant::now();
            let state = self.simulation.checkpoint()?;
            self.keep(state, self.made);
            self.keeping.ran_since(started);
        }
        let cast = self.cast().clone();
        self.instruments.sample_if_due(&self.simulation, &cast)
    }

    fn keep(&mut self, state: Checkpoint, changes: usize) {
        self.history.keep(Kept { time: state.time(), changes, bytes: state.size(), state });
    }

    /// Leaves the run at a state from which stepping reaches `time` soonest.
    pub fn rewind_for(&mut self, time: f64) -> Result<(), EngineError> {
        let is_past = self.time() > time + 1e-6 * self.dt();
        let from = time - self.lead();
        let has_shortcut = self.history.latest(from).is_some_and(|kept| kept.time > self.time());
        if is_past || has_shortcut { self.restore(from, false) } else { Ok(()) }
    }

    /// Goes to the last checkpoint that is not after `time`, or else to the start.
    fn restore(&mut self, time: f64, is_gpu_new: bool) -> Result<(), EngineError> {
        let Some(kept) = self.history.latest(time) else {
            (self.simulation, self.made) = (self.setup.start(&self.gpu)?, 0);
            return Ok(());
        };
        let throws = self.throws_in(kept.changes);
        if is_gpu_new || throws != self.throws_in(self.made) {
            let mut simulation = Simulation::new(&self.gpu, self.casts[throws].bodies.clone(), kept.state.settings())?;
            simulation.restore(&kept.state)?;
            self.simulation = simulation;
        } else {
            self.simulation.restore(&kept.state)?;
        }
        self.made = kept.changes;
        Ok(())
    }

    /// Goes on with a new device, from the last checkpoint.
    pub fn recover(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        self.gpu = gpu.clone();
        self.restore(self.time(), true)
    }

    /// Starts again with the present settings and no history.
    pub fn restart(&mut self) -> Result<(), EngineError> {
        let mut setup = self.setup.clone();
        setup.scene.simulation = self.simulation.settings().clone();
        (self.simulation, self.made) = (setup.start(&self.gpu)?, 0);
        self.setup = setup;
        self.history.branch(f64::NEG_INFINITY, 0);
        self.casts.truncate(1);
        self.instruments = Instruments::new(self.span);
        Ok(())
    }

    /// The scene that the log's changes were made to.
    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    /// Makes a change now. If it is refused, the run and its future stay as they were.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EngineError> {
        let time = self.time();
        self.make(&edit)?;
        self.branch();
        self.history.changes.push(Change { time, edit });
        self.made += 1;
        self.casts.truncate(self.throws_in(self.made) + 1);
        Ok(())
    }

    /// Forgets everything after the present state.
    pub fn branch(&mut self) {
        self.history.branch(self.time(), self.made);
        self.instruments.forget_after(self.time());
    }

    fn make(&mut self, edit: &Edit) -> Result<(), EngineError> {
        match edit {
            Edit::Simulation(settings) => self.simulation.configure(settings)?,
            Edit::Throw(projectile) => {
                let thrown = self.build(projectile)?;
                let mut bodies = self.simulation.bodies()?;
                bodies.append(thrown.clone());
                self.simulation = Simulation::new(&self.gpu, Arc::new(bodies), self.simulation.settings())?;
                let cast = self.cast_with(self.cast(), thrown);
                let place = self.throws_in(self.made) + 1;
                match self.casts.get_mut(place) {
                    Some(replayed) => *replayed = cast,
                    None => self.casts.push(cast),
                }
            }
        }
        Ok(())
    }

    fn build(&self, projectile: &Projectile) -> Result<Bodies, EngineError> {
        let &Projectile { preset, mass, bodies, position, velocity } = projectile;
        Ok(self.setup.scene.projectile(preset, mass, bodies, position, velocity)?)
    }

    fn cast_with(&self, cast: &Cast, thrown: Bodies) -> Cast {
        let mut bodies = Bodies::clone(&cast.bodies);
        bodies.append(thrown);
        Cast::new(Arc::new(bodies), &self.setup.scene)
    }

    /// Gives a new run the past of a bookmark: its log, and the state that the log led to if that was kept.
    pub fn adopt(&mut self, changes: Vec<Change>, state: Option<Checkpoint>) -> Result<(), EngineError> {
        for change in &changes {
            if let (Edit::Throw(projectile), Some(last)) = (&change.edit, self.casts.last()) {
                self.casts.push(self.cast_with(last, self.build(projectile)?));
            }
        }
        self.history.changes = changes;
        state.into_iter().for_each(|state| self.keep(state, self.history.changes.len()));
        Ok(())
    }

    /// The run as it looks at `clock`, which may lie between two steps.
    pub fn status(&mut self, clock: f64, watched: Watched, at_rest: bool) -> Result<RunStatus, EngineError> {
        let cast = self.cast().clone();
        let measured = self.instruments.read(&self.simulation, &cast, watched, at_rest)?;
        let (buffers, survey) = self.look_at(self.shown_time(clock))?;
        let Cast { bodies, subject, sources } = cast;
        let settings = self.simulation.settings().clone();
        let physics = Physics {
            pairs_per_step: (bodies.len() * settings.integrator.force_evaluations()) as f64 * sources as f64,
            settings,
            solver: self.simulation.solver().clone(),
            steps_taken: self.steps_taken,
        };
        Ok(RunStatus {
            bodies,
            subject,
            buffers,
            survey,
            trails: self.trails.clone(),
            physics: Some(physics),
            measured,
        })
    }

    /// The time nearest to `clock` that can be shown without taking a step.
    fn shown_time(&self, clock: f64) -> f64 {
        if self.simulation.steps_until(clock) == 0 { clock.max(self.time()) } else { self.time() }
    }
}
