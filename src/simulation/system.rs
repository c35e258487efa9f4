//! Bodies under their forces and operators, on a grid of times.

use std::cell::Cell;
use std::sync::Arc;

use super::clock::Clock;
use super::engine::{Engine, Health, Start};
use super::interventions::Plan;
use super::laws::{Laws, Selection};
use super::ledger::Ledger;
use super::stages::StepRule;
use super::{Checkpoint, Direction, Outcome, SimulationError, capacity};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::domain::Domain;
use crate::gas::has_gas;
use crate::gpu::Gpu;
use crate::gravity::SolverChoice;
use crate::settings::{Physics, SimulationSettings};

/// A simulation that waits for the GPU only in futures.
pub struct System {
    pub(super) gpu: Option<Gpu>,
    first: Arc<Bodies>,
    /// `first`, and then each body that has joined since, as it was on entering.
    pub(super) initial: Arc<Bodies>,
    pub(super) mass: f64,
    /// The other columns that came with `first`.
    given: Arc<Columns>,
    physics: Physics,
    pub(super) select: Selection,
    pub(super) engine: Engine,
    pub(super) clock: Clock,
    pub(super) plan: Plan,
    /// Set while the run stands between two steps, to be looked at.
    pub(super) between_steps: Option<f64>,
    /// Whether `initial` is still the state, to more digits than the engine keeps.
    pub(super) is_untouched: bool,
    pub(super) ledger: Cell<Ledger>,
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
            engine: Engine::new(gpu, start, select(&bodies, physics), physics).await?,
            clock: Clock::starting_at(bodies.time, physics.settings.dt),
            gpu: gpu.cloned(),
            mass: bodies.total_mass(),
            first: bodies.clone(),
            initial: bodies,
            plan: Plan::default(),
            given,
            physics: physics.clone(),
            select,
            between_steps: None,
            is_untouched: true,
            ledger: Cell::new(Ledger::Blank),
        })
    }

    /// The bodies as they were at the start.
    pub fn first_bodies(&self) -> &Arc<Bodies> {
        &self.first
    }

    /// The box that atoms started in.
    pub fn first_domain(&self) -> Option<Domain> {
        Domain::of(&self.given)
    }

    /// The bodies that it has now, each as it entered the run.
    pub fn entered_bodies(&self) -> &Arc<Bodies> {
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
        let obstacle = self.physics.obstacle_to_gas().filter(|_| self.physics.gas.is_on() && has_gas(&self.initial));
        let of_gas = obstacle.map(|obstacle| format!("{obstacle}, gas has no pressure and feels gravity alone"));
        self.solver().note.iter().cloned().chain(of_gas).collect()
    }

    pub(super) fn require_gravity(&self, what: &'static str) -> Outcome<()> {
        self.physics.atoms.as_ref().map_or(Ok(()), |_| Err(SimulationError::NotForAtoms(what)))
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
        let clock = self.plan.clock_after(self.clock, |clock, steps| steps <= clock.split(time).0);
        (clock.steps() - self.steps()).saturating_add(clock.split(time).0)
    }

    /// The time after `count` more steps.
    pub fn time_after(&self, count: u64) -> f64 {
        let end = self.steps() + count;
        let clock = self.plan.clock_after(self.clock, |clock, steps| clock.steps() + steps <= end);
        clock.time() + (end - clock.steps()) as f64 * clock.dt()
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
            // The GPU sums the old energy while the new forces are being planned.
            let ledger = if self.steps() > 0 { self.ledger.get() } else { Ledger::Blank };
            let before = if let Ledger::Kept(_) = ledger { Some(self.engine.begin_totals().await?) } else { None };
            if keeps_state {
                self.engine.set_laws(laws, physics).await?;
            } else {
                let bodies = if self.is_untouched { self.initial.clone() } else { Arc::new(self.bodies().await?) };
                let start = Start { bodies: &bodies, given: &self.columns().await?, saved: None };
                self.engine = Engine::new(self.gpu.as_ref(), start, laws, physics).await?;
            }
            self.ledger.set(match (ledger, before) {
                (Ledger::Kept(baseline), Some(before)) => Ledger::Changed(baseline, before.finish().await?.energy()),
                _ => ledger,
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
            self.make_due().await?;
            self.baseline().await?;
            let between_checks = left.min(self.engine.steps_between_checks()).min(self.plan.free_steps(&self.clock));
            if self.try_steps(between_checks).await? != Health::Good {
                // Runs repeat, so going again one at a time finds the step that fails.
                for _ in 0..between_checks {
                    let health = self.try_steps(1).await?;
                    self.require(health)?;
                }
            }
            left -= between_checks;
        }
        self.make_due().await
    }

    /// Takes all of `count` steps, or none.
    async fn try_steps(&mut self, count: u64) -> Outcome<Health> {
        let health = self.engine.advance(self.step_rule(None), self.clock.now(), count).await?;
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
        self.step(self.steps_until(time)).await?;
        Ok(self.clock.split(time).1)
    }

    /// Steps on to `time`, to be looked at. If that lies between two steps, a shorter one reaches it.
    ///
    /// Unless it fails, [`System::leave`] must come before anything else that moves the run.
    pub async fn visit(&mut self, time: f64) -> Outcome<()> {
        let remainder = self.step_towards(time).await?;
        if remainder != 0.0 {
            self.baseline().await?;
            let health = self.engine.advance(self.step_rule(Some(remainder)), self.clock.now(), 1).await?;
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

    /// All that is needed to carry on from the last whole step, bit for bit.
    pub async fn checkpoint(&self) -> Outcome<Checkpoint> {
        let saved = self.engine.save(self.between_steps.is_some()).await?;
        Ok(Checkpoint::new(self.physics.clone(), self.clock, self.baseline_to_save().await?, saved))
    }

    /// Goes to a checkpoint of bodies with these masses and populations, and takes its physics and direction.
    pub async fn restore(&mut self, checkpoint: &Checkpoint) -> Outcome<()> {
        let (mut physics, saved) = (checkpoint.physics().clone(), checkpoint.saved());
        // A checkpoint names the atoms' potential, and does not hold its tables.
        physics.atoms.iter_mut().zip(&self.physics.atoms).for_each(|(atoms, own)| atoms.loaded = own.loaded.clone());
        let physics = &physics;
        if !self.fits(checkpoint) {
            let problem = format!("it holds {} bodies, and the run has {}", saved.count, self.initial.len());
            return Err(SimulationError::BadCheckpoint(problem));
        }
        let (plan, has_same_bodies) = (self.plan.at(checkpoint), saved.count == self.initial.len());
        let mut bodies = if has_same_bodies { self.initial.clone() } else { self.first.clone() };
        plan.joined().filter(|_| !has_same_bodies).for_each(|others| Arc::make_mut(&mut bodies).append(others.clone()));
        let laws = (self.select)(&bodies, physics);
        let keeps_work =
            has_same_bodies && !self.physics.differs_in_forces(physics) && laws.columns() == self.laws().columns();
        if keeps_work && self.engine.load(saved).await? {
            self.engine.set_operators(laws.operators);
        } else {
            let start = Start { bodies: &bodies, given: &self.given.select(0..bodies.len()), saved: Some(saved) };
            self.engine = Engine::new(self.gpu.as_ref(), start, laws, physics).await?;
        }
        if !has_same_bodies {
            (self.mass, self.initial) = (bodies.total_mass(), bodies);
        }
        self.plan = plan;
        self.physics = physics.clone();
        self.clock = checkpoint.clock();
        self.ledger.set(checkpoint.baseline().into());
        self.is_untouched = false;
        Ok(())
    }
}
