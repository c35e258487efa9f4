//! An integrator's coefficients, turned into the stages that either engine carries out.

use crate::integrators::{Integrator, Method};

/// One update of every body. Kicks, drifts, weights and trials are times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// Lets the operators act.
    Operate,
    /// Closes the last step with a kick; then, if there is a drift, kicks and drifts.
    Leap { closing_kick: f64, kick: f64, drift: f64 },
    /// Adds the slope here to the step's sum, and moves to the next trial point or to the end.
    Slope { is_first: bool, weight: f64, trial: Option<f64> },
    /// Takes a whole block step, but for the last kicks.
    Substeps,
    /// Ends each body's own step with its kick.
    CloseSubsteps,
}

impl Stage {
    /// Whether the forces must be found again afterwards.
    pub fn moves_bodies(&self) -> bool {
        !matches!(self, Self::Operate | Self::CloseSubsteps | Self::Leap { drift: 0.0, .. })
    }
}

/// All that defines a step, but for the laws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StepRule {
    pub integrator: Integrator,
    /// Negative for a step backwards.
    pub dt: f64,
}

/// Several steps in a row are `first`, then `later` for each further step, then `closing`.
pub(super) struct Sequence<T> {
    pub first: Vec<T>,
    pub later: Vec<T>,
    pub closing: Vec<T>,
}

impl<T> Sequence<T> {
    pub fn of(&self, steps: u64) -> impl Iterator<Item = &T> {
        self.first.iter().chain((1..steps).flat_map(|_| &self.later)).chain(&self.closing)
    }
}

impl StepRule {
    pub fn stages(&self, has_operators: bool, has_levels: bool) -> Sequence<Stage> {
        let block_step = || vec![Stage::Substeps, Stage::CloseSubsteps];
        let Sequence { first, later, closing } = match has_levels {
            true => Sequence { first: block_step(), later: block_step(), closing: Vec::new() },
            false => self.integrator_stages(),
        };
        if !has_operators {
            return Sequence { first, later, closing };
        }
        // Operators need velocities at the time of the positions, so each step is closed before the next opens.
        let first = [&[Stage::Operate], &first[..]].concat();
        Sequence { later: [&closing[..], &first].concat(), first, closing }
    }

    fn integrator_stages(&self) -> Sequence<Stage> {
        let dt = self.dt;
        match *self.integrator.method() {
            Method::Splitting { kicks, drifts } => {
                let leaps = |closing_kick: f64| -> Vec<Stage> {
                    let leap = |index: usize| Stage::Leap {
                        closing_kick: if index == 0 { closing_kick } else { 0.0 },
                        kick: kicks[index] * dt,
                        drift: drifts[index] * dt,
                    };
                    (0..drifts.len()).map(leap).collect()
                };
                let closing_kick = kicks[drifts.len()] * dt;
                let closing = vec![Stage::Leap { closing_kick, kick: 0.0, drift: 0.0 }];
                Sequence { first: leaps(0.0), later: leaps(closing_kick), closing }
            }
            Method::RungeKutta { trials, weights } => {
                let slope = |index: usize| Stage::Slope {
                    is_first: index == 0,
                    weight: weights[index] * dt,
                    trial: trials.get(index).map(|fraction| fraction * dt),
                };
                let first: Vec<Stage> = (0..weights.len()).map(slope).collect();
                Sequence { later: first.clone(), first, closing: Vec::new() }
            }
        }
    }
}
