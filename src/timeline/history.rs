//! What a run must remember to go back to any moment and replay it bit for bit.
//!
//! Every change that the user makes is logged with its time, which costs almost nothing. Checkpoints
//! only save work, so any of them may be dropped: a replay starts from an earlier one and makes the
//! logged changes again on its way.

use serde::{Deserialize, Serialize};

use super::Projectile;
use crate::settings::SimulationSettings;

/// More than this would be closer together than a timeline's pixels.
const MOST_CHECKPOINTS: usize = 240;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Simulation(SimulationSettings),
    Throw(Projectile),
}

/// An edit, and the time of the step after which it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub time: f64,
    #[serde(flatten)]
    pub edit: Edit,
}

/// A saved state, and where it stands in the log.
pub struct Kept<S> {
    pub time: f64,
    /// How many of the logged changes it includes.
    pub changes: usize,
    pub bytes: usize,
    pub state: S,
}

pub struct History<S> {
    pub changes: Vec<Change>,
    /// In order of time.
    kept: Vec<Kept<S>>,
    budget: usize,
}

impl<S> History<S> {
    pub fn new(budget: usize) -> Self {
        Self { changes: Vec::new(), kept: Vec::new(), budget }
    }

    pub fn bytes(&self) -> usize {
        self.kept.iter().map(|kept| kept.bytes).sum()
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.kept.iter().map(|kept| kept.time)
    }

    /// The last checkpoint that is not after `time`.
    pub fn latest(&self, time: f64) -> Option<&Kept<S>> {
        self.kept.iter().rfind(|kept| kept.time <= time)
    }

    pub fn keep(&mut self, new: Kept<S>) {
        let now = new.time;
        self.kept.insert(self.kept.partition_point(|kept| kept.time <= now), new);
        self.thin(now);
    }

    pub fn set_budget(&mut self, budget: usize, now: f64) {
        self.budget = budget;
        self.thin(now);
    }

    /// Forgets the future of a run that is at `time` and has made `changes` of the logged changes.
    pub fn branch(&mut self, time: f64, changes: usize) {
        self.changes.truncate(changes);
        self.kept.retain(|kept| kept.time <= time && kept.changes <= changes);
    }

    /// Drops the checkpoint that leaves the smallest gap for its age, until the rest fit. The gaps
    /// then grow with age, so a short rewind is always quick.
    fn thin(&mut self, now: f64) {
        while self.bytes() > self.budget || self.kept.len() > MOST_CHECKPOINTS {
            let loss = |index: usize| {
                let [before, at, after] = [index - 1, index, index + 1].map(|index| self.kept[index].time);
                (after - before) / (now - at).abs().max(f64::MIN_POSITIVE)
            };
            let least_missed = (1..self.kept.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            // Of the last two, the first goes: the start can be made again from the scene.
            self.kept.remove(least_missed.unwrap_or(0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(budget: usize, count: u32) -> History<()> {
        let mut history = History::new(budget);
        for step in 0..count {
            history.keep(Kept { time: f64::from(step), changes: step as usize / 10, bytes: 100, state: () });
            assert!(history.bytes() <= budget);
        }
        history
    }

    #[test]
    fn checkpoints_stay_within_the_budget_and_thin_with_age() {
        let times: Vec<f64> = filled(2000, 1000).times().collect();
        assert_eq!((times.len(), times[0], times[19]), (20, 0.0, 999.0));
        for pair in times.windows(2) {
            assert!(pair[1] - pair[0] <= 2.0 + 1.5 * (999.0 - pair[1]), "{times:?}");
        }
    }

    #[test]
    fn a_budget_too_small_for_one_keeps_none() {
        assert_eq!(filled(99, 3).times().count(), 0);
    }

    #[test]
    fn a_branch_forgets_later_times_and_later_changes() {
        let mut history = filled(10_000, 30);
        history.branch(20.0, 1);
        assert_eq!(history.latest(25.0).map(|kept| kept.time), Some(19.0));
    }
}
