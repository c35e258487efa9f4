//! The grid of times t₀ + k·dt. Time is counted and never summed, so it does not drift.

use serde::{Deserialize, Serialize};

use crate::operators::StepTime;

/// Beyond this a count of steps is no longer exact in a double.
const MOST_STEPS: f64 = 1e15;

/// Which way a run goes in time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Direction {
    #[default]
    Forwards,
    Backwards,
}

impl Direction {
    /// The sign of a step.
    pub fn sign(self) -> f64 {
        if self == Self::Forwards { 1.0 } else { -1.0 }
    }

    /// Whether a run that goes this way passes `time` before `other`.
    pub fn precedes(self, time: f64, other: f64) -> bool {
        self.sign() * time < self.sign() * other
    }

    /// Whichever of two times it passes first.
    pub fn first(self, time: f64, other: f64) -> f64 {
        if self.precedes(other, time) { other } else { time }
    }

    /// Whichever of two times it passes last.
    pub fn last(self, time: f64, other: f64) -> f64 {
        if self.precedes(time, other) { other } else { time }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Clock {
    /// Where the present grid starts: at the input's time, or where the step was last changed.
    origin_time: f64,
    origin_step: u64,
    /// Negative in a run that goes backwards.
    dt: f64,
    steps: u64,
}

impl Clock {
    pub fn starting_at(time: f64, dt: f64) -> Self {
        Self { origin_time: time, origin_step: 0, dt, steps: 0 }
    }

    /// Whether a clock read from a file can drive steps of `dt`.
    pub fn is_sound(&self, dt: f64) -> bool {
        self.dt.abs() == dt
            && self.origin_step <= self.steps
            && self.steps as f64 <= MOST_STEPS
            && self.time().is_finite()
    }

    pub fn dt(&self) -> f64 {
        self.dt
    }

    pub fn direction(&self) -> Direction {
        if self.dt < 0.0 { Direction::Backwards } else { Direction::Forwards }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The next step, as operators see it.
    pub fn now(&self) -> StepTime {
        StepTime {
            steps: self.steps,
            steps_on_grid: self.steps - self.origin_step,
            origin: self.origin_time,
            dt: self.dt,
        }
    }

    fn steps_on_grid(&self) -> f64 {
        (self.steps - self.origin_step) as f64
    }

    pub fn time(&self) -> f64 {
        self.origin_time + self.steps_on_grid() * self.dt
    }

    pub fn tick(&mut self, count: u64) {
        self.steps += count;
    }

    pub fn set_step(&mut self, dt: f64) {
        if dt != self.dt {
            *self = Self { origin_time: self.time(), origin_step: self.steps, dt, steps: self.steps };
        }
    }

    /// Where `time` lies on the grid, in steps. Within rounding of a whole step, it is that step.
    fn place_of(&self, time: f64) -> f64 {
        let place = (time - self.origin_time) / self.dt;
        let rounding = 1e-9 + 8.0 * f64::EPSILON * time.abs().max(self.origin_time.abs()) / self.dt.abs();
        if (place - place.round()).abs() <= rounding { place.round() } else { place }
    }

    pub fn can_reach(&self, time: f64) -> bool {
        (self.steps_on_grid()..=MOST_STEPS).contains(&self.place_of(time))
    }

    /// The steps from now until one ends at or after `time`.
    pub fn steps_to_pass(&self, time: f64) -> u64 {
        (self.place_of(time).ceil() - self.steps_on_grid()).clamp(0.0, MOST_STEPS) as u64
    }

    /// The whole steps from now to `time`, and the time left after them.
    pub fn split(&self, time: f64) -> (u64, f64) {
        let ahead = (self.place_of(time) - self.steps_on_grid()).max(0.0);
        // From the origin, so that the remainder has the same bits wherever the run stands.
        (ahead as u64, self.place_of(time).max(0.0).fract() * self.dt)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn decimal_times_land_on_the_grid() {
        assert_eq!(Clock::starting_at(0.0, 0.1).split(0.3), (3, 0.0));
        assert_eq!(Clock::starting_at(1.0, 0.5).split(2.25), (2, 0.25));
        assert_eq!(Clock::starting_at(1.0, -0.5).split(-0.25), (2, -0.25));
        assert!(!Clock::starting_at(1.0, 0.5).can_reach(0.9));
        assert!(!Clock::starting_at(1.0, -0.5).can_reach(1.1));
        assert!(!Clock::starting_at(1.0, 0.5).can_reach(f64::NAN));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_time_that_the_clock_showed_is_found_again(start in -1e6..1e6, dt in 1e-4..10f64, steps in 0..10_000_000u64, backwards: bool) {
            let first = Clock::starting_at(start, if backwards { -dt } else { dt });
            let mut later = first;
            later.tick(steps);
            prop_assert_eq!(first.split(later.time()), (steps, 0.0));
        }
    }
}
