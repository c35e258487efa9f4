//! The checkpoints from which a run goes back to any moment, bit for bit.
//!
//! They only save work, so any of them may be dropped: a replay starts from an earlier one, and meets the scene's
//! events again on its way.

/// More than this would be closer together than a timeline's pixels.
const MOST_CHECKPOINTS: usize = 240;

/// A saved state.
pub struct Kept<S> {
    pub time: f64,
    pub bytes: usize,
    pub state: S,
}

pub struct History<S> {
    /// In order of time.
    kept: Vec<Kept<S>>,
    budget: usize,
}

impl<S> History<S> {
    pub fn new(budget: usize) -> Self {
        Self { kept: Vec::new(), budget }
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

    /// Forgets the states from `time` on.
    pub fn forget_from(&mut self, time: f64) {
        self.kept.retain(|kept| kept.time < time);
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
            history.keep(Kept { time: f64::from(step), bytes: 100, state: () });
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
    fn a_change_outdates_the_state_of_its_own_time_and_all_later() {
        let mut history = filled(10_000, 30);
        history.forget_from(20.0);
        assert_eq!(history.latest(25.0).map(|kept| kept.time), Some(19.0));
    }
}
