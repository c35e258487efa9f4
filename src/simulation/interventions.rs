//! Changes that are made to a run at set times: new settings, and bodies that join it.
//!
//! Each is made as soon as a step ends at or after its time. So the state at any step has been through all that were
//! due by then, and a checkpoint's time says which those are.

use std::sync::Arc;

use super::clock::Clock;
use super::engine::{Engine, Start};
use super::{Checkpoint, Outcome, SimulationError, System, capacity};
use crate::bodies::Bodies;
use crate::settings::SettingsChange;

#[derive(Clone, Debug)]
pub struct Intervention {
    pub time: f64,
    pub change: SettingsChange,
    pub joining: Option<Arc<Bodies>>,
}

/// A run's interventions in order of time, and how many of them it has been through.
#[derive(Clone, Default)]
pub(super) struct Plan {
    list: Arc<[Intervention]>,
    made: usize,
}

impl Plan {
    fn pending(&self) -> &[Intervention] {
        &self.list[self.made..]
    }

    /// How many steps can be taken before the next one is due.
    pub fn free_steps(&self, clock: &Clock) -> u64 {
        self.pending().first().map_or(u64::MAX, |next| clock.steps_to_pass(next.time))
    }

    /// `clock` as it will stand after the last change of step for which `is_passed` holds, given the steps up to it.
    pub fn clock_after(&self, mut clock: Clock, is_passed: impl Fn(&Clock, u64) -> bool) -> Clock {
        for (time, dt) in self.pending().iter().filter_map(|next| Some((next.time, next.change.dt?))) {
            let steps = clock.steps_to_pass(time);
            if !is_passed(&clock, steps) {
                break;
            }
            clock.tick(steps);
            clock.set_step(dt);
        }
        clock
    }

    /// The plan as it stood at a checkpoint.
    pub fn at(&self, checkpoint: &Checkpoint) -> Self {
        let clock = checkpoint.clock();
        Self { made: self.list.partition_point(|it| clock.steps_to_pass(it.time) == 0), list: self.list.clone() }
    }

    pub fn joined(&self) -> impl Iterator<Item = &Bodies> {
        self.list[..self.made].iter().filter_map(|made| made.joining.as_deref())
    }
}

impl System {
    /// Gives the run its interventions, of which it has been through the first `made`, and makes those that are due.
    /// If one is refused, the old plan stands.
    pub async fn plan(&mut self, list: &[Intervention], made: usize) -> Outcome<()> {
        if !list.is_empty() && self.direction() == super::Direction::Backwards {
            return Err(SimulationError::EventsBackwards);
        }
        let old = std::mem::replace(&mut self.plan, Plan { list: list.into(), made });
        self.make_due().await.inspect_err(|_| self.plan = old)
    }

    /// How many interventions the run has been through.
    pub fn interventions_made(&self) -> usize {
        self.plan.made
    }

    pub fn interventions_left(&self) -> &[Intervention] {
        self.plan.pending()
    }

    /// Whether a checkpoint has as many bodies as this run has at its time.
    pub fn fits(&self, checkpoint: &Checkpoint) -> bool {
        self.first_bodies().len() + self.plan.at(checkpoint).joined().map(Bodies::len).sum::<usize>()
            == checkpoint.saved().count
    }

    pub(super) async fn make_due(&mut self) -> Outcome<()> {
        while self.plan.free_steps(&self.clock) == 0 {
            let Intervention { change, joining, .. } = self.plan.pending()[0].clone();
            if !change.is_empty() {
                self.configure(&self.physics().with(&change.applied_to(self.settings()))).await?;
            }
            if let Some(others) = joining {
                self.join(&others).await?;
            }
            self.plan.made += 1;
        }
        Ok(())
    }

    /// Adds bodies, whose columns start at zero. The energy error is measured afresh from here.
    pub(super) async fn join(&mut self, others: &Bodies) -> Outcome<()> {
        self.require_gravity("a throw")?;
        let mut bodies = self.bodies().await?;
        bodies.append(others.clone());
        capacity::check_bodies(&bodies)?;
        let bodies = Arc::new(bodies);
        let given = &self.columns().await?.select(0..bodies.len());
        let (start, laws) = (Start { bodies: &bodies, given, saved: None }, (self.select)(&bodies, self.physics()));
        self.engine = Engine::new(self.gpu.as_ref(), start, laws, self.physics()).await?;
        Arc::make_mut(&mut self.initial).append(others.clone());
        (self.mass, self.is_untouched) = (self.initial.total_mass(), false);
        self.ledger.set(None.into());
        Ok(())
    }
}
