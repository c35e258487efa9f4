//! Bodies under their forces and operators, on a grid of times.

use std::cell::Cell;
use std::sync::Arc;

use futures_util::FutureExt;

use super::clock::Clock;
use super::diagnostics::Baseline;
use super::engine::{Engine, Health, Start};
use super::laws::{Laws, Selection};
use super::stages::StepRule;
use super::{Checkpoint, Direction, Outcome, SimulationError, capacity};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::gpu::Gpu;
use crate::gravity::SolverChoice;
use crate::settings::{Physics, Precision, SimulationSettings};

/// A simulation that waits for the GPU only in futures.
pub struct System {
    gpu: Option<Gpu>,
    pub(super) initial: Arc<Bodies>,
    pub(super) mass: f64,
    /// The other columns that came with `initial`.
    given: Arc<Columns>,
    physics: Physics,
    select: Selection,
    pub(super) engine: Engine,
    clock: Clock,
    /// Set while the run stands between two steps, to be looked at.
    pub(super) between_steps: Option<f64>,
    /// Whether `initial` is still the state, to more digits than the engine keeps.
    pub(super) is_untouched: bool,
    /// Found just before the first step, so that a picture of the start does not wait for it.
    pub(super) baseline: Cell<Option<Baseline>>,
}

impl System {
    /// Starts a run of `bodies` from their own time. Only double precision can do without a GPU.
    pub async fn new(
        gpu: Option<&Gpu>,
        bodies: Arc<Bodies>,
        columns: Arc<Columns>,
        physics: &Physics,
    ) -> Outcome<Self> {
        Self::under(Laws::select, gpu, bodies, columns, physics).await
    }

    pub(super) async fn under(
        select: Selection,
        gpu: Option<&Gpu>,
        bodies: Arc<Bodies>,
        given: Arc<Columns>,
        physics: &Physics,
    ) -> Outcome<Self> {
        physics.validate()?;
        capacity::check_bodies(&bodies)?;
        let start = Start { bodies: &bodies, given: &given, saved: None };
        Ok(Self {
            engine: Engine::new(gpu, start, select(&bodies, physics), &physics.settings).await?,
            clock: Clock::starting_at(bodies.time, physics.settings.dt),
            gpu: gpu.cloned(),
            mass: bodies.total_mass(),
            initial: bodies,
            given,
            physics: physics.clone(),
            select,
            between_steps: None,
            is_untouched: true,
            baseline: Cell::new(None),
        })
    }

    /// A new run of these bodies as they are now, and of `others`, whose columns start at zero.
    pub async fn joined_by(&self, others: Bodies) -> Outcome<Self> {
        let mut bodies = self.bodies().await?;
        bodies.append(others);
        let columns = self.columns().await?.select(0..bodies.len());
        Self::under(self.select, self.gpu.as_ref(), Arc::new(bodies), Arc::new(columns), &self.physics).await
    }

    /// The bodies as they were at the start.
    pub fn first_bodies(&self) -> &Arc<Bodies> {
        &self.initial
    }

    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    pub fn settings(&self) -> &SimulationSettings {
        &self.physics.settings
    }

    pub(super) fn laws(&self) -> Laws {
        (self.select)(&self.initial, &self.physics)
    }

    /// The solver, kernel and tile size that are really running.
    pub fn solver(&self) -> &SolverChoice {
        self.engine.choice()
    }

    /// What the user should be told about how this runs.
    pub fn notices(&self) -> Vec<String> {
        self.solver().note.iter().cloned().collect()
    }

    /// The whole steps taken.
    pub fn steps(&self) -> u64 {
        self.clock.steps()
    }

    pub fn time(&self) -> f64 {
        self.between_steps.unwrap_or(self.clock.time())
    }

    /// How many more whole steps end at or short of `time`.
    pub fn steps_until(&self, time: f64) -> u64 {
        self.clock.split(time).0
    }

    pub fn direction(&self) -> Direction {
        self.clock.direction()
    }

    /// Makes the steps from now on go this way in time. A run that turns round counts its steps afresh.
    pub fn set_direction(&mut self, direction: Direction) {
        if direction != self.direction() {
            self.clock = Clock::starting_at(self.clock.time(), -self.clock.dt());
        }
    }

    pub(super) fn step_rule(&self, dt: Option<f64>) -> StepRule {
        StepRule { integrator: self.settings().integrator, dt: dt.unwrap_or(self.clock.dt()) }
    }

    /// Changes the physics from this step on. If that fails, the old stands.
    ///
    /// A change of the forces changes the potential energy; that jump is not counted as error.
    pub async fn configure(&mut self, physics: &Physics) -> Outcome<()> {
        physics.validate()?;
        let laws = (self.select)(&self.initial, physics);
        let keeps_state =
            physics.settings.precision == self.settings().precision && laws.columns() == self.laws().columns();
        if keeps_state && !self.physics.differs_in_forces(physics) {
            self.engine.set_operators(laws.operators);
        } else {
            let before = match self.baseline.get().filter(|_| self.steps() > 0) {
                Some(baseline) => Some((baseline, self.engine.totals().await?.energy())),
                None => None,
            };
            if keeps_state {
                self.engine.set_laws(laws, &physics.settings).await?;
            } else {
                let bodies = if self.is_untouched { self.initial.clone() } else { Arc::new(self.bodies().await?) };
                let start = Start { bodies: &bodies, given: &self.columns().await?, saved: None };
                self.engine = Engine::new(self.gpu.as_ref(), start, laws, &physics.settings).await?;
            }
            self.baseline.set(match before {
                Some((baseline, old)) => Some(baseline.shifted(self.engine.totals().await?.energy() - old)),
                None => None,
            });
        }
        self.physics = physics.clone();
        self.clock.set_step(self.direction().sign() * physics.settings.dt);
        Ok(())
    }

    /// Takes `count` steps. If the numbers blow up, the run stays at the last good step.
    pub async fn step(&mut self, count: u64) -> Outcome<()> {
        let mut left = count;
        while left > 0 {
            self.ensure_baseline().await?;
            let between_checks = left.min(self.engine.steps_between_checks());
            if self.try_steps(between_checks).await? != Health::Good {
                // Runs repeat, so going again one at a time finds the step that fails.
                for _ in 0..between_checks {
                    let health = self.try_steps(1).await?;
                    self.require(health)?;
                }
            }
            left -= between_checks;
        }
        Ok(())
    }

    /// Takes all of `count` steps, or none.
    async fn try_steps(&mut self, count: u64) -> Outcome<Health> {
        let health = self.engine.advance(self.step_rule(None), count).await?;
        if health == Health::Good {
            self.clock.tick(count);
            self.is_untouched = false;
        } else {
            self.engine.undo().await?;
        }
        Ok(health)
    }

    fn require(&self, health: Health) -> Outcome<()> {
        health.into_result(self.steps() + 1, self.clock.time(), self.settings())
    }

    /// Takes the whole steps up to `time`, and returns what is left over.
    pub(super) async fn step_towards(&mut self, time: f64) -> Outcome<f64> {
        if !self.clock.can_reach(time) {
            return Err(SimulationError::OutOfReach { time, now: self.clock.time() });
        }
        let (steps, remainder) = self.clock.split(time);
        self.step(steps).await?;
        Ok(remainder)
    }

    /// Steps on to `time`, to be looked at. If that lies between two steps, a shorter one reaches it.
    ///
    /// Unless it fails, [`System::leave`] must come before anything else that moves the run.
    pub async fn visit(&mut self, time: f64) -> Outcome<()> {
        let remainder = self.step_towards(time).await?;
        if remainder != 0.0 {
            self.ensure_baseline().await?;
            let health = self.engine.advance(self.step_rule(Some(remainder)), 1).await?;
            if health != Health::Good {
                self.engine.undo().await?;
            }
            self.require(health)?;
            self.between_steps = Some(time);
        }
        Ok(())
    }

    /// Undoes the shorter step of [`System::visit`], if there was one.
    pub async fn leave(&mut self) -> Outcome<()> {
        if self.between_steps.take().is_some() { self.engine.undo().await } else { Ok(()) }
    }

    async fn ensure_baseline(&self) -> Outcome<()> {
        if self.baseline.get().is_none() {
            self.baseline.set(Some(Baseline::of(&self.engine.totals().await?)));
        }
        Ok(())
    }

    /// All that is needed to carry on from the last whole step, bit for bit.
    pub async fn checkpoint(&self) -> Outcome<Checkpoint> {
        let saved = self.engine.save(self.between_steps.is_some()).await?;
        Ok(Checkpoint::new(self.physics.clone(), self.clock, self.baseline.get(), saved))
    }

    /// Goes to a checkpoint of bodies with these masses and populations, and takes its physics and direction.
    pub async fn restore(&mut self, checkpoint: &Checkpoint) -> Outcome<()> {
        let (physics, saved) = (checkpoint.physics(), checkpoint.saved());
        if saved.count != self.initial.len() {
            let problem = format!("it holds {} bodies, and the run has {}", saved.count, self.initial.len());
            return Err(SimulationError::BadCheckpoint(problem));
        }
        let laws = (self.select)(&self.initial, physics);
        let keeps_plan = !self.physics.differs_in_forces(physics) && laws.columns() == self.laws().columns();
        if keeps_plan && self.engine.load(saved).await? {
            self.engine.set_operators(laws.operators);
        } else {
            let start = Start { bodies: &self.initial, given: &self.given, saved: Some(saved) };
            self.engine = Engine::new(self.gpu.as_ref(), start, laws, &physics.settings).await?;
        }
        self.physics = physics.clone();
        self.clock = checkpoint.clock();
        self.baseline.set(checkpoint.baseline());
        self.is_untouched = false;
        Ok(())
    }
}

/// Where a few bodies were `duration` before their own time, by steps in double precision.
pub fn trace_back(bodies: &Bodies, physics: &Physics, duration: f64) -> Outcome<Bodies> {
    let physics = physics.with(&SimulationSettings { precision: Precision::Double, ..physics.settings.clone() });
    let trace = async {
        let mut system = System::new(None, Arc::new(bodies.clone()), Arc::default(), &physics).await?;
        system.set_direction(Direction::Backwards);
        system.visit(bodies.time - duration).await?;
        system.bodies().await
    };
    // Only a GPU is ever waited for.
    trace.now_or_never().unwrap_or(Err(SimulationError::NoGpu))
}
