//! An integrator's coefficients, turned into the stages that either engine carries out.

use crate::integrators::{Integrator, Method};
use crate::settings::SimulationSettings;

/// One update of every body from its acceleration. Kicks, drifts, weights and trials are times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// Closes the last step with a kick; then, if there is a drift, damps, kicks and drifts.
    Leap { closing_kick: f64, decay: f64, kick: f64, drift: f64 },
    /// Adds the slope here to the step's sum, and moves to the next trial point or to the end.
    Slope { is_first: bool, decay: f64, weight: f64, trial: Option<f64> },
}

impl Stage {
    /// Whether the forces must be found again afterwards.
    pub fn moves_bodies(&self) -> bool {
        !matches!(self, Self::Leap { drift: 0.0, .. })
    }
}

/// All that defines a step, but for the forces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StepRule {
    integrator: Integrator,
    pub dt: f64,
    /// What damping leaves of a velocity. It is applied at the start of each step.
    decay: f64,
}

/// A batch of steps is `first`, then `later` for each further step, then `closing`.
pub(super) struct Batch<T> {
    pub first: Vec<T>,
    pub later: Vec<T>,
    pub closing: Vec<T>,
}

impl<T> Batch<T> {
    pub fn of(&self, steps: u64) -> impl Iterator<Item = &T> {
        self.first.iter().chain((1..steps).flat_map(|_| &self.later)).chain(&self.closing)
    }
}

impl StepRule {
    pub fn new(settings: &SimulationSettings, dt: f64) -> Self {
        Self { integrator: settings.integrator, dt, decay: libm::exp(-settings.damping * dt) }
    }

    pub fn stages(&self) -> Batch<Stage> {
        let dt = self.dt;
        let decay = |index: usize| if index == 0 { self.decay } else { 1.0 };
        match *self.integrator.method() {
            Method::Splitting { kicks, drifts } => {
                let leaps = |closing_kick: f64| -> Vec<Stage> {
                    let leap = |index: usize| Stage::Leap {
                        closing_kick: if index == 0 { closing_kick } else { 0.0 },
                        decay: decay(index),
                        kick: kicks[index] * dt,
                        drift: drifts[index] * dt,
                    };
                    (0..drifts.len()).map(leap).collect()
                };
                let closing_kick = kicks[drifts.len()] * dt;
                let closing = vec![Stage::Leap { closing_kick, decay: 1.0, kick: 0.0, drift: 0.0 }];
                Batch { first: leaps(0.0), later: leaps(closing_kick), closing }
            }
            Method::RungeKutta { trials, weights } => {
                let slope = |index: usize| Stage::Slope {
                    is_first: index == 0,
                    decay: decay(index),
                    weight: weights[index] * dt,
                    trial: trials.get(index).map(|fraction| fraction * dt),
                };
                let first: Vec<Stage> = (0..weights.len()).map(slope).collect();
                Batch { later: first.clone(), first, closing: Vec::new() }
            }
        }
    }
}
