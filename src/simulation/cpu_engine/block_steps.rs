//! Block steps in double precision, as plainly as they can be written. The GPU's are checked against these.

use super::CpuEngine;
use crate::simulation::levels::{Levels, SHARP_FALL};

impl CpuEngine {
    fn pull_on(&self, body: usize) -> f64 {
        self.pulls[body].acceleration.length()
    }

    fn level_of(&self, levels: &Levels, body: usize, last_pull: f64, dt: f64, tick: u32) -> u32 {
        let pull = if self.pull_on(body) < SHARP_FALL * last_pull { last_pull } else { self.pull_on(body) };
        levels.choose(self.bodies.population_of[body], pull, dt, tick)
    }

    /// The level that each body would start a step of `dt` on; none without block steps.
    pub fn levels(&self, dt: f64) -> Vec<u32> {
        let of_all =
            |levels| Vec::from_iter((0..self.bodies.len()).map(|body| self.level_of(levels, body, 0.0, dt, 0)));
        self.laws.levels.as_ref().map(of_all).unwrap_or_default()
    }

    pub fn level_counts(&self, dt: f64) -> Vec<usize> {
        let mut counts = vec![0; self.laws.levels.as_ref().map_or(0, |levels| levels.count as usize)];
        self.levels(dt).into_iter().for_each(|level| counts[level as usize] += 1);
        counts
    }

    /// Kicks a body through half of its own step.
    pub(super) fn half_kick(&mut self, body: usize, dt: f64) {
        self.state.velocities[body] +=
            0.5 * dt / f64::from(1 << self.level_in_step[body]) * self.pulls[body].acceleration;
    }

    pub(super) fn substeps(&mut self, dt: f64) {
        let Some(levels) = self.laws.levels.clone() else { return };
        self.level_in_step = self.levels(dt);
        (0..self.bodies.len()).for_each(|body| self.half_kick(body, dt));
        let mut drifted_to = 0;
        for tick in 1..=levels.ticks() {
            let is_active = |&body: &usize| self.level_in_step[body] >= levels.lowest_at(tick);
            let active = Vec::from_iter((0..self.bodies.len()).filter(is_active));
            if active.is_empty() {
                continue;
            }
            let drift = dt * f64::from(tick - drifted_to) / f64::from(levels.ticks());
            drifted_to = tick;
            for (position, &velocity) in self.state.positions.iter_mut().zip(&self.state.velocities) {
                *position += drift * velocity;
            }
            if tick < levels.ticks() {
                let last_pulls = Vec::from_iter(active.iter().map(|&body| self.pull_on(body)));
                self.laws.forces.renew(&self.state, &active, &mut self.pulls);
                for (body, last_pull) in active.into_iter().zip(last_pulls) {
                    self.half_kick(body, dt);
                    self.level_in_step[body] = self.level_of(&levels, body, last_pull, dt, tick);
                    self.half_kick(body, dt);
                }
            }
        }
    }
}
